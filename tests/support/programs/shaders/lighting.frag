// Blinn-Phong lighting from a list of point lights.
#version 450

struct Light {
  vec3 position;
  float range;
  vec3 color;
};
layout(binding = 1, std140) uniform Lights {
  vec3 eye;
  float intensity;
  int light_count;
  Light lights[8];
};
layout(binding = 2) uniform sampler2D albedo;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 result;

void main() {
  vec3 base = texture(albedo, uv).rgb;
  vec3 n = normalize(normal), to_eye = normalize(eye - position);
  vec3 sum = vec3(0.0);
  for (int i = 0; i < light_count; ++i) {
    vec3 to_light = lights[i].position - position;
    float fade = clamp(1.0 - length(to_light) / lights[i].range, 0.0, 1.0);
    to_light = normalize(to_light);
    float gloss = pow(max(dot(n, normalize(to_light + to_eye)), 0.0), 40.0);
    sum += lights[i].color * fade * (base * max(dot(n, to_light), 0.0) + 0.4 * gloss);
  }
  result = vec4(0.1 * base + intensity * sum, 1.0);
}
