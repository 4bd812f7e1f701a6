// Resolves each draw's state under a look, and joins neighbors that agree. Nothing is reordered.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "core/box.hpp"
#include "vulkan/pipelines.hpp"
#include "vulkan/shader_interface.hpp"
#include "vulkan/texture_store.hpp"

namespace touchstone::vulkan {

class UserPrograms;

/// What all the draws of one pass share.
struct PassLook {
  const Program* program = nullptr;
  Size size{};                  ///< The frame's, in which its commands are given.
  LookSettings settings{};      ///< Effective, and less what this pass has no data for.
  Float3 dither_levels{};       ///< Zero if fragments are not dithered.
  bool has_anisotropy = false;  ///< Whether the samplers have it; if not, the shader does it.
  bool orthographic = false;    ///< Whether the eye lies the same way from every point.
  const UserPrograms* user = nullptr;
  bool is_overlay = false;
};

/// The textures that `draw` reads: color, second stage, and the normal, material and emissive maps.
std::array<TextureRef, 5> textures_of(const Draw& draw, const LookSettings& settings);

struct TextureBinding {
  GpuImage* array = nullptr;
  Filter filter = Filter::bilinear;
  Addressing address{};

  friend bool operator==(const TextureBinding&, const TextureBinding&) = default;
};

/// All that joined draws must agree on, but for their color texture.
struct BatchState {
  PipelineState pipeline{};
  DrawBlock block{};
  FunctionBlock functions{};
  Box scissor{};
  TextureBinding stage2{};
  std::array<GpuImage*, 3> maps{};  ///< Normal, material and emissive; sampled as the color is.

  friend bool operator==(const BatchState&, const BatchState&) = default;
};

struct Batch {
  BatchState state{};
  std::optional<TextureBinding> color{};  ///< None while its draws would fit any.
  std::size_t first_index = 0;
  std::size_t index_count = 0;
};

using Step = std::variant<Batch, Clear>;

/// `index_counts` has an entry for each command.
std::vector<Step> join_draws(std::span<const Command> commands,
                             std::span<const std::size_t> index_counts, const PassLook& look,
                             const TextureStore& textures);

}  // namespace touchstone::vulkan
