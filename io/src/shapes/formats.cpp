#include "shapes/formats.hpp"

#include <algorithm>

namespace shrom::io {
namespace {

using namespace std::string_view_literals;

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

template <class Decoder>
const Decoder& installed(const Decoder& decoder, std::string_view format, std::string_view package) {
  require(bool(decoder), "reading ", format, " needs an optional library: install ", package,
          " (or your system's equivalent), and build the command again");
  return decoder;
}

/// The decoder for a file that begins so, if it is an image.
const ImageDecoder* image_decoder(std::string_view head, const Decoders& decoders) {
  if (head.starts_with("\x89PNG")) return &installed(decoders.png, "PNG", "libpng-dev");
  if (head.starts_with("\xff\xd8\xff")) return &installed(decoders.jpeg, "JPEG", "libjpeg-dev");
  if (is_among(head.substr(0, 4), {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv})) {
    return &installed(decoders.tiff, "TIFF", "libtiff-dev");
  }
  const bool bmp = head.starts_with("BM") && head.substr(0, 16).find('\0') != std::string_view::npos;
  if (bmp || is_among(head.substr(0, 3), {"P5\n", "P5 ", "P5\r", "P6\n", "P6 ", "P6\r"})) {
    return &installed(decoders.bitmap, "BMP and PGM", "libstb-dev");
  }
  return nullptr;
}

/// By its first bytes, or else by its name, so that a damaged one is refused as a video.
bool is_video(std::string_view head, std::string_view extension) {
  const auto has_at = [&](std::size_t at, std::string_view mark) {
    return head.substr(std::min(at, head.size())).starts_with(mark);
  };
  if (head.starts_with("\x89PNG")) return head.find("acTL") < head.find("IDAT");  // It is animated.
  if (head.starts_with("GIF87a") || head.starts_with("GIF89a") || (head.starts_with("RIFF") && has_at(8, "AVI ")))
    return true;
  return is_among(extension, {".mp4", ".m4v", ".mov", ".avi", ".gif", ".cine", ".mkv", ".webm"}) ||
         (extension.empty() && has_at(4, "ftyp"));
}

/// Enough to tell the format by.
std::string head_of(const InputFile& file) { return take(file.from(0), std::min<Index>(file.size(), 8192)); }

/// Its signature may stand behind a block of the user's own, of 512 bytes or a power of two more.
bool is_hdf5(const InputFile& file) {
  constexpr std::string_view signature = "\x89HDF";
  for (Index at = 0; at + std::ssize(signature) <= file.size(); at = std::max<Index>(512, 2 * at)) {
    if (take(file.from(at), std::ssize(signature)) == signature) return true;
  }
  return false;
}

Shapes read_text_shapes(Reading& reading) {
  const std::string extension = extension_of(reading.path);
  const bool usual = is_among(extension, {".csv", ".tsv", ".txt", ".dat", ".wkt", ".xy", ".pts", ".out", ".gnu"});
  if (reading.in_folder && !usual && !extension.empty()) no_shapes("it is of a type that holds no shapes");
  const std::string bytes = read_file(reading.path);
  if (!usual && bytes.substr(0, 4096).find('\0') != std::string::npos) {
    no_shapes("it is not in a format that holds shapes; save a spreadsheet as CSV, and a video as MP4 or AVI");
  }
  const std::string_view content = text_content(bytes);
  if (trim(content).empty()) no_shapes("the file is empty");
  if (auto shapes = read_wkt(content, reading)) return std::move(*shapes);
  if (auto shapes = read_outline_lines(content, reading)) return std::move(*shapes);
  if (auto shapes = read_airfoil(content, reading)) return std::move(*shapes);
  return read_table_shapes(content, reading);
}

}  // namespace

std::optional<Pages> pages_of(const Reading& reading) {
  std::error_code error;
  if (is_other(reading.path, error)) return std::nullopt;
  const InputFile file(reading.path);
  const std::string head = head_of(file);
  const Decoders& decoders = reading.options->decoders;
  if (head.starts_with("\x93NUMPY")) {
    ArrayReader array(file.from(0), file.size());
    if (std::optional<Pages> pages = streamed_pages(reading.path, array)) return pages;
    return array_pages(array);
  }
  const bool video = !head.empty() && is_video(head, extension_of(reading.path));
  const ImageDecoder* const decode =
      video ? &installed(decoders.video, "video", "libavformat-dev and libswscale-dev") : image_decoder(head, decoders);
  if (decode == nullptr) return std::nullopt;
  const bool may_lack_data = decode == &decoders.tiff;  // The others hold no negative or fractional numbers.
  return Pages{
      [=, &reading](const PageSink& sink) { (*decode)(reading.path, may_lack_data ? filling_missing(sink) : sink); },
      video};
}

Shapes read_any_format(Reading& reading) {
  std::error_code error;
  if (is_other(reading.path, error)) return read_text_shapes(reading);  // A pipe can be read only once.
  const InputFile file(reading.path);
  const std::string head = head_of(file);
  const std::string extension = extension_of(reading.path);
  const Decoders& decoders = reading.options->decoders;

  if (extension == ".shrom") no_shapes("it is a model, and shapes are needed");
  if (extension == ".npz" || (head.starts_with("PK\3\4") && extension.empty())) return read_npz_shapes(reading);
  if (head.starts_with("\x93NUMPY")) {
    ArrayReader array(file.from(0), file.size());
    if (const std::optional<Pages> pages = streamed_pages(reading.path, array))
      return read_image_shapes(*pages, reading);
    return read_array_shapes(array, reading);
  }
  if (is_hdf5(file) && extension != ".mat") return installed(decoders.hdf5, "HDF5", "libhdf5-dev")(reading.path);
  if (const std::optional<Pages> pages = pages_of(reading)) return read_image_shapes(*pages, reading);
  if (is_among(extension, {".npy", ".h5", ".hdf5", ".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".pgm", ".ppm"})) {
    require(!head.empty(), "the file is empty");
    require(!head.starts_with("P2") && !head.starts_with("P3"), "it is in the ASCII form; save it in the raw one");
    refuse("it is damaged, or no ", extension, " file: it does not begin as one");
  }
  refuse_foreign_format(head, extension);
  return read_text_shapes(reading);
}

}  // namespace shrom::io
