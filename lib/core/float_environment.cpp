#include "core/float_environment.hpp"

namespace touchstone {

FloatEnvironment::FloatEnvironment() {
  std::fegetenv(&callers_);
  std::fesetenv(FE_DFL_ENV);
}

FloatEnvironment::~FloatEnvironment() { std::fesetenv(&callers_); }

}  // namespace touchstone
