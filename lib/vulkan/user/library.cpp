#include "vulkan/user/library.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "vulkan/user/jobs.hpp"

namespace touchstone {
namespace vulkan {
namespace {

void check_count(std::string_view what, std::size_t count, std::size_t most) {
  if (count > most) throw Error(fmt::format("expected at most {} {}, found {}", most, what, count));
}

}  // namespace

// The work of one call to compile().
class ShaderLibrary::Session {
 public:
  Session(ShaderLibrary& library, const UserShaders& shaders)
      : library_(library), shaders_(shaders) {}

  UserCode compile() {
    compile_replacements();
    compile_functions();
    for (const PostEffect& effect : shaders_.effects) {
      code_.effects.push_back(obtain([&] { return effect_job(effect.source); }).fragment);
    }
    std::erase_if(library_.results_,
                  [&](const auto& entry) { return !used_.contains(entry.first); });
    return std::move(code_);
  }

 private:
  void compile_replacements() {
    std::map<BuiltInShader, const ShaderReplacement*> last;
    for (const ShaderReplacement& entry : shaders_.replacements) last[entry.replaces] = &entry;
    for (const auto& entry : last) {
      const auto job = [&] { return replacement_job(*entry.second, shaders_.color_helpers); };
      const StagePair stages = obtain(job);
      code_.replacements.at(static_cast<std::size_t>(entry.first)) = stages;
      if (stages.fragment && entry.first == BuiltInShader::scene) host_ = job().stages.back();
    }
  }

  void compile_functions() {
    const auto variant = [&](const ShaderSource* lighting, const ShaderSource* surface) {
      if (!host_) host_ = built_in_scene_fragment();
      return obtain([&] { return variant_job(*host_, lighting, surface); }).fragment;
    };
    const ShaderSource* active = nullptr;
    for (const LightingFunction& function : shaders_.lighting) {
      const Spirv code = variant(&function.source, nullptr);
      if (!code || !function.enabled) continue;
      active = &function.source;
      code_.base = code;
      code_.lighting_parameters = function.parameters;
    }
    for (const SurfaceFunction& function : shaders_.surfaces) {
      code_.surfaces.push_back(variant(active, &function.source));
    }
  }

  template <typename MakeJob>
  StagePair obtain(MakeJob make_job) {
    Result result;
    try {
      result = result_of(make_job());
    } catch (const Error& error) {
      result.failure = error.what();
    }
    if (!result.failure.empty()) report_failure(shaders_, result.failure, code_.warnings);
    return result.stages;
  }

  // Failures are remembered too, so that a shader which is skipped is not tried in every frame.
  Result result_of(const compiler::ShaderJob& job) {
    const CacheKey key = job.key();
    used_.insert(key);
    if (library_.results_.contains(key)) return library_.results_.at(key);
    Result result;
    try {
      for (CompiledShader& shader : run(job, library_.cache_)) {
        // The fragment stage comes last.
        result.stages = {result.stages.fragment,
                         std::make_shared<std::vector<std::uint32_t>>(std::move(shader.spirv))};
        code_.warnings.insert(code_.warnings.end(), shader.warnings.begin(), shader.warnings.end());
      }
    } catch (const Error& error) {
      result.failure = error.what();
    }
    return library_.results_[key] = result;
  }

  ShaderLibrary& library_;
  const UserShaders& shaders_;
  std::optional<ShaderText> host_;  // The scene's fragment stage, which the functions go into.
  std::set<CacheKey> used_;
  UserCode code_;
};

void report_failure(const UserShaders& shaders, const std::string& failure,
                    std::vector<std::string>& warnings) {
  if (!shaders.skip_failures) throw Error(failure);
  warnings.push_back(failure);
}

UserCode ShaderLibrary::compile(const UserShaders& shaders) {
  check_count("post effects", shaders.effects.size(), max_effects);
  check_count("surface and lighting functions", shaders.surfaces.size() + shaders.lighting.size(),
              max_functions);
  return Session(*this, shaders).compile();
}

}  // namespace vulkan

}  // namespace touchstone
