// The color helpers that the shaders share.

// In both curves, each piece is held to its own range. That keeps their bounds narrow.
float encoded(float c) {
  return min(12.92 * max(c, 0.0), 1.055 * pow(clamp(c, 0.0031308, 1.0), 1.0 / 2.4) - 0.055);
}

float decoded(float c) {
  float curve = pow((max(c, 0.04045) + 0.055) * (1.0 / 1.055), 2.4);
  return c <= 0.04045 ? min(c, 0.04045) * (1.0 / 12.92) : curve;
}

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
