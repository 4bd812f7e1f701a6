// Elementary functions that give the same bits on every CPU and C library, which libm's do not.
// Each is good to about 15 digits, and NaN outside its domain. The caller holds a FloatEnvironment.
#pragma once

namespace touchstone::portable {

struct SinCos {
  double sin;
  double cos;
};

/// Beyond a million radians the result is still portable, but loses digits.
SinCos sin_cos(double radians);
/// Exact at every multiple of 90 degrees.
SinCos sin_cos_degrees(double degrees);

double cos(double radians);

/// Exact at whole numbers.
double exp2(double x);
/// Exact at powers of two.
double log2(double x);
/// `base` must not be negative.
double pow(double base, double exponent);

/// From an sRGB-encoded value to linear light.
double srgb_decode(double encoded);
/// From linear light, which is first clamped to 0..1, to an sRGB-encoded value.
double srgb_encode(double linear);

}  // namespace touchstone::portable
