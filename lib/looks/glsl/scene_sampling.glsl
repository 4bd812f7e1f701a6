// The part of scene.glsl that reads textures: anisotropic filtering, and the magnifiers.

vec4 tap_pair(sampler2D from, vec2 uv, vec2 offset, float level) {
  return textureLod(from, uv - offset, level) + textureLod(from, uv + offset, level);
}

// Up to 16 trilinear taps along the pixel's longer side. GPUs' own samplers each do this in their
// own way, which no useful bounds would cover. The outermost pair fades in, so nothing jumps.
vec4 anisotropic(sampler2D from, vec2 uv, vec2 dx, vec2 dy) {
  vec2 size = vec2(textureSize(from, 0));
  float across = dot(dx * size, dx * size), down = dot(dy * size, dy * size);
  if (max(across, down) <= 1.0) return textureLod(from, uv, 0.0);
  float longer = max(max(across, down), 1.0);  // Squared, like the next.
  float shorter = max(max(min(across, down), longer / 256.0), 1.0);
  float level = 0.5 * log2(shorter);
  float pairs = 0.5 * sqrt(max(longer / shorter, 1.0));
  vec2 stride = (across > down ? dx : dy) * (0.5 / pairs);
  vec4 outer = vec4(0.0);
  for (int i = 1; i < 8 && float(i) < pairs; ++i) {
    outer += saturated(pairs - float(i)) *
             tap_pair(from, uv, stride * min(float(i) + 0.5, pairs - 0.5), level);
  }
  return (tap_pair(from, uv, stride * min(0.5, pairs - 0.5), level) + outer) *
         (0.5 / max(pairs, 1.0));
}

vec4 filtered(sampler2D from, vec2 uv, bool is_anisotropic) {
  return is_anisotropic ? anisotropic(from, uv, dFdxFine(uv), dFdyFine(uv)) : texture(from, uv);
}

// In the magnifiers, `base` is the texel at or before the pixel, and `f` the way to the next.

vec4 tap(vec2 texel, vec2 size) {
  return textureLod(color_texture, (texel + 0.5) * (1.0 / size), 0.0);
}

vec4 fetch(ivec2 texel, vec2 size) {
  return texelFetch(color_texture, clamp(texel, ivec2(0), ivec2(size) - 1), 0);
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
    // Steps of under four levels count for less, so that rounding makes no edge of a flat area.
    vec2 even = min(abs(ahead + behind) / max(max(abs(ahead), abs(behind)), 1.0 / 32.0), 1.0);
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
  if (!has(CATMULL_ROM | B_SPLINE | EDGE_ADAPTIVE | GLYPH_COVERAGE)) {
    return filtered(color_texture, uv, has(ANISOTROPIC_COLOR));
  }
  vec2 size = vec2(textureSize(color_texture, 0));
  vec2 dx = dFdxFine(uv), dy = dFdyFine(uv);
  // Pictures are often drawn texel for pixel, or with pixels on texels. So the two thresholds lie
  // a little to one side, where rounding cannot tip them.
  vec4 texel;
  if (max(dot(dx * size, dx * size), dot(dy * size, dy * size)) < 0.98) {
    vec2 base = floor(uv * size - 0.498), f = uv * size - 0.5 - base;
    if (has(CATMULL_ROM)) texel = catmull_rom(base, f, size);
    if (has(B_SPLINE)) texel = b_spline(base, f, size);
    if (has(EDGE_ADAPTIVE)) texel = edge_adaptive(base, f, size);
    if (has(GLYPH_COVERAGE)) texel.a = glyph_coverage(base, f, size, (abs(dx) + abs(dy)) * size);
  } else {
    texel = anisotropic(color_texture, uv, dx, dy);
    if (has(GLYPH_COVERAGE)) texel.a = stored_red(texel);
  }
  return has(GLYPH_COVERAGE) ? vec4(1.0, 1.0, 1.0, texel.a) : texel;
}
