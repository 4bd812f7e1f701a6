#include "looks/shader.hpp"

#include <spirv/unified1/spirv.hpp>
#include <utility>

#include "program/program.hpp"

namespace touchstone::looks {
namespace {

constexpr std::size_t header_words = 5;
constexpr std::size_t most_kept_programs = 1024;

}  // namespace

Shader::Shader(std::string name, ShaderStage stage, std::vector<std::uint32_t> spirv, Origin origin)
    : name_(std::move(name)), stage_(stage), spirv_(std::move(spirv)), origin_(origin) {
  std::map<std::uint32_t, std::uint32_t> constant_ids;
  for (std::size_t at = header_words; at < spirv_.size(); at += spirv_[at] >> spv::WordCountShift) {
    const std::uint32_t opcode = spirv_[at] & spv::OpCodeMask;
    if (opcode == spv::OpFunction) break;
    if (opcode == spv::OpDecorate && spirv_[at + 2] == spv::DecorationSpecId &&
        spirv_[at + 3] < places_.size()) {
      constant_ids[spirv_[at + 1]] = spirv_[at + 3];
    } else if (opcode == spv::OpSpecConstant && constant_ids.contains(spirv_[at + 2])) {
      places_.at(constant_ids.at(spirv_[at + 2])) = at + 3;
    }
  }
}

ProgramRef Shader::program(Constants constants) {
  for (std::size_t i = 0; i < places_.size(); ++i) {
    if (places_[i] == 0) constants[i] = 0;
  }
  if (const auto found = programs_.find(constants); found != programs_.end()) return found->second;

  std::vector<std::uint32_t> patched = spirv_;
  for (std::size_t i = 0; i < places_.size(); ++i) {
    if (places_[i] != 0) patched[places_[i]] = constants[i];
  }
  Program made = *program::trusted_program(patched, {.name = name_, .stage = stage_});
  if (origin_ == Origin::built_in) made.code.overrun = program::no_lanes;
  if (programs_.size() == most_kept_programs) programs_.clear();
  return programs_[constants] = std::make_shared<const Program>(std::move(made));
}

ProgramRef Shader::program_as_written() {
  Constants constants{};
  for (std::size_t i = 0; i < places_.size(); ++i) constants[i] = spirv_[places_[i]];
  return program(constants);
}

}  // namespace touchstone::looks
