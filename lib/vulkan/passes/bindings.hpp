// What a draw's fragment shader reads: its uniforms and textures, as descriptors.
#pragma once

#include "vulkan/passes/texture_store.hpp"
#include "vulkan/programs/gpu_programs.hpp"
#include "vulkan/recording/recorder.hpp"

namespace touchstone::vulkan {

/// Where draws find what they read. Finding a target may record passes, so none must be open.
struct DrawSources {
  Recorder& recorder;
  GpuPrograms& programs;
  const TextureFinder& find;
};

/// The texture of one of the fixed stages. Its layer is in the vertices.
struct StageBinding {
  GpuImage* array = nullptr;
  Addressing address{};
  FilterMode mode = FilterMode::bilinear;
  GeneralFilter general{};  ///< If that is the mode.

  friend bool operator==(const StageBinding&, const StageBinding&) = default;
};

struct FixedBindings {
  FixedBindings() = default;
  FixedBindings(const State& state, const TextureFinder& find);

  [[nodiscard]] Features features() const;
  /// Becomes what serves both draws, if anything can. An untextured draw fits any texture.
  bool join(const FixedBindings& other);
  [[nodiscard]] Descriptors descriptors(Recorder& recorder) const;

  friend bool operator==(const FixedBindings&, const FixedBindings&) = default;

  FixedBlock block{};  ///< Without its filters.
  StageBinding color{};
  StageBinding stage2{};
};

/// Throws Error if the GPU cannot read a texture as the program does.
Descriptors descriptors_of(const BoundProgram& bound, const DrawSources& sources);

}  // namespace touchstone::vulkan
