#include "interpolation/bridge/bridge_data.hpp"

#include <shrom/core/parallel.hpp>
#include <shrom/geometry_workspace.hpp>

#include "interpolation/bridge/bridge_route.hpp"

namespace shrom {
namespace {

using geometry::Tracks;

/// Successive frames of one film.
struct Stretch {
  std::vector<Index> frames;
  bool held_out = false;
};

/// Two ends, and a frame between them.
constexpr std::size_t least_clip_frames = 3;

/// The sequences with three frames or more in the corpus, each at a time of its own.
std::vector<Stretch> films_in(const Shapes& shapes, const Split& split) {
  const auto is_held_out = [&](Index i) { return std::ranges::binary_search(split.held_out, i); };
  const auto is_usable = [&](Index i) { return is_held_out(i) || std::ranges::binary_search(split.train, i); };
  std::vector<Stretch> films;
  for (std::vector<Index>& frames : shapes.sequences()) {
    std::erase_if(frames, [&](Index i) { return !is_usable(i) || !std::isfinite(shapes.time[i]); });
    const auto same_time = [&](Index a, Index b) { return shapes.time[a] == shapes.time[b]; };
    if (frames.size() < least_clip_frames || std::ranges::adjacent_find(frames, same_time) != frames.end()) continue;
    const bool held_out = std::ranges::all_of(frames, is_held_out);
    films.push_back({std::move(frames), held_out});
  }
  return films;
}

/// Whole films are held out if the corpus holds any out. Otherwise a fifth of each is, in stretches.
std::vector<Stretch> cut_into_stretches(const std::vector<Stretch>& films) {
  constexpr Index longest = 2000;  // Frames. A long film is tracked in parts, on several threads.
  const bool by_films = std::ranges::any_of(films, &Stretch::held_out);
  // As parts of the film. Every second stretch is held out.
  const std::vector<double> cuts = by_films ? std::vector{0.0, 1.0} : std::vector{0.0, 0.2, 0.3, 0.7, 0.8, 1.0};
  std::vector<Stretch> stretches;
  for (const Stretch& film : films) {
    const Index parts = (std::ssize(film.frames) + longest - 1) / longest;
    for (Index part = 0; part < parts; ++part) {
      const auto at = [&](double cut) {
        return film.frames.begin() + std::lround((part + cut) / parts * film.frames.size());
      };
      for (std::size_t c = 0; c + 1 < cuts.size(); ++c) {
        Stretch stretch{{at(cuts[c]), at(cuts[c + 1])}, by_films ? film.held_out : c % 2 == 1};
        if (stretch.frames.size() >= least_clip_frames) stretches.push_back(std::move(stretch));
      }
    }
  }
  return stretches;
}

/// Keeps a random choice of the stretches, with as many contours as training has time to look at.
void bound_stretches(std::vector<Stretch>& stretches, const Shapes& shapes, Index seed) {
  constexpr std::array<Index, 2> most_contours{40'000, 5000};  // To train on, and to hold out.
  std::vector<Index> order = core::iota(std::ssize(stretches));
  core::Random(seed, "stretches").shuffle(order);
  std::array<Index, 2> contours{};
  for (const Index s : order) {
    Stretch& stretch = stretches[s];
    const int side = stretch.held_out ? 1 : 0;
    Index kept = 0;
    while (kept < std::ssize(stretch.frames) && contours[side] < most_contours[side]) {
      contours[side] += shapes[stretch.frames[kept]].bodies();
      ++kept;
    }
    stretch.frames.resize(kept);
  }
  std::erase_if(stretches, [](const Stretch& stretch) { return stretch.frames.size() < least_clip_frames; });
}

/// The bodies of a group, frame by frame.
using Lineage = std::vector<std::vector<Index>>;

/// All bodies that a body splits from or merges with, from frame `first` to frame `last`. Nothing if that is a crowd,
/// or any of it appears or vanishes.
Lineage lineage_of(const Tracks& tracks, Index body, Index first, Index last) {
  constexpr std::size_t crowd = 8;  // Bodies in one frame. One curve of the default 160 points holds no more.
  Lineage lineage(last + 1 - first);
  std::vector<Index> waiting{body};
  while (!waiting.empty()) {
    const Index next = waiting.back();
    waiting.pop_back();
    const geometry::Body& found = tracks.bodies[next];
    std::vector<Index>& frame = lineage[found.frame - first];
    if (std::ranges::count(frame, next) > 0) continue;
    frame.insert(std::ranges::upper_bound(frame, next), next);
    if (frame.size() > crowd) return {};
    for (const bool later : {false, true}) {
      if (found.frame == (later ? last : first)) continue;
      const geometry::Group& group = tracks.groups[later ? found.group_after : found.group_before];
      const std::vector<Index>& others = later ? group.after : group.before;
      if (others.empty()) return {};
      waiting.insert(waiting.end(), others.begin(), others.end());
    }
  }
  return lineage;
}

/// A body's lineage between two frames, near or far apart with equal odds for each factor.
Lineage draw_lineage(const Tracks& tracks, core::Random& random) {
  constexpr double longest = 64;         // Intervals.
  constexpr double longest_share = 0.6;  // Of the stretch, so that a clip has room to lie in different places.
  const Index frames = tracks.frames();
  // span = 2 (most / 2)^u, for u uniform in [0, 1).
  const double most = std::clamp(longest_share * static_cast<double>(frames), 2.0, longest) + 1;
  const Index span = std::min(frames - 1, static_cast<Index>(2 * std::pow(most / 2, random.uniform())));
  // The larger of two, so that specks do not take most of the draws.
  const Index frame = random.below(frames);
  const Index bodies = tracks.first_body[frame + 1] - tracks.first_body[frame];
  if (bodies == 0) return {};
  const Index one = tracks.first_body[frame] + random.below(bodies);
  const Index other = tracks.first_body[frame] + random.below(bodies);
  const Index body = tracks.bodies[one].moments.area >= tracks.bodies[other].moments.area ? one : other;
  const Index first = std::clamp<Index>(frame - span / 2, 0, frames - 1 - span);
  return lineage_of(tracks, body, first, first + span);
}

/// The probability that a clip is learned from. Most show a drop that hardly changes, which the plain path does well.
double keep_probability(const Lineage& lineage, std::span<const Observation> steps, std::span<const RowF> features) {
  constexpr double large_change = 0.3;  // In radians.
  const auto has_other_bodies = [&](const std::vector<Index>& bodies) { return bodies.size() != lineage[0].size(); };
  if (std::ranges::any_of(lineage, has_other_bodies)) return 1.0;
  const RowF& middle = features[steps[steps.size() / 2].row];
  const double change = (middle - features[steps.front().row]).norm() + (middle - features[steps.back().row]).norm();
  constexpr double least_share = 0.1;  // The bridge must also learn to leave a still drop alone.
  return std::clamp(change / large_change, least_share, 1.0) / 2;  // At most half that of a split or a merger.
}

/// The data of one stretch, with rows and steps counted from its own first.
struct StretchData {
  std::vector<RowF> features;
  std::vector<Observation> steps;
  std::vector<Clip> clips;
  std::vector<BridgeTrial> trials;
};

/// Withholds one of the lineage's inner frames.
BridgeTrial draw_trial(const Shapes& shapes, const Tracks& tracks, const Lineage& lineage,
                       std::span<const Observation> steps, core::Random& random) {
  constexpr double two_frames_alone = 0.1;  // Within a long film, that case would never be tried.
  const Index middle = 1 + random.below(std::ssize(lineage) - 2);
  Keyframes keyframes = keyframes_around(shapes, tracks, lineage.front(), lineage.back());
  if (random.uniform() < two_frames_alone) keyframes = {{keyframes.start(), keyframes.end()}, {0.0, 1.0}};
  const double fraction = (steps[middle].time - steps[0].time) / (steps.back().time - steps[0].time);
  return {std::move(keyframes), fraction, tracks.outlines(shapes, lineage[middle])};
}

/// Tracks a stretch, and draws clips from it, and also trials if it is held out.
StretchData sample_stretch(const Shapes& shapes, const Representation& representation, const Stretch& stretch,
                           double trials_a_body, core::Random random) {
  constexpr Index clips_a_body = 8;  // Clips share their features, so further ones cost little.
  const Tracks tracks = track(shapes, stretch.frames, 1);
  StretchData data;
  GeometryWorkspace workspace;
  const auto add_features = [&](const std::vector<Index>& bodies) -> Index {
    const Shape group = tracks.outlines(shapes, bodies);
    if (!suits_one_curve(representation, group)) return -1;
    RowF& features = data.features.emplace_back(representation.width());
    representation.to_features(group, row_span(features, 0), workspace, shapes.pixel_size.value_or(0.0));
    return std::ssize(data.features) - 1;
  };
  std::map<std::vector<Index>, Index> rows;  // Of the groups that were seen so far.
  const auto observe = [&](const std::vector<Index>& bodies) {
    if (bodies.empty()) return Observation();
    const auto [entry, is_new] = rows.try_emplace(bodies);
    if (is_new) entry->second = add_features(bodies);
    return Observation{entry->second, tracks.times[tracks.bodies[bodies[0]].frame]};
  };

  for (Index draw = 0; draw < clips_a_body * std::ssize(tracks.bodies); ++draw) {
    const Lineage lineage = draw_lineage(tracks, random);
    std::vector<Observation> steps;
    for (const std::vector<Index>& bodies : lineage) steps.push_back(observe(bodies));
    if (steps.empty() || std::ranges::count(steps, -1, &Observation::row) > 0) continue;
    if (random.uniform() < keep_probability(lineage, steps, data.features)) {
      const Index span = std::ssize(steps) - 1;
      const Observation before = observe(frames_on(tracks, lineage.front(), -span));
      const Observation after = observe(frames_on(tracks, lineage.back(), span));
      data.clips.push_back({std::ssize(data.steps), std::ssize(steps), before, after});
      data.steps.insert(data.steps.end(), steps.begin(), steps.end());
    }
    if (stretch.held_out && random.uniform() * clips_a_body < trials_a_body) {
      data.trials.push_back(draw_trial(shapes, tracks, lineage, steps, random));
    }
  }
  return data;
}

/// The rate of trials that gives as many as the effort asks for, and at most one a body.
double trial_rate(std::span<const Stretch> stretches, const Shapes& shapes, double effort) {
  constexpr double full_trials = 1500;  // Some dozens for each entry of the bridge's trust.
  double held_out_contours = 0.0;
  for (const Stretch& stretch : stretches) {
    if (!stretch.held_out) continue;
    for (const Index i : stretch.frames) held_out_contours += static_cast<double>(shapes[i].bodies());
  }
  const double trials = full_trials * std::min(1.0, 2 * effort);
  return std::min(1.0, trials / held_out_contours);
}

BridgeData join_stretches(std::vector<StretchData> parts, std::span<const Stretch> stretches, Index width) {
  BridgeData all;
  Index rows = 0;
  for (const StretchData& part : parts) rows += std::ssize(part.features);
  all.features.resize(rows, width);
  for (Index s = 0, row = 0; s < std::ssize(parts); ++s) {
    StretchData part = std::move(parts[s]);
    const auto renumbered = [&](const Observation& own) {
      return Observation{own.row < 0 ? own.row : row + own.row, own.time};
    };
    std::vector<Clip>& clips = stretches[s].held_out ? all.held_out : all.training;
    for (const auto& [first, count, before, after] : part.clips) {
      clips.push_back({std::ssize(all.steps) + first, count, renumbered(before), renumbered(after)});
    }
    for (const Observation& step : part.steps) all.steps.push_back(renumbered(step));
    for (const RowF& features : part.features) all.features.row(row++) = features;
    if (!stretches[s].held_out) all.training_shapes += std::ssize(part.features);
    std::ranges::move(part.trials, std::back_inserter(all.trials));
  }
  return all;
}

}  // namespace

BridgeData gather_bridge_data(const Shapes& shapes, const Split& split, const Representation& representation,
                              const FitOptions& options, const Execution& execution) {
  constexpr Index least_frames = 200;  // A network would only learn fewer by heart.
  if (shapes.time.empty()) return {.why_empty = "the shapes have no times"};
  if (options.bridge_effort == 0.0) return {.why_empty = "bridge-effort is 0"};
  const std::vector<Stretch> films = films_in(shapes, split);
  if (films.empty()) return {.why_empty = "no sequence has three frames or more, each at a time of its own"};
  std::vector<Stretch> stretches = cut_into_stretches(films);
  bound_stretches(stretches, shapes, options.seed);

  const double trials_a_body = trial_rate(stretches, shapes, options.bridge_effort);
  std::vector<StretchData> parts(stretches.size());
  core::parallel_blocks(std::ssize(parts), 1, execution, "tracking", [&](Index s, Index /*end*/) {
    parts[s] =
        sample_stretch(shapes, representation, stretches[s], trials_a_body, core::Random(options.seed, "lessons", s));
  });
  BridgeData data = join_stretches(std::move(parts), stretches, representation.width());
  if (data.training_shapes < least_frames || data.training.empty()) {
    return {.why_empty = text("the tracks hold ", data.training_shapes, " shapes to learn from, and ", least_frames,
                              " are needed")};
  }
  if (data.trials.empty() || data.held_out.empty())
    return {.why_empty = "the films are too short to hold a stretch out to score it on"};
  data.scene.set_scene(shapes);
  return data;
}

}  // namespace shrom
