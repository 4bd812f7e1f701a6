// Compares two pictures, sample by sample.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "touchstone/export.hpp"
#include "touchstone/ignore.hpp"
#include "touchstone/image.hpp"

namespace touchstone {

/// How far two pictures may differ. By default, not at all.
struct Tolerance {
  int threshold = 0;             ///< A pixel differs if a channel is off by more 8-bit steps.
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

/// One sample of both files, as they store it. If their types differ, 1 is an integer's full value.
struct SamplePair {
  std::string channel{};
  double expected = 0;
  double actual = 0;
};

struct Difference {
  Size expected_size{};
  Size actual_size{};  ///< If the sizes differ, no pixel is compared.
  Tolerance tolerance{};
  std::uint64_t differing = 0;  ///< Pixels past the threshold.
  int largest = 0;              ///< In any channel, in 8-bit steps, rounded up.
  /// The first pixel with the largest difference; none if the pictures are the same.
  std::optional<PixelPair> worst{};
  std::uint64_t ignored = 0;  ///< Pixels in ignored regions, which were not compared.

  // The rest come from diff_files(). A part is a page, an animation frame, a mip level or an EXR
  // part. The sizes above are the first part's, and the counts cover all.

  int parts = 1;                   ///< How many were compared.
  std::uint64_t later_pixels = 0;  ///< In the parts after the first.
  std::string worst_part{};        ///< Where `worst` is, such as "page 2". Empty for the first.
  /// What differs at `worst`, if that is a float or is not the pixel's color.
  std::optional<SamplePair> worst_sample{};
  /// A difference that no tolerance allows: in the files' parts, channels or windows.
  std::string mismatch{};
  /// The first mip level or data window that was left out because the other file's format has none.
  std::string left_out{};

  [[nodiscard]] bool passed() const {
    return expected_size == actual_size && mismatch.empty() && differing <= tolerance.max_pixels;
  }
};

/// Compares all four channels. Throws Error for a threshold outside 0..255, or for regions that do
/// not suit the pictures.
TOUCHSTONE_API Difference diff(const Image& expected, const Image& actual,
                               const Tolerance& tolerance = {}, const IgnoredRegions& ignored = {});
TOUCHSTONE_API Difference diff(const Image16& expected, const Image16& actual,
                               const Tolerance& tolerance = {}, const IgnoredRegions& ignored = {});

/// Compares every part and channel of two image files, however each was saved. If `picture` is
/// given, saves there the diff_picture() of the part with the worst pixel. Throws Error if a file
/// cannot be read or written, or holds something that cannot be compared.
TOUCHSTONE_API Difference diff_files(const std::filesystem::path& expected,
                                     const std::filesystem::path& actual,
                                     const Tolerance& tolerance = {},
                                     const std::filesystem::path& picture = {},
                                     const IgnoredRegions& ignored = {});

/// A dim gray copy of `expected`, in which pixels past the threshold are red and those that differ
/// by less are blue. It covers both pictures; what lies outside either is red. Ignored pixels are
/// `ignored_color`.
TOUCHSTONE_API Image diff_picture(const Image& expected, const Image& actual, int threshold = 0,
                                  const IgnoredRegions& ignored = {});
TOUCHSTONE_API Image diff_picture(const Image16& expected, const Image16& actual, int threshold = 0,
                                  const IgnoredRegions& ignored = {});

/// The result in a sentence or two.
TOUCHSTONE_API std::string describe(const Difference& difference);

/// The result as one JSON object.
TOUCHSTONE_API std::string to_json(const Difference& difference);

}  // namespace touchstone
