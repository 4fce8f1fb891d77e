// What a representation learns from its corpus.

#include <shrom/core/parallel.hpp>
#include <shrom/core/random.hpp>
#include <shrom/core/statistics.hpp>
#include <shrom/geometry/morphometry.hpp>
#include <shrom/geometry/nesting.hpp>
#include <shrom/geometry/overlap.hpp>
#include <shrom/geometry/pixel_grid.hpp>
#include <shrom/geometry/seam.hpp>
#include <shrom/geometry_workspace.hpp>
#include <shrom/representation.hpp>

#include <numbers>

namespace shrom {
namespace {

using geometry::Complex;
using Series = std::vector<Complex>;

constexpr Index template_harmonics = 12;  // An angle is read from the overall form, and not from detail.

const Shape& cleaned(const Shapes& shapes, Index i, geometry::Cleaner& clean) {
  return with_place([&] { return shapes.place(i); }, [&]() -> const Shape& { return clean(shapes[i]); });
}

bool has_any_hole(const Shapes& shapes, std::span<const Index> rows) {
  return std::ranges::any_of(rows, [&](Index i) {
    if (shapes[i].bodies() < 2) return false;
    const double least = Representation::least_hole * area(shapes[i]);
    const geometry::Nesting& nesting = geometry::nesting_of(shapes[i]);
    for (Index c = 0; c < shapes[i].bodies(); ++c) {
      if (nesting.is_hole(c) && std::abs(geometry::signed_area(shapes[i].body(c))) >= least) return true;
    }
    return false;
  });
}

/// The least area of a shape over its squared perimeter.
double thinnest_of(const Shapes& shapes, std::span<const Index> rows) {
  geometry::Cleaner clean;
  double thinnest = 1.0;
  for (const Index i : rows) {
    const Shape& shape = cleaned(shapes, i, clean);
    thinnest = std::min(thinnest, area(shape) / std::pow(perimeter(shape), 2));
  }
  return thinnest;
}

/// The best that any number of points could return: the smoothed contours, each with the area that it was given.
Shape without_jags(const Assembled& assembled) {
  Shape shape = assembled.smoothed;
  for (Index c = 0; c < shape.bodies(); ++c) {
    const Shape given(assembled.contours.body(c));
    const Shape smoothed(shape.body(c));
    geometry::transform(shape.body(c), centroid(smoothed), std::sqrt(area(given) / area(smoothed)), 0.0,
                        centroid(given));
  }
  return shape;
}

/// Whether nearly all of the shapes come back from their own features with every body, and in place. All shapes pay
/// for more points, so some may fail: one in three by fine detail, and one in fifty of those with many bodies,
/// where it means that a body is lost or misplaced.
bool holds_shapes(const Representation& representation, const Shapes& shapes, std::span<const Index> rows) {
  constexpr double good_iou = 0.98;
  constexpr Index many_bodies = 5;
  const double pixel = shapes.pixel_size.value_or(0.0);
  GeometryWorkspace workspace;
  RowF features(representation.width());
  constexpr Index cost_of_detail = 3;  // A failure uses up the allowance of so many shapes.
  constexpr Index cost_of_a_body = 50;
  Index allowance = std::ssize(rows);
  for (const Index i : rows) {
    const Shape wanted = without_jags(representation.assemble(shapes[i], pixel, workspace));
    const Pose pose = representation.to_features(shapes[i], row_span(features, 0), workspace, pixel);
    const LeftOut lost = workspace.left_out;
    const Shape& back = representation.to_shape(row_span(features, 0), pose, workspace);
    if (lost.bodies == 0 && iou(back, wanted) >= good_iou) continue;
    const Index bodies = geometry::count_outlines(wanted) + lost.bodies;
    allowance -= bodies >= many_bodies ? cost_of_a_body : cost_of_detail;
    if (allowance < 0) return false;
  }
  return true;
}

/// The fewest points that hold the shapes. Frames that no number would hold are left out of account.
Index points_for(Representation trial, const Shapes& shapes, std::vector<Index> rows) {
  constexpr std::array<Index, 8> choices{160, 240, 320, 480, 720, 1024, 1440, 2048};
  if (!trial.can_mark_gaps()) return choices.front();
  trial.options.points = choices.back();
  std::erase_if(rows, [&](Index i) { return trial.is_too_crowded(shapes[i]); });
  if (rows.empty()) return choices.back();
  for (const Index points : choices) {
    trial.options.points = points;
    if (points == choices.back() || holds_shapes(trial, shapes, rows)) break;
  }
  return trial.options.points;
}

/// Whether the shapes are like airfoils: exact, of one body, and nearly all slender along their chord.
bool suits_cosine_spacing(const Representation& representation, const Shapes& shapes, std::span<const Index> rows) {
  constexpr double slender = 1.0 / 3;  // Width over length. Thick wing roots and cambered blades stay below it.
  constexpr double nearly_all = 0.9;
  if (!representation.can_mark_gaps() || representation.has_gaps || representation.corpus_pixel > 0.0) return false;
  geometry::Cleaner clean;
  std::vector<double> widths;
  for (const Index i : rows) {
    const geometry::OutlineView outline = cleaned(shapes, i, clean).body(0);
    const geometry::Point chord = representation.chord_of(outline);
    widths.push_back(geometry::extent(outline, {-chord.y(), chord.x()}) / geometry::extent(outline, chord));
  }
  return core::quantile(widths, nearly_all) < slender;
}

/// The mean of the series, each aligned to the mean so far.
Series mean_series(std::vector<Series> all) {
  constexpr int rounds = 5;
  Series mean = all.front();
  for (int round = 0; round < rounds; ++round) {
    Series sum(mean.size());
    for (Series& series : all) {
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

/// The mean shape that rotation is measured from, as a Fourier series.
Series rotation_template(const Representation& representation, const Shapes& shapes, std::span<const Index> rows) {
  GeometryWorkspace workspace;
  std::vector<Series> all;
  for (const Index i : rows) {
    const geometry::Tour& tour = representation.assemble(shapes[i], shapes.pixel_size.value_or(0.0), workspace).tour;
    Series& series = all.emplace_back(2 * template_harmonics + 1);
    fourier_series(tour, series);
    series[template_harmonics] = 0.0;
    const double scale = 1 / geometry::perimeter(tour.points);
    for (Complex& coefficient : series) coefficient *= scale;
  }
  return mean_series(std::move(all));
}

}  // namespace

bool has_several_bodies(const Shapes& shapes, std::span<const Index> rows) {
  geometry::Cleaner clean;
  return std::ranges::any_of(rows,
                             [&](Index i) { return shapes[i].bodies() > 1 && cleaned(shapes, i, clean).bodies() > 1; });
}

Representation Representation::fit(const Shapes& shapes, std::span<const Index> rows,
                                   const RepresentationOptions& options, Spacing spacing) {
  constexpr Index sample_size = 500;     // Each is encoded and decoded once for every number of points that is tried.
  constexpr double thinness_margin = 8;  // The sample may miss the thinnest shapes.
  require(!rows.empty(), "there are no shapes");
  std::vector<Index> sample = core::Random(0, "representation").sample(std::ssize(rows), sample_size);
  for (Index& k : sample) k = rows[k];

  Representation fitted{options};
  fitted.has_gaps = has_several_bodies(shapes, rows);
  fitted.has_holes = fitted.can_mark_gaps() && has_any_hole(shapes, rows);
  fitted.least_area = thinnest_of(shapes, sample) / thinness_margin;
  fitted.corpus_pixel = geometry::common_pixel(shapes, sample);
  fitted.cosine_spacing = spacing == Spacing::as_needed && suits_cosine_spacing(fitted, shapes, sample);
  if (options.points == 0) fitted.options.points = points_for(fitted, shapes, sample);
  if (options.remove_rotation) fitted.reference = rotation_template(fitted, shapes, sample);
  return fitted;
}

}  // namespace shrom
