// Points that shrink with distance.
#version 450

layout(binding = 0, std140) uniform Placement {
  mat4 to_clip;
  float pixels;  // Across a point of size 1, at a distance of 1.
};

layout(location = 4) in vec4 place;  // And its size.
layout(location = 6) in vec3 in_tint;
layout(location = 0) out vec3 tint;

void main() {
  tint = in_tint;
  gl_Position = to_clip * vec4(place.xyz, 1.0);
  gl_PointSize = pixels * place.w / gl_Position.w;
}
