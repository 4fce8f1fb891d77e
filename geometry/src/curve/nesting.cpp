#include <shrom/geometry/clean.hpp>
#include <shrom/geometry/nesting.hpp>

#include <algorithm>

namespace shrom::geometry {
namespace {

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
  constexpr Index voters = 7;  // Several points, since one may lie on `outer`. An odd number cannot tie.
  Index votes = 0;
  for (Index v = 0; v < voters; ++v) votes += contains(outer, inner[v * std::ssize(inner) / voters]) ? 1 : 0;
  return 2 * votes > voters;
}

void Nesting::find(ShapeView shape) {
  const Index count = shape.bodies();
  parents_.assign(count, no_parent);
  if (count < 2) return;
  areas_.resize(count);
  for (Index c = 0; c < count; ++c) areas_[c] = std::abs(signed_area(shape.body(c)));
  boxes_.build(shape);
  for (Index inner = 0; inner < count; ++inner) {
    if (areas_[inner] > 0.0) look_under(1, shape, inner);
  }
}

/// Makes the tightest contour under a node that surrounds `inner` its parent, unless it has a tighter one.
void Nesting::look_under(Index node, ShapeView shape, Index inner) {
  const BoxTree tree = boxes_.tree();
  if (!tree.nodes[node].holds(boxes_.box_of(inner))) return;
  if (node < tree.first_leaf()) {
    look_under(2 * node, shape, inner);
    look_under(2 * node + 1, shape, inner);
    return;
  }
  const Index outer = boxes_.body_at(node - tree.first_leaf());
  Index& parent = parents_[inner];
  const bool is_tighter = areas_[outer] > areas_[inner] && (parent == no_parent || areas_[outer] < areas_[parent]);
  if (is_tighter && lies_inside(shape.body(inner), shape.body(outer))) parent = outer;
}

bool Nesting::is_hole(Index contour) const {
  bool hole = false;
  for (Index above = parents_[contour]; above != no_parent; above = parents_[above]) hole = !hole;
  return hole;
}

const Nesting& nesting_of(ShapeView shape) {
  thread_local Nesting nesting;
  nesting.find(shape);
  return nesting;
}

Index count_outlines(ShapeView oriented) {
  Index outlines = 0;
  for (Index c = 0; c < oriented.bodies(); ++c) outlines += signed_area(oriented.body(c)) >= 0.0 ? 1 : 0;
  return outlines;
}

Shape fill_holes(ShapeView shape, double least) {
  Shape filled;
  fill_holes(shape, least, filled);
  return filled;
}

void fill_holes(ShapeView shape, double least, Shape& filled) {
  const Nesting& nesting = nesting_of(shape);
  const auto is_filled = [&](Index contour) {
    for (Index c = contour; c != Nesting::no_parent; c = nesting.parent(c)) {
      if (nesting.is_hole(c) && std::abs(signed_area(shape.body(c))) < least) return true;
    }
    return false;
  };
  filled.clear();
  for (Index c = 0; c < shape.bodies(); ++c) {
    if (!is_filled(c)) filled.add_body(shape.body(c), shape.contact_of(c));
  }
}

std::vector<BodyContours> find_bodies(ShapeView shape) {
  const Nesting& nesting = nesting_of(shape);
  std::vector<BodyContours> bodies;
  std::vector<Index> body_of(shape.bodies());
  for (Index contour = 0; contour < shape.bodies(); ++contour) {
    body_of[contour] = std::ssize(bodies);
    if (!nesting.is_hole(contour) && encloses_area(shape.body(contour))) bodies.push_back({contour});
  }
  for (Index contour = 0; contour < shape.bodies(); ++contour) {
    if (!nesting.is_hole(contour) || !encloses_area(shape.body(contour))) continue;
    const Index outline = nesting.parent(contour);
    if (encloses_area(shape.body(outline))) bodies[body_of[outline]].holes.push_back(contour);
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
  // A triangle of area A with the corners 0, u and v has
  //   integral of p = A (u + v) / 3,   integral of p' p = A (u' u + v' v + (u + v)' (u + v)) / 12.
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
