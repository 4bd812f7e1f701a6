// A sum of waves, which mirrors the sky.
#version 450

layout(binding = 1, std140) uniform Sea {
  vec3 eye;
  float daylight;
  float time;
};

layout(location = 0) in vec3 position;
layout(location = 0) out vec4 result;

vec3 sky(vec3 direction) {
  vec3 color = mix(vec3(0.85, 0.9, 0.95), vec3(0.3, 0.5, 0.9), sqrt(abs(direction.y) + 0.01));
  return color + vec3(0.5, 0.4, 0.2) * exp2(30.0 * (dot(direction, vec3(0.0, 0.6, -0.8)) - 1.0));
}

void main() {
  vec2 slope = vec2(0.0), heading = vec2(0.8, 0.6);
  float frequency = 1.1, steepness = 0.09;
  for (int i = 0; i < 5; ++i) {
    slope += heading * steepness * cos(frequency * dot(heading, position.xz) + time * float(i + 1));
    heading = mat2(-0.6, 0.8, -0.8, -0.6) * heading;
    frequency *= 1.5;
    steepness *= 0.75;
  }
  vec3 n = normalize(vec3(-slope.x, 1.0, -slope.y)), sight = normalize(position - eye);
  float mirrors = 0.35 + 0.65 * pow(clamp(1.0 + dot(n, sight), 0.001, 1.0), 3.0);
  result = vec4(daylight * mix(vec3(0.05, 0.3, 0.4), sky(reflect(sight, n)), mirrors), 1.0);
}
