// One direction of a Gaussian blur: thirteen texels, the outer twelve read in pairs.
#version 450

layout(binding = 1, std140) uniform Blur {
  vec2 direction;
  float gain;
};
layout(binding = 2) uniform sampler2D picture;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 result;

const float OFFSETS[3] = float[](1.4402, 3.3635, 5.2950);
const float WEIGHTS[3] = float[](0.2650, 0.1229, 0.0318);

void main() {
  vec2 texel = direction / vec2(textureSize(picture, 0));
  vec3 sum = 0.1606 * texture(picture, uv).rgb;
  for (int i = 0; i < 3; ++i) {
    vec2 offset = OFFSETS[i] * texel;
    sum += WEIGHTS[i] * (texture(picture, uv - offset).rgb + texture(picture, uv + offset).rgb);
  }
  result = vec4(gain * sum, 1.0);
}
