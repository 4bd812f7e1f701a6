#include "gl/pixels/client_format.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "gl/context/context.hpp"
#include "gl/pixels/shared_exponent.hpp"
#include "program/textures/texel_value.hpp"

namespace touchstone::gl {

static_assert(std::endian::native == std::endian::little);

/// A client's format.
struct ClientComponents {
  GLenum name;
  PixelKind kind;
  int count;
  std::array<int, 4> channels;  ///< Of each component, in a Pixel.
};

struct ClientType {
  /// The last three are floats.
  enum class Number : std::uint8_t { bit, whole, signed_whole, half, real, shared_exponent };

  GLenum name;
  int bytes;
  Number number;
  std::array<int, 4> fields{};  ///< If it is packed, the bits of each component.
  bool reversed = false;        ///< Whether the first component is then in the lowest bits.

  /// The number of components that it packs, or 0.
  [[nodiscard]] int field_count() const {
    if (number == Number::shared_exponent) return 3;
    return 4 - static_cast<int>(std::ranges::count(fields, 0));
  }
};

namespace {

using Number = ClientType::Number;

constexpr ClientComponents client_formats[]{
    {GL_RGBA, PixelKind::color, 4, {0, 1, 2, 3}},
    {GL_BGRA, PixelKind::color, 4, {2, 1, 0, 3}},
    {GL_ABGR_EXT, PixelKind::color, 4, {3, 2, 1, 0}},
    {GL_RGB, PixelKind::color, 3, {0, 1, 2}},
    {GL_BGR, PixelKind::color, 3, {2, 1, 0}},
    {GL_RG, PixelKind::color, 2, {0, 1}},
    {GL_RED, PixelKind::color, 1, {0}},
    {GL_GREEN, PixelKind::color, 1, {1}},
    {GL_BLUE, PixelKind::color, 1, {2}},
    {GL_ALPHA, PixelKind::color, 1, {3}},
    {GL_LUMINANCE, PixelKind::color, 1, {0}},
    {GL_LUMINANCE_ALPHA, PixelKind::color, 2, {0, 3}},
    {GL_RGBA_INTEGER, PixelKind::integer, 4, {0, 1, 2, 3}},
    {GL_BGRA_INTEGER, PixelKind::integer, 4, {2, 1, 0, 3}},
    {GL_RGB_INTEGER, PixelKind::integer, 3, {0, 1, 2}},
    {GL_BGR_INTEGER, PixelKind::integer, 3, {2, 1, 0}},
    {GL_RG_INTEGER, PixelKind::integer, 2, {0, 1}},
    {GL_RED_INTEGER, PixelKind::integer, 1, {0}},
    {GL_GREEN_INTEGER, PixelKind::integer, 1, {1}},
    {GL_BLUE_INTEGER, PixelKind::integer, 1, {2}},
    {GL_ALPHA_INTEGER, PixelKind::integer, 1, {3}},
    {GL_LUMINANCE_INTEGER_EXT, PixelKind::integer, 1, {0}},
    {GL_LUMINANCE_ALPHA_INTEGER_EXT, PixelKind::integer, 2, {0, 3}},
    {GL_COLOR_INDEX, PixelKind::color_index, 1, {0}},
    {GL_DEPTH_COMPONENT, PixelKind::depth, 1, {depth_channel}},
    {GL_STENCIL_INDEX, PixelKind::stencil, 1, {stencil_channel}},
    {GL_DEPTH_STENCIL, PixelKind::depth_stencil, 2, {depth_channel, stencil_channel}},
};

constexpr ClientType client_types[]{
    {GL_UNSIGNED_BYTE, 1, Number::whole},
    {GL_BYTE, 1, Number::signed_whole},
    {GL_UNSIGNED_SHORT, 2, Number::whole},
    {GL_SHORT, 2, Number::signed_whole},
    {GL_UNSIGNED_INT, 4, Number::whole},
    {GL_INT, 4, Number::signed_whole},
    {GL_HALF_FLOAT, 2, Number::half},
    {GL_HALF_FLOAT_OES, 2, Number::half},
    {GL_FLOAT, 4, Number::real},
    {GL_BITMAP, 1, Number::bit},
    {GL_UNSIGNED_BYTE_3_3_2, 1, Number::whole, {3, 3, 2}},
    {GL_UNSIGNED_BYTE_2_3_3_REV, 1, Number::whole, {3, 3, 2}, true},
    {GL_UNSIGNED_SHORT_5_6_5, 2, Number::whole, {5, 6, 5}},
    {GL_UNSIGNED_SHORT_5_6_5_REV, 2, Number::whole, {5, 6, 5}, true},
    {GL_UNSIGNED_SHORT_4_4_4_4, 2, Number::whole, {4, 4, 4, 4}},
    {GL_UNSIGNED_SHORT_4_4_4_4_REV, 2, Number::whole, {4, 4, 4, 4}, true},
    {GL_UNSIGNED_SHORT_5_5_5_1, 2, Number::whole, {5, 5, 5, 1}},
    {GL_UNSIGNED_SHORT_1_5_5_5_REV, 2, Number::whole, {5, 5, 5, 1}, true},
    {GL_UNSIGNED_INT_8_8_8_8, 4, Number::whole, {8, 8, 8, 8}},
    {GL_UNSIGNED_INT_8_8_8_8_REV, 4, Number::whole, {8, 8, 8, 8}, true},
    {GL_UNSIGNED_INT_10_10_10_2, 4, Number::whole, {10, 10, 10, 2}},
    {GL_UNSIGNED_INT_2_10_10_10_REV, 4, Number::whole, {10, 10, 10, 2}, true},
    {GL_UNSIGNED_INT_24_8, 4, Number::whole, {24, 8}},
    {GL_UNSIGNED_INT_10F_11F_11F_REV, 4, Number::half, {11, 11, 10}, true},
    {GL_UNSIGNED_INT_5_9_9_9_REV, 4, Number::shared_exponent, {32}},
    {GL_FLOAT_32_UNSIGNED_INT_24_8_REV, 4, Number::real, {32, 8}, true},
};

template <typename Row, std::size_t count>
const Row* find_row(const Context& c, const Row (&rows)[count], GLenum name) {
  const Row* found = std::ranges::find(rows, name, &Row::name);
  require_enum(found != std::end(rows) && c.has_enum(name), name);
  return found;
}

// ES names the format of an sRGB texture's pixels after the texture's.
GLenum without_srgb(const Context& c, GLenum format) {
  if (!c.is_es() || !c.has_enum(format)) return format;
  return format == GL_SRGB ? GL_RGB : (format == GL_SRGB_ALPHA ? GL_RGBA : format);
}

// Floats of 16 bits, or of 11 or 10 with no sign. `mask` has that many.
float from_small_float(std::uint32_t bits, std::uint32_t mask) {
  const std::uint32_t half = bits << std::max(15 - std::popcount(mask), 0);
  return std::bit_cast<float>(program::decode_texel(TexelFormat::rgba16f, {half})[0]);
}

std::uint32_t to_small_float(float number, std::uint32_t mask) {
  const auto bits = std::bit_cast<std::uint32_t>(number);
  if (mask == 0xFFFF) return program::encode_texel(TexelFormat::rgba16f, {bits})[0];
  return program::encode_texel(TexelFormat::rg11b10f, {bits, 0, bits})[0] >>
         (mask == 0x3FF ? 22 : 0);
}

// Where one component lies in a pixel, and what its bits mean.
class Field {
 public:
  Field(const ClientComponents& format, const ClientType& type, bool swap, int component)
      : number_(type.number), bytes_(type.bytes), swap_(swap) {
    int bits = 8 * type.bytes;
    if (type.field_count() == 0) {
      offset_ = component * type.bytes;
    } else {
      for (int i = 0; i < component; ++i) shift_ += type.fields[i];
      if (!type.reversed) shift_ = bits - shift_ - type.fields[component];
      bits = type.fields[component];
      if (shift_ == 32) {  // The stencil value after a float depth.
        offset_ = type.bytes;
        shift_ = 0;
        number_ = Number::whole;
      }
    }
    mask_ = ~0U >> (32 - bits);
    greatest_ = number_ == Number::signed_whole ? mask_ >> 1 : mask_;
    is_index_ = format.kind == PixelKind::color_index ||
                (has_stencil(format.kind) && format.channels[component] == stencil_channel);
    is_normalized_ = !is_index_ && format.kind != PixelKind::integer;
  }

  // Which byte of the pixel it is, if it is just one.
  [[nodiscard]] std::optional<int> whole_byte() const {
    if (number_ != Number::whole || mask_ != 0xFF) return std::nullopt;
    return offset_ + (swap_ ? bytes_ - 1 - shift_ / 8 : shift_ / 8);
  }

  // Of each of a row of pixels, which are `step` bytes apart.
  void read_row(const std::byte* row, std::size_t step, std::span<Pixel> pixels,
                int channel) const {
    if (number_ != Number::real || swap_) {
      for (std::size_t x = 0; x < pixels.size(); ++x) pixels[x][channel] = read(row + x * step);
      return;
    }
    for (std::size_t x = 0; x < pixels.size(); ++x) {
      float number = 0;
      std::memcpy(&number, row + x * step + offset_, sizeof number);
      pixels[x][channel] = number;
    }
  }

  void write_row(std::span<const Pixel> pixels, int channel, std::byte* row, std::size_t step,
                 bool is_first) const {
    if (number_ != Number::real || swap_) {
      for (std::size_t x = 0; x < pixels.size(); ++x)
        write(pixels[x][channel], row + x * step, is_first);
      return;
    }
    for (std::size_t x = 0; x < pixels.size(); ++x) {
      const auto number = static_cast<float>(pixels[x][channel]);
      std::memcpy(row + x * step + offset_, &number, sizeof number);
    }
  }

  [[nodiscard]] double read(const std::byte* pixel) const {
    const std::uint32_t bits = load(pixel) >> shift_ & mask_;
    if (number_ == Number::real) return std::bit_cast<float>(bits);
    if (number_ == Number::half) return from_small_float(bits, mask_);
    const double whole = bits > greatest_ ? bits - (mask_ + 1.0) : bits;
    return is_normalized_ ? std::max(whole / greatest_, -1.0) : whole;
  }

  // The first component of a packed pixel clears the others.
  void write(double value, std::byte* pixel, bool is_first) const {
    std::uint32_t element = (bits_of(value) & mask_) << shift_;
    if (!is_first && offset_ == 0) element |= load(pixel);
    element = ordered(element);
    if (bytes_ == 1) std::memcpy(pixel + offset_, &element, 1);
    if (bytes_ == 2) std::memcpy(pixel + offset_, &element, 2);
    if (bytes_ == 4) std::memcpy(pixel + offset_, &element, 4);
  }

 private:
  [[nodiscard]] std::uint32_t ordered(std::uint32_t element) const {
    return swap_ ? __builtin_bswap32(element) >> (32 - 8 * bytes_) : element;
  }

  [[nodiscard]] std::uint32_t load(const std::byte* pixel) const {
    std::uint32_t element = std::to_integer<std::uint32_t>(pixel[offset_]);
    if (bytes_ == 2) std::memcpy(&element, pixel + offset_, 2);
    if (bytes_ == 4) std::memcpy(&element, pixel + offset_, 4);
    return ordered(element);
  }

  [[nodiscard]] std::uint32_t bits_of(double value) const {
    if (number_ == Number::real) return std::bit_cast<std::uint32_t>(static_cast<float>(value));
    if (number_ == Number::half) return to_small_float(static_cast<float>(value), mask_);
    if (is_index_) return index_bits(value) & greatest_;
    if (std::isnan(value)) return 0;
    if (!is_normalized_) {
      return index_bits(std::clamp<double>(value, greatest_ - 1.0 * mask_, greatest_));
    }
    const double scaled = std::clamp(value, greatest_ == mask_ ? 0.0 : -1.0, 1.0) * greatest_;
    return static_cast<std::uint32_t>(
        static_cast<std::int64_t>(scaled + (scaled < 0 ? -0.5 : 0.5)));
  }

  Number number_;
  int bytes_;
  bool swap_;
  int offset_ = 0;
  int shift_ = 0;
  std::uint32_t mask_;
  std::uint32_t greatest_;
  bool is_index_;
  bool is_normalized_;  // Whether `greatest_` stands for 1.
};

// The whole of a pixel of 32 bits, as one number.
Field word_field(ByteOrder order) {
  return {{GL_RED_INTEGER, PixelKind::integer, 1, {}},
          {GL_UNSIGNED_INT, 4, Number::whole},
          order.swap_bytes,
          0};
}

std::byte bit_in_byte(std::size_t number, ByteOrder order) {
  return order.lsb_first ? std::byte{1} << number % 8 : std::byte{0x80} >> number % 8;
}

}  // namespace

ClientFormat::ClientFormat(const Context& c, GLenum format, GLenum type, ByteOrder order)
    : components_(find_row(c, client_formats, without_srgb(c, format))),
      type_(find_row(c, client_types, type)),
      order_(order) {
  require_enum(type != GL_BITMAP || is_one_of(format, GL_COLOR_INDEX, GL_STENCIL_INDEX), type);
  const int fields = type_->field_count();
  const bool fits = fields == components_->count && !is_one_of(format, GL_BGR, GL_BGR_INTEGER) &&
                    (fields != 2 || format == GL_DEPTH_STENCIL);
  require(fields == 0 || fits, GL_INVALID_OPERATION, "the packed type is not for this format");
  require_enum(format != GL_DEPTH_STENCIL || fields != 0, type);
  require(kind() != PixelKind::integer || !is_float(),
          c.is_es() ? GL_INVALID_OPERATION : GL_INVALID_ENUM,
          "the format is of integers, and the type of floats");
}

PixelKind ClientFormat::kind() const { return components_->kind; }

bool ClientFormat::has_luminance() const {
  return is_one_of(components_->name, GL_LUMINANCE, GL_LUMINANCE_ALPHA, GL_LUMINANCE_INTEGER_EXT,
                   GL_LUMINANCE_ALPHA_INTEGER_EXT);
}

bool ClientFormat::is_float() const { return type_->number >= Number::half; }

int ClientFormat::element_bytes() const { return type_->bytes; }

int ClientFormat::pixel_bits() const {
  if (type_->number == Number::bit) return 1;
  const bool is_one_element = type_->field_count() > 0 && type_->number != Number::real;
  return 8 * type_->bytes * (is_one_element ? 1 : components_->count);
}

std::optional<Swizzles> ClientFormat::channels_to_bytes() const {
  if (kind() != PixelKind::color || is_float()) return std::nullopt;
  Swizzles channels{Swizzle::zero, Swizzle::zero, Swizzle::zero, Swizzle::zero};
  for (int i = 0; i < components_->count; ++i) {
    const std::optional<int> byte = Field(*components_, *type_, order_.swap_bytes, i).whole_byte();
    if (!byte) return std::nullopt;
    channels[*byte] = static_cast<Swizzle>(components_->channels[i]);
  }
  return channels;
}

std::optional<Swizzles> ClientFormat::bytes_to_channels() const {
  const std::optional<Swizzles> channels = channels_to_bytes();
  if (!channels) return std::nullopt;
  Swizzles bytes{Swizzle::zero, Swizzle::zero, Swizzle::zero, Swizzle::one};
  for (int i = 0; i < components_->count; ++i) {
    bytes[static_cast<std::size_t>((*channels)[i])] = static_cast<Swizzle>(i);
  }
  if (has_luminance()) bytes[1] = bytes[2] = bytes[0];
  return bytes;
}

int ClientFormat::plain_floats() const {
  const bool is_plain = type_->name == GL_FLOAT && !order_.swap_bytes &&
                        is_one_of(components_->name, GL_RGBA, GL_DEPTH_COMPONENT);
  return is_plain ? components_->count : 0;
}

void ClientFormat::decode(const std::byte* row, std::size_t first, std::span<Pixel> pixels) const {
  std::ranges::fill(pixels, Pixel{0, 0, 0, 1});
  if (type_->number == Number::bit) {
    for (std::size_t bit = first; Pixel & pixel : pixels) {
      pixel[components_->channels[0]] = (row[bit / 8] & bit_in_byte(bit, order_)) != std::byte{};
      ++bit;
    }
    return;
  }
  const std::size_t step = pixel_bits() / 8;
  if (type_->number == Number::shared_exponent) {
    for (std::size_t x = first; Pixel & pixel : pixels) {
      pixel = from_shared_exponent(index_bits(word_field(order_).read(row + x++ * step)));
    }
    return;
  }
  for (int i = 0; i < components_->count; ++i) {
    const Field field(*components_, *type_, order_.swap_bytes, i);
    field.read_row(row + first * step, step, pixels, components_->channels[i]);
  }
  if (has_luminance()) {
    for (Pixel& pixel : pixels) pixel[1] = pixel[2] = pixel[0];
  }
}

void ClientFormat::encode(std::span<const Pixel> pixels, std::byte* row, std::size_t first) const {
  if (type_->number == Number::bit) {
    for (std::size_t bit = first; const Pixel& pixel : pixels) {
      row[bit / 8] &= ~bit_in_byte(bit, order_);
      if (index_bits(pixel[components_->channels[0]]) & 1) row[bit / 8] |= bit_in_byte(bit, order_);
      ++bit;
    }
    return;
  }
  const std::size_t step = pixel_bits() / 8;
  if (type_->number == Number::shared_exponent) {
    for (std::size_t x = first; const Pixel& pixel : pixels) {
      word_field(order_).write(to_shared_exponent(pixel), row + x++ * step, true);
    }
    return;
  }
  for (int i = 0; i < components_->count; ++i) {
    const Field field(*components_, *type_, order_.swap_bytes, i);
    field.write_row(pixels, components_->channels[i], row + first * step, step, i == 0);
  }
}

}  // namespace touchstone::gl
