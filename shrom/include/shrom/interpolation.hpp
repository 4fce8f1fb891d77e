#pragma once

#include <shrom/model.hpp>

namespace shrom {

/// docs/interpolation.md describes each.
enum class Scheme {
  corpus,        ///< A path for each group of bodies, with what the model has learned if there is one.
  great_circle,  ///< Between the observed frames' own features.
  spline,        ///< The paper's five, which decode the latent and so miss the observed frames.
  piecewise,
  monotone,
  geodesic,
  reference,
  plain  ///< The first, without what the model has learned.
};
inline constexpr const char* scheme_names = "corpus|great-circle|spline|piecewise|monotone|geodesic|reference|plain";

/// Whether the scheme goes through a latent.
[[nodiscard]] bool needs_model(Scheme scheme);

enum class Conserve { none, area, volume };

struct InterpolationOptions {
  Scheme scheme = Scheme::corpus;      ///< The path between observed frames.
  Conserve conserve = Conserve::none;  ///< Holds it, in each sequence, at the mean of the observed frames.
  bool extrapolate = false;            ///< Allows times outside the observed span.
};

[[nodiscard]] std::vector<Option> options_of(InterpolationOptions& options);

/// The frames that are asked for.
struct Moments {
  std::vector<double> time;
  std::vector<std::string> sequence;  ///< For each time. If empty, every sequence gets every time.
};

/// From a table with a column time, and sequence if the observed frames have sequences too. Throws InputError.
[[nodiscard]] Moments read_moments(const std::filesystem::path& path, const Shapes& observed,
                                   const io::TableOptions& format = {});

/// The observed times, with each interval cut into `factor` equal parts.
[[nodiscard]] Moments upsample(const Shapes& observed, Index factor);

/// The shapes at the moments, in their order and in the observed frames' coordinates, with time and sequence.
/// Frames without times are taken to be at 0, 1, 2, ... The model may be null.
/// Throws InputError if a sequence has fewer than two frames or two at one time, or a moment is out of range.
[[nodiscard]] Shapes interpolate(const Model* model, const Shapes& observed, const Moments& moments,
                                 const InterpolationOptions& options = {}, const Execution& execution = {});

[[nodiscard]] inline Shapes interpolate(const Model& model, const Shapes& observed, const Moments& moments,
                                        const InterpolationOptions& options = {}, const Execution& execution = {}) {
  return interpolate(&model, observed, moments, options, execution);
}

[[nodiscard]] inline Shapes interpolate(const Shapes& observed, const Moments& moments,
                                        const InterpolationOptions& options = {}, const Execution& execution = {}) {
  return interpolate(nullptr, observed, moments, options, execution);
}

}  // namespace shrom
