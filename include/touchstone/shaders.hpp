// Users' GLSL, as plain data that travels with a frame. Every device runs it.
// docs/guides/shaders.md says what each kind may read and write.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "touchstone/export.hpp"
#include "touchstone/frame.hpp"
#include "touchstone/names.hpp"
#include "touchstone/texture.hpp"

namespace touchstone {

inline constexpr std::size_t max_shader_bytes = std::size_t{1} << 20;  ///< Of one source.
inline constexpr std::size_t max_effects = 64;
inline constexpr std::size_t max_functions = 64;  ///< Surface and lighting ones together.

struct ShaderSource {
  std::string name{};  ///< What messages call it.
  std::string text{};
  int first_line = 1;  ///< For text that was cut out of a file.
};

/// Throws Error if the file is unreadable or longer than max_shader_bytes.
TOUCHSTONE_API ShaderSource load_shader(const std::filesystem::path& file);

using ShaderParameters = std::array<float, 4>;

enum class EffectStage : std::uint8_t { before_overlay, after_overlay };

/// A fragment shader that runs over the whole frame.
struct PostEffect {
  ShaderSource source{};
  EffectStage stage = EffectStage::before_overlay;
  int order = 0;  ///< Within a stage the lowest runs first, and ties run as they are listed.
  ShaderParameters parameters{};
  bool enabled = true;
};

/// Defines `void surface(inout Surface s, vec4 parameters, float time)`.
struct SurfaceFunction {
  ShaderSource source{};
  /// The draws or scene objects that use it, by name in any case. "ship" covers "ship/wing" too.
  std::vector<std::string> objects{};
  std::vector<TextureRef> textures{};  ///< Draws of these use it, unless their object has one.
  bool everywhere = false;  ///< So do the scene's pixel-lit draws that are left without one.
  /// An opaque surface that gets it by object or texture is blended, by `s.alpha`.
  bool see_through = false;
  bool depth_write = true;  ///< Of such a surface.
  ShaderParameters parameters{};
  bool enabled = true;
};

/// Defines `float lighting(float cosine, vec4 parameters)`.
struct LightingFunction {
  ShaderSource source{};
  ShaderParameters parameters{};
  bool enabled = true;
};

enum class BuiltInShader : std::uint8_t { scene, screen, shadow };

constexpr Names<3> enum_names(BuiltInShader /*tag*/) { return {"scene", "screen", "shadow"}; }

/// Both stages of a built-in shader.
struct ShaderReplacement {
  BuiltInShader replaces = BuiltInShader::scene;
  ShaderSource source{};
};

/// Where several enabled entries claim the same thing, the last one has it.
struct UserShaders {
  std::vector<PostEffect> effects{};
  std::vector<SurfaceFunction> surfaces{};
  std::vector<LightingFunction> lighting{};
  std::vector<ShaderReplacement> replacements{};
  /// What replacements get for `#include "color.glsl"`, in place of the built-in helpers.
  std::optional<ShaderSource> color_helpers{};
  float seconds = 0;
  /// A shader that does not compile or fit is left out with a warning. Otherwise the frame throws
  /// Error, so that no picture passes for one drawn with it.
  bool skip_failures = false;
};

/// Null if the frame has none.
TOUCHSTONE_API const UserShaders* shaders_of(const Frame& frame);

/// The same commands and data, with these shaders or none.
TOUCHSTONE_API Frame with_shaders(const Frame& frame, std::optional<UserShaders> shaders);

}  // namespace touchstone
