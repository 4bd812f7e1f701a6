#include "gl/shaders/limits.hpp"

#include <fmt/core.h>

#include "gl/window/session.hpp"
#include "touchstone/error.hpp"
#include "touchstone/names.hpp"

namespace touchstone::gl {
namespace {

namespace capacity = glsl::capacity;
using program::Limit;

void check_limits(const glsl::LinkedStage& stage) {
  std::uint64_t components = 0;
  std::uint64_t blocks = 0;
  for (const glsl::Global& global : stage.globals) {
    if (global.storage != glsl::Storage::uniform || global.built_in) continue;
    if (global.is_block()) {
      blocks += std::max(global.type.length, 1);
      Limit{capacity::block_bytes, "bytes in a uniform block"}.check(global.type.structure->words *
                                                                     sizeof(glsl::Word));
    } else if (global.active) {
      components += global.type.scalars() - global.type.samplers();
    }
  }
  Limit{capacity::uniform_components, "components of uniforms"}.check(components);
  Limit{capacity::stage_blocks, "uniform blocks"}.check(blocks);
  if (stage.stage != ShaderStage::fragment) return;
  Limit{capacity::varying_components, "components of varyings"}.check(
      glsl::varying_wires(stage).size());
}

}  // namespace

glsl::Resources resources_within_limits(const glsl::LinkedStage& stage) try {
  if (!stage.shaders[0]->language.privileged) check_limits(stage);
  return glsl::resources_of(stage);
} catch (const Error& error) {
  report_unsupported(fmt::format("a {} shader: {}", name_of(stage.stage), error.what()));
  throw;
}

}  // namespace touchstone::gl
