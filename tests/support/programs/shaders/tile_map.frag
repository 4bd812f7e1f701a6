// A console's background: a map of tiles, whose texels are numbers in a palette.
#version 450

layout(binding = 1, std140) uniform Screen {
  ivec2 scroll;
  float brightness;
};
layout(binding = 2) uniform usampler2D map;    // A tile in the low two bits, then flips in x and y.
layout(binding = 3) uniform isampler2D tiles;  // Four of 8x8, side by side.
layout(binding = 4) uniform sampler2D palette;

layout(location = 0) out vec4 result;

void main() {
  ivec2 pixel = (ivec2(gl_FragCoord.xy) + scroll) >> 1;
  uint entry = texelFetch(map, (pixel >> 3) % textureSize(map, 0), 0).r;
  ivec2 texel = (pixel & 7) ^ (7 * ivec2(bitfieldExtract(entry, 2, 1), bitfieldExtract(entry, 3, 1)));
  int number = texelFetch(tiles, texel + ivec2(8u * (entry & 3u), 0), 0).r;
  float scan_line = (int(gl_FragCoord.y) & 1) == 0 ? 1.0 : 0.85;
  result = vec4(brightness * scan_line * texelFetch(palette, ivec2(number, 0), 0).rgb, 1.0);
}
