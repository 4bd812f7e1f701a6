// A normal map in tangent space, under one lamp.
#version 450

layout(binding = 1, std140) uniform Light {
  vec3 eye;
  float intensity;
};
layout(binding = 2) uniform sampler2D albedo;
layout(binding = 3) uniform sampler2D bumps;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec3 tangent;
layout(location = 0) out vec4 result;

void main() {
  vec3 n = normalize(normal), t = normalize(tangent);
  n = normalize(mat3(t, cross(t, n), n) * (2.0 * texture(bumps, uv).xyz - 1.0));
  vec3 to_light = normalize(vec3(2.0, 4.0, 4.0) - position);
  float gloss = pow(max(dot(reflect(-to_light, n), normalize(eye - position)), 0.0), 8.0);
  vec3 light = texture(albedo, uv).rgb * (0.15 + max(dot(n, to_light), 0.0)) + 0.15 * gloss;
  result = vec4(intensity * light, 1.0);
}
