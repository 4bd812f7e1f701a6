// Each function reduces its argument exactly, or nearly, and then sums a Taylor series. The few
// <cmath> calls (fmod, round, frexp, ldexp) are exact or correctly rounded everywhere.
#include "core/portable_math.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numbers>

namespace touchstone::portable {
namespace {

using std::numbers::pi;
constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

// 1/first!, 1/(first + step)!, ...
template <std::size_t count>
constexpr std::array<double, count> inverse_factorials(int first, int step) {
  std::array<double, count> terms{};
  for (std::size_t i = 0; i < count; ++i) {
    double factorial = 1;
    for (int n = 2; n <= first + step * static_cast<int>(i); ++n) factorial *= n;
    terms[i] = 1 / factorial;
  }
  return terms;
}

constexpr auto sine_terms = inverse_factorials<9>(1, 2);
constexpr auto cosine_terms = inverse_factorials<10>(0, 2);
constexpr auto exponential_terms = inverse_factorials<15>(0, 1);
// 1, 1/3, 1/5, ...: the series of atanh.
constexpr auto odd_terms = [] {
  std::array<double, 13> terms{};
  for (std::size_t i = 0; i < terms.size(); ++i) terms[i] = 1 / static_cast<double>(2 * i + 1);
  return terms;
}();

template <std::size_t count>
double polynomial(const std::array<double, count>& terms, double x) {
  double sum = 0;
  for (std::size_t i = count; i-- > 0;) sum = sum * x + terms[i];
  return sum;
}

// Of the angle `quarters` * pi/2 + `rest`, with `rest` within pi/4.
SinCos by_quadrant(double quarters, double rest) {
  const double sine = rest * polynomial(sine_terms, -rest * rest);
  const double cosine = polynomial(cosine_terms, -rest * rest);
  const std::array<double, 4> cycle{sine, cosine, 0 - sine, 0 - cosine};
  const int quadrant = static_cast<int>(quarters) & 3;
  return {cycle[quadrant], cycle[(quadrant + 1) & 3]};
}

}  // namespace

SinCos sin_cos(double radians) {
  if (!std::isfinite(radians)) return {not_a_number, not_a_number};
  // pi/2 in two parts; the first has 33 bits, so that its product with `quarters` is exact.
  constexpr double quarter_high = 0x1.921FB544p0;
  constexpr double quarter_low = 0x1.0B4611A626331p-34;
  const double angle = std::abs(radians) < 1e6 ? radians : std::fmod(radians, 2 * pi);
  const double quarters = std::round(angle * (2 / pi));
  return by_quadrant(quarters, (angle - quarters * quarter_high) - quarters * quarter_low);
}

SinCos sin_cos_degrees(double degrees) {
  if (!std::isfinite(degrees)) return {not_a_number, not_a_number};
  const double angle = std::fmod(degrees, 360);
  const double quarters = std::round(angle / 90);
  return by_quadrant(quarters, (angle - quarters * 90) * (pi / 180));
}

double cos(double radians) { return sin_cos(radians).cos; }

double exp2(double x) {
  if (std::isnan(x)) return not_a_number;
  const double bounded = std::clamp(x, -1100.0, 1100.0);
  const double whole = std::round(bounded);
  return std::ldexp(polynomial(exponential_terms, (bounded - whole) * std::numbers::ln2),
                    static_cast<int>(whole));
}

double log2(double x) {
  if (x == 0) return -infinity;
  if (!(x > 0)) return not_a_number;
  if (x == infinity) return infinity;
  int exponent = 0;
  double mantissa = std::frexp(x, &exponent);
  if (mantissa < std::numbers::sqrt2 / 2) {
    mantissa *= 2;
    --exponent;
  }
  const double ratio = (mantissa - 1) / (mantissa + 1);
  return exponent + 2 * std::numbers::log2e * ratio * polynomial(odd_terms, ratio * ratio);
}

double pow(double base, double exponent) { return exponent == 0 ? 1 : exp2(exponent * log2(base)); }

double srgb_decode(double encoded) {
  return encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
}

double srgb_encode(double linear) {
  if (!(linear > 0)) return 0;
  if (linear >= 1) return 1;
  return linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055;
}

}  // namespace touchstone::portable
