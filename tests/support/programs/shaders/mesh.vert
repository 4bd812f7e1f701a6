// Places a mesh, and passes on what lighting needs, in the world's axes.
#version 450

layout(binding = 0, std140) uniform Placement {
  mat4 to_clip;
  vec3 offset;
  float tiling;
};

layout(location = 0) in vec3 in_position;
layout(location = 1) in vec3 in_normal;
layout(location = 2) in vec2 in_uv;
layout(location = 3) in vec3 in_tangent;
layout(location = 0) out vec3 position;
layout(location = 1) out vec3 normal;
layout(location = 2) out vec2 uv;
layout(location = 3) out vec3 tangent;

void main() {
  position = in_position + offset;
  normal = in_normal;
  uv = in_uv * tiling;
  tangent = in_tangent;
  gl_Position = to_clip * vec4(position, 1.0);
}
