// Takes shaders from the cache, or else through the compiler's module.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "compiler/compiler_module.hpp"
#include "image/cache_file.hpp"

namespace touchstone::compiler {

/// Stages that are compiled, checked and cached together.
struct ShaderJob {
  std::vector<std::string> files;  ///< The user's, of which messages start with one or all.
  std::string kind;  ///< What the stages are for, and so which check they have passed.
  std::vector<ShaderText> stages;
  /// Sees each stage, and throws Error for a misfit.
  std::function<void(std::span<const Reflection>)> check{};
  bool metal = false;  ///< Whether Metal source is wanted too.

  [[nodiscard]] CacheKey key() const;
};

/// A result for each stage. Throws Error, for a failure in any.
std::vector<CompiledShader> run(const ShaderJob& job, const ShaderCacheFolder& cache);

/// Compiles one of our own shaders, to see what it declares.
Reflection reflection_of(const ShaderText& text);

/// Throws Error unless SPIRV-Tools finds the module valid for Vulkan. Its size must have been
/// checked. A build without the compiler takes any module that the reader does.
void validate(std::span<const std::uint32_t> spirv, const ShaderCacheFolder& cache);

}  // namespace touchstone::compiler
