#include <shrom/core/parallel.hpp>
#include <shrom/core/random.hpp>
#include <shrom/core/statistics.hpp>
#include <shrom/eval/kmeans.hpp>
#include <shrom/geometry/pixel_grid.hpp>
#include <shrom/geometry_workspace.hpp>
#include <shrom/screening.hpp>

#include <numbers>

namespace shrom {
namespace {

using geometry::OutlineView;
using geometry::Point;

/// The limits of stage 1. Fractions are of a body's perimeter.
struct Thresholds {
  double retraced;   ///< The most that may be walked out and straight back.
  double on_border;  ///< The most that may lie on the border of the frame.
  double area;       ///< The least area.
  double thinness;   ///< The least 4 pi area / perimeter^2, which is 1 for a circle.
  double width;      ///< The least 2 area / perimeter: the thickness of a filament.
};

/// The length of the outline that is walked out and straight back, both ways counted.
double retraced_length(OutlineView outline, geometry::Outline& path) {
  // A stack of the path so far: a step that goes back along the last edge shortens that edge.
  path.clear();
  double retraced = 0.0;
  const Index n = std::ssize(outline);
  const Index start = std::ranges::min_element(outline, {}, [](const Point& p) { return p.x(); }) - outline.begin();
  for (Index k = 0; k <= n; ++k) {
    const Point& point = outline[start + k < n ? start + k : start + k - n];
    while (path.size() > 1) {
      const Point last = path.back() - path.end()[-2];
      const Point next = point - path.back();
      constexpr double straight = 1e-6;  // The tangent of an angle that is mere rounding.
      const double backwards = -last.dot(next);
      if (backwards <= 0.0 || std::abs(geometry::cross(last, next)) > straight * backwards) break;
      retraced += 2 * std::sqrt(std::min(last.squaredNorm(), next.squaredNorm()));
      path.pop_back();
    }
    if (path.empty() || point != path.back()) path.push_back(point);
  }
  // A tail that the walk began on is left at both ends of the path.
  for (std::size_t i = 1; 2 * i < path.size() && path[i] == path.end()[-1 - static_cast<Index>(i)]; ++i) {
    retraced += 2 * (path[i] - path[i - 1]).norm();
  }
  return retraced;
}

double length_on_border(OutlineView outline, const geometry::Box& frame, double margin) {
  double length = 0.0;
  for (Index i = 0, before = std::ssize(outline) - 1; i < std::ssize(outline); before = i++) {
    const Point& a = outline[before];
    const Point& b = outline[i];
    const bool along_a_side =
        ((a.cwiseMax(b) - frame.low).array() <= margin).any() || ((frame.high - a.cwiseMin(b)).array() <= margin).any();
    if (along_a_side) length += (b - a).norm();
  }
  return length;
}

/// docs/screening.md has these as a table. `safe` rejects only what no real shape has, and `strict` what no drop has.
Thresholds thresholds_for(const Shapes& shapes, const ScreeningOptions& options) {
  constexpr Index sample_size = 1000;  // Only the median area and the pixel are read from them.
  if (options.screen == Strictness::off) return {.retraced = HUGE_VAL, .on_border = HUGE_VAL, .area = options.min_area};
  std::vector<double> areas;
  std::vector<Index> sample;
  geometry::Cleaner clean;
  for (const Index i : core::Random(0, "screening").sample(shapes.size(), sample_size)) {
    if (shapes[i].bodies() == 0 || !geometry::encloses_area(shapes[i].body(0))) continue;
    const Shape& bodies =
        with_place([&] { return shapes.place(i); }, [&]() -> const Shape& { return clean(shapes[i]); });
    areas.push_back(area(bodies));
    sample.push_back(i);
  }
  const double pixel = geometry::common_pixel(shapes, sample);
  const double typical = areas.empty() ? 0.0 : core::median(areas);
  if (options.screen == Strictness::safe) {
    return {.retraced = 0.75,
            .on_border = 0.9,
            .area = std::max(options.min_area, 2 * pixel * pixel),
            .thinness = 0.0,
            .width = 0.5 * pixel};
  }
  const double least_area = options.min_area > 0.0 ? options.min_area : typical / 50;
  return {.retraced = 0.1, .on_border = 0.02, .area = least_area, .thinness = 0.04, .width = pixel};
}

bool is_cropped(const Shapes& shapes, OutlineView body, double length, const Thresholds& limits) {
  constexpr double exact_margin = 1e-3;  // Of the frame's shorter side. It stands in for the pixel of exact data.
  if (!shapes.frame_bounds || limits.on_border >= 1.0) return false;
  const double margin = shapes.pixel_size.value_or(exact_margin * shapes.frame_bounds->size().minCoeff());
  return length_on_border(body, *shapes.frame_bounds, margin) > limits.on_border * length;
}

bool is_filament(double enclosed, double length, const Thresholds& limits) {
  return 4 * std::numbers::pi * enclosed < limits.thinness * length * length || 2 * enclosed < limits.width * length;
}

/// A defect of the largest body, or a crop or tail on any, rejects the frame. Small and thin bodies beside a sound
/// one are satellites and ligaments.
Verdict judge(const Shapes& shapes, ShapeView shape, const Thresholds& limits, geometry::Outline& scratch) {
  Verdict first_defect = Verdict::all_components_defective;
  Index defective = 0;
  bool any_sound = false;
  for (Index b = 0; b < shape.bodies(); ++b) {
    const OutlineView body = shape.body(b);
    if (!geometry::encloses_area(body)) continue;
    const double length = geometry::perimeter(body);
    const double enclosed = std::abs(geometry::signed_area(body));
    if (is_cropped(shapes, body, length, limits)) return Verdict::frame_edge_crop;
    Verdict verdict = Verdict::kept;
    if (enclosed < limits.area) {
      verdict = Verdict::area_too_small;
    } else if (limits.retraced < 1.0 && retraced_length(body, scratch) > limits.retraced * length) {
      verdict = Verdict::branched_tail;
      if (enclosed > area(shape) / 2) return verdict;
    } else if (is_filament(enclosed, length, limits)) {
      verdict = Verdict::bare_filament;
    }
    if (verdict == Verdict::kept) {
      any_sound = true;
      continue;
    }
    if (defective == 0) first_defect = verdict;
    ++defective;
  }
  if (any_sound) return Verdict::kept;
  return defective == 1 ? first_defect : Verdict::all_components_defective;
}

/// The distance from a cluster's mean beyond which a member is an outlier.
double kept_radius(const std::vector<double>& radii, const ScreeningOptions& options) {
  if (options.outliers == Outliers::percentile) return core::quantile(radii, options.percentile / 100);
  // Median and spread are barely moved by the defects themselves, so a clean cluster loses nothing. The spread
  // is that of the upper half, since radii are skewed.
  constexpr double one_sigma = 0.84;     // The quantile of a normal distribution at one standard deviation.
  constexpr double least_spread = 0.01;  // In radians, so that a cluster of near copies keeps its slight variants.
  const double middle = core::median(radii);
  const double spread = std::max(core::quantile(radii, one_sigma) - middle, least_spread);
  return middle + options.deviations * spread;
}

void reject_outliers(const Shapes& shapes, const ScreeningOptions& options, RepresentationOptions chosen,
                     const Execution& execution, Screening& screening) {
  const std::vector<Index> rows = screening.kept();
  constexpr Index least_cluster = 20;  // Shapes, on average. Fewer give no quantiles to go by.
  if (std::ssize(rows) < least_cluster) return;
  chosen.kind = FeatureKind::srvf;
  Representation representation = Representation::fit(shapes, rows, chosen);
  representation.has_gaps = false;  // The SRVF alone lies on the sphere.
  const MatrixF srvfs = representation.to_features(shapes, rows, execution).values;
  const Index k = std::min(options.clusters, std::ssize(rows) / least_cluster);
  const eval::Clustering clusters = eval::geodesic_kmeans(srvfs, {.k = k, .starts = 1}, execution.threads);

  std::vector<std::vector<double>> radii(k);
  for (std::size_t i = 0; i < rows.size(); ++i) radii[clusters.labels[i]].push_back(clusters.distances[i]);
  std::vector<double> limits;
  limits.reserve(radii.size());
  for (const std::vector<double>& of_cluster : radii) limits.push_back(kept_radius(of_cluster, options));
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (clusters.distances[i] > limits[clusters.labels[i]]) screening.verdicts[rows[i]] = Verdict::outlier;
  }
}

}  // namespace

std::vector<Option> options_of(ScreeningOptions& o) {
  return {
      choice("screen", o.screen, "off|safe|strict",
             "stage 1: safe rejects only what no family of shapes has; strict is for drops"),
      option("screen-area", o.min_area, {0},
             "reject shapes whose bodies are all smaller, in squared units; 0: by option `screen`"),
      choice("outliers", o.outliers, "off|percentile|adaptive", "stage 2: reject shapes far from their cluster's mean"),
      option("outlier-clusters", o.clusters, {1, 1000}, "clusters of stage 2"),
      option("outlier-percentile", o.percentile, {50, 100}, "the radius that each cluster keeps, for percentile"),
      option("outlier-deviations", o.deviations, {1}, "the same in robust deviations, for adaptive"),
  };
}

std::vector<Index> Screening::kept() const {
  std::vector<Index> rows;
  for (Index i = 0; i < std::ssize(verdicts); ++i) {
    if (verdicts[i] == Verdict::kept) rows.push_back(i);
  }
  return rows;
}

Screening screen(const Shapes& shapes, const ScreeningOptions& options, const RepresentationOptions& representation,
                 const Execution& execution) {
  const Thresholds limits = thresholds_for(shapes, options);
  Screening screening{std::vector<Verdict>(shapes.size())};
  core::parallel_blocks(shapes.size(), 4 * shapes.shapes_a_task(), execution, "screening", [&](Index begin, Index end) {
    geometry::Outline scratch;
    for (Index i = begin; i < end; ++i) {
      with_place([&] { return shapes.place(i); }, [&] { geometry::check_limits(shapes[i]); });
      screening.verdicts[i] = judge(shapes, shapes[i], limits, scratch);
    }
  });
  if (options.outliers != Outliers::off) reject_outliers(shapes, options, representation, execution, screening);
  return screening;
}

}  // namespace shrom
