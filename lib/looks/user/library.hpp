// Compiles all the user shaders of a frame, and remembers them for the next.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "image/cache_file.hpp"
#include "looks/built_in.hpp"
#include "touchstone/shader_compiler.hpp"

namespace touchstone::looks {

/// The shaders of one frame: the built-in ones or their replacements, and the user's others.
/// `scene` has the lighting function in it.
struct ShaderSet : BuiltIns {
  /// The scene's fragment stage with each surface function. Null if that failed, as in the next.
  std::vector<ShaderRef> surfaces{};
  std::vector<ShaderRef> effects{};
  ShaderParameters lighting_parameters{};
  std::vector<std::string> warnings{};
};

/// While frames keep using a shader, it is the same Shader.
class ShaderLibrary {
 public:
  explicit ShaderLibrary(ShaderCacheFolder cache) : cache_(std::move(cache)) {}

  /// Throws as check_shaders does.
  ShaderSet compile(const UserShaders& shaders);

 private:
  class Session;

  struct Result {
    StagePair stages{};
    std::string failure{};
  };

  ShaderCacheFolder cache_;
  std::optional<BuiltIns> built_ins_;
  std::map<CacheKey, Result> results_;
};

}  // namespace touchstone::looks
