// Text from a distance field.
layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 tint;
layout(location = 0) out vec4 color;
layout(binding = 0) uniform sampler2D field;

void main() {
  float d = texture(field, uv).r, width = fwidth(d);
  float alpha = smoothstep(0.5 - width, 0.5 + width, d);
  if (alpha < 0.01) discard;
  color = vec4(tint.rgb, tint.a * alpha);
}
