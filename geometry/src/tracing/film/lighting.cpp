#include "tracing/film/lighting.hpp"

#include <shrom/core/statistics.hpp>

#include "tracing/image_filters.hpp"
#include "tracing/image_survey.hpp"

#include <algorithm>

namespace shrom::geometry {
namespace {

/// The quantile of a frame's brightness that measures the lamp. Bodies and apparatus seldom cover more of the frame.
constexpr double lamp_quantile = 0.8;
/// A lamp flickers by less than this factor. A frame that is darker or brighter still is a title or a flash.
constexpr float most_flicker = 2;

/// Evenly spaced pixels from all over an image.
Image probes_of(const MatrixViewF& image) {
  constexpr Index probes = 1000;  // About so many are enough for a quantile.
  return every_nth(image, 1 + static_cast<Index>(std::sqrt(image.size() / probes)));
}

float quantile_of(const Image& values, double fraction) {
  return static_cast<float>(core::quantile({values.data(), values.data() + values.size()}, fraction));
}

/// The probes of each frame as a row, scaled so that all have one median. That takes out the lamp's flicker.
Image levelled_probes(std::span<const Image> frames, float low) {
  Image probes(frames.size(), probes_of(frames[0]).size());
  std::vector<double> medians;
  for (Index k = 0; k < probes.rows(); ++k) {
    probes.row(k) = probes_of(frames[k]).reshaped().transpose().array() - low;
    medians.push_back(quantile_of(probes.row(k), 0.5));
  }
  const double usual = core::median(medians);
  for (Index k = 0; k < probes.rows(); ++k) {
    const double gain = medians[k] / usual;
    if (gain > 1 / most_flicker && gain < most_flicker) probes.row(k) /= static_cast<float>(gain);
  }
  return probes;
}

/// Whether the typical frame agrees with the median of all in over half of its pixels.
bool agree(Image probes, float range) {
  constexpr float alike = 0.1F;  // Of the range of greys.
  for (auto column : probes.colwise()) column.array() -= quantile_of(column.transpose(), 0.5);
  const Image shares = (probes.array().abs() < alike * range).cast<float>().rowwise().mean();
  return quantile_of(shares, 0.5) > 0.5F;
}

/// Bodies are on that side of the usual grey to which the pixels that change stray furthest.
Polarity polarity_of(std::span<const Image> frames) {
  constexpr Index step = 2;      // Every other pixel of every other row is enough for a vote.
  constexpr double usual = 0.7;  // A quantile. Most films are lit from behind, and some are over half dark.
  Image lowest = Image::Constant(every_nth(frames[0], step).rows(), every_nth(frames[0], step).cols(), HUGE_VALF);
  Image highest = -lowest;
  for (const Image& frame : frames) {
    const Image excess = every_nth(frame, step).array() - quantile_of(probes_of(frame), usual);
    lowest = lowest.cwiseMin(excess);
    highest = highest.cwiseMax(excess);
  }
  const Image change = highest - lowest;
  const auto changes = change.array() > change.maxCoeff() / 2;
  const double darker = changes.select(-lowest.array(), 0.0F).cast<double>().sum();
  const double brighter = changes.select(highest.array(), 0.0F).cast<double>().sum();
  return brighter > darker ? Polarity::bright : Polarity::dark;
}

/// The brightest value of each pixel. Of many frames it is the second brightest, which one flash cannot spoil.
Image brightest_of(std::span<const Image> frames) {
  constexpr std::size_t many_frames = 8;  // Of fewer, a pixel may be bare in just one.
  Image first = frames[0];
  Image second = Image::Zero(first.rows(), first.cols());
  for (const Image& frame : frames.subspan(1)) {
    second = second.cwiseMax(first.cwiseMin(frame));
    first = first.cwiseMax(frame);
  }
  return frames.size() >= many_frames ? second : first;
}

/// 1 if bodies are dark, and -1 if greys have to be turned over to make them so.
float sign_of(Polarity polarity) { return polarity == Polarity::dark ? 1.0F : -1.0F; }

/// Scales the frames to the median strength of the lamp, which it returns, and drops titles and flashes.
float remove_flicker(std::vector<Image>& frames) {
  std::vector<double> lamps;
  lamps.reserve(frames.size());
  for (const Image& frame : frames) lamps.push_back(quantile_of(probes_of(frame), lamp_quantile));
  const auto typical = static_cast<float>(core::median(lamps));
  for (Index k = std::ssize(frames) - 1; k >= 0; --k) {
    frames[k] *= typical / static_cast<float>(lamps[k]);
    const bool is_flicker = lamps[k] > typical / most_flicker && lamps[k] < most_flicker * typical;
    if (!is_flicker) frames.erase(frames.begin() + k);
  }
  return typical;
}

/// For each pixel that darkens by more than noise or compression can make it, the least share of its light that is
/// left.
std::vector<double> darkest_shares(const Lighting& lighting) {
  constexpr double compression = 0.15;  // Of the typical brightness.
  constexpr double deviations = 3;      // Of the noise.
  const auto least_change = static_cast<float>(std::max(compression * lighting.typical, deviations * lighting.noise));
  const Image& light = lighting.light;
  Image darkest = light;
  for (const Image& frame : lighting.frames) darkest = darkest.cwiseMin(frame);
  std::vector<double> shares;
  for (Index i = 0; i < light.size(); ++i) {
    if (light.data()[i] - darkest.data()[i] > least_change) shares.push_back(darkest.data()[i] / light.data()[i]);
  }
  return shares;
}

}  // namespace

Lighting::Lighting(std::span<const MatrixViewF> samples, std::optional<Polarity> asked) {
  std::vector<double> noises;
  float low = HUGE_VALF;
  float high = -HUGE_VALF;
  for (const MatrixViewF& sample : samples) {
    noises.push_back(pixel_noise(sample));
    const Image& smooth = frames.emplace_back(blurred(sample));
    low = std::min(low, smooth.minCoeff());
    high = std::max(high, smooth.maxCoeff());
  }
  noise = core::median(noises);
  is_one_scene = low == high || agree(levelled_probes(frames, low), high - low);
  if (!is_one_scene || low == high) return;

  polarity = asked ? *asked : polarity_of(frames);
  black = polarity == Polarity::dark ? low : high;
  for (Image& frame : frames) frame = sign_of(polarity) * (frame.array() - black);
  typical = remove_flicker(frames);
  if (frames.size() < 2) return;

  constexpr float most_glare = 1.05F;  // Times the background. Glare that is brighter would leave a trail.
  light = brightest_of(frames);
  background = lit_background(light, typical);
  light = light.cwiseMin(most_glare * background);

  constexpr std::size_t least_pixels = 20;  // Fewer that change may be faults of the sensor.
  constexpr double inner_quantile = 0.05;   // It is low, since a body's blurred edge lets more light through.
  std::vector<double> shares = darkest_shares(*this);
  moves = shares.size() >= least_pixels;
  if (moves) transmittance = static_cast<float>(core::quantile(std::move(shares), inner_quantile));
}

Image Lighting::brightness(const MatrixViewF& frame) const {
  Image smooth = blurred(frame);
  smooth = sign_of(polarity) * (smooth.array() - black);
  return smooth;
}

float Lighting::gain(const Image& frame) const {
  const Image seen = probes_of(frame);
  const Image lit = probes_of(light);
  std::vector<double> shares;
  for (Index i = 0; i < lit.size(); ++i) {
    if (lit.data()[i] > typical / 2) shares.push_back(seen.data()[i] / lit.data()[i]);
  }
  return shares.empty() ? 1.0F : static_cast<float>(core::quantile(std::move(shares), lamp_quantile));
}

}  // namespace shrom::geometry
