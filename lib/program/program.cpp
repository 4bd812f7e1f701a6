#include "program/program.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <tuple>

#include "core/float_environment.hpp"
#include "program/limits.hpp"
#include "program/optimize.hpp"
#include "program/spirv/translate.hpp"
#include "touchstone/error.hpp"

namespace touchstone {

const std::string& name_of(const Program& program) { return program.name; }
ShaderStage stage_of(const Program& program) { return program.interface.stage; }
std::span<const std::uint32_t> spirv_of(const Program& program) { return program.spirv; }
std::size_t varying_count(const Program& program) { return program.varyings.size(); }

}  // namespace touchstone

namespace touchstone::program {
namespace {

// The primitive stage makes varyings of gl_PrimitiveID and gl_PointCoord, which come last in that
// order, so devices need not know of them.
std::vector<std::uint32_t> find_varyings(Interface& interface) {
  std::vector<std::uint32_t> varyings;
  if (interface.stage != ShaderStage::fragment) return varyings;
  for (std::uint32_t index = 0; index < interface.inputs.size(); ++index) {
    Port& port = interface.inputs[index];
    if (port.built_in == BuiltIn::point_coord) {
      port.interpolation = Interpolation::no_perspective;
    } else if (port.built_in != BuiltIn::none && port.built_in != BuiltIn::primitive_index) {
      continue;
    }
    if (port.type != Scalar::real) port.interpolation = Interpolation::flat;
    varyings.push_back(index);
  }
  std::ranges::stable_sort(varyings, {}, [&](std::uint32_t index) {
    const Port& port = interface.inputs[index];
    return std::tuple(port.built_in == BuiltIn::point_coord, port.built_in, port.location,
                      port.component);
  });
  return varyings;
}

}  // namespace

void Limit::refuse(std::uint64_t count) const {
  throw Error(fmt::format("expected at most {} {}, found {}", most, what, count));
}

const Uniform* Interface::find_uniform(std::string_view name) const {
  for (const UniformBlock& block : blocks) {
    for (const Uniform& member : block.members) {
      if (name == member.name || name == block.name + '.' + member.name) return &member;
    }
  }
  return nullptr;
}

Program read_program(std::span<const std::uint8_t> spirv, const ReadOptions& options) {
  const FloatEnvironment environment;
  try {
    auto [interface, code] = spirv::translate(spirv, options);
    const bool optimizes = options.optimization == Optimization::full;
    if (optimizes) code = simplify(code);
    Schedule steps =
        schedule(optimizes ? fuse(code) : code, interface.inputs.size(), options.optimization);
    std::vector<std::uint32_t> words(spirv.size() / sizeof(Word));
    std::memcpy(words.data(), spirv.data(), words.size() * sizeof(Word));
    std::vector<std::uint32_t> varyings = find_varyings(interface);
    return {options.name,    std::move(words), options.entry_point, std::move(interface),
            std::move(code), std::move(steps), std::move(varyings)};
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", options.name, error.what()));
  }
}

ProgramRef trusted_program(std::span<const std::uint32_t> spirv, const ReadOptions& options) {
  const std::span bytes(reinterpret_cast<const std::uint8_t*>(spirv.data()), spirv.size_bytes());
  return std::make_shared<const Program>(read_program(bytes, options));
}

}  // namespace touchstone::program
