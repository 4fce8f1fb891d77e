#include <shrom/chart.hpp>
#include <shrom/core/memory.hpp>
#include <shrom/core/parallel.hpp>
#include <shrom/core/random.hpp>
#include <shrom/geometry/cosine_spacing.hpp>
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
    const bool is_hole = area < 0.0 && -area < largest;
    workspace.untangler.untangle(shape.body(c), is_hole);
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

/// Writes the harmonics of the tour about `centre`, from the seam on, and without the pose's size and angle.
void write_harmonics(const geometry::Tour& tour, double seam, const Point& centre, const Pose& pose, Index harmonics,
                     std::vector<Complex>& series, std::span<float> features) {
  series.resize(2 * harmonics + 1);
  fourier_series(tour, series);
  series[harmonics] -= Complex(centre.x(), centre.y());
  geometry::shift_and_turn(series, seam, -pose.angle);
  for (std::size_t k = 0; k < series.size(); ++k) {
    features[2 * k] = static_cast<float>(series[k].real() / pose.size);
    features[2 * k + 1] = static_cast<float>(series[k].imag() / pose.size);
  }
}

void write_gaps(const Representation& representation, const geometry::Loop& loop, std::span<float> features) {
  const double unit = representation.gap_unit();
  const Index first = representation.curve_width();
  const Index end = representation.width();
  for (Index i = first; i < end; ++i) features[i] = static_cast<float>(unit * loop.gaps[i - first]);
}

/// Replaces each point of a closed curve by the step to the next.
void take_differences(geometry::Outline& points) {
  const Point first = points[0];
  for (std::size_t i = 0; i + 1 < points.size(); ++i) points[i] = points[i + 1] - points[i];
  points.back() = first - points.back();
}

/// The steps from each point of the curve to the next. They lie in the workspace.
geometry::Outline& steps_of(const Representation& representation, std::span<const float> features,
                            GeometryWorkspace& workspace) {
  const RepresentationOptions& options = representation.options;
  geometry::Outline& curve = workspace.loop.points;
  switch (options.kind) {
    case FeatureKind::srvf:
      geometry::srvf_steps(features.first(representation.curve_width()), curve);
      break;
    case FeatureKind::xy:
      curve.resize(options.points);
      for (Index i = 0; i < options.points; ++i) curve[i] = {features[2 * i], features[2 * i + 1]};
      take_differences(curve);
      break;
    case FeatureKind::fourier:
      workspace.series.resize(representation.curve_width() / 2);
      for (std::size_t k = 0; k < workspace.series.size(); ++k) {
        workspace.series[k] = {features[2 * k], features[2 * k + 1]};
      }
      geometry::fourier_outline(workspace.series, options.points, curve);
      take_differences(curve);
      break;
  }
  return curve;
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

Index Representation::width() const { return curve_width() + (has_gaps && can_mark_gaps() ? options.points : 0); }

Index Representation::most_bodies() const {
  constexpr Index crowd = 40;  // Beyond this, even the most points no longer draw each body well.
  return of_single_bodies ? 1 : std::min(crowd, most_contours(options));
}

bool Representation::is_too_crowded(ShapeView shape) const { return geometry::is_crowded(shape, most_bodies()); }

Point Representation::chord_of(geometry::OutlineView outline) const {
  return options.remove_rotation ? geometry::chord_direction(outline) : Point::UnitX();
}

Assembled Representation::assemble(ShapeView shape, double pixel, GeometryWorkspace& workspace) const {
  const Shape& contours = held_contours(*this, shape, workspace);
  Pose pose{centroid(contours), std::sqrt(area(contours))};
  const double sigma = options.smooth > 0.0 ? options.smooth * pixel_of(*this, contours, pixel) : 0.0;
  const Shape& smoothed = sigma > 0.0 ? workspace.smooth(contours, sigma) : contours;
  if (options.assembly == Assembly::paper)
    return {contours, smoothed, workspace.assembler.paper(smoothed, options.points), pose};
  if (options.size_by == SizeBy::length) pose.size = perimeter(smoothed);
  if (cosine_spacing && smoothed.bodies() == 1) {
    geometry::space_by_cosine(smoothed.body(0), chord_of(smoothed.body(0)), workspace.spaced);
    return {contours, smoothed, workspace.spaced, pose};
  }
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

  // The factor 1 / sqrt(N) keeps the norm of the points from growing with their number.
  const auto remove_pose = [&] {
    geometry::transform(points, centre, 1 / (pose.size * std::sqrt(options.points)), -pose.angle, Point::Zero());
  };
  switch (options.kind) {
    case FeatureKind::srvf:
      remove_pose();
      geometry::to_srvf<float>(points, features);
      break;
    case FeatureKind::xy:
      remove_pose();
      std::copy_n(points[0].data(), curve_width(), features.begin());
      break;
    case FeatureKind::fourier:
      write_harmonics(tour, seam, centre, pose, options.harmonics, workspace.series, features);
      break;
  }
  write_gaps(*this, workspace.loop, features);
  return pose;
}

void Representation::fill_features(const Shapes& shapes, std::span<const Index> rows, Index begin, Index end,
                                   Features& features) const {
  const double pixel = shapes.pixel_size.value_or(0.0);
  GeometryWorkspace workspace;
  for (Index i = begin; i < end; ++i) {
    const auto describe = [&] { return to_features(shapes[rows[i]], row_span(features.values, i), workspace, pixel); };
    features.poses[i] = with_place([&] { return shapes.place(rows[i]); }, describe);
  }
}

Features Representation::to_features(const Shapes& shapes, std::span<const Index> rows,
                                     const Execution& execution) const {
  Features features{core::large_matrix(std::ssize(rows), width()), std::vector<Pose>(rows.size())};
  core::parallel_blocks(std::ssize(rows), shapes.shapes_a_task(), execution, "features",
                        [&](Index begin, Index end) { fill_features(shapes, rows, begin, end, features); });
  return features;
}

Features Representation::to_features(const Shapes& shapes, const Execution& execution) const {
  return to_features(shapes, core::iota(shapes.size()), execution);
}

Shape& Representation::to_free_shape(std::span<const float> features, const Pose& pose,
                                     GeometryWorkspace& workspace) const {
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

Shape& Representation::to_shape(std::span<const float> features, const Pose& pose, GeometryWorkspace& workspace) const {
  Shape& shape = to_free_shape(features, pose, workspace);
  if (!options.untangle || !constraints.has_lines()) return shape;

  geometry::Point position = pose.position;
  const auto through_pose = [&](const geometry::Line& line) {
    if (std::abs(line.height(position)) < near_line * pose.size) position = line.foot(position);
    return geometry::Line{pose.position, line.direction};
  };
  if (constraints.axis) workspace.symmetrise.about_axis(shape, through_pose(*constraints.axis));
  for (const geometry::Line& mirror : constraints.mirrors)
    workspace.symmetrise.about_mirror(shape, through_pose(mirror));
  const double size = decoded_size(*this, shape);
  geometry::transform(shape.points, centroid(shape), size > 0.0 ? pose.size / size : 0.0, 0.0, position);
  for (const geometry::Line& wall : constraints.walls) workspace.symmetrise.onto_wall(shape, wall);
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

double Representation::squared_error(std::span<const float> a, std::span<const float> b) const {
  return (as_row(a.first(curve_width())) - as_row(b.first(curve_width()))).squaredNorm();
}

double Representation::mean_squared_error(std::span<const float> a, std::span<const float> b) const {
  return squared_error(a, b) / static_cast<double>(curve_width());
}

MatrixF Representation::blend(std::span<const float> a, std::span<const float> b,
                              std::span<const double> fractions) const {
  constexpr double least_sine = 1e-4;  // The great circle divides by it. Between curves so alike, the chord will do.
  const double angle = on_sphere() ? geodesic(a, b) : 0.0;
  const auto share = [&](double part) { return static_cast<float>(std::sin(part * angle) / std::sin(angle)); };
  const Index curve = curve_width();
  MatrixF path(fractions.size(), a.size());
  for (Index i = 0; i < path.rows(); ++i) {
    const auto s = static_cast<float>(fractions[i]);
    path.row(i) = (1 - s) * as_row(a) + s * as_row(b);
    if (std::sin(angle) < least_sine) continue;
    path.row(i).head(curve) = share(1 - s) * as_row(a.first(curve)) + share(s) * as_row(b.first(curve));
  }
  return path;
}

Chart<float> Representation::default_chart() const {
  constexpr Index dimension = 1;  // There is no latent that would ask for a finer input.
  return {ChartKind::outline, *this, dimension};
}

}  // namespace shrom
