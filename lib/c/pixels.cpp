#include "c/pixels.hpp"

#include <cstdint>
#include <cstring>

#include "c/call.hpp"
#include "c/sized.hpp"
#include "core/size_check.hpp"

namespace touchstone::c {

CallerPixels::CallerPixels(std::string_view name, const TouchstonePixels* pixels)
    : name_(name), pixels_(read_struct(name, pixels)) {
  const auto member = [&](std::string_view key) { return fmt::format("{}.{}", name, key); };
  required(member("data"), pixels_.data);
  check_size(name, {pixels_.width, pixels_.height});
  check_at_most(member("format"), pixels_.format, TOUCHSTONE_FORMAT_BGRA8);
  if (pixels_.pitch == 0) pixels_.pitch = row_bytes();
  if (pixels_.pitch < row_bytes()) {
    throw Error(fmt::format("{}: expected at least {}, found {}", member("pitch"), row_bytes(),
                            pixels_.pitch));
  }
  const auto later_rows = static_cast<std::size_t>(pixels_.height - 1);
  if (pixels_.data_size < row_bytes() ||
      (pixels_.data_size - row_bytes()) / pixels_.pitch < later_rows) {
    throw Error(fmt::format("{}: expected room for {} rows of {} bytes at a pitch of {}, found {}",
                            member("data_size"), pixels_.height, row_bytes(), pixels_.pitch,
                            pixels_.data_size));
  }
}

void CallerPixels::expect(Size size) const {
  if (size != Size{pixels_.width, pixels_.height}) {
    throw Error(fmt::format("{}: expected {}x{} pixels, found {}x{}", name_, size.width,
                            size.height, pixels_.width, pixels_.height));
  }
}

Image CallerPixels::read() const {
  auto image = Image::uninitialized({pixels_.width, pixels_.height});
  for (int y = 0; y < image.height(); ++y) copy_row(row(y), image.row(y).data());
  return image;
}

void CallerPixels::write(const Image& image) const {
  for (int y = 0; y < image.height(); ++y) copy_row(image.row(y).data(), row(y));
}

std::size_t CallerPixels::row_bytes() const { return sizeof(Rgba8) * pixels_.width; }

std::byte* CallerPixels::row(int y) const {
  const std::size_t stored = pixels_.bottom_up != 0 ? pixels_.height - 1 - y : y;
  return static_cast<std::byte*>(pixels_.data) + stored * pixels_.pitch;
}

// Swapping red and blue is its own inverse, so this serves both directions.
void CallerPixels::copy_row(const void* from, void* to) const {
  const std::size_t bytes = row_bytes();
  if (pixels_.format == TOUCHSTONE_FORMAT_RGBA8) {
    std::memcpy(to, from, bytes);
    return;
  }
  for (std::size_t at = 0; at < bytes; at += sizeof(std::uint32_t)) {
    std::uint32_t pixel = 0;
    std::memcpy(&pixel, static_cast<const std::byte*>(from) + at, sizeof(pixel));
    pixel = (pixel & 0xFF00FF00) | (pixel & 0xFF) << 16 | (pixel >> 16 & 0xFF);
    std::memcpy(static_cast<std::byte*>(to) + at, &pixel, sizeof(pixel));
  }
}

}  // namespace touchstone::c
