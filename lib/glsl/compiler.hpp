// The OpenGL driver's GLSL compiler. README.md is the guide to this folder.
#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "glsl/language.hpp"

namespace touchstone::glsl {

struct Shader;

struct CompileOptions {
  ShaderStage stage = ShaderStage::vertex;
  bool es = false;          ///< Whether the context is one of ES, which reads only GLSL ES.
  bool privileged = false;  ///< See Language.
  /// Whether the context has an extension. GL_ARB_compatibility stands for that profile too.
  std::function<bool(std::string_view)> offers = [](std::string_view) { return true; };
};

/// Safe on any text. Throws Error, with the line, at the first fault.
std::shared_ptr<const Shader> compile(std::string_view source, const CompileOptions& options);

}  // namespace touchstone::glsl
