// One stage of SPIR-V, and the programs that its specialization constants make of it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "touchstone/program.hpp"

namespace touchstone::looks {

/// The values of the integer constants with `constant_id` from 0 up.
using Constants = std::array<std::uint32_t, 6>;

/// The loops of a built-in shader are known to end, so a GPU need not count their turns.
enum class Origin : bool { built_in, user };

class Shader {
 public:
  /// `spirv` comes from glslang.
  Shader(std::string name, ShaderStage stage, std::vector<std::uint32_t> spirv, Origin origin);

  /// Equal constants give the same program. Throws Error if it uses what a program may not.
  ProgramRef program(Constants constants = {});
  /// The same, with the values that the source gives them.
  ProgramRef program_as_written();

 private:
  std::string name_;
  ShaderStage stage_;
  std::vector<std::uint32_t> spirv_;
  Origin origin_;
  /// Of each constant's word in `spirv_`, or 0 if it has no such constant.
  std::array<std::size_t, Constants{}.size()> places_{};
  std::map<Constants, ProgramRef> programs_;
};

using ShaderRef = std::shared_ptr<Shader>;

}  // namespace touchstone::looks
