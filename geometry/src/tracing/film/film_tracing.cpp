#include <shrom/geometry/film_tracing.hpp>

#include "tracing/film/scene.hpp"
#include "tracing/image_filters.hpp"
#include "tracing/image_survey.hpp"
#include "tracing/verdicts.hpp"

#include <algorithm>
#include <cassert>

namespace shrom::geometry {
namespace {

/// What the samples of a film look like, each by itself.
struct KindVotes {
  Index frames = 0;      // Camera frames.
  Index soft_masks = 0;  // Black and white with greys between: an overexposed frame, or a compressed mask.
  Index masks = 0;       // Masks of just two values.
  Index labels = 0;      // Label images.
  Index fields = 0;      // Volume fractions and level sets.

  explicit KindVotes(std::span<const MatrixViewF> samples) {
    for (const MatrixViewF& sample : samples) {
      const ImageSurvey survey = survey_image(sample);
      if (survey.low == survey.high) continue;
      if (survey.kind == ImageKind::frame) ++frames;
      if (survey.kind == ImageKind::labels) ++labels;
      if (survey.kind == ImageKind::field) ++fields;
      if (survey.kind != ImageKind::mask) continue;
      const bool has_two_values = (sample.array() == survey.low || sample.array() == survey.high).all();
      if (has_two_values) {
        ++masks;
      } else {
        ++soft_masks;
      }
    }
  }

  /// Whether so many votes are over two thirds of all.
  [[nodiscard]] bool is_most(Index votes) const {
    return 3 * votes > 2 * (frames + soft_masks + masks + labels + fields);
  }

  /// Nothing if they are a mixture, such as frames with their masks beside them.
  [[nodiscard]] std::optional<ImageKind> kind() const {
    // A page with one label, or a field without a mixed cell, looks like a mask.
    if (labels > 0 && is_most(labels + masks)) return ImageKind::labels;
    if (fields > 0 && is_most(fields + masks)) return ImageKind::field;
    if (frames == 0 && is_most(masks + soft_masks)) return ImageKind::mask;
    if (is_most(frames + soft_masks)) return ImageKind::frame;
    return std::nullopt;
  }

  /// The same for images of different sizes. Those are from no one camera, so soft masks are not taken for its frames.
  [[nodiscard]] std::optional<ImageKind> kind_of_collection() const {
    if (is_most(masks + soft_masks) && (frames > 0 || soft_masks > labels)) return ImageKind::mask;
    return kind();
  }
};

/// The survey's samples within the crop. Empty if a value is not finite, or so large that its square may not be.
std::vector<MatrixViewF> cropped_samples(const FilmSurvey& survey, const TraceOptions& options) {
  constexpr float largest_value = 1e12F;
  std::vector<MatrixViewF> samples;
  samples.reserve(survey.samples().size());
  for (const Image* sample : survey.samples()) {
    samples.push_back(cropped(*sample, options.crop).view);
    if (!(samples.back().array().abs() < largest_value).all()) return {};
  }
  return samples;
}

/// Whether masks are better traced as a scene. They may be a thresholded film, or an overexposed one, and then the
/// apparatus has to go. But white on black is how programs mark objects, of which one may well stand still.
bool masks_show_apparatus(const Scene& scene, const KindVotes& votes, const TraceOptions& options) {
  const bool is_marked = votes.soft_masks == 0 && scene.polarity() == Polarity::bright;
  return !is_marked && !options.level && scene.apparatus().bodies() > 0;
}

}  // namespace

void FilmSurvey::add(const Image& frame) {
  const Index number = frames_;
  ++frames_;
  if (number > 0 && (frame.rows() != spaced_[0].rows() || frame.cols() != spaced_[0].cols())) is_uniform_ = false;
  keep_if_due(frame, number);
  if (is_uniform_) keep_if_most_changed(frame, number);
}

/// Keeps every stride_-th frame. When there is no room for it, every other sample goes and the stride doubles.
void FilmSurvey::keep_if_due(const Image& frame, Index number) {
  constexpr Index most_pixels = Index{1} << 26;  // Of all samples: 256 MB.
  constexpr Index least_samples = 4;             // However large the frames are, so that halving leaves two.
  if (number % stride_ != 0) return;
  const Index first_size = number == 0 ? frame.size() : spaced_[0].size();
  const Index room = std::clamp(most_pixels / first_size / 2 * 2, least_samples, most_samples);  // An even number.
  if (std::ssize(spaced_) == room) {
    for (std::size_t k = 1; 2 * k < spaced_.size(); ++k) spaced_[k] = std::move(spaced_[2 * k]);
    spaced_.resize(spaced_.size() / 2);
    stride_ *= 2;
  }
  assert(number % stride_ == 0);
  spaced_.push_back(frame);
}

/// The event that was filmed may be over between two samples, so the frame with the sharpest change is kept as well.
void FilmSurvey::keep_if_most_changed(const Image& frame, Index number) {
  constexpr Index thumbnail_step = 3;          // Pixels. No body that is worth tracing slips through.
  constexpr float most_changed_share = 0.25F;  // A change of more of the picture is a cut or a flash.
  Image thumbnail = every_nth(frame, thumbnail_step);
  if (number > 0) {
    const auto change = (thumbnail - thumbnail_).array().square();
    const float peak = change.maxCoeff();
    const float total = change.sum();
    const bool is_local = total < most_changed_share * peak * static_cast<float>(thumbnail.size());
    if (peak > most_change_ && is_local) {
      most_change_ = peak;
      most_changed_ = frame;
      most_changed_number_ = number;
    }
  }
  thumbnail_ = std::move(thumbnail);
}

std::vector<const Image*> FilmSurvey::samples() const {
  std::vector<const Image*> all;
  all.reserve(spaced_.size() + 1);
  for (const Image& frame : spaced_) all.push_back(&frame);
  if (most_changed_number_ % stride_ != 0) all.push_back(&most_changed_);
  return all;
}

FilmTracer::FilmTracer(const FilmSurvey& survey, const TraceOptions& options, bool is_video)
    : asked_(options), decided_(options) {
  constexpr Index least_frames = 3;  // To tell what stays from what moves.
  if (survey.frames() < 2) return;
  const std::vector<MatrixViewF> samples = cropped_samples(survey, options);
  if (samples.empty()) return;  // Tracing the bad frame will name the pixel.
  const KindVotes votes(samples);
  if (!survey.is_uniform()) {  // A collection, and no film.
    if (!options.kind) asked_.kind = votes.kind_of_collection();
    return;
  }
  rows_ = survey.samples()[0]->rows();
  columns_ = survey.samples()[0]->cols();
  const bool is_camera_video = is_video && votes.frames + votes.soft_masks > 0;
  if (!options.kind) decided_.kind = is_camera_video ? ImageKind::frame : votes.kind();
  const bool may_be_camera = decided_.kind == ImageKind::frame || (decided_.kind == ImageKind::mask && !options.kind);
  if (!may_be_camera || survey.frames() < least_frames) return;

  TraceOptions of_scene = options;
  if (decided_.kind == ImageKind::mask) of_scene.level.reset();
  const Scene::Outcome outcome = Scene::of(samples, of_scene);
  is_still_ = outcome.is_still && decided_.kind == ImageKind::frame;
  if (!outcome.scene || (!is_video && !outcome.scene->explains(samples))) return;
  if (decided_.kind == ImageKind::mask && !masks_show_apparatus(*outcome.scene, votes, options)) return;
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
