// Resolves each draw's state under a look, and joins neighbors that agree. Nothing is reordered.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "core/box.hpp"
#include "vulkan/passes/texture_store.hpp"
#include "vulkan/recording/pipeline_state.hpp"
#include "vulkan/recording/shader_interface.hpp"

namespace touchstone::vulkan {

class UserPrograms;

/// What all the draws of one pass share.
struct PassLook {
  const Program* program = nullptr;
  Size size{};                  ///< Of the pass's targets, in which its commands are given.
  LookSettings settings{};      ///< Effective, and less what this pass has no data for.
  Float3 dither_levels{};       ///< Zero if fragments are not dithered.
  bool has_anisotropy = false;  ///< Whether the samplers have it; if not, the shader does it.
  bool orthographic = false;    ///< Whether the eye lies the same way from every point.
  const UserPrograms* user = nullptr;
  bool is_overlay = false;
  bool has_color = true;  ///< Whether the pass has a color target.
};

/// The textures that `draw` reads: color, second stage, and the normal, material and emissive maps.
std::array<TextureRef, 5> textures_of(const Draw& draw, const LookSettings& settings);

/// Whether LookSettings::filtering applies to it.
constexpr bool look_may_replace(FilterMode mode) {
  return mode == FilterMode::bilinear || mode == FilterMode::trilinear;
}

struct TextureBinding {
  GpuImage* array = nullptr;
  Addressing address{};
  FilterMode mode = FilterMode::bilinear;
  GeneralFilter general{};  ///< If that is the mode.

  friend bool operator==(const TextureBinding&, const TextureBinding&) = default;
};

/// All that joined draws must agree on, but for their color texture.
struct DrawState {
  PipelineState pipeline{};
  DynamicState dynamic{};
  DrawBlock block{};
  FunctionBlock functions{};
  Box scissor{};
  TextureBinding stage2{};
  std::array<GpuImage*, 3> maps{};  ///< Normal, material and emissive; sampled as the color is.

  friend bool operator==(const DrawState&, const DrawState&) = default;
};

/// One draw call.
struct JoinedDraws {
  DrawState state{};
  std::optional<TextureBinding> color{};  ///< None while its draws would fit any.
  std::size_t first_index = 0;
  std::size_t index_count = 0;
};

using PassOperation = std::variant<JoinedDraws, Clear>;

/// The commands are draws and clears, and `index_counts` has an entry for each.
std::vector<PassOperation> join_draws(std::span<const Command> commands,
                                      std::span<const std::size_t> index_counts,
                                      const PassLook& look, const TextureFinder& find);

}  // namespace touchstone::vulkan
