// What the reference device did at one pixel.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "touchstone/export.hpp"
#include "touchstone/frame.hpp"

namespace touchstone {

enum class Outcome : std::uint8_t {
  written,
  cleared,  ///< The step is a Clear, not a fragment.
  failed_alpha_test,
  failed_depth_test,
  failed_stencil_test,
  copied,     ///< The step is a Copy.
  discarded,  ///< By its program.
  uncovered,  ///< `alpha_to_coverage` left it no sample.
};

/// What one texture stage read, as the device worked it out.
struct TexelRead {
  double u = 0;
  double v = 0;
  int level = 0;  ///< For trilinear filtering, the finer of the two.
  Rgba8 texel{};  ///< Filtered, and rounded to 8 bits.
  /// Where that level was read, in its texels, after the address mode. Centers are at halves.
  double x = 0;
  double y = 0;
  double coarser_share = 0;  ///< Of the next level, if two are mixed.
};

/// The numbers of a program's variable, or of one kind of argument to a look-up.
struct NamedValues {
  std::string name{};  ///< "location 2", for example, if the module has no names.
  std::vector<double> values{};
};

/// One time that a program read a texture.
struct ProgramRead {
  std::string texture{};  ///< The variable's name.
  /// Those that it has of "at", "layer", "reference", "level", "bias", "by x", "by y", "offset" and
  /// "sample".
  std::vector<NamedValues> arguments{};
  std::vector<double> result{};
};

inline constexpr std::size_t max_history_reads = 32;

/// What a fragment's program took and gave. Inputs that no output depends on are left out.
struct ProgramRun {
  std::string name{};
  std::vector<NamedValues> inputs{};
  std::vector<ProgramRead> reads{};  ///< The first max_history_reads.
  std::size_t read_count = 0;        ///< Of all.
  std::vector<NamedValues> outputs{};
};

/// A fragment that covers the pixel, or a clear or copy that reaches it. The pixel's values are
/// those that Device::read would give, so several samples are resolved.
struct PixelStep {
  std::size_t command = 0;    ///< Its index in Frame::commands().
  std::size_t primitive = 0;  ///< The triangle, line or point within the draw.
  Outcome outcome = Outcome::written;
  float depth = 0;
  float stored_depth = 0;  ///< Before this step.
  std::optional<TexelRead> texture{};
  std::optional<TexelRead> stage2{};
  Rgba8 color{};  ///< Shaded, before blending.
  Rgba8 before{};
  Rgba8 after{};
  std::size_t left_out_before = 0;  ///< Steps between the one before and this, in a long history.
  std::uint8_t stencil_before = 0;
  std::uint8_t stencil_after = 0;
  std::optional<ProgramRun> program{};
  /// `before` and `after` as a program would read them, for a target that is not `rgba8`. Those two
  /// then hold the nearest bytes.
  std::optional<std::array<double, 4>> value_before{};
  std::optional<std::array<double, 4>> value_after{};
  /// Of a fragment, a bit for each sample. It counts as written if any sample passed.
  std::uint8_t covered_samples = 1;
  std::uint8_t passed_samples = 0;
};

/// A longer history keeps its first and last steps, its last writes, and the steps that gave each
/// channel and the depth their values.
inline constexpr std::size_t max_history_steps = 256;

struct PixelHistory {
  std::vector<PixelStep> steps{};
  Rgba8 color = opaque_black;  ///< Always the pixel that the software device renders.
  float depth = 0;
  std::size_t left_out = 0;  ///< Steps, in all.
};

/// Runs the software device's own pipeline on one pixel. The steps are those of the passes that
/// draw to `target`, which by default is the picture. Throws Error if no pass does, or the pixel is
/// outside it.
TOUCHSTONE_API PixelHistory pixel_history(const Frame& frame, int x, int y,
                                          const TextureRef& target = {});

struct PixelValue {
  Rgba8 color = opaque_black;
  float depth = 0;
};

/// The same, but calls `visit` with every step, in order, and keeps none.
TOUCHSTONE_API PixelValue for_each_pixel_step(const Frame& frame, int x, int y,
                                              const std::function<void(const PixelStep&)>& visit,
                                              const TextureRef& target = {});

}  // namespace touchstone
