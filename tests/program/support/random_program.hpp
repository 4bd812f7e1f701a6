// Seeded random shaders, each with a model that runs it one fragment at a time in plain C++.
#pragma once

#include <array>
#include <functional>
#include <string>

#include "program/interface.hpp"

namespace touchstone::program {

/// The shader's variables. `f` and `n` are its inputs and its outputs, at locations 0 and 1.
struct Fragment {
  std::array<float, 4> f{};
  std::array<int, 4> n{};
  std::array<float, 4> uniforms{};
  std::array<float, 3> array{};
  bool discarded = false;
};

struct RandomProgram {
  std::string source;
  std::function<void(Fragment&)> model;
};

/// With `beyond_model` it also has derivatives and polynomials, and its model means nothing.
RandomProgram random_program(unsigned seed, bool beyond_model);

}  // namespace touchstone::program
