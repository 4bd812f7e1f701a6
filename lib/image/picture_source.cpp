#include "image/picture_source.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/files.hpp"
#include "core/naming_file.hpp"
#include "core/size_check.hpp"
#include "image/foreign_formats.hpp"
#include "image/png.hpp"

namespace touchstone {
namespace {

std::string_view describe_stranger(std::string_view content) {
  if (content.empty()) return "an empty file";
  if (content.starts_with("version https://git-lfs")) return "a Git LFS pointer (run git lfs pull)";
  if (content.starts_with(png_signature.substr(0, 4))) {
    return "a PNG signature that is cut short, or whose line endings were converted";
  }
  if (content.starts_with("\xABKTX 11")) return "KTX version 1";
  return "a file of another type";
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
  foreign_ = foreign_format_of(bytes(), lowercase_extension(name_));
  if (foreign_ != nullptr) return measure_foreign(*foreign_, bytes());
  throw Error(
      fmt::format("expected a PNG, DDS, KTX2, JPEG, TGA, BMP, TIFF or EXR picture, found {}",
                  describe_stranger(content)));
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
    if (foreign_ != nullptr) return decode_foreign(*foreign_, bytes());
    if (!container_) return decode_png(bytes());
    Container top = *container_;
    top.levels.resize(1);
    StoredChain level = read_levels(top);
    if (const auto* blocks = std::get_if<BlockChain>(&level)) {
      return {decode_blocks(blocks->format, size_, blocks->levels.front().span())};
    }
    return {std::move(std::get<std::vector<Image>>(level).front())};
  });
}

StoredChain PictureSource::chain() const {
  return naming_file(name_, [&] { return read_levels(container_.value()); });
}

}  // namespace touchstone
