#include <spirv-tools/libspirv.hpp>
#include <stdexcept>

#include "modules/shader_compiler/spirv.hpp"

namespace touchstone::compiler {

void validate(std::span<const std::uint32_t> spirv) {
  std::string cause;
  spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_3);
  tools.SetMessageConsumer([&](spv_message_level_t, const char*, const spv_position_t&,
                               const char* message) { cause = message; });
  spvtools::ValidatorOptions options;
  options.SetScalarBlockLayout(true);  // HLSL packs its blocks so.
  if (tools.Validate(spirv.data(), spirv.size(), options)) return;
  throw std::runtime_error("expected valid SPIR-V, found: " + cause.substr(0, cause.find('\n')));
}

}  // namespace touchstone::compiler
