#include <shrom/geometry/film_tracing.hpp>

#include "tracing/film/scene.hpp"
#include "tracing/image_filters.hpp"
#include "tracing/image_survey.hpp"
#include "tracing/verdicts.hpp"

#include <algorithm>

namespace shrom::geometry {
namespace {

/// What the samples of a film look like, each by itself.
struct KindVotes {
  Index frames = 0;
  Index soft_masks = 0;  // Black and white with greys between: an overexposed frame, or a compressed mask.
  Index masks = 0;       // Of just two values.
  Index labels = 0;
  Index fields = 0;

  explicit KindVotes(std::span<const MatrixViewF> samples) {
    for (const MatrixViewF& sample : samples) {
      const ImageSurvey survey = survey_image(sample);
      if (survey.low == survey.high) continue;
      if (survey.kind == ImageKind::frame) ++frames;
      if (survey.kind == ImageKind::labels) ++labels;
      if (survey.kind == ImageKind::field) ++fields;
      if (survey.kind != ImageKind::mask) continue;
      ++((sample.array() == survey.low || sample.array() == survey.high).all() ? masks : soft_masks);
    }
  }

  /// Nothing if they are a mixture, such as frames with their masks beside them.
  [[nodiscard]] std::optional<ImageKind> kind() const {
    const auto is_most = [&](Index votes) { return 3 * votes > 2 * (frames + soft_masks + masks + labels + fields); };
    // A page with one label, or a field without a mixed cell, looks like a mask.
    if (labels > 0 && is_most(labels + masks)) return ImageKind::labels;
    if (fields > 0 && is_most(fields + masks)) return ImageKind::field;
    if (frames == 0 && is_most(masks + soft_masks)) return ImageKind::mask;
    if (is_most(frames + soft_masks)) return ImageKind::frame;
    return std::nullopt;
  }

  /// The same for images of different sizes. Those are from no one camera, so soft masks are not taken for its frames.
  [[nodiscard]] std::optional<ImageKind> kind_of_collection() const {
    const bool are_mostly_masks = 3 * (masks + soft_masks) > 2 * (frames + soft_masks + masks + labels + fields);
    return are_mostly_masks && (frames > 0 || soft_masks > labels) ? ImageKind::mask : kind();
  }
};

}  // namespace

void FilmSurvey::add(const Image& frame) {
  constexpr Index most_pixels = Index{1} << 26;  // Of all samples: 256 MB.
  constexpr Index glimpse_step = 3;              // No body that is worth tracing slips through.
  const Index number = frames_++;
  const Index first_size = number == 0 ? frame.size() : spaced_[0].size();
  if (number > 0 && (frame.rows() != spaced_[0].rows() || frame.cols() != spaced_[0].cols())) is_uniform_ = false;

  if (number % stride_ == 0 &&
      std::ssize(spaced_) == std::clamp<Index>(most_pixels / first_size / 2 * 2, 4, most_samples)) {
    for (std::size_t k = 1; 2 * k < spaced_.size(); ++k) spaced_[k] = std::move(spaced_[2 * k]);
    spaced_.resize(spaced_.size() / 2);
    stride_ *= 2;
  }
  if (number % stride_ == 0) spaced_.push_back(frame);
  if (!is_uniform_) return;

  // The event that was filmed may be over between two samples. A change of the whole picture is a cut or a flash.
  Image glimpse = every_nth(frame, glimpse_step);
  if (number > 0) {
    const auto change = (glimpse - glimpse_).array().square();
    const float peak = change.maxCoeff();
    const float total = change.sum();
    if (peak > most_change_ && total < 0.25F * peak * static_cast<float>(glimpse.size())) {
      most_change_ = peak;
      liveliest_ = frame;
      liveliest_frame_ = number;
    }
  }
  glimpse_ = std::move(glimpse);
}

std::vector<const Image*> FilmSurvey::samples() const {
  std::vector<const Image*> all;
  all.reserve(spaced_.size() + 1);
  for (const Image& frame : spaced_) all.push_back(&frame);
  if (liveliest_frame_ % stride_ != 0) all.push_back(&liveliest_);
  return all;
}

FilmTracer::FilmTracer(const FilmSurvey& survey, const TraceOptions& options, bool is_video)
    : asked_(options), decided_(options) {
  constexpr Index least_frames = 3;  // To tell what stays from what moves.
  if (survey.frames() < 2) return;
  std::vector<MatrixViewF> samples;
  samples.reserve(survey.samples().size());
  for (const Image* sample : survey.samples()) {
    samples.push_back(cropped(*sample, options.crop).view);
    if (!(samples.back().array().abs() < 1e12F).all()) return;  // Tracing that frame will name the pixel.
  }
  const KindVotes votes(samples);
  if (!survey.is_uniform()) {  // A collection, and no film.
    if (!options.kind) asked_.kind = votes.kind_of_collection();
    return;
  }
  rows_ = survey.samples()[0]->rows();
  columns_ = survey.samples()[0]->cols();
  if (!options.kind) decided_.kind = is_video && votes.frames + votes.soft_masks > 0 ? ImageKind::frame : votes.kind();
  const bool may_be_camera = decided_.kind == ImageKind::frame || (decided_.kind == ImageKind::mask && !options.kind);
  if (!may_be_camera || survey.frames() < least_frames) return;
  // Masks may be a thresholded film, or an overexposed one. But white on black is how programs mark objects, of which
  // one may well stand still.
  TraceOptions of_scene = options;
  if (decided_.kind == ImageKind::mask) of_scene.level.reset();
  const Scene::Outcome outcome = Scene::of(samples, of_scene);
  is_still_ = outcome.is_still && decided_.kind == ImageKind::frame;
  if (!outcome.scene || (!is_video && !outcome.scene->explains(samples))) return;
  const bool is_marked = votes.soft_masks == 0 && outcome.scene->polarity() == Polarity::bright;
  if (decided_.kind == ImageKind::mask && (is_marked || options.level || outcome.scene->apparatus().bodies() == 0))
    return;
  scene_ = outcome.scene;
}

Tracing FilmTracer::operator()(const Image& frame) const {
  if (frame.rows() != rows_ || frame.cols() != columns_) return trace_image(frame, asked_);
  if (!scene_) return trace_image(frame, decided_);
  const Cropped part = cropped(frame, asked_.crop);
  check_finite(part.view);
  Tracing tracing = scene_->trace(part.view);
  shift(tracing, part.corner);
  return tracing;
}

}  // namespace shrom::geometry
