// A shadow map, filtered over 3x3 texels.
layout(location = 0) in vec4 in_light;
layout(location = 1) in vec4 tint;
layout(location = 0) out vec4 color;
layout(push_constant) uniform Map { vec2 texel; float bias; };
layout(binding = 0) uniform sampler2DShadow depths;

void main() {
  vec3 p = in_light.xyz / in_light.w * 0.5 + 0.5;
  float lit = 0;
  for (int y = -1; y <= 1; ++y) {
    for (int x = -1; x <= 1; ++x) lit += textureLod(depths, vec3(p.xy + vec2(x, y) * texel, p.z - bias), 0);
  }
  color = vec4(tint.rgb * (0.3 + 0.7 * lit / 9), tint.a);
}
