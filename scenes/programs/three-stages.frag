#version 450
// A combiner of three texture stages: a base, a light map at twice its strength, and a decal.
layout(location = 0) in vec4 color;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 result;

layout(binding = 0) uniform sampler2D stages[3];
layout(binding = 1) uniform Combiner { vec2 tiling[3]; };

void main() {
  vec3 current = texture(stages[0], uv * tiling[0]).rgb * color.rgb;      // Modulate.
  current = min(2 * current * texture(stages[1], uv * tiling[1]).rgb, 1);  // Modulate 2x.
  vec4 decal = texture(stages[2], uv * tiling[2]);
  result = vec4(mix(current, decal.rgb, decal.a), color.a);                // Blend by texture alpha.
}
