// Draws a caster's depth into a shadow map.
#version 450
#extension GL_GOOGLE_include_directive : require

layout(set = 3, binding = 0, std140) uniform Caster {
  mat3x4 to_map;  // A position, as a row, times this is its u, v and depth.
  float strength;
} caster;

#ifdef VERTEX

layout(location = 0) in vec3 position;

void main() {
  vec3 in_map = vec4(position, 1.0) * caster.to_map;
  gl_Position = vec4(2.0 * in_map.xy - 1.0, in_map.z, 1.0);
}

#else

#include "color.glsl"

const uint DITHER = 0x4u;

#ifdef SPECIALIZED
layout(constant_id = 0) const uint features = 0u;
#else
const uint features = DITHER;
#endif

// A faint caster fills its share of the texels, which the lookup then averages.
void main() {
  if (features == DITHER && dither_threshold(gl_FragCoord.xy) >= caster.strength) discard;
}

#endif
