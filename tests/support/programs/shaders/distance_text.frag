// Glyphs from a distance field, with an outline and a drop shadow, on a page seen at a slant.
#version 450

layout(binding = 1, std140) uniform Page { float paper; };
layout(binding = 2) uniform sampler2D field;  // Above a half inside a glyph.

layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 result;

void main() {
  float inside = texture(field, uv).r;
  float edge = 0.04 + 0.5 * fwidth(inside);
  float shadow = smoothstep(0.2, 0.6, texture(field, uv - 0.008).r);
  vec3 color = paper * vec3(1.0, 0.97, 0.88) * (1.0 - 0.3 * shadow);
  color = mix(color, vec3(0.35, 0.4, 0.6), smoothstep(0.42 - edge, 0.42 + edge, inside));
  color = mix(color, vec3(0.1, 0.15, 0.4), smoothstep(0.54 - edge, 0.54 + edge, inside));
  result = vec4(color, 1.0);
}
