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
  double retraced;
  double on_border;
  double area;
  double thinness;  ///< 4 pi area / perimeter^2, which is 1 for a circle.
  double width;     ///< 2 area / perimeter: the thickness of a filament.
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
      if (last.dot(next) >= 0.0 || std::abs(geometry::cross(last, next)) > -1e-6 * last.dot(next)) break;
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

Thresholds thresholds_for(const Shapes& shapes, const ScreeningOptions& options) {
  if (options.screen == Strictness::off) return {HUGE_VAL, HUGE_VAL, options.min_area, 0.0, 0.0};
  std::vector<double> areas;
  std::vector<Index> sample;
  geometry::Cleaner clean;
  for (const Index i : core::Random(0, "screening").sample(shapes.size(), 1000)) {
    if (shapes[i].bodies() == 0 || !geometry::encloses_area(shapes[i].body(0))) continue;
    const Shape& bodies =
        with_place([&] { return shapes.place(i); }, [&]() -> const Shape& { return clean(shapes[i]); });
    areas.push_back(area(bodies));
    sample.push_back(i);
  }
  const double pixel = geometry::common_pixel(shapes, sample);
  const double typical = areas.empty() ? 0.0 : core::median(areas);
  if (options.screen == Strictness::safe)
    return {0.75, 0.9, std::max(options.min_area, 2 * pixel * pixel), 0.0, 0.5 * pixel};
  return {0.1, 0.02, options.min_area > 0.0 ? options.min_area : typical / 50, 0.04, pixel};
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
    if (shapes.frame_bounds && limits.on_border < 1.0) {
      const double margin = shapes.pixel_size.value_or(1e-3 * shapes.frame_bounds->size().minCoeff());
      if (length_on_border(body, *shapes.frame_bounds, margin) > limits.on_border * length)
        return Verdict::frame_edge_crop;
    }
    Verdict verdict = Verdict::kept;
    if (enclosed < limits.area) {
      verdict = Verdict::area_too_small;
    } else if (limits.retraced < 1.0 && retraced_length(body, scratch) > limits.retraced * length) {
      verdict = Verdict::branched_tail;
      if (enclosed > area(shape) / 2) return verdict;
    } else if (4 * std::numbers::pi * enclosed < limits.thinness * length * length ||
               2 * enclosed < limits.width * length) {
      verdict = Verdict::bare_filament;
    }
    any_sound = any_sound || verdict == Verdict::kept;
    if (verdict != Verdict::kept && defective++ == 0) first_defect = verdict;
  }
  if (any_sound) return Verdict::kept;
  return defective == 1 ? first_defect : Verdict::all_components_defective;
}

void reject_outliers(const Shapes& shapes, const ScreeningOptions& options, RepresentationOptions chosen,
                     const Execution& execution, Screening& screening) {
  const std::vector<Index> rows = screening.kept();
  constexpr Index least_cluster = 20;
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
  for (std::vector<double>& radius : radii) {
    if (options.outliers == Outliers::percentile) {
      limits.push_back(core::quantile(radius, options.percentile / 100));
      continue;
    }
    // Median and spread are barely moved by the defects themselves, so a clean cluster loses nothing. The spread
    // is that of the upper half, since radii are skewed.
    const double middle = core::median(radius);
    limits.push_back(middle + options.deviations * std::max(core::quantile(radius, 0.84) - middle, 0.01));
  }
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
