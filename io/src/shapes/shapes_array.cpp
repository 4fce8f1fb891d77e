#include "shapes/formats.hpp"
#include "shapes/text/point_lists.hpp"

#include <array>
#include <cstring>

namespace shrom::io {
namespace {

/// Outlines of `length` points each. Rows of NaN at an outline's end are padding.
Shapes read_stacked_outlines(ArrayReader& array, Index length) {
  require(length <= geometry::max_points, "an outline has ", length, " points, and the limit is ",
          geometry::max_points);
  Shapes shapes;
  shapes.points.resize(array.size() / 2);
  array.read(reinterpret_cast<double*>(shapes.points.data()));
  Index kept = 0;
  for (Index first = 0; first < std::ssize(shapes.points); first += length) {
    Index end = first + length;
    while (end > first + 3 && shapes.points[end - 1].array().isNaN().all()) --end;
    for (Index i = first; i < end; ++i) shapes.points[kept++] = shapes.points[i];
    shapes.shape_offsets.push_back(std::ssize(shapes.contour_offsets));
    shapes.contour_offsets.push_back(kept);
  }
  shapes.points.resize(kept);
  return shapes;
}

/// Whether the array has the shape (H, W) or (T, H, W) of images. Throws InputError if they are too large.
bool holds_images(const ArrayReader& array) {
  const std::vector<Index>& extent = array.shape();
  if (array.holds_text() || array.size() == 0 || extent.size() < 2 || extent.size() > 3) return false;
  if (std::min(extent.end()[-2], extent.back()) < 5) return false;
  geometry::check_image_size(extent.end()[-2], extent.back());
  return true;
}

/// Copies blocks of a fixed length through the stack, since only those do compilers turn into vector instructions.
void widen_bytes(std::span<const char> bytes, float* values) {
  std::array<std::uint8_t, 64> block{};
  std::size_t first = 0;
  for (; first + block.size() <= bytes.size(); first += block.size()) {
    std::memcpy(block.data(), &bytes[first], block.size());
    for (std::size_t i = 0; i < block.size(); ++i) values[first + i] = block[i];
  }
  for (; first < bytes.size(); ++first) values[first] = static_cast<std::uint8_t>(bytes[first]);
}

}  // namespace

std::optional<Pages> streamed_pages(const std::filesystem::path& path, const ArrayReader& array) {
  if (!array.holds_plain_bytes() || !holds_images(array)) return std::nullopt;
  const Index height = array.shape().end()[-2];
  const Index width = array.shape().back();
  return Pages{[path, height, width, size = array.size()](const PageSink& sink) {
    const InputFile file(path);
    require(file.size() > size, "it was cut short while it was read");
    const ByteSource source = file.from(file.size() - size);
    std::vector<char> bytes(height * width);
    geometry::Image page(height, width);
    for (Index first = 0; first < size; first += page.size()) {
      source(bytes);
      widen_bytes(bytes, page.data());
      sink(page);
    }
  }};
}

std::optional<Pages> array_pages(ArrayReader& array) {
  if (!holds_images(array)) return std::nullopt;
  const Index height = array.shape().end()[-2];
  const Index width = array.shape().back();
  return Pages{[height, width, pixels = array.values<float>()](const PageSink& sink) {
    const PageSink filling = filling_missing(sink);
    for (Index first = 0; first < std::ssize(pixels); first += height * width) {
      filling(Eigen::Map<const geometry::Image>(&pixels[first], height, width));
    }
  }};
}

Shapes read_array_shapes(ArrayReader& array, Reading& reading) {
  if (const std::optional<Pages> pages = array_pages(array)) return read_image_shapes(*pages, reading);
  const std::vector<Index>& extent = array.shape();
  const std::size_t rank = extent.size();
  if (array.holds_text() || array.size() == 0 || rank < 2 || rank > 3 || extent.back() != 2) {
    no_shapes("its shape ", array.shape_text(),
              " is neither outlines, (N, 2) or (S, N, 2), nor images, (H, W) or (T, H, W)");
  }
  // OpenCV gives one contour the shape (N, 1, 2).
  Shapes shapes = read_stacked_outlines(array, extent[rank - 2] == 1 ? extent[0] : extent[rank - 2]);
  put_in_order(shapes, Lists::one_shape_each, reading);
  return shapes;
}

}  // namespace shrom::io
