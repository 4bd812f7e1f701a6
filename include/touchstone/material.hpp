// How a scene's geometry is colored and blended.
#pragma once

#include <cstdint>
#include <optional>

#include "touchstone/enhancements.hpp"
#include "touchstone/export.hpp"
#include "touchstone/space.hpp"
#include "touchstone/state.hpp"

namespace touchstone {

enum class UvSource : std::uint8_t {
  none,       ///< The pass is untextured.
  mesh,       ///< The mesh's coordinates for this pass.
  generated,  ///< The object's own, or else a sphere map if the object asks for one.
};

/// One coat of a material, which draws texel times vertex color. It is unrelated to a frame's
/// passes.
struct Pass {
  TextureRef texture{};
  UvSource uv = UvSource::mesh;
  bool lit = true;  ///< Whether the vertex color is the object's and its lights'; else white.
  Blend blend = blend::off;
  Filter filter = Filter::bilinear;
  Addressing address{};
  std::optional<AlphaTest> alpha_test{};
  Color tint{1, 1, 1, 1};                        ///< Multiplies the vertex color.
  bool vertex_tints = true;                      ///< Whether the mesh's `tints` multiply it too.
  Magnifier magnifier = Magnifier::catmull_rom;  ///< Only the enhanced look reads this.
};

/// Geometry whose first pass has no blend is opaque, and drawn at once; the rest is sorted.
struct Material {
  Pass first{};
  std::optional<Pass> second{};
  /// For the first pass in the enhanced look. There, a normal or material map replaces a
  /// sphere-mapped second pass, and an emissive map an unlit, added one of the same texture.
  MaterialMaps maps{};
  /// For a blended mesh in the world layer: where its alpha is 1 it hides what is behind it,
  /// however its polygons are sorted.
  bool solid_at_full_alpha = false;
};

inline constexpr int highlight_count = 8;

/// A built-in 64x64 highlight, for a sphere-mapped, added second pass. 0 to 3 grow tighter, and 4
/// to 7 are the same but dimmer. Throws Error for any other index.
TOUCHSTONE_API TextureRef highlight_texture(int index);

}  // namespace touchstone
