#version 450
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 0) out vec3 eye_position;
layout(location = 1) out vec3 eye_normal;

layout(binding = 0) uniform Camera {
  mat4 to_eye;
  mat4 projection;
};

void main() {
  eye_position = (to_eye * vec4(position, 1)).xyz;
  eye_normal = mat3(to_eye) * normal;
  gl_Position = projection * vec4(eye_position, 1);
}
