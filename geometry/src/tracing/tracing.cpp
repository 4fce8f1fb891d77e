#include <shrom/core/error.hpp>
#include <shrom/core/statistics.hpp>
#include <shrom/geometry/level_set.hpp>
#include <shrom/geometry/nesting.hpp>
#include <shrom/geometry/tracing.hpp>

#include "tracing/image_filters.hpp"
#include "tracing/image_survey.hpp"
#include "tracing/verdicts.hpp"

#include <algorithm>
#include <map>

namespace shrom::geometry {
namespace {

using Bodies = std::vector<TracedBody>;

/// The area below which a body of a mask is a speck, and a hole a pinhole.
double speck_of(const Shape& traced) {
  constexpr double specks_in_largest = 20;  // Where all bodies are small, only a far smaller one is a speck.
  double largest = 0.0;
  for (Index c = 0; c < traced.bodies(); ++c) largest = std::max(largest, std::abs(signed_area(traced.body(c))));
  return std::min(speck_area, largest / specks_in_largest);
}

/// What is dark along the border is taken for a shadow, unless the bodies there are asked for.
Background background_of(const Image& frame, const TraceOptions& options) {
  constexpr Index sample_spacing = 4;  // Pixels.
  constexpr double lit_rank = 0.8;     // Bodies and floor may cover over half of the frame, but hardly so much.
  if (options.border != Border::keep) return Background(frame);
  const Image sample = every_nth(frame, std::min({sample_spacing, frame.rows(), frame.cols()}));
  const double typical = core::quantile({sample.data(), sample.data() + sample.size()}, lit_rank);
  return typical > 0.0 ? Background::of_lit_pixels(frame, static_cast<float>(typical)) : Background(frame);
}

Bodies trace_frame(const MatrixViewF& image, const ImageSurvey& survey, const TraceOptions& options) {
  const float level = frame_level(options);
  if (survey.low == survey.high) return {};
  Image field = blurred(image);
  const Polarity polarity = options.polarity ? *options.polarity : frame_polarity(field);
  if (polarity == Polarity::bright) field = -field;
  field.array() -= field.minCoeff();

  // The field becomes the depth below the edge's grey.
  const Background background = background_of(field, options);
  const float depth = least_depth(survey.noise, survey.high - survey.low);
  RowF light(field.cols());
  for (Index y = 0; y < field.rows(); ++y) {
    background.fill_row(y, light);
    field.row(y).array() = (level * light.array()).min(light.array() - depth) - field.row(y).array();
  }
  Bodies bodies;
  add_bodies(trace_level(field, 0, Holes::fill), 0, {0, 0}, bodies);
  drop_small(bodies, options.min_area.value_or(speck_area));
  drop_blurred(bodies, field, background.median(), options.sharpness);
  return bodies;
}

Bodies trace_mask(const MatrixViewF& image, const ImageSurvey& survey, const TraceOptions& options) {
  const auto level = static_cast<float>(options.level.value_or(edge_level(survey)));
  const bool bright = options.polarity.value_or(mask_polarity(image, survey, level)) == Polarity::bright;
  const Shape traced = bright ? trace_level(image, level) : trace_level(-image, -level);
  constexpr double one_cell = 1;  // A field has no noise, but a solver leaves stray values in single cells.
  const double speck = survey.kind == ImageKind::mask ? speck_of(traced) : 0.0;
  Bodies bodies;
  add_bodies(fill_holes(traced, std::max(speck, one_cell)), survey.high, {0, 0}, bodies);
  drop_small(bodies, options.min_area.value_or(speck));
  return bodies;
}

/// The box of each label's pixels, from the first row and column up to, but without, `high`.
std::map<float, Box> label_boxes(const MatrixViewF& image, float background) {
  std::map<float, Box> boxes;
  for (Index y = 0; y < image.rows(); ++y) {
    Index first = 0;  // Of the present run of equal values.
    for (Index x = 0; x < image.cols(); ++x) {
      if (x + 1 < image.cols() && image(y, x + 1) == image(y, x)) continue;
      if (image(y, x) != background) {
        Box& box = boxes[image(y, x)];
        box = box.with({Point(first, y), Point(x + 1, y + 1)});
      }
      first = x + 1;
    }
  }
  return boxes;
}

/// Throws InputError if the values cannot be labels.
void check_labels(const std::map<float, Box>& boxes, const MatrixViewF& image) {
  constexpr int label_limit = 1 << 24;  // From here on, a float cannot hold every whole number.
  constexpr double most_cover = 32.0;   // Each box is traced by itself, so this bounds the work, in whole images.
  require(boxes.empty() || boxes.rbegin()->first < static_cast<float>(label_limit), "its labels must be below ",
          label_limit);
  double covered = 0.0;
  for (const auto& [label, box] : boxes) covered += box.size().prod();
  require(covered <= most_cover * image.size(), "it was taken for a label image, but its ", boxes.size(),
          " values are each scattered all over it; say what it is with option `image-kind`");
}

Bodies trace_labels(const MatrixViewF& image, const ImageSurvey& survey, const TraceOptions& options) {
  const std::map<float, Box> boxes = label_boxes(image, label_background(image, survey));
  check_labels(boxes, image);
  Bodies bodies;
  for (const auto& [label, box] : boxes) {
    const auto corner = box.low.cast<Index>().eval();
    const auto size = box.size().cast<Index>().eval();
    const Image object = (image.block(corner.y(), corner.x(), size.y(), size.x()).array() == label).cast<float>();
    const Shape traced = trace_level(object, 0.5F);
    add_bodies(fill_holes(traced, speck_of(traced)), label, box.low, bodies);
  }
  drop_small(bodies, options.min_area.value_or(0));
  return bodies;
}

Bodies trace_by_kind(const MatrixViewF& image, const ImageSurvey& survey, const TraceOptions& options) {
  if (survey.kind == ImageKind::frame) return trace_frame(image, survey, options);
  if (survey.kind == ImageKind::labels) return trace_labels(image, survey, options);
  return trace_mask(image, survey, options);  // A field is traced as a mask is.
}

}  // namespace

void check_image_size(Index rows, Index columns) {
  require(rows > 0 && columns > 0, "the image has no pixels");
  require(rows <= max_pixels / columns, "the image has ", columns, " x ", rows, " pixels, and the limit is ",
          max_pixels);
}

Tracing trace_image(const Image& image, const TraceOptions& options) {
  const auto [view, corner] = cropped(image, options.crop);
  const ImageSurvey survey = survey_image(view, options.kind);
  Tracing tracing{.kind = survey.kind, .bounds = pixel_bounds(view), .bodies = trace_by_kind(view, survey, options)};
  drop_at_border(tracing, options.border);
  shift(tracing, corner);
  return tracing;
}

}  // namespace shrom::geometry
