// The programs that the GPU has been given, each kept until its last ProgramRef is gone.
#pragma once

#include <map>
#include <memory>
#include <unordered_map>
#include <vector>

#include "vulkan/programs/varyings.hpp"
#include "vulkan/recording/pipelines.hpp"

namespace touchstone::vulkan {

/// A texture and the sampler that it is read through, by their places in Interface::resources.
struct TextureUse {
  std::size_t texture = 0;
  std::size_t sampler = 0;
  bool compares = false;
  bool filters = false;  ///< If not, it has no sampler, and `sampler` is `texture`.

  friend bool operator==(const TextureUse&, const TextureUse&) = default;
};

class GpuProgram {
 public:
  /// Throws Error if the program passes a limit of the GPU.
  GpuProgram(const Gpu& gpu, const Program& program);

  /// Made on their first use.
  const Shaders& shaders(Features features);

  /// Those that ask the most of a sampler come first.
  [[nodiscard]] const std::vector<TextureUse>& uses() const { return uses_; }
  [[nodiscard]] Outputs outputs() const { return outputs_; }
  /// Whether its output at location 0 is of floats.
  [[nodiscard]] bool has_alpha() const { return has_alpha_; }
  [[nodiscard]] bool may_not_end() const { return may_not_end_; }

 private:
  friend class GpuPrograms;

  const Gpu& gpu_;
  const Program& program_;
  VaryingLayout layout_;
  std::vector<TextureUse> uses_;
  Outputs outputs_{.locations = 0};
  bool has_alpha_ = false;
  bool may_not_end_;
  std::map<Features, Shaders> variants_;
};

class GpuPrograms {
 public:
  GpuPrograms(const Gpu& gpu, Pipelines& pipelines) : gpu_(gpu), pipelines_(pipelines) {}

  /// Call it before each frame: a new program may have the address of one that is gone.
  void drop_unreachable();
  GpuProgram& get(const ProgramRef& program);

 private:
  struct Entry {
    std::weak_ptr<const Program> owner;
    GpuProgram program;
  };

  const Gpu& gpu_;
  Pipelines& pipelines_;
  std::unordered_map<const Program*, Entry> entries_;
};

}  // namespace touchstone::vulkan
