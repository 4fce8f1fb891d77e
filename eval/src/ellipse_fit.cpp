#include "ellipse_fit.hpp"

#include <numbers>

namespace shrom::eval {
namespace {

using Five = Eigen::Matrix<double, 5, 1>;

/// Linear least squares in five unknowns, through the normal equations.
class FiveUnknowns {
 public:
  void add(const Five& row, double target, double weight) {
    const Five weighted = weight * row;
    normal_ += weighted.lazyProduct(row.transpose());
    right_ += weighted * target;
  }

  /// By elimination, which needs no pivots for a positive definite matrix.
  [[nodiscard]] Five solve(double damping) {
    normal_.diagonal().array() += damping * normal_.trace();
    for (int i = 0; i < 5; ++i) {
      for (int j = 0; j < 5; ++j) {
        const double factor = i == j ? 0.0 : normal_(j, i) / normal_(i, i);
        normal_.row(j) -= factor * normal_.row(i);
        right_[j] -= factor * right_[i];
      }
    }
    return right_.cwiseQuotient(normal_.diagonal());
  }

 private:
  Eigen::Matrix<double, 5, 5> normal_ = Eigen::Matrix<double, 5, 5>::Zero();
  Five right_ = Five::Zero();
};

constexpr double tiny_square = 1e-18;
/// Between the foci the gradient vanishes, and a first-order distance would have no bound.
constexpr double least_squared_gradient = 0.04;

}  // namespace

Cloud::Values distances_from(const Ring& ring, const Cloud& cloud) {
  const auto squared = [&](int f) {
    return (cloud.x - ring.foci(f, 0)).square() + (cloud.y - ring.foci(f, 1)).square() + tiny_square;
  };
  const Cloud::Values a = squared(0).sqrt();
  const Cloud::Values b = squared(1).sqrt();
  const double between = (ring.foci.row(0) - ring.foci.row(1)).squaredNorm();
  // By the law of cosines, the sum of the two unit vectors has the squared length ((a + b)^2 - between) / (a b).
  return (a + b - ring.length).abs() * (((a + b).square() - between) / (a * b)).max(least_squared_gradient).rsqrt();
}

double circumference(const Ring& ring) {
  const double a = ring.length / 2;
  const double b = std::sqrt(std::max(0.0, a * a - (ring.foci.row(0) - ring.foci.row(1)).squaredNorm() / 4));
  return std::numbers::pi * (3 * (a + b) - std::sqrt((3 * a + b) * (a + 3 * b)));  // Ramanujan's approximation.
}

Ring improved(const Ring& ring, const Cloud& cloud, const Cloud::Values& weights) {
  FiveUnknowns system;
  for (Index i = 0; i < weights.size(); ++i) {
    if (weights[i] < 1e-4) continue;
    Eigen::RowVector2d to_f = ring.foci.row(0) - Eigen::RowVector2d(cloud.x[i], cloud.y[i]);
    Eigen::RowVector2d to_g = ring.foci.row(1) - Eigen::RowVector2d(cloud.x[i], cloud.y[i]);
    const double a = std::sqrt(to_f.squaredNorm() + tiny_square);
    const double b = std::sqrt(to_g.squaredNorm() + tiny_square);
    to_f /= a;
    to_g /= b;
    system.add({to_f.x(), to_f.y(), to_g.x(), to_g.y(), -1.0}, ring.length - a - b,
               weights[i] / std::max((to_f + to_g).squaredNorm(), least_squared_gradient));
  }
  const Five step = system.solve(1e-4);
  Ring next = ring;
  next.foci.row(0) += step.segment<2>(0).transpose();
  next.foci.row(1) += step.segment<2>(2).transpose();
  next.length += step[4];
  return next.length > (next.foci.row(0) - next.foci.row(1)).norm() ? next : ring;
}

std::optional<Ring> ring_through(const Cloud& cloud, std::span<const Index> points) {
  // (1 + u) x^2 + 2 v x y + (1 - u) y^2 + 2 p x + 2 q y + r = 0 covers every ellipse.
  FiveUnknowns system;
  for (const Index i : points) {
    const double x = cloud.x[i];
    const double y = cloud.y[i];
    system.add({x * x - y * y, 2 * x * y, 2 * x, 2 * y, 1.0}, -x * x - y * y, 1.0);
  }
  const Five conic = system.solve(1e-12);
  const auto [u, v, p, q, r] = std::array{conic[0], conic[1], conic[2], conic[3], conic[4]};
  const double oblong = std::hypot(u, v);  // The quadratic part has the eigenvalues 1 - oblong and 1 + oblong.
  const Eigen::RowVector2d centre =
      Eigen::RowVector2d(v * q - (1 - u) * p, v * p - (1 + u) * q) / (1 - oblong * oblong);
  const double level = -r - p * centre.x() - q * centre.y();
  if (!(oblong < 1.0 && level > 0.0)) return std::nullopt;
  const double angle = std::atan2(-v, -u) / 2;
  const Eigen::RowVector2d to_focus =
      std::sqrt(level / (1 - oblong) - level / (1 + oblong)) * Eigen::RowVector2d(std::cos(angle), std::sin(angle));
  Ring ring{{}, 2 * std::sqrt(level / (1 - oblong))};
  ring.foci << centre - to_focus, centre + to_focus;
  return ring;
}

}  // namespace shrom::eval
