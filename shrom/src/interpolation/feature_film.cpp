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

/// Where the observed frames lie, and how they turn.
struct FramePoses {
  std::vector<Index> bodies;  ///< The number in each frame.
  core::Spline motion;        ///< The log of the amount, and its centre, by time.
  std::vector<Turn> turns;    ///< One for each interval.
};

FramePoses follow_poses(const FilmTask& task, std::span<const Pose> poses) {
  FramePoses found;
  Matrix places(task.times.size(), 3);
  geometry::Cleaner clean;
  for (Index k = 0; k < places.rows(); ++k) {
    const Shape& bodies = clean(task.observed[task.frames[k]]);
    found.bodies.push_back(bodies.bodies());
    const geometry::Mass mass = task.gauge(bodies);
    places.row(k) << std::log(mass.amount), mass.centre;
    if (k > 0) found.turns.emplace_back(task.observed[task.frames[k - 1]], poses[k - 1].angle, bodies, poses[k].angle);
  }
  if (task.conserve) places.col(0).setConstant(places.col(0).mean());
  found.motion = core::monotone_spline(task.times, places);
  return found;
}

/// Decodes features in the pose of their time. Outside the observed span, the size stays that of the nearer end.
const Shape& posed_shape(const FilmTask& task, const FramePoses& poses, const Representation& representation,
                         std::span<const float> features, double time, GeometryWorkspace& workspace) {
  const std::vector<double>& times = task.times;
  const Index k = core::interval_of(times, time);
  const double angle = poses.turns[k]((time - times[k]) / (times[k + 1] - times[k]));
  Shape& shape = representation.to_free_shape(features, {.angle = angle}, workspace);

  const double amount = std::exp(poses.motion(std::clamp(time, times.front(), times.back()))[0]);
  const geometry::Mass mass = task.gauge(shape);
  const double factor = mass.amount > 0.0 ? amount / mass.amount : 0.0;
  geometry::transform(shape.points, mass.centre, factor, 0.0, poses.motion(time).tail(2));
  return shape;
}

}  // namespace

std::vector<Shape> fill_by_features(const FilmTask& task, const Model& fitted, Scheme scheme) {
  const std::optional<Model> stand_in = needs_model(scheme) ? std::nullopt : std::optional(stand_in_for(fitted, task));
  const Model& model = stand_in ? *stand_in : fitted;
  if (!stand_in) check_not_crowded(model.representation, task.observed, task.frames);
  const int threads = task.execution.threads;
  Features seen = model.representation.to_features(task.observed, task.frames, {threads});
  const FramePoses poses = follow_poses(task, seen.poses);
  const Anchors anchors{task.times, std::move(seen.values), poses.bodies};

  std::vector<Shape> frames(task.moments.size());
  constexpr Index part = 16384;        // Of a long film's features at a time.
  constexpr Index frames_a_task = 32;  // They share a workspace.
  for (Index first = 0; first < std::ssize(frames); first += part) {
    task.execution.report("interpolating", first, std::ssize(frames));
    const auto times = std::span(task.moments).subspan(first, std::min(part, std::ssize(frames) - first));
    const MatrixF features = path_features(model, scheme, anchors, times, threads);
    core::parallel_blocks(features.rows(), frames_a_task, threads, [&](Index begin, Index end) {
      GeometryWorkspace workspace;
      for (Index i = begin; i < end; ++i) {
        frames[first + i] = posed_shape(task, poses, model.representation, row_span(features, i), times[i], workspace);
      }
    });
  }
  return frames;
}

}  // namespace shrom
