// Which GLSL a shader is written in, and the limits of ours.
#pragma once

#include <bitset>
#include <cstdint>
#include <string_view>

#include "program/interface.hpp"
#include "program/limits.hpp"

namespace touchstone::glsl {

using program::Interpolation;
using program::Word;

inline constexpr int never = 1000;  ///< A version later than any.

/// The first versions of the two families of GLSL that have a feature.
struct Since {
  int desktop = 110;
  int es = 100;
};

inline constexpr Since nowhere{never, never};
inline constexpr Since glsl_120{120, 300};  ///< Arrays as values, and matrices that are not square.
inline constexpr Since glsl_130{130, 300};  ///< Whole integers, `switch`, `in` and `out`.

struct Version {
  int number = 110;
  bool es = false;

  [[nodiscard]] bool has(Since since) const { return number >= (es ? since.es : since.desktop); }
  bool operator==(const Version&) const = default;
};

/// An extension may have one name on the desktop and another in ES.
enum class Extension : std::uint8_t {
  texture_rectangle,
  draw_buffers,
  shader_texture_lod,
  standard_derivatives,
  texture_3d,
  frag_depth,
  shadow_samplers,
  texture_array,
  texture_multisample,
  draw_instanced,
  uniform_buffer_object,
  explicit_attrib_location,
  fragment_coord_conventions,
  shader_bit_encoding,
  shading_language_packing,
  clip_distance,
  compatibility,  ///< What the core profile dropped.
  none,           ///< In a table: no extension gives this.
};

struct Language {
  ShaderStage stage = ShaderStage::vertex;
  Version version{};
  std::bitset<static_cast<std::size_t>(Extension::none) + 1> extensions{};
  bool all_invariant = false;  ///< By a pragma.
  /// The driver's own text may declare names that start with "gl_", and write to inputs.
  bool privileged = false;

  [[nodiscard]] bool has(Extension one) const { return extensions[static_cast<std::size_t>(one)]; }
  [[nodiscard]] bool has(Since since, Extension otherwise = Extension::none) const {
    return version.has(since) || has(otherwise);
  }
  /// Throws Error, which says that `what` needs a later version.
  void require(Since since, std::string_view what) const;
};

/// What a shader sees as gl_MaxLights and so on. The driver reports the same.
namespace capacity {
inline constexpr int lights = 8;
inline constexpr int clip_planes = 8;
inline constexpr int texture_units = 8;  ///< Of fixed function, and sets of texture coordinates.
inline constexpr int vertex_attributes = 16;
inline constexpr int uniform_components = 4096;  ///< Of one stage.
inline constexpr int varying_components = 128;
inline constexpr int stage_samplers = 16;
inline constexpr int combined_samplers = 48;
inline constexpr int draw_buffers = 8;
inline constexpr int stage_blocks = 12;
inline constexpr int block_bytes = 65536;
inline constexpr int emitted_vertices = 256;
inline constexpr int emitted_components = 1024;  ///< Of all that one primitive emits.
inline constexpr int samples = 4;                ///< Of every multisampled texture.
inline constexpr int least_texel_offset = -8;
inline constexpr int greatest_texel_offset = 7;
}  // namespace capacity

/// Together these bound the time, memory and stack that any text can take.
namespace limits {
using program::Limit;
inline constexpr Limit source_bytes{4 << 20, "bytes of source"};
inline constexpr Limit tokens{1 << 20, "tokens, with macros written out"};
inline constexpr Limit nesting{128, "levels of nesting"};
inline constexpr Limit expression_depth{2048, "operators in a chain"};
/// Of gl_TexCoord and gl_ClipDistance.
inline constexpr Limit built_in_elements{capacity::texture_units, "elements"};
static_assert(capacity::texture_units == capacity::clip_planes);
inline constexpr Limit constants{1 << 22, "scalars of constants, each time that they are named"};
}  // namespace limits

/// Counts one level of nesting while it lives.
class Nested {
 public:
  explicit Nested(int& depth) : depth_(depth) { limits::nesting.check(++depth_); }
  Nested(const Nested&) = delete;
  Nested& operator=(const Nested&) = delete;
  ~Nested() { --depth_; }

 private:
  int& depth_;
};

}  // namespace touchstone::glsl
