// Sunlight through a shadow map, softened by nine filtered comparisons.
#version 450

layout(binding = 1, std140) uniform Sun {
  mat4 to_map;
  vec3 direction;
  float sunlight;
};
layout(binding = 2) uniform sampler2D albedo;
layout(binding = 3) uniform sampler2DShadow shadows;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 result;

void main() {
  vec3 n = normalize(normal);
  vec4 seen = to_map * vec4(position + 0.08 * n, 1.0);
  vec3 place = vec3(0.5 + 0.5 * seen.xy / seen.w, seen.z / seen.w - 0.001);
  vec2 texel = 1.0 / vec2(textureSize(shadows, 0));
  float lit = 0.0;
  for (int y = -1; y <= 1; ++y) {
    for (int x = -1; x <= 1; ++x) lit += texture(shadows, place + vec3(vec2(x, y) * texel, 0.0));
  }
  float sun = sunlight * lit / 9.0 * max(dot(n, direction), 0.0);
  result = vec4(texture(albedo, uv).rgb * (0.25 + sun), 1.0);
}
