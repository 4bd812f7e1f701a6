// The random numbers of flickering glows and of the backdrop.
#pragma once

#include <cstdint>

#include "touchstone/export.hpp"

namespace touchstone {

/// A linear congruential generator, the same on every platform.
class TOUCHSTONE_API Random {
 public:
  explicit Random(std::uint32_t seed = 1) : state_(seed) {}

  /// From 0 to 32767.
  int next() {
    state_ = state_ * 214013U + 2531011U;
    return static_cast<int>(state_ >> 16 & 32767U);
  }
  /// The next number, scaled to run from 0 to 1.
  float fraction();

 private:
  std::uint32_t state_;
};

}  // namespace touchstone
