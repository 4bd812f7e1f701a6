// The part of fixed.glsl that reads textures.

// log2(rho) by the pixel rules: from the top-left pixel of the 2x2 block to its two neighbors.
// `scaled` is uv * rhw, and rhw. It is linear on the screen, so any of its derivatives will do.
float block_lod(vec3 scaled, vec2 size) {
  vec3 across = dFdx(scaled);
  vec3 down = dFdy(scaled);
  vec2 in_block = vec2(ivec2(gl_FragCoord.xy) & 1);
  vec3 first = scaled - in_block.x * across - in_block.y * down;
  vec2 uv = first.xy / first.z;
  vec2 dx = (across.xy - uv * across.z) / (first.z + across.z) * size;
  vec2 dy = (down.xy - uv * down.z) / (first.z + down.z) * size;
  bool in_front = first.z + min(min(across.z, down.z), 0.0) > 0.0;
  return in_front ? 0.5 * log2(clamp(max(dot(dx, dx), dot(dy, dy)), 1e-30, 1e30)) : 64.0;
}

// The texel that a whole number of texels along an axis stands for.
int addressed(float texel, float size, uint address) {
  float period = address == ADDRESS_MIRROR ? 2.0 * size : size;
  float within = texel - period * floor((texel + 0.5) / period);
  if (address == ADDRESS_MIRROR) texel = min(within, period - 1.0 - within);
  return int(clamp(address == ADDRESS_WRAP ? within : texel, 0.0, size - 1.0));
}

// The sampler is bilinear, and clamps where there is a border.
vec4 level_texel(sampler2DArray from, vec2 uv, float layer, float level, bool linear,
                 GeneralFilter how) {
  vec2 size = vec2(max(textureSize(from, 0).xy >> int(level), 1));
  vec2 place = linear ? uv * size : floor(uv * size + 1.0 / 512.0) + 0.5;
  ivec3 nearest = ivec3(addressed(place.x - 0.5, size.x, how.address.x),
                        addressed(place.y - 0.5, size.y, how.address.y), max(layer, 0.0));
  vec4 texel = linear ? textureLod(from, vec3(uv, layer), level)
                      : texelFetch(from, nearest, int(level));
  vec2 inside = clamp(min(place, size - place) + 0.5, 0.0, 1.0);
  inside = mix(vec2(1.0), inside, equal(how.address, uvec2(ADDRESS_BORDER)));
  return mix(how.border, texel, inside.x * inside.y);
}

vec4 generally_filtered(sampler2DArray from, vec2 uv, float layer, float lod, GeneralFilter how) {
  float detail = clamp(lod + how.level_bias, how.min_level, how.max_level);
  bool linear = (detail > 0.0 ? how.minify : how.magnify) == TEXEL_LINEAR;
  float level = how.mip == MIP_NONE ? 0.0 : clamp(detail, 0.0, textureQueryLevels(from) - 1);
  if (how.mip == MIP_NEAREST) level = floor(level + 0.5);
  vec4 texel = level_texel(from, uv, layer, floor(level), linear, how);
  if (fract(level) == 0.0) return texel;
  return mix(texel, level_texel(from, uv, layer, ceil(level), linear, how),
             fract(level));
}

// By the filter of the first stage, 0, or the second. `scaled` is as for block_lod.
vec4 filtered(sampler2DArray from, vec3 scaled, float layer, int stage) {
  uint mode = draw.filters[stage];
  vec2 uv = scaled.xy / scaled.z;
  vec2 size = vec2(textureSize(from, 0).xy);
  float lod = block_lod(scaled, size);
  if (has(GENERAL_FILTER) && mode == GENERAL) {
    return generally_filtered(from, uv, layer, lod, draw.general_filters[stage]);
  }
  lod = clamp(lod, 0.0, 20.0);
  if (mode == BILINEAR) lod = floor(lod + 0.5);
  if (mode == POINT) {
    uv = (floor(uv * size + 1.0 / 512.0) + 0.5) / size;
    lod = 0.0;
  }
  return textureLod(from, vec3(uv, layer), lod);
}
