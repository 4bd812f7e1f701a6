// The fixed stages of the pixel rules. shader_interface.hpp mirrors its constants and blocks.
#version 450
#extension GL_GOOGLE_include_directive : require

// Clip space has w = 1, so that coverage and depth never depend on rhw. The varyings are therefore
// multiplied by rhw, and the fragment stage divides by it.
#ifdef VERTEX
#define VARYING out
#else
#define VARYING in
#endif
layout(location = 0) VARYING float v_rhw;
layout(location = 1) VARYING vec4 v_color;
layout(location = 2) VARYING vec4 v_specular;
layout(location = 3) VARYING vec4 v_uvs;  // Of the first stage, then the second.
layout(location = 4) flat VARYING ivec2 v_layers;  // Likewise; -1 is white.

layout(push_constant) uniform DrawConstants {
  vec4 scissor;
  vec2 shift;
  vec2 to_center;
  float to_clip;
  float least_alpha;
  float alpha_reference;
  float alpha_passes[3];
} constants;

#ifdef VERTEX

layout(location = 0) in vec4 corner;  // x, y, z, rhw.
layout(location = 1) in vec4 color;
layout(location = 2) in vec4 specular;
layout(location = 3) in vec4 uvs;
layout(location = 4) in ivec2 layers;

void main() {
  gl_Position = vec4((corner.xy + constants.shift) * constants.to_clip, corner.z, 1.0);
  v_rhw = corner.w;
  v_color = color * corner.w;
  v_specular = specular * corner.w;
  v_uvs = uvs * corner.w;
  v_layers = layers;
}

#else

const uint ALPHA_TEST = 0x1u, ALPHA_TO_COVERAGE = 0x2u, ONE_SAMPLE = 0x4u, STAGE2 = 0x8u,
           GENERAL_FILTER = 0x10u, OWN_SCISSOR = 0x40u;
const uint BILINEAR = 0u, POINT = 1u, TRILINEAR = 2u, GENERAL = 3u;
const uint TEXEL_LINEAR = 0u, MIP_NEAREST = 0u, MIP_NONE = 2u;
const uint ADDRESS_WRAP = 0u, ADDRESS_MIRROR = 2u, ADDRESS_BORDER = 3u;
const uint MODULATE = 0u, MODULATE2X = 1u, ADD = 2u, TEXTURE_ALPHA = 3u;

struct GeneralFilter {
  vec4 border;
  float level_bias; float min_level; float max_level; uint mip;
  uvec2 address;    uint minify;     uint magnify;
};
layout(binding = 0, std140) uniform FixedBlock {
  vec3 fog_color; bool fogs;
  uvec2 filters;  uint combine; float opacity;
  GeneralFilter general_filters[2];  // Of each stage whose entry in `filters` is GENERAL.
  bool adds_specular;
} draw;
layout(binding = 1) uniform sampler2DArray color_texture;
layout(binding = 2) uniform sampler2DArray stage2_texture;

layout(location = 0) out vec4 result;

layout(constant_id = 0) const uint features = 0u;
bool has(uint feature) { return (features & feature) != 0u; }

#include "fixed_sampling.glsl"

// From the sample that is being drawn to its pixel's center.
vec4 at_center(vec4 value) {
  if (!has(ONE_SAMPLE)) return value;
  return value + dFdx(value) * constants.to_center.x + dFdy(value) * constants.to_center.y;
}

vec4 combined(vec4 c, vec4 t) {
  switch (draw.combine) {
    case MODULATE: return c * t;
    case MODULATE2X: return vec4(2.0 * c.rgb * t.rgb, c.a);
    case ADD: return vec4(c.rgb + t.rgb, c.a);
    case TEXTURE_ALPHA: return vec4(mix(c.rgb, t.rgb, t.a), c.a);
  }
  return vec4(mix(c.rgb, t.rgb, draw.opacity * t.a), draw.opacity * t.a * t.a);
}

bool passes_alpha_test(float alpha) {
  float level = floor(255.0 * alpha + 0.5);
  if (level == constants.alpha_reference) return constants.alpha_passes[1] != 0.0;
  return (level < constants.alpha_reference ? constants.alpha_passes[0]
                                            : constants.alpha_passes[2]) != 0.0;
}

void main() {
  float rhw = at_center(vec4(v_rhw)).x;
  vec4 uvs = at_center(v_uvs);
  // Multisampling shades a pixel's center even where that lies outside the triangle.
  vec4 c = clamp(at_center(v_color) / rhw, 0.0, 1.0);
  vec4 specular = clamp(at_center(v_specular) / rhw, 0.0, 1.0);
  vec4 texel = filtered(color_texture, vec3(uvs.xy, rhw), v_layers.x, 0);
  if (v_layers.x >= 0) c = clamp(c * texel, 0.0, 1.0);
  if (has(STAGE2)) c = combined(c, filtered(stage2_texture, vec3(uvs.zw, rhw), v_layers.y, 1));
  c.rgb = min(draw.adds_specular ? c.rgb + specular.rgb : c.rgb, 1.0);
  if (draw.fogs) c.rgb = mix(draw.fog_color, c.rgb, specular.a);
  if (has(ALPHA_TEST) && !passes_alpha_test(c.a)) discard;
  if (has(ALPHA_TO_COVERAGE) && has(ONE_SAMPLE) && c.a <= constants.least_alpha) discard;
  vec4 inside = vec4(gl_FragCoord.xy - constants.scissor.xy, constants.scissor.zw - gl_FragCoord.xy);
  if (has(OWN_SCISSOR) && any(lessThan(inside, vec4(0.0)))) discard;
  result = c;
}

#endif
