#include "touchstone/space.hpp"

#include <cmath>

#include "core/float_environment.hpp"
#include "core/portable_math.hpp"
#include "core/vector_math.hpp"

namespace touchstone {
namespace {

using portable::SinCos;

// `dip` lowers the nose.
Mat3 heading(SinCos yaw, SinCos dip) {
  return {narrow(yaw.cos, 0, -yaw.sin), narrow(-yaw.sin * dip.sin, dip.cos, -yaw.cos * dip.sin),
          narrow(yaw.sin * dip.cos, dip.sin, yaw.cos * dip.cos)};
}

SinCos angle_of(double opposite, double adjacent) {
  const double hypotenuse = std::sqrt(opposite * opposite + adjacent * adjacent);
  return hypotenuse == 0 ? SinCos{0, 1} : SinCos{opposite / hypotenuse, adjacent / hypotenuse};
}

}  // namespace

Mat3 rotation(Angles angles) {
  const FloatEnvironment environment;
  const SinCos roll = portable::sin_cos_degrees(angles.roll);
  return heading(portable::sin_cos_degrees(angles.yaw), portable::sin_cos_degrees(-angles.pitch)) *
         Mat3{.x = narrow(roll.cos, roll.sin, 0), .y = narrow(-roll.sin, roll.cos, 0)};
}

Mat3 look(Vec3 direction) {
  const FloatEnvironment environment;
  const double x = direction.x;
  const double z = direction.z;
  return heading(angle_of(x, z), angle_of(direction.y, std::sqrt(x * x + z * z)));
}

Mat3 look_at(Vec3 eye, Vec3 target) {
  const FloatEnvironment environment;
  return look(target - eye);
}

}  // namespace touchstone
