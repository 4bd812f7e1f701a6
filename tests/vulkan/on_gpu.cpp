#include "on_gpu.hpp"

#include "touchstone/shader_compiler.hpp"

namespace touchstone {

VulkanOptions test_options() {
  return {.keep_depth = true,
          .validate = true,
          .on_validation_message = [](std::string_view message) { ADD_FAILURE() << message; },
          .cache_folder = ""};
}

void OnGpu::SetUp() {
  try {
    gpu = make_vulkan_device(test_options());
  } catch (const DeviceUnavailable& error) {
    GTEST_SKIP() << error.what();
  }
}

Image OnGpu::draw(Size size, const std::vector<Command>& commands) {
  return gpu->render(frame_of(size, commands)).image;
}

Rgba8 OnGpu::pixel(const std::vector<Command>& commands) { return draw({4, 4}, commands).at(1, 1); }

Frame OnGpu::drawable(const Frame& frame) {
  const Draw inverting = whole({4, 4}, opaque_white, {.logic_op = LogicOp::invert});
  if (error_of([&] { pixel({inverting}); }).find("logicOp") == std::string::npos) return frame;
  FrameBuilder builder = FrameBuilder::onto(frame.main_pass());
  for (Command command : frame.commands()) {
    if (auto* each = std::get_if<Draw>(&command)) each->state.logic_op.reset();
    builder.add(command);
  }
  return builder.finish();
}

void WithPrograms::SetUp() {
  if (!has_shader_compiler()) GTEST_SKIP() << "the build has no shader compiler";
  OnGpu::SetUp();
}

BoundProgram WithPrograms::fragment(const std::string& text) {
  return BoundProgram(program_from_glsl(
      {"test.frag", "layout(location = 0) out vec4 result;\n" + text}, ShaderStage::fragment, ""));
}

Draw WithPrograms::shaded(const BoundProgram& program, const State& state) {
  Draw draw = whole({4, 4}, opaque_white, state);
  draw.program = program;
  return draw;
}

DrawCounts WithPrograms::go_on(const RenderPass& pass, const std::vector<Command>& commands) {
  FrameBuilder builder({1, 1});
  builder.begin_pass(pass);
  for (const Command& command : commands) builder.add(command);
  return gpu->go_on(builder.finish());
}

std::vector<float> WithPrograms::channels(const std::vector<Command>& commands, PixelPosition at) {
  const TextureRef target = Texture::target({4, 4}, TexelFormat::rgba32f);
  go_on({.color = target}, commands);
  return channels_of(gpu->read(target, Rect{at.x, at.y, 1, 1}).texels);
}

std::vector<float> WithPrograms::channels(const BoundProgram& program) {
  return channels({shaded(program, {.color_mask = {.a = true}})});
}

}  // namespace touchstone
