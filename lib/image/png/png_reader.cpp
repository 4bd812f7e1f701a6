// libpng reads every PNG and words every error. The common kind, 8-bit RGB or RGBA, first tries a
// path through libdeflate that is several times faster.
#include <fmt/core.h>
#include <libdeflate.h>
#include <png.h>

#include <algorithm>
#include <bit>
#include <csetjmp>
#include <memory>
#include <optional>
#include <vector>

#include "core/files.hpp"
#include "core/large_memory.hpp"
#include "image/inflate.hpp"
#include "image/png/png.hpp"
#include "image/png/png_filters.hpp"
#include "image/png/png_rows.hpp"
#include "touchstone/error.hpp"

namespace touchstone {
namespace {

using ByteSpan = std::span<const std::uint8_t>;

struct Header {
  Size size;
  int bits = 0;
  int color_type = 0;
  bool plain = false;  // Deflated, filtered in the standard way, and not interlaced.

  [[nodiscard]] std::size_t channels() const {
    if (color_type == PNG_COLOR_TYPE_PALETTE) return 1;
    return ((color_type & PNG_COLOR_MASK_COLOR) != 0 ? 3 : 1) +
           ((color_type & PNG_COLOR_MASK_ALPHA) != 0 ? 1 : 0);
  }
};

Header read_header(ByteSpan file) {
  constexpr std::size_t header_end = 33;
  if (file.size() < header_end) throw Error("truncated PNG: it ends inside its header");
  if (as_text(file.subspan(12, 4)) != "IHDR" || png_get_uint_32(&file[8]) != 13) {
    throw Error("corrupt PNG: expected an IHDR chunk first");
  }
  const auto side = [&](std::size_t offset) {
    return static_cast<int>(std::min(png_get_uint_32(&file[offset]), PNG_UINT_31_MAX));
  };
  return {{side(16), side(20)}, file[24], file[25], (file[26] | file[27] | file[28]) == 0};
}

struct Chunks {
  std::vector<ByteSpan> data;
  PngText text;
  int frames = 1;
  bool ordinary = false;  // Whole and undamaged, with no chunk that changes the samples.
};

Chunks read_chunks(ByteSpan file) {
  constexpr std::size_t framing = 12;  // Length, type and checksum.
  Chunks chunks;
  bool ordinary = true;
  for (ByteSpan rest = file.subspan(png_signature.size()); rest.size() >= framing;) {
    const std::size_t length = png_get_uint_32(rest.data());
    if (length > rest.size() - framing ||
        libdeflate_crc32(0, &rest[4], 4 + length) != png_get_uint_32(&rest[8 + length])) {
      break;
    }
    const std::string_view type = as_text(rest.subspan(4, 4));
    const ByteSpan body = rest.subspan(8, length);
    if (type == "IEND") {
      chunks.ordinary = ordinary;
      break;
    }
    if (type == "IDAT") {
      chunks.data.push_back(body);
    } else if (type == "fcTL") {
      if (!chunks.data.empty()) ++chunks.frames;
    } else if (type == "tEXt") {
      const std::string_view text = as_text(body);
      const std::size_t split = text.find('\0');
      if (split < length) chunks.text.emplace(text.substr(0, split), text.substr(split + 1));
    } else if (type == "tRNS" || (type[0] < 'a' && type != "IHDR")) {
      ordinary = false;
    }
    rest = rest.subspan(framing + length);
  }
  return chunks;
}

bool inflate(std::span<const ByteSpan> pieces, std::span<std::uint8_t> rows) {
  if (pieces.empty()) return false;
  ByteSpan stream = pieces[0];
  LargeArray<std::uint8_t> joined;
  if (pieces.size() > 1) {
    joined = make_large_array<std::uint8_t>(std::to_address(pieces.back().end()) - stream.data());
    std::uint8_t* end = joined.get();
    for (const ByteSpan piece : pieces) end = std::ranges::copy(piece, end).out;
    stream = {joined.get(), end};
  }
  return inflate_zlib(stream, rows);
}

std::optional<Image> try_fast_path(const Header& header, const Chunks& chunks) {
  if (!chunks.ordinary || !header.plain || header.bits != 8 ||
      (header.color_type != PNG_COLOR_TYPE_RGB && header.color_type != PNG_COLOR_TYPE_RGBA)) {
    return std::nullopt;
  }
  const std::size_t pitch = 1 + header.size.width * header.channels();
  const std::size_t total = pitch * header.size.height;
  const auto rows = make_large_array<std::uint8_t>(total + sizeof(SampleBytes));
  std::fill_n(rows.get() + total, sizeof(SampleBytes), 0);
  if (!inflate(chunks.data, {rows.get(), total})) return std::nullopt;

  Image image = Image::uninitialized(header.size);
  const std::vector<Rgba8> zeros(image.width());
  for (int y = 0; y < image.height();) {
    const std::uint8_t* filtered = rows.get() + y * pitch;
    if (filtered[0] >= png_filter_count) return std::nullopt;
    int alike = 1;
    while (alike < 6 && y + alike < image.height() && filtered[alike * pitch] == filtered[0])
      ++alike;
    const Rgba8* above = y == 0 ? zeros.data() : image.row(y - 1).data();
    const FilteredRows group{filtered + 1, pitch,           header.channels(),
                             above,        &image.at(0, y), zeros.size()};
    y += with_constant(static_cast<PngFilter>(filtered[0]), [&](auto filter) {
      if (alike == 6) {
        unfilter_row_pairs<filter, 3>(group);
        return 6;
      }
      if (alike >= 2) {
        unfilter_row_pairs<filter, 1>(group);
        return 2;
      }
      unfilter_row<filter>(group);
      return 1;
    });
  }
  return image;
}

class Libpng {
 public:
  explicit Libpng(ByteSpan file)
      : rest_(file),
        png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, fail, ignore)),
        info_(png_create_info_struct(png_)) {}
  Libpng(const Libpng&) = delete;
  Libpng& operator=(const Libpng&) = delete;
  ~Libpng() { png_destroy_read_struct(&png_, &info_, nullptr); }

  template <typename Pixel>
  BasicImage<Pixel> read(Size size) {
    if (info_ == nullptr) throw std::bad_alloc();
    auto image = BasicImage<Pixel>::uninitialized(size);
    std::vector<png_bytep> rows(size.height);
    for (int y = 0; y < size.height; ++y) rows[y] = reinterpret_cast<png_bytep>(&image.at(0, y));
    if (!read_rows(rows.data())) throw Error(failure_);
    return image;
  }

 private:
  bool read_rows(png_bytepp rows) {
    // NOLINTNEXTLINE(cert-err52-cpp): libpng reports errors in no other way.
    if (setjmp(png_jmpbuf(png_)) != 0) return false;
    png_set_read_fn(png_, this, feed);
    png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);  // All but tRNS.
    png_read_info(png_, info_);
    png_set_expand(png_);
    png_set_gray_to_rgb(png_);
    png_set_add_alpha(png_, 0xFFFF, PNG_FILLER_AFTER);
    if constexpr (std::endian::native == std::endian::little) png_set_swap(png_);
    png_read_image(png_, rows);
    png_read_end(png_, nullptr);
    return true;
  }

  static void feed(png_structp png, png_bytep bytes, std::size_t count) {
    auto& self = *static_cast<Libpng*>(png_get_io_ptr(png));
    if (count > self.rest_.size()) {
      self.failure_ = "truncated PNG: it ends before its IEND chunk";
      png_longjmp(png, 1);
    }
    std::copy_n(self.rest_.begin(), count, bytes);
    self.rest_ = self.rest_.subspan(count);
  }

  static void fail(png_structp png, png_const_charp message) {
    static_cast<Libpng*>(png_get_error_ptr(png))->failure_.assign("corrupt PNG: ").append(message);
    png_longjmp(png, 1);
  }

  static void ignore(png_structp /*png*/, png_const_charp /*warning*/) {}

  ByteSpan rest_;
  std::string failure_;
  png_structp png_;
  png_infop info_;
};

}  // namespace

Size measure_png(ByteSpan file) {
  const Header header = read_header(file);
  const std::size_t pixel_bits = std::max<std::size_t>(header.channels() * header.bits, 1);
  if (std::max(header.size.width, header.size.height) <= max_side &&
      header.size.area() * pixel_bits / 8 > file.size() * best_zlib_ratio) {
    throw Error(fmt::format("truncated PNG: {} bytes cannot hold {}x{} pixels", file.size(),
                            header.size.width, header.size.height));
  }
  return header.size;
}

int count_png_frames(ByteSpan file) { return read_chunks(file).frames; }

Picture decode_png(ByteSpan file) {
  const Header header = read_header(file);
  Chunks chunks = read_chunks(file);
  Picture picture{.text = std::move(chunks.text)};
  if (std::optional<Image> image = try_fast_path(header, chunks)) {
    picture.samples = *std::move(image);
  } else if (header.bits == 16) {
    picture.samples = Libpng(file).read<Rgba16>(header.size);
  } else {
    picture.samples = Libpng(file).read<Rgba8>(header.size);
  }
  return picture;
}

}  // namespace touchstone
