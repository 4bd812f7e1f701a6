#include "image/foreign_headers.hpp"

#include <algorithm>
#include <optional>

#include "image/bytes.hpp"
#include "touchstone/error.hpp"

namespace touchstone {
namespace {

constexpr std::size_t tga_header_bytes = 18;

enum class TiffTag : std::uint16_t { bits_per_sample = 258, photometric = 262, samples = 277 };

// In the file's byte order; 0 past its end.
std::uint64_t tiff_number(std::span<const std::uint8_t> file, std::uint64_t at, std::size_t bytes) {
  std::uint64_t value = 0;
  if (at > file.size() || bytes > file.size() - at) return value;
  for (std::size_t i = 0; i < bytes; ++i) {
    value = value << 8 | file[at + (file[0] == 'M' ? i : bytes - 1 - i)];
  }
  return value;
}

// The first 16 bits of the tag's value, in the first picture.
std::optional<std::uint64_t> find_tag(std::span<const std::uint8_t> file, TiffTag tag) {
  constexpr std::uint64_t big_tiff = 43;
  const bool big = tiff_number(file, 2, 2) == big_tiff;
  const std::size_t word = big ? 8 : 4;
  const std::size_t count_bytes = big ? 8 : 2;
  const std::uint64_t directory = tiff_number(file, word, word);
  const auto tags = std::min<std::uint64_t>(tiff_number(file, directory, count_bytes), file.size());
  for (std::uint64_t i = 0; i < tags; ++i) {
    const std::uint64_t entry = directory + count_bytes + i * (4 + 2 * word);
    if (TiffTag(tiff_number(file, entry, 2)) == tag) return tiff_number(file, entry + 4 + word, 2);
  }
  return std::nullopt;
}

}  // namespace

bool bmp_may_pad(std::span<const std::uint8_t> file) {
  return file.size() >= 34 && number_at<std::uint32_t>(file, 30) == 0;  // It has no masks.
}

bool tga_may_pad(std::span<const std::uint8_t> file) {
  return file.size() >= tga_header_bytes && (file[17] & 15) == 0;  // It has no bits of alpha.
}

void check_tiff(std::span<const std::uint8_t> file) {
  constexpr std::uint64_t palette = 3;
  if (!find_tag(file, TiffTag::bits_per_sample)) {
    throw Error("a 1-bit file must have the tag BitsPerSample; save it compressed, or as PNG");
  }
  if (find_tag(file, TiffTag::photometric) == palette && find_tag(file, TiffTag::samples) > 1U) {
    throw Error("a palette cannot have alpha beside it; save it as RGBA, or as PNG");
  }
}

void check_tga(std::span<const std::uint8_t> file) {
  const bool run_length = file.size() >= tga_header_bytes && (file[2] & 8) != 0;
  if (!run_length) return;
  const auto word = [&](std::size_t at) -> std::size_t {
    return number_at<std::uint16_t>(file, at);
  };
  const auto bytes_of_bits = [&](std::size_t at) { return (file[at] + std::size_t{7}) / 8; };
  const std::size_t pixels = word(12) * word(14);
  std::size_t at = tga_header_bytes + file[0] + (file[1] != 0 ? word(5) * bytes_of_bits(7) : 0);
  std::size_t found = 0;
  while (found < pixels && at < file.size()) {
    const std::size_t count = (file[at] & 127) + 1;
    at += 1 + (file[at] > 127 ? 1 : count) * bytes_of_bits(16);
    found += count;
  }
  if (found < pixels || at > file.size()) throw Error("it ends before its last pixel");
}

}  // namespace touchstone
