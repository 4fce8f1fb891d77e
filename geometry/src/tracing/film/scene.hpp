#pragma once

#include "tracing/film/apparatus.hpp"
#include "tracing/film/lighting.hpp"

#pragma GCC visibility push(hidden)
namespace shrom::geometry {

/// What a camera sees in all frames of a film: the light, and the apparatus.
class Scene {
 public:
  struct Outcome {
    std::shared_ptr<const Scene> scene;  ///< Null unless the samples show one scene, in which something moves.
    bool is_still = false;               ///< They show one, and nothing moves.
  };
  [[nodiscard]] static Outcome of(std::span<const MatrixViewF> samples, const TraceOptions& options);

  Scene(Lighting lighting, const TraceOptions& options);

  [[nodiscard]] Polarity polarity() const { return lighting_.polarity; }
  [[nodiscard]] const Shape& apparatus() const { return outlines_; }

  /// Whether most of what changes in these frames is in focus. If not, it is the light or the apparatus that has moved.
  [[nodiscard]] bool explains(std::span<const MatrixViewF> frames) const;

  /// The liquid in one frame.
  [[nodiscard]] Tracing trace(const MatrixViewF& frame) const;

 private:
  [[nodiscard]] bool stands_still(const Point& point) const;
  void look_behind(const Mask& marks);
  void find_lettering(const Shape& marks);
  /// Positive in the liquid.
  [[nodiscard]] Image depth(Image brightness) const;
  void mark_contact(TracedBody& body) const;

  Lighting lighting_;                            // Without its frames, once the scene is built.
  TraceOptions options_;                         // The caller's.
  Mask solid_;                                   // The pixels at which liquid ends.
  Shape outlines_;                               // Of the solids and the marks.
  Image threshold_;                              // A pixel that is darker is liquid.
  std::vector<std::pair<Index, Index>> hidden_;  // A pixel behind a mark, and the neighbour that stands in for it.
  std::vector<Box> captions_;                    // A body within one of these is lettering.
};

}  // namespace shrom::geometry
#pragma GCC visibility pop
