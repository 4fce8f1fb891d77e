// Video, through FFmpeg's libraries. This is a module of its own; see formats.cpp.

#include <shrom/io/read_options.hpp>

#include "grey_page.hpp"

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>
}

#include <array>
#include <memory>

namespace shrom::formats {
namespace {

template <class T, void (*Free)(T**)>
struct FreeThroughPointer {
  void operator()(T* object) const { Free(&object); }
};
template <class T, void (*Free)(T**)>
using Owned = std::unique_ptr<T, FreeThroughPointer<T, Free>>;

template <class T>
T* allocated(T* object) {
  if (object == nullptr) throw std::bad_alloc();
  return object;
}

std::string cause_of(int status) {
  std::array<char, AV_ERROR_MAX_STRING_SIZE> message{};
  av_strerror(status, message.data(), message.size());
  return message.data();
}

/// A pixel's width over its height; 0 if that is not stated.
double aspect_of(const AVFrame& frame) { return av_q2d(frame.sample_aspect_ratio); }

/// Makes a grey image of a frame, on the scale of its own bits.
class GreyConverter {
 public:
  const geometry::Image& operator()(const AVFrame& frame) {
    const AVPixFmtDescriptor& format = *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format));
    constexpr auto without_luma =
        AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL | AV_PIX_FMT_FLAG_BAYER | AV_PIX_FMT_FLAG_FLOAT;
    if ((format.flags & without_luma) == 0) return luma_of(frame, format);
    const bool is_deep = av_get_bits_per_pixel(&format) > ((format.flags & AV_PIX_FMT_FLAG_BAYER) != 0 ? 8 : 32) ||
                         format.comp[0].depth > 8;
    return is_deep ? through_rgb<std::uint16_t>(frame, AV_PIX_FMT_RGB48)
                   : through_rgb<std::uint8_t>(frame, AV_PIX_FMT_RGB24);
  }

 private:
  const geometry::Image& luma_of(const AVFrame& frame, const AVPixFmtDescriptor& format) {
    GreyPage& page = page_for(frame, 1);
    const bool is_bytes = format.comp[0].depth == 8 && format.comp[0].step == 1;
    std::vector<std::uint16_t> line(is_bytes ? 0 : frame.width);
    std::array<const std::uint8_t*, 4> planes{frame.data[0], frame.data[1], frame.data[2], frame.data[3]};
    for (int y = 0; y < frame.height; ++y) {
      if (is_bytes) {
        page.set(y, 0, planes[0] + Index{y} * frame.linesize[0], frame.width);
        continue;
      }
      av_read_image_line(line.data(), planes.data(), frame.linesize, &format, 0, y, 0, frame.width, 0);
      page.set(y, 0, line.data(), frame.width);
    }
    return page.finish(aspect_of(frame));
  }

  template <class Sample>
  const geometry::Image& through_rgb(const AVFrame& frame, AVPixelFormat rgb) {
    GreyPage& page = page_for(frame, 3);
    scaler_.reset(sws_getCachedContext(scaler_.release(), frame.width, frame.height,
                                       static_cast<AVPixelFormat>(frame.format), frame.width, frame.height, rgb,
                                       SWS_POINT, nullptr, nullptr, nullptr));
    require(scaler_ != nullptr, "its pixels are of a kind that cannot be read");
    const Owned<AVFrame, av_frame_free> converted(allocated(av_frame_alloc()));
    converted->width = frame.width;
    converted->height = frame.height;
    converted->format = rgb;
    if (av_frame_get_buffer(converted.get(), 0) < 0) throw std::bad_alloc();
    sws_scale(scaler_.get(), frame.data, frame.linesize, 0, frame.height, converted->data, converted->linesize);
    for (Index y = 0; y < frame.height; ++y) {
      page.set(y, 0, reinterpret_cast<const Sample*>(converted->data[0] + y * converted->linesize[0]), frame.width);
    }
    return page.finish(aspect_of(frame));
  }

  GreyPage& page_for(const AVFrame& frame, int channels) {
    const std::array layout{frame.height, frame.width, channels};
    if (layout != std::exchange(layout_, layout)) page_.emplace(frame.height, frame.width, channels);
    return *page_;
  }

  std::array<int, 3> layout_{};
  std::optional<GreyPage> page_;
  std::unique_ptr<SwsContext, decltype(&sws_freeContext)> scaler_{nullptr, sws_freeContext};
};

class VideoReader {
 public:
  explicit VideoReader(const std::filesystem::path& path) {
    open_container(path);
    open_decoder();
  }

  void read(const io::PageSink& sink) {
    const Owned<AVPacket, av_packet_free> packet(allocated(av_packet_alloc()));
    for (int status = 0; (status = av_read_frame(container_.get(), packet.get())) != AVERROR_EOF;) {
      check(status);
      if (packet->stream_index == stream_->index) {
        if ((packet->flags & AV_PKT_FLAG_CORRUPT) != 0) fail(packets_, "its data ends early");
        ++packets_;
        end_ = std::max(end_, (packet->pts != AV_NOPTS_VALUE ? packet->pts : packet->dts) + packet->duration);
        decode(packet.get(), sink);
      }
      av_packet_unref(packet.get());
    }
    decode(nullptr, sink);
    check_complete();
  }

 private:
  /// Some containers name other files or addresses. Those that are listed here hold their own data, and a container
  /// that still asks for more is refused it.
  void open_container(const std::filesystem::path& path) {
    AVIOContext* file = nullptr;
    const int opened = avio_open(&file, ("file:" + path.string()).c_str(), AVIO_FLAG_READ);
    require(opened >= 0, cause_of(opened));
    file_.reset(file);
    AVFormatContext* container = allocated(avformat_alloc_context());
    container->pb = file;
    container->io_open = [](AVFormatContext*, AVIOContext**, const char*, int, AVDictionary**) {
      return AVERROR(EPERM);
    };
    av_opt_set(container, "format_whitelist", "mov,avi,gif,apng,cine,matroska", 0);
    av_opt_set(container, "protocol_whitelist", "none", 0);
    const int status = avformat_open_input(&container, "", nullptr, nullptr);
    require(status >= 0, "the video is cut or damaged before frame 0, or is no MP4, MOV, AVI, MKV, GIF, PNG or CINE: ",
            cause_of(status));
    container_.reset(container);
  }

  void open_decoder() {
    const std::span streams(container_->streams, container_->nb_streams);
    const auto film = std::ranges::find_if(streams, [](const AVStream* stream) {
      return stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO && stream->codecpar->codec_id != AV_CODEC_ID_NONE &&
             (stream->disposition & AV_DISPOSITION_ATTACHED_PIC) == 0;
    });
    require(film != streams.end(), "the video is cut or damaged before frame 0, or the file holds only sound");
    stream_ = *film;
    const AVCodecParameters& parameters = *stream_->codecpar;
    if (parameters.width > 0) geometry::check_image_size(std::abs(parameters.height), parameters.width);
    const AVCodec* const codec = avcodec_find_decoder(parameters.codec_id);
    require(codec != nullptr, "this build of FFmpeg cannot decode ", avcodec_get_name(parameters.codec_id));
    decoder_.reset(allocated(avcodec_alloc_context3(codec)));
    check(avcodec_parameters_to_context(decoder_.get(), &parameters));
    decoder_->max_pixels = geometry::max_pixels;
    decoder_->err_recognition = AV_EF_CRCCHECK | AV_EF_EXPLODE;  // A player would paint over damage.
    check(avcodec_open2(decoder_.get(), codec, nullptr));
  }

  /// A null packet drains the decoder.
  void decode(const AVPacket* packet, const io::PageSink& sink) {
    check(avcodec_send_packet(decoder_.get(), packet));
    for (;;) {
      const int status = avcodec_receive_frame(decoder_.get(), frame_.get());
      if (status == AVERROR(EAGAIN) || status == AVERROR_EOF) return;
      check(status);
      if (frame_->decode_error_flags != 0 || (frame_->flags & AV_FRAME_FLAG_CORRUPT) != 0) {
        fail(frames_, "parts of the picture are missing");
      }
      frame_->sample_aspect_ratio = av_guess_sample_aspect_ratio(container_.get(), stream_, frame_.get());
      sink(to_grey_(*frame_));
      ++frames_;
    }
  }

  /// A file that is cut between two frames shows it only by the count or the duration in its header. Frames that a
  /// camera dropped count there too, so it is whole if it reaches either.
  void check_complete() const {
    const Index promised = stream_->nb_frames;
    const double tick = av_q2d(stream_->time_base);
    const double duration = stream_->duration > 0 ? tick * stream_->duration : 1e-6 * container_->duration;
    const double played = tick * static_cast<double>(end_);
    const bool is_avi = std::string_view(container_->iformat->name) == "avi";
    if (promised > packets_ && !(is_avi && end_ + 1 >= promised))
      fail(frames_, text("it promises ", promised, " frames"));
    if (promised == 0 && container_->nb_streams == 1 && played + 2 * played / (frames_ + 1.0) < duration) {
      fail(frames_, text("it promises ", duration, " s, and ends after ", played));
    }
    if (std::string_view(container_->iformat->name) == "gif") {  // It has no count, but a last byte of its own.
      avio_seek(file_.get(), avio_size(file_.get()) - 1, SEEK_SET);
      if (avio_r8(file_.get()) != ';') fail(frames_, "its end is missing");
    }
    if (frames_ == 0) fail(0, "it has no frames");
  }

  void check(int status) const {
    if (status < 0) fail(frames_, cause_of(status));
  }
  [[noreturn]] static void fail(Index frame, const std::string& cause) {
    refuse("the video is cut or damaged at frame ", frame, ": ", cause);
  }

  std::unique_ptr<AVIOContext, decltype(&avio_close)> file_{nullptr, avio_close};
  Owned<AVFormatContext, avformat_close_input> container_;
  AVStream* stream_ = nullptr;
  Owned<AVCodecContext, avcodec_free_context> decoder_;
  Owned<AVFrame, av_frame_free> frame_{allocated(av_frame_alloc())};
  GreyConverter to_grey_;
  Index packets_ = 0;
  Index frames_ = 0;
  std::int64_t end_ = 0;  // Of the latest packet, in the stream's ticks.
};

}  // namespace
}  // namespace shrom::formats

extern "C" void shrom_decode_video(const std::filesystem::path& path, const shrom::io::PageSink& sink) {
  av_log_set_level(AV_LOG_QUIET);
  shrom::formats::VideoReader(path).read(sink);
}
