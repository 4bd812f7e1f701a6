// A texture under the sun and the sky.
#version 450

layout(binding = 1, std140) uniform Light { float sunlight; };
layout(binding = 2) uniform sampler2D albedo;

layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 result;

void main() {
  vec3 n = normalize(normal);
  float sun = sunlight * max(dot(n, vec3(0.48, 0.64, 0.6)), 0.0);
  result = vec4(texture(albedo, uv).rgb * (sun + 0.25 + 0.1 * n.y), 1.0);
}
