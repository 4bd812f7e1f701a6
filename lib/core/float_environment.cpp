#include "core/float_environment.hpp"

#if defined(__x86_64__) || defined(_M_X64)
#include <xmmintrin.h>
#endif

namespace touchstone {
namespace {

// On x86, setting the environment costs more than a small draw does, and it is nearly always right.
bool is_known_to_be_default() {
#if defined(__x86_64__) || defined(_M_X64)
  constexpr unsigned raised_flags = 0x3F;
  constexpr unsigned all_masked_and_nearest = 0x1F80;
  return (_mm_getcsr() & ~raised_flags) == all_masked_and_nearest;
#else
  return false;
#endif
}

}  // namespace

FloatEnvironment::FloatEnvironment() {
  if (is_known_to_be_default()) return;
#ifdef __MINGW32__
  callers_sse_ = _mm_getcsr();
#endif
  std::fegetenv(&callers_.emplace());
  std::fesetenv(FE_DFL_ENV);
#ifdef __MINGW32__
  _mm_setcsr(_MM_MASK_MASK);
#endif
}

FloatEnvironment::~FloatEnvironment() {
  if (!callers_) return;
  std::fesetenv(&*callers_);
#ifdef __MINGW32__
  _mm_setcsr(callers_sse_);
#endif
}

}  // namespace touchstone
