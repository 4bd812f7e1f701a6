// Writes a linked stage as SPIR-V, in Vulkan's conventions.
#pragma once

#include <array>

#include "glsl/spirv/clamp_rules.hpp"
#include "glsl/wires.hpp"
#include "touchstone/program.hpp"

namespace touchstone::glsl {

/// The state of a GL texture that the library's samplers lack.
struct SamplerRules {
  ClampRules clamp{};
  /// How a comparison, as red, becomes the vec4 of shadow2D and its like.
  std::array<Swizzle, 4> comparison{Swizzle::r, Swizzle::r, Swizzle::r, Swizzle::one};

  int padding = 0;  ///< The unused texels in the last row of a buffer texture.

  auto operator<=>(const SamplerRules&) const = default;
};

/// How a stage meets what is around it. An input with no wire is 0, as is an output whose variable
/// the stage lacks. The variables that are built into SPIR-V, such as gl_Position, need none.
struct Wiring {
  Wires inputs;
  Wires outputs;
  std::vector<SamplerRules> samplers;  ///< One for each of Resources::samplers, or none.
};

/// A module's uniforms are one row of slots, as Type::slots counts them.
struct UniformPlace {
  const Global* uniform;
  int first_slot;
  int slots;  ///< Fewer than its type's if the last elements are never read.
};

/// One sampler, which may be part of an array or structure.
struct SamplerPlace {
  const Global* uniform;
  int slot;  ///< Within that uniform.
  SamplerKind kind;
};

struct Resources {
  std::vector<UniformPlace> uniforms;
  int slots = 0;
  std::vector<SamplerPlace> samplers;  ///< In the order of the module's sampler variables.
  bool names_levels = false;  ///< Whether texelFetch or textureSize may ask for a level past 0.
};

/// It points into `stage`.
Resources resources_of(const LinkedStage& stage);

/// Throws Error if the module would pass a limit.
std::vector<Word> write_spirv(const LinkedStage& stage, const Wiring& wiring);

}  // namespace touchstone::glsl
