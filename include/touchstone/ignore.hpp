// The parts of a picture that a comparison leaves out, such as a clock or a frame counter.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "touchstone/export.hpp"
#include "touchstone/image.hpp"
#include "touchstone/limits.hpp"

namespace touchstone {

/// A picture of the compared one's size, painted where pixels are to be ignored: in white or any
/// bright color on black, or in any color on a transparent background.
struct IgnoreMask {
  Image picture{};
  std::string name = "the mask";  ///< For messages.
};

/// Throws Error if the file cannot be read as a picture.
TOUCHSTONE_API IgnoreMask load_ignore_mask(const std::filesystem::path& file,
                                           const Limits& limits = {});

/// A pixel is ignored if any rectangle or mask covers it. By default, none is.
struct TOUCHSTONE_API IgnoredRegions {
  std::vector<Rect> rects{};  ///< Each may reach past the picture's edges.
  std::vector<IgnoreMask> masks{};

  [[nodiscard]] bool empty() const { return rects.empty() && masks.empty(); }
  void add(const IgnoredRegions& more);
  /// The same regions in a picture `factor` times as large each way. This takes them from a
  /// supersampled scene's finished picture to its frame.
  [[nodiscard]] IgnoredRegions magnified(int factor) const;
};

/// What an ignored pixel is in a picture of differences.
inline constexpr Rgba8 ignored_color{112, 96, 0, 255};

/// The regions laid over a picture of one size, for code that compares pixel by pixel.
class TOUCHSTONE_API IgnoredPixels {
 public:
  /// None, in a picture of any size.
  IgnoredPixels() = default;
  /// Throws Error if a mask has another size, if a rectangle or mask covers no pixel of the
  /// picture, or if together they cover every pixel, which would leave nothing to compare.
  IgnoredPixels(const IgnoredRegions& regions, Size size);

  [[nodiscard]] std::uint64_t count() const { return count_; }
  /// A byte for each pixel of the row, 1 where it is ignored; or empty, if none of the row is.
  [[nodiscard]] std::span<const std::uint8_t> row(int y) const {
    return rows_.empty() ? std::span<const std::uint8_t>() : rows_[y];
  }
  /// `x` and `y` must lie in the picture.
  [[nodiscard]] bool contains(int x, int y) const { return !row(y).empty() && row(y)[x] != 0; }
  /// Sets the ignored pixels of `picture`, which must be at least as large, to `color`.
  void paint(Image& picture, Rgba8 color = ignored_color) const;

 private:
  void add(Rect rect);
  void add(const IgnoreMask& mask);
  std::span<std::uint8_t> row_to_mark(int y);

  Size size_;
  std::vector<std::vector<std::uint8_t>> rows_;
  std::uint64_t count_ = 0;
};

}  // namespace touchstone
