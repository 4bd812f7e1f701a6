// A shader, read from SPIR-V and ready to run. README.md is the guide to this folder.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "program/builder.hpp"
#include "program/interface.hpp"
#include "program/operations.hpp"
#include "program/schedule.hpp"

namespace touchstone::program {

/// It never changes once read, so threads may share it.
struct Program {
  std::string name;
  Interface interface;
  Code code;          ///< Without fused operations.
  Schedule schedule;  ///< The same, for the Evaluator.
};

struct ReadOptions {
  std::string name;  ///< What errors call the shader.
  Stage stage = Stage::fragment;
  std::string entry_point{};  ///< May be empty if the module has only one for the stage.
  Optimization optimization = Optimization::full;
};

/// Safe on any bytes, in bounded time and memory. Throws Error if they are damaged, pass one of
/// program/limits.hpp or use what we do not support.
Program read_program(std::span<const std::uint8_t> spirv, const ReadOptions& options);

}  // namespace touchstone::program
