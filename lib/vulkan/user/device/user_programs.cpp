#include "vulkan/user/device/user_programs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/surface_functions.hpp"

namespace touchstone::vulkan {
namespace {

// `code`, with the stages that the user gave in place of its own.
ProgramCode overridden(ProgramCode code, const StagePair& stages) {
  if (stages.vertex) code.vertex = *stages.vertex;
  if (stages.fragment) code = {code.input, code.vertex, *stages.fragment};
  return code;
}

}  // namespace

UserPrograms::UserPrograms(const Gpu& gpu, Programs& built_in, Pipelines& pipelines,
                           ShaderCacheFolder cache)
    : gpu_(gpu), built_in_(built_in), pipelines_(pipelines), library_(std::move(cache)) {}

void UserPrograms::prepare(std::shared_ptr<const UserShaders> shaders) {
  shaders_ = shaders ? std::move(shaders) : std::make_shared<UserShaders>();
  code_ = library_.compile(*shaders_);
  replace(BuiltInShader::scene, built_in_.scene, scene_code());
  replace(BuiltInShader::screen, built_in_.screen, screen_code());
  replace(BuiltInShader::shadow, built_in_.shadow, shadow_code());

  base_ = program_for(BuiltInShader::scene, code_.base);
  surfaces_.clear();
  for (const Spirv& code : code_.surfaces)
    surfaces_.push_back(program_for(BuiltInShader::scene, code));
  effects_.clear();
  for (const Spirv& code : code_.effects)
    effects_.push_back(program_for(BuiltInShader::screen, code));

  std::erase_if(programs_, [&](const auto& entry) {
    const Program* program = &entry.second;
    if (program == base_ ||
        std::ranges::count(surfaces_, program) + std::ranges::count(effects_, program) > 0) {
      return false;
    }
    pipelines_.release(*program);
    failures_.erase(program);
    return true;
  });
}

bool UserPrograms::reads_uv(const Draw& draw) const {
  return installed_[static_cast<std::size_t>(BuiltInShader::scene)].fragment != nullptr ||
         own_function(*shaders_, draw.name, draw.state.texture) != nullptr;
}

void UserPrograms::choose_variant(const Draw& draw, bool lit_in_scene, bool has_color,
                                  DrawState& state) const {
  if (base_ == nullptr && surfaces_.empty()) return;

  const SurfaceFunction* own = own_function(*shaders_, draw.name, draw.state.texture);
  const SurfaceFunction* function =
      own == nullptr && lit_in_scene ? everywhere_function(*shaders_) : own;
  const Program* variant =
      function != nullptr ? surfaces_[function - shaders_->surfaces.data()] : nullptr;

  state.functions = {.lighting = code_.lighting_parameters, .time = {seconds()}};
  if (variant == nullptr) {
    if (base_ != nullptr) state.pipeline.program = base_;
    return;
  }
  state.functions.surface = function->parameters;
  State drawn = draw.state;
  if (own != nullptr && own->see_through && drawn.blend == blend::off) {
    state.block.features |= feature::see_through;
    drawn.blend_alpha =
        Blend{drawn.blend_alpha.value_or(drawn.blend).source, blend::alpha.destination};
    drawn.blend = blend::alpha;
    drawn.depth_write &= own->depth_write;
  }
  state.pipeline =
      pipeline_state(*variant, state.block.features, drawn, ResolvedState(drawn, has_color));
}

std::vector<ActiveEffect> UserPrograms::effects(EffectStage stage, VkFormat format,
                                                VkColorComponentFlags channels) {
  const std::vector<PostEffect>& listed = shaders_->effects;
  std::vector<std::size_t> order(listed.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return listed[i].order; });

  std::vector<ActiveEffect> active;
  for (const std::size_t i : order) {
    const Program* program = effects_[i];
    if (program == nullptr || !listed[i].enabled || listed[i].stage != stage) continue;
    // The cause may have been a passing lack of memory, so a frame that needs it tries again.
    if (!shaders_->skip_failures) failures_.erase(program);
    try {
      if (!failures_.contains(program)) {
        pipelines_.pipeline({format}, {.program = program, .channels = channels});
        active.push_back({program, listed[i].parameters});
        continue;
      }
    } catch (const Error& error) {
      failures_[program] = fmt::format("{}: {}", listed[i].source.name, error.what());
    }
    report_failure(*shaders_, failures_.at(program), code_.warnings);
  }
  return active;
}

void UserPrograms::replace(BuiltInShader shader, Program& program, const ProgramCode& built_in) {
  const auto index = static_cast<std::size_t>(shader);
  if (installed_.at(index) == code_.replacements.at(index)) return;
  pipelines_.release(program);
  program = Program(gpu_, overridden(built_in, code_.replacements.at(index)));
  installed_.at(index) = code_.replacements.at(index);
}

// Pairs `fragment` with the vertex stage of `host`, or of its replacement.
const Program* UserPrograms::program_for(BuiltInShader host, const Spirv& fragment) {
  if (!fragment) return nullptr;
  const StagePair stages{installed_.at(static_cast<std::size_t>(host)).vertex, fragment};
  const ProgramCode code =
      overridden(host == BuiltInShader::scene ? scene_code() : screen_code(), stages);
  return &programs_.try_emplace(stages, gpu_, code).first->second;
}

}  // namespace touchstone::vulkan
