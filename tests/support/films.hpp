#pragma once

// Films that the tests draw: as outlines, and as a camera would see them.

#include <shrom/geometry/tracing.hpp>

#include "support/samples.hpp"

#include <functional>

inline shrom::geometry::Outline disc(const shrom::geometry::Point& centre, double radius) {
  return ellipse(radius, radius, centre, 96);
}

inline shrom::geometry::Shape shape_of(const std::vector<shrom::geometry::Outline>& contours) {
  shrom::geometry::Shape shape;
  for (const shrom::geometry::Outline& contour : contours) shape.add_body(contour);
  return shape;
}

/// The frames at times 0, 1, 2, ...
inline shrom::geometry::Shapes film_of(int frames, const std::function<shrom::geometry::Shape(double)>& at) {
  shrom::geometry::Shapes film;
  for (int k = 0; k < frames; ++k) {
    film.add(at(k));
    film.time.push_back(k);
  }
  return film;
}

/// A region, as the distance from its edge: positive inside.
using Region = std::function<double(const shrom::geometry::Point&)>;

inline Region round_region(const shrom::geometry::Point& centre, double radius) {
  return [=](const shrom::geometry::Point& p) { return radius - (p - centre).norm(); };
}

inline Region square_region(const shrom::geometry::Point& low, const shrom::geometry::Point& high) {
  return [=](const shrom::geometry::Point& p) { return (p - low).cwiseMin(high - p).minCoeff(); };
}

/// The regions, dark against a lamp that is brighter on the right, in 160 x 120 pixels with noise.
inline shrom::geometry::Image photograph_of(const std::vector<Region>& regions, std::uint64_t seed) {
  shrom::geometry::Image image = 2 * random_matrix<float>(120, 160, seed);
  for (shrom::Index y = 0; y < image.rows(); ++y) {
    for (shrom::Index x = 0; x < image.cols(); ++x) {
      double cover = 0.0;
      for (const Region& region : regions) cover += std::clamp(region(shrom::geometry::Point(x, y)) + 0.5, 0.0, 1.0);
      image(y, x) += static_cast<float>(20 + (150 + 0.25 * x) * (1 - std::min(cover, 1.0)));
    }
  }
  return image;
}
