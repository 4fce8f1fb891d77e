#include "formats.hpp"
#include "grey_page.hpp"

#include <csetjmp>
#include <cstdio>

// These two need <cstdio>, and this order.
// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

namespace shrom::formats {
namespace {

/// libjpeg leaves a failed call by longjmp, so all that needs destroying lives here and not in run().
class JpegDecoder {
 public:
  JpegDecoder() {
    jpeg_.err = jpeg_std_error(&errors_);
    jpeg_.client_data = this;
    errors_.error_exit = fail;
    // After a warning libjpeg would go on, and make up the pixels that are lost. These two lose none.
    errors_.emit_message = [](j_common_ptr jpeg, int level) {
      if (level < 0 && jpeg->err->msg_code != JWRN_EXTRANEOUS_DATA && jpeg->err->msg_code != JWRN_JFIF_MAJOR)
        fail(jpeg);
    };
  }
  JpegDecoder(const JpegDecoder&) = delete;
  JpegDecoder& operator=(const JpegDecoder&) = delete;
  ~JpegDecoder() { jpeg_destroy_decompress(&jpeg_); }

  const geometry::Image& decode(std::string_view bytes) {
    if (!run(bytes)) refuse("the JPEG cannot be decoded: ", failure_.data());
    return page_->finish(static_cast<double>(jpeg_.Y_density) / jpeg_.X_density);
  }

 private:
  [[noreturn]] static void fail(j_common_ptr jpeg) {
    auto& decoder = *static_cast<JpegDecoder*>(jpeg->client_data);
    jpeg->err->format_message(jpeg, decoder.failure_.data());
    std::longjmp(decoder.exit_, 1);
  }

  bool run(std::string_view bytes) {
    if (setjmp(exit_) != 0) return false;
    jpeg_create_decompress(&jpeg_);
    jpeg_mem_src(&jpeg_, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
    jpeg_read_header(&jpeg_, TRUE);
    page_.emplace(jpeg_.image_height, jpeg_.image_width, 1);
    jpeg_.out_color_space = JCS_GRAYSCALE;
    jpeg_start_decompress(&jpeg_);
    row_.resize(jpeg_.output_width);
    for (Index y = 0; y < jpeg_.output_height; ++y) {
      JSAMPROW row = row_.data();
      jpeg_read_scanlines(&jpeg_, &row, 1);
      page_->set(y, 0, row, std::ssize(row_));
    }
    return true;
  }

  jpeg_decompress_struct jpeg_{};
  jpeg_error_mgr errors_{};
  std::jmp_buf exit_{};
  std::array<char, JMSG_LENGTH_MAX> failure_{};
  std::vector<JSAMPLE> row_;
  std::optional<GreyPage> page_;
};

}  // namespace

void decode_jpeg(const std::filesystem::path& path, const io::PageSink& sink) {
  sink(JpegDecoder().decode(io::read_file(path)));
}

}  // namespace shrom::formats
