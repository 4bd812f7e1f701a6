#include "touchstone/names.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cstdint>

namespace touchstone {

std::optional<Rgba8> parse_color(std::string_view text) {
  if (!text.starts_with('#') || (text.size() != 7 && text.size() != 9)) return std::nullopt;
  std::uint32_t digits = 0;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data() + 1, end, digits, 16).ptr != end) return std::nullopt;
  return from_argb(text.size() == 7 ? digits | 0xFF000000 : digits >> 8 | digits << 24);
}

std::string format_color(Rgba8 color) {
  const std::string rgb = fmt::format("#{:06x}", to_argb(color) & 0xFFFFFF);
  return color.a == 255 ? rgb : fmt::format("{}{:02x}", rgb, color.a);
}

}  // namespace touchstone
