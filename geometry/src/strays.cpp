#include <shrom/geometry/strays.hpp>

#include <algorithm>
#include <array>
#include <numbers>

namespace shrom::geometry {

bool without_strays(ShapeView shape, Shape& rest) {
  if (shape.bodies() < 2) return false;
  const double total = area(shape);
  const double squared_reach = 2.5 * 2.5 * 4 * total / std::numbers::pi;
  std::array<Box, 11> large;
  std::size_t count = 0;
  for (Index b = 0; b < shape.bodies(); ++b) {
    if (10 * std::abs(signed_area(shape.body(b))) > total) large[count++] = bounds(shape.body(b));
  }
  rest.clear();
  for (Index b = 0; b < shape.bodies(); ++b) {
    const Box box = bounds(shape.body(b));
    const auto is_near = [&](const Box& other) { return box.squared_distance(other) <= squared_reach; };
    if (std::any_of(large.begin(), large.begin() + count, is_near)) rest.add_body(shape.body(b));
  }
  return count > 0 && rest.bodies() < shape.bodies();
}

}  // namespace shrom::geometry
