// A shader, read from SPIR-V and ready to run. README.md is the guide to this folder.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "program/builder.hpp"
#include "program/interface.hpp"
#include "program/operations.hpp"
#include "program/schedule.hpp"

namespace touchstone {

struct Program {
  std::string name;
  std::vector<std::uint32_t> spirv;
  std::string entry_point;  ///< As it was asked for: empty for the only one of its stage.
  program::Interface interface;
  program::Code code;          ///< Without fused operations.
  program::Schedule schedule;  ///< The same, for the Evaluator.
  /// For each of a fragment program's varyings, its place in `interface.inputs`.
  std::vector<std::uint32_t> varyings;
};

}  // namespace touchstone

namespace touchstone::program {

struct ReadOptions {
  std::string name;  ///< What errors call the shader.
  ShaderStage stage = ShaderStage::fragment;
  std::string entry_point{};  ///< May be empty if the module has only one for the stage.
  Optimization optimization = Optimization::full;
};

/// Safe on any bytes, in bounded time and memory. Throws Error if they are damaged, pass one of
/// program/limits.hpp or use what we do not support.
Program read_program(std::span<const std::uint8_t> spirv, const ReadOptions& options);

/// The same, for a module that we have made ourselves, and that so needs no validation.
ProgramRef trusted_program(std::span<const std::uint32_t> spirv, const ReadOptions& options);

}  // namespace touchstone::program
