// The instruction sets that kernels are compiled for, and the choice among them at run time.
//
// Highway is used as headers alone. Its shared library would make this choice too, but it spends
// 4 ms calibrating a timer in every process that loads it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace touchstone {

/// `portable` is plain C++ with four lanes, so every target has whole 128-bit blocks.
enum class SimdTarget : std::uint8_t { avx512, avx2, sse4, neon, portable };

std::string_view name(SimdTarget target);

/// Those that this CPU runs, the best first.
const std::vector<SimdTarget>& supported_simd_targets();

/// The versions of one function, in the order of SimdTarget.
template <typename Function>
struct SimdVersions {
  std::array<Function*, 5> versions;

  Function& operator[](SimdTarget target) const {
    return *versions[static_cast<std::size_t>(target)];
  }
  [[nodiscard]] Function& best() const { return (*this)[supported_simd_targets().front()]; }
};

}  // namespace touchstone

/// In place of HWY_EXPORT: the SimdVersions of HWY_NAMESPACE::FUNCTION. The file's CMake target
/// links touchstone_highway.
#define TOUCHSTONE_SIMD_VERSIONS(FUNCTION)                                             \
  ::touchstone::SimdVersions<decltype(HWY_STATIC_DISPATCH(FUNCTION))> {                \
    {                                                                                  \
      HWY_CHOOSE_AVX3(FUNCTION), HWY_CHOOSE_AVX2(FUNCTION), HWY_CHOOSE_SSE4(FUNCTION), \
          HWY_CHOOSE_NEON(FUNCTION), HWY_CHOOSE_FALLBACK(FUNCTION)                     \
    }                                                                                  \
  }
