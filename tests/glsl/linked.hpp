// Compiles and links text for the compiler's tests.
#pragma once

#include <gmock/gmock.h>
#include <spirv-tools/libspirv.hpp>

#include "glsl/compiler.hpp"
#include "glsl/spirv/writer.hpp"
#include "program/program.hpp"
#include "support/pixels.hpp"

namespace touchstone::glsl {

inline constexpr const char* no_error = "(no error)";

inline LinkedStage linked(const std::vector<std::string>& sources,
                          ShaderStage stage = ShaderStage::fragment) {
  Shaders shaders;
  for (const std::string& source : sources) shaders.push_back(compile(source, {stage}));
  return link_stage(shaders);
}

inline std::string verdict(const std::string& source, ShaderStage stage = ShaderStage::fragment) {
  return error_of([&] { linked({source}, stage); });
}

inline ProgramRef valid_program(const LinkedStage& stage, const Wiring& wiring) {
  const std::vector<Word> spirv = write_spirv(stage, wiring);
  spvtools::SpirvTools validator(SPV_ENV_VULKAN_1_0);
  validator.SetMessageConsumer(
      [](auto, auto, auto, const char* message) { ADD_FAILURE() << message; });
  validator.Validate(spirv);
  return program::trusted_program(spirv, {"test", stage.stage});
}

inline ProgramRef valid_program(const LinkedStage& fragment) {
  Wiring wiring{.inputs = varying_wires(fragment), .outputs = {}, .samplers = {}};
  add_wires(wiring.outputs, "gl_FragColor", {Base::real, 4}, 0);
  return valid_program(fragment, wiring);
}

}  // namespace touchstone::glsl
