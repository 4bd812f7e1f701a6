#version 450
// A color key: texels of one color are holes. Each is tested before any filtering, so that the key
// never bleeds into the edges.
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 result;

layout(binding = 0) uniform sampler2D sprite;
layout(binding = 1) uniform Key { vec3 key; };

void main() {
  result = texture(sprite, uv);
  if (all(lessThan(abs(result.rgb - key), vec3(0.5 / 255)))) discard;
}
