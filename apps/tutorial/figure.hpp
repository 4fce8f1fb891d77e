#pragma once

#include <shrom/core/error.hpp>
#include <shrom/geometry/outline.hpp>

#include <string>

namespace shrom::tutorial {

using geometry::Box;
using geometry::Outline;
using geometry::Point;

inline constexpr const char* blue = "#1f5c99";
inline constexpr const char* orange = "#d9662b";
inline constexpr const char* grey = "#8c959f";

/// From blue at 0 to orange at 1.
[[nodiscard]] std::string shade(double part);

/// The first two columns, as points.
[[nodiscard]] Outline as_points(const MatrixViewF& rows);

/// An SVG picture of panels in rows. Drawing goes to the panel that was opened last, in the units of its box.
class Figure {
 public:
  Figure(int columns, double panel_height) : columns_(columns), cell_(900.0 / columns, panel_height) {}

  /// Opens a panel that shows the box undistorted.
  void panel(const std::string& title, const Box& box);
  /// Opens a panel with axes.
  void plot(const std::string& title, const Box& box, const std::string& x_name);

  void shape(geometry::ShapeView shape, const std::string& colour);
  void line(geometry::OutlineView points, const std::string& colour, double opacity = 1.0);
  void dot(const Point& point, const std::string& colour, double radius = 2.0);
  void label(const Point& point, const std::string& words, const std::string& colour);

  void save(const std::string& path) const;

 private:
  void open(const std::string& title, const Box& box, bool with_axes);
  void write(const Point& pixel, const std::string& words, const char* anchor, const std::string& colour);
  [[nodiscard]] Point to_pixel(const Point& point) const { return point.cwiseProduct(scale_) + offset_; }

  int columns_;
  Point cell_;
  int panels_ = 0;
  Point scale_;
  Point offset_;
  std::string body_;
};

/// Prints what a step has found, and throws Error if that is not as the tutorial says.
void claim(bool holds, const std::string& finding);

/// The whole of a step's main function: runs it, and saves its picture under the one argument.
int run_step(int argc, char** argv, Figure (*step)());

}  // namespace shrom::tutorial
