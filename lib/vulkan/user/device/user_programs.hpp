// The programs that a frame's user shaders put on the GPU, and which draws get them.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "vulkan/passes/joined_draws.hpp"
#include "vulkan/recording/pipelines.hpp"
#include "vulkan/user/library.hpp"

namespace touchstone::vulkan {

struct ActiveEffect {
  const Program* program;
  ShaderParameters parameters;
};

class UserPrograms {
 public:
  /// Replacements are swapped into `built_in`.
  UserPrograms(const Gpu& gpu, Programs& built_in, Pipelines& pipelines, ShaderCacheFolder cache);

  /// Makes the programs for the next frame, and releases the rest with their pipelines. The GPU
  /// must be idle. Throws as check_shaders does.
  void prepare(std::shared_ptr<const UserShaders> shaders);

  [[nodiscard]] float seconds() const { return shaders_->seconds; }
  /// Since prepare().
  [[nodiscard]] const std::vector<std::string>& warnings() const { return code_.warnings; }

  /// Whether a user's shader may read the texture coordinates of `draw` if it is not lit.
  [[nodiscard]] bool reads_uv(const Draw& draw) const;

  /// Gives `state` the variant that `draw` should have, if any.
  void choose_variant(const Draw& draw, bool lit_in_scene, bool has_color, DrawState& state) const;

  /// In the order that they run. One whose pipeline cannot be built is a failure.
  std::vector<ActiveEffect> effects(EffectStage stage, VkFormat format,
                                    VkColorComponentFlags channels);

 private:
  void replace(BuiltInShader shader, Program& program, const ProgramCode& built_in);
  const Program* program_for(BuiltInShader host, const Spirv& fragment);

  const Gpu& gpu_;
  Programs& built_in_;
  Pipelines& pipelines_;
  ShaderLibrary library_;
  std::array<StagePair, 3> installed_{};  // The replacements that `built_in_` now holds.
  std::map<StagePair, Program> programs_;
  std::map<const Program*, std::string> failures_;  // Of effects' pipelines.

  // Of the present frame.
  std::shared_ptr<const UserShaders> shaders_;
  UserCode code_;
  const Program* base_ = nullptr;
  std::vector<const Program*> surfaces_;  // Null for one that failed, as in the next.
  std::vector<const Program*> effects_;
};

}  // namespace touchstone::vulkan
