// Builds meshes from face records: triangles that each carry a shading mode.
// docs/reference/models.md has the rules.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "touchstone/export.hpp"
#include "touchstone/scene_objects.hpp"

namespace touchstone {

/// How a face is shaded. The numbers are those that face records store. "Added" faces brighten what
/// is behind them. A mode without a name here is flat white: untextured, unlit and opaque.
enum class FaceMode : std::uint8_t {
  solid = 0,           ///< Untextured and lit.
  wire = 1,            ///< Its edges, lit.
  solid_added = 2,     ///< Untextured, lit and added.
  unlit = 3,           ///< Textured and unlit. All that follow are textured too.
  unlit_added = 4,     ///< Unlit and added.
  unlit_blended = 5,   ///< Unlit, and blended by the texture's alpha.
  light_mapped = 6,    ///< Lit, and then the light map is added.
  highlighted = 7,     ///< Lit, and then the highlight `sub_mode & 7` is added.
  lit_added = 8,       ///< Lit and added.
  lit_added_too = 10,  ///< Lit and added, exactly as 8: records may hold either number.
};

/// Whether a face stands alone or is a triangle of a fan or strip, as in PolygonKind.
enum class FaceEncoding : std::uint8_t { plain, fan, strip_even, strip_odd };

/// A face record: one triangle.
struct Face {
  std::array<std::uint32_t, 3> vertices{};
  std::array<Uv, 3> uv{};
  std::uint32_t material = 0;  ///< Only textured modes look it up.
  FaceMode mode = FaceMode::solid;
  std::uint8_t sub_mode = 0;   ///< Picks the highlight_texture() of a `highlighted` face.
  Vec3 normal{};               ///< Decides only whether a fan is flat enough to be one polygon.
  float bias = 0;              ///< A third of it is added to the depth by which the face is sorted.
  std::uint8_t edge_mask = 0;  ///< Bit k leaves out a wire's edge from corner k to the next.
  FaceFlags flags{};
  FaceEncoding encoding = FaceEncoding::plain;
  std::uint32_t remaining = 0;  ///< How many records of its fan or strip follow it.
};

struct FaceMaterial {
  TextureRef texture{};
  TextureRef light_map{};
  MaterialMaps maps{};  ///< Only the enhanced look reads these.
};

/// One level of detail.
struct FaceLevel {
  std::vector<Vec3> positions{};
  std::vector<Vec3> normals{};  ///< One for each position; by default, computed.
  /// For morphing: each vertex's match in the next level. One that has none stays where it is.
  std::vector<std::optional<std::uint32_t>> counterparts{};
  std::vector<Face> faces{};
  std::vector<FaceMaterial> materials{};
  float until = std::numeric_limits<float>::infinity();  ///< The depth at which it ends.
};

struct FaceOptions {
  bool light_maps = true;     ///< Off leaves out every second pass, highlights too.
  bool light_mapped = false;  ///< Whether this part has light maps.
  bool morph = false;         ///< Whether all levels but the last get morph targets.
};

/// A mesh for each level, from the finest to the coarsest. Throws Error, naming the level and the
/// face, for a bad index or a missing texture.
TOUCHSTONE_API std::vector<Level> build_levels(std::span<const FaceLevel> levels,
                                               FaceOptions options = {});

}  // namespace touchstone
