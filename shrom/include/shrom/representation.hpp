#pragma once

#include <shrom/core/execution.hpp>
#include <shrom/core/option.hpp>
#include <shrom/geometry/fourier.hpp>
#include <shrom/geometry/pose.hpp>
#include <shrom/geometry/shapes.hpp>

namespace shrom {

using geometry::Pose;
using geometry::Shape;
using geometry::Shapes;
using geometry::ShapeView;

enum class FeatureKind { srvf, xy, fourier };
enum class Assembly { continuous, paper };
enum class Seam { phase, extreme, given };
enum class SizeBy { area, length };
/// Samples lie evenly by length, or else with cosine spacing if the shapes are like airfoils.
enum class Spacing { even, as_needed };

/// How an outline becomes a row of numbers.
struct RepresentationOptions {
  /// The numbers: the square-root velocity function, the points themselves, or Fourier coefficients.
  FeatureKind kind = FeatureKind::srvf;
  /// How several bodies become one curve: all of them, with marked connectors, or the paper's two largest.
  Assembly assembly = Assembly::continuous;
  /// Where a curve starts: by the phase of its first harmonic, at its right end, or at the first given point.
  Seam seam = Seam::phase;
  /// Whether a decoded shape gets the area of the original, or its perimeter.
  SizeBy size_by = SizeBy::area;
  /// Samples along the curve. More hold finer detail and more bodies, and slow every later stage. With 0,
  /// Representation::fit chooses as many as the corpus needs.
  Index points = 160;
  /// The highest harmonic of Fourier features. More hold sharper corners.
  Index harmonics = 10;
  /// The sigma that pixel data is smoothed by, in pixels. More removes more of the staircase, and of the detail.
  double smooth = 1.5;
  /// The pixel for that smoothing, in the data's units. With 0, it is found from the data.
  double pixel = 0.0;
  /// Takes rotation out of the features, and returns it in the pose.
  bool remove_rotation = false;
  /// Undoes the self-crossings and overlaps of decoded bodies.
  bool untangle = true;
};

[[nodiscard]] std::vector<Option> options_of(RepresentationOptions& options);

/// The contours of a shape that its features do not hold.
struct LeftOut {
  Index bodies = 0;
  Index holes = 0;
};

// See geometry_workspace.hpp.
struct GeometryWorkspace;
struct Assembled;

// See chart.hpp.
template <class T>
struct Chart;

/// Shapes as vectors, one a row, and what the vectors leave out.
struct Features {
  MatrixF values;
  std::vector<Pose> poses;
};

/// Whether any of the listed shapes has, once cleaned, more than one contour.
[[nodiscard]] bool has_several_bodies(const Shapes& shapes, std::span<const Index> rows);

/// Shape <-> features and pose. The features are the curve's numbers (x and y in turn), and then, if `has_gaps`,
/// one number a point that says how much of its step is connector.
struct Representation {
  /// A hole of less than this share of its shape's area is filled. It would take many points, and say next to nothing.
  static constexpr double least_hole = 0.002;
  /// A pose that lies on a line of symmetry but for this part of its size is meant to. Else the line goes with the
  /// pose.
  static constexpr double near_line = 0.1;

  RepresentationOptions options;
  bool has_gaps = true;       ///< Whether shapes have several bodies.
  double corpus_pixel = 0.0;  ///< The corpus's pixel, for staircases too small to show their own; 0 for exact data.
  double least_area = 1e-9;   ///< Over the squared perimeter. A thinner decode is sized as if it had this area.
  std::vector<geometry::Complex> reference;  ///< The template that rotation is measured from.
  bool has_holes = false;                    ///< Whether the corpus has any. If not, holes are filled.
  bool tunes_connectors = true;              ///< Those of model format 1 did not.
  bool of_single_bodies = false;             ///< Whether the corpus's frames were too crowded, and so were split.
  bool cosine_spacing = false;               ///< Whether samples crowd at both ends of the chord, as airfoils need.
  geometry::Domain constraints;  ///< The symmetry and the walls that decoded shapes keep to. A fit sets them.

  /// Learns the other members above from the listed shapes.
  [[nodiscard]] static Representation fit(const Shapes& shapes, std::span<const Index> rows,
                                          const RepresentationOptions& options, Spacing spacing = Spacing::even);

  [[nodiscard]] Index curve_width() const;
  [[nodiscard]] Index width() const;
  /// Whether the options allow gap fractions. The paper's assembly and Fourier series have none.
  [[nodiscard]] bool can_mark_gaps() const {
    return options.assembly == Assembly::continuous && options.kind != FeatureKind::fourier;
  }
  [[nodiscard]] bool marks_gaps() const { return width() > curve_width(); }
  /// Whether the curve's features have unit norm, as an SRVF has. Blends and clusters then stay on that sphere.
  [[nodiscard]] bool on_sphere() const { return options.kind == FeatureKind::srvf; }
  /// The most bodies for which one code means anything.
  [[nodiscard]] Index most_bodies() const;
  /// Whether the shape has more, specks aside.
  [[nodiscard]] bool is_too_crowded(ShapeView shape) const;
  /// The feature of a step that is all connector.
  [[nodiscard]] double gap_unit() const { return 0.5 / std::sqrt(static_cast<double>(options.points)); }

  /// The direction that cosine spacing goes by: x, or if shapes may lie any way round, the outline's longest span.
  [[nodiscard]] geometry::Point chord_of(geometry::OutlineView outline) const;

  /// Cleans and smooths the shape, and joins its contours. The first stage of to_features.
  [[nodiscard]] Assembled assemble(ShapeView shape, double pixel, GeometryWorkspace& workspace) const;

  /// Writes width() features. `pixel` is that of the shape's images, if known.
  /// Throws InputError if the shape has no body, or a coordinate that is not finite.
  Pose to_features(ShapeView shape, std::span<float> features, GeometryWorkspace& workspace, double pixel = 0.0) const;
  /// The same for the listed shapes, or for all. The message of an error names the shape.
  [[nodiscard]] Features to_features(const Shapes& shapes, std::span<const Index> rows,
                                     const Execution& execution = {}) const;
  [[nodiscard]] Features to_features(const Shapes& shapes, const Execution& execution = {}) const;
  /// Fills rows [begin, end) of `features`, which has a row for each listed shape, on the calling thread.
  void fill_features(const Shapes& shapes, std::span<const Index> rows, Index begin, Index end,
                     Features& features) const;

  /// Closed bodies, in the pose. They lie in the workspace, until its next use.
  Shape& to_shape(std::span<const float> features, const Pose& pose, GeometryWorkspace& workspace) const;
  /// The same without regard to the constraints, for a part of a shape, or one in other coordinates.
  Shape& to_free_shape(std::span<const float> features, const Pose& pose, GeometryWorkspace& workspace) const;
  /// One shape for each row. A row that is not finite gives a shape without bodies.
  [[nodiscard]] Shapes to_shapes(const MatrixViewF& features, std::span<const Pose> poses,
                                 const Execution& execution = {}) const;

  /// Rows of features as those of the same curves with FeatureKind::xy.
  [[nodiscard]] MatrixF as_xy(const MatrixViewF& features) const;

  /// The angle between the curves of two rows of features, in radians: Equation 3, for SRVFs.
  [[nodiscard]] double geodesic(std::span<const float> a, std::span<const float> b) const;
  /// |a - b|^2 over the curves' features. Gap fractions do not count.
  [[nodiscard]] double squared_error(std::span<const float> a, std::span<const float> b) const;
  /// The same, over curve_width().
  [[nodiscard]] double mean_squared_error(std::span<const float> a, std::span<const float> b) const;

  /// The features at each fraction s of the way from a to b, one a row. Curves on the sphere, an angle t apart, follow
  /// the great circle (sin((1 - s) t) a + sin(s t) b) / sin t. All other features follow (1 - s) a + s b.
  [[nodiscard]] MatrixF blend(std::span<const float> a, std::span<const float> b,
                              std::span<const double> fractions) const;

  /// The chart for a network other than the autoencoder, not yet standardised: the outline chart if these features
  /// allow it, and else the standard one.
  [[nodiscard]] Chart<float> default_chart() const;
};

/// The listed shapes without those that are too crowded. Throws InputError, naming the first, if that is most of them.
[[nodiscard]] std::vector<Index> without_crowded(const Representation& representation, const Shapes& shapes,
                                                 std::span<const Index> rows);

}  // namespace shrom
