#include "tracing/film/captions.hpp"

#include <shrom/geometry/distances.hpp>
#include <shrom/geometry/overlap.hpp>

#include <algorithm>

namespace shrom::geometry {
namespace {

/// Low blobs that stand side by side.
struct BlobRow {
  Box box;      ///< Around all of them.
  Shape blobs;  ///< Their outlines.

  [[nodiscard]] double height() const { return box.size().y(); }
};

/// The blobs that are low enough to be letters and clear of the border, from left to right, each as a row by itself.
std::vector<BlobRow> low_blobs(const Shape& frame, const Box& view) {
  constexpr double tallest_letter = 20.0;  // Pixels, in a small frame.
  constexpr double lines_a_frame = 12;     // In a large frame, lettering grows with the height.
  const double tallest = std::max(tallest_letter, view.size().y() / lines_a_frame);
  std::vector<BlobRow> blobs;
  for (Index b = 0; b < frame.bodies(); ++b) {
    const Box box = bounds(frame.body(b));
    const bool is_cut = (box.low.array() <= view.low.array() || box.high.array() >= view.high.array()).any();
    if (box.size().y() <= tallest && !is_cut) blobs.push_back({box, Shape(frame.body(b))});
  }
  std::ranges::sort(blobs, {}, [](const BlobRow& blob) { return blob.box.low.x(); });
  return blobs;
}

/// Whether a blob is level with a row to its left, and near enough to be the next letter.
bool continues_row(const BlobRow& row, const BlobRow& blob) {
  constexpr double most_joint_height = 1.3;  // In heights of the taller one. It leaves room for a descender.
  constexpr double widest_space = 2;         // In heights. It spans the space between two words.
  const double height = std::max(row.height(), blob.height());
  const bool is_level = row.box.with(blob.box).size().y() < most_joint_height * height;
  return is_level && blob.box.low.x() - row.box.high.x() < widest_space * height;
}

std::vector<BlobRow> rows_in(const Shape& frame, const Box& view) {
  std::vector<BlobRow> rows;
  for (BlobRow& blob : low_blobs(frame, view)) {
    const auto row = std::ranges::find_if(rows, [&](const BlobRow& left) { return continues_row(left, blob); });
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
  constexpr double most_solidity = 0.9;  // A convex blob has 1.
  constexpr double most_symmetry = 0.7;  // The overlap with its mirror image. A symmetric blob has 1.
  const Shape upright(blob);
  const Box box = bounds(blob);
  Shape flipped = upright;
  for (Point& point : flipped.points) point.y() = box.low.y() + box.high.y() - point.y();
  return solidity(upright) < most_solidity && iou(upright, flipped) < most_symmetry;
}

/// Whether the row is long, and such letters of about its height take a fifth of its length.
bool looks_written(const BlobRow& row) {
  constexpr double shortest = 2;     // Heights.
  constexpr Index fewest_blobs = 3;  // Two may well be a drop and its satellite.
  if (row.blobs.bodies() < fewest_blobs || row.box.size().x() < shortest * row.height()) return false;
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
