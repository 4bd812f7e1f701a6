#include "glsl/compiler.hpp"

#include "core/float_environment.hpp"
#include "glsl/linker.hpp"
#include "glsl/syntax/parser.hpp"
#include "glsl/syntax/prelude.hpp"
#include "glsl/text/preprocessor.hpp"
#include "touchstone/error.hpp"

namespace touchstone::glsl {

std::shared_ptr<const Shader> compile(std::string_view source, const CompileOptions& options) {
  const FloatEnvironment environment;
  Preprocessor text(source, options);
  const std::string built_ins = prelude(text.language, text.output);
  Tokens built_in_tokens = tokenize(built_ins);

  auto shader = std::make_shared<Shader>();
  shader->language = text.language;
  Parser parser(*shader);
  parser.read(built_in_tokens, {.stage = options.stage, .version = {130}, .privileged = true});
  parser.read(text.output, text.language);
  try {
    check_outputs(options.stage, shader->globals);
  } catch (const Error& error) {
    refuse_at(text.output.back().position, error.what());
  }
  return shader;
}

}  // namespace touchstone::glsl
