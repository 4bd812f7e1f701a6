// Draws a caster's depth into a shadow map.
#version 450
#extension GL_GOOGLE_include_directive : require

layout(set = 3, binding = 0, std140) uniform Caster {
  mat3x4 to_map;  // A position, as a row, times this is its u, v and depth.
  float strength;
} caster;

#ifdef VERTEX

layout(location = 0) in vec3 position;

// A caster with a cutout has no fragment stage: the fixed stages test its alpha.
#ifdef CUTOUT
layout(location = 1) in vec2 uv;
layout(location = 2) in float alpha;
layout(location = 0) out vec4 v_color;
layout(location = 2) out vec2 v_uv;
#endif

void main() {
#ifdef CUTOUT
  v_color = vec4(alpha);
  v_uv = uv;
#endif
  vec3 in_map = vec4(position, 1.0) * caster.to_map;
  gl_Position = vec4(2.0 * in_map.xy - 1.0, in_map.z, 1.0);
}

#else

#include "color.glsl"

// A faint caster fills its share of the texels, which the lookup then averages.
void main() {
  if (dither_threshold(gl_FragCoord.xy) >= caster.strength) discard;
}

#endif
