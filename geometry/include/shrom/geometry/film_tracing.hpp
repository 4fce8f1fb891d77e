#pragma once

// Traces the frames of a film together. A survey watches them once, and a tracer then takes them one by one.
// docs/importing.md, "Films", gives the method.

#include <shrom/geometry/tracing.hpp>

namespace shrom::geometry {

/// Keeps a few dozen frames from all through a film, however long it is.
class FilmSurvey {
 public:
  /// A survey never keeps more evenly spaced frames than this, so a caller who can choose need not show it more.
  static constexpr Index most_samples = 24;

  void add(const Image& frame);

  [[nodiscard]] Index frames() const { return frames_; }
  /// Whether all frames so far have one size.
  [[nodiscard]] bool is_uniform() const { return is_uniform_; }
  /// Evenly spaced frames from the first on, and then that in which most happened.
  [[nodiscard]] std::vector<const Image*> samples() const;

 private:
  void keep_if_due(const Image& frame, Index number);
  void keep_if_most_changed(const Image& frame, Index number);

  Index frames_ = 0;               // How many were added.
  bool is_uniform_ = true;         // Whether they all have one size.
  Index stride_ = 1;               // Every stride_-th frame is kept.
  std::vector<Image> spaced_;      // Those frames.
  Image thumbnail_;                // A subsample of the frame before.
  Image most_changed_;             // The frame in which a pixel changed most from the frame before.
  Index most_changed_number_ = 0;  // Its position in the film.
  float most_change_ = 0.0F;       // The square of that change.
};

class Scene;

/// What holds for all frames of a film: the kind of image and, if a camera watched one scene, its light and apparatus.
class FilmTracer {
 public:
  /// A video is from a camera, even if it is as black and white as a mask. Throws as trace_image does.
  FilmTracer(const FilmSurvey& survey, const TraceOptions& options, bool is_video = false);

  /// Whether they are camera frames in which nothing was seen to move.
  [[nodiscard]] bool is_still() const { return is_still_; }

  /// Any number of threads may call this. An image of another size is traced by itself.
  [[nodiscard]] Tracing operator()(const Image& frame) const;

 private:
  TraceOptions asked_;                  // The caller's options, for images that are traced by themselves.
  TraceOptions decided_;                // The same with the film's kind of image filled in.
  Index rows_ = 0;                      // The height of the film's frames, or 0 if the images are no film.
  Index columns_ = 0;                   // Their width.
  bool is_still_ = false;               // See is_still().
  std::shared_ptr<const Scene> scene_;  // Null unless a camera watched one scene.
};

}  // namespace shrom::geometry
