// The part of scene.glsl that reads textures: the pixel rules' filters, and the magnifiers.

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

// For GPUs whose samplers cannot: up to 16 trilinear taps along the pixel's longer side.
vec4 anisotropic(sampler2DArray from, vec2 uv, float layer, vec2 size) {
  vec2 dx = dFdx(uv), dy = dFdy(uv);
  float across = length(dx * size), down = length(dy * size);
  float longer = max(max(across, down), 1.0);
  float shorter = max(max(min(across, down), longer / 16.0), 1.0);
  vec2 span = (across > down ? dx : dy) * (1.0 - shorter / longer);
  int taps = clamp(int(ceil(longer / shorter)), 2, 16);
  vec4 sum = vec4(0.0);
  for (int i = 0; i < taps; ++i) {
    sum += textureLod(from, vec3(uv + (float(i) / float(taps - 1) - 0.5) * span, layer),
                      log2(shorter));
  }
  return sum / float(taps);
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
                 GeneralFilter how, bool has_border) {
  vec2 size = vec2(max(textureSize(from, 0).xy >> int(level), 1));
  vec2 place = linear ? uv * size : floor(uv * size + 1.0 / 512.0) + 0.5;
  ivec3 nearest = ivec3(addressed(place.x - 0.5, size.x, how.address.x),
                        addressed(place.y - 0.5, size.y, how.address.y), max(layer, 0.0));
  vec4 texel = linear ? textureLod(from, vec3(uv, layer), level)
                      : texelFetch(from, nearest, int(level));
  vec2 inside = clamp(min(place, size - place) + 0.5, 0.0, 1.0);
  inside = mix(vec2(1.0), inside, equal(how.address, uvec2(ADDRESS_BORDER)));
  return has_border ? mix(how.border, texel, inside.x * inside.y) : texel;
}

vec4 generally_filtered(sampler2DArray from, vec2 uv, float layer, float lod, GeneralFilter how,
                        bool has_border) {
  float detail = clamp(lod + how.level_bias, how.min_level, how.max_level);
  bool linear = (detail > 0.0 ? how.minify : how.magnify) == TEXEL_LINEAR;
  float level = how.mip == MIP_NONE ? 0.0 : clamp(detail, 0.0, textureQueryLevels(from) - 1);
  if (how.mip == MIP_NEAREST) level = floor(level + 0.5);
  vec4 texel = level_texel(from, uv, layer, floor(level), linear, how, has_border);
  if (fract(level) == 0.0) return texel;
  return mix(texel, level_texel(from, uv, layer, ceil(level), linear, how, has_border),
             fract(level));
}

// By the filter of the first stage, 0, or the second.
vec4 filtered(sampler2DArray from, vec2 scaled_uv, float layer, int stage, bool has_border) {
  uint mode = draw.filters[stage];
  vec2 uv = scaled_uv / v_rhw;
  vec2 size = vec2(textureSize(from, 0).xy);
  if (has(GPU_FILTERING) && (mode == BILINEAR || mode == TRILINEAR)) {
    return has(OWN_ANISOTROPY) ? anisotropic(from, uv, layer, size) : texture(from, vec3(uv, layer));
  }
  float lod = block_lod(vec3(scaled_uv, v_rhw), size);
  if (has(GENERAL_FILTER) && mode == GENERAL) {
    return generally_filtered(from, uv, layer, lod, draw.general_filters[stage], has_border);
  }
  lod = clamp(lod, 0.0, 20.0);
  if (mode == BILINEAR) lod = floor(lod + 0.5);
  if (mode == POINT) {
    uv = (floor(uv * size + 1.0 / 512.0) + 0.5) / size;
    lod = 0.0;
  }
  return textureLod(from, vec3(uv, layer), lod);
}

// A material's map is read as its color is, but clamped where that has a border.
vec4 map_texel(sampler2DArray map, float layer) { return filtered(map, v_uvs.xy, layer, 0, false); }

// In the magnifiers, `base` is the texel at or before the pixel, and `f` the way to the next.

vec4 tap(vec2 texel, vec2 size) {
  return textureLod(color_texture, vec3((texel + 0.5) / size, v_layers.x), 0.0);
}

vec4 fetch(ivec2 texel, vec2 size) {
  ivec2 inside = clamp(texel, ivec2(0), ivec2(size) - 1);
  return texelFetch(color_texture, ivec3(inside, max(v_layers.x, 0)), 0);
}

// The two middle texels of each axis share a bilinear tap.
vec4 catmull_rom(vec2 base, vec2 f, vec2 size) {
  vec2 before = f * (f * (2.0 - f) - 1.0) / 2.0;
  vec2 next = f * (f * (4.0 - 3.0 * f) + 1.0) / 2.0;
  vec2 after = f * f * (f - 1.0) / 2.0;
  vec2 weights[3] = vec2[](before, 1.0 - before - after, after);
  vec2 places[3] = vec2[](base - 1.0, base + next / weights[1], base + 2.0);
  vec4 sum = vec4(0.0);
  for (int y = 0; y < 3; ++y) {
    for (int x = 0; x < 3; ++x) {
      sum += weights[x].x * weights[y].y * tap(vec2(places[x].x, places[y].y), size);
    }
  }
  return clamp(sum, 0.0, 1.0);
}

vec4 b_spline(vec2 base, vec2 f, vec2 size) {
  vec2 g = 1.0 - f;
  vec2 here = (4.0 - f * f * (6.0 - 3.0 * f)) / 6.0;
  vec2 low_weight = g * g * g / 6.0 + here;
  vec2 low = base - 1.0 + here / low_weight;
  vec2 high = base + 1.0 + f * f * f / 6.0 / (1.0 - low_weight);
  return mix(mix(tap(high, size), tap(vec2(low.x, high.y), size), low_weight.x),
             mix(tap(vec2(high.x, low.y), size), tap(low, size), low_weight.x), low_weight.y);
}

// The EASU method of AMD's FSR 1: a windowed sinc, stretched along the local edge.
vec4 edge_adaptive(vec2 base, vec2 f, vec2 size) {
  vec4 block[16];
  float luma[16];
  for (int i = 0; i < 16; ++i) {
    block[i] = fetch(ivec2(base) + ivec2(i & 3, i >> 2) - 1, size);
    luma[i] = dot(block[i].rgb, vec3(0.5, 1.0, 0.5));
  }
  vec2 g = vec2(0.0);
  float edge = 0.0, alpha = 0.0;
  for (int inner = 0; inner < 4; ++inner) {
    int i = 5 + (inner & 1) + 4 * (inner >> 1);
    vec2 nearness = 1.0 - abs(f - vec2(inner & 1, inner >> 1));
    float weight = nearness.x * nearness.y;
    vec2 ahead = vec2(luma[i + 1], luma[i + 4]) - luma[i];
    vec2 behind = luma[i] - vec2(luma[i - 1], luma[i - 4]);
    vec2 even = min(abs(ahead + behind) / max(max(abs(ahead), abs(behind)), 1.0 / 65536.0), 1.0);
    g += weight * (ahead + behind);
    edge += weight * dot(even, even);
    alpha += weight * block[i].a;
  }
  g = dot(g, g) < 1.0 / 32768.0 ? vec2(1.0, 0.0) : normalize(g);
  edge = square(edge / 2.0);
  vec2 stretch = 1.0 + edge * vec2(1.0 / max(abs(g.x), abs(g.y)) - 1.0, -0.5);
  float lobe = 0.5 - 0.29 * edge;
  vec4 sum = vec4(0.0);
  for (int i = 0; i < 16; ++i) {
    if (i == 0 || i == 3 || i == 12 || i == 15) continue;
    vec2 offset = vec2(i & 3, i >> 2) - 1.0 - f;
    vec2 turned = stretch * vec2(dot(offset, g), g.x * offset.y - g.y * offset.x);
    float d = min(dot(turned, turned), 1.0 / lobe);
    sum += vec4(block[i].rgb, 1.0) * square(lobe * d - 1.0) *
           (25.0 / 16.0 * square(0.4 * d - 1.0) - 9.0 / 16.0);
  }
  vec4 least = min(min(block[5], block[6]), min(block[9], block[10]));
  vec4 most = max(max(block[5], block[6]), max(block[9], block[10]));
  return vec4(clamp(sum.rgb / sum.a, least.rgb, most.rgb), alpha);
}

float stored_red(vec4 texel) { return has(LINEAR_LIGHT) ? encoded(texel.r) : texel.r; }

float ink(vec2 texel, vec2 size) {
  bool inside = texel == clamp(texel, vec2(0.0), size - 1.0);
  return inside ? stored_red(fetch(ivec2(texel), size)) : 0.0;
}

// Each step between texels is squeezed into one pixel, of `pixel` texels.
float glyph_coverage(vec2 base, vec2 f, vec2 size, vec2 pixel) {
  f = clamp((f - 0.5) / max(max(pixel.x, pixel.y), 1e-6) + 0.5, 0.0, 1.0);
  return mix(mix(ink(base, size), ink(base + vec2(1.0, 0.0), size), f.x),
             mix(ink(base + vec2(0.0, 1.0), size), ink(base + 1.0, size), f.x), f.y);
}

vec4 color_texel(vec2 uv) {
  vec4 texel = filtered(color_texture, v_uvs.xy, v_layers.x, 0, true);
  if (has(CATMULL_ROM | B_SPLINE | EDGE_ADAPTIVE | GLYPH_COVERAGE)) {
    vec2 size = vec2(textureSize(color_texture, 0).xy);
    vec2 dx = dFdx(uv) * size, dy = dFdy(uv) * size;
    vec2 base = floor(uv * size - 0.5), f = uv * size - 0.5 - base;
    if (has(GLYPH_COVERAGE)) texel = vec4(1.0, 1.0, 1.0, stored_red(texel));
    if (max(dot(dx, dx), dot(dy, dy)) < 1.0) {
      if (has(CATMULL_ROM)) texel = catmull_rom(base, f, size);
      if (has(B_SPLINE)) texel = b_spline(base, f, size);
      if (has(EDGE_ADAPTIVE)) texel = edge_adaptive(base, f, size);
      if (has(GLYPH_COVERAGE)) texel.a = glyph_coverage(base, f, size, abs(dx) + abs(dy));
    }
  }
  return v_layers.x < 0 ? vec4(1.0) : texel;
}
