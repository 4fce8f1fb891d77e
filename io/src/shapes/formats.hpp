#pragma once

#include <shrom/geometry/film_tracing.hpp>
#include <shrom/io/read_options.hpp>

#include <map>

// The reader and writer of each format. Readers leave the file's name in messages to their caller.

#pragma GCC visibility push(hidden)
namespace shrom::io {

using geometry::Point;
using geometry::Shapes;

/// One file that is being read, possibly beside others on other threads.
struct Reading {
  std::filesystem::path path;
  std::string name;  ///< Tells it from the other files.
  bool in_folder = false;
  const ReadOptions* options = nullptr;
  std::map<std::string, Index> tally;                ///< How often each thing worth a notice happened.
  std::shared_ptr<const geometry::FilmTracer> film;  ///< If it is one of several frames in a folder.
  bool alone = false;       ///< Whether it is the only file, which is then read on the calling thread.
  bool has_facets = false;  ///< Whether it is a solver's interface, which has its time in its name.
  bool has_cells = false;   ///< Whether it is an image of pixels or cells, rather than a level set on nodes.
};

template <class... Parts>
[[noreturn]] void no_shapes(const Parts&... reason) {
  throw NoShapes(text(reason...));
}

/// The images in a file. They may be asked for more than once.
struct Pages {
  std::function<void(const PageSink&)> decode;
  bool is_video = false;
};

/// Nothing unless the file is an image, a video, or an array of images.
[[nodiscard]] std::optional<Pages> pages_of(const Reading& reading);
/// Nothing unless the array has the shape (H, W) or (T, H, W) of images.
[[nodiscard]] std::optional<Pages> array_pages(ArrayReader& array);
/// The same for an .npy file of plain bytes, such as masks. It is read a page at a time, and is never held whole.
[[nodiscard]] std::optional<Pages> streamed_pages(const std::filesystem::path& path, const ArrayReader& array);

/// The options for tracing. With a solver's domain, bodies at the border are kept.
[[nodiscard]] geometry::TraceOptions tracing_options(const ReadOptions& options);

/// Picks the reader by the file's content.
[[nodiscard]] Shapes read_any_format(Reading& reading);

[[nodiscard]] Shapes read_npz_shapes(Reading& reading);
/// Outlines of shape (N, 2) or (S, N, 2), or images of shape (H, W) or (T, H, W).
[[nodiscard]] Shapes read_array_shapes(ArrayReader& array, Reading& reading);
[[nodiscard]] Shapes read_image_shapes(const Pages& images, Reading& reading);
/// Rows of points, which may be the ends of a solver's facets.
[[nodiscard]] Shapes read_table_shapes(std::string_view content, Reading& reading);
/// These three return nothing if the text is in another format.
[[nodiscard]] std::optional<Shapes> read_airfoil(std::string_view content, const Reading& reading);
[[nodiscard]] std::optional<Shapes> read_wkt(std::string_view content, const Reading& reading);
/// One outline a line, as cellpose and YOLO write them.
[[nodiscard]] std::optional<Shapes> read_outline_lines(std::string_view content, Reading& reading);

/// Throws NoShapes, with the way through Python, if the file is in a known format that has no reader here.
void refuse_foreign_format(std::string_view head, std::string_view extension);

/// Gives the pixels that hold no data, as NaN or as a value such as -9999, the value of the background.
[[nodiscard]] PageSink filling_missing(PageSink sink);

void write_npz_shapes(const std::filesystem::path& path, const Shapes& shapes);
void write_csv_shapes(const std::filesystem::path& path, const Shapes& shapes, int threads);
void write_txt_shapes(const std::filesystem::path& path, const Shapes& shapes);

}  // namespace shrom::io
#pragma GCC visibility pop
