#pragma once

#include <shrom/core/option.hpp>
#include <shrom/representation.hpp>

#include <array>

namespace shrom {

enum class Strictness { off, safe, strict };
enum class Outliers { off, percentile, adaptive };

/// docs/screening.md gives the thresholds.
struct ScreeningOptions {
  /// Stage 1. `safe` rejects only what no family of shapes has, and `strict` is for drops.
  Strictness screen = Strictness::safe;
  /// Rejects shapes whose bodies are all smaller, in squared units. With 0, `screen` decides.
  double min_area = 0.0;
  /// Stage 2, which rejects shapes that lie far from the mean of their cluster.
  Outliers outliers = Outliers::off;
  /// The clusters of stage 2. More judges each shape against closer relatives.
  Index clusters = 8;
  /// The radius that each cluster keeps, for Outliers::percentile. More rejects fewer.
  double percentile = 99.0;
  /// The same in robust deviations, for Outliers::adaptive. More rejects fewer.
  double deviations = 6.0;
};

[[nodiscard]] std::vector<Option> options_of(ScreeningOptions& options);

enum class Verdict {
  kept,
  branched_tail,
  area_too_small,
  all_components_defective,
  frame_edge_crop,
  bare_filament,
  outlier
};

inline constexpr std::array verdict_names{
    "kept",          "branched_tail", "area_too_small", "all_components_defective", "frame_edge_crop",
    "bare_filament", "outlier"};

struct Screening {
  std::vector<Verdict> verdicts;  ///< One a shape.

  /// The positions of the shapes that passed.
  [[nodiscard]] std::vector<Index> kept() const;
  [[nodiscard]] Index count(Verdict verdict) const { return std::ranges::count(verdicts, verdict); }
};

/// Judges each shape by its bodies (stage 1), and then, if asked, by its distance from the mean of its cluster in
/// the given representation (stage 2). A shape without any area is rejected even when screening is off.
/// Throws InputError, naming the shape, if a coordinate is not finite.
[[nodiscard]] Screening screen(const Shapes& shapes, const ScreeningOptions& options = {},
                               const RepresentationOptions& representation = {}, const Execution& execution = {});

}  // namespace shrom
