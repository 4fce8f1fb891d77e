#pragma once

#include <shrom/core/option.hpp>
#include <shrom/representation.hpp>

#include <array>

namespace shrom {

enum class Strictness { off, safe, strict };
enum class Outliers { off, percentile, adaptive };

/// docs/screening.md gives the thresholds.
struct ScreeningOptions {
  Strictness screen = Strictness::safe;
  double min_area = 0.0;
  Outliers outliers = Outliers::off;
  Index clusters = 8;
  double percentile = 99.0;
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
