// Judges a GPU's picture of a frame against the bounds that a correct GPU keeps within.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "touchstone/export.hpp"
#include "touchstone/frame.hpp"
#include "touchstone/image.hpp"
#include "touchstone/names.hpp"
#include "touchstone/profile.hpp"

namespace touchstone {

/// The least and the greatest value of each channel of one pixel. Alpha is 0 to 255 in a frame
/// that never writes it.
struct PixelBounds {
  Rgba8 low{};
  Rgba8 high{};

  friend bool operator==(const PixelBounds&, const PixelBounds&) = default;
};

/// The same, for every pixel.
struct Bounds {
  Image low{};
  Image high{};
};

/// `threads` is as in SoftwareOptions. Throws Error for a profile that is not valid.
TOUCHSTONE_API Bounds compute_bounds(const Frame& frame, const Profile& profile = {},
                                     int threads = 0);

/// Bounds wider than this in any channel prove nothing about their pixel.
inline constexpr int unproven_width = 64;

struct VerifyOptions {
  Profile profile{};
  double max_unproven = 0.5;  ///< The share of unproven pixels, 0 to 1, above which a shot fails.
  int threads = 0;            ///< As in SoftwareOptions.
};

struct StrayPixel {
  int x = 0;
  int y = 0;
  Rgba8 found{};
  PixelBounds bounds{};
  int excess = 0;                        ///< In levels, in its worst channel.
  std::optional<std::size_t> command{};  ///< The one to blame; none if nothing reaches the pixel.
};

/// A draw or clear, and the pixels outside their bounds for which it is the likeliest cause.
struct Blame {
  std::size_t command = 0;  ///< Its index in Frame::commands().
  std::string name{};
  std::uint64_t pixels = 0;
};

/// A common mistake that accounts for a failed shot.
enum class Cause : std::uint8_t {
  flipped_rows,
  swapped_red_blue,
  half_pixel_shift,
  srgb_conversion,
  fill_rule,
};

constexpr Names<5> enum_names(Cause /*tag*/) {
  return {"flipped_rows", "swapped_red_blue", "half_pixel_shift", "srgb_conversion", "fill_rule"};
}

struct Verdict {
  bool passed = false;
  std::uint64_t outside = 0;  ///< Pixels outside their bounds.
  double unproven = 0;        ///< The share of pixels whose bounds are too wide.
  int median_width = 0;       ///< Of the bounds, taking each pixel's widest channel.
  /// The rest is empty unless some pixel is outside.
  std::optional<StrayPixel> worst{};
  std::vector<Blame> blame{};  ///< Most pixels first.
  std::optional<Cause> cause{};
  Image excess{};  ///< How far each channel of each pixel lies outside its bounds.
};

/// Says whether a correct GPU could have drawn `shot` from `frame`. Throws Error if their sizes
/// differ or an option is out of range.
TOUCHSTONE_API Verdict verify(const Frame& frame, const Image& shot,
                              const VerifyOptions& options = {});

/// A few lines for a person to read, each ending in a newline.
TOUCHSTONE_API std::string describe(const Verdict& verdict);
/// One JSON object, as `touchstone verify --json` prints it.
TOUCHSTONE_API std::string to_json(const Verdict& verdict);

}  // namespace touchstone
