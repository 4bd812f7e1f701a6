// Marches through a glowing cloud, from front to back.
#version 450

layout(binding = 1, std140) uniform Cloud {
  float glow;
  int steps;
};
layout(binding = 2) uniform sampler3D cloud;  // Its color, and its density in alpha.

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 result;

void main() {
  vec3 stride = vec3(0.5 * (uv - 0.5), 1.0) / float(steps);
  vec3 place = vec3(0.2 + 0.6 * uv, 0.0) + 0.5 * stride;
  vec3 light = vec3(0.0);
  float clear = 1.0;
  for (int i = 0; i < steps; ++i) {
    vec4 here = textureLod(cloud, place, 0.0);
    float passed = exp(-3.0 * here.a / float(steps));
    light += clear * (1.0 - passed) * here.rgb;
    clear *= passed;
    place += stride;
  }
  result = vec4(glow * light + clear * vec3(0.1, 0.15, 0.3), 1.0);
}
