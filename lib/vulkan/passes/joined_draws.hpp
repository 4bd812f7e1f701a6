// Puts each draw's state in Vulkan's terms, and joins neighbors that agree. Nothing is reordered.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "vulkan/passes/bindings.hpp"

namespace touchstone::vulkan {

/// All that joined draws must agree on, but for what their fragment shader reads.
struct DrawState {
  PipelineState pipeline{};
  DynamicState dynamic{};
  Box scissor{};
  std::optional<AlphaTest> alpha_test{};
  std::uint32_t sample_layers = 1;  ///< Bit i is set if it draws to layer i.
  bool centered_samples = false;
  bool counted = false;

  friend bool operator==(const DrawState&, const DrawState&) = default;
};

/// One draw call.
struct JoinedDraws {
  DrawState state{};
  VkDescriptorSet set = nullptr;  ///< Null if its shaders read nothing.
  std::size_t first_index = 0;
  std::size_t index_count = 0;
};

struct ClearOperation {
  ClearValues values{};
  Box box{};
};

using PassOperation = std::variant<JoinedDraws, ClearOperation>;

/// The pass has no copies, and `first_indices` are its frame's, as in Geometry. Throws Error,
/// naming the draw, for one that needs what the GPU lacks.
std::vector<PassOperation> join_draws(const FramePass& pass,
                                      std::span<const std::size_t> first_indices,
                                      const DrawSources& sources);

}  // namespace touchstone::vulkan
