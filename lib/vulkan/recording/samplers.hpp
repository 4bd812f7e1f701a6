// Samplers, each made on its first use.
#pragma once

#include <array>
#include <utility>
#include <vector>

#include "touchstone/program.hpp"
#include "vulkan/driver/gpu.hpp"

namespace touchstone::vulkan {

struct SamplerState {
  Sampling sampling{};
  TexelFormat format = TexelFormat::rgba8;  ///< Of the texture.
  bool compares = false;

  /// Whether the texture's format must be one that the GPU filters.
  [[nodiscard]] bool mixes_texels() const;
  /// What the texture's view must do.
  [[nodiscard]] std::array<VkComponentSwizzle, 4> swizzle() const;

  friend bool operator==(const SamplerState&, const SamplerState&) = default;
};

class Samplers {
 public:
  explicit Samplers(const Gpu& gpu) : gpu_(gpu) {}

  /// Throws Error if the GPU lacks what it asks for.
  VkSampler get(const SamplerState& state);
  /// Lets go of them all, if there are many.
  void next_frame();

 private:
  const Gpu& gpu_;
  std::vector<std::pair<SamplerState, Owned<VkSampler>>> samplers_;
};

}  // namespace touchstone::vulkan
