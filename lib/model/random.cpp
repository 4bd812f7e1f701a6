#include "touchstone/random.hpp"

#include "core/float_environment.hpp"

namespace touchstone {

float Random::fraction() {
  const FloatEnvironment environment;
  return static_cast<float>(next()) * (1.0F / 32767);
}

}  // namespace touchstone
