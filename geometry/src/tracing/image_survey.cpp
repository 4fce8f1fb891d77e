#include "tracing/image_survey.hpp"

#include <shrom/core/error.hpp>
#include <shrom/core/statistics.hpp>

#include <algorithm>
#include <map>

namespace shrom::geometry {
namespace {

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
    if (steps - clean_steps > image.size() / 8) return false;
  }
  return clean_steps >= 0.55 * steps;
}

/// Of a patchwork: whether its values tell objects apart, rather than an object from its surroundings.
bool holds_labels(const MatrixViewF& image, float high) {
  std::map<float, Index> areas;
  for (Index y = 0; y < image.rows() && areas.size() < 64; ++y) {
    const std::span<const float> row = row_span(image, y);
    for (auto run = row.begin(); run != row.end();) {
      const auto end = std::find_if(run, row.end(), [&](float value) { return value != *run; });
      areas[*run] += end - run;
      run = end;
    }
  }
  // Paint programs leave a white mask with shades of white, and with a few grey pixels.
  if (high >= 240 && high <= 255) {
    // JPEG leaves it with shades of black as well, and with next to nothing between.
    const auto is_white = [](const auto& entry) { return entry.first >= 240; };
    const auto is_grey_patch = [](const auto& entry) {
      return entry.first >= 40 && entry.first < 215 && entry.second >= 10;
    };
    if (std::ranges::count_if(areas, is_white) > 1 && std::ranges::none_of(areas, is_grey_patch)) return false;
    std::erase_if(areas,
                  [](const auto& entry) { return entry.first >= 240 || (entry.first > 0 && entry.second < 10); });
  } else {
    areas.erase(high);
  }
  const bool has_zero = areas.erase(0) > 0;
  if (areas.empty()) return false;
  if (!has_zero && areas.size() < 8) return false;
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
  const float range = survey.high - survey.low;
  if (range == 0) return survey.high == 1 || survey.high == 255 ? ImageKind::mask : ImageKind::frame;
  if (holds_shifted_labels(image, survey)) return ImageKind::labels;
  const bool quiet = survey.noise < 0.01 * range;
  const bool fraction = std::abs(survey.low) < 0.05 && std::abs(survey.high - 1) < 0.05;
  if (quiet && !fraction && survey.low < 0 && survey.high > 0) return ImageKind::field;

  const auto values = image.array();
  const Index at_low = (values <= survey.low + 0.02F * range).count();
  const Index at_high = (values >= survey.high - 0.02F * range).count();
  const bool mostly_extreme = at_low + at_high >= 0.7 * image.size();
  if (fraction && (mostly_extreme || survey.noise < 0.002)) {
    return (values == 0 || values == 1).all() ? ImageKind::mask : ImageKind::field;
  }
  if (survey.low >= 0 && survey.noise == 0 && is_patchwork(image)) {
    if (holds_labels(image, survey.high)) return ImageKind::labels;
  }
  if (!mostly_extreme) return ImageKind::frame;
  const Index between = ((values - (survey.low + range / 2)).abs() < range / 4).count();
  return std::min(at_low, at_high) >= between ? ImageKind::mask : ImageKind::frame;
}

/// What the steep steps along some rows or columns say about the bodies' brightness.
struct EdgeVotes {
  double excess = 0.0;  // Of lines that are rebuilt from those steps alone, which leaves out the light.
  std::vector<double> edge_greys;
  std::vector<double> greys;

  /// The lines are the rows of `lines`.
  explicit EdgeVotes(const Image& lines) {
    const Index count = lines.cols() - 1;
    const float steep = 0.2F * (lines.rightCols(count) - lines.leftCols(count)).cwiseAbs().maxCoeff();
    for (Index y = 0; y < lines.rows(); ++y) {
      double level = 0.0;
      double reach = 0.0;
      double sum = 0.0;
      for (Index x = 0; x < count; ++x) {
        if (x % 16 == 0) greys.push_back(lines(y, x));
        const float step = lines(y, x + 1) - lines(y, x);
        sum += level;
        if (std::abs(step) <= steep) continue;
        level += step;
        reach = std::max(reach, std::abs(level));
        edge_greys.push_back(lines(y, x) + step / 2);
      }
      // Only a line that comes back to where it began has crossed whole bodies.
      if (std::abs(level) < 0.3 * reach) excess += sum - level * count / 2;
    }
  }
};

}  // namespace

/// From second differences, which are blind to slopes, at some ten thousand places.
double pixel_noise(const MatrixViewF& image) {
  std::vector<double> bends;
  const auto step = static_cast<Index>(1 + std::sqrt(image.size()) / 100);
  for (Index y = 0; y < image.rows(); y += step) {
    for (Index x = 2; x < image.cols(); x += step) {
      bends.push_back(std::abs(image(y, x) - 2.0 * image(y, x - 1) + image(y, x - 2)));
    }
  }
  return bends.empty() ? 0.0 : core::median(std::move(bends)) / (0.6745 * std::sqrt(6.0));
}

void check_finite(const MatrixViewF& image) {
  if (!((image.array() * 1e-6F).square().sum() < HUGE_VALF)) {
    const Image sizes = image.cwiseAbs();
    Index y = 0;
    Index x = 0;
    sizes.maxCoeff<Eigen::PropagateNaN>(&y, &x);
    refuse("the value in row ", y, ", column ", x, " is ", image(y, x), "; values must be finite");
  }
}

ImageSurvey survey_image(const MatrixViewF& image) {
  check_finite(image);
  ImageSurvey survey{.low = image.minCoeff(), .high = image.maxCoeff(), .noise = pixel_noise(image)};
  survey.kind = guess_kind(image, survey);
  return survey;
}

float edge_level(const ImageSurvey& survey) {
  if (survey.low == survey.high) return survey.high > 0 ? survey.high / 2 : survey.high;
  if (survey.kind == ImageKind::field && std::abs(survey.low) < 0.05 && std::abs(survey.high - 1) < 0.05) return 0.5F;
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
  // In a mask of true and false, true is seldom the background.
  const double most = survey.kind == ImageKind::mask && survey.high == 1 ? 0.95 : 0.6;
  return survey.low < level && corners >= 2 && share_of_border(image, above) > most ? Polarity::dark : Polarity::bright;
}

Polarity frame_polarity(const Image& smooth) {
  const Index side = std::min(smooth.rows(), smooth.cols());
  if (side < 2) return Polarity::dark;
  const Index spacing = std::clamp<Index>(side / 64, 1, 12);
  using Lines = Eigen::Map<const Image, 0, Eigen::Stride<Eigen::Dynamic, Eigen::Dynamic>>;
  const Index height = smooth.rows();
  const Index width = smooth.cols();
  const EdgeVotes rows(Lines(smooth.data(), height / spacing, width, {spacing * width, 1}));
  const EdgeVotes columns(Lines(smooth.data(), width / spacing, height, {spacing, width}));
  // The third vote: most pixels are background, and an edge is halfway from there to a body.
  const bool edges_are_bright = core::median(rows.edge_greys) > core::median(rows.greys);
  return (rows.excess > 0) + (columns.excess > 0) + edges_are_bright >= 2 ? Polarity::bright : Polarity::dark;
}

}  // namespace shrom::geometry
