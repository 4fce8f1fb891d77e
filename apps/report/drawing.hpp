#pragma once

// SVG in pixels, with y down. Paint is given as attributes, so a figure needs no style sheet and can stand in a page.

#include <shrom/geometry/outline.hpp>

#include <string>
#include <string_view>

namespace shrom::report {

using geometry::Box;
using geometry::Point;

namespace paint {
inline constexpr std::string_view decoded = R"( fill="#d5e5f5" stroke="#1f5c99")";
inline constexpr std::string_view real = R"( fill="#e3e6ea" stroke="#57606a")";
inline constexpr std::string_view over = R"( fill="none" stroke="#d55e00" stroke-width="1.5")";
inline constexpr std::string_view guess = R"( fill="none" stroke="#b4bcc6" stroke-width="0.8")";
inline constexpr std::string_view tile = R"( fill="#f3f5f7" rx="3")";  ///< Holds a shape's bodies together.
inline constexpr std::string_view rule = R"( fill="none" stroke="#8c959f")";
inline constexpr std::string_view quiet = R"( fill="#59636e" font-size="11")";
inline constexpr std::string_view heading = R"( font-weight="bold" font-size="13")";
}  // namespace paint

/// Takes a point p to the pixel p * scale + offset.
struct Placement {
  Point scale;
  Point offset;

  [[nodiscard]] Point operator()(const Point& p) const { return p.cwiseProduct(scale) + offset; }
};

[[nodiscard]] inline Point middle(const Box& box) { return (box.low + box.high) / 2; }
[[nodiscard]] inline Box box_around(const Point& centre, const Point& size) {
  return {centre - size / 2, centre + size / 2};
}
/// A size in pixels, of the given area and aspect.
[[nodiscard]] inline Point cell_of(double side, double aspect) {
  return side * Point(std::sqrt(aspect), 1 / std::sqrt(aspect));
}
[[nodiscard]] inline Box box_of(geometry::ShapeView shape) { return geometry::bounds(shape.all_points()); }

/// Puts `content` in the middle of `room`, undistorted and as large as it fits.
[[nodiscard]] Placement fit_into(const Box& content, const Box& room, bool y_down);

/// About the width of the words at 12 pixels.
[[nodiscard]] double text_width(std::string_view words);

/// The greatest of 1, 2 and 5 times a power of ten that is at most `most`.
[[nodiscard]] double round_step(double most);

enum class Anchor { start, middle, end };

class Drawing {
 public:
  /// `at` is on the middle line of the words, which stay text whatever they hold.
  void label(const Point& at, std::string_view words, Anchor anchor = Anchor::middle, std::string_view paint = "");
  void upright_label(const Point& at, std::string_view words);
  void line(const geometry::Outline& points, std::string_view paint);
  void box(const Box& box, std::string_view paint);
  void shape(geometry::ShapeView shape, const Placement& place, std::string_view paint);
  void path(std::string_view data, std::string_view paint);
  /// A swatch and its name, from `at` rightwards. Returns where the next may begin.
  Point key(const Point& at, std::string_view name, std::string_view paint);
  /// A bar of a round length, with its right end at `at`.
  void scale_bar(const Point& at, double pixels_per_unit, std::string_view unit);
  void markup(std::string_view elements) { body_ += elements; }

  [[nodiscard]] std::string svg(const Point& size, std::string_view title) const;

 private:
  std::string body_;
};

/// The path command that moves to a pixel.
[[nodiscard]] std::string move_to(const Point& pixel);

struct PlotAxis {
  std::string name;  ///< Without one, the axis has no ticks either.
  double low;
  double high;
  bool logarithmic = false;  ///< The values are logarithms to base ten.
};

/// Draws a frame with ticks and names outside it, and returns the placement of the data within.
Placement draw_axes(Drawing& drawing, const Box& frame, PlotAxis x, PlotAxis y);

}  // namespace shrom::report
