#include "shapes/text/point_lists.hpp"

#include <shrom/geometry/nesting.hpp>
#include <shrom/geometry/point_order.hpp>

#include <algorithm>

namespace shrom::io {

void put_in_order(Shapes& shapes, Lists lists, Reading& reading) {
  Index number = 0;
  bool has_rings = false;
  shapes.change_outlines([&](geometry::ShapeView shape) {
    geometry::Shape ordered;
    for (Index c = 0; c < shape.bodies(); ++c) {
      if (lists == Lists::contours && !geometry::is_shuffled(shape.body(c))) {
        ordered.add_body(shape.body(c));
        continue;
      }
      const geometry::Shape found = with_place([&] { return text("shape ", shapes.name(number)); },
                                               [&] { return geometry::in_order(shape.body(c)); });
      has_rings |= found.bodies() > 1;
      if (found.bodies() > 1) ++reading.tally["lists of points that were parted into their closed rings"];
      if (found.bodies() == 1 && !std::ranges::equal(found.points, shape.body(c))) {
        ++reading.tally["outlines whose points were out of order, and were sorted round their middle"];
      }
      ordered.add_bodies(found);
    }
    ++number;
    return ordered;
  });
  if (!has_rings || lists != Lists::any_shapes) return;
  for (Index i = 0; i < shapes.size(); ++i) {
    require(std::ssize(find_bodies(shapes[i])) == shapes[i].bodies(), "shape ", i,
            " has closed rings one inside another, ",
            "which may be holes or further shapes; add the columns shape and body");
  }
  shapes = split_bodies(shapes);
  shapes.id.clear();
}

}  // namespace shrom::io
