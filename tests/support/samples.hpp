#pragma once

#include <shrom/core/random.hpp>
#include <shrom/geometry/shapes.hpp>

#include <numbers>

/// Standard normal entries.
template <class T = double>
shrom::MatrixOf<T> random_matrix(shrom::Index rows, shrom::Index cols, std::uint64_t seed = 0) {
  shrom::core::Random random(seed, "test matrix");
  shrom::MatrixOf<T> matrix(rows, cols);
  for (shrom::Index i = 0; i < matrix.size(); ++i) matrix.data()[i] = static_cast<T>(random.normal());
  return matrix;
}

/// The outline whose distance from `centre` is radius(angle).
template <class Radius>
shrom::geometry::Outline polar(const Radius& radius, const shrom::geometry::Point& centre = {0, 0}, int count = 200) {
  shrom::geometry::Outline outline;
  for (int i = 0; i < count; ++i) {
    const double angle = 2 * std::numbers::pi * i / count;
    outline.emplace_back(centre + radius(angle) * shrom::geometry::Point(std::cos(angle), std::sin(angle)));
  }
  return outline;
}

inline shrom::geometry::Outline ellipse(double a, double b, const shrom::geometry::Point& centre = {0, 0},
                                        int count = 200) {
  return polar([&](double t) { return a * b / std::hypot(b * std::cos(t), a * std::sin(t)); }, centre, count);
}

/// A smooth outline without symmetries, from a family with two parameters in [-1, 1].
inline shrom::geometry::Outline blob(double u, double v, const shrom::geometry::Point& centre = {0, 0}) {
  return polar(
      [&](double t) { return 1 + 0.3 * u * std::cos(2 * t) + 0.2 * v * std::sin(3 * t) + 0.05 * std::cos(4 * t + 1); },
      centre);
}

inline shrom::geometry::Shapes blobs(shrom::Index count, std::uint64_t seed = 0) {
  shrom::core::Random random(seed, "test blobs");
  shrom::geometry::Shapes shapes;
  for (shrom::Index i = 0; i < count; ++i) {
    const double u = random.uniform(-1, 1);
    shapes.add(shrom::geometry::Shape(blob(u, random.uniform(-1, 1))));
  }
  return shapes;
}

/// Frames of so many separate drops, of radii near 1, anywhere in a square.
inline shrom::geometry::Shapes sprays(shrom::Index frames, shrom::Index drops, double side) {
  shrom::core::Random random(0, "test sprays");
  shrom::geometry::Shapes shapes;
  while (shapes.size() < frames) {
    shrom::geometry::Shape spray;
    shrom::geometry::Outline centres;
    while (spray.bodies() < drops) {
      const double x = random.uniform(0, side);
      const shrom::geometry::Point centre(x, random.uniform(0, side));
      if (std::ranges::any_of(centres, [&](const auto& other) { return (other - centre).norm() < 2.7; })) continue;
      centres.push_back(centre);
      const double radius = random.uniform(0.6, 1.2);
      spray.add_body(ellipse(radius, 0.9 * radius, centre, 60));
    }
    shapes.add(spray);
  }
  return shapes;
}
