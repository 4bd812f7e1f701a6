// Compiles GLSL and reads SPIR-V at run time. It needs no GPU, and the compiler
// is a module that is loaded only when the cache lacks a shader. Any thread may call these.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "touchstone/export.hpp"
#include "touchstone/shaders.hpp"

namespace touchstone {

/// One stage of GLSL 450, which may not use `#include`.
struct ShaderText {
  ShaderStage stage = ShaderStage::fragment;
  std::string preamble{};  ///< Lines of `#define`.
  std::vector<ShaderSource> parts{};
};

/// Code, or else a diagnostic.
struct CompiledShader {
  std::vector<std::uint32_t> spirv{};  ///< SPIR-V 1.0 for Vulkan 1.0, not optimized.
  std::string metal{};                 ///< Metal 2.2 source, with the same binding numbers.
  std::string diagnostic{};            ///< Each error starts with `NAME:LINE:` of its part.
  bool from_cache = false;
  std::vector<std::string> warnings{};  ///< That the cache could not be written.
};

/// Where compiled shaders are kept between runs. By default `touchstone` in the user's cache
/// folder; an empty path keeps nothing.
using ShaderCacheFolder = std::optional<std::filesystem::path>;

/// False if the build has TOUCHSTONE_SHADER_COMPILER off; every compilation then fails, saying so.
TOUCHSTONE_API bool has_shader_compiler();

/// Never throws Error.
TOUCHSTONE_API CompiledShader compile_shader(const ShaderText& text,
                                             const ShaderCacheFolder& cache = {});

/// Throws Error with the compiler's message, or if the shader uses what a program may not.
TOUCHSTONE_API ProgramRef program_from_glsl(const ShaderSource& source, ShaderStage stage,
                                            const ShaderCacheFolder& cache = {});

struct SpirvOptions {
  std::string name{};  ///< What messages call it.
  ShaderStage stage = ShaderStage::fragment;
  std::string entry_point{};  ///< May be empty if the module has only one for the stage.
};

/// Throws Error if the module is not valid, or uses what a program may not.
TOUCHSTONE_API ProgramRef program_from_spirv(std::span<const std::uint8_t> spirv,
                                             const SpirvOptions& options,
                                             const ShaderCacheFolder& cache = {});

/// Whichever of those two the bytes call for.
TOUCHSTONE_API ProgramRef decode_program(std::span<const std::uint8_t> bytes,
                                         const SpirvOptions& options,
                                         const ShaderCacheFolder& cache = {});

/// The same for a file's bytes. Without a name, it has the file's.
TOUCHSTONE_API ProgramRef load_program(const std::filesystem::path& file, SpirvOptions options,
                                       const ShaderCacheFolder& cache = {});
inline ProgramRef load_program(const std::filesystem::path& file, ShaderStage stage,
                               const ShaderCacheFolder& cache = {}) {
  return load_program(file, {.stage = stage}, cache);
}

/// Compiles and checks every shader as a device would, enabled or not, and returns the warnings.
/// Throws Error, naming the file, for too many, or unless `skip_failures` for the first that fails.
TOUCHSTONE_API std::vector<std::string> check_shaders(const UserShaders& shaders,
                                                      const ShaderCacheFolder& cache = {});

/// The text of a built-in shader, which is a valid replacement for it and the place to start one.
TOUCHSTONE_API ShaderSource built_in_source(BuiltInShader shader);

}  // namespace touchstone
