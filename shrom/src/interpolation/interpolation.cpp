#include <shrom/core/parallel.hpp>
#include <shrom/core/statistics.hpp>
#include <shrom/geometry/symmetry.hpp>
#include <shrom/geometry/tracking.hpp>

#include "interpolation/film.hpp"

namespace shrom {
namespace {

using geometry::Point;

/// The frames of one sequence, and the output rows that are asked of it.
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
      const double time = observed.time.empty() ? static_cast<double>(k) : observed.time[i];
      const bool is_repeat = !sequence.times.empty() && time == sequence.times.back();
      if (observed[i].bodies() == 0 && (!std::isfinite(time) || is_repeat)) continue;
      if (!std::isfinite(time)) refuse(observed.place(i), ": it has no time");
      if (is_repeat) {
        refuse(observed.place(i), ": it is at time ", time, " like shape ", observed.name(sequence.frames.back()),
               "; if they belong to different things, give each its own sequence (option `tracks` does, for label "
               "images)");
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
             " lies outside that; option `extrapolate` allows it");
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

Gauge gauge_for(const Model* model, const Shapes& observed, const Sequence& sequence, Conserve conserve) {
  if (conserve == Conserve::area) return {};
  if (observed.axis) return {observed.axis->direction};
  const std::optional<geometry::Axis> corpus_axis = model != nullptr ? model->domain.axis : std::nullopt;
  if (!corpus_axis && conserve == Conserve::none) return {};

  // The frames name no axis. Of the likely ones, theirs is that about which they keep their volume best. Another
  // has to be clearly better to displace the corpus's.
  std::vector<ShapeView> frames;
  for (const Index i : sequence.frames) {
    if (observed[i].bodies() > 0) frames.push_back(observed[i]);
  }
  const Point longest = geometry::long_direction(frames);
  const std::array<Point, 5> likely{corpus_axis ? corpus_axis->direction : longest, Point(1, 0), Point(0, 1), longest,
                                    Point(-longest.y(), longest.x())};
  return {geometry::steadiest_direction(frames, likely)};
}

bool goes_by_groups(Scheme scheme) { return scheme == Scheme::corpus || scheme == Scheme::plain; }

/// Leaves out each run of up to `longest` empty frames between two others, as a lapse of the camera or the tracing.
/// Without a limit, those at the ends go too.
void pass_over_empty_frames(FilmTask& task, std::optional<Index> longest) {
  const Index count = std::ssize(task.frames);
  Index kept = 0;
  for (Index first = 0, end = 0; first < count; first = end) {
    const auto is_empty = [&](Index k) { return task.observed[task.frames[k]].bodies() == 0; };
    const bool empty = is_empty(first);
    while (end < count && is_empty(end) == empty) ++end;
    if (empty && (!longest || (first > 0 && end < count && end - first <= *longest))) continue;
    for (Index k = first; k < end; ++k, ++kept) {
      task.frames[kept] = task.frames[k];
      task.times[kept] = task.times[k];
    }
  }
  task.frames.resize(kept);
  task.times.resize(kept);
}

/// Gives the frames between the observed ones the symmetry and the walls that those keep to.
void constrain(const Shapes& observed, const Sequence& sequence, std::span<const double> times, Scheme scheme,
               std::span<Shape> frames, int threads) {
  constexpr Index frames_a_task = 32;  // They share the scratch memory.
  if (!observed.has_lines()) return;
  const geometry::Domain constraints = geometry::constraints_of(observed, sequence.frames);
  core::parallel_blocks(std::ssize(frames), frames_a_task, threads, [&](Index begin, Index end) {
    geometry::Symmetriser symmetrise;
    for (Index k = begin; k < end; ++k) {
      const bool is_observed =
          goes_by_groups(scheme) && std::ranges::binary_search(sequence.times, times[sequence.rows[k]]);
      if (!is_observed) symmetrise(frames[k], constraints);
    }
  });
}

std::vector<Shape> fill_sequence(const Model* model, const Shapes& observed, const Sequence& sequence,
                                 std::span<const double> all_times, const InterpolationOptions& options,
                                 const Execution& execution) {
  if (options.scheme == Scheme::plain) model = nullptr;
  FilmTask task{observed,
                sequence.frames,
                sequence.times,
                {},
                gauge_for(model, observed, sequence, options.conserve),
                options.conserve != Conserve::none,
                execution};
  for (const Index row : sequence.rows) task.moments.push_back(all_times[row]);
  if (goes_by_groups(options.scheme)) {
    pass_over_empty_frames(task, geometry::longest_flicker);
    return fill_by_groups(task, model);
  }
  pass_over_empty_frames(task, std::nullopt);
  require(task.frames.size() >= 2, describe(observed, sequence), " has ", task.frames.size(),
          " usable frames, and needs at least 2");
  const Model no_latent;
  return fill_by_features(task, model != nullptr ? *model : no_latent, options.scheme);
}

/// Labels and parameters are those of the observed frame before.
void inherit_attributes(Shapes& result, const Shapes& observed, std::span<const Sequence> sequences) {
  std::vector<Index> before(result.size());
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
}

}  // namespace

std::vector<Option> options_of(InterpolationOptions& o) {
  return {choice("scheme", o.scheme, scheme_names,
                 "ours, the great circle, one of the paper's five, or ours without what the model has learned"),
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

bool needs_model(Scheme scheme) { return !goes_by_groups(scheme) && scheme != Scheme::great_circle; }

Shapes interpolate(const Model* model, const Shapes& observed, const Moments& moments,
                   const InterpolationOptions& options, const Execution& execution) {
  require(model != nullptr || !needs_model(options.scheme), "the scheme ",
          split(scheme_names, '|')[static_cast<std::size_t>(options.scheme)],
          " goes through a latent, and so needs a model");
  require(model == nullptr || !model->options.elastic || !needs_model(options.scheme),
          "the latent of option `metric=elastic` has gaps and no angle, so no film can follow it; ",
          "use option `scheme=corpus` or option `scheme=great-circle`");
  if (observed.time.empty()) {
    execution.tell({"no-times", text("The frames have no times, so they are taken to be at 0, 1, 2, ...",
                                     observed.sequence.empty() ? " of one sequence" : "")});
  }
  std::vector<Sequence> sequences = sequences_of(observed);
  Shapes result;
  static_cast<geometry::Attributes&>(result) = assign(observed, moments, options.extrapolate, sequences);
  std::erase_if(sequences, [](const Sequence& sequence) { return sequence.rows.empty(); });

  std::vector<Shape> outlines(result.time.size());
  const auto fill = [&](const Sequence& sequence, const Execution& how) {
    std::vector<Shape> frames = fill_sequence(model, observed, sequence, result.time, options, how);
    constrain(observed, sequence, result.time, options.scheme, frames, how.threads);
    for (std::size_t k = 0; k < frames.size(); ++k) outlines[sequence.rows[k]] = std::move(frames[k]);
  };
  // Many sequences are shared among the threads whole, and a few are each shared among all.
  if (sequences.size() >= 16) {
    core::parallel_blocks(std::ssize(sequences), 1, execution, "interpolating",
                          [&](Index s, Index /*end*/) { fill(sequences[s], {execution.threads}); });
  } else {
    for (const Sequence& sequence : sequences) fill(sequence, execution);
  }

  std::size_t points = 0;
  for (const Shape& outline : outlines) points += outline.points.size();
  result.points.reserve(points);
  for (Shape& outline : outlines) result.add(std::exchange(outline, {}));
  inherit_attributes(result, observed, sequences);
  result.set_scene(observed);
  result.y_down = observed.y_points_down();
  if (!goes_by_groups(options.scheme)) result.pixel_size.reset();  // Those outlines are smoothed already.
  return result;
}

}  // namespace shrom
