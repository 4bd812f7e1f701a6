// A tint under light that wraps around.
#version 450

layout(binding = 1, std140) uniform Light { float sunlight; };

layout(location = 0) flat in vec3 tint;
layout(location = 1) centroid in vec3 normal;
layout(location = 0) out vec4 result;

void main() {
  float wrapped = 0.55 + 0.45 * dot(normalize(normal), vec3(0.48, 0.64, 0.6));
  result = vec4(sunlight * wrapped * tint, 1.0);
}
