// What an old game asks for: three texture stages, a color key, and fog by the pixel's distance.
#version 450

layout(binding = 1, std140) uniform Stages {
  float overbright;
  float fog_table[16];
};
layout(binding = 2) uniform sampler2D albedo;
layout(binding = 3) uniform sampler2D light_map;
layout(binding = 4) uniform sampler2D decal;  // Magenta is see-through.

layout(location = 0) in vec3 position;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 result;

void main() {
  vec3 color = texture(albedo, uv).rgb;
  vec3 mark = texture(decal, uv).rgb;
  if (distance(mark, vec3(1.0, 0.0, 1.0)) > 0.1) color = mark;
  color *= overbright * texture(light_map, 0.2 * (position.xz + position.y)).rgb;
  float entry = min(1.0 / gl_FragCoord.w, 14.5);
  float fog = mix(fog_table[int(entry)], fog_table[int(entry) + 1], fract(entry));
  result = vec4(mix(color, vec3(0.6, 0.65, 0.7), fog), 1.0);
}
