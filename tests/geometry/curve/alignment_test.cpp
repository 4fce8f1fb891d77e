#include <shrom/core/sphere.hpp>
#include <shrom/geometry/shape_space.hpp>

#include "support/catch.hpp"
#include "support/samples.hpp"
#include "support/variants.hpp"

#include <complex>

using namespace shrom;
using namespace shrom::geometry;

namespace {

/// The SRVF of a blob that is turned, started elsewhere, and traversed at an uneven speed.
MatrixF traced_blob(double u, double v, double turn = 0, double start = 0, double warp = 0, Index n = 160) {
  const auto point = [&](Index i) {
    const double even = 2 * std::numbers::pi * static_cast<double>(i) / static_cast<double>(n);
    const double t = even + start + warp * std::sin(even + 1);
    return std::polar(1 + 0.3 * u * std::cos(2 * t) + 0.2 * v * std::sin(3 * t) + 0.1 * std::cos(5 * t + 1), t + turn);
  };
  MatrixF srvf(1, 2 * n);
  for (Index i = 0; i < n; ++i) {
    const std::complex<double> step = point(i + 1) - point(i);
    srvf.middleCols(2 * i, 2) = (Point(step.real(), step.imag()) / std::sqrt(std::abs(step))).cast<float>();
  }
  return srvf.normalized();
}

Alignment aligning(const MatrixF& a, const MatrixF& b, Align mode) {
  return align(row_span(a, 0), row_span(b, 0), mode);
}

}  // namespace

TEST_CASE("rigid alignment undoes a turn and a new start point", "[geometry]") {
  const MatrixF a = traced_blob(1, 0.5);
  const MatrixF b = traced_blob(1, 0.5, 0.7, 2 * std::numbers::pi * 37 / 160);
  CHECK_THAT(aligning(a, b, Align::none).distance, near(std::acos(a.row(0).dot(b.row(0))), 1e-6));
  const Alignment found = aligning(a, b, Align::rigid);
  CHECK(found.distance < 1e-6);
  CHECK_THAT(found.angle, near(-0.7, 1e-6));
  CHECK((aligned(row_span(b, 0), found) - a).norm() < 1e-6);
  CHECK(aligning(a, a, Align::elastic).distance == 0.0);
}

TEST_CASE("elastic alignment undoes a warp too, to within the discretisation", "[geometry]") {
  const MatrixF a = traced_blob(1, 0.5);
  const MatrixF b = traced_blob(1, 0.5, 2.0, GENERATE(0.0, 1.3, 4.0), 0.4);
  CHECK(aligning(a, b, Align::rigid).distance > 0.3);
  with_every_kernel_variant([&] {
    const Alignment found = aligning(a, b, Align::elastic);
    CHECK(found.distance < 0.08);
    CHECK_THAT(found.angle, near(-2.0, 0.02));
    CHECK((aligned(row_span(b, 0), found) - a).norm() < 0.08);
  });
}

TEST_CASE("each alignment shortens a distance, and all are symmetric", "[geometry]") {
  const Index n = GENERATE(3, 21, 160);
  core::Random random(n, "test pairs");
  MatrixF srvfs(10, 2 * n);
  for (auto row : srvfs.rowwise()) row = traced_blob(random.uniform(), 0.7, random.normal(), random.normal(), 0.2, n);
  MatrixF before = MatrixF::Constant(10, 10, 4);
  for (const Align mode : {Align::none, Align::rigid, Align::elastic}) {
    const MatrixF table = shape_distances(srvfs, srvfs, mode);
    const MatrixF mirrored = shape_distances(srvfs, mode, {.threads = 1});
    CHECK(mirrored == mirrored.transpose());
    CHECK((table - mirrored).cwiseAbs().maxCoeff() < 1e-6);
    if (mode != Align::rigid) CHECK(table == mirrored);  // A rigid distance rounds by the order of its two shapes.
    for (Index j = 0; j < 10; ++j)
      CHECK_THAT(table(3, j), near(align(row_span(srvfs, 3), row_span(srvfs, j), mode).distance, 1e-6));
    CHECK(table.diagonal().isZero(0));
    CHECK((table - before).maxCoeff() < 1e-5);
    before = table;
  }
}

TEST_CASE("a geodesic path takes equal steps, and its middle is the mean of its ends", "[geometry]") {
  MatrixF ends(2, 320);
  ends << traced_blob(1, 0), traced_blob(0.2, 1, 1, 2);
  for (const Align mode : {Align::none, Align::rigid}) {
    const double length = shape_distances(ends, mode)(0, 1);
    const MatrixF path = geodesic_path(row_span(ends, 0), row_span(ends, 1), 5, mode);
    for (Index i = 1; i < 5; ++i)
      CHECK_THAT(core::angle_of_chord((path.row(i) - path.row(i - 1)).norm()), near(length / 4, 1e-5));
    const KarcherMean mean = karcher_mean(ends, mode);
    CHECK(mean.converged);
    CHECK(aligning(mean.srvf, path.row(2), mode).distance < 1e-4);
    CHECK_THAT(mean.spread, near(length / 2, 1e-5));
  }
}

TEST_CASE("the elastic mean of turned and warped copies is their shape", "[geometry]") {
  MatrixF copies(6, 320);
  for (int i = 0; i < 6; ++i) copies.row(i) = traced_blob(1, 0.5, i, 2.0 * i, 0.06 * i);
  const KarcherMean mean = karcher_mean(copies, Align::elastic);
  CHECK(mean.spread < 0.08);
  CHECK(aligning(traced_blob(1, 0.5), mean.srvf, Align::elastic).distance < 0.08);  // A warp has seven slopes.
}

TEST_CASE("an SRVF's spectrum is that of the definition, whatever the turn and start", "[geometry]") {
  const MatrixF srvf = traced_blob(1, 0.5);
  const MatrixF spectrum = srvf_spectrum(srvf);
  for (const Index k : {1, 3, 6, 159}) {
    std::complex<double> sum;
    for (Index i = 0; i < 160; ++i) {
      sum += std::complex<double>(srvf(2 * i), srvf(2 * i + 1)) * std::polar(1.0, -std::numbers::pi * i * k / 80);
    }
    CHECK_THAT(spectrum(k), near(std::abs(sum) / std::sqrt(160), 1e-6));
  }
  CHECK((srvf_spectrum(traced_blob(1, 0.5, 2, std::numbers::pi / 8)) - spectrum).norm() < 1e-5);
}
