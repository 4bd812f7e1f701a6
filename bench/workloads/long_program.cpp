#include <fmt/core.h>

#include <string>

#include "support/programs/trial.hpp"
#include "touchstone/shader_compiler.hpp"
#include "workloads/workloads.hpp"

namespace touchstone::bench {

trial::Commands long_program_draw(Size size, int statements) {
  std::string source =
      "#version 450\nlayout(location = 0) in vec2 uv;\nlayout(location = 0) out vec4 color;\n"
      "void main() {\nvec2 p = uv;\n";
  for (int i = 0; i < statements; ++i) {
    source += fmt::format("p = 0.5 * p.yx + uv / {}.0;\n", 3 + i);
  }
  source += "color = vec4(p, uv);\n}\n";
  trial::Commands commands(size);
  commands.list.emplace_back(trial::whole_screen(
      BoundProgram(program_from_glsl({"long.frag", source}, ShaderStage::fragment, ""))));
  return commands;
}

}  // namespace touchstone::bench
