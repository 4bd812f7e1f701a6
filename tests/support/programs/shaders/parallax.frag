// Shifts a texture by its heights, along the line of sight. Each look-up depends on the last.
#version 450

layout(binding = 1, std140) uniform Relief {
  vec3 eye;
  float brightness;
};
layout(binding = 2) uniform sampler2D albedo;
layout(binding = 3) uniform sampler2D bumps;  // The height is in alpha.

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec3 tangent;
layout(location = 0) out vec4 result;

void main() {
  vec3 n = normalize(normal), t = normalize(tangent);
  vec3 sight = normalize(eye - position) * mat3(t, cross(t, n), n);
  vec2 across = dFdx(uv), down = dFdy(uv), place = uv;
  float height = 0.5;
  for (int i = 0; i < 3; ++i) {
    height = textureGrad(bumps, place, across, down).a;
    place = uv + 0.03 * (height - 0.5) * sight.xy;
  }
  float light = (0.6 + 0.4 * height) * (0.7 + 0.3 * dot(n, vec3(0.48, 0.64, 0.6)));
  result = vec4(brightness * light * textureGrad(albedo, place, across, down).rgb, 1.0);
}
