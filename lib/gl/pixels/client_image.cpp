#include "gl/pixels/client_image.hpp"

#include <utility>
#include <vector>

#include "gl/context/chapter.hpp"
#include "gl/vertices/buffers.hpp"

namespace touchstone::gl {
namespace {

// What glPixelStore sets for one direction.
struct Layout {
  GLint swap_bytes = 0;
  GLint lsb_first = 0;
  GLint row_length = 0;
  GLint skip_rows = 0;
  GLint skip_pixels = 0;
  GLint alignment = 4;
  GLint image_height = 0;
  GLint skip_images = 0;

  [[nodiscard]] ByteOrder order() const { return {swap_bytes != 0, lsb_first != 0}; }
};

struct PixelStore {
  Layout unpack;
  Layout pack;
};

Layout& layout_of(Context& c, Direction direction) {
  auto& store = c.state<PixelStore>();
  return direction == Direction::pack ? store.pack : store.unpack;
}

BufferRef& buffer_of(Context& c, Direction direction) {
  return buffer_binding(
      c, direction == Direction::pack ? GL_PIXEL_PACK_BUFFER : GL_PIXEL_UNPACK_BUFFER);
}

struct Parameter {
  GLenum unpack_name;
  GLenum pack_name;
  GLint Layout::*member;
};

constexpr Parameter parameters[]{
    {GL_UNPACK_SWAP_BYTES, GL_PACK_SWAP_BYTES, &Layout::swap_bytes},
    {GL_UNPACK_LSB_FIRST, GL_PACK_LSB_FIRST, &Layout::lsb_first},
    {GL_UNPACK_ROW_LENGTH, GL_PACK_ROW_LENGTH, &Layout::row_length},
    {GL_UNPACK_SKIP_ROWS, GL_PACK_SKIP_ROWS, &Layout::skip_rows},
    {GL_UNPACK_SKIP_PIXELS, GL_PACK_SKIP_PIXELS, &Layout::skip_pixels},
    {GL_UNPACK_ALIGNMENT, GL_PACK_ALIGNMENT, &Layout::alignment},
    {GL_UNPACK_IMAGE_HEIGHT, GL_PACK_IMAGE_HEIGHT, &Layout::image_height},
    {GL_UNPACK_SKIP_IMAGES, GL_PACK_SKIP_IMAGES, &Layout::skip_images},
};

GLint& parameter(Context& c, GLenum name) {
  require_enum(c.has_enum(name), name);
  for (const Parameter& row : parameters) {
    if (name == row.unpack_name) return layout_of(c, Direction::unpack).*row.member;
    if (name == row.pack_name) return layout_of(c, Direction::pack).*row.member;
  }
  bad_enum(name);
}

template <GLenum name>
constexpr ValueRow stored{name, [](Context& c) { return Values(parameter(c, name)); }};

Replay save_bindings(Context& c) {
  return [unpack = buffer_of(c, Direction::unpack),
          pack = buffer_of(c, Direction::pack)](Context& later) {
    buffer_of(later, Direction::unpack) = unpack;
    buffer_of(later, Direction::pack) = pack;
  };
}

const Chapter pixel_store_chapter{{
    .values = {stored<GL_UNPACK_SWAP_BYTES>, stored<GL_PACK_SWAP_BYTES>,
               stored<GL_UNPACK_LSB_FIRST>, stored<GL_PACK_LSB_FIRST>, stored<GL_UNPACK_ROW_LENGTH>,
               stored<GL_PACK_ROW_LENGTH>, stored<GL_UNPACK_SKIP_ROWS>, stored<GL_PACK_SKIP_ROWS>,
               stored<GL_UNPACK_SKIP_PIXELS>, stored<GL_PACK_SKIP_PIXELS>,
               stored<GL_UNPACK_ALIGNMENT>, stored<GL_PACK_ALIGNMENT>,
               stored<GL_UNPACK_IMAGE_HEIGHT>, stored<GL_PACK_IMAGE_HEIGHT>,
               stored<GL_UNPACK_SKIP_IMAGES>, stored<GL_PACK_SKIP_IMAGES>},
    .client_groups = {saved<PixelStore>(GL_CLIENT_PIXEL_STORE_BIT),
                      {GL_CLIENT_PIXEL_STORE_BIT, save_bindings}},
}};

// While it lives, commands read a program's own memory with the given layout.
class UnpackOverride {
 public:
  UnpackOverride(Context& c, const Layout& layout)
      : context_(c),
        layout_(std::exchange(layout_of(c, Direction::unpack), layout)),
        buffer_(std::exchange(buffer_of(c, Direction::unpack), nullptr)) {}
  UnpackOverride(const UnpackOverride&) = delete;
  UnpackOverride& operator=(const UnpackOverride&) = delete;
  ~UnpackOverride() {
    layout_of(context_, Direction::unpack) = layout_;
    buffer_of(context_, Direction::unpack) = std::move(buffer_);
  }

 private:
  Context& context_;
  Layout layout_;
  BufferRef buffer_;
};

KeptImage kept(std::vector<std::byte> bytes, const Layout& layout = {}) {
  return [bytes = std::move(bytes), layout](Context& c, const auto& command) {
    const UnpackOverride tight(c, layout);
    command(bytes.empty() ? nullptr : bytes.data());
  };
}

KeptImage keep_bytes(Context& c, const void* pointer, std::size_t count) {
  const std::byte* bytes = client_bytes(c, Direction::unpack, pointer, count);
  return kept(bytes != nullptr ? std::vector(bytes, bytes + count) : std::vector<std::byte>());
}

KeptImage keep_pixels(Context& c, const ImageArgument& argument) {
  const ClientImage image(c, Direction::unpack, argument);
  std::vector<std::byte> bytes;
  if (!image.has_pixels()) return kept(bytes);
  const Extent size = image.size();
  bytes.reserve(image.row(0).size() * size.height * size.depth);
  for (int z = 0; z < size.depth; ++z) {
    const ClientImage layer = image.layer(z);
    for (int y = 0; y < size.height; ++y) {
      bytes.insert(bytes.end(), layer.row(y).begin(), layer.row(y).end());
    }
  }
  const Layout& given = layout_of(c, Direction::unpack);
  return kept(std::move(bytes), {.swap_bytes = given.swap_bytes,
                                 .lsb_first = given.lsb_first,
                                 .row_length = image.first_bit() + size.width,
                                 .skip_pixels = image.first_bit(),
                                 .alignment = 1});
}

}  // namespace

ClientImage::ClientImage(Context& c, Direction direction, const ImageArgument& image)
    : format_(c, image.format, image.type, layout_of(c, direction).order()),
      size_{image.width, image.height, image.depth} {
  require(image.width >= 0 && image.height >= 0 && image.depth >= 0, GL_INVALID_VALUE,
          "the size is negative");
  if (size_.empty()) return;
  const Layout& layout = layout_of(c, direction);
  const bool layered = image.dimensions == 3;
  const std::size_t bits = format_.pixel_bits();
  const std::size_t row_length = layout.row_length > 0 ? layout.row_length : image.width;
  const std::size_t rows = layered && layout.image_height > 0 ? layout.image_height : image.height;
  const std::size_t skip_layers = layered ? layout.skip_images : 0;
  const std::size_t unit = layout.alignment;
  row_stride_ = (row_length * bits + 8 * unit - 1) / (8 * unit) * unit;
  first_pixel_ = layout.skip_pixels;

  const std::size_t first_row = skip_layers * rows + layout.skip_rows;
  const std::size_t last_row = first_row + (image.depth - 1) * rows + (image.height - 1);
  constexpr std::size_t address_space = std::size_t{1} << 47;
  require(last_row < address_space / row_stride_, GL_INVALID_OPERATION,
          "the image reaches past any memory");
  layer_stride_ = rows * row_stride_;
  const std::size_t end = last_row * row_stride_ + ((first_pixel_ + image.width) * bits + 7) / 8;
  std::byte* start = client_bytes(c, direction, image.pixels, end, format_.element_bytes());
  if (start != nullptr) first_row_ = start + first_row * row_stride_;
}

ClientImage ClientImage::part(const Rect& rect, int layer) const {
  ClientImage part = *this;
  part.size_ = {rect.width, rect.height, 1};
  part.first_row_ += layer * layer_stride_ + rect.y * row_stride_;
  part.first_pixel_ += rect.x;
  return part;
}

std::span<std::byte> ClientImage::row(int y) const {
  const std::size_t bits = format_.pixel_bits();
  std::byte* start = first_row_ + y * row_stride_;
  return {start + first_pixel_ * bits / 8, start + ((first_pixel_ + size_.width) * bits + 7) / 8};
}

int ClientImage::first_bit() const {
  return static_cast<int>(first_pixel_ * format_.pixel_bits() % 8);
}

std::byte* client_bytes(Context& c, Direction direction, const void* pointer, std::size_t count,
                        int alignment) {
  BufferObject* buffer = c.has_enum(GL_PIXEL_PACK_BUFFER) ? buffer_of(c, direction).get() : nullptr;
  if (buffer == nullptr) return static_cast<std::byte*>(const_cast<void*>(pointer));
  const auto offset = reinterpret_cast<std::uintptr_t>(pointer);
  const std::size_t size = buffer->bytes.size();
  require(!buffer->is_locked(), GL_INVALID_OPERATION, "the pixel buffer is mapped");
  require(offset <= size && count <= size - offset, GL_INVALID_OPERATION,
          "the pixels reach past the end of the pixel buffer");
  require(offset % alignment == 0, GL_INVALID_OPERATION,
          "the offset in the pixel buffer is not a multiple of the type's size");
  return buffer->bytes.data() + offset;
}

KeptImage keep_image(Context& c, const ImageArgument& image) {
  try {
    if (!image.compressed_bytes) return keep_pixels(c, image);
    return keep_bytes(c, image.pixels, std::max(*image.compressed_bytes, 0));
  } catch (const CallError&) {
    return kept({});
  }
}

void glPixelStore(Context& c, GLenum pname, const Numbers& param) {
  GLint& stored_value = parameter(c, pname);
  GLint value = param.integer();
  if (is_one_of(pname, GL_UNPACK_SWAP_BYTES, GL_PACK_SWAP_BYTES, GL_UNPACK_LSB_FIRST,
                GL_PACK_LSB_FIRST)) {
    value = param[0] != 0;
  }
  require(value >= 0, GL_INVALID_VALUE, "the value is negative");
  if (is_one_of(pname, GL_UNPACK_ALIGNMENT, GL_PACK_ALIGNMENT)) {
    require(is_one_of(value, 1, 2, 4, 8), GL_INVALID_VALUE, "the alignment is not 1, 2, 4 or 8");
  }
  stored_value = value;
}

}  // namespace touchstone::gl
