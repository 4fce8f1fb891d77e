#include <shrom/core/parallel.hpp>
#include <shrom/geometry/clean.hpp>
#include <shrom/geometry/tracking.hpp>

#include "tracking/groups.hpp"

#include <algorithm>
#include <cassert>

namespace shrom::geometry {
namespace {

bool is_attached(const Shapes& film, ShapeView body, double size) {
  if (std::ranges::count(body.contact_of(0), 1) > 0) return true;
  constexpr double rounding = 1e-6;  // Of the body's size, for exact data. Traced data is good to a pixel.
  const double touch = film.pixel_size.value_or(rounding * size);
  return std::ranges::any_of(film.walls, [&](const Line& wall) {
    return std::ranges::any_of(body.body(0), [&](const Point& point) { return std::abs(wall.height(point)) <= touch; });
  });
}

std::vector<Body> bodies_of(const Shapes& film, Index shape, Index frame) {
  with_place([&] { return film.place(shape); }, [&] { check_limits(film[shape]); });
  std::vector<Body> bodies;
  Shape oriented;
  for (BodyContours& contours : find_bodies(film[shape])) {
    oriented.clear();
    append_oriented(film[shape], contours, oriented);
    Body body{frame, std::move(contours), 0, area_moments(oriented), bounds(oriented.body(0))};
    body.attached = is_attached(film, oriented, body.box.size().norm());
    if (body.moments.area > 0.0) bodies.push_back(std::move(body));
  }
  return bodies;
}

/// Appends the parts to `all`, and returns where each begins and the last ends.
template <class T>
std::vector<Index> concatenate(std::vector<std::vector<T>> parts, std::vector<T>& all) {
  std::vector<Index> offsets{0};
  for (std::vector<T>& part : parts) {
    std::ranges::move(part, std::back_inserter(all));
    offsets.push_back(std::ssize(all));
  }
  return offsets;
}

/// The body that appears in `frame`, is like the one that vanishes in the group, and lies nearest to where its motion
/// leads. `unassigned` if none is near enough.
Index find_reappearance(const Tracks& film, const Links& links, const Group& vanishing, Index frame) {
  constexpr double most_growth = 0.7;  // Of the logarithm of the area: a factor of two.
  const Body& lost = film.bodies[vanishing.before[0]];
  const double elapsed = film.times[frame] - film.times[lost.frame];
  const double interval = film.times[lost.frame + 1] - film.times[lost.frame];
  const Point flight = vanishing.shift * elapsed / interval;
  double least = radius_of(lost) + flight.norm() / 2;
  Index best = unassigned;
  for (Index j = film.first_body[frame]; j < film.first_body[frame + 1]; ++j) {
    if (links.previous[j] != unassigned) continue;
    const Body& found = film.bodies[j];
    const double miss = (found.moments.centre - lost.moments.centre - flight).norm();
    const bool is_alike = std::abs(std::log(found.moments.area / lost.moments.area)) < most_growth;
    const bool appears = film.groups[found.group_before].before.empty();
    if (miss >= least || !is_alike || !appears) continue;
    least = miss;
    best = j;
  }
  return best;
}

/// Links each body that vanishes to a like one that appears a little later. Shorter absences are bridged first.
void bridge_flickers(const Tracks& film, Links& links) {
  for (Index missed = 1; missed <= longest_flicker; ++missed) {
    for (const Group& group : film.groups) {
      const Index frame = group.frame + 1 + missed;
      if (!group.after.empty() || frame >= film.frames()) continue;
      assert(!group.before.empty());
      const Index lost = group.before[0];
      if (links.next[lost] != unassigned) continue;
      const Index found = find_reappearance(film, links, group, frame);
      if (found == unassigned) continue;
      links.next[lost] = found;
      links.previous[found] = lost;
    }
  }
}

/// In a group without a link, the largest body goes on as the largest.
void link_largest(const Tracks& film, Links& links) {
  const auto area = [&](Index body) { return film.bodies[body].moments.area; };
  for (const Group& group : film.groups) {
    const auto is_linked = [&](Index body) { return links.next[body] != unassigned; };
    if (group.before.empty() || group.after.empty() || std::ranges::any_of(group.before, is_linked)) continue;
    const Index from = std::ranges::max(group.before, {}, area);
    links.next[from] = std::ranges::max(group.after, {}, area);
    links.previous[links.next[from]] = from;
  }
}

void number_tracks(Tracks& film, const Links& links) {
  for (Index i = 0; i < std::ssize(film.bodies); ++i) {
    const Index previous = links.previous[i];
    film.bodies[i].track = previous == unassigned ? std::ssize(film.tracks) : film.bodies[previous].track;
    if (previous == unassigned) film.tracks.emplace_back();
    film.tracks[film.bodies[i].track].push_back(i);
  }
}

void list_events(Tracks& film, const Links& links) {
  const auto tracks_of = [&](std::vector<Index> bodies) {
    for (Index& body : bodies) body = film.bodies[body].track;
    return bodies;
  };
  for (const auto& [frame, before, after, shift] : film.groups) {
    const auto add = [&, at = frame](EventKind kind, const std::vector<Index>& from, const std::vector<Index>& to) {
      film.events.push_back({kind, at, tracks_of(from), tracks_of(to)});
    };
    if (before.empty() && links.previous[after[0]] == unassigned) add(EventKind::appear, before, after);
    if (after.empty() && links.next[before[0]] == unassigned) add(EventKind::vanish, before, after);
    if (before.size() > 1 && after.size() <= before.size()) add(EventKind::merge, before, after);
    if (after.size() > 1 && after.size() >= before.size()) add(EventKind::split, before, after);
    if (before.size() != 1 || after.size() != 1) continue;
    const bool attached = film.bodies[after[0]].attached;
    if (film.bodies[before[0]].attached != attached)
      add(attached ? EventKind::attach : EventKind::detach, before, after);
  }
}

void check_times(const Shapes& film, std::span<const Index> frames, std::span<const double> times) {
  require(times.size() == frames.size(), frames.size(), " frames cannot have ", times.size(), " times");
  for (std::size_t k = 0; k < frames.size(); ++k) {
    if (!std::isfinite(times[k])) refuse(film.place(frames[k]), ": it has no time");
    if (k > 0 && times[k] <= times[k - 1]) {
      refuse(film.place(frames[k]), ": its time ", times[k], " is not after that of the frame before");
    }
  }
}

void list_bodies(const Shapes& film, int threads, Tracks& tracks) {
  std::vector<std::vector<Body>> bodies(tracks.frames());
  core::parallel_for(tracks.frames(), threads, [&](Index k) { bodies[k] = bodies_of(film, tracks.shapes[k], k); });
  tracks.first_body = concatenate(std::move(bodies), tracks.bodies);
}

/// Finds the groups of every interval, and tells each body its two.
void list_groups(const Shapes& film, const Links& links, int threads, Tracks& tracks) {
  std::vector<std::vector<Group>> groups(std::max<Index>(0, tracks.frames() - 1));
  core::parallel_for(std::ssize(groups), threads, [&](Index k) { groups[k] = find_groups(film, tracks, links, k); });
  tracks.first_group = concatenate(std::move(groups), tracks.groups);
  for (Index g = 0; g < std::ssize(tracks.groups); ++g) {
    for (const Index body : tracks.groups[g].before) tracks.bodies[body].group_after = g;
    for (const Index body : tracks.groups[g].after) tracks.bodies[body].group_before = g;
  }
}

}  // namespace

Shape Tracks::outlines(const Shapes& film, std::span<const Index> listed) const {
  Shape shape;
  for (const Index body : listed) append_oriented(film[shapes[bodies[body].frame]], bodies[body].contours, shape);
  return shape;
}

Tracks track(const Shapes& film, std::span<const Index> frames, int threads) {
  std::vector<double> times;
  for (const Index i : frames) times.push_back(film.time.empty() ? static_cast<double>(times.size()) : film.time[i]);
  return track(film, frames, times, threads);
}

Tracks track(const Shapes& film, std::span<const Index> frames, std::span<const double> times, int threads) {
  check_times(film, frames, times);
  Tracks tracks{{frames.begin(), frames.end()}, {times.begin(), times.end()}};
  list_bodies(film, threads, tracks);
  Links links = link_bodies(tracks, film.frame_bounds, threads);
  list_groups(film, links, threads, tracks);
  link_largest(tracks, links);
  bridge_flickers(tracks, links);
  number_tracks(tracks, links);
  list_events(tracks, links);
  return tracks;
}

}  // namespace shrom::geometry
