#include "formats.hpp"

#include <zlib.h>

namespace shrom::formats {
namespace {

class Inflater {
 public:
  Inflater(io::ByteSource packed, Index bytes) : packed_(std::move(packed)), left_(bytes) {
    if (inflateInit2(&stream_, -MAX_WBITS) != Z_OK) throw std::bad_alloc();
  }
  Inflater(const Inflater&) = delete;
  Inflater& operator=(const Inflater&) = delete;
  ~Inflater() { inflateEnd(&stream_); }

  void fill(std::span<char> out) {
    while (!out.empty()) {
      if (stream_.avail_in == 0 && left_ > 0) {
        input_ = io::take(packed_, std::min<Index>(left_, 1 << 18));
        left_ -= std::ssize(input_);
        stream_.next_in = reinterpret_cast<Bytef*>(input_.data());
        stream_.avail_in = input_.size();
      }
      const std::size_t room = std::min<std::size_t>(out.size(), 1 << 30);
      stream_.next_out = reinterpret_cast<Bytef*>(out.data());
      stream_.avail_out = room;
      const int status = inflate(&stream_, Z_NO_FLUSH);
      out = out.subspan(room - stream_.avail_out);
      require(status == Z_OK || (status == Z_STREAM_END && out.empty()), "its compressed data is damaged");
    }
  }

 private:
  io::ByteSource packed_;
  Index left_;
  std::string input_;
  z_stream stream_{};
};

}  // namespace

io::ByteSource inflate_stream(io::ByteSource packed, Index bytes) {
  return
      [inflater = std::make_shared<Inflater>(std::move(packed), bytes)](std::span<char> out) { inflater->fill(out); };
}

}  // namespace shrom::formats
