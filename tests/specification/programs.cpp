#include "specification/programs.hpp"

#include "program/fixed_stages.hpp"
#include "program/program.hpp"

namespace touchstone::specification {

using program::BuiltIn;
using program::Interpolation;
using program::Port;

Shader::Shader(const Draw& draw, int samples, const program::TargetWords& targets)
    : draw_(draw),
      samples_(samples),
      bound_(draw.program ? draw.program : program::fixed_stages(draw.state)),
      sampler_(bound_, targets),
      evaluation_(bound_.program()->code, bound_.uniforms().span(), sampler_) {}

bool Shader::tests_early() const { return bound_.program()->interface.early_fragment_tests; }

float Shader::varying(const Corner& corner, std::size_t index) const {
  if (!draw_.program) return program::fixed_varyings(draw_, corner.vertex)[index];
  return draw_.varyings[corner.vertex * varying_count(*bound_.program()) + index];
}

Word Shader::input(const Shape& shape, std::size_t index, PixelPosition pixel) const {
  const Program& program = *bound_.program();
  const Port& port = program.interface.inputs[index];
  const unsigned covered = shape.coverage(pixel);
  if (port.built_in == BuiltIn::front_facing) return shape.faces_back ? 0 : ~0U;
  if (port.built_in == BuiltIn::helper_invocation) return covered == 0 ? ~0U : 0;
  const bool moves = port.centroid && covered != 0 && covered != (1U << samples_) - 1;
  const Weights at =
      weights(shape.surface,
              moves ? sample_point(pixel, samples_, std::countr_zero(covered)) : center(pixel));
  if (port.built_in == BuiltIn::frag_coord) {
    return bits(std::array{static_cast<float>(pixel.x) + 0.5F, static_cast<float>(pixel.y) + 0.5F,
                           at.depth, at.rhw}[port.component]);
  }
  const std::size_t place = std::ranges::find(program.varyings, index) - program.varyings.begin();
  const auto& [first, second, third] = shape.surface.corners;
  const float v0 = varying(first, place);
  if (port.interpolation == Interpolation::flat) return bits(v0);
  const bool is_linear = port.interpolation == Interpolation::no_perspective;
  return bits(v0 + ((varying(second, place) - v0) * (is_linear ? at.l1 : at.w1) +
                    (varying(third, place) - v0) * (is_linear ? at.l2 : at.w2)));
}

Shaded Shader::shade(const Shape& shape, PixelPosition pixel) {
  const program::Interface& interface = bound_.program()->interface;
  std::vector<program::Quad> inputs(interface.inputs.size());
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    for (int lane = 0; lane < 4; ++lane) {
      inputs[i][lane] = input(shape, i, {pixel.x / 2 * 2 + lane % 2, pixel.y / 2 * 2 + lane / 2});
    }
  }
  const std::vector<program::Quad> outputs = evaluation_.run(inputs);
  Shaded shaded;
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    const Port& port = interface.outputs[i];
    const Word word = outputs[i][pixel.y % 2 * 2 + pixel.x % 2];
    if (port.built_in == BuiltIn::frag_depth) shaded.depth = real(word);
    if (port.built_in == BuiltIn::discarded) shaded.discarded = word != 0;
    if (port.built_in != BuiltIn::none) continue;
    std::optional<Texel>& color =
        port.blend_index == 0 ? shaded.colors[port.location] : shaded.second;
    if (!color) color = Texel{0, 0, 0, port.type == program::Scalar::real ? bits(1) : 1};
    (*color)[port.component] = word;
  }
  return shaded;
}

}  // namespace touchstone::specification
