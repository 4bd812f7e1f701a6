// How a program reads textures. Filtering and formats are the business of whoever runs it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "program/interface.hpp"

namespace touchstone::program {

/// What a look-up may be given for each lane.
enum class Argument : std::uint8_t {
  active,  ///< The mask of the lanes whose results matter. Every look-up has it.
  x,       ///< Floats, already divided if the look-up is projective; integers for `fetch`.
  y,
  z,
  layer,      ///< Not yet rounded.
  reference,  ///< To compare with.
  level,      ///< An integer for `fetch` and `size`. A `sample` has this or gradients.
  bias,
  x_by_x,  ///< The gradients: how x, y and z change from one pixel to the next on the right...
  y_by_x,
  z_by_x,
  x_by_y,  ///< ...and to the next below.
  y_by_y,
  z_by_y,
  offset_x,  ///< Integers, in texels.
  offset_y,
  offset_z,
  sample,  ///< Of a multisampled texture.
};
inline constexpr std::size_t argument_count = static_cast<std::size_t>(Argument::sample) + 1;

/// What is the same in every lane of a look-up.
struct LookUp {
  enum class Kind : std::uint8_t {
    sample,           ///< Gives four channels, or with a reference, one comparison.
    fetch,            ///< Gives one texel's four channels.
    gather,           ///< Gives `channel` of four texels, or four comparisons, in Vulkan's order.
    size,             ///< Gives an integer for each dimension, then the number of layers.
    levels,           ///< Gives their number.
    samples,          ///< Gives their number.
    level_of_detail,  ///< Gives the level that `sample` would read, then that before clamping.
  };

  Kind kind = Kind::sample;
  std::uint8_t texture = 0;  ///< In Interface::resources.
  std::uint8_t sampler = 0;  ///< The same; only for `sample`, `gather` and `level_of_detail`.
  std::uint8_t channel = 0;
  std::uint32_t arguments = 0;  ///< A bit for each Argument that it has, from the lowest.

  /// The resource whose Sampling applies.
  [[nodiscard]] std::uint8_t sampling_resource() const {
    return kind == Kind::sample || kind == Kind::gather || kind == Kind::level_of_detail ? sampler
                                                                                         : texture;
  }

  bool operator==(const LookUp&) const = default;
};

/// The lanes of one look-up. Each pointer is to `count` words, aligned to 64 bytes.
struct LookUpLanes {
  std::size_t count = 0;  ///< A multiple of 32, so of any vector.
  std::array<const Word*, argument_count> arguments{};
  std::array<Word*, 4> results{};
  unsigned wanted = 15;  ///< A bit for each result that matters.

  /// Null if the look-up lacks it.
  const Word* operator[](Argument which) const {
    return arguments[static_cast<std::size_t>(which)];
  }
};

class Sampler {
 public:
  virtual ~Sampler() = default;

  /// Writes the results of the active lanes, and anything or nothing to the others. A lane's
  /// results must depend on its own arguments alone, and be the same for every NaN. Arguments may
  /// hold any bits, even in active lanes.
  virtual void look_up(const LookUp& what, const LookUpLanes& lanes) = 0;

  /// If not, the look-up may be given any words as its gradients.
  [[nodiscard]] virtual bool reads_gradients(const LookUp& /*what*/) const { return true; }
};

}  // namespace touchstone::program
