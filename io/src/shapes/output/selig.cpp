// Airfoils in Selig's layout: a name, and then x and y from the trailing edge over the top to the nose, and back below.

#include <shrom/core/error.hpp>
#include <shrom/geometry/clean.hpp>
#include <shrom/geometry/pose.hpp>
#include <shrom/io/file.hpp>
#include <shrom/io/text.hpp>

#include "shapes/output/exports.hpp"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <numbers>

namespace shrom::io {
namespace {

using geometry::Outline;
using geometry::Point;

Point farthest_from(const Outline& points, const Point& from) {
  return *std::ranges::max_element(points, {}, [&](const Point& p) { return (p - from).squaredNorm(); });
}

/// Moves, turns and scales the points, so that `nose` comes to (0, 0) and `tail` to (1, 0).
void put_on_unit_chord(Outline& points, const Point& nose, const Point& tail) {
  const Point chord = tail - nose;
  geometry::transform(points, nose, 1 / chord.norm(), -std::atan2(chord.y(), chord.x()), Point::Zero());
}

/// The outline, anticlockwise and without repeated points, roughly from (0, 0) at its nose to (1, 0). What was on top
/// stays on top, so an airfoil that flies to the right is mirrored.
Outline nose_to_the_left(geometry::OutlineView outline, bool y_down) {
  // The nose is the end nearer to the centroid. Within this part of the chord from the middle, that says little.
  constexpr double doubtful = 0.05;
  Outline points(outline.begin(), outline.end());
  for (Point& p : points) p.y() *= y_down ? -1 : 1;
  Point left = farthest_from(points, farthest_from(points, points[0]));
  Point right = farthest_from(points, left);
  if (right.x() < left.x()) std::swap(left, right);
  put_on_unit_chord(points, left, right);
  if (centroid(geometry::Shape(points)).x() > 0.5 + doubtful) {
    for (Point& p : points) p.x() = 1 - p.x();
  }
  if (geometry::signed_area(points) < 0) std::ranges::reverse(points);

  constexpr double same_point = 1e-6;  // Of the chord. XFOIL takes a point that is written twice for a corner.
  const auto coincide = [](const Point& a, const Point& b) { return (a - b).norm() < same_point; };
  points.erase(std::unique(points.begin(), points.end(), coincide), points.end());
  while (coincide(points.front(), points.back())) points.pop_back();
  return points;
}

/// The points from the top of the trailing edge round to its bottom. The base of a blunt edge is left open, and a sharp
/// edge is both the first point and the last.
Outline opened_at_the_tail(const Outline& loop) {
  const Index n = std::ssize(loop);
  const auto at = [&](Index i) -> const Point& { return loop[(i + 2 * n) % n]; };
  const auto is_base = [&](Index from) {
    constexpr double least_slope = std::numbers::sqrt3;  // 60 degrees. Even a lowered flap is not as steep.
    const Point step = at(from + 1) - at(from);
    return step.y() > least_slope * std::abs(step.x());
  };
  Index top = std::ranges::max_element(loop, {}, [](const Point& p) { return p.x(); }) - loop.begin();
  Index bottom = top;
  while (is_base(top)) ++top;
  while (is_base(bottom - 1)) --bottom;
  Outline points;
  points.reserve(n + 1);
  for (Index i = top; i <= bottom + n; ++i) points.push_back(at(i));
  return points;
}

/// The angle between the two surfaces over the last stretch before the trailing edge, in degrees.
double wedge_angle(const Outline& points) {
  constexpr double stretch = 0.02;  // Of the chord.
  const auto onward = [&](auto first, auto last) -> Point {
    return *std::find_if(first, last - 1, [&](const Point& p) { return (p - *first).norm() >= stretch; }) - *first;
  };
  const Point upper = onward(points.begin(), points.end());
  const Point lower = onward(points.rbegin(), points.rend());
  return std::atan2(geometry::cross(upper, lower), upper.dot(lower)) * 180 / std::numbers::pi;
}

/// Throws InputError with the reason, unless the points are those of an airfoil at unit chord.
void check_airfoil(const Outline& points, Index nose) {
  constexpr Index fewest_points = 7;      // As the reader asks for.
  constexpr double thickest = 0.7;        // Of the chord. The roots of wind turbines' blades come near it.
  constexpr double bluntest_wedge = 75;   // Degrees. An ellipse of half the thickness of a circle has more.
  constexpr double most_overhang = 0.03;  // Of the chord, as the reader allows.
  require(std::ssize(points) >= fewest_points, "it has fewer than ", fewest_points, " points");
  const double thickness = geometry::bounds(points).size().y();
  require(thickness <= thickest, "it is ", std::lround(100 * thickness), "% as thick as it is long");
  require(wedge_angle(points) <= bluntest_wedge, "it has no trailing edge, since neither end is sharp or cut off");
  for (const Index step : {-1, 1}) {
    double reach = 0.0;
    for (Index i = nose; i >= 0 && i < std::ssize(points); i += step) {
      require(points[i].x() > reach - most_overhang, "a surface doubles back on its way from the nose to the tail");
      reach = std::max(reach, points[i].x());
    }
  }
}

/// So many of the points as XFOIL takes, and closest together at the nose and the tail.
Outline thinned_for_xfoil(const Outline& points, Index nose) {
  constexpr Index a_surface = 120;  // XFOIL takes from about 280 points up, depending on how it was built.
  if (std::ssize(points) <= 2 * a_surface + 1) return points;
  std::vector<double> arc(points.size());
  for (std::size_t i = 1; i < points.size(); ++i) arc[i] = arc[i - 1] + (points[i] - points[i - 1]).norm();
  Outline kept{points[0]};
  for (const auto& [from, to] : {std::pair(0.0, arc[nose]), std::pair(arc[nose], arc.back())}) {
    for (Index k = 1; k <= a_surface; ++k) {
      const double wanted = std::lerp(from, to, (1 - std::cos(std::numbers::pi * k / a_surface)) / 2);
      const Point& next = points[std::lower_bound(arc.begin(), arc.end() - 1, wanted) - arc.begin()];
      if (next != kept.back()) kept.push_back(next);
    }
  }
  return kept;
}

Outline selig_points(geometry::ShapeView shape, bool y_down) {
  require(shape.bodies() == 1, "it has ", shape.bodies(), " contours, and a Selig file holds one");
  require(geometry::has_body(shape), "it encloses no area");
  Outline points = opened_at_the_tail(nose_to_the_left(shape.body(0), y_down));
  // The chord runs from the middle of the trailing edge to the point that is farthest from there.
  const Point tail = (points.front() + points.back()) / 2;
  const Point tip = farthest_from(points, tail);
  const Index nose = std::ranges::find(points, tip) - points.begin();
  put_on_unit_chord(points, tip, tail);
  check_airfoil(points, nose);
  return thinned_for_xfoil(points, nose);
}

/// One line that begins with a letter. XFOIL would take numbers for the first point, and # for a comment.
std::string selig_title(std::string name) {
  std::ranges::replace_if(
      name, [](unsigned char letter) { return letter < ' '; }, ' ');
  const std::string first = lower_case(name.substr(0, 1));
  return first >= "a" && first <= "z" ? name : "Airfoil " + name;
}

std::string selig_text(const std::string& name, const Outline& points) {
  constexpr int decimals = 7;
  constexpr double half_a_digit = 5e-8;  // Less would be written as -0.
  const auto cell = [](double value) {
    return text(std::fixed, std::setprecision(decimals), std::setw(decimals + 4),
                std::abs(value) < half_a_digit ? 0.0 : value);
  };
  std::string lines = selig_title(name) + '\n';
  for (const Point& point : points) lines.append(cell(point.x())).append(cell(point.y())) += '\n';
  return lines;
}

}  // namespace

std::vector<std::filesystem::path> write_selig_airfoils(const std::filesystem::path& path,
                                                        const geometry::Shapes& shapes, const WriteOptions& options) {
  std::vector<Outline> airfoils(shapes.size());
  std::vector<Index> others;
  std::string first_problem;
  for (Index i = 0; i < shapes.size(); ++i) {
    try {
      airfoils[i] = selig_points(shapes[i], shapes.y_points_down());
    } catch (const InputError& error) {
      if (others.empty()) first_problem = text(shapes.place(i), " is no airfoil: ", error.what());
      others.push_back(i);
    }
  }
  // A few freaks must not cost the rest of a collection. Among other shapes, a few pass for airfoils by chance.
  const std::string more = others.size() > 1 ? text("; nor are ", others.size() - 1, " more") : "";
  require(others.empty() || 2 * std::ssize(others) < shapes.size(), "cannot write ", path.string(), ": ", first_problem,
          more);

  const std::vector<std::filesystem::path> paths = numbered_outputs(path, shapes.size(), options);
  std::vector<std::filesystem::path> written;
  for (Index i = 0; i < shapes.size(); ++i) {
    options.execution.report("airfoils", i, shapes.size());
    if (airfoils[i].empty()) continue;
    write_file(paths[i], selig_text(shapes.name(i), airfoils[i]));
    written.push_back(paths[i]);
  }
  options.execution.tell_of(others, "not-airfoils", text(first_problem, more, ". Such shapes get no file."));
  return written;
}

}  // namespace shrom::io
