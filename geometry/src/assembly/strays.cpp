#include <shrom/geometry/nesting.hpp>
#include <shrom/geometry/strays.hpp>

#include <algorithm>
#include <numbers>
#include <numeric>

namespace shrom::geometry {

bool without_strays(ShapeView shape, Shape& rest) {
  constexpr double reach_in_diameters = 2.5;  // A small body that is nearer counts as a satellite of a large one.
  constexpr double large_within = 10;         // A body is large if fewer than so many of it make up the whole area.
  if (shape.bodies() < 2) return false;
  const double total = area(shape);
  // A disc of that area has the squared diameter 4 total / pi.
  const double squared_reach = reach_in_diameters * reach_in_diameters * 4 * total / std::numbers::pi;
  thread_local std::vector<Box> large;
  large.clear();
  for (Index b = 0; b < shape.bodies(); ++b) {
    if (large_within * std::abs(signed_area(shape.body(b))) > total) large.push_back(bounds(shape.body(b)));
  }
  rest.clear();
  for (Index b = 0; b < shape.bodies(); ++b) {
    const Box box = bounds(shape.body(b));
    const auto is_near = [&](const Box& other) { return box.squared_distance(other) <= squared_reach; };
    if (std::ranges::any_of(large, is_near)) rest.add_body(shape.body(b));
  }
  return !large.empty() && rest.bodies() < shape.bodies();
}

void keep_largest(ShapeView shape, Index count, Shape& rest) {
  thread_local std::vector<std::pair<double, Index>>
      ranking;  // Minus the area, so that the largest come first, and the contour.
  ranking.clear();
  for (Index c = 0; c < shape.bodies(); ++c) ranking.emplace_back(-std::abs(signed_area(shape.body(c))), c);
  std::ranges::sort(ranking);
  ranking.resize(std::min(count, shape.bodies()));
  std::ranges::sort(ranking, {}, &std::pair<double, Index>::second);
  rest.clear();
  for (const auto& [rank, contour] : ranking) rest.add_body(shape.body(contour));
}

bool is_crowded(ShapeView shape, Index most) {
  constexpr double share_of_specks = 0.02;  // Of the area. Leaving out so little hardly changes the shape.
  if (shape.bodies() <= most) return false;
  thread_local std::vector<double> areas;
  areas.clear();
  const Nesting& nesting = nesting_of(shape);
  for (Index c = 0; c < shape.bodies(); ++c) {
    if (!nesting.is_hole(c)) areas.push_back(std::abs(signed_area(shape.body(c))));
  }
  if (std::ssize(areas) <= most) return false;
  std::ranges::sort(areas, std::greater());
  const double beyond = std::accumulate(areas.begin() + most, areas.end(), 0.0);
  return beyond > share_of_specks * std::accumulate(areas.begin(), areas.end(), 0.0);
}

}  // namespace shrom::geometry
