#include "formats.hpp"
#include "grey_page.hpp"
#include "stack_description.hpp"

#include <tiffio.h>

#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <mutex>

namespace shrom::formats {
namespace {

thread_local std::array<char, 256> tiff_failure{};

void check_tiff(bool succeeded) { require(succeeded, "the TIFF is damaged or truncated: ", tiff_failure.data()); }

/// The value of a tag, or zero.
template <class T>
T tiff_tag(TIFF* tiff, ttag_t tag) {
  T value{};
  TIFFGetFieldDefaulted(tiff, tag, &value);
  return value;
}

StackDescription describe_stack(TIFF* tiff) {
  const char* const text = tiff_tag<const char*>(tiff, TIFFTAG_IMAGEDESCRIPTION);
  const Index pixels = Index{tiff_tag<std::uint32_t>(tiff, TIFFTAG_IMAGEWIDTH)} *
                       tiff_tag<std::uint32_t>(tiff, TIFFTAG_IMAGELENGTH) % geometry::max_pixels;
  return {text == nullptr ? "" : text, pixels * tiff_tag<std::uint16_t>(tiff, TIFFTAG_SAMPLESPERPIXEL)};
}

/// A pixel's width over its height; NaN if that is not stated.
double pixel_aspect(TIFF* tiff) {
  return static_cast<double>(tiff_tag<float>(tiff, TIFFTAG_YRESOLUTION)) / tiff_tag<float>(tiff, TIFFTAG_XRESOLUTION);
}

/// Throws InputError unless a pixel is grey or RGB, with alpha at most.
void check_channels(TIFF* tiff, int channels, int colours, bool jpeg) {
  std::uint16_t extras = 0;
  const std::uint16_t* meanings = nullptr;
  TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &extras, &meanings);
  const bool has_alpha = extras == 1 && meanings[0] != EXTRASAMPLE_UNSPECIFIED;
  const bool is_rgb = (colours == PHOTOMETRIC_RGB || jpeg) && (channels == 3 || channels == 4);
  const bool is_grey = colours <= PHOTOMETRIC_PALETTE && channels == (has_alpha ? 2 : 1);
  const bool interleaved = channels == 1 || tiff_tag<std::uint16_t>(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG;
  require((is_rgb || is_grey) && interleaved, "the TIFF has ", channels,
          " channels that are neither grey with alpha nor ",
          "interleaved RGB; save one channel (in tifffile, with photometric='minisblack')");
}

/// Turns the first samples of a row of bytes into floats.
using SampleReader = std::function<void(const unsigned char*, std::span<float>)>;

template <class Sample>
void read_samples(const unsigned char* bytes, std::span<float> out) {
  for (std::size_t i = 0; i < out.size(); ++i) {
    Sample sample;
    std::memcpy(&sample, bytes + i * sizeof sample, sizeof sample);
    out[i] = static_cast<float>(sample);
  }
}

/// Samples that do not fill whole bytes follow one another without a gap, with the highest bit first.
void read_packed(const unsigned char* bytes, int bits, std::span<float> out) {
  std::uint32_t window = 0;
  int held = 0;
  for (float& sample : out) {
    for (; held < bits; held += 8) window = window << 8 | *bytes++;
    held -= bits;
    sample = static_cast<float>(window >> held & ((1U << bits) - 1));
  }
}

SampleReader sample_reader(int format, int bits) {
  const bool is_signed = format == SAMPLEFORMAT_INT;
  if (format == SAMPLEFORMAT_IEEEFP) {
    if (bits == 32) return read_samples<float>;
    if (bits == 64) return read_samples<double>;
  } else if (is_signed || format == SAMPLEFORMAT_UINT) {
    if (bits > 0 && bits < 16 && bits != 8) {
      return [bits](const unsigned char* bytes, std::span<float> out) { read_packed(bytes, bits, out); };
    }
    if (bits == 8) return is_signed ? read_samples<std::int8_t> : read_samples<std::uint8_t>;
    if (bits == 16) return is_signed ? read_samples<std::int16_t> : read_samples<std::uint16_t>;
    if (bits == 32) return is_signed ? read_samples<std::int32_t> : read_samples<std::uint32_t>;
    if (bits == 64) return is_signed ? read_samples<std::int64_t> : read_samples<std::uint64_t>;
  }
  refuse("the TIFF has ", bits, "-bit samples of a kind that cannot be read; save it with 8 or 16 bits");
}

/// A page is stored in tiles, or in strips, which are tiles as wide as the page. A palette's indices are taken as they
/// are: they are the labels or grey values that the palette merely colours.
GreyPage read_tiff_page(TIFF* tiff) {
  const Index width = tiff_tag<std::uint32_t>(tiff, TIFFTAG_IMAGEWIDTH);
  const Index height = tiff_tag<std::uint32_t>(tiff, TIFFTAG_IMAGELENGTH);
  const int channels = tiff_tag<std::uint16_t>(tiff, TIFFTAG_SAMPLESPERPIXEL);
  const int bits = tiff_tag<std::uint16_t>(tiff, TIFFTAG_BITSPERSAMPLE);
  const int colours = tiff_tag<std::uint16_t>(tiff, TIFFTAG_PHOTOMETRIC);
  const bool jpeg = tiff_tag<std::uint16_t>(tiff, TIFFTAG_COMPRESSION) == COMPRESSION_JPEG;
  if (jpeg) TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
  check_channels(tiff, channels, colours, jpeg);
  const SampleReader read_row = sample_reader(tiff_tag<std::uint16_t>(tiff, TIFFTAG_SAMPLEFORMAT), bits);
  GreyPage page(height, width, channels);

  const bool tiled = TIFFIsTiled(tiff) != 0;
  const Index tile_width = tiled ? tiff_tag<std::uint32_t>(tiff, TIFFTAG_TILEWIDTH) : width;
  const Index tile_height = tiled ? tiff_tag<std::uint32_t>(tiff, TIFFTAG_TILELENGTH)
                                  : std::min<Index>(height, tiff_tag<std::uint32_t>(tiff, TIFFTAG_ROWSPERSTRIP));
  geometry::check_image_size(tile_height, tile_width);
  MatrixOf<unsigned char> tile(tile_height, (tile_width * channels * bits + 7) / 8);
  std::vector<float> samples(tile_width * channels);
  for (Index top = 0; top < height; top += tile_height) {
    for (Index left = 0; left < width; left += tile_width) {
      const Index rows = std::min(tile_height, height - top);
      const tmsize_t got =
          tiled ? TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, left, top, 0, 0), tile.data(), tile.size())
                : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, top, 0), tile.data(), tile.size());
      check_tiff(got >= rows * tile.cols());
      for (Index y = 0; y < rows; ++y) {
        read_row(&tile(y, 0), samples);
        page.set(top + y, left, samples.data(), std::min(tile_width, width - left));
      }
    }
  }
  // A table that shows zero as white changes no label. A photograph means what it shows.
  if (colours == PHOTOMETRIC_MINISWHITE && bits > 1 && bits <= 16 && !page.is_flat()) {
    page.grey() = static_cast<float>((1 << bits) - 1) - page.grey().array();
  }
  return page;
}

}  // namespace

void decode_tiff(const std::filesystem::path& path, const io::PageSink& sink) {
  static std::once_flag handlers_set;
  std::call_once(handlers_set, [] {
    TIFFSetWarningHandler(nullptr);
    TIFFSetErrorHandler([](const char*, const char* format, std::va_list values) {
      std::vsnprintf(tiff_failure.data(), tiff_failure.size(), format, values);
    });
  });
  tiff_failure = {};
  const std::unique_ptr<TIFF, decltype(&TIFFClose)> file(TIFFOpen(path.c_str(), "rm"), TIFFClose);
  TIFF* const tiff = file.get();
  check_tiff(tiff != nullptr);
  const StackDescription stack = describe_stack(tiff);
  stack.check_is_film();
  const Index promised = stack.is_whole ? stack.times : 1;
  for (Index pages = 1;; ++pages) {
    const bool thumbnail = (tiff_tag<std::uint32_t>(tiff, TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) != 0;
    if (!thumbnail) sink(read_tiff_page(tiff).finish(pixel_aspect(tiff)));
    if (TIFFLastDirectory(tiff) != 0) {
      return require(pages >= promised, "it lists only ", pages, " of its ", promised,
                     " pages; save it as BigTIFF, with a directory for each");
    }
    check_tiff(TIFFReadDirectory(tiff) != 0);
  }
}

}  // namespace shrom::formats
