// JPEG, through libjpeg-turbo.
#include "image/pictures/codec.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <tuple>
#include <utility>
// These need <cstdio>, and the second needs the first.
// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

namespace touchstone {
namespace {

constexpr int multi_picture_marker = JPEG_APP0 + 2;

// libjpeg expects this not to return, and leaves its state fit to be destroyed.
[[noreturn]] void fail(j_common_ptr jpeg) {
  const int code = jpeg->err->msg_code;
  if (code == JWRN_JPEG_EOF) throw Error("truncated JPEG: it ends before its last pixel");
  std::array<char, JMSG_LENGTH_MAX> message{};
  jpeg->err->format_message(jpeg, message.data());
  if (code == JERR_BAD_PRECISION || code == JERR_SOF_UNSUPPORTED ||
      code == JERR_CONVERSION_NOTIMPL || code == JERR_FRACT_SAMPLE_NOTIMPL) {
    throw Error(fmt::format("unsupported JPEG: {}", message.data()));
  }
  throw std::runtime_error(message.data());
}

// libjpeg only warns of lost data, and fills the gap. Other warnings cost no pixel.
void warn(j_common_ptr common, int level) {
  const int code = common->err->msg_code;
  if (level >= 0 || code == JWRN_EXTRANEOUS_DATA || code == JWRN_JFIF_MAJOR ||
      code == JWRN_ADOBE_XFORM || code == JWRN_NOT_SEQUENTIAL) {
    return;
  }
  // A lone Huffman scan warns again if it lacks more than the end marker.
  auto* jpeg = reinterpret_cast<j_decompress_ptr>(common);
  if (code == JWRN_JPEG_EOF && jpeg->output_scan_number == 1 && jpeg->arith_code == FALSE &&
      jpeg_has_multiple_scans(jpeg) == FALSE) {
    return;
  }
  fail(common);
}

// Owns libjpeg's state for decoding or encoding.
template <typename State>
struct Session {
  Session() {
    state.err = jpeg_std_error(&errors);
    errors.error_exit = fail;
  }
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() { jpeg_destroy(reinterpret_cast<j_common_ptr>(&state)); }

  jpeg_error_mgr errors{};
  State state{};
};

class JpegDecoder final : public PictureDecoder {
 public:
  explicit JpegDecoder(std::span<const std::uint8_t> file) {
    session_.errors.emit_message = warn;
    jpeg_create_decompress(&jpeg_);
    jpeg_save_markers(&jpeg_, multi_picture_marker, 4);
    read_header(file);
    for (const auto* marker = jpeg_.marker_list; marker != nullptr; marker = marker->next) {
      multi_picture_ |=
          marker->data_length == 4 && std::equal(marker->data, marker->data + 4, "MPF");
    }
  }

  [[nodiscard]] PartHeader header() const override {
    return {stated_size(jpeg_.image_width, jpeg_.image_height),
            picture_ > 1 ? fmt::format("picture {}", picture_) : ""};
  }

  Raster read(const ReadRequest& request) override {
    // The format leaves these choices to the decoder, and each changes texels. They are the ones
    // that libjpeg-turbo computes in integers, with the same result on every CPU.
    jpeg_.dct_method = JDCT_ISLOW;
    jpeg_.do_fancy_upsampling = TRUE;
    jpeg_.do_block_smoothing = TRUE;
    const bool inks = jpeg_.out_color_space == JCS_CMYK;
    if (!inks) jpeg_.out_color_space = JCS_EXT_RGBA;
    jpeg_start_decompress(&jpeg_);
    const std::span<Rgba8> pixels = request.canvas();
    while (jpeg_.output_scanline < jpeg_.output_height) {
      JSAMPROW row = &pixels[std::size_t{jpeg_.output_scanline} * jpeg_.output_width].r;
      jpeg_read_scanlines(&jpeg_, &row, 1);
    }
    return inks ? inks_of(pixels) : Raster();
  }

  // The further pictures of a multi-picture file follow the first one's end.
  bool next() override {
    if (!multi_picture_) return false;
    jpeg_finish_decompress(&jpeg_);
    const std::span rest(jpeg_.src->next_input_byte, jpeg_.src->bytes_in_buffer);
    constexpr std::array<std::uint8_t, 3> signature{0xFF, 0xD8, 0xFF};
    const auto start = std::search(rest.begin(), rest.end(), signature.begin(), signature.end());
    if (start == rest.end()) return false;
    read_header({start, rest.end()});
    ++picture_;
    return true;
  }

 private:
  void read_header(std::span<const std::uint8_t> file) {
    const auto size = static_cast<std::uint32_t>(std::min<std::size_t>(file.size(), UINT32_MAX));
    jpeg_mem_src(&jpeg_, file.data(), size);
    jpeg_read_header(&jpeg_, TRUE);
  }

  // Photoshop stored 255 for no ink, and every other program follows it.
  static Raster inks_of(std::span<const Rgba8> stored) {
    using enum ChannelRole;
    constexpr std::array<std::pair<const char*, ChannelRole>, 4> inks{
        {{"cyan", cyan}, {"magenta", magenta}, {"yellow", yellow}, {"black", black}}};
    Raster raster{channels_of(stored)};
    for (std::size_t i = 0; i < inks.size(); ++i) {
      PictureChannel& channel = raster.channels[i];
      std::tie(channel.name, channel.role) = inks[i];
      for (std::uint8_t& ink : std::get<std::vector<std::uint8_t>>(channel.samples)) ink ^= 255;
    }
    return raster;
  }

  Session<jpeg_decompress_struct> session_;
  jpeg_decompress_struct& jpeg_ = session_.state;
  bool multi_picture_ = false;
  int picture_ = 1;
};

// Unlike libjpeg's own memory destination, this is freed after an error.
struct GrowingBytes : jpeg_destination_mgr {
  GrowingBytes() : jpeg_destination_mgr{} {
    init_destination = [](j_compress_ptr jpeg) { grow(jpeg); };
    empty_output_buffer = grow;
    term_destination = [](j_compress_ptr jpeg) {
      auto& self = static_cast<GrowingBytes&>(*jpeg->dest);
      self.bytes.resize(self.bytes.size() - self.free_in_buffer);
    };
  }

  static boolean grow(j_compress_ptr jpeg) {
    auto& self = static_cast<GrowingBytes&>(*jpeg->dest);
    const std::size_t filled = self.bytes.size();
    self.bytes.resize(2 * filled + 4096);
    self.next_output_byte = &self.bytes[filled];
    self.free_in_buffer = self.bytes.size() - filled;
    return TRUE;
  }

  std::vector<std::uint8_t> bytes;
};

std::vector<std::uint8_t> encode(const PixelsToSave& picture) {
  GrowingBytes file;
  Session<jpeg_compress_struct> session;
  jpeg_compress_struct& jpeg = session.state;
  jpeg_create_compress(&jpeg);
  jpeg.dest = &file;
  jpeg.image_width = picture.size.width;
  jpeg.image_height = picture.size.height;
  jpeg.input_components = 4;
  jpeg.in_color_space = JCS_EXT_RGBX;
  jpeg_set_defaults(&jpeg);
  jpeg_set_quality(&jpeg, 98, TRUE);
  jpeg.dct_method = JDCT_ISLOW;
  jpeg_start_compress(&jpeg, TRUE);
  while (jpeg.next_scanline < jpeg.image_height) {
    const Rgba8& first = picture.pixels[std::size_t{jpeg.next_scanline} * jpeg.image_width];
    auto* row = const_cast<JSAMPROW>(&first.r);  // It is only read.
    jpeg_write_scanlines(&jpeg, &row, 1);
  }
  jpeg_finish_compress(&jpeg);
  return std::move(file.bytes);
}

constexpr PictureCodec codec{open_with<JpegDecoder>, encode};

}  // namespace
}  // namespace touchstone

extern "C" TOUCHSTONE_API const void* touchstone_module() { return &touchstone::codec; }
