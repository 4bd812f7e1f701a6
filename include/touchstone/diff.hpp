// Compares two pictures, sample by sample.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "touchstone/export.hpp"
#include "touchstone/image.hpp"

namespace touchstone {

/// How far two pictures may differ. By default, not at all.
struct Tolerance {
  int threshold = 0;             ///< A pixel differs if a channel is off by more 8-bit levels.
  std::uint64_t max_pixels = 0;  ///< How many pixels may differ.

  friend bool operator==(const Tolerance&, const Tolerance&) = default;
};

/// One pixel of both pictures. An 8-bit sample is widened by 257, so that 255 is 65535.
struct PixelPair {
  int x = 0;
  int y = 0;
  Rgba16 expected{};
  Rgba16 actual{};
};

struct Difference {
  Size expected_size{};
  Size actual_size{};  ///< If the sizes differ, no pixel is compared.
  Tolerance tolerance{};
  std::uint64_t differing = 0;  ///< Pixels past the threshold.
  int largest = 0;              ///< In any channel, in 8-bit levels, rounded up.
  /// The first pixel with the largest difference; none if the pictures are the same.
  std::optional<PixelPair> worst{};

  [[nodiscard]] bool passed() const {
    return expected_size == actual_size && differing <= tolerance.max_pixels;
  }
};

/// Compares all four channels. Throws Error for a threshold outside 0..255.
TOUCHSTONE_API Difference diff(const Image& expected, const Image& actual,
                               const Tolerance& tolerance = {});
TOUCHSTONE_API Difference diff(const Image16& expected, const Image16& actual,
                               const Tolerance& tolerance = {});

/// Compares the raw samples of two image files, however each was saved. If `picture` is given,
/// saves diff_picture() there as a PNG. Throws Error if a file cannot be read or written.
TOUCHSTONE_API Difference diff_files(const std::filesystem::path& expected,
                                     const std::filesystem::path& actual,
                                     const Tolerance& tolerance = {},
                                     const std::filesystem::path& picture = {});

/// A dim gray copy of `expected`, in which pixels past the threshold are red and those that differ
/// by less are blue. It covers both pictures; what lies outside either is red.
TOUCHSTONE_API Image diff_picture(const Image& expected, const Image& actual, int threshold = 0);
TOUCHSTONE_API Image diff_picture(const Image16& expected, const Image16& actual,
                                  int threshold = 0);

/// The result in a sentence or two.
TOUCHSTONE_API std::string describe(const Difference& difference);

/// The result as one JSON object.
TOUCHSTONE_API std::string to_json(const Difference& difference);

}  // namespace touchstone
