// GLSL to SPIR-V through glslang, and the module's entry point.
#include <fmt/format.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <algorithm>
#include <sstream>
#include <stdexcept>

#include "modules/shader_compiler/spirv.hpp"

namespace touchstone::compiler {
namespace {

// glslang numbers the lines of each part from 1, so blank ones stand for those that were cut off.
std::string numbered(const ShaderSource& part) {
  return std::string(part.first_line - 1, '\n') + part.text + '\n';
}

// glslang quotes any character outside ASCII as one byte, which is not valid UTF-8.
std::string readable(std::string error) {
  constexpr std::string_view quoted = "'\x80'";
  const std::size_t at = error.find(quoted);
  if (at == std::string::npos) return error;
  return fmt::format("{}a character outside ASCII{}", error.substr(0, at),
                     error.substr(at + quoted.size()));
}

// Keeps the errors of a log, each as "NAME:LINE: cause", with the indented lines that go on.
[[noreturn]] void fail(const char* log) {
  constexpr std::string_view prefix = "ERROR: ";
  std::istringstream lines(log);
  std::vector<std::string> errors;
  bool in_error = false;
  for (std::string line; std::getline(lines, line);) {
    line.erase(line.find_last_not_of(' ') + 1);
    if (line.starts_with(' ')) {
      if (in_error) errors.back().append(line, line.find_first_not_of(' ') - 1);
      continue;
    }
    in_error = line.starts_with(prefix) && !line.ends_with("No code generated.") &&
               !line.ends_with("compilation terminated");
    if (in_error) errors.push_back(readable(line.substr(prefix.size())));
  }
  throw std::runtime_error(errors.empty() ? log : fmt::format("{}", fmt::join(errors, "\n")));
}

// `version` is for text that names none.
std::vector<std::uint32_t> compile(const ShaderText& text, int version,
                                   std::string_view extensions) {
  [[maybe_unused]] static const bool started = glslang::InitializeProcess();
  std::vector<std::string> sources;
  std::vector<const char*> strings;
  std::vector<const char*> names;
  sources.reserve(text.parts.size());
  for (const ShaderSource& part : text.parts) {
    strings.push_back(sources.emplace_back(numbered(part)).c_str());
    names.push_back(part.name.c_str());
  }
  const std::string preamble = fmt::format("{}{}\n", extensions, text.preamble);

  const EShLanguage stage = std::array{EShLangVertex, EShLangFragment, EShLangGeometry}.at(
      static_cast<std::size_t>(text.stage));
  const auto rules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules);
  glslang::TShader shader(stage);
  shader.setStringsWithLengthsAndNames(strings.data(), nullptr, names.data(),
                                       static_cast<int>(strings.size()));
  shader.setPreamble(preamble.c_str());
  shader.setEnvInput(glslang::EShSourceGlsl, stage, glslang::EShClientVulkan, 100);
  shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_0);
  shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_0);
  // Given no includer, it refuses every #include.
  if (!shader.parse(GetDefaultResources(), version, false, rules)) fail(shader.getInfoLog());
  glslang::TProgram program;
  program.addShader(&shader);
  if (!program.link(rules)) fail(program.getInfoLog());

  std::vector<std::uint32_t> spirv;
  glslang::GlslangToSpv(*program.getIntermediate(stage), spirv);
  return spirv;
}

// With these, GLSL 330 has most of what 450 has, and means the same by it.
constexpr std::string_view later_features = R"(
#extension GL_ARB_arrays_of_arrays : enable
#extension GL_ARB_enhanced_layouts : enable
#extension GL_ARB_gpu_shader5 : enable
#extension GL_ARB_separate_shader_objects : enable
#extension GL_ARB_shading_language_420pack : enable
#extension GL_ARB_shading_language_packing : enable
#extension GL_ARB_texture_cube_map_array : enable
#extension GL_ARB_texture_gather : enable
#extension GL_EXT_shader_integer_mix : enable
)";

// glslang first parses a version's built-in functions, which takes four times as long for 450.
std::vector<std::uint32_t> to_spirv(const ShaderText& text) {
  const auto has_directive = [](const ShaderSource& part) {
    return part.text.find('#') != std::string::npos;
  };
  if (std::ranges::any_of(text.parts, has_directive)) return compile(text, 450, "");
  try {
    return compile(text, 330, later_features);
  } catch (const std::runtime_error&) {
    return compile(text, 450, "");
  }
}

constexpr CompilerModule functions{to_spirv, reflect, to_metal, validate};

}  // namespace
}  // namespace touchstone::compiler

extern "C" TOUCHSTONE_API const void* touchstone_module() {
  return &touchstone::compiler::functions;
}
