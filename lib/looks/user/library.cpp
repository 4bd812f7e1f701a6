#include "looks/user/library.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <set>

#include "looks/user/jobs.hpp"

namespace touchstone {
namespace looks {
namespace {

void check_count(std::string_view what, std::size_t count, std::size_t most) {
  if (count > most) throw Error(fmt::format("expected at most {} {}, found {}", most, what, count));
}

}  // namespace

// The work of one call to compile().
class ShaderLibrary::Session {
 public:
  Session(ShaderLibrary& library, const BuiltIns& built_ins, const UserShaders& shaders)
      : library_(library), shaders_(shaders), set_{built_ins} {}

  ShaderSet compile() {
    compile_replacements();
    compile_functions();
    for (const PostEffect& effect : shaders_.effects) {
      set_.effects.push_back(obtain([&] { return effect_job(effect.source); }).fragment);
    }
    std::erase_if(library_.results_,
                  [&](const auto& entry) { return !used_.contains(entry.first); });
    return std::move(set_);
  }

 private:
  void compile_replacements() {
    std::map<BuiltInShader, const ShaderReplacement*> last;
    for (const ShaderReplacement& entry : shaders_.replacements) last[entry.replaces] = &entry;
    const std::array places{&set_.scene, &set_.screen, &set_.shadow};
    for (const auto& entry : last) {
      const auto job = [&] { return replacement_job(*entry.second, shaders_.color_helpers); };
      const StagePair stages = obtain(job);
      if (!stages.fragment) continue;
      *places.at(static_cast<std::size_t>(entry.first)) = stages;
      if (entry.first == BuiltInShader::scene) host_ = job().stages.back();
    }
  }

  void compile_functions() {
    const auto variant = [&](const ShaderSource* lighting, const ShaderSource* surface) {
      if (!host_) host_ = built_in_scene_fragment();
      return obtain([&] { return variant_job(*host_, lighting, surface); }).fragment;
    };
    const ShaderSource* active = nullptr;
    for (const LightingFunction& function : shaders_.lighting) {
      const ShaderRef shader = variant(&function.source, nullptr);
      if (!shader || !function.enabled) continue;
      active = &function.source;
      set_.scene.fragment = shader;
      set_.lighting_parameters = function.parameters;
    }
    for (const SurfaceFunction& function : shaders_.surfaces) {
      set_.surfaces.push_back(variant(active, &function.source));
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
    if (result.failure.empty()) return result.stages;
    if (!shaders_.skip_failures) throw Error(result.failure);
    set_.warnings.push_back(result.failure);
    return {};
  }

  // Failures are remembered too, so that a shader which is skipped is not tried in every frame.
  Result result_of(const compiler::ShaderJob& job) {
    const CacheKey key = job.key();
    used_.insert(key);
    if (library_.results_.contains(key)) return library_.results_.at(key);
    Result result{.stages = {.is_users = true}};
    try {
      std::vector<CompiledShader> compiled = run(job, library_.cache_);
      for (std::size_t i = 0; i < compiled.size(); ++i) {
        const ShaderStage stage = job.stages[i].stage;
        const auto shader =
            std::make_shared<Shader>(fmt::format("{}", fmt::join(job.files, ", ")), stage,
                                     std::move(compiled[i].spirv), Origin::user);
        shader->program_as_written();  // What a program may not use is refused now, by its name.
        (stage == ShaderStage::vertex ? result.stages.vertex : result.stages.fragment) = shader;
        std::ranges::move(compiled[i].warnings, std::back_inserter(set_.warnings));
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
  ShaderSet set_;
};

ShaderSet ShaderLibrary::compile(const UserShaders& shaders) {
  check_count("post effects", shaders.effects.size(), max_effects);
  check_count("surface and lighting functions", shaders.surfaces.size() + shaders.lighting.size(),
              max_functions);
  if (!built_ins_) built_ins_ = load_built_ins();
  return Session(*this, *built_ins_, shaders).compile();
}

}  // namespace looks

std::vector<std::string> check_shaders(const UserShaders& shaders, const ShaderCacheFolder& cache) {
  return looks::ShaderLibrary(cache).compile(shaders).warnings;
}

}  // namespace touchstone
