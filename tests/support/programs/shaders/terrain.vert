// Raises a flat grid by a texture of heights.
#version 450

layout(binding = 0, std140) uniform Placement { mat4 to_clip; };
layout(binding = 3) uniform sampler2D heights;

layout(location = 0) in vec3 in_position;
layout(location = 2) in vec2 in_uv;
layout(location = 0) out float height;
layout(location = 1) out vec3 normal;
layout(location = 2) out vec2 uv;

float height_at(ivec2 texel) { return texelFetch(heights, texel & 63, 0).r; }

void main() {
  ivec2 texel = ivec2(in_uv * 64.0 + 0.5);
  height = height_at(texel);
  normal = vec3(height - height_at(texel + ivec2(1, 0)), 0.16,
                height - height_at(texel + ivec2(0, 1)));
  uv = 6.0 * in_uv;
  gl_Position = to_clip * vec4(in_position + vec3(0.0, 1.6 * height - 1.0, 0.0), 1.0);
}
