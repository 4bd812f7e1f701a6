// The metallic-roughness model with a GGX highlight, in linear light.
#version 450

layout(binding = 1, std140) uniform Light {
  vec3 eye;
  float sunlight;
};
layout(binding = 2) uniform sampler2D albedo;  // sRGB.
layout(binding = 3) uniform sampler2D finish;  // Roughness in green, and metalness in blue.

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 result;

const float PI = 3.14159265;
const vec3 SUN = vec3(0.48, 0.64, 0.6);

float distribution(float nh, float a2) {
  float d = nh * nh * (a2 - 1.0) + 1.0;
  return a2 / (PI * d * d);
}

float visibility(float cosine, float k) { return 0.5 / (cosine * (1.0 - k) + k); }

void main() {
  vec3 base = texture(albedo, uv).rgb;
  vec2 maps = texture(finish, uv).gb;
  float a = maps.x * maps.x, metal = maps.y;
  vec3 n = normalize(normal), v = normalize(eye - position), h = normalize(v + SUN);
  float nl = max(dot(n, SUN), 0.0), nv = max(dot(n, v), 0.0);
  vec3 f0 = mix(vec3(0.04), base, metal);
  vec3 fresnel = f0 + (1.0 - f0) * pow(clamp(1.0 - dot(v, h), 0.001, 1.0), 5.0);
  float gloss = distribution(max(dot(n, h), 0.0), a * a) * visibility(nl, a / 2.0) *
                visibility(nv, a / 2.0);
  vec3 light = sunlight * nl * (base * (1.0 - metal) / PI + fresnel * gloss) + 0.06 * base;
  result = vec4(pow(light, vec3(1.0 / 2.2)), 1.0);
}
