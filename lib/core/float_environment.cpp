#include "core/float_environment.hpp"

#ifdef __MINGW32__
#include <xmmintrin.h>
#endif

namespace touchstone {

FloatEnvironment::FloatEnvironment() {
  std::fegetenv(&callers_);
  std::fesetenv(FE_DFL_ENV);
#ifdef __MINGW32__
  _mm_setcsr(_MM_MASK_MASK);  // Its fesetenv resets only the x87 unit.
#endif
}

FloatEnvironment::~FloatEnvironment() { std::fesetenv(&callers_); }

}  // namespace touchstone
