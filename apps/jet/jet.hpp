#pragma once

// A slender axisymmetric jet, as a chain of cells that each keep their volume. Lengths are in nozzle radii, and times
// in capillary times, so density and surface tension are 1 and the viscosity is the Ohnesorge number.

#include <vector>

namespace shrom::jet {

/// One connected body of liquid. Cell j lies between nodes j and j + 1.
struct Chain {
  std::vector<double> x;  ///< Of the nodes, ascending.
  std::vector<double> u;
  std::vector<double> volume;

  [[nodiscard]] int cells() const { return static_cast<int>(volume.size()); }
  [[nodiscard]] double radius(int cell) const;
};

class Jet {
 public:
  static constexpr double time_step = 0.005;

  Jet(double ohnesorge, std::vector<Chain> bodies) : ohnesorge_(ohnesorge), chains_(std::move(bodies)) {}

  /// Advances by time_step.
  void step();
  /// Adds a cylinder of liquid behind the first body, and pushes it out at `speed` for so many steps.
  void feed(double radius, double speed, int steps);

  /// From the nozzle outwards.
  [[nodiscard]] const std::vector<Chain>& bodies() const { return chains_; }
  [[nodiscard]] double volume() const;
  [[nodiscard]] double momentum() const;

 private:
  void measure(const Chain& chain);
  void advance(Chain& chain, bool held);
  void remesh(Chain& chain, bool held);
  void pinch_off(std::size_t body);
  void coalesce();

  double ohnesorge_;
  std::vector<Chain> chains_;
  int steps_ = 0;
  bool feeding_ = false;
  // For each cell of the body in hand:
  std::vector<double> length_, radius_, tension_, damping_, scratch_;
};

}  // namespace shrom::jet
