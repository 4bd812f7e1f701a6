#include "image/picture_source.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/files.hpp"
#include "core/lfs_pointer.hpp"
#include "core/naming_file.hpp"
#include "core/size_check.hpp"
#include "image/picture_parts.hpp"
#include "image/pictures/formats.hpp"
#include "image/png/png.hpp"

namespace touchstone {
namespace {

// Files that are often taken for pictures, even for a TGA, which has no signature.
std::optional<std::string_view> known_stranger(std::string_view content) {
  if (content.empty()) return "an empty file";
  if (is_lfs_pointer(content)) return lfs_pointer_found;
  if (content.starts_with(png_signature.substr(0, 4))) {
    return "a PNG signature that is cut short, or whose line endings were converted";
  }
  if (content.starts_with("\xABKTX 11")) return "KTX version 1";
  return std::nullopt;
}

}  // namespace

PictureSource::PictureSource(std::string name, Buffer<std::uint8_t> bytes, const Limits& limits)
    : name_(std::move(name)), bytes_(std::move(bytes)) {
  naming_file(name_, [&] {
    size_ = measure();
    check_size("picture size", size_, limits);
  });
}

Size PictureSource::measure() {
  const std::string_view content = as_text(bytes());
  if (content.starts_with(png_signature)) return measure_png(bytes());
  if (content.starts_with(dds_signature)) return container_.emplace(parse_dds(bytes_)).size;
  if (content.starts_with(ktx2_signature)) return container_.emplace(parse_ktx2(bytes_)).size;
  const std::optional<std::string_view> stranger = known_stranger(content);
  if (!stranger) format_ = format_of_file(bytes(), lowercase_extension(name_));
  if (format_ == nullptr) {
    throw Error(fmt::format(
        "expected a PNG, DDS, KTX2, JPEG, WebP, TGA, BMP, TIFF or EXR picture, found {}",
        stranger.value_or("a file of another type")));
  }
  return format_->guarded([&] { return format_->codec().open(bytes())->header().size; });
}

std::optional<BlockFormat> PictureSource::block_format() const {
  if (!container_ || !std::holds_alternative<BlockFormat>(container_->format)) return std::nullopt;
  return std::get<BlockFormat>(container_->format);
}

std::optional<std::size_t> PictureSource::chain_length() const {
  if (!container_ || (container_->levels.size() == 1 && !block_format())) return std::nullopt;
  return container_->levels.size();
}

Picture PictureSource::picture() const {
  return naming_file(name_, [&]() -> Picture {
    if (format_ != nullptr) {
      return format_->guarded([&] { return read_part(*format_->codec().open(bytes()), false); })
          .picture;
    }
    return container_ ? read_picture(*container_) : decode_png(bytes());
  });
}

StoredChain PictureSource::chain() const {
  return naming_file(name_, [&] { return read_levels(container_.value()); });
}

}  // namespace touchstone
