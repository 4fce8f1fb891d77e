#include "tracing/film/scene.hpp"

#include <shrom/geometry/distance_field.hpp>
#include <shrom/geometry/level_set.hpp>

#include "tracing/film/captions.hpp"
#include "tracing/verdicts.hpp"

#include <algorithm>

namespace shrom::geometry {

Scene::Outcome Scene::of(std::span<const MatrixViewF> samples, const TraceOptions& options) {
  if (std::min(samples[0].rows(), samples[0].cols()) < 2) return {};
  Lighting lighting(samples, options.polarity);
  if (!lighting.moves) return {nullptr, lighting.is_one_scene};
  return {std::make_shared<const Scene>(std::move(lighting), options)};
}

Scene::Scene(Lighting lighting, const TraceOptions& options) : lighting_(std::move(lighting)), options_(options) {
  constexpr Index blur_reach = 4;  // Pixels over which the blur spreads an edge.
  // Levels from the bodies' grey at 0 to the background at 1.
  constexpr float unlit_level = 0.5F;   // A pixel that never gets brighter is never bare.
  constexpr float black_level = 0.25F;  // One that stays below this is as dark as liquid, and hides any.
  const Image darkness = lighting_.edge(unlit_level) * lighting_.background - lighting_.light;
  Apparatus apparatus = find_apparatus(darkness, [&](const Point& point) { return stands_still(point); });
  solid_ = std::move(apparatus.solid);
  outlines_ = apparatus.solid_outlines;
  outlines_.add_bodies(apparatus.mark_outlines);

  // What the light would be where liquid always stands is read from the background around it.
  const Mask black = lighting_.light.array() < lighting_.edge(black_level) * lighting_.background.array();
  const Mask never_bare = grown(apparatus.core && black, blur_reach) && (apparatus.core || !grown(solid_, 1));
  const Image light = never_bare.select(lighting_.background, lighting_.light);
  const float edge = lighting_.edge(frame_level(options));
  threshold_ = (edge * light.array()).min(light.array() - least_depth(lighting_.noise, lighting_.typical));
  // Darker liquid can still be seen in front of a grey part of the solid.
  const Mask opaque = solid_ && grown(black, 1);
  // The rest lies as far outside the liquid as the liquid lies within, so they meet halfway between two pixels.
  threshold_ = opaque.select(-edge / 2 * lighting_.background, threshold_);
  look_behind(grown(apparatus.marks, 1) && !solid_);
  find_lettering(apparatus.mark_outlines);
  lighting_.frames.clear();
}

/// An edge that has moved by half a pixel has changed the brightness beside it by about a sixth of the contrast.
bool Scene::stands_still(const Point& point) const {
  const double contrast = (1 - lighting_.transmittance) * field_at(lighting_.background, point).value;
  const double darkest = field_at(lighting_.light, point).value - contrast / 6 - lighting_.noise / 2;
  const auto is_bare = [&](const Image& frame) { return field_at(frame, point).value > darkest; };
  return 2 * std::ranges::count_if(lighting_.frames, is_bare) > std::ssize(lighting_.frames);
}

/// Lists the pixels of the marks from their edges inwards, each with a neighbour that is nearer to the open.
void Scene::look_behind(const Mask& marks) {
  const Index columns = marks.cols();
  const auto for_neighbours = [&](Index i, const auto& visit) {
    if (i % columns > 0) visit(i - 1);
    if (i % columns + 1 < columns) visit(i + 1);
    if (i >= columns) visit(i - columns);
    if (i + columns < marks.size()) visit(i + columns);
  };
  Mask waiting = marks;
  const auto reach = [&](Index pixel, Index from) {
    if (!waiting.data()[pixel]) return;
    waiting.data()[pixel] = false;
    hidden_.emplace_back(pixel, from);
  };
  for (Index i = 0; i < marks.size(); ++i) {
    if (!marks.data()[i]) continue;
    for_neighbours(i, [&](Index other) {
      if (!marks.data()[other]) reach(i, other);
    });
  }
  std::size_t done = 0;
  while (done < hidden_.size()) {  // The list grows as it is gone through.
    const Index from = hidden_[done++].first;
    for_neighbours(from, [&](Index other) { reach(other, from); });
  }
}

void Scene::find_lettering(const Shape& marks) {
  std::vector<Shape> traced;
  for (const Image& frame : lighting_.frames) {
    traced.push_back(trace_level(depth(frame), 0, Holes::fill));
    traced.back().add_bodies(marks);
  }
  captions_ = find_captions(traced, pixel_bounds(threshold_));
}

Image Scene::depth(Image brightness) const {
  brightness = lighting_.gain(brightness) * threshold_ - brightness;
  for (const auto& [pixel, stand_in] : hidden_) brightness.data()[pixel] = brightness.data()[stand_in];
  return brightness;
}

/// A traced point lies between two pixels. It is in contact if one of them is solid.
void Scene::mark_contact(TracedBody& body) const {
  const auto is_solid = [&](const Point& pixel) {
    const Point within = pixel.cwiseMax(0.0).cwiseMin(Point(solid_.cols() - 1, solid_.rows() - 1));
    return solid_(static_cast<Index>(within.y()), static_cast<Index>(within.x()));
  };
  const auto touches = [&](const Point& point) {
    return is_solid(point.array().floor()) || is_solid(point.array().ceil());
  };
  const Outline& outline = body.outline;
  for (std::size_t i = 0; i < outline.size(); ++i) {
    if (!touches(outline[i]) || !touches(outline[(i + 1) % outline.size()])) continue;
    body.contact.resize(outline.size());
    body.contact[i] = 1;
  }
}

bool Scene::explains(std::span<const MatrixViewF> frames) const {
  double sharp_excess = 0.0;  // The area in focus, less that which is not.
  for (const MatrixViewF& frame : frames) {
    for (const TracedBody& body : trace(frame).bodies) {
      if (body.verdict == Verdict::kept) sharp_excess += body_area(body);
      if (body.verdict == Verdict::blurred) sharp_excess -= body_area(body);
    }
  }
  return sharp_excess >= 0.0;
}

Tracing Scene::trace(const MatrixViewF& frame) const {
  constexpr double thinnest_film = 2;  // Pixels. A trembling camera makes as much of any edge.
  const Image field = depth(lighting_.brightness(frame));
  Tracing tracing{ImageKind::frame, pixel_bounds(frame), {}, outlines_};
  std::vector<TracedBody>& bodies = tracing.bodies;
  add_bodies(trace_level(field, 0, Holes::fill), 0, {0, 0}, bodies);
  for (TracedBody& body : bodies) mark_contact(body);
  drop_if(bodies, Verdict::apparatus, [&](const TracedBody& body) {
    const Box box = bounds(body.outline);
    const auto contact_edges = static_cast<double>(std::ranges::count(body.contact, 1));
    const bool is_sliver = body_area(body) < thinnest_film * contact_edges;
    return is_sliver || std::ranges::any_of(captions_, [&](const Box& caption) { return caption.holds(box); });
  });
  drop_small(bodies, options_.min_area.value_or(speck_area));
  drop_blurred(bodies, field, (1 - lighting_.transmittance) * lighting_.typical, options_.sharpness);
  drop_at_border(tracing, options_.border.value_or(Border::keep));
  return tracing;
}

}  // namespace shrom::geometry
