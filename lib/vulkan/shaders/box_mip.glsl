// Makes a level of a box mip chain from the one above it, with the pixel rules' own bytes.
#version 450

layout(binding = 0) uniform sampler2D above;

layout(location = 0) out vec4 result;

void main() {
  ivec2 first = 2 * ivec2(gl_FragCoord.xy), last = textureSize(above, 0) - 1;
  vec4 sum = vec4(0.0);
  for (int i = 0; i < 4; ++i) {
    sum += round(255.0 * texelFetch(above, min(first + ivec2(i & 1, i >> 1), last), 0));
  }
  result = floor((sum + 2.0) * 0.25) / 255.0;
}
