// WebP, through libwebp.
#include "image/pictures/codec.hpp"

#include <webp/decode.h>
#include <webp/demux.h>
#include <webp/encode.h>

#include <cstring>

namespace touchstone {
namespace {

template <typename T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

class WebpDecoder final : public PictureDecoder {
 public:
  explicit WebpDecoder(std::span<const std::uint8_t> file) : file_{file.data(), file.size()} {
    check(WebPGetFeatures(file_.bytes, file_.size, &features_));
  }

  [[nodiscard]] PartHeader header() const override {
    PartHeader header{{features_.width, features_.height}};
    if (frame_ > 1) header.name = fmt::format("frame {}", frame_);
    if (animation_) header.layout = fmt::format("a duration of {} ms", end_time_ - start_time_);
    return header;
  }

  Raster read(const ReadRequest& request) override {
    const auto pixels = std::as_writable_bytes(request.canvas());
    if (features_.has_animation != 0) {
      std::memcpy(pixels.data(), next_frame(), pixels.size());
      return {};
    }
    WebPDecoderConfig config{};
    config.output.colorspace = MODE_RGBA;
    config.output.is_external_memory = 1;
    config.output.u.RGBA = {reinterpret_cast<std::uint8_t*>(pixels.data()), 4 * features_.width,
                            pixels.size()};
    check(WebPDecode(file_.bytes, file_.size, &config));
    return {};
  }

  bool next() override {
    if (!animation_ || WebPAnimDecoderHasMoreFrames(animation_.get()) == 0) return false;
    ++frame_;
    return true;
  }

 private:
  static void check(VP8StatusCode status) {
    if (status == VP8_STATUS_OK) return;
    if (status == VP8_STATUS_OUT_OF_MEMORY) throw std::bad_alloc();
    if (status == VP8_STATUS_NOT_ENOUGH_DATA) throw Error("truncated WebP: it ends early");
    throw Error("corrupt WebP: its data cannot be decoded");
  }

  // The whole canvas, with the frame laid over those before it.
  const std::uint8_t* next_frame() {
    if (!animation_) animation_.reset(WebPAnimDecoderNew(&file_, nullptr));
    std::uint8_t* pixels = nullptr;
    start_time_ = end_time_;
    if (!animation_ || WebPAnimDecoderGetNext(animation_.get(), &pixels, &end_time_) == 0) {
      throw Error(fmt::format("corrupt WebP: frame {} is damaged or cut short", frame_));
    }
    return pixels;
  }

  WebPData file_;
  WebPBitstreamFeatures features_{};
  Owned<WebPAnimDecoder> animation_{nullptr, WebPAnimDecoderDelete};
  int frame_ = 1;
  int start_time_ = 0;  // Of the frame that was read last, in milliseconds.
  int end_time_ = 0;
};

// Without loss, even of the color under an alpha of 0.
std::vector<std::uint8_t> encode(const PixelsToSave& picture) {
  const auto [width, height] = picture.size;
  if (std::max(width, height) > WEBP_MAX_DIMENSION) {
    throw Error(fmt::format("WebP holds at most {} pixels a side, found {}x{}", WEBP_MAX_DIMENSION,
                            width, height));
  }
  WebPConfig config;
  WebPPicture source;
  WebPMemoryWriter file;
  WebPMemoryWriterInit(&file);
  if (WebPConfigInit(&config) == 0 || WebPConfigLosslessPreset(&config, 1) == 0 ||
      WebPPictureInit(&source) == 0) {
    throw std::runtime_error("libwebp is of another version");
  }
  const Owned<WebPPicture> source_owner(&source, WebPPictureFree);
  const Owned<WebPMemoryWriter> file_owner(&file, WebPMemoryWriterClear);
  config.exact = 1;
  source.use_argb = 1;
  source.width = width;
  source.height = height;
  source.writer = WebPMemoryWrite;
  source.custom_ptr = &file;
  if (WebPPictureImportRGBA(&source, &picture.pixels.front().r, 4 * width) == 0 ||
      WebPEncode(&config, &source) == 0) {
    throw std::runtime_error(
        fmt::format("libwebp's error {}", static_cast<int>(source.error_code)));
  }
  return {file.mem, file.mem + file.size};
}

constexpr PictureCodec codec{open_with<WebpDecoder>, encode};

}  // namespace
}  // namespace touchstone

extern "C" TOUCHSTONE_API const void* touchstone_module() { return &touchstone::codec; }
