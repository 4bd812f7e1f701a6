// Writes a surface's color, normal and position to three targets.
#version 450

layout(binding = 2) uniform sampler2D albedo;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 out_color;
layout(location = 1) out vec4 out_normal;
layout(location = 2) out vec4 out_position;

void main() {
  out_color = texture(albedo, uv);
  out_normal = vec4(0.5 + 0.5 * normalize(normal), 1.0);
  out_position = vec4(position, 1.0);
}
