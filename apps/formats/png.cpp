#include "formats.hpp"
#include "grey_page.hpp"

#include <png.h>

#include <cstring>

namespace shrom::formats {
namespace {

/// libpng leaves a failed call by longjmp, so all that needs destroying lives here and not in run().
class PngDecoder {
 public:
  explicit PngDecoder(std::string_view bytes)
      : rest_(bytes),
        png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, fail, [](png_structp, const char*) {})),
        info_(png_create_info_struct(png_)) {
    if (info_ == nullptr) throw std::bad_alloc();
  }
  PngDecoder(const PngDecoder&) = delete;
  PngDecoder& operator=(const PngDecoder&) = delete;
  ~PngDecoder() { png_destroy_read_struct(&png_, &info_, nullptr); }

  geometry::Image decode() {
    if (!run()) refuse("the PNG is damaged: ", failure_);
    const Index width = png_get_image_width(png_, info_);
    GreyPage page(std::ssize(rows_), width, png_get_channels(png_, info_));
    for (Index y = 0; y < std::ssize(rows_); ++y) {
      if (png_get_bit_depth(png_, info_) == 16) {
        page.set(y, 0, reinterpret_cast<const std::uint16_t*>(rows_[y]), width);
      } else {
        page.set(y, 0, rows_[y], width);
      }
    }
    if (png_get_color_type(png_, info_) == PNG_COLOR_TYPE_PALETTE) apply_palette(page);
    return page.finish(png_get_pixel_aspect_ratio(png_, info_));
  }

 private:
  /// The indices of flat patches are labels, which the palette merely colours. Those of a photograph, and those that
  /// stand for greys, mean what they show.
  void apply_palette(GreyPage& page) const {
    constexpr int ignored = 255;  // As in the VOC data set, where it marks the rim of each object.
    png_colorp colours = nullptr;
    int count = 0;
    png_get_PLTE(png_, info_, &colours, &count);
    std::array<float, 256> greys{};
    std::array<bool, 256> is_used{};
    for (const float index : page.grey().reshaped<Eigen::RowMajor>()) is_used[static_cast<int>(index)] = true;
    bool is_coloured = false;
    for (int i = 0; i < count; ++i) {
      const auto [red, green, blue] = colours[i];
      greys[i] = GreyPage::grey_of(red, green, blue);
      is_coloured |= is_used[i] && std::max({red, green, blue}) - std::min({red, green, blue}) > 16;
    }
    const auto used = std::ranges::count(is_used, true);
    const bool counts_from_zero = used > 2 && std::all_of(is_used.begin(), is_used.begin() + used, std::identity());
    const bool is_shown_inverted = counts_from_zero &&
                                   greys[0] == *std::max_element(greys.begin(), greys.begin() + used) &&
                                   std::is_sorted(greys.begin(), greys.begin() + used, std::greater()) && used <= 16;
    const bool are_labels =
        page.is_flat() && (is_coloured || is_shown_inverted || png_get_valid(png_, info_, PNG_INFO_tRNS) != 0);
    for (float& value : page.grey().reshaped<Eigen::RowMajor>()) {
      if (!are_labels) value = greys[static_cast<int>(value)];
      if (are_labels && used > 2 && value == ignored) value = 0;
    }
  }

  [[noreturn]] static void fail(png_structp png, const char* message) {
    static_cast<PngDecoder*>(png_get_error_ptr(png))->failure_ = message;
    png_longjmp(png, 1);
  }

  static void supply(png_structp png, png_bytep out, std::size_t count) {
    std::string_view& rest = static_cast<PngDecoder*>(png_get_io_ptr(png))->rest_;
    if (count > rest.size()) png_error(png, "the file is truncated");
    std::memcpy(out, rest.data(), count);
    rest.remove_prefix(count);
  }

  bool run() {
    if (setjmp(png_jmpbuf(png_)) != 0) return false;
    png_set_read_fn(png_, this, supply);
    png_read_info(png_, info_);
    const Index height = png_get_image_height(png_, info_);
    geometry::check_image_size(height, png_get_image_width(png_, info_));
    png_set_packing(png_);
    png_set_swap(png_);
    png_set_interlace_handling(png_);
    png_read_update_info(png_, info_);
    const Index pairs = static_cast<Index>(png_get_rowbytes(png_, info_) + 1) / 2;
    samples_.resize(height, pairs);
    for (Index y = 0; y < height; ++y) rows_.push_back(reinterpret_cast<png_bytep>(&samples_(y, 0)));
    png_read_image(png_, rows_.data());
    png_read_end(png_, nullptr);
    return true;
  }

  std::string_view rest_;
  std::string failure_;
  MatrixOf<std::uint16_t> samples_;
  std::vector<png_bytep> rows_;
  png_structp png_;
  png_infop info_;
};

using Colour = std::array<png_byte, 3>;

/// The image's pixels as RGB, from black to light grey, so that outlines stand out on all of it.
std::vector<Colour> grey_canvas(const geometry::Image& image) {
  const geometry::Image finite = image.array().isFinite().select(image, 0.0F);
  const double low = finite.minCoeff();
  const double gain = 225 / std::max(finite.maxCoeff() - low, 1e-30);
  std::vector<Colour> canvas(image.size());
  for (Index i = 0; i < image.size(); ++i) canvas[i].fill(static_cast<png_byte>((finite.data()[i] - low) * gain));
  return canvas;
}

}  // namespace

void decode_png(const std::filesystem::path& path, const io::PageSink& sink) {
  sink(PngDecoder(io::read_file(path)).decode());
}

void write_overlay(const std::filesystem::path& path, const geometry::Image& image, const geometry::Tracing& tracing) {
  std::vector<Colour> canvas = grey_canvas(image);
  const Index pen = 1 + std::max(image.rows(), image.cols()) / 1000;
  const auto draw = [&](const geometry::Point& point,
                        const Colour& colour) {  // Traced points are at most a pixel apart.
    for (Index dot = 0; dot < pen * pen; ++dot) {
      const Index x = std::clamp<Index>(std::lround(point.x()) + dot % pen - pen / 2, 0, image.cols() - 1);
      const Index y = std::clamp<Index>(std::lround(point.y()) + dot / pen - pen / 2, 0, image.rows() - 1);
      canvas[y * image.cols() + x] = colour;
    }
  };
  constexpr Colour blue{40, 130, 255};
  constexpr Colour green{0, 230, 90};
  constexpr Colour yellow{255, 210, 0};
  constexpr Colour red{255, 40, 60};
  if (tracing.apparatus) {
    for (const geometry::Point& point : tracing.apparatus->points) draw(point, blue);
  }
  for (const geometry::TracedBody& body : tracing.bodies) {
    for (std::size_t i = 0; i < body.outline.size(); ++i) {
      const bool in_contact = !body.contact.empty() && body.contact[i] != 0;
      const Colour left_out = body.verdict == geometry::Verdict::apparatus ? blue : red;
      draw(body.outline[i], body.verdict != geometry::Verdict::kept ? left_out : in_contact ? yellow : green);
    }
    for (const geometry::Outline& hole : body.holes) {
      for (const geometry::Point& point : hole) draw(point, body.verdict == geometry::Verdict::kept ? green : red);
    }
  }
  png_image png{.version = PNG_IMAGE_VERSION,
                .width = static_cast<png_uint_32>(image.cols()),
                .height = static_cast<png_uint_32>(image.rows()),
                .format = PNG_FORMAT_RGB,
                .flags = PNG_IMAGE_FLAG_FAST};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&png, bytes.data(), &size, 0, canvas.data(), 0, nullptr) == 0) {
    throw Error(text("cannot write ", path.string(), ": ", png.message));
  }
  io::write_file(path, {bytes.data(), size});
}

}  // namespace shrom::formats
