#pragma once

#include <shrom/geometry/splitting.hpp>
#include <shrom/geometry/tour.hpp>

namespace shrom::geometry {

/// Sampling cuts corners off the bodies and off the ends of the connectors. Splitting then expands those errors with
/// the gaps, and adds them up from body to body, so that a small drop far down the tree misses its place altogether.
/// This tries the splitting beforehand, and changes the connectors until each body comes back where it was. It also
/// restores each body's area, since a shape is put back by its centroid.
class ConnectorTuner {
 public:
  /// The measure that a split shape will be scaled by, such as the square root of its area.
  using SizeOf = double (*)(ShapeView);

  /// Changes the points of a loop that was sampled from the tour of `shape` or of a smoothed copy, which is to
  /// come back at this size.
  /// Returns how many of its contours come back at all.
  Index operator()(ShapeView shape, double size, SizeOf size_of, Loop& loop);

 private:
  /// Returns the largest distance by which a body missed its place beside its parent.
  double correct_connectors(const Loop& loop, double scale);
  /// Returns the largest share by which a body missed its size.
  double correct_areas(ShapeView shape, const Loop& loop);
  void lengthen(const Splitter::Run& leg, const Point& change, const Loop& loop);

  Splitter split_;
  Shape trial_;                  // What the present steps split into.
  Outline steps_;                // The loop's steps, as tuned so far.
  Outline centres_;              // The centroid of each contour as it is given.
  std::vector<double> growths_;  // The share by which each contour is to grow.
};

}  // namespace shrom::geometry
