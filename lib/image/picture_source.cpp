#include "image/picture_source.hpp"

#include <fmt/core.h>

#include <array>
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

// The name of a picture format that is not read.
std::optional<std::string_view> foreign_format(std::string_view content) {
  constexpr auto formats = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"\xABKTX 11", "KTX version 1"},
       {"GIF8", "a GIF"},
       {"8BPS", "a Photoshop document"},
       {"#?RADIANCE", "a Radiance picture"},
       {"\x01\xDA", "an SGI picture"},
       {"P5", "a PGM"},
       {"P6", "a PPM"}});
  for (const auto& [signature, name] : formats) {
    if (content.starts_with(signature)) return name;
  }
  return std::nullopt;
}

// Files that are often taken for pictures, even for a TGA, which has no signature.
std::optional<std::string_view> known_stranger(std::string_view content) {
  if (content.empty()) return "an empty file";
  if (is_lfs_pointer(content)) return lfs_pointer_found;
  if (content.starts_with(png_signature.substr(0, 4))) {
    return "a PNG signature that is cut short, or whose line endings were converted";
  }
  return foreign_format(content);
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
  const PartHeader header =
      format_->guarded([&] { return format_->codec().open(bytes())->header(); });
  unportable_compression_ = header.unportable_compression;
  return header.size;
}

void PictureSource::check_portable() const {
  if (unportable_compression_.empty()) return;
  throw Error(
      fmt::format("{}: unsupported {} texture: found {} compression, which decodes differently on "
                  "different CPUs",
                  name_, format_->name, unportable_compression_));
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

std::optional<std::string> why_unsupported(const std::string& name, Buffer<std::uint8_t> bytes) {
  const bool foreign = foreign_format(as_text(bytes.span())).has_value();
  try {
    PictureSource(name, std::move(bytes), {}).check_portable();
  } catch (const Error& error) {
    const std::string refusal = error.what();
    if (foreign || refusal.starts_with(name + ": unsupported ")) return refusal;
  }
  return std::nullopt;
}

}  // namespace touchstone
