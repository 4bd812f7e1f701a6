#include "program/program.hpp"

#include <fmt/core.h>

#include "core/float_environment.hpp"
#include "program/limits.hpp"
#include "program/optimize.hpp"
#include "program/spirv/translate.hpp"
#include "touchstone/error.hpp"

namespace touchstone::program {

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
    return {options.name, std::move(interface), std::move(code), std::move(steps)};
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", options.name, error.what()));
  }
}

}  // namespace touchstone::program
