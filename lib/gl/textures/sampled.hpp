// What a draw samples from a texture unit.
#pragma once

#include <array>
#include <optional>

#include "gl/context/types.hpp"
#include "glsl/spirv/clamp_rules.hpp"
#include "touchstone/frame.hpp"

namespace touchstone::gl {

/// A buffer texture is rows of this many texels, or one shorter row.
inline constexpr int buffer_texture_width = 4096;

/// A texture of one dimension is a single row that wraps in v, and a rectangle takes coordinates
/// from 0 to 1 like any other.
struct UnitTexture {
  /// If it is not complete, one texel of (0, 0, 0, 1) in the target's shape.
  SampledTexture sampled{};
  bool complete = false;
  /// For the texture environment, such as GL_LUMINANCE. For depths it is GL_DEPTH_TEXTURE_MODE.
  GLenum base_format = GL_RGBA;
  /// Whether it holds depths and its mode is to compare. The result is still to be swizzled.
  bool compares = false;
  glsl::ClampRules clamp{};
  /// Set if the fixed stages can sample it, to their border color. Their texel is not swizzled, and
  /// is what GL_MODULATE multiplies by: 1 in each channel that the format lacks.
  std::optional<Rgba8> fixed_stage_border{};
  /// The texels at the end of a buffer texture's last row that are not the buffer's.
  int padding = 0;
};

struct TextureRequest {
  int unit = 0;
  GLenum target = GL_TEXTURE_2D;
  /// For a shadow sampler. A texture that holds no depths then counts as not complete.
  bool shadow = false;
  ShaderStage stage = ShaderStage::fragment;  ///< The others get only pictures.
  float level_bias = 0;                       ///< The unit's, which is added to the texture's.
  /// What the sampler gives: GL_FLOAT, GL_INT or GL_UNSIGNED_INT. A texture of another kind counts
  /// as not complete.
  GLenum numbers = GL_FLOAT;
  bool has_sample_layers = false;  ///< For a multisampled one, as glsl::SamplerKind says.
  bool names_levels = false;  ///< If so, it gets a whole chain of levels even without a mip filter.
};

/// Where the draw's `pass` draws to the texture, it samples a copy. So this may add commands.
UnitTexture unit_texture(Context& c, const TextureRequest& request, const RenderPass& pass);

}  // namespace touchstone::gl
