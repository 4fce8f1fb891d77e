#include "tracing/film/captions.hpp"

#include <shrom/geometry/distances.hpp>
#include <shrom/geometry/overlap.hpp>

#include <algorithm>

namespace shrom::geometry {
namespace {

/// Low blobs that stand side by side.
struct BlobRow {
  Box box;
  Shape blobs;

  [[nodiscard]] double height() const { return box.size().y(); }
};

std::vector<BlobRow> rows_in(const Shape& frame, const Box& view) {
  const double tallest = std::max(20.0, view.size().y() / 12);
  std::vector<BlobRow> blobs;
  for (Index b = 0; b < frame.bodies(); ++b) {
    const Box box = bounds(frame.body(b));
    const bool is_cut = (box.low.array() <= view.low.array() || box.high.array() >= view.high.array()).any();
    if (box.size().y() <= tallest && !is_cut) blobs.push_back({box, Shape(frame.body(b))});
  }
  std::ranges::sort(blobs, {}, [](const BlobRow& blob) { return blob.box.low.x(); });
  std::vector<BlobRow> rows;
  for (BlobRow& blob : blobs) {
    const auto row = std::ranges::find_if(rows, [&](const BlobRow& left) {
      const double height = std::max(left.height(), blob.height());
      const bool is_level = left.box.with(blob.box).size().y() < 1.3 * height;  // With room for a descender.
      return is_level && blob.box.low.x() - left.box.high.x() < 2 * height;
    });
    if (row == rows.end()) {
      rows.push_back(std::move(blob));
    } else {
      row->box = row->box.with(blob.box);
      row->blobs.add_bodies(blob.blobs);
    }
  }
  return rows;
}

/// A drop is convex, and a jet is symmetric about its axis. Many letters are neither.
bool looks_like_a_letter(OutlineView blob) {
  constexpr double most_solidity = 0.9;
  constexpr double most_symmetry = 0.7;
  const Shape upright(blob);
  const Box box = bounds(blob);
  Shape flipped = upright;
  for (Point& point : flipped.points) point.y() = box.low.y() + box.high.y() - point.y();
  return solidity(upright) < most_solidity && iou(upright, flipped) < most_symmetry;
}

/// Whether the row is long, and such letters of about its height take a fifth of its length.
bool looks_written(const BlobRow& row) {
  constexpr double shortest = 2;  // Heights.
  if (row.blobs.bodies() < 3 || row.box.size().x() < shortest * row.height()) return false;
  double all = 0.0;
  double letters = 0.0;
  for (Index b = 0; b < row.blobs.bodies(); ++b) {
    const Point size = bounds(row.blobs.body(b)).size();
    all += size.x();
    if (2 * size.y() > row.height() && looks_like_a_letter(row.blobs.body(b))) letters += size.x();
  }
  return 5 * letters > all;
}

}  // namespace

std::vector<Box> find_captions(std::span<const Shape> frames, const Box& view) {
  constexpr double steady = 1.0;  // Pixels by which the top and the foot of a line may differ between frames.
  std::vector<Box> written;
  std::vector<Box> captions;
  for (const Shape& frame : frames) {
    const Index earlier = std::ssize(written);
    for (const BlobRow& row : rows_in(frame, view)) {
      if (!looks_written(row)) continue;
      const auto is_same_line = [&](const Box& other) {
        const Point miss = (other.low - row.box.low).cwiseAbs().cwiseMax((other.high - row.box.high).cwiseAbs());
        return miss.y() <= steady && miss.x() <= row.height();
      };
      const Point margin = row.height() * Point(1.5, 0.35);  // For a further digit, and for a comma.
      if (std::any_of(written.begin(), written.begin() + earlier, is_same_line)) {
        captions.push_back({row.box.low - margin, row.box.high + margin});
      }
      written.push_back(row.box);
    }
  }
  return captions;
}

}  // namespace shrom::geometry
