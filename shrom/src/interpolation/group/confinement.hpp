#pragma once

#include "interpolation/group/keyframes.hpp"

#pragma GCC visibility push(hidden)
namespace shrom {

/// The straight walls about one group in one interval: those that the film names, the border of its view, the
/// contacts that the frames remember, and any flat side that stays where it is.
class Confinement {
 public:
  Confinement(const geometry::Shapes& film, const Keyframes& keyframes);

  /// The walls that the group lies on in both frames. Each has the group to its left.
  [[nodiscard]] const std::vector<geometry::Line>& wetted() const { return wetted_; }
  /// Whether it touches the apparatus in both frames, along no straight line.
  [[nodiscard]] bool is_held() const { return held_; }

  /// The shape as if it went on through the wetted walls. Only its free surface then counts in a blend, so a contact
  /// line moves along the wall. An outline that is only known to `slack` counts as wet from so much further.
  [[nodiscard]] geometry::Shape extend(geometry::Shape shape, double slack = 0.0) const;

  /// Cuts the shape off at the walls.
  [[nodiscard]] geometry::Shape confine(geometry::Shape shape) const;

  /// Flags the edges that lie where either frame touches the apparatus.
  void mark_contact(geometry::Shape& shape) const;

  /// The point about which the shape may be scaled without leaving a wall.
  [[nodiscard]] geometry::Point pivot(geometry::Point centre) const;

 private:
  void add_wall(geometry::Line wall, const Keyframes& keyframes, double leeway);
  void add_contacts(const geometry::Shape& frame, const Keyframes& keyframes);
  void add_flat_side(const geometry::Line& side, const Keyframes& keyframes);

  double size_;
  double tolerance_;  // An edge so near a wall lies on it.
  std::vector<geometry::Line> walls_;
  std::vector<geometry::Line> wetted_;
  std::vector<std::array<geometry::Point, 2>> contact_edges_;
  bool held_ = false;
};

/// The four sides of a box, each with the inside to its left.
[[nodiscard]] std::array<geometry::Line, 4> sides_of(const geometry::Box& box);

}  // namespace shrom
#pragma GCC visibility pop
