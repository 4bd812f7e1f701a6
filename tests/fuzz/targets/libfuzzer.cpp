// libFuzzer's entry points, for the target that TOUCHSTONE_FUZZ_TARGET names.
#include <zlib.h>

#include <algorithm>
#include <cstdlib>
#include <random>
#include <stdexcept>
#include <string>

#include "fuzz/targets/targets.hpp"
#include "touchstone/error.hpp"

namespace touchstone::fuzz {
namespace {

const Target& chosen_target() {
  const char* name = std::getenv("TOUCHSTONE_FUZZ_TARGET");
  const auto* target = std::ranges::find(targets, name != nullptr ? name : "", &Target::name);
  if (target == targets.end())
    throw std::invalid_argument("TOUCHSTONE_FUZZ_TARGET names no target");
  return *target;
}

// Random bytes nearly always break a text's syntax, so they seldom reach the code that uses its
// numbers. This puts an awkward value in place of one.
void replace_number(std::string& text, std::minstd_rand& random) {
  constexpr std::array awkward{"0",    "1",     "2",     "3",   "7",          "255",        "0.5",
                               "1e-7", "1e-40", "1e-30", "1e6", "1e19",       "3e38",       "1e308",
                               "4096", "65536", "90",    "180", "2147483647", "4294967295", "9e15"};
  constexpr const char* numeral = "0123456789.-";
  const std::size_t digit = text.find_first_of("0123456789", random() % text.size());
  if (digit == std::string::npos) return;
  const std::size_t start = text.find_last_not_of(numeral, digit) + 1;
  const std::string sign = random() % 5 == 0 ? "-" : "";
  text.replace(start, text.find_first_not_of(numeral, digit) - start,
               sign + awkward.at(random() % awkward.size()));
}

// Without this, a changed PNG stops at its first checksum.
void mend_png(std::span<std::uint8_t> file) {
  for (std::size_t at = 8; at + 12 <= file.size();) {
    std::uint32_t length = 0;
    for (int i = 0; i < 4; ++i) length = length << 8 | file[at + i];
    if (length > file.size() - at - 12) return;
    const auto checksum = crc32(0, &file[at + 4], length + 4);
    at += length + 12;
    for (int i = 0; i < 4; ++i) file[at - 1 - i] = static_cast<std::uint8_t>(checksum >> 8 * i);
  }
}

}  // namespace
}  // namespace touchstone::fuzz

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t most, unsigned seed) {
  std::minstd_rand random(seed);
  std::string text(data, data + size);
  if (size > 0 && text.find('\0') == std::string::npos && random() % 3 != 0) {
    touchstone::fuzz::replace_number(text, random);
    return text.copy(reinterpret_cast<char*>(data), most);
  }
  size = LLVMFuzzerMutate(data, size, most);
  if (text.starts_with("\x89PNG")) touchstone::fuzz::mend_png({data, size});
  return size;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const touchstone::fuzz::Target& target = touchstone::fuzz::chosen_target();
  try {
    target.run({data, size});
  } catch (const touchstone::Error&) {
    // A refusal is the right answer to bad input.
  }
  return 0;
}
