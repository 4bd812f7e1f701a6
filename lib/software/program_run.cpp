#include "software/program_run.hpp"

#include <fmt/core.h>

#include <bit>

#include "core/invariant.hpp"
#include "program/textures/texel_value.hpp"

namespace touchstone::software {
namespace {

using program::Argument;
using program::BuiltIn;
using program::LookUp;
using program::Port;
using program::Scalar;
using program::Word;

double number(Word bits, Scalar type) {
  switch (type) {
    case Scalar::real:
      return std::bit_cast<float>(bits);
    case Scalar::signed_integer:
      return static_cast<std::int32_t>(bits);
    case Scalar::unsigned_integer:
      return bits;
    case Scalar::boolean:
      return bits != 0 ? 1 : 0;
  }
  unreachable();
}

// Neighbors of one name are the components of one value.
void append(std::vector<NamedValues>& list, const std::string& name, double value) {
  if (list.empty() || list.back().name != name) list.push_back({name});
  list.back().values.push_back(value);
}

std::string name_of(const Port& port) {
  if (!port.name.empty()) return port.name;
  return port.built_in == BuiltIn::none ? fmt::format("location {}", port.location) : "built-in";
}

bool same_variable(const Port& a, const Port& b) {
  return a.name == b.name && a.built_in == b.built_in && a.location == b.location;
}

Scalar type_of(Argument argument, LookUp::Kind kind) {
  const bool counts_texels = kind == LookUp::Kind::fetch || kind == LookUp::Kind::size;
  return counts_texels || argument >= Argument::offset_x ? Scalar::signed_integer : Scalar::real;
}

}  // namespace

RunRecorder::RunRecorder(Shader& shader, PixelPosition pixel)
    : shader_(shader),
      lane_(program::needs_quads(*shader.bound.program()) ? pixel.y % 2 * 2 + pixel.x % 2 : 0),
      run_{shader.bound.program()->name} {
  shader.sampler = this;
}

void RunRecorder::look_up(const LookUp& what, const program::LookUpLanes& lanes) {
  static constexpr std::array<const char*, program::argument_count> names{
      "",     "at",   "at",   "at",   "layer", "reference", "level",  "bias",   "by x",
      "by x", "by x", "by y", "by y", "by y",  "offset",    "offset", "offset", "sample"};
  program::LookUpLanes whole = lanes;
  whole.wanted = 15;
  shader_.textures.look_up(what, whole);
  const bool reads_texels = what.kind <= LookUp::Kind::gather;
  if (!reads_texels || lanes[Argument::active][lane_] == 0) return;
  if (++run_.read_count > max_history_reads) return;
  const program::Resource& texture = shader_.bound.program()->interface.resources[what.texture];
  ProgramRead& read = run_.reads.emplace_back();
  read.texture = texture.name.empty() ? fmt::format("texture {}", what.texture) : texture.name;
  if (texture.element > 0) read.texture += fmt::format("[{}]", texture.element);
  for (std::size_t i = 1; i < names.size(); ++i) {
    if (lanes.arguments[i] == nullptr) continue;
    append(read.arguments, names[i],
           number(lanes.arguments[i][lane_], type_of(static_cast<Argument>(i), what.kind)));
  }
  const bool compares = lanes[Argument::reference] != nullptr && what.kind == LookUp::Kind::sample;
  for (const Word* result : std::span(lanes.results).first(compares ? 1 : 4)) {
    read.result.push_back(number(result[lane_], texture.type));
  }
}

ProgramRun RunRecorder::describe(Block& block) {
  const program::Interface& interface = shader_.bound.program()->interface;
  const std::vector<Port>& inputs = interface.inputs;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (block.evaluator.input(i).empty()) continue;
    // Where only some components are used, each goes by its own name.
    bool is_whole = true;
    for (std::size_t other = 0; other < inputs.size(); ++other) {
      is_whole &= !same_variable(inputs[i], inputs[other]) || !block.evaluator.input(other).empty();
    }
    const std::string name = name_of(inputs[i]);
    append(run_.inputs, is_whole ? name : name + '.' + "xyzw"[inputs[i].component % 4],
           number(block.evaluator.input(i)[lane_], inputs[i].type));
  }
  for (std::size_t i = 0; i < interface.outputs.size(); ++i) {
    const Port& port = interface.outputs[i];
    if (port.built_in == BuiltIn::discarded) continue;
    append(run_.outputs, name_of(port), number(block.evaluator.output(i)[lane_], port.type));
  }
  return std::move(run_);
}

Rgba8 RunRecorder::color(const Block& block) const {
  program::FourWords channels{};
  for (std::size_t i = 0; i < 4; ++i) channels[i] = block.ports.colors[0][i][lane_];
  return std::bit_cast<Rgba8>(program::encode_texel(TexelFormat::rgba8, channels)[0]);
}

std::array<double, 4> channel_values(TexelFormat format, const program::FourWords& texel) {
  Scalar type = is_integer(format) ? Scalar::unsigned_integer : Scalar::real;
  if (format == TexelFormat::rgba32i) type = Scalar::signed_integer;
  const program::FourWords channels = program::decode_texel(format, texel);
  return {number(channels[0], type), number(channels[1], type), number(channels[2], type),
          number(channels[3], type)};
}

Rgba8 nearest_bytes(const std::array<double, 4>& channels) {
  return std::bit_cast<Rgba8>(program::clear_texel({.value = channels}, TexelFormat::rgba8)[0]);
}

}  // namespace touchstone::software
