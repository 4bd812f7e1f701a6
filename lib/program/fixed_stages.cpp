#include "program/fixed_stages.hpp"

#include <bit>
#include <map>
#include <mutex>
#include <numeric>

#include "core/commands.hpp"
#include "core/invariant.hpp"
#include "core/triangles.hpp"
#include "program/optimize.hpp"
#include "program/program.hpp"
#include "program/spirv/terms.hpp"

namespace touchstone::program {
namespace {

using spirv::Real;
using Color = std::array<Real, 4>;

constexpr std::size_t alpha = 3;
// Where each group of FixedVaryings starts.
constexpr Word color_input = 0;
constexpr Word specular_input = 4;
constexpr Word uv_input = 8;
// The uniforms are the fog's red, green and blue, and then this.
constexpr Word opacity_uniform = 3;

// The part of a state that decides the operations.
struct Stages {
  bool textured;
  std::optional<Combine> second;
  bool specular;
  bool fog;

  friend auto operator<=>(const Stages&, const Stages&) = default;
};

Real saturate(Real x) { return clamp(x, 0, 1); }
Real mix(Real from, Real to, Real share) { return from + (to - from) * share; }

Real combined(Combine how, const Color& c, const Color& t, Real opacity, std::size_t i) {
  switch (how) {
    case Combine::modulate:
      return c[i] * t[i];
    case Combine::modulate2x:
      return i == alpha ? c[i] : saturate(c[i] * t[i] * 2);
    case Combine::add:
      return i == alpha ? c[i] : saturate(c[i] + t[i]);
    case Combine::texture_alpha:
      return i == alpha ? c[i] : mix(c[i], t[i], t[alpha]);
    case Combine::detail:
      return i == alpha ? t[alpha] * opacity * t[alpha] : mix(c[i], t[i], t[alpha] * opacity);
  }
  unreachable();
}

class Writer {
 public:
  Code write(const Stages& stages) && {
    Color color = vertex_color(color_input);
    if (stages.textured) {
      const Color texel = sample(0);
      for (std::size_t i = 0; i < 4; ++i) color[i] = texel[i] * color[i];
    }
    if (stages.second) {
      const Color texel = sample(1);
      const Real opacity = read(Op::uniform, opacity_uniform);
      for (std::size_t i = 0; i < 4; ++i) {
        color[i] = combined(*stages.second, color, texel, opacity, i);
      }
    }
    const Color specular = vertex_color(specular_input);
    std::vector<Value> outputs;
    for (Word i = 0; i < 4; ++i) {
      if (stages.specular && i != alpha) color[i] = saturate(color[i] + specular[i]);
      if (stages.fog && i != alpha) color[i] = mix(read(Op::uniform, i), color[i], specular[alpha]);
      outputs.push_back(color[i].bits().value);
    }
    return simplify(std::move(builder_).finish(std::move(outputs), no_lanes));
  }

 private:
  Real read(Op source, Word index) { return {&builder_, builder_.emit(source, {}, index)}; }

  Color vertex_color(Word first) {
    Color color{};
    for (Word i = 0; i < 4; ++i) color[i] = saturate(read(Op::input, first + i));
    return color;
  }

  Color sample(std::uint8_t stage) {
    LookUp what{.texture = stage, .sampler = stage};
    for (const Argument argument : {Argument::active, Argument::x, Argument::y, Argument::x_by_x,
                                    Argument::y_by_x, Argument::x_by_y, Argument::y_by_y}) {
      what.arguments |= 1U << static_cast<unsigned>(argument);
    }
    const Value u = read(Op::input, uv_input + 2 * stage).value;
    const Value v = read(Op::input, uv_input + 2 * stage + 1).value;
    std::vector<Value> arguments{all_lanes, u, v};
    for (const Derivative along : {Derivative::fine_x, Derivative::fine_y}) {
      for (const Value value : {u, v}) {
        arguments.push_back(
            builder_.emit(Op::derivative, {value, all_lanes}, static_cast<Word>(along)));
      }
    }
    const Value look_up = builder_.look_up(what, std::move(arguments));
    Color texel{};
    for (Word i = 0; i < 4; ++i) texel[i] = {&builder_, builder_.emit(Op::texel, {look_up}, i)};
    return texel;
  }

  Builder builder_{Optimization::full};
};

ProgramRef make_program(const Stages& stages) {
  Program program;
  program.name = "the fixed stages";
  Interface& interface = program.interface;
  interface.stage = ShaderStage::fragment;
  const auto add_ports = [](std::vector<Port>& ports, const char* name, std::uint32_t count) {
    const std::uint32_t location = ports.empty() ? 0 : ports.back().location + 1;
    for (std::uint32_t i = 0; i < count; ++i) {
      ports.push_back({.name = name, .location = location, .component = i});
    }
  };
  add_ports(interface.inputs, "color", 4);
  add_ports(interface.inputs, "specular", 4);
  add_ports(interface.inputs, "uv", 2);
  add_ports(interface.inputs, "uv2", 2);
  add_ports(interface.outputs, "color", 4);
  interface.uniform_words = opacity_uniform + 1;
  for (const char* name : {"texture", "stage2"}) {
    interface.resources.push_back({.name = name, .binding = {}});
  }
  program.code = Writer().write(stages);
  program.schedule = schedule(fuse(program.code), interface.inputs.size(), Optimization::full);
  program.varyings.resize(interface.inputs.size());
  std::iota(program.varyings.begin(), program.varyings.end(), 0);
  return std::make_shared<const Program>(std::move(program));
}

ProgramRef program_for(const Stages& stages) {
  static std::mutex mutex;
  // A device may still draw while the process exits.
  static auto& made = *new std::map<Stages, ProgramRef>;
  const std::lock_guard lock(mutex);
  ProgramRef& program = made[stages];
  if (!program) program = make_program(stages);
  return program;
}

std::array<float, 4> to_floats(Rgba8 color) {
  const auto unit = [](std::uint8_t byte) { return static_cast<float>(byte) * (1.0F / 255); };
  return {unit(color.r), unit(color.g), unit(color.b), unit(color.a)};
}

// `Stage` is State or Stage2.
template <typename Stage>
SampledTexture sampled(const Stage& stage) {
  return {stage.texture,
          {.filter = stage.filter, .address = stage.address, .border = to_floats(stage.border)}};
}

}  // namespace

bool shades_in_floats(const RenderPass& pass) {
  return first_target(pass)->samples() > 1 ||
         (pass.color && pass.color->format() != TexelFormat::rgba8) ||
         (pass.depth && pass.depth->format() != TexelFormat::depth32f);
}

BoundProgram fixed_stages(const State& state) {
  const Stage2 second = state.stage2.value_or(Stage2{});
  std::array<float, 4> uniforms = to_floats(state.fog.value_or(Rgba8{}));
  uniforms[opacity_uniform] = second.opacity;
  const auto words = std::bit_cast<std::array<Word, 4>>(uniforms);
  const Stages stages{state.texture != nullptr,
                      state.stage2 ? std::optional(second.combine) : std::nullopt, state.specular,
                      state.fog.has_value()};
  return {program_for(stages),
          std::vector(words.begin(), words.end()),
          {sampled(state), sampled(second)}};
}

FixedVaryings fixed_varyings(const Draw& draw, std::size_t vertex) {
  const Vertex& from = draw.vertices[vertex];
  const auto [r, g, b, a] = to_floats(from_argb(from.color));
  const auto [shine_r, shine_g, shine_b, fog] = to_floats(from_argb(from.specular));
  const Uv uv{clean(from.u), clean(from.v)};
  const float tiling = draw.state.stage2 ? draw.state.stage2->tiling : 0;
  const Uv uv2 = draw.uv2.empty() ? Uv{uv.u * tiling, uv.v * tiling} : draw.uv2[vertex];
  return {r, g, b, a, shine_r, shine_g, shine_b, fog, uv.u, uv.v, clean(uv2.u), clean(uv2.v)};
}

}  // namespace touchstone::program
