// `touchstone shader`.
#include "cli/command.hpp"
#include "touchstone/shader_compiler.hpp"

namespace touchstone::cli {
namespace {

class ShaderCommand final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {"shader", "Print a built-in shader, as the start of a replacement for it", R"(Example:
  touchstone shader scene > my-scene.glsl

Then name it in a scene file: "shaders": {"replace": {"scene": "my-scene.glsl"}}.)"};
  }

  void declare(Arguments& arguments) override {
    arguments.add({"NAME", "", "scene, screen or shadow", true}, shader_);
  }

  Exit run(const Console& console) override {
    const std::string source = built_in_source(shader_).text;
    console.say(source);
    console.say_json(Json::object({{"source", source}}));
    return Exit::passed;
  }

 private:
  BuiltInShader shader_ = BuiltInShader::scene;
};

}  // namespace

std::unique_ptr<Command> make_shader_command() { return std::make_unique<ShaderCommand>(); }

}  // namespace touchstone::cli
