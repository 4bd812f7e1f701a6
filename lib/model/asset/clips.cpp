#include "model/asset/clips.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "core/vector_math.hpp"

namespace touchstone {
namespace {

double dot(const Quaternion& a, const Quaternion& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

// a * `a_share` + b * `b_share`, at length 1.
Quaternion unit_sum(const Quaternion& a, double a_share, const Quaternion& b, double b_share) {
  Quaternion sum{};
  for (std::size_t i = 0; i < sum.size(); ++i) sum[i] = a[i] * a_share + b[i] * b_share;
  const double size = std::sqrt(dot(sum, sum));
  for (double& component : sum) component = size > 0 ? component / size : 0;
  return sum;
}

// The rotation at share `t` of the shorter way round, at an even speed. Halving the arc needs only
// square roots, which are the same everywhere; what is left of it is as good as straight.
Quaternion slerp(Quaternion from, Quaternion to, double t) {
  from = unit_sum(from, 1, {}, 0);
  to = unit_sum(to, dot(from, to) < 0 ? -1 : 1, {}, 0);
  for (int halving = 0; halving < 12; ++halving) {
    const Quaternion middle = unit_sum(from, 1, to, 1);
    const bool later = t >= 0.5;
    (later ? from : to) = middle;
    t = later ? 2 * t - 1 : 2 * t;
  }
  return unit_sum(from, 1 - t, to, t);
}

}  // namespace

std::vector<double> Channel::value_at(float time) const {
  const bool cubic = interpolation == Interpolation::cubic;
  const std::size_t key_size = values.size() / times.size();
  const std::size_t width = cubic ? key_size / 3 : key_size;
  // `offset` is -1 for the slope before the key's value, and 1 for the slope after.
  const auto numbers = [&](std::size_t key, int offset = 0) {
    return values.span().subspan(key * key_size + (cubic ? 1 + offset : 0) * width, width);
  };
  const std::size_t next = std::ranges::upper_bound(times, time) - times.begin();
  const std::size_t key = std::max<std::size_t>(next, 1) - 1;
  const std::span<const float> from = numbers(key);
  std::vector<double> value(from.begin(), from.end());
  if (next == times.size() || time <= times[key] || interpolation == Interpolation::step) {
    return value;
  }

  const std::span<const float> to = numbers(next);
  const double span = double{times[next]} - times[key];
  const double t = (double{time} - times[key]) / span;
  if (!cubic && property == NodeProperty::rotation) {
    const Quaternion turned =
        slerp({from[0], from[1], from[2], from[3]}, {to[0], to[1], to[2], to[3]}, t);
    return {turned.begin(), turned.end()};
  }
  for (std::size_t i = 0; i < width; ++i) {
    value[i] += (to[i] - value[i]) * (cubic ? t * t * (3 - 2 * t) : t);
    if (!cubic) continue;
    value[i] += span * t * (1 - t) * ((1 - t) * numbers(key, 1)[i] - t * numbers(next, -1)[i]);
  }
  return value;
}

Mat3 rotation_matrix(const Quaternion& rotation) {
  const auto [x, y, z, w] = rotation;
  const double squared = dot(rotation, rotation);
  const double s = squared > 0 ? 2 / squared : 0;
  return {narrow(1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)),
          narrow(s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)),
          narrow(s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y))};
}

}  // namespace touchstone
