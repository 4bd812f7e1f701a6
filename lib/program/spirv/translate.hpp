// Turns one entry point of a SPIR-V module into our operations.
#pragma once

#include "program/program.hpp"

namespace touchstone::program::spirv {

struct Translation {
  Interface interface;
  Code code;
};

Translation translate(std::span<const std::uint8_t> bytes, const ReadOptions& options);

/// What the one entry point of `module` returns, which depends on constants alone. Call it within a
/// FloatEnvironment.
std::vector<Word> constant_result(std::span<const Word> words);

}  // namespace touchstone::program::spirv
