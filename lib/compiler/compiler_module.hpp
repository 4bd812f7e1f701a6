// What the shader compiler's module does for the library. It links to nothing of ours, so only
// plain types cross, and failures are std::runtime_error. Calls must not overlap.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "touchstone/shader_compiler.hpp"

namespace touchstone::compiler {

/// An input or output of a stage.
struct ShaderVariable {
  std::string name;
  std::string type;  ///< As GLSL writes it.
  std::uint32_t location = 0;
  bool written = false;
};

/// A texture or uniform block.
struct ShaderResource {
  std::string name;
  std::string type;  ///< As GLSL writes it; for a block, its members with their offsets.
  std::uint32_t set = 0;
  std::uint32_t binding = 0;
  std::size_t block_bytes = 0;  ///< 0 for a texture.
};

/// What a stage declares, used or not; but only the `gl_` variables that it uses.
struct Reflection {
  std::vector<ShaderVariable> inputs;
  std::vector<ShaderVariable> outputs;
  std::vector<std::string> built_in_inputs;
  std::vector<std::string> built_in_outputs;
  std::vector<ShaderResource> resources;
  /// What the device never provides, such as "the storage buffer `particles`".
  std::vector<std::string> unsupported;
  bool has_specialization_constants = false;
};

struct CompilerModule {
  /// `text` has been through prepared().
  std::vector<std::uint32_t> (*to_spirv)(const ShaderText& text);
  Reflection (*reflect)(std::span<const std::uint32_t> spirv);
  std::string (*to_metal)(std::span<const std::uint32_t> spirv);
  void (*validate)(std::span<const std::uint32_t> spirv);
};

}  // namespace touchstone::compiler
