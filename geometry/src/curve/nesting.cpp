#include <shrom/geometry/clean.hpp>
#include <shrom/geometry/nesting.hpp>

#include <algorithm>

namespace shrom::geometry {
namespace {

constexpr Index no_parent = -1;

/// For each contour, the smallest other that it lies inside.
std::vector<Index> find_parents(ShapeView shape) {
  const Index count = shape.bodies();
  std::vector<Index> parents(count, no_parent);
  if (count < 2) return parents;
  std::vector<double> areas(count);
  for (Index b = 0; b < count; ++b) areas[b] = std::abs(signed_area(shape.body(b)));
  BodyTree boxes;
  boxes.build(shape);
  for (Index inner = 0; inner < count; ++inner) {
    if (!encloses_area(shape.body(inner))) continue;
    Index& parent = parents[inner];
    for (const Index outer : boxes.nearest(boxes.box_of(inner), count, 0.0)) {
      const bool is_tighter = areas[outer] > areas[inner] && (parent == no_parent || areas[outer] < areas[parent]);
      if (!is_tighter || !boxes.box_of(outer).holds(boxes.box_of(inner))) continue;
      if (lies_inside(shape.body(inner), shape.body(outer))) parent = outer;
    }
  }
  return parents;
}

void append_contour(ShapeView shape, Index contour, bool anticlockwise, Shape& out) {
  const OutlineView outline = shape.body(contour);
  out.add_body(outline, shape.contact_of(contour));
  if ((signed_area(outline) > 0.0) == anticlockwise) return;
  // The first point stays first, so the edges come in just the reverse order.
  const Index count = std::ssize(outline);
  std::reverse(out.points.end() - count + 1, out.points.end());
  if (!out.contact.empty()) std::reverse(out.contact.end() - count, out.contact.end());
}

}  // namespace

bool lies_inside(OutlineView inner, OutlineView outer) {
  constexpr Index voters = 7;
  Index votes = 0;
  for (Index v = 0; v < voters; ++v) votes += contains(outer, inner[v * std::ssize(inner) / voters]) ? 1 : 0;
  return 2 * votes > voters;
}

std::vector<BodyContours> find_bodies(ShapeView shape) {
  const std::vector<Index> parents = find_parents(shape);
  const auto is_hole = [&](Index contour) {
    Index depth = 0;
    for (Index above = parents[contour]; above != no_parent; above = parents[above]) ++depth;
    return depth % 2 == 1;
  };
  std::vector<BodyContours> bodies;
  std::vector<Index> body_of(shape.bodies());
  for (Index contour = 0; contour < shape.bodies(); ++contour) {
    body_of[contour] = std::ssize(bodies);
    if (!is_hole(contour) && encloses_area(shape.body(contour))) bodies.push_back({contour});
  }
  for (Index contour = 0; contour < shape.bodies(); ++contour) {
    if (is_hole(contour) && encloses_area(shape.body(parents[contour])))
      bodies[body_of[parents[contour]]].holes.push_back(contour);
  }
  return bodies;
}

void append_oriented(ShapeView shape, const BodyContours& body, Shape& out) {
  append_contour(shape, body.outline, true, out);
  for (const Index hole : body.holes) append_contour(shape, hole, false, out);
}

AreaMoments area_moments(ShapeView oriented) {
  AreaMoments moments;
  if (oriented.all_points().empty()) return moments;
  // The sum over the triangles that each edge makes with a point nearby, which keeps the digits of a far shape.
  const Point apex = oriented.all_points()[0];
  for (Index b = 0; b < oriented.bodies(); ++b) {
    const OutlineView contour = oriented.body(b);
    for (Index i = 0, before = std::ssize(contour) - 1; i < std::ssize(contour); before = i++) {
      const Point u = contour[before] - apex;
      const Point v = contour[i] - apex;
      const Point sum = u + v;
      const double triangle = cross(u, v) / 2;
      moments.area += triangle;
      moments.centre += triangle / 3 * sum;
      moments.covariance += triangle / 12 * (u.transpose() * u + v.transpose() * v + sum.transpose() * sum);
    }
  }
  if (moments.area <= 0.0) return {.centre = apex};
  moments.centre /= moments.area;
  moments.covariance = moments.covariance / moments.area - moments.centre.transpose() * moments.centre;
  moments.centre += apex;
  return moments;
}

}  // namespace shrom::geometry
