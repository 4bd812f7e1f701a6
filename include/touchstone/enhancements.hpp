// What the enhanced and classic looks add to a frame: settings, and plain data that looks.hpp
// makes passes of. docs/guides/looks.md describes each feature.
//
// Camera space is x right, y down, z forward. Colors are encoded, and run from 0 to 1.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "touchstone/buffer.hpp"
#include "touchstone/device.hpp"
#include "touchstone/export.hpp"
#include "touchstone/frame.hpp"
#include "touchstone/texture.hpp"

namespace touchstone {

struct UserShaders;  // shaders.hpp

/// What becomes of the bilinear and trilinear filters. Point filtering is always kept.
enum class Filtering : std::uint8_t {
  as_drawn,   ///< Each draw's own filter, by the pixel rules.
  trilinear,  ///< Blended mip levels, with 16x anisotropy.
  crisp,      ///< The same, and magnified by each draw's Magnifier.
};

enum class ShadowQuality : std::uint8_t { off, low, high };

/// One setting for each feature. The defaults are the reference look.
struct LookSettings {
  int samples = 1;        ///< 1, 2, 4 or 8.
  float frame_share = 1;  ///< Of each side at which the scene is drawn: above 0, at most 1.
  Filtering filtering = Filtering::as_drawn;
  bool pixel_lighting = false;
  bool linear_light = false;      ///< Lights in linear light, into a float frame. Not with 16 bits.
  bool half_float_frame = false;  ///< Makes that frame RGBA16F, finer than the default 11-11-10.
  bool materials = false;         ///< Needs pixel lighting.
  bool reflections = false;       ///< Needs materials and linear light.
  ShadowQuality shadows = ShadowQuality::off;  ///< Needs pixel lighting.
  bool cockpit_shadows = false;                ///< Needs shadows.
  bool bloom = false;
  bool dither = false;
  bool sixteen_bit = false;  ///< 5-6-5 color, always dithered, and 16-bit depth.
  float brightness = 1;      ///< The gamma ramp, which only PlainFrame::shown has.
  bool easing =
      true;  ///< Whether a float frame's brightest values are eased, or just cut off at 1.

  friend bool operator==(const LookSettings&, const LookSettings&) = default;
};

/// The preset of a look.
TOUCHSTONE_API LookSettings look_settings(Look look);

/// `settings` with each feature turned off whose needs are not met. Throws Error for a number
/// outside its range.
TOUCHSTONE_API LookSettings effective(LookSettings settings);

/// How Filtering::crisp enlarges a texture.
enum class Magnifier : std::uint8_t {
  catmull_rom,
  b_spline,
  edge_adaptive,
  glyph_coverage,  ///< Red is coverage; the texel is white, with a sharpened edge in alpha.
};

/// Maps that share the color texture's coordinates. Each may be absent, and of any size.
struct MaterialMaps {
  TextureRef normal{};    ///< Red is +u, and green is up.
  TextureRef material{};  ///< Occlusion, roughness, metalness and the mean normal's length.
  TextureRef emissive{};
  float roughness = 1;                 ///< Multiplies the material map's.
  float metalness = 1;                 ///< Likewise.
  std::array<float, 3> glow{1, 1, 1};  ///< Multiplies the emissive map.
};

/// What per-pixel lighting needs of a vertex.
struct SurfacePoint {
  std::array<float, 3> position{};  ///< In camera space.
  std::array<float, 3> normal{};    ///< In camera space, of any length. Zero takes no light.
  /// 0xAARRGGBB. Its RGB multiplies the texel, and so colors all light alike; the vertex color
  /// should leave it out.
  std::uint32_t tint = 0xFFFFFFFF;
};

struct DrawEnhancements {
  /// One for each vertex, or none for a draw that takes no per-pixel light. The vertex colors then
  /// hold only the other light: ambient, baked, and that of lights past the limit.
  Buffer<SurfacePoint> surface{};
  std::uint32_t light_mask = 0;  ///< Lights that share a bit are skipped; all ones takes none.
  bool soft_terminator = false;  ///< Key lights reach a little way round the back.
  bool cockpit = false;          ///< It is shaded by the cockpit's map instead of the cascades.
  MaterialMaps maps{};
  Magnifier magnifier = Magnifier::catmull_rom;
};

inline constexpr std::size_t max_pixel_lights = 64;

enum class PixelLightKind : std::uint8_t {
  key,   ///< Directional, and darkened by shadows. The first key casts them.
  fill,  ///< Directional.
  point,
};

struct PixelLight {
  PixelLightKind kind = PixelLightKind::key;
  /// In camera space: a point light's position, or else the direction toward the light.
  std::array<float, 3> vector{0, 0, -1};
  std::array<float, 3> color{1, 1, 1};
  float intensity = 1;
  float range = 0;  ///< A point light reaches `intensity` times this far.
  std::uint32_t mask = 0;
};

/// The camera, to which the shadow cascades are fitted.
struct ShadowView {
  std::array<double, 3> position{};  ///< In the world.
  /// The camera's x, y and z axes in the world.
  std::array<std::array<float, 3>, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  float left = -1;  ///< The view's bounds, as x / z and y / z.
  float top = -1;
  float right = 1;
  float bottom = 1;
  float near = 100;  ///< The cascades' lengths scale with it.
  /// Above 0 for an orthographic camera: the bounds are then x and y over this, at any depth.
  float fixed_divisor = 0;
};

enum class CasterKind : std::uint8_t {
  world,    ///< Casts into the cascades and the cockpit's map.
  undrawn,  ///< Into the cascades.
  cockpit,  ///< Into the cockpit's map, which is fitted around such casters.
};

/// Leaves out the parts of a caster where `alpha` times its texture's fails a test, as for leaves.
struct Cutout {
  TextureRef texture{};
  Buffer<Uv> uv{};  ///< One for each position.
  Addressing address{};
  float alpha = 1;
  AlphaTest test{};
};

/// Triangles that cast a shadow from either side, whether or not they are in view.
struct ShadowCaster {
  CasterKind kind = CasterKind::world;
  Buffer<std::array<float, 3>> positions{};
  Buffer<std::uint32_t> indices{};  ///< Three for each triangle.
  /// The rows of the matrix that takes (position, 1) to camera space.
  std::array<std::array<float, 4>, 3> to_camera{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
  std::array<float, 3> center{};  ///< Of a sphere around the triangles, in camera space.
  float radius = 0;
  float strength = 1;              ///< The share of the light that it stops.
  std::string name{};              ///< Shown by reports and explain.
  std::optional<Cutout> cutout{};  ///< Only a caster of full strength uses it.
};

/// How a face of the reflection cube is turned, in camera space. Its view is 90 degrees wide.
struct CubeFace {
  std::array<float, 3> right;
  std::array<float, 3> down;
  std::array<float, 3> forward;
};

inline constexpr int reflection_side = 256;
inline constexpr std::array<CubeFace, 6> cube_faces{{{{0, 0, -1}, {0, 1, 0}, {1, 0, 0}},
                                                     {{0, 0, 1}, {0, 1, 0}, {-1, 0, 0}},
                                                     {{1, 0, 0}, {0, 0, 1}, {0, -1, 0}},
                                                     {{1, 0, 0}, {0, 0, -1}, {0, 1, 0}},
                                                     {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                                                     {{-1, 0, 0}, {0, 1, 0}, {0, 0, -1}}}};

struct FrameEnhancements {
  LookSettings settings{};
  std::vector<PixelLight> lights{};  ///< At most max_pixel_lights.
  ShadowView view{};
  std::vector<ShadowCaster> casters{};
  /// What materials reflect: none, or a frame of reflection_side pixels a side for each of
  /// cube_faces. They are drawn without depth or per-pixel light.
  std::vector<Frame> reflection{};
  std::shared_ptr<const UserShaders> shaders{};  ///< They apply in every look.
};

/// Whether the frame's settings make its picture differ from the reference look's.
TOUCHSTONE_API bool needs_other_look(const Frame& frame);

/// The same commands, with `enhancements` in place of the frame's own.
TOUCHSTONE_API Frame with_enhancements(const Frame& frame, FrameEnhancements enhancements);

/// The same commands and data under other settings. For a scene, set its look instead: that also
/// brings its lights, casters and reflections.
TOUCHSTONE_API Frame with_look(const Frame& frame, const LookSettings& settings);

}  // namespace touchstone
