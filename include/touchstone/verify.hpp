// Judges a GPU's picture of a frame against the bounds that a correct GPU keeps within.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "touchstone/diff.hpp"
#include "touchstone/export.hpp"
#include "touchstone/frame.hpp"
#include "touchstone/ignore.hpp"
#include "touchstone/image.hpp"
#include "touchstone/names.hpp"
#include "touchstone/profile.hpp"

namespace touchstone {

struct Input;  // input.hpp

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

/// Ranges that hold all that a correct GPU may draw. verify() is stricter: where a pixel may be
/// either black or white, it accepts nothing in between. `threads` is as in SoftwareOptions.
/// Throws Error for a profile that is not valid.
TOUCHSTONE_API Bounds compute_bounds(const Frame& frame, const Profile& profile = {},
                                     int threads = 0);

/// A pixel is unproven if one of its alternatives is wider than this in any channel.
inline constexpr int unproven_width = 64;
inline constexpr double default_max_unproven = 0.1;

struct VerifyOptions {
  Profile profile{};
  /// The share of unproven pixels, 0 to 1, above which a shot fails. Unless this is raised above
  /// its default, a shot also fails if most of a sizeable draw is unproven.
  double max_unproven = default_max_unproven;
  int threads = 0;          ///< As in SoftwareOptions.
  IgnoredRegions ignore{};  ///< In the shot's pixels.
  /// If given, any share may be unproven, but those pixels must be this near the software device's.
  std::optional<Tolerance> tolerance{};
  bool opaque = false;  ///< The shot is of a window, so its alpha is taken to be 255.
};

/// `options`, with what the input's file asks for: its ignored regions, and any share unproven if
/// that is on purpose. OpenGL's frames are `opaque`, and by default have a `mediump` of 16 bits.
TOUCHSTONE_API VerifyOptions options_for(const Input& input, VerifyOptions options = {});

struct StrayPixel {
  int x = 0;
  int y = 0;
  Rgba8 found{};
  PixelBounds bounds{};                  ///< Of its nearest alternative.
  int excess = 0;                        ///< In levels, in its worst channel.
  std::optional<std::size_t> command{};  ///< The one to blame; none if nothing reaches the pixel.
};

enum class CommandKind : std::uint8_t { draw, clear, copy, overlay, pass };

constexpr Names<5> enum_names(CommandKind /*tag*/) {
  return {"draw", "clear", "copy", "overlay", "pass"};
}

TOUCHSTONE_API CommandKind kind_of(const Command& command);

/// A pass that the picture depends on, but that draws to other targets.
struct EarlierPass {
  std::size_t index = 0;  ///< In Frame::passes().
  std::string name{};
};

/// A draw, clear or copy, and the pixels outside their bounds for which it is the likeliest cause.
struct Blame {
  std::size_t command = 0;  ///< Its index in Frame::commands().
  std::string name{};
  std::uint64_t pixels = 0;
  CommandKind kind = CommandKind::draw;
  std::optional<EarlierPass> pass{};  ///< None if it draws to the picture.
};

/// Pixels that are outside their bounds.
struct Strays {
  std::uint64_t outside = 0;
  std::optional<StrayPixel> worst{};
  std::vector<Blame> blame{};  ///< Most pixels first.
};

/// A draw that shows in some unproven pixels.
struct UnprovenDraw {
  std::size_t command = 0;  ///< Its index in Frame::commands().
  std::string name{};
  std::uint64_t pixels = 0;    ///< All in which it may show.
  std::uint64_t unproven = 0;  ///< Of those.
  bool fails = false;          ///< It is sizeable and mostly unproven, and the options forbid that.
};

/// What makes correct GPUs disagree on a pixel.
enum class Doubt : std::uint8_t {
  z_fighting,
  undefined_contents,
  chaotic_shader,
  fine_texture,
  fine_geometry,
  cut_out,  ///< The alpha test, alpha to coverage or a `discard`.
  stencil,
  many_layers,
};

constexpr Names<8> enum_names(Doubt /*tag*/) {
  return {"z_fighting",   "undefined_contents", "chaotic_shader",
          "fine_texture", "fine_geometry",      "cut_out",
          "stencil",      "many_layers"};
}

/// Where the bounds of some unproven pixels grew wide.
struct UnprovenCause {
  std::size_t command = 0;  ///< Its index in Frame::commands().
  std::string name{};
  CommandKind kind = CommandKind::draw;
  std::optional<EarlierPass> pass{};  ///< None if it draws to the picture.
  Doubt doubt = Doubt::fine_geometry;
  std::string operation{};   ///< In a program, such as "sin" or "texture(shadows)"; else empty.
  std::uint32_t line = 0;    ///< Of that, in the shader's source; 0 if it is not known.
  std::uint64_t pixels = 0;  ///< Estimated from a few of them.
};

/// A common mistake that accounts for a failed shot.
enum class Cause : std::uint8_t {
  flipped_rows,
  swapped_red_blue,
  half_pixel_shift,
  srgb_conversion,
  fill_rule,
  swapped_vertex_colors,
  driver_mips,
};

constexpr Names<7> enum_names(Cause /*tag*/) {
  return {"flipped_rows", "swapped_red_blue",      "half_pixel_shift", "srgb_conversion",
          "fill_rule",    "swapped_vertex_colors", "driver_mips"};
}

struct Verdict {
  bool passed = false;
  std::uint64_t outside = 0;  ///< Pixels outside their bounds.
  double unproven = 0;        ///< The share of the judged pixels whose bounds are too wide.
  int median_width = 0;       ///< Of the bounds, taking each pixel's widest channel.
  /// The next four are empty unless some pixel is outside.
  std::optional<StrayPixel> worst{};
  std::vector<Blame> blame{};    ///< Most pixels first.
  std::optional<Cause> cause{};  ///< The first of `causes`.
  Image excess{};                ///< How far each channel of each pixel lies outside its bounds.

  std::vector<Cause> causes{};  ///< Mistakes that together account for most of `outside`.
  Strays unexplained{};         ///< What is still outside once they are allowed for, if any are.
  /// The rule by which the shot was judged: of those that the profile allows, the one that fits it
  /// better, or `either` if they fit it alike.
  FillRule fill_rule = FillRule::either;
  std::vector<UnprovenDraw> unproven_draws{};  ///< Those that fail first, then most unproven first.
  std::uint64_t ignored = 0;                   ///< Pixels that were not judged.
  Image unexplained_excess{};                  ///< As `excess`, for the pixels of `unexplained`.
  std::vector<UnprovenCause> unproven_causes{};  ///< Most pixels first.
  /// The unproven pixels that are past the threshold of VerifyOptions::tolerance, if there is one.
  std::optional<std::uint64_t> unproven_differing{};
};

/// Says whether a correct GPU could have drawn `shot` from `frame`. Throws Error if their sizes
/// differ or an option is out of range. Commands and passes are counted as in plain_frame(frame).
TOUCHSTONE_API Verdict verify(const Frame& frame, const Image& shot,
                              const VerifyOptions& options = {});

/// For each pixel, the bounds of the alternative that lies nearest to the shot: what a report
/// shows. Throws Error as verify() does.
TOUCHSTONE_API Bounds nearest_bounds(const Frame& frame, const Image& shot,
                                     const Profile& profile = {}, int threads = 0);

/// A few lines for a person to read, each ending in a newline.
TOUCHSTONE_API std::string describe(const Verdict& verdict);
/// One JSON object, as `touchstone verify --json` prints it.
TOUCHSTONE_API std::string to_json(const Verdict& verdict);

}  // namespace touchstone
