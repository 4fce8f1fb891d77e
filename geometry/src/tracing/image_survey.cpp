#include "tracing/image_survey.hpp"

#include <shrom/core/error.hpp>
#include <shrom/core/statistics.hpp>

#include <algorithm>
#include <map>

namespace shrom::geometry {
namespace {

/// Whether the values run from about 0 to about 1, as a volume fraction does. A level set may happen to as well, but
/// few of its values lie so near to 0.
bool holds_fractions(const MatrixViewF& image, const ImageSurvey& survey) {
  constexpr double overshoot = 0.05;  // A solver leaves values a little outside the range.
  constexpr float rounding = 1e-3F;
  if (std::abs(survey.low) >= overshoot || std::abs(survey.high - 1) >= overshoot) return false;
  const auto values = image.array();
  return survey.low > -rounding || 2 * (values < overshoot || values > 1 - overshoot).count() > image.size();
}

/// The least and the greatest value, in one pass. Several lanes keep each comparison from waiting for the last.
std::pair<float, float> value_range(const MatrixViewF& image) {
  using Stretch = Eigen::Array<float, 1, 16>;
  constexpr Index width = Stretch::SizeAtCompileTime;
  if (image.cols() < width) return {image.minCoeff(), image.maxCoeff()};
  Stretch low = Stretch::Constant(HUGE_VALF);
  Stretch high = -low;
  for (Index y = 0; y < image.rows(); ++y) {
    for (Index x = 0; x < image.cols(); x += width) {
      const Eigen::Map<const Stretch> values(&image.coeffRef(y, std::min(x, image.cols() - width)));
      low = low.min(values);
      high = high.max(values);
    }
  }
  return {low.minCoeff(), high.maxCoeff()};
}

/// The share of the outermost pixels that meet the test.
template <class Test>
double share_of_border(const MatrixViewF& image, const Test& test) {
  double count = 0;
  for (Index x = 0; x < image.cols(); ++x) count += test(image(0, x)) + test(image(image.rows() - 1, x));
  for (Index y = 0; y < image.rows(); ++y) count += test(image(y, 0)) + test(image(y, image.cols() - 1));
  return count / static_cast<double>(2 * (image.rows() + image.cols()));
}

/// Whether the image consists of flat patches with steps between them. Smooth light in whole numbers has patches too,
/// but its steps are all of one grey value.
bool is_patchwork(const MatrixViewF& image) {
  constexpr double least_clean_share = 0.55;        // Just over half, since thin objects have no flat sides.
  const Index most_rough_steps = image.size() / 8;  // With more it is a photograph, and the rest need not be read.
  Index steps = 0;
  Index clean_steps = 0;
  for (Index y = 0; y < image.rows(); ++y) {
    const float* const row = &image.coeffRef(y, 0);
    for (Index x = 2; x + 1 < image.cols(); ++x) {
      if (row[x] == row[x - 1]) continue;
      const bool flat_sides = (row[x - 2] == row[x - 1] || row[x - 1] == 0) && (row[x + 1] == row[x] || row[x] == 0);
      const bool ramp = std::abs(row[x] - row[x - 1]) == 1 && std::min(row[x], row[x - 1]) > 0;
      ++steps;
      clean_steps += flat_sides && !ramp ? 1 : 0;
    }
    if (steps - clean_steps > most_rough_steps) return false;
  }
  return clean_steps >= least_clean_share * steps;
}

/// The number of pixels of each value. It stops after the row that brings enough values to tell labels from a mask.
std::map<float, Index> areas_by_value(const MatrixViewF& image) {
  constexpr std::size_t enough_values = 64;
  std::map<float, Index> areas;
  for (Index y = 0; y < image.rows() && areas.size() < enough_values; ++y) {
    const std::span<const float> row = row_span(image, y);
    for (auto run = row.begin(); run != row.end();) {
      const auto end = std::find_if(run, row.end(), [&](float value) { return value != *run; });
      areas[*run] += end - run;
      run = end;
    }
  }
  return areas;
}

// Paint programs and JPEG leave an 8-bit mask with shades of white and of black, and with a few grey pixels.
constexpr float brightest_white = 255;
constexpr float darkest_white = 240;
constexpr Index least_patch = 10;  // Pixels. A value with fewer is such a flaw.

/// Whether it has several shades of white, and no patch of a grey that is far from both black and white.
bool is_compressed_mask(const std::map<float, Index>& areas) {
  constexpr float ringing = 40;  // How far compression may move a value from black or white.
  Index whites = 0;
  for (const auto& [value, area] : areas) {
    const bool is_grey = value >= ringing && value < brightest_white - ringing;
    if (is_grey && area >= least_patch) return false;
    if (value >= darkest_white) ++whites;
  }
  return whites > 1;
}

/// Whether the values of a patchwork tell objects apart, rather than an object from its surroundings.
bool holds_labels(const MatrixViewF& image, float high) {
  constexpr std::size_t many_values = 8;  // Without a background of zero, fewer may be the greys of a drawing.
  // The values that a mask would have too are struck out, and labels are what remains.
  std::map<float, Index> areas = areas_by_value(image);
  if (high >= darkest_white && high <= brightest_white) {
    if (is_compressed_mask(areas)) return false;
    std::erase_if(areas, [](const auto& entry) {
      const auto& [value, area] = entry;
      return value >= darkest_white || (value > 0 && area < least_patch);
    });
  } else {
    areas.erase(high);
  }
  const bool has_zero = areas.erase(0) > 0;
  if (areas.empty()) return false;
  if (!has_zero && areas.size() < many_values) return false;
  const float corner = image(0, 0);
  return corner == 0 || share_of_border(image, [&](float value) { return value == corner; }) < 0.5;
}

/// Whether it is a label image whose numbers run on from another value than zero.
bool holds_shifted_labels(const MatrixViewF& image, const ImageSurvey& survey) {
  if (survey.noise > 0 || survey.low == 0 || survey.high - survey.low < 2) return false;
  if (label_background(image, survey) != survey.low) return false;
  const Image shifted = image.array() - survey.low;
  const bool is_counted = (shifted.array() == 1).any() && (shifted.array() == shifted.array().round()).all();
  // Smooth light in whole numbers has steps of one too, but none that is higher.
  const Index steps = shifted.cols() - 1;
  const bool has_cliffs = ((shifted.rightCols(steps) - shifted.leftCols(steps)).array().abs() > 1).any();
  return is_counted && has_cliffs && is_patchwork(shifted) && holds_labels(shifted, survey.high - survey.low);
}

ImageKind guess_kind(const MatrixViewF& image, const ImageSurvey& survey) {
  constexpr double level_set_noise = 0.01;     // Of the range. A computed field is smoother than a camera's frame.
  constexpr double fraction_noise = 0.002;     // The same for values from 0 to 1: half a grey level of 8 bits.
  constexpr float extreme_band = 0.02F;        // Of the range. So near to an extreme, a value counts as that extreme.
  constexpr double least_extreme_share = 0.7;  // A mask or a volume fraction has other values only along its edges.
  const float range = survey.high - survey.low;
  if (range == 0) return survey.high == 1 || survey.high == brightest_white ? ImageKind::mask : ImageKind::frame;
  if (holds_shifted_labels(image, survey)) return ImageKind::labels;
  // On a coarse grid, the level set's own curvature looks like noise.
  const double curvature = 1 / static_cast<double>(std::max(image.rows(), image.cols()));
  const bool quiet = survey.noise < std::max(level_set_noise, curvature) * range;
  const bool fraction = survey.has_fractions;
  if (quiet && !fraction && survey.low < 0 && survey.high > 0) return ImageKind::field;

  const auto values = image.array();
  const Index at_low = (values <= survey.low + extreme_band * range).count();
  const Index at_high = (values >= survey.high - extreme_band * range).count();
  const bool mostly_extreme = at_low + at_high >= least_extreme_share * image.size();
  if (fraction && (mostly_extreme || survey.noise < fraction_noise)) {
    return (values == 0 || values == 1).all() ? ImageKind::mask : ImageKind::field;
  }
  if (survey.low >= 0 && survey.noise == 0 && is_patchwork(image)) {
    if (holds_labels(image, survey.high)) return ImageKind::labels;
  }
  if (!mostly_extreme) return ImageKind::frame;
  // A mask has at least as many pixels at each extreme as in the middle half of its range.
  const Index between = ((values - (survey.low + range / 2)).abs() < range / 4).count();
  return std::min(at_low, at_high) >= between ? ImageKind::mask : ImageKind::frame;
}

/// What the steep steps along some rows or columns say about the bodies' brightness.
struct EdgeVotes {
  /// Each line is rebuilt from its steep steps alone, which leaves out the light. This is the area between the rebuilt
  /// lines and their chords, which is positive for bright bodies.
  double excess = 0.0;
  std::vector<double> edge_greys;  ///< The grey halfway up each steep step.
  std::vector<double> greys;       ///< A sample of all greys.

  /// The lines are the rows of `lines`.
  explicit EdgeVotes(const Image& lines) {
    constexpr float steep_share = 0.2F;   // Of the steepest step. The light changes more gently.
    constexpr Index grey_spacing = 16;    // Pixels. A sample is enough for a median.
    constexpr double most_residue = 0.3;  // Of the furthest that a rebuilt line has strayed from its start.
    const Index count = lines.cols() - 1;
    const float steep = steep_share * (lines.rightCols(count) - lines.leftCols(count)).cwiseAbs().maxCoeff();
    for (Index y = 0; y < lines.rows(); ++y) {
      double level = 0.0;
      double reach = 0.0;
      double sum = 0.0;
      for (Index x = 0; x < count; ++x) {
        if (x % grey_spacing == 0) greys.push_back(lines(y, x));
        const float step = lines(y, x + 1) - lines(y, x);
        sum += level;
        if (std::abs(step) <= steep) continue;
        level += step;
        reach = std::max(reach, std::abs(level));
        edge_greys.push_back(lines(y, x) + step / 2);
      }
      // Only a line that comes back to where it began has crossed whole bodies.
      if (std::abs(level) < most_residue * reach) excess += sum - level * count / 2;
    }
  }
};

}  // namespace

/// From second differences, which are blind to slopes, at some ten thousand places.
double pixel_noise(const MatrixViewF& image) {
  constexpr double places_a_side = 100;
  // Of normal noise with deviation s, a - 2 b + c has the deviation sqrt(6) s, and its median size is 0.6745 of that.
  const double median_bend_a_deviation = 0.6745 * std::sqrt(6.0);
  std::vector<double> bends;
  const auto step = static_cast<Index>(1 + std::sqrt(image.size()) / places_a_side);
  for (Index y = 0; y < image.rows(); y += step) {
    for (Index x = 2; x < image.cols(); x += step) {
      bends.push_back(std::abs(image(y, x) - 2.0 * image(y, x - 1) + image(y, x - 2)));
    }
  }
  return bends.empty() ? 0.0 : core::median(std::move(bends)) / median_bend_a_deviation;
}

void check_finite(const MatrixViewF& image) {
  // One sum tests all pixels, since NaN and infinity carry through it. The scale keeps large values from overflowing.
  constexpr float scale = 1e-6F;
  if (!((image.array() * scale).square().sum() < HUGE_VALF)) {
    const Image sizes = image.cwiseAbs();
    Index y = 0;
    Index x = 0;
    sizes.maxCoeff<Eigen::PropagateNaN>(&y, &x);
    refuse("the value in row ", y, ", column ", x, " is ", image(y, x), "; values must be finite");
  }
}

ImageSurvey survey_image(const MatrixViewF& image, std::optional<ImageKind> known) {
  check_finite(image);
  const auto [low, high] = value_range(image);
  ImageSurvey survey{.low = low, .high = high};
  if (!known || known == ImageKind::frame) survey.noise = pixel_noise(image);
  survey.has_fractions = holds_fractions(image, survey);
  survey.kind = known ? *known : guess_kind(image, survey);
  return survey;
}

float edge_level(const ImageSurvey& survey) {
  if (survey.low == survey.high) return survey.high > 0 ? survey.high / 2 : survey.high;
  if (survey.kind == ImageKind::field && survey.has_fractions) return 0.5F;
  return survey.low < 0 && survey.high > 0 ? 0.0F : (survey.low + survey.high) / 2;
}

float label_background(const MatrixViewF& image, const ImageSurvey& survey) {
  const auto is_lowest = [&](float value) { return value == survey.low; };
  return survey.low <= 0 || share_of_border(image, is_lowest) > 0.5 ? survey.low : 0.0F;
}

Polarity mask_polarity(const MatrixViewF& image, const ImageSurvey& survey, float level) {
  const auto above = [&](float value) { return value > level; };
  const Index bottom = image.rows() - 1;
  const Index right = image.cols() - 1;
  const int corners =
      above(image(0, 0)) + above(image(0, right)) + above(image(bottom, 0)) + above(image(bottom, right));
  if (survey.kind == ImageKind::field) {
    // Where the corners do not tell, custom does: a fraction is high inside, and a level set is negative there.
    const bool is_dark = corners == 2 ? !survey.has_fractions : corners > 2;
    return is_dark && survey.low < level ? Polarity::dark : Polarity::bright;
  }
  constexpr double usual_border_share = 0.6;     // Clearly over half, since bodies may lie along the border.
  constexpr double boolean_border_share = 0.95;  // In a mask of true and false, true is seldom the background.
  const bool is_boolean = survey.kind == ImageKind::mask && survey.high == 1;
  const double most = is_boolean ? boolean_border_share : usual_border_share;
  const bool background_is_above = survey.low < level && corners >= 2 && share_of_border(image, above) > most;
  return background_is_above ? Polarity::dark : Polarity::bright;
}

Polarity frame_polarity(const Image& smooth) {
  const Index side = std::min(smooth.rows(), smooth.cols());
  if (side < 2) return Polarity::dark;
  constexpr Index lines_a_side = 64;    // A sample of the rows and columns is enough for a vote.
  constexpr Index widest_spacing = 12;  // Pixels, so that small bodies in a large frame are still crossed.
  const Index spacing = std::clamp<Index>(side / lines_a_side, 1, widest_spacing);
  using Lines = Eigen::Map<const Image, 0, Eigen::Stride<Eigen::Dynamic, Eigen::Dynamic>>;
  const Index height = smooth.rows();
  const Index width = smooth.cols();
  const EdgeVotes rows(Lines(smooth.data(), height / spacing, width, {spacing * width, 1}));
  const EdgeVotes columns(Lines(smooth.data(), width / spacing, height, {spacing, width}));
  // The third vote: most pixels are background, and an edge is halfway from there to a body.
  const bool edges_are_bright = core::median(rows.edge_greys) > core::median(rows.greys);
  const int votes_for_bright = (rows.excess > 0) + (columns.excess > 0) + edges_are_bright;
  return votes_for_bright >= 2 ? Polarity::bright : Polarity::dark;
}

}  // namespace shrom::geometry
