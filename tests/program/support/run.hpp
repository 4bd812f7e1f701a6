// Runs programs in every way that must give the same bits.
#pragma once

#include <bit>
#include <functional>
#include <string>

#include "program/program.hpp"
#include "program/support/compile.hpp"

namespace touchstone::program {

using Lanes = std::vector<Word>;

inline Word bits(float value) { return std::bit_cast<Word>(value); }
inline float real(Word word) { return std::bit_cast<float>(word); }

/// A channel of the mock texture: from 0 to 1, and a hash of the arguments that the look-up has.
float mock_texel(const Lanes& arguments, int channel);

struct Job {
  std::size_t count = 4;  ///< Of lanes; a multiple of 4.
  std::function<Word(const Port&, std::size_t lane)> input{};
  Lanes uniforms{};  ///< Zeros follow them.
  ShaderStage stage = ShaderStage::fragment;
};

/// The lanes of each output, with 0 in those that were discarded, and last the mask of those.
///
/// The program runs optimized and not, on every SIMD target, in blocks of several sizes, and quad
/// by quad in a plain scalar loop. Throws std::logic_error unless all agree.
std::vector<Lanes> run_every_way(const Spirv& spirv, Job job);

/// The value of a GLSL expression for each lane of up to four operands. They are x, y, z and w as
/// floats, i, j, k and l as integers, and u, v, s and t without a sign. A boolean gives 0 or 1.
Lanes evaluate(const std::string& expression, const std::vector<Lanes>& operands);

/// The message of the Error that `action` throws, or "(no error)".
std::string refusal(const std::function<void()>& action);

}  // namespace touchstone::program
