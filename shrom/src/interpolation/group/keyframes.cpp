#include "interpolation/group/keyframes.hpp"

#include <algorithm>
#include <deque>

namespace shrom {
namespace {

using geometry::Tracks;

double area_of(const Tracks& tracks, std::span<const Index> bodies) {
  double sum = 0.0;
  for (const Index body : bodies) sum += tracks.bodies[body].moments.area;
  return sum;
}

/// What the bodies are one frame later, or earlier. Nothing if they share that with other bodies, or vanish.
std::vector<Index> one_frame_on(const Tracks& tracks, std::span<const Index> bodies, bool later) {
  constexpr double speck = 0.02;  // Of the area. So little may come or go unnoticed.
  std::vector<Index> groups;
  for (const Index body : bodies) {
    const Index group = later ? tracks.bodies[body].group_after : tracks.bodies[body].group_before;
    if (group < 0) return {};
    if (std::ranges::count(groups, group) == 0) groups.push_back(group);
  }
  const double own = area_of(tracks, bodies);
  double unexplained = -own;  // The area of other bodies in the same groups, and of those that vanish.
  std::vector<Index> reached;
  for (const Index g : groups) {
    const std::vector<Index>& here = later ? tracks.groups[g].before : tracks.groups[g].after;
    const std::vector<Index>& there = later ? tracks.groups[g].after : tracks.groups[g].before;
    unexplained += area_of(tracks, here);
    if (there.empty()) unexplained += area_of(tracks, here);
    reached.insert(reached.end(), there.begin(), there.end());
  }
  return unexplained <= speck * own ? reached : std::vector<Index>();
}

}  // namespace

std::vector<Index> frames_on(const Tracks& tracks, std::vector<Index> bodies, Index frames) {
  for (Index step = 0; step < std::abs(frames) && !bodies.empty(); ++step)
    bodies = one_frame_on(tracks, bodies, frames > 0);
  return bodies;
}

Keyframes keyframes_around(const geometry::Shapes& film, const Tracks& tracks, std::vector<Index> before,
                           std::vector<Index> after) {
  const auto frame_of = [&](std::span<const Index> bodies) { return tracks.bodies[bodies[0]].frame; };
  const Index stride = frame_of(after) - frame_of(before);
  const double start = tracks.times[frame_of(before)];
  const double duration = tracks.times[frame_of(after)] - start;

  Keyframes keyframes;
  std::deque<std::vector<Index>> chain{std::move(before), std::move(after)};
  for (const bool later : {false, true}) {
    for (Index added = 0; added < frames_around; ++added) {
      std::vector<Index> bodies =
          later ? frames_on(tracks, chain.back(), stride) : frames_on(tracks, chain.front(), -stride);
      if (bodies.empty()) break;
      chain.insert(later ? chain.end() : chain.begin(), std::move(bodies));
      if (!later) ++keyframes.first;
    }
  }
  for (const std::vector<Index>& bodies : chain) {
    keyframes.shapes.push_back(tracks.outlines(film, bodies));
    keyframes.times.push_back((tracks.times[frame_of(bodies)] - start) / duration);
  }
  return keyframes;
}

}  // namespace shrom
