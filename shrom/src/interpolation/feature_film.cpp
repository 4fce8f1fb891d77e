// The schemes that take one path for the whole frame: its features follow the scheme, and its pose a monotone cubic.

#include <shrom/core/parallel.hpp>
#include <shrom/core/spline.hpp>
#include <shrom/geometry_workspace.hpp>

#include "interpolation/film.hpp"
#include "interpolation/group/turn.hpp"
#include "interpolation/paths.hpp"
#include "model/encoding.hpp"

namespace shrom {
namespace {

/// A model that has only ever seen single bodies could not part several again, nor one without holes keep them. The
/// great circle needs no latent, and so goes by a representation that is made for the frames.
Model stand_in_for(const Model& model, const FilmTask& task) {
  const Representation& own = model.representation;
  Model blank{.options = model.options, .representation = own};
  if (own.options.assembly == Assembly::paper || !has_several_bodies(task.observed, task.frames)) return blank;
  RepresentationOptions options = own.options;
  options.points = 0;
  if (options.kind == FeatureKind::fourier) options.kind = FeatureKind::srvf;
  blank.representation = Representation::fit(task.observed, task.frames, options);
  blank.representation.options.points = std::max(blank.representation.options.points, own.options.points);
  return blank;
}

}  // namespace

std::vector<Shape> fill_by_features(const FilmTask& task, const Model& fitted, Scheme scheme) {
  const std::optional<Model> stand_in = needs_model(scheme) ? std::nullopt : std::optional(stand_in_for(fitted, task));
  const Model& model = stand_in ? *stand_in : fitted;
  if (!stand_in) check_not_crowded(model.representation, task.observed, task.frames);
  const int threads = task.execution.threads;
  Features seen = model.representation.to_features(task.observed, task.frames, {threads});
  Anchors anchors{task.times, std::move(seen.values)};
  Matrix places(anchors.times.size(), 3);  // The log of the amount, and its centre.
  std::vector<Turn> turns;
  geometry::Cleaner clean;
  for (Index k = 0; k < places.rows(); ++k) {
    const Shape& bodies = clean(task.observed[task.frames[k]]);
    anchors.bodies.push_back(bodies.bodies());
    const geometry::Mass mass = task.gauge(bodies);
    places.row(k) << std::log(mass.amount), mass.centre;
    if (k > 0)
      turns.emplace_back(task.observed[task.frames[k - 1]], seen.poses[k - 1].angle, bodies, seen.poses[k].angle);
  }
  if (task.conserve) places.col(0).setConstant(places.col(0).mean());
  const core::Spline motion = core::monotone_spline(anchors.times, places);
  const auto angle_at = [&](double time) {
    const Index k = core::interval_of(anchors.times, time);
    return turns[k]((time - anchors.times[k]) / (anchors.times[k + 1] - anchors.times[k]));
  };

  std::vector<Shape> frames(task.moments.size());
  constexpr Index part = 16384;  // Of a long film's features at a time.
  for (Index first = 0; first < std::ssize(frames); first += part) {
    task.execution.report("interpolating", first, std::ssize(frames));
    const auto times = std::span(task.moments).subspan(first, std::min(part, std::ssize(frames) - first));
    const MatrixF features = path_features(model, scheme, anchors, times, threads);
    core::parallel_blocks(features.rows(), 32, threads, [&](Index begin, Index end) {
      GeometryWorkspace workspace;
      for (Index i = begin; i < end; ++i) {
        const double amount = std::exp(motion(std::clamp(times[i], anchors.times.front(), anchors.times.back()))[0]);
        Shape& shape = model.representation.to_shape(row_span(features, i), {.angle = angle_at(times[i])}, workspace);
        const geometry::Mass mass = task.gauge(shape);
        geometry::transform(shape.points, mass.centre, mass.amount > 0.0 ? amount / mass.amount : 0.0, 0.0,
                            motion(times[i]).tail(2));
        frames[first + i] = shape;
      }
    });
  }
  return frames;
}

}  // namespace shrom
