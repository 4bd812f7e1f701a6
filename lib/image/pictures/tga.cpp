// TGA, versions 1 and 2.
#include <cstring>
#include <optional>

#include "core/files.hpp"
#include "image/bytes.hpp"
#include "image/pictures/formats.hpp"
#include "image/pictures/packed_pixels.hpp"

namespace touchstone {
namespace {

constexpr std::size_t header_bytes = 18;
constexpr std::size_t footer_bytes = 26;  // Two offsets and the signature.
constexpr std::string_view footer_signature{"TRUEVISION-XFILE.\0", 18};

// The image type is one of the first three, plus the fourth if the pixels are in runs.
constexpr unsigned indexed = 1;
constexpr unsigned true_color = 2;
constexpr unsigned gray = 3;
constexpr unsigned in_runs = 8;

// What the file says of the bits of a pixel that are not color.
enum class Spare : std::uint8_t { undeclared, alpha, premultiplied_alpha };

class TgaDecoder final : public PictureDecoder {
 public:
  explicit TgaDecoder(std::span<const std::uint8_t> file) : file_{"TGA", file} {
    const unsigned descriptor = file_.number(17, 1);
    const unsigned type = file_.number(2, 1) & ~in_runs;
    const unsigned bits = file_.number(16, 1);
    has_runs_ = (file_.number(2, 1) & in_runs) != 0;
    if (type < indexed || type > gray || file_.number(1, 1) > 1) {
      throw Error(fmt::format("unsupported TGA: found image type {} with palette type {}",
                              file_.number(2, 1), file_.number(1, 1)));
    }
    if (descriptor >> 6 != 0) throw Error("unsupported TGA: found interleaved rows");
    packed_.size = stated_size(file_.number(12, 2), file_.number(14, 2));
    packed_.bits = bits == 15 ? 16 : bits;
    packed_.pitch = packed_.row_bytes();
    packed_.right_to_left = (descriptor & 16) != 0;
    packed_.bottom_up = (descriptor & 32) == 0;
    spare_ = find_spare((descriptor & 15) != 0);

    const unsigned entry_bits = file_.number(7, 1);
    const unsigned entry_bytes = (entry_bits + 7) / 8;
    const auto palette =
        file_.range("palette", header_bytes + file_.number(0, 1),
                    std::size_t{file_.number(1, 1)} * file_.number(5, 2) * entry_bytes);
    if (type == true_color) {
      packed_.masks = color_masks(bits);
    } else if (type == gray && bits == 1 && !has_runs_) {
      packed_.palette = {opaque_black, opaque_white};
    } else if (bits != 8 && bits != 16) {
      throw Error(fmt::format("unsupported TGA: found {} bits of gray or of an index{}", bits,
                              has_runs_ ? ", in runs" : ""));
    } else if (type == gray) {
      packed_.masks = {0xFF, 0xFF, 0xFF, bits == 16 ? 0xFF00U : 0};
    } else {
      if (palette.empty()) throw Error("corrupt TGA: expected a palette for its indices");
      packed_.palette = read_palette(palette, entry_bytes, color_masks(entry_bits));
      packed_.first_index = file_.number(3, 2);
    }
    start_ = palette.data() + palette.size() - file.data();
    // A run holds at most 128 pixels.
    const std::size_t least = packed_.pitch * packed_.size.height / (has_runs_ ? 128 : 1);
    packed_.bytes = file_.range("pixels", start_, least);
  }

  [[nodiscard]] PartHeader header() const override { return {packed_.size}; }

  Raster read(const ReadRequest& request) override {
    std::optional<WritableBytes> expanded;
    if (has_runs_) {
      packed_.bytes = expanded.emplace(packed_.pitch * packed_.size.height).span();
      expand_runs(expanded->span());
    }
    const std::span<Rgba8> pixels = request.canvas();
    unpack(packed_, pixels);
    if (spare_ == Spare::premultiplied_alpha) return {channels_of<std::uint8_t>(pixels), true};
    if (spare_ == Spare::undeclared) make_opaque_if_all_clear(pixels);
    return {};
  }

 private:
  // Version 2 may have an extension area, which has the last word.
  [[nodiscard]] Spare find_spare(bool header_has_alpha) const {
    const std::size_t size = file_.bytes.size();
    const bool has_footer =
        size >= header_bytes + footer_bytes && as_text(file_.bytes).ends_with(footer_signature);
    const std::size_t extension = has_footer ? file_.number(size - footer_bytes, 4) : 0;
    const std::size_t attributes = extension + 494;
    if (extension == 0 || attributes >= size)
      return header_has_alpha ? Spare::alpha : Spare::undeclared;
    if (file_.bytes[attributes] == 4) return Spare::premultiplied_alpha;
    return file_.bytes[attributes] == 3 ? Spare::alpha : Spare::undeclared;
  }

  [[nodiscard]] ChannelMasks color_masks(unsigned bits) const {
    if (bits == 32) return bgra_masks;
    if (bits == 24) return bgr_masks;
    if (bits != 15 && bits != 16) {
      throw Error(fmt::format("unsupported TGA: found colors of {} bits", bits));
    }
    ChannelMasks masks = bgr555_masks;
    if (bits == 16 && spare_ != Spare::undeclared) masks[3] = 0x8000;
    return masks;
  }

  // Runs may cross from one row to the next.
  void expand_runs(std::span<std::uint8_t> rest) const {
    const std::size_t pixel_bytes = packed_.bits / 8;
    for (std::size_t at = start_; !rest.empty();) {
      const unsigned code = file_.range("runs", at++, 1).front();
      const std::size_t length = std::min((code % 128 + 1) * pixel_bytes, rest.size());
      const auto stored = file_.range("runs", at, code < 128 ? length : pixel_bytes);
      std::ranges::copy(stored, rest.begin());
      for (std::size_t i = stored.size(); i < length; ++i) rest[i] = rest[i - pixel_bytes];
      at += stored.size();
      rest = rest.subspan(length);
    }
  }

  FileBytes file_;
  PackedPixels packed_{"TGA"};
  std::size_t start_ = 0;  // Of the pixels.
  bool has_runs_ = false;
  Spare spare_ = Spare::undeclared;
};

std::vector<std::uint8_t> encode_tga(const PixelsToSave& picture) {
  std::vector<std::uint8_t> file(12);
  file[2] = true_color;
  append_number(file, static_cast<std::uint16_t>(picture.size.width));
  append_number(file, static_cast<std::uint16_t>(picture.size.height));
  file.push_back(picture.opaque ? 24 : 32);
  file.push_back(picture.opaque ? 0 : 8);  // The bits of alpha.
  append_rows(file, picture, 1);
  append_number(file, std::uint64_t{0});  // There is no extension or developer area.
  file.insert(file.end(), footer_signature.begin(), footer_signature.end());
  return file;
}

}  // namespace

const PictureCodec& tga_codec() {
  static constexpr PictureCodec codec{open_with<TgaDecoder>, encode_tga};
  return codec;
}

}  // namespace touchstone
