// Samplers, each made on its first use.
#pragma once

#include <cstdint>
#include <map>
#include <tuple>

#include "touchstone/state.hpp"
#include "vulkan/driver/gpu.hpp"

namespace touchstone::vulkan {

/// The first three are Filter's presets.
enum class Sampling : std::uint8_t { bilinear, point, trilinear, anisotropic, shadow };

class Samplers {
 public:
  explicit Samplers(const Gpu& gpu) : gpu_(gpu) {}

  VkSampler get(Sampling sampling, Addressing address = {Address::clamp});

 private:
  const Gpu& gpu_;
  std::map<std::tuple<Sampling, Address, Address>, Owned<VkSampler>> samplers_;
};

}  // namespace touchstone::vulkan
