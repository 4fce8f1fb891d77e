#include <shrom/core/parallel.hpp>
#include <shrom/core/spline.hpp>
#include <shrom/core/statistics.hpp>
#include <shrom/geometry/revolution.hpp>
#include <shrom/paths.hpp>

#include <numbers>

namespace shrom {
namespace {

using geometry::Point;

/// The usable frames of one sequence, and the output rows that are asked of it.
struct Sequence {
  std::string name;
  std::vector<Index> frames;
  std::vector<double> times;
  std::vector<Index> rows;
};

std::vector<Sequence> sequences_of(const Shapes& observed) {
  require(observed.size() > 0, "there are no frames to interpolate between");
  std::vector<Sequence> all;
  for (const std::vector<Index>& frames : observed.sequences()) {
    Sequence& sequence = all.emplace_back();
    if (!observed.sequence.empty()) sequence.name = observed.sequence[frames[0]];
    for (std::size_t k = 0; k < frames.size(); ++k) {
      const Index i = frames[k];
      if (observed[i].bodies() == 0) continue;
      const double time = observed.time.empty() ? static_cast<double>(k) : observed.time[i];
      if (!std::isfinite(time)) refuse(observed.place(i), ": it has no time");
      if (!sequence.times.empty() && time == sequence.times.back()) {
        refuse(observed.place(i), ": it is at time ", time, " like shape ", observed.name(sequence.frames.back()),
               "; if they belong to different things, give each its own sequence (--tracks does, for label images)");
      }
      sequence.frames.push_back(i);
      sequence.times.push_back(time);
    }
  }
  return all;
}

std::string describe(const Shapes& observed, const Sequence& sequence) {
  return text(observed.heading(), sequence.name.empty() ? "the sequence" : "sequence " + sequence.name);
}

/// Gives each sequence its rows, and returns the time and sequence of each row.
geometry::Attributes assign(const Shapes& observed, const Moments& moments, bool extrapolate,
                            std::vector<Sequence>& sequences) {
  require(moments.sequence.empty() || moments.sequence.size() == moments.time.size(),
          "each time needs a sequence, or none");
  geometry::Attributes rows;
  const auto ask = [&](Sequence& sequence, double time) {
    require(std::isfinite(time), "a time must be a finite number, not ", time);
    if (sequence.frames.size() < 2)
      refuse(describe(observed, sequence), " has ", sequence.frames.size(), " usable frames, and needs at least 2");
    const double first = sequence.times.front();
    const double last = sequence.times.back();
    const double slack = 1e-9 * (last - first);
    if (!extrapolate && (time < first - slack || time > last + slack)) {
      refuse(describe(observed, sequence), " was observed from ", first, " to ", last, ", and time ", time,
             " lies outside that; --extrapolate allows it");
    }
    sequence.rows.push_back(std::ssize(rows.time));
    rows.time.push_back(time);
    if (!observed.sequence.empty()) rows.sequence.push_back(sequence.name);
  };
  std::map<std::string_view, Sequence*> by_name;
  for (Sequence& sequence : sequences) {
    by_name[sequence.name] = &sequence;
    if (moments.sequence.empty()) std::ranges::for_each(moments.time, [&](double time) { ask(sequence, time); });
  }
  for (std::size_t k = 0; k < moments.sequence.size(); ++k) {
    const auto found = by_name.find(moments.sequence[k]);
    if (found == by_name.end()) refuse(observed.source, ": it has no sequence '", moments.sequence[k], "'");
    ask(*found->second, moments.time[k]);
  }
  return rows;
}

/// What size and position are read from: the volume of revolution if there is an axis, and else the area.
/// A drop keeps its volume, and its centre of mass flies straight, however its silhouette changes.
struct Gauge {
  std::optional<Point> axis;

  /// The amount is given as a length, so that it is in proportion to the shape's scale.
  [[nodiscard]] geometry::Mass operator()(ShapeView shape) const {
    if (!axis) return {std::sqrt(area(shape)), centroid(shape)};
    const geometry::Mass volume = geometry::revolved_volume(shape, *axis);
    return {std::cbrt(volume.amount), volume.centre};
  }
};

Gauge gauge_for(const Model& model, const Shapes& observed, const Sequence& sequence, Conserve conserve) {
  if (conserve == Conserve::area) return {};
  if (observed.axis) return {observed.axis->direction};
  if (!model.axis && conserve == Conserve::none) return {};

  // The frames name no axis. Of the likely ones, theirs is that about which they keep their volume best. Another
  // has to be clearly better to displace the corpus's.
  std::vector<ShapeView> frames;
  for (const Index i : sequence.frames) frames.push_back(observed[i]);
  const auto drift = [&](const Point& direction) {
    std::vector<double> logs;
    logs.reserve(frames.size());
    for (const ShapeView frame : frames) logs.push_back(std::log(geometry::revolved_volume(frame, direction).amount));
    return core::standard_deviation(logs);
  };
  const Point longest = geometry::long_direction(frames);
  Point best = model.axis ? model.axis->direction : longest;
  for (const Point& other : {Point(1, 0), Point(0, 1), longest, Point(-longest.y(), longest.x())}) {
    if (drift(other) + 1e-3 < 0.5 * drift(best)) best = other;
  }
  return {best};
}

void fill_sequence(const Model& model, const Shapes& observed, const Sequence& sequence,
                   std::span<const double> all_times, const InterpolationOptions& options, const CorpusPath& corpus,
                   int threads, std::vector<Shape>& outlines) {
  Features seen = model.representation.to_features(observed, sequence.frames, {threads});
  Anchors anchors{sequence.times, std::move(seen.values)};
  const Gauge gauge = gauge_for(model, observed, sequence, options.conserve);
  Matrix places(anchors.times.size(), 4);  // The log of the amount, its centre, and the angle.
  geometry::Cleaner clean;
  for (Index k = 0; k < places.rows(); ++k) {
    const Shape& bodies = clean(observed[sequence.frames[k]]);
    anchors.bodies.push_back(bodies.bodies());
    const geometry::Mass mass = gauge(bodies);
    const double before = k > 0 ? places(k - 1, 3) : 0.0;
    places.row(k) << std::log(mass.amount), mass.centre,
        before + std::remainder(seen.poses[k].angle - before, 2 * std::numbers::pi);
  }
  if (options.conserve != Conserve::none) places.col(0).setConstant(places.col(0).mean());
  const core::Spline motion = core::monotone_spline(anchors.times, places);

  constexpr Index part = 16384;  // Of a long film's features at a time.
  for (Index first = 0; first < std::ssize(sequence.rows); first += part) {
    const auto rows = std::span(sequence.rows).subspan(first, std::min(part, std::ssize(sequence.rows) - first));
    std::vector<double> times;
    for (const Index row : rows) times.push_back(all_times[row]);
    const MatrixF features = path_features(model, options.scheme, anchors, times, corpus, threads);
    core::parallel_blocks(features.rows(), 32, threads, [&](Index begin, Index end) {
      GeometryWorkspace workspace;
      for (Index i = begin; i < end; ++i) {
        const Row place = motion(times[i]);
        const double amount = std::exp(motion(std::clamp(times[i], anchors.times.front(), anchors.times.back()))[0]);
        Shape& shape = model.representation.to_shape(row_span(features, i), {.angle = place[3]}, workspace);
        const geometry::Mass mass = gauge(shape);
        geometry::transform(shape.points, mass.centre, mass.amount > 0.0 ? amount / mass.amount : 0.0, 0.0,
                            place.segment(1, 2));
        outlines[rows[i]] = shape;
      }
    });
  }
}

/// A model that has only ever seen single bodies could not part several again. The two schemes that need no latent
/// then work with a stand-in, which marks gaps and knows no corpus.
std::optional<Model> stand_in_for(const Model& model, const Shapes& observed, Scheme scheme) {
  const Representation& own = model.representation;
  if (scheme != Scheme::corpus && scheme != Scheme::great_circle) return std::nullopt;
  if (own.width() > own.curve_width() || own.options.assembly == Assembly::paper) return std::nullopt;
  if (!has_several_bodies(observed, core::iota(observed.size()))) return std::nullopt;
  Model blank{.options = model.options, .representation = own, .axis = model.axis};
  blank.representation.options.kind = FeatureKind::srvf;
  blank.representation.has_gaps = true;
  return blank;
}

}  // namespace

std::vector<Option> options_of(InterpolationOptions& o) {
  return {choice("scheme", o.scheme, scheme_names, "ours, the great circle, or one of the paper's five"),
          choice("conserve", o.conserve, "none|area|volume",
                 "hold the area, or the volume of revolution, constant in each sequence"),
          option("extrapolate", o.extrapolate, "allow times outside the observed span, where the last shape flies on")};
}

Moments upsample(const Shapes& observed, Index factor) {
  require(factor >= 1 && factor <= 100'000'000 / std::max<Index>(1, observed.size()), "upsampling by ", factor,
          " must give from 1 to 100 million frames");
  Moments moments;
  for (const Sequence& sequence : sequences_of(observed)) {
    for (std::size_t k = 0; k < sequence.times.size(); ++k) {
      for (Index part = k == 0 ? factor : 1; part <= factor; ++part) {
        const double fraction = static_cast<double>(part) / static_cast<double>(factor);
        moments.time.push_back(std::lerp(sequence.times[k == 0 ? 0 : k - 1], sequence.times[k], fraction));
        if (!observed.sequence.empty()) moments.sequence.push_back(sequence.name);
      }
    }
  }
  return moments;
}

Shapes interpolate(const Model& model, const Shapes& observed, const Moments& moments,
                   const InterpolationOptions& options, const Execution& execution) {
  std::vector<Sequence> sequences = sequences_of(observed);
  Shapes result;
  static_cast<geometry::Attributes&>(result) = assign(observed, moments, options.extrapolate, sequences);
  std::erase_if(sequences, [](const Sequence& sequence) { return sequence.rows.empty(); });

  const std::optional<Model> stand_in = stand_in_for(model, observed, options.scheme);
  const Model& chosen = stand_in ? *stand_in : model;
  const CorpusPath corpus(chosen, execution.threads);
  std::vector<Shape> outlines(result.time.size());
  // Many sequences are shared among the threads whole, and a few are each shared among all.
  core::parallel_blocks(
      std::ssize(sequences), sequences.size() >= 16 ? 1 : 16, execution, "interpolating", [&](Index begin, Index end) {
        for (Index s = begin; s < end; ++s)
          fill_sequence(chosen, observed, sequences[s], result.time, options, corpus, execution.threads, outlines);
      });
  result.points.reserve(outlines.size() * chosen.options.representation.points);
  for (Shape& outline : outlines) result.add(std::exchange(outline, {}));
  // Labels and parameters are those of the observed frame before.
  std::vector<Index> before(outlines.size());
  for (const Sequence& sequence : sequences) {
    for (const Index row : sequence.rows) {
      const auto after = std::upper_bound(sequence.times.begin() + 1, sequence.times.end(), result.time[row]);
      before[row] = sequence.frames[after - sequence.times.begin() - 1];
    }
  }
  geometry::Attributes inherited = observed.Attributes::select(before);
  result.label = std::move(inherited.label);
  result.parameters = std::move(inherited.parameters);
  result.parameter_names = std::move(inherited.parameter_names);
  result.axis = observed.axis;
  result.frame_bounds = observed.frame_bounds;
  return result;
}

}  // namespace shrom
