// The reference device: the same bytes on every CPU, thread count and compiler.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "touchstone/device.hpp"
#include "touchstone/export.hpp"

namespace touchstone {

/// None of these changes a pixel.
struct SoftwareOptions {
  int threads = 0;          ///< 0: the cores that the process may use.
  std::string simd{};       ///< One of simd_targets(), in any case; empty: the best.
  bool keep_depth = false;  ///< Whether renderings hold the depth buffer.
};

/// Throws Error for a thread count outside 0..1024, or a SIMD target that this CPU lacks.
TOUCHSTONE_API std::unique_ptr<Device> make_software_device(const SoftwareOptions& options = {});

/// The SIMD targets that this build can run on this CPU, the best first.
TOUCHSTONE_API std::vector<std::string> simd_targets();

}  // namespace touchstone
