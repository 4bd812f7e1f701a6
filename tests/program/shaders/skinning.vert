// Two bones for each vertex.
layout(location = 0) in vec3 position;
layout(location = 1) in vec2 bones;
layout(location = 2) in vec2 weights;
layout(binding = 0) uniform Pose { mat4 projection; mat4 joints[32]; };

void main() {
  mat4 skin = joints[int(bones.x)] * weights.x + joints[int(bones.y)] * weights.y;
  gl_Position = projection * (skin * vec4(position, 1));
}
