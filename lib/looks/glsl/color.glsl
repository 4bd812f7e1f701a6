// The color helpers that the shaders share.

float encoded(float c) {
  c = clamp(c, 0.0, 1.0);
  return c <= 0.0031308 ? 12.92 * c : 1.055 * pow(c, 1.0 / 2.4) - 0.055;
}

float decoded(float c) { return c <= 0.04045 ? c / 12.92 : pow((c + 0.055) / 1.055, 2.4); }

vec3 encoded(vec3 c) { return vec3(encoded(c.r), encoded(c.g), encoded(c.b)); }

vec3 decoded(vec3 c) { return vec3(decoded(c.r), decoded(c.g), decoded(c.b)); }

// A 4x4 Bayer matrix, in the middles of sixteen steps from 0 to 1.
float dither_threshold(vec2 pixel) {
  int y = int(pixel.y), mixed = int(pixel.x) ^ y;
  return (float((mixed & 1) << 3 | (y & 1) << 2 | (mixed & 2) | (y & 2) >> 1) + 0.5) / 16.0;
}

vec3 dithered(vec3 c, vec3 levels, vec2 pixel) {
  return floor(c * levels + dither_threshold(pixel)) / levels;
}
