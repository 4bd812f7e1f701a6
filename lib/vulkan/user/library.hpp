// Compiles all the user shaders of a frame, and remembers them for the next.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "compiler/compiler.hpp"

namespace touchstone::vulkan {

/// While frames keep using a shader, it keeps its address. Null stands for no shader of the user's.
using Spirv = std::shared_ptr<const std::vector<std::uint32_t>>;

struct StagePair {
  Spirv vertex{};
  Spirv fragment{};

  friend auto operator<=>(const StagePair&, const StagePair&) = default;
};

struct UserCode {
  std::array<StagePair, 3> replacements{};  ///< By BuiltInShader.
  /// The fragment stages of the scene's variants, all with the active lighting function.
  Spirv base{};
  std::vector<Spirv> surfaces{};
  ShaderParameters lighting_parameters{};
  std::vector<Spirv> effects{};
  std::vector<std::string> warnings{};
};

/// Throws Error, or if the shaders allow it adds a warning.
void report_failure(const UserShaders& shaders, const std::string& failure,
                    std::vector<std::string>& warnings);

class ShaderLibrary {
 public:
  explicit ShaderLibrary(ShaderCacheFolder cache) : cache_(std::move(cache)) {}

  /// Throws as check_shaders does.
  UserCode compile(const UserShaders& shaders);

 private:
  class Session;

  struct Result {
    StagePair stages;
    std::string failure;
  };

  ShaderCacheFolder cache_;
  std::map<CacheKey, Result> results_;
};

}  // namespace touchstone::vulkan
