#include "formats/gltf/gltf_uri.hpp"

#include <array>
#include <charconv>
#include <string>
#include <utility>
#include <vector>

#include "formats/models/linked_files.hpp"

namespace touchstone::gltf {
namespace {

constexpr std::uint8_t not_a_digit = 64;

constexpr auto base64_digits = [] {
  constexpr std::string_view alphabet =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::array<std::uint8_t, 256> digits{};
  digits.fill(not_a_digit);
  for (std::uint8_t i = 0; i < not_a_digit; ++i) digits[alphabet[i]] = i;
  return digits;
}();

// Passes over line breaks, and stops at the padding or anything else that is not a digit.
std::vector<std::uint8_t> decode_base64(std::string_view text) {
  std::vector<std::uint8_t> bytes;
  bytes.reserve(text.size() / 4 * 3 + 2);
  std::uint32_t bits = 0;
  int count = 0;
  for (const char letter : text) {
    if (letter == '\n' || letter == '\r') continue;
    const std::uint8_t digit = base64_digits[static_cast<std::uint8_t>(letter)];
    if (digit == not_a_digit) break;
    bits = bits << 6 | digit;
    count += 6;
    if (count < 8) continue;
    count -= 8;
    bytes.push_back(static_cast<std::uint8_t>(bits >> count));
  }
  return bytes;
}

std::string decode_percent_escapes(std::string_view text) {
  std::string decoded;
  for (std::size_t i = 0; i < text.size(); ++i) {
    auto byte = static_cast<std::uint8_t>(text[i]);
    if (text[i] == '%' && i + 2 < text.size()) {
      const char* digits = &text[i + 1];
      const bool is_escape = std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
      if (is_escape)
        i += 2;
      else
        byte = '%';
    }
    decoded += static_cast<char>(byte);
  }
  return decoded;
}

}  // namespace

bool is_data_uri(const Field& uri) { return uri.text().starts_with("data:"); }

Buffer<std::uint8_t> embedded_bytes(const Field& uri) {
  constexpr std::string_view encoding = ";base64,";
  const std::size_t at = uri.text().find(encoding);
  if (at == std::string_view::npos) uri.fail("expected a data URI in base64");
  return decode_base64(uri.text().substr(at + encoding.size()));
}

// Some writers leave a percent sign in a name as it is.
std::filesystem::path linked_file(const Field& uri) {
  return uri.blame([&] {
    std::filesystem::path decoded =
        find_linked_file(uri.file(), decode_percent_escapes(uri.text()));
    if (!is_missing(decoded)) return decoded;
    const std::filesystem::path as_written = find_linked_file(uri.file(), uri.text());
    return is_missing(as_written) ? decoded : as_written;
  });
}

}  // namespace touchstone::gltf
