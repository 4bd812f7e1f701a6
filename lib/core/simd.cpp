#include "core/simd.hpp"

#ifdef _MSC_VER
#include <isa_availability.h>

extern "C" int __isa_available;  // Its run time sets this as it starts.
#endif

namespace touchstone {
namespace {

std::vector<SimdTarget> detect_targets() {
  std::vector<SimdTarget> targets;
#if defined(_MSC_VER) && defined(_M_X64)
  // Highway has no AVX-512 for this compiler.
  if (__isa_available >= __ISA_AVAILABLE_AVX2) targets.push_back(SimdTarget::avx2);
  if (__isa_available >= __ISA_AVAILABLE_SSE42) targets.push_back(SimdTarget::sse4);
#elif defined(__x86_64__)
  // What Highway lets the compiler use for each target.
  const bool sse4 = __builtin_cpu_supports("sse4.2");
  const bool avx2 = sse4 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
                    __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma");
  const bool avx512 = avx2 && __builtin_cpu_supports("avx512vl") &&
                      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
  if (avx512) targets.push_back(SimdTarget::avx512);
  if (avx2) targets.push_back(SimdTarget::avx2);
  if (sse4) targets.push_back(SimdTarget::sse4);
#elif defined(__aarch64__)
  targets.push_back(SimdTarget::neon);
#endif
  targets.push_back(SimdTarget::portable);
  return targets;
}

}  // namespace

std::string_view name(SimdTarget target) {
  constexpr std::array<std::string_view, 5> names{"avx512", "avx2", "sse4", "neon", "portable"};
  return names[static_cast<std::size_t>(target)];
}

const std::vector<SimdTarget>& supported_simd_targets() {
  // Never destroyed: the OpenGL driver saves its frame while the program exits.
  static const auto* const targets = new std::vector(detect_targets());
  return *targets;
}

}  // namespace touchstone
