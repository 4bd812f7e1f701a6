// How much input is accepted.
#pragma once

#include <cstdint>

namespace touchstone {

/// The longest side of any target or texture; the pixel arithmetic is sized for it.
inline constexpr int max_side = 16384;

/// Input past one of these is refused, by the limit's name, before memory is taken for it.
struct Limits {
  int side = max_side;  ///< Of a target or texture, in pixels. It can only be lowered.
  std::uint64_t json_bytes = std::uint64_t{256} << 20;
  int json_depth = 64;
  std::uint64_t draws = 10'000'000;                    ///< In a frame.
  std::uint64_t triangles = 100'000'000;               ///< In a frame; a point or line is two.
  std::uint64_t texel_bytes = std::uint64_t{4} << 30;  ///< Of a frame's textures, decoded.
  /// The memory that a model may take, pictures aside, beyond 64 times its files' size; and that
  /// the copies in view of a scene may.
  std::uint64_t model_bytes = std::uint64_t{1} << 30;
};

}  // namespace touchstone
