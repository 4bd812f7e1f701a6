// A loop whose length is a uniform, with a branch that differs between fragments.
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
layout(push_constant) uniform Sea { float time; float waves; };

void main() {
  float height = 0;
  for (float k = 1; k <= 8 + waves; ++k) {
    float wave = sin(uv.x * k + time) * cos(uv.y * k) / k;
    if (wave > 0) height += wave; else height += 0.5 * wave;
  }
  color = vec4(height, 0.5 * height, 1, 1);
}
