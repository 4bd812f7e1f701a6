// What a scene holds: meshes, sprites, stars, lines, balls, lights and portals.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "touchstone/material.hpp"
#include "touchstone/mesh.hpp"
#include "touchstone/space.hpp"

namespace touchstone {

/// A plane that cuts meshes. The side that its normal points to is removed.
struct Portal {
  Vec3 position{};
  Mat3 orientation{};
  Vec3 normal{};  ///< In its own frame. Zero removes nothing.

  /// Its plane in the camera's frame, from the last scene that listed it.
  struct Seen {
    Vec3 normal{};
    Vec3 point{};
  } seen{};
};

enum class LightKind : std::uint8_t { ambient, directional, point };

/// A light reaches every object, unless its `mask` shares a bit with the object's `light_mask`. So
/// a bit names a set of lights that an object can refuse. A `light_mask` of all ones refuses all.
struct Light {
  LightKind kind = LightKind::ambient;
  Vec3 toward{0, -1, 0};  ///< Directional: the way to the light.
  Vec3 position{};        ///< Point.
  float range = 1;        ///< Point: it fades out at `range` times `intensity`.
  Rgb color{1, 1, 1};
  float alpha = 0;  ///< Ambient: added to the object's.
  float intensity = 1;
  std::uint32_t mask = 0;
  bool hidden = false;
  bool casts_shadows = true;  ///< Directional, in the enhanced look. A "key" light; else a "fill".
};

/// A level of detail: the mesh that stands for an object over a range of depths. In the headers of
/// scenes and models, "level" always means this, and never a texture's mip level.
struct Level {
  MeshRef mesh{};
  float until = std::numeric_limits<float>::infinity();  ///< The depth at which it ends.
};

/// With none of `lit`, `baked_colors` and `own_colors`, a lit pass is transparent black.
struct MeshFlags {
  bool lit = false;                ///< Takes its color and the lights.
  bool baked_colors = false;       ///< Adds the mesh's baked colors.
  bool own_colors = false;         ///< Adds its `vertex_colors`.
  bool sphere_map_first = false;   ///< The first pass's generated uv comes from the normals.
  bool sphere_map_second = false;  ///< The second pass's does.
  bool no_cull = false;            ///< Back faces are kept.
  bool always_drawn = false;       ///< No test of bounds or size, and it keeps its level.
  bool unbounded = false;          ///< Its bounding sphere is not tested against the view.
  bool finest = false;             ///< Level 0 at any distance.
  bool morph_positions = false;    ///< Vertices slide to the next level as this one ends.
  bool morph_normals = false;      ///< Normals turn toward those of the next level.
  bool sorted = false;             ///< Sorts all its polygons, and draws them at once.
  bool portal_clipped = false;     ///< Is cut by its portal.
  bool sun_occluder = false;       ///< Can hide the sun.

  // Only the enhanced look reads these.
  bool soft_terminator = false;  ///< Key lights wrap a little onto its dark side.
  bool reflected = false;        ///< Is drawn into the reflection cube.
  bool alpha_shadows = false;    ///< Its blended polygons cast, as strongly as its alpha.
  bool shadow_only = false;      ///< Casts, but is drawn only into the reflection cube.
  bool no_emissive = false;      ///< Leaves out its materials' emissive maps.
};

/// One of the places at which a mesh object stands.
struct MeshCopy {
  Vec3 position{};
  std::uint32_t level = 0;  ///< As in MeshObject.
};

struct MeshObject {
  std::string name{};           ///< Its draws carry it, for reports and explain.
  std::vector<Level> levels{};  ///< From finest to coarsest; at least one.
  Vec3 position{};
  Mat3 orientation{};
  float scale = 1;
  std::optional<float> radius{};  ///< Before scaling; by default, its finest mesh's.
  Color color{0, 0, 0, 0};        ///< What lighting starts from.
  std::uint32_t light_mask = 0;   ///< The sets of lights that it refuses; see Light.
  MeshFlags flags{};
  FaceFlags face_mask{true, true};  ///< The flags of its polygons that it heeds.
  std::shared_ptr<const Portal> portal{};
  std::vector<Color> vertex_colors{};          ///< Vertices past the end add nothing.
  std::array<std::vector<Uv>, 2> vertex_uv{};  ///< Each pass's generated coordinates.
  bool hidden = false;
  std::size_t level = 0;  ///< The level last chosen; drawing updates it.
  /// If there are any, they replace `position` and `level`. The picture is that of an object added
  /// for each in turn, but takes less memory and fewer draws.
  std::vector<MeshCopy> copies{};
};

/// A rectangle that faces the camera.
struct Sprite {
  Vec3 offset{};            ///< From its set, along the world's axes.
  Vec2 half_size{1, 1};     ///< The set's scale leaves it alone.
  float bias = 0;           ///< Added to its depth.
  Color color{1, 1, 1, 1};  ///< For lit passes, which no light affects.
  float fade = 1;           ///< Multiplies all four channels.
  Uv top_left{0, 0};
  Uv bottom_right{1, 1};
  bool hidden = false;
  std::shared_ptr<const Material> material{};  ///< Replaces that of a blended set.
};

struct SpriteSet {
  std::string name{};
  Vec3 position{};
  float scale = 1;  ///< Of the offsets.
  Material material{.first = {.lit = false, .blend = blend::add}};
  std::vector<Sprite> sprites{};
  bool hidden = false;
  bool reflected = false;  ///< Is drawn into the enhanced look's reflection cube.
};

struct Star {
  Vec3 position{};  ///< In the sky, (x, y, 1). For dust, in hundredths of the camera's `near`.
  Rgb color{1, 1, 1};
};

enum class StarKind : std::uint8_t {
  sky,   ///< Infinitely far, around the field's +z and mirrored around its -z.
  dust,  ///< Motes in a cube that repeats through all space.
};

/// Points that become streaks as the camera moves.
struct StarField {
  std::string name{};
  StarKind kind = StarKind::sky;
  Vec3 position{};  ///< For dust.
  Mat3 orientation{};
  std::vector<Star> stars{};
  Material material{.first = {.uv = UvSource::none, .blend = blend::add}};
  std::uint32_t dust_mask = 8191;  ///< The dust cube's side, a power of two, less one.
  bool short_streaks = false;      ///< For dust.
  bool hidden = false;
  bool reflected = false;  ///< Is drawn into the enhanced look's reflection cube.

  struct Seen {
    Mat3 orientation{};  ///< In the camera's frame.
    Vec3 offset{};       ///< From the camera, in the world.
  };
  /// Where it was last drawn, and its streaks start. Reset this after a camera cut.
  std::optional<Seen> seen{};
};

/// Lines between vertices. No light or portal affects it.
struct LineObject {
  std::string name{};
  Vec3 position{};
  Mat3 orientation{};
  float scale = 1;
  std::vector<Vec3> vertices{};
  std::vector<Color> colors{};  ///< One for each vertex, or none for white.
  std::vector<std::array<std::uint32_t, 2>> segments{};
  Material material{};
  bool hidden = false;
};

/// A disc that faces the camera. No light or portal affects it.
struct Ball {
  std::string name{};
  Vec3 position{};
  float size = 1;  ///< Its radius.
  Color color{1, 1, 1, 1};
  Material material{};
  bool hidden = false;
};

}  // namespace touchstone
