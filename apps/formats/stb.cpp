#include "formats.hpp"
#include "grey_page.hpp"

#include <stb_image.h>

#include <climits>

namespace shrom::formats {
namespace {

template <class Sample>
using StbPixels = std::unique_ptr<Sample[], decltype(&stbi_image_free)>;

/// Hands a file to stb, which makes up zeros past its end, and notes whether it asked for more than there is.
struct StbInput {
  std::string_view rest;
  bool truncated = false;
};

constexpr stbi_io_callbacks stb_callbacks{
    .read =
        [](void* self, char* out, int wanted) {
          auto& input = *static_cast<StbInput*>(self);
          const auto given = static_cast<int>(input.rest.copy(out, wanted));
          input.rest.remove_prefix(given);
          constexpr int read_ahead = 128;
          input.truncated |= given < wanted && (given == 0 || wanted != read_ahead);
          return given;
        },
    .skip =
        [](void* self, int count) {
          std::string_view& rest = static_cast<StbInput*>(self)->rest;
          rest.remove_prefix(std::min<std::size_t>(count, rest.size()));
        },
    .eof = [](void* self) { return static_cast<StbInput*>(self)->rest.empty() ? 1 : 0; }};

/// Some releases of stb leave the 16-bit samples of a PGM in the file's byte order.
bool stb_leaves_bytes_swapped() {
  constexpr stbi_uc one[] = {'P', '5', ' ', '1', ' ', '1', ' ', '9', '9', '9', ' ', 0, 1};
  int unused = 0;
  const StbPixels<stbi_us> pixel(stbi_load_16_from_memory(one, sizeof one, &unused, &unused, &unused, 0),
                                 stbi_image_free);
  return pixel != nullptr && pixel[0] != 1;
}

template <class Sample, class Load>
GreyPage load_page(std::string_view bytes, const Load& load) {
  StbInput input{bytes};
  int width = 0;
  int height = 0;
  int channels = 0;
  const StbPixels<Sample> pixels(load(&stb_callbacks, &input, &width, &height, &channels, 0), stbi_image_free);
  require(!input.truncated, "the image is truncated");
  require(pixels != nullptr, "the image is damaged, or compressed in a way that cannot be read; save it as PNG");
  const Index row = Index{width} * channels;
  if (sizeof(Sample) == 2 && stb_leaves_bytes_swapped()) {
    for (Sample& sample : std::span(pixels.get(), height * row)) sample = sample >> 8 | sample << 8;
  }
  GreyPage page(height, width, channels);
  for (Index y = 0; y < height; ++y) page.set(y, 0, pixels.get() + y * row, width);
  return page;
}

}  // namespace

void decode_bitmap(const std::filesystem::path& path, const io::PageSink& sink) {
  const std::string bytes = io::read_file(path);
  const auto* const data = reinterpret_cast<const stbi_uc*>(bytes.data());
  const auto size = static_cast<int>(std::min<std::size_t>(bytes.size(), INT_MAX));
  int width = 0;
  int height = 0;
  require(stbi_info_from_memory(data, size, &width, &height, nullptr) != 0,
          "the image is damaged, or compressed in a way that cannot be read; save it as PNG");
  geometry::check_image_size(std::abs(Index{height}), width);
  require(std::abs(Index{height}) * width <= 8 * std::ssize(bytes), "the image is truncated");
  GreyPage page = stbi_is_16_bit_from_memory(data, size) != 0 ? load_page<stbi_us>(bytes, stbi_load_16_from_callbacks)
                                                              : load_page<stbi_uc>(bytes, stbi_load_from_callbacks);
  sink(page.finish());
}

}  // namespace shrom::formats
