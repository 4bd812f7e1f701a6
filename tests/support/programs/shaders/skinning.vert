// Moves each vertex by four weighted bones.
#version 450

layout(binding = 0, std140) uniform Skeleton {
  mat4 to_clip;
  vec3 offset;
  mat4 bones[8];
};

layout(location = 0) in vec3 in_position;
layout(location = 1) in vec3 in_normal;
layout(location = 2) in vec2 in_uv;
layout(location = 4) in ivec4 joints;
layout(location = 5) in vec4 weights;
layout(location = 1) out vec3 normal;
layout(location = 2) out vec2 uv;

void main() {
  mat4 skin = weights.x * bones[joints.x] + weights.y * bones[joints.y] +
              weights.z * bones[joints.z] + weights.w * bones[joints.w];
  normal = mat3(skin) * in_normal;
  uv = in_uv;
  gl_Position = to_clip * (skin * vec4(in_position, 1.0) + vec4(offset, 0.0));
}
