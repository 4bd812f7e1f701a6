// A leaf on a card. Its alpha becomes the share of samples that it covers.
#version 450

layout(binding = 1, std140) uniform Light { float sunlight; };
layout(binding = 2) uniform sampler2D leaf;

layout(location = 0) flat in vec3 tint;
layout(location = 1) centroid in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 result;

void main() {
  vec4 texel = texture(leaf, uv);
  float light = sunlight * (0.6 + 0.4 * abs(dot(normal, vec3(0.48, 0.64, 0.6))));
  result = vec4(texel.rgb * tint * light, clamp((texel.a - 0.5) * 8.0 + 0.5, 0.0, 1.0));
}
