// Bands of flat color, with slots cut out that show the inside.
#version 450

layout(binding = 1, std140) uniform Ink {
  vec3 eye;
  float brightness;
};

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 0) out vec4 result;

void main() {
  bool is_room = position.y < 0.01 || position.z < -2.99;
  if (!is_room && mod(position.x + position.y, 0.6) < 0.2) discard;
  vec3 n = normalize(gl_FrontFacing ? normal : -normal);
  vec3 color = gl_FrontFacing ? vec3(0.95, 0.75, 0.35) : vec3(0.9, 0.3, 0.3);
  if (is_room) color = vec3(0.6, 0.8, 0.9);
  switch (int(3.0 * max(dot(n, normalize(vec3(2.0, 4.0, 3.0) - position)), 0.0))) {
    case 0: color *= 0.5; break;
    case 1: color *= 0.75; break;
  }
  if (abs(dot(n, normalize(eye - position))) < 0.2) color *= 0.3;
  result = vec4(brightness * color, 1.0);
}
