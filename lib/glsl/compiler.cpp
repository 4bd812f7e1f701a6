#include "glsl/compiler.hpp"

#include "core/float_environment.hpp"
#include "glsl/linker.hpp"
#include "glsl/refuse.hpp"
#include "glsl/syntax/directives.hpp"
#include "glsl/syntax/parser.hpp"
#include "glsl/syntax/prelude.hpp"

namespace touchstone::glsl {

std::shared_ptr<const Shader> compile(std::string_view source, const CompileOptions& options) try {
  const FloatEnvironment environment;
  Directives text(options);
  text.read(source);
  Tokens tokens = text.finish();
  const std::string built_ins = prelude(text.language, tokens);
  Tokens built_in_tokens = tokenize(built_ins);

  auto shader = std::make_shared<Shader>();
  shader->language = text.language;
  Parser parser(*shader);
  parser.read(built_in_tokens, {.stage = options.stage, .version = {150}, .privileged = true});
  parser.read(tokens, text.language);
  if (options.stage == ShaderStage::fragment) {  // The others' rivals are a fault of the link.
    at_position(tokens.back().position, [&] { check_outputs(options.stage, shader->globals); });
  }
  return shader;
} catch (const SourceError& error) {
  // Tools parse this form, which is Mesa's.
  refuse("{}:{}(0): error: {}", error.position.source, error.position.line, error.what());
}

}  // namespace touchstone::glsl
