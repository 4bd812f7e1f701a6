// `touchstone render`.
#include "cli/command.hpp"
#include "jobs/options.hpp"
#include "touchstone/image_io.hpp"

namespace touchstone::cli {
namespace {

Json describe_box(const BoundingBox& box) {
  const auto point = [](Vec3 v) { return Json::array({v.x, v.y, v.z}); };
  return Json::object({{"min", point(box.least)}, {"max", point(box.greatest)}});
}

void add_animations(std::span<const Animation> animations, std::string& line, Json& object) {
  if (animations.empty()) return;
  Json list = Json::array();
  line += "\nanimations, for --animation and --time:";
  for (const Animation& animation : animations) {
    line += fmt::format("\n  {} ({:.6g} s)", animation.name, animation.duration);
    list.push(Json::object({{"name", animation.name}, {"duration", animation.duration}}));
  }
  object.add("animations", list);
}

class RenderCommand final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {"render", "Draw a frame, scene or model to an image", R"(Examples:
  touchstone render hud.frame.json -o hud.png
  touchstone render ship.glb -o ship.png --size 800x600 --supersample 2 --background transparent
  touchstone render part.obj -o part.png --view 45,30 --up z --orthographic
  touchstone render dusk.scene.json -o dusk.png --look enhanced

A model is framed and lit for you. The software device gives the same bytes on every machine.)"};
  }

  void declare(Arguments& arguments) override {
    arguments.add({"-o,--output", "OUT.png", "The image to write", true}, output_);
    input_.declare(arguments);
    arguments.add({"--depth", "OUT.exr", "Also write the depth buffer"}, depth_);
    device_.declare(arguments);
  }

  Exit run(const Console& usual) override {
    const Console console = usual.beside(output_.path);
    depth_.must_spare(output_.path, "where the picture goes");
    input_.spare_from(output_);
    input_.spare_from(depth_);
    device_.software.keep_depth = !depth_.path.empty();
    const Input input = input_.load_for(device_);
    const std::unique_ptr<Device> device = device_.make();
    const Rendering rendering = render(*device, input);
    console.warn(rendering.warnings);
    if (!depth_.path.empty()) save_depth(depth_.path, rendering.depth);
    save_image(output_.path, rendering.image, device_.software.threads);

    const Size size = rendering.image.size();
    std::string line = fmt::format("{}: {}x{}", output_.path.string(), size.width, size.height);
    Json object = Json::object({{"output", output_.path.string()},
                                {"size", size},
                                {"device", describe_device(device->info())},
                                {"dropped", rendering.dropped},
                                {"warnings", rendering.warnings}});
    for (const Statistic& statistic : input.statistics) {
      line += fmt::format(", {} {:.9g}", statistic.name, statistic.value);
      object.add(statistic.name, statistic.value);
    }
    if (input.box) object.add("box", describe_box(*input.box));
    add_animations(input.animations, line, object);
    console.say(line);
    console.say_json(object);
    return Exit::passed;
  }

  [[nodiscard]] bool requires_device() const override { return device_.required; }

 private:
  InputArguments input_;
  DeviceArguments device_;
  OutputFile output_;
  OutputFile depth_;
};

}  // namespace

std::unique_ptr<Command> make_render_command() { return std::make_unique<RenderCommand>(); }

}  // namespace touchstone::cli
