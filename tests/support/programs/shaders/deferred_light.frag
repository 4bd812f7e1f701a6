// Lights what deferred_surface.frag wrote, and adds haze by its depth.
#version 450

layout(binding = 1, std140) uniform Lamps { float intensity; };
layout(binding = 2) uniform sampler2D colors;
layout(binding = 3) uniform sampler2D normals;
layout(binding = 4) uniform sampler2D positions;
layout(binding = 5) uniform sampler2D depths;

layout(location = 0) out vec4 result;

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  vec3 n = 2.0 * texelFetch(normals, pixel, 0).xyz - 1.0;
  vec3 position = texelFetch(positions, pixel, 0).xyz;
  vec3 light = vec3(0.0);
  for (int i = 0; i < 6; ++i) {
    vec3 to_lamp = vec3(1.6 * float(i) - 4.0, 2.5, float(i % 2) * 3.0 - 0.5) - position;
    float squared = dot(to_lamp, to_lamp);
    vec3 color = 0.4 + 0.6 * vec3(equal(ivec3(i % 3), ivec3(0, 1, 2)));
    light += color * max(dot(n, to_lamp), 0.0) * inversesqrt(squared) / (1.0 + 0.15 * squared);
  }
  vec3 lit = texelFetch(colors, pixel, 0).rgb * (0.1 + intensity * light);
  float haze = smoothstep(0.8, 1.0, texelFetch(depths, pixel, 0).r);
  result = vec4(mix(lit, vec3(0.5, 0.55, 0.6), 0.3 * haze), 1.0);
}
