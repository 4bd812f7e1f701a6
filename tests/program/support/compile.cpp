#include "program/support/compile.hpp"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <cstring>
#include <fstream>
#include <spirv-tools/optimizer.hpp>
#include <stdexcept>

namespace touchstone::program {
namespace {

Spirv bytes_of(const std::vector<Word>& words) {
  const auto* const first = reinterpret_cast<const std::uint8_t*>(words.data());
  return {first, first + words.size() * 4};
}

}  // namespace

Spirv compile(const std::string& source, ShaderStage stage) {
  [[maybe_unused]] static const bool started = glslang::InitializeProcess();
  const EShLanguage language = stage == ShaderStage::vertex ? EShLangVertex : EShLangFragment;
  glslang::TShader shader(language);
  const char* const text = source.c_str();
  shader.setStrings(&text, 1);
  shader.setEnvInput(glslang::EShSourceGlsl, language, glslang::EShClientVulkan, 100);
  shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_0);
  shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_0);
  if (!shader.parse(GetDefaultResources(), 450, false, EShMsgDefault)) {
    throw std::invalid_argument(shader.getInfoLog() + source);
  }
  glslang::TProgram linked;
  linked.addShader(&shader);
  if (!linked.link(EShMsgDefault)) throw std::invalid_argument(linked.getInfoLog());
  glslang::SpvOptions options;
  options.generateDebugInfo = true;
  std::vector<Word> words;
  glslang::GlslangToSpv(*linked.getIntermediate(language), words, &options);
  return bytes_of(words);
}

ShaderStage stage_of(const std::string& name) {
  return name.ends_with(".vert") ? ShaderStage::vertex : ShaderStage::fragment;
}

Spirv compile_file(const std::string& name) {
  std::string source;
  if (!std::getline(std::ifstream("tests/program/shaders/" + name), source, '\0')) {
    throw std::invalid_argument(name + " is not there; run from the source root");
  }
  return compile(source, stage_of(name));
}

Spirv with_phis(const Spirv& spirv) {
  std::vector<Word> words(spirv.size() / 4);
  std::memcpy(words.data(), spirv.data(), spirv.size());
  spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_0);
  optimizer.RegisterPassesFromFlags({"--strip-debug", "--wrap-opkill", "--eliminate-dead-branches",
                                     "--merge-return", "--inline-entry-points-exhaustive",
                                     "--eliminate-dead-functions", "--private-to-local",
                                     "--ssa-rewrite", "--merge-blocks"});
  std::vector<Word> result;
  if (!optimizer.Run(words.data(), words.size(), &result)) {
    throw std::invalid_argument("spirv-opt refused a module");
  }
  return bytes_of(result);
}

Spirv assemble(const std::string& text) {
  std::vector<Word> words;
  if (!spvtools::SpirvTools(SPV_ENV_VULKAN_1_0).Assemble(text, &words)) {
    throw std::invalid_argument("spirv-as refused " + text);
  }
  return bytes_of(words);
}

}  // namespace touchstone::program
