#pragma once

#include <shrom/geometry/box_tree.hpp>
#include <shrom/geometry/tracking.hpp>

#include "tracking/assignment.hpp"

#include <numbers>

#pragma GCC visibility push(hidden)
namespace shrom::geometry {

/// The radius of a disc of the body's area.
[[nodiscard]] inline double radius_of(const Body& body) { return std::sqrt(body.moments.area / std::numbers::pi); }

/// Which body is which in the next frame, one to one. All members have an entry for each body of the film.
struct Links {
  std::vector<Index> next;         ///< The body that it becomes, or `unassigned`.
  std::vector<Index> previous;     ///< The body that it was, or `unassigned`.
  std::vector<Point> flow_after;   ///< The velocity of the bodies around it, towards the next frame.
  std::vector<Point> flow_before;  ///< The same from the frame before.
};

/// Links the bodies of a film that has no groups or tracks yet. `view` is what the camera saw, if known.
[[nodiscard]] Links link_bodies(const Tracks& film, const std::optional<Box>& view, int threads);

/// The mean velocity between two bodies of different frames.
[[nodiscard]] Point velocity_between(const Tracks& film, Index from, Index to);

/// A tree over the bodies of a frame, by their boxes or by their centroids. It counts them from the frame's first.
[[nodiscard]] BodyTree tree_of_boxes(const Tracks& film, Index frame);
[[nodiscard]] BodyTree tree_of_centres(const Tracks& film, Index frame);

}  // namespace shrom::geometry
#pragma GCC visibility pop
