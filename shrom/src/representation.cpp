#include <shrom/core/memory.hpp>
#include <shrom/core/parallel.hpp>
#include <shrom/core/random.hpp>
#include <shrom/core/statistics.hpp>
#include <shrom/geometry/seam.hpp>
#include <shrom/geometry/srvf.hpp>
#include <shrom/representation.hpp>

#include <array>
#include <numbers>

namespace shrom {
namespace {

using geometry::Complex;
using geometry::Point;

constexpr Index template_harmonics = 12;

/// A shape as one closed curve, and where it was.
struct Assembled {
  const geometry::Tour& tour;
  Pose pose;
};

Assembled assemble(const Representation& representation, ShapeView shape, double pixel, GeometryWorkspace& workspace) {
  const RepresentationOptions& options = representation.options;
  const Shape* bodies = &workspace.clean(shape);
  Pose pose{centroid(*bodies), std::sqrt(area(*bodies))};
  if (options.smooth > 0.0) {
    if (options.pixel > 0.0) pixel = options.pixel;
    if (pixel == 0.0) pixel = staircase_pixel(*bodies);
    // A shape of less than a pixel is in other units than the corpus was.
    if (pixel == 0.0 && pose.size > representation.corpus_pixel) pixel = representation.corpus_pixel;
    if (pixel > 0.0) bodies = &workspace.smooth(*bodies, options.smooth * pixel);
  }
  if (options.assembly == Assembly::paper) return {workspace.assembler.paper(*bodies, options.points), pose};
  if (options.size_by == SizeBy::length) pose.size = perimeter(*bodies);
  return {workspace.assembler.continuous(*bodies), pose};
}

geometry::SeamAndAngle find_seam(const Representation& representation, const geometry::Tour& tour, ShapeView shape,
                                 GeometryWorkspace& workspace) {
  if (!representation.reference.empty()) {
    workspace.series.resize(representation.reference.size());
    fourier_series(tour, workspace.series);
    return geometry::align_to_template(workspace.series, representation.reference);
  }
  const RepresentationOptions& options = representation.options;
  if (options.assembly == Assembly::paper && tour.is_gap.back() != 0) return {0.0, 0.0};
  if (options.seam == Seam::given) return {nearest_seam(tour, shape.body(0)[0]), 0.0};
  return {options.seam == Seam::phase ? phase_seam(tour) : extreme_seam(tour), 0.0};
}

/// The mean of the series, each aligned to the mean so far.
std::vector<Complex> mean_series(std::vector<std::vector<Complex>> all) {
  std::vector<Complex> mean = all.front();
  for (int round = 0; round < 5; ++round) {
    std::vector<Complex> sum(mean.size());
    for (std::vector<Complex>& series : all) {
      const auto [seam, angle] = geometry::align_to_template(series, mean);
      geometry::shift_and_turn(series, seam, -angle);
      for (std::size_t k = 0; k < sum.size(); ++k) sum[k] += series[k] / static_cast<double>(all.size());
    }
    mean = sum;
  }
  // Lay its long axis along x, and start at the tip.
  const double forward = std::arg(mean[template_harmonics + 1]);
  const double backward = std::arg(mean[template_harmonics - 1]);
  geometry::shift_and_turn(mean, (backward - forward) / (4 * std::numbers::pi), -(forward + backward) / 2);
  return mean;
}

/// The steps from each point of the curve to the next. They lie in the workspace.
geometry::Outline& steps_of(const Representation& representation, std::span<const float> features,
                            GeometryWorkspace& workspace) {
  const RepresentationOptions& options = representation.options;
  geometry::Outline& steps = workspace.loop.points;
  if (options.kind == FeatureKind::srvf) {
    geometry::srvf_steps(features.first(representation.curve_width()), steps);
  } else {
    if (options.kind == FeatureKind::fourier) {
      workspace.series.resize(representation.curve_width() / 2);
      for (std::size_t k = 0; k < workspace.series.size(); ++k)
        workspace.series[k] = {features[2 * k], features[2 * k + 1]};
      geometry::fourier_outline(workspace.series, options.points, steps);
    } else {
      steps.resize(options.points);
      for (Index i = 0; i < options.points; ++i) steps[i] = {features[2 * i], features[2 * i + 1]};
    }
    const Point first = steps[0];
    for (Index i = 0; i < options.points; ++i) steps[i] = (i + 1 < options.points ? steps[i + 1] : first) - steps[i];
  }
  return steps;
}

double decoded_size(const Representation& representation, ShapeView shape) {
  const double length = perimeter(shape);
  if (representation.options.size_by == SizeBy::length) return length;
  return std::sqrt(std::max(area(shape), representation.least_area * length * length));
}

}  // namespace

bool has_several_bodies(const Shapes& shapes, std::span<const Index> rows) {
  geometry::Cleaner clean;
  return std::ranges::any_of(rows, [&](Index i) {
    return shapes[i].bodies() > 1 &&
           with_place([&] { return shapes.place(i); }, [&] { return clean(shapes[i]).bodies() > 1; });
  });
}

Representation Representation::fit(const Shapes& shapes, std::span<const Index> rows,
                                   const RepresentationOptions& options) {
  Representation fitted{options};
  fitted.has_gaps = has_several_bodies(shapes, rows);

  GeometryWorkspace workspace;
  std::vector<double> pixels;
  std::vector<std::vector<Complex>> all_series;
  double thinnest = 1.0;
  for (const Index k : core::Random(0, "representation").sample(std::ssize(rows), 500)) {
    const ShapeView shape = shapes[rows[k]];
    const Shape& bodies =
        with_place([&] { return shapes.place(rows[k]); }, [&]() -> const Shape& { return workspace.clean(shape); });
    pixels.push_back(shapes.pixel_size.value_or(staircase_pixel(bodies)));
    thinnest = std::min(thinnest, area(bodies) / std::pow(perimeter(bodies), 2));
    if (!options.remove_rotation) continue;
    const auto [tour, pose] = assemble(fitted, shape, pixels.back(), workspace);
    std::vector<Complex>& series = all_series.emplace_back(2 * template_harmonics + 1);
    fourier_series(tour, series);
    series[template_harmonics] = 0.0;
    const double scale = 1 / geometry::perimeter(tour.points);
    for (Complex& coefficient : series) coefficient *= scale;
  }
  require(!pixels.empty(), "there are no shapes");
  fitted.corpus_pixel = core::median(pixels);
  fitted.least_area = thinnest / 8;
  if (options.remove_rotation) fitted.reference = mean_series(std::move(all_series));
  return fitted;
}

Index Representation::curve_width() const {
  return options.kind == FeatureKind::fourier ? 2 * (2 * options.harmonics + 1) : 2 * options.points;
}

Index Representation::width() const {
  const bool marks_gaps = has_gaps && options.assembly == Assembly::continuous && options.kind != FeatureKind::fourier;
  return curve_width() + (marks_gaps ? options.points : 0);
}

Pose Representation::to_features(ShapeView shape, std::span<float> features, GeometryWorkspace& workspace,
                                 double pixel) const {
  auto [tour, pose] = assemble(*this, shape, pixel, workspace);
  const auto [seam, angle] = find_seam(*this, tour, shape, workspace);
  pose.angle = angle;
  geometry::Outline& points = workspace.loop.points;
  sample(tour, seam, options.points, workspace.loop);
  // The paper's tour may leave bodies out, and its connector is never split off again.
  if (options.assembly == Assembly::paper && options.size_by == SizeBy::length) pose.size = geometry::perimeter(points);
  const std::array<Index, 2> offsets{0, options.points};
  const Point centre = centroid(ShapeView{points.data(), offsets});

  if (options.kind == FeatureKind::fourier) {
    workspace.series.resize(curve_width() / 2);
    fourier_series(tour, workspace.series);
    workspace.series[options.harmonics] -= Complex(centre.x(), centre.y());
    geometry::shift_and_turn(workspace.series, seam, -angle);
    for (std::size_t k = 0; k < workspace.series.size(); ++k) {
      features[2 * k] = static_cast<float>(workspace.series[k].real() / pose.size);
      features[2 * k + 1] = static_cast<float>(workspace.series[k].imag() / pose.size);
    }
    return pose;
  }

  geometry::transform(points, centre, 1 / (pose.size * std::sqrt(options.points)), -angle, Point::Zero());
  if (options.kind == FeatureKind::srvf) {
    geometry::to_srvf<float>(points, features);
  } else {
    std::copy_n(points[0].data(), curve_width(), features.begin());
  }
  const double unit = gap_unit();
  for (Index i = curve_width(); i < width(); ++i) {
    features[i] = static_cast<float>(unit * workspace.loop.gaps[i - curve_width()]);
  }
  return pose;
}

Features Representation::to_features(const Shapes& shapes, std::span<const Index> rows,
                                     const Execution& execution) const {
  Features features{core::large_matrix(std::ssize(rows), width()), std::vector<Pose>(rows.size())};
  core::parallel_blocks(std::ssize(rows), shapes.shapes_a_task(), execution, "features", [&](Index begin, Index end) {
    GeometryWorkspace workspace;
    for (Index i = begin; i < end; ++i) {
      features.poses[i] = with_place([&] { return shapes.place(rows[i]); },
                                     [&] {
                                       return to_features(shapes[rows[i]], row_span(features.values, i), workspace,
                                                          shapes.pixel_size.value_or(0.0));
                                     });
    }
  });
  return features;
}

Features Representation::to_features(const Shapes& shapes, const Execution& execution) const {
  return to_features(shapes, core::iota(shapes.size()), execution);
}

Shape& Representation::to_shape(std::span<const float> features, const Pose& pose, GeometryWorkspace& workspace) const {
  geometry::Outline& steps = steps_of(*this, features, workspace);
  const double unit = gap_unit();
  workspace.loop.gaps.clear();
  for (const float gap : features.subspan(curve_width())) workspace.loop.gaps.push_back(gap / unit);

  Shape& shape = workspace.shape;
  workspace.split(steps, workspace.loop.gaps, shape);
  for (Index b = 0; options.untangle && b < shape.bodies(); ++b) workspace.untangler.untangle(shape.body(b));
  const double size = decoded_size(*this, shape);
  geometry::transform(shape.points, centroid(shape), size > 0.0 ? pose.size / size : 0.0, pose.angle, pose.position);
  return shape;
}

Shapes Representation::to_shapes(const MatrixViewF& features, std::span<const Pose> poses,
                                 const Execution& execution) const {
  require(std::ssize(poses) == features.rows(), features.rows(), " shapes cannot have ", poses.size(), " poses");
  constexpr Index block = 64;
  std::vector<Shapes> blocks((features.rows() + block - 1) / block);
  core::parallel_blocks(features.rows(), block, execution, "outlines", [&](Index begin, Index end) {
    GeometryWorkspace workspace;
    Shapes& made = blocks[begin / block];
    made.points.reserve(block * options.points);
    for (Index i = begin; i < end; ++i) {
      workspace.shape.clear();
      if (std::isfinite(features.row(i).sum())) to_shape(row_span(features, i), poses[i], workspace);
      made.add(workspace.shape);
    }
  });
  Shapes shapes;
  shapes.points.reserve(features.rows() * options.points);
  for (Shapes& made : blocks) {
    for (Index i = 0; i < made.size(); ++i) shapes.add(made[i]);
    made = {};
  }
  return shapes;
}

MatrixF Representation::as_xy(const MatrixViewF& features) const {
  MatrixF result(features.rows(), width() - curve_width() + 2 * options.points);
  result.rightCols(width() - curve_width()) = features.rightCols(width() - curve_width());
  GeometryWorkspace workspace;
  const std::array<Index, 2> offsets{0, options.points};
  for (Index i = 0; i < features.rows(); ++i) {
    geometry::Outline& points = steps_of(*this, row_span(features, i), workspace);
    geometry::integrate_closed(points);
    const ShapeView curve{points.data(), offsets};
    const double size = decoded_size(*this, curve);
    geometry::transform(points, centroid(curve), 1 / (size * std::sqrt(options.points)), 0.0, Point::Zero());
    std::copy_n(points[0].data(), 2 * options.points, result.row(i).data());
  }
  return result;
}

double Representation::geodesic(std::span<const float> a, std::span<const float> b) const {
  return geometry::geodesic(a.first(curve_width()), b.first(curve_width()));
}

}  // namespace shrom
