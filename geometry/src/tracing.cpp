#include <shrom/core/error.hpp>
#include <shrom/core/statistics.hpp>
#include <shrom/geometry/level_set.hpp>
#include <shrom/geometry/tracing.hpp>

#include "image_filters.hpp"
#include "image_survey.hpp"

#include <algorithm>
#include <map>
#include <numbers>

namespace shrom::geometry {
namespace {

constexpr double speck_area = 30;
constexpr double frame_level = 0.6;
constexpr double frame_sharpness = 0.06;

using Bodies = std::vector<TracedBody>;

double body_area(const TracedBody& body) { return std::abs(signed_area(body.outline)); }

Box pixel_bounds(const MatrixViewF& image) { return {{-0.5, -0.5}, {image.cols() - 0.5, image.rows() - 0.5}}; }

void add_bodies(const Shape& shape, float label, const Point& offset, Bodies& bodies) {
  for (Index b = 0; b < shape.bodies(); ++b) {
    bodies.push_back({.outline = {shape.body(b).begin(), shape.body(b).end()}, .label = label});
    for (Point& point : bodies.back().outline) point += offset;
  }
}

/// How much of the body's width lies on the border: 0 if it is clear of it, and 1 for a nozzle that reaches in.
double border_contact(OutlineView outline, const Box& frame) {
  const Point extent = bounds(outline).size();
  double contact = 0.0;
  for (const int across : {0, 1}) {
    for (const double edge : {frame.low[across], frame.high[across]}) {
      const auto pixels = std::ranges::count_if(outline, [&](const Point& point) { return point[across] == edge; });
      if (pixels > 0) contact = std::max(contact, pixels / extent[1 - across]);
    }
  }
  return contact;
}

template <class Test>
void drop_if(Bodies& bodies, Verdict verdict, const Test& test) {
  for (TracedBody& body : bodies) {
    if (body.verdict == Verdict::kept && test(body)) body.verdict = verdict;
  }
}

template <class Test>
double largest_kept(const Bodies& bodies, const Test& test) {
  double largest = 0.0;
  for (const TracedBody& body : bodies) {
    if (body.verdict == Verdict::kept && test(body)) largest = std::max(largest, body_area(body));
  }
  return largest;
}

void drop_small(Bodies& bodies, double min_area) {
  drop_if(bodies, Verdict::small, [&](const TracedBody& body) { return body_area(body) < min_area; });
}

/// By default a body that merely touches the border stays, and one that the border cuts goes: unless it is a label,
/// or all that a mask or field has to show.
void drop_at_border(Tracing& tracing, std::optional<Border> rule) {
  for (TracedBody& body : tracing.bodies) body.touches_border = border_contact(body.outline, tracing.bounds) > 0;
  if (rule == Border::keep || (!rule && tracing.kind == ImageKind::labels)) return;
  const auto goes = [&](const TracedBody& body) {
    return body.touches_border && (rule == Border::drop || border_contact(body.outline, tracing.bounds) > 0.5);
  };
  if (!rule && tracing.kind != ImageKind::frame &&
      largest_kept(tracing.bodies, std::not_fn(goes)) < 0.01 * largest_kept(tracing.bodies, goes)) {
    return;
  }
  for (TracedBody& body : tracing.bodies) {
    if (body.verdict != Verdict::small && goes(body)) body.verdict = Verdict::at_border;
  }
}

/// The median steepness of the image along an outline.
double edge_slope(const Image& image, OutlineView outline) {
  const auto at = [&](Index x, Index y) {
    return image(std::clamp<Index>(y, 0, image.rows() - 1), std::clamp<Index>(x, 0, image.cols() - 1));
  };
  std::vector<double> slopes;
  for (const Point& point : outline) {
    const Index x = std::lround(point.x());
    const Index y = std::lround(point.y());
    if (point.minCoeff() < 0 || x >= image.cols() || y >= image.rows()) continue;  // The border is no edge.
    slopes.push_back(std::hypot(at(x + 1, y) - at(x - 1, y), at(x, y + 1) - at(x, y - 1)) / 2);
  }
  return core::median(std::move(slopes));
}

Bodies trace_frame(const MatrixViewF& image, const ImageSurvey& survey, const TraceOptions& options) {
  const auto level = static_cast<float>(options.level.value_or(frame_level));
  require(level > 0 && level < 1, "the level of a camera frame is a part of the background's brightness, between 0 ",
          "and 1, and it is ", level);
  if (survey.low == survey.high) return {};
  Image field = blurred(image);
  if ((options.polarity ? *options.polarity : frame_polarity(field)) == Polarity::bright) field = -field;
  field.array() -= field.minCoeff();

  // The field becomes the depth below the edge's grey, which lies at least five deviations of the blurred noise below
  // the background.
  const Background background(field);
  const auto least_depth = static_cast<float>(5 * 0.28 * survey.noise + 1e-3 * (survey.high - survey.low));
  RowF light(field.cols());
  for (Index y = 0; y < field.rows(); ++y) {
    background.fill_row(y, light);
    field.row(y).array() = (level * light.array()).min(light.array() - least_depth) - field.row(y).array();
  }
  Bodies bodies;
  add_bodies(trace_level(field, 0), 0, {0, 0}, bodies);
  drop_small(bodies, options.min_area.value_or(speck_area));
  const double contrast = background.median();
  drop_if(bodies, Verdict::blurred, [&](const TracedBody& body) {
    const double slope = edge_slope(field, body.outline) / contrast;
    if (options.sharpness) return slope < *options.sharpness;
    return slope < frame_sharpness &&
           slope * std::sqrt(body_area(body) / std::numbers::pi) < 3;  // A large body may be softer.
  });
  return bodies;
}

Bodies trace_mask(const MatrixViewF& image, const ImageSurvey& survey, const TraceOptions& options) {
  const auto level = static_cast<float>(options.level.value_or(edge_level(survey)));
  const bool bright = options.polarity.value_or(mask_polarity(image, survey, level)) == Polarity::bright;
  Bodies bodies;
  add_bodies(bright ? trace_level(image, level) : trace_level(-image, -level), survey.high, {0, 0}, bodies);
  const double largest = largest_kept(bodies, [](const TracedBody&) { return true; });
  drop_small(bodies,
             options.min_area.value_or(survey.kind == ImageKind::mask ? std::min(speck_area, largest / 20) : 0));
  return bodies;
}

Bodies trace_labels(const MatrixViewF& image, const TraceOptions& options) {
  std::map<float, Box> boxes;
  for (Index y = 0; y < image.rows(); ++y) {
    for (Index x = 0, first = 0; x < image.cols(); ++x) {
      if (x + 1 < image.cols() && image(y, x + 1) == image(y, x)) continue;
      if (image(y, x) != 0) {
        Box& box = boxes[image(y, x)];
        box = box.with({Point(first, y), Point(x + 1, y + 1)});
      }
      first = x + 1;
    }
  }
  require(boxes.empty() || boxes.rbegin()->first < 0x1p24F, "its labels must be below ", 1 << 24);
  double covered = 0.0;
  for (const auto& [label, box] : boxes) covered += box.size().prod();
  require(covered <= 32.0 * image.size(), "it was taken for a label image, but its ", boxes.size(),
          " values are each scattered all over it; say what it is with --image-kind");
  Bodies bodies;
  for (const auto& [label, box] : boxes) {
    const auto corner = box.low.cast<Index>().eval();
    const auto size = box.size().cast<Index>().eval();
    const Image object = (image.block(corner.y(), corner.x(), size.y(), size.x()).array() == label).cast<float>();
    add_bodies(trace_level(object, 0.5F), label, box.low, bodies);
  }
  drop_small(bodies, options.min_area.value_or(0));
  return bodies;
}

}  // namespace

void check_image_size(Index rows, Index columns) {
  require(rows > 0 && columns > 0, "the image has no pixels");
  require(rows <= max_pixels / columns, "the image has ", columns, " x ", rows, " pixels, and the limit is ",
          max_pixels);
}

Tracing trace_image(const Image& image, const TraceOptions& options) {
  check_image_size(image.rows(), image.cols());
  const Point whole(image.cols(), image.rows());
  const Point corner = options.crop ? Point(options.crop->low.array().round().max(0.0)) : Point(0, 0);
  const Point size = (options.crop ? Point(options.crop->high.array().round().min(whole.array())) : whole) - corner;
  require((size.array() >= 1).all(), "the crop leaves nothing of the ", image.cols(), " x ", image.rows(), " pixels");
  const MatrixViewF view = image.block(Index(corner.y()), Index(corner.x()), Index(size.y()), Index(size.x()));

  ImageSurvey survey = survey_image(view);
  survey.kind = options.kind.value_or(survey.kind);
  Tracing tracing{.kind = survey.kind,
                  .bounds = pixel_bounds(view),
                  .bodies = survey.kind == ImageKind::frame    ? trace_frame(view, survey, options)
                            : survey.kind == ImageKind::labels ? trace_labels(view, options)
                                                               : trace_mask(view, survey, options)};
  drop_at_border(tracing, options.border);
  tracing.bounds = {tracing.bounds.low + corner, tracing.bounds.high + corner};
  for (TracedBody& body : tracing.bodies) {
    for (Point& point : body.outline) point += corner;
  }
  return tracing;
}

}  // namespace shrom::geometry
