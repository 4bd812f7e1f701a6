#include "gl/textures/sample_layers.hpp"

#include <fmt/core.h>

#include <map>

#include "gl/draw/stream.hpp"
#include "gl/shaders/own_program.hpp"
#include "glsl/language.hpp"

namespace touchstone::gl {
namespace {

static_assert(multisample_count == glsl::capacity::samples);

const ProgramRef& copying_program(TexelFormat format) {
  static auto& programs = *new std::map<TexelFormat, ProgramRef>;
  ProgramRef& program = programs[format];
  if (program) return program;
  const std::string_view prefix = format == TexelFormat::rgba32i ? "i"
                                  : is_integer(format)           ? "u"
                                                                 : "";
  const std::string_view copy = is_color(format)
                                    ? "out {0}vec4 color; void main() {{ color = {1}; }}"
                                    : "void main() {{ gl_FragDepth = {1}.r; }}";
  return program =
             own_program(ShaderStage::fragment,
                         fmt::format("uniform {}sampler2DMS source; uniform int number;", prefix) +
                             fmt::format(fmt::runtime(copy), prefix,
                                         "texelFetch(source, ivec2(gl_FragCoord.xy), number)"));
}

}  // namespace

std::vector<Layer> sample_layers(Layer& image) {
  const TextureRef source = image.target();
  const float right = static_cast<float>(image.size().width) - 0.5F;
  const float bottom = static_cast<float>(image.size().height) - 0.5F;
  std::vector<Layer> layers(multisample_count, Layer(image.format(), image.size()));
  for (std::uint32_t number = 0; number < layers.size(); ++number) {
    const TextureRef& target = layers[number].target();
    Draw draw;
    draw.name = fmt::format("sample {} of a texture", number);
    draw.primitive = Primitive::strip;
    draw.vertices = {{-0.5F, -0.5F}, {right, -0.5F}, {-0.5F, bottom}, {right, bottom}};
    draw.state.depth_write = !is_color(source->format());
    draw.state.color_mask.a = true;
    draw.program = {copying_program(source->format()), {number, 0, 0, 0}, {{source}}};
    commands_for(pass_for(target)).draw(std::move(draw));
  }
  return layers;
}

}  // namespace touchstone::gl
