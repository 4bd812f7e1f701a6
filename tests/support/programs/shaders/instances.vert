// Gives each instance its own place, size, turn and tint.
#version 450

layout(binding = 0, std140) uniform Placement { mat4 to_clip; };

layout(location = 0) in vec3 in_position;
layout(location = 1) in vec3 in_normal;
layout(location = 2) in vec2 in_uv;
layout(location = 4) in vec4 place;  // And its size.
layout(location = 5) in vec4 turn;   // A quaternion.
layout(location = 6) in vec3 in_tint;
layout(location = 0) flat out vec3 tint;
layout(location = 1) centroid out vec3 normal;
layout(location = 2) out vec2 uv;

vec3 turned(vec3 v) { return v + 2.0 * cross(turn.xyz, cross(turn.xyz, v) + turn.w * v); }

void main() {
  tint = in_tint;
  normal = turned(in_normal);
  uv = in_uv;
  gl_Position = to_clip * vec4(place.xyz + place.w * turned(in_position), 1.0);
}
