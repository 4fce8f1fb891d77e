#include <shrom/core/memory.hpp>
#include <shrom/core/parallel.hpp>
#include <shrom/geometry/nesting.hpp>
#include <shrom/geometry/pixel_grid.hpp>
#include <shrom/geometry/seam.hpp>
#include <shrom/geometry/srvf.hpp>
#include <shrom/geometry/strays.hpp>
#include <shrom/geometry_workspace.hpp>
#include <shrom/representation.hpp>

#include <array>

namespace shrom {
namespace {

using geometry::Complex;
using geometry::Point;

/// The most contours that a curve with gaps is asked to hold.
Index most_contours(const RepresentationOptions& options) {
  constexpr Index points_a_contour = 12;  // With its connector. With fewer it is hardly a polygon.
  return std::max(options.points, RepresentationOptions().points) / points_a_contour;
}

LeftOut count_contours(ShapeView cleaned) {
  if (cleaned.bodies() == 1) return {.bodies = 1};
  const Index outlines = geometry::count_outlines(cleaned);
  return {.bodies = outlines, .holes = cleaned.bodies() - outlines};
}

/// The contours that the representation has room for. Notes the others in the workspace.
const Shape& held_contours(const Representation& representation, ShapeView shape, GeometryWorkspace& workspace) {
  const Shape* held = &workspace.clean(shape);
  const LeftOut given = count_contours(*held);
  if (given.holes > 0) {
    fill_holes(*held, representation.has_holes ? Representation::least_hole * area(*held) : HUGE_VAL, workspace.filled);
    held = &workspace.filled;
  }
  const Index room = most_contours(representation.options);
  if (representation.marks_gaps() && held->bodies() > room) {
    keep_largest(*held, room, workspace.largest);
    held = &workspace.largest;
  }
  LeftOut kept = count_contours(*held);
  if (representation.options.assembly == Assembly::paper) kept.bodies = std::min<Index>(kept.bodies, 2);
  workspace.left_out = {given.bodies - kept.bodies, given.holes - kept.holes};
  return *held;
}

/// The pixel that a cleaned shape was traced on, or 0 if it is exact. `known` is what its file says.
double pixel_of(const Representation& representation, ShapeView cleaned, double known) {
  if (representation.options.pixel > 0.0) return representation.options.pixel;
  if (known > 0.0) return known;
  const double own = geometry::staircase_pixel(cleaned);
  if (own > 0.0) return own;
  return geometry::steps_on_grid(cleaned, representation.corpus_pixel) ? representation.corpus_pixel : 0.0;
}

void tune_connectors(const Representation& representation, const Assembled& assembled, GeometryWorkspace& workspace) {
  if (assembled.contours.bodies() < 2 || !representation.marks_gaps() || !representation.tunes_connectors) return;
  const geometry::ConnectorTuner::SizeOf by_length = [](ShapeView shape) { return perimeter(shape); };
  const geometry::ConnectorTuner::SizeOf by_area = [](ShapeView shape) { return std::sqrt(area(shape)); };
  const auto size_of = representation.options.size_by == SizeBy::length ? by_length : by_area;
  const Index returned = workspace.tune(assembled.contours, assembled.pose.size, size_of, workspace.loop);
  Index& lost = count_contours(assembled.contours).bodies > 1 ? workspace.left_out.bodies : workspace.left_out.holes;
  lost += assembled.contours.bodies() - returned;
}

/// Makes each decoded contour simple, and keeps them from overlapping.
void make_sound(const Representation& representation, Shape& shape, GeometryWorkspace& workspace) {
  const bool may_have_holes = representation.has_holes && shape.bodies() > 1;
  double largest = 0.0;
  for (Index c = 0; may_have_holes && c < shape.bodies(); ++c) {
    largest = std::max(largest, std::abs(geometry::signed_area(shape.body(c))));
  }
  for (Index c = 0; c < shape.bodies(); ++c) {
    const double area = may_have_holes ? geometry::signed_area(shape.body(c)) : 0.0;
    workspace.untangler.untangle(shape.body(c), area < 0.0 && -area < largest);
  }
  workspace.separate(shape);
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

Index Representation::curve_width() const {
  return options.kind == FeatureKind::fourier ? 2 * (2 * options.harmonics + 1) : 2 * options.points;
}

Index Representation::width() const {
  const bool can_mark_gaps = options.assembly == Assembly::continuous && options.kind != FeatureKind::fourier;
  return curve_width() + (has_gaps && can_mark_gaps ? options.points : 0);
}

Index Representation::most_bodies() const {
  constexpr Index crowd = 40;  // Beyond this, even the most points no longer draw each body well.
  return of_single_bodies ? 1 : std::min(crowd, most_contours(options));
}

bool Representation::is_too_crowded(ShapeView shape) const { return geometry::is_crowded(shape, most_bodies()); }

Assembled Representation::assemble(ShapeView shape, double pixel, GeometryWorkspace& workspace) const {
  const Shape& contours = held_contours(*this, shape, workspace);
  Pose pose{centroid(contours), std::sqrt(area(contours))};
  const double sigma = options.smooth > 0.0 ? options.smooth * pixel_of(*this, contours, pixel) : 0.0;
  const Shape& smoothed = sigma > 0.0 ? workspace.smooth(contours, sigma) : contours;
  if (options.assembly == Assembly::paper)
    return {contours, smoothed, workspace.assembler.paper(smoothed, options.points), pose};
  if (options.size_by == SizeBy::length) pose.size = perimeter(smoothed);
  // A connector that leans one way would show how a shape is turned.
  const Point lean = options.remove_rotation ? Point(0, 0) : geometry::Assembler::oblique();
  return {contours, smoothed, workspace.assembler.continuous(smoothed, lean), pose};
}

Pose Representation::to_features(ShapeView shape, std::span<float> features, GeometryWorkspace& workspace,
                                 double pixel) const {
  const Assembled assembled = assemble(shape, pixel, workspace);
  const geometry::Tour& tour = assembled.tour;
  Pose pose = assembled.pose;
  const auto [seam, angle] = find_seam(*this, tour, shape, workspace);
  pose.angle = angle;
  geometry::Outline& points = workspace.loop.points;
  sample(tour, seam, options.points, workspace.loop);
  tune_connectors(*this, assembled, workspace);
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
  if (options.untangle) make_sound(*this, shape, workspace);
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
