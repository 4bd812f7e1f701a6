// A soft ball of light, premultiplied.
#version 450

layout(binding = 1, std140) uniform Sparks { float glow; };

layout(location = 0) in vec3 tint;
layout(location = 0) out vec4 result;

void main() {
  vec2 from_center = 2.0 * gl_PointCoord - 1.0;
  float squared = dot(from_center, from_center);
  if (squared > 1.0) discard;
  float cover = 1.0 - squared * squared;
  result = vec4(glow * tint * (0.85 - 0.15 * from_center.y), 1.0) * cover;
}
