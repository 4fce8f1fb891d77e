#include <shrom/comparison.hpp>
#include <shrom/core/random.hpp>

namespace shrom {
namespace {

constexpr const char* align_names = "none|rigid|elastic";

Representation for_curves(const Shapes& shapes, const RepresentationOptions& options) {
  require(options.kind == FeatureKind::srvf, "shape distances are measured between SRVFs, not other features");
  require(options.points == 0 || (options.points >= 16 && options.points % 2 == 0),
          "option `points` must be even, and at least 16");
  Representation representation = Representation::fit(shapes, core::iota(shapes.size()), options);
  representation.has_gaps = false;
  // Without gaps a hole decodes on a slit, which untangling would take for a twist.
  if (representation.has_holes) representation.options.untangle = false;
  return representation;
}

}  // namespace

std::vector<Option> options_of(DistanceOptions& options) {
  std::vector<Option> all = curve_options(options.curves);
  all.insert(all.begin(), choice("align", options.align, align_names,
                                 "minimise over nothing; start point and rotation; or a warp too"));
  return all;
}

std::vector<Option> curve_options(RepresentationOptions& options) {
  std::vector<Option> all{option("points", options.points, {16, 2048}, "samples along a curve")};
  for (const Option& entry : options_of(options)) {
    if (entry.name.starts_with("smooth") || entry.name == "assembly" || entry.name == "seam") all.push_back(entry);
  }
  return all;
}

std::string_view name_of(geometry::Align mode) { return split(align_names, '|')[static_cast<std::size_t>(mode)]; }

void check_distance_count(Index rows, Index columns) {
  constexpr Index most = 2'500'000'000;  // Ten gigabytes.
  require(rows * columns <= most, rows, " x ", columns, " distances are more than the limit of ", most,
          "; compare with fewer shapes through option `to`");
}

Curves::Curves(const Shapes& shapes, const RepresentationOptions& options, const Execution& execution)
    : representation(for_curves(shapes, options)),
      features(representation.to_features(shapes, execution)),
      y_down(shapes.y_points_down()),
      has_lines(shapes.has_lines()) {}

MatrixF Curves::distances(geometry::Align mode, const Execution& execution) const {
  check_distance_count(features.values.rows(), features.values.rows());
  return geometry::shape_distances(features.values, mode, execution);
}

MatrixF Curves::distances_to(const Curves& others, geometry::Align mode, const Execution& execution) const {
  check_distance_count(features.values.rows(), others.features.values.rows());
  return geometry::shape_distances(features.values, others.features.values, mode, execution);
}

Shapes Curves::path(Index from, Index to, Index count, geometry::Align mode) const {
  const Index size = features.values.rows();
  require(std::min(from, to) >= 0 && std::max(from, to) < size, "a path needs two of the ", size,
          " shapes, not numbers ", from, " and ", to);
  const MatrixF steps =
      geometry::geodesic_path(row_span(features.values, from), row_span(features.values, to), count, mode);
  const Pose& first = features.poses[from];
  const Pose& last = features.poses[to];
  std::vector<Pose> poses;
  for (Index i = 0; i < count; ++i) {
    const double t = static_cast<double>(i) / static_cast<double>(count - 1);
    poses.push_back(
        {first.position + t * (last.position - first.position), std::lerp(first.size, last.size, t), first.angle});
  }
  return outlines(steps, poses);
}

geometry::Align Curves::needed_alignment() const {
  // The agreement is a squared length: at this one, the shapes' directions add up to half of what they could. Elongated
  // shapes have it if their angles scatter by 34 degrees.
  constexpr double least_agreement = 0.25;
  const bool has_direction = has_lines || geometry::direction_agreement(features.values) >= least_agreement;
  return has_direction ? geometry::Align::none : geometry::Align::rigid;
}

Shapes Curves::mean(geometry::Align mode, const Execution& execution) const {
  const Pose middle = mean_pose(core::iota(features.values.rows()));
  return outlines(mean_srvf(mode, execution), {&middle, 1});
}

RowF Curves::mean_srvf(geometry::Align mode, const Execution& execution) const {
  RowF srvf = geometry::karcher_mean(features.values, mode, execution).srvf;
  if (mode == geometry::Align::none || needed_alignment() == geometry::Align::none) return srvf;
  return geometry::laid_along_x(row_span(srvf, 0));
}

Pose Curves::mean_pose(std::span<const Index> rows) const {
  const auto count = static_cast<double>(rows.size());
  Pose middle{.size = 0.0};
  for (const Index i : rows) {
    middle.position += features.poses[i].position / count;
    middle.size += features.poses[i].size / count;
  }
  return middle;
}

Shapes Curves::outlines(const MatrixViewF& srvfs, std::span<const Pose> poses) const {
  Shapes shapes = representation.to_shapes(srvfs, poses);
  shapes.y_down = y_down;
  return shapes;
}

}  // namespace shrom
