#include "program/evaluator.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/float_environment.hpp"
#include "core/invariant.hpp"
#include "program/limits.hpp"
#include "program/scalar.hpp"
#include "touchstone/error.hpp"
#include "touchstone/names.hpp"

namespace touchstone::program {

DrawValues::DrawValues(const Program& program, std::span<const Word> uniforms)
    : program_(&program), uniforms_(uniforms) {
  invariant(uniforms.size() == program.interface.uniform_words);
  const FloatEnvironment environment;
  std::vector<Word> results;
  results.reserve(program.schedule.prologue.size());
  for (const auto& [op, immediate, operands] : program.schedule.prologue) {
    Operands words{};
    for (std::size_t i = 0; i < operands.size(); ++i) words[i] = results[operands[i]];
    results.push_back(is_arithmetic(op)    ? compute(op, words)
                      : op == Op::constant ? immediate
                                           : uniform_at(uniforms, immediate + words[0]));
  }
  shared_.reserve(program.schedule.shared.size());
  for (const Value value : program.schedule.shared) shared_.push_back(results[value]);
}

Evaluator::Evaluator(SimdTarget target) : kernel_(kernel_for(target)) {}

void Evaluator::start(const DrawValues& draw) {
  draw_ = &draw;
  memory_.resize(std::max<std::size_t>(memory_.size(), draw.program_->schedule.groups + 1));
  strides_.resize(memory_.size());
  for (std::size_t i = 0; i < draw.shared_.size(); ++i) {
    memory_[i].words.fill(draw.shared_[i]);
    strides_[i] = 0;
  }
}

std::span<Word> Evaluator::input(std::size_t index) {
  const std::optional<Slot>& slot = draw_->program_->schedule.inputs[index];
  if (!slot) return {};
  return {reinterpret_cast<Word*>(memory_.data()) + slot->first_word(), block_lanes};
}

void Evaluator::run(std::size_t count, Sampler& sampler) {
  invariant(count >= 1 && count <= block_lanes);
  const Program& program = *draw_->program_;
  const Schedule& schedule = program.schedule;
  Word* const words = reinterpret_cast<Word*>(memory_.data());
  const std::size_t padded = (count + lane_group - 1) / lane_group * lane_group;
  for (const std::optional<Slot>& input : schedule.inputs) {
    if (!input) continue;
    strides_[input->group] = lane_group;
    // Spare lanes repeat the last four, so that they take no turn of their own.
    Word* const lanes = words + input->first_word();
    for (std::size_t i = count; i < padded && schedule.overrun; ++i) {
      lanes[i] = lanes[i < 4 ? 0 : i - 4];
    }
  }
  if (!kernel_({schedule, words, strides_.data(), padded, draw_->uniforms_, sampler})) {
    refuse_endless_loop(program);
  }
}

void refuse_endless_loop(const Program& program) {
  throw Error(fmt::format("{}: expected at most {} {} for one {}, found more; is a loop endless?",
                          program.name, limits::turns.most, limits::turns.what,
                          program.interface.stage == ShaderStage::geometry
                              ? "primitive"
                              : name_of(program.interface.stage)));
}

std::span<const Word, block_lanes> Evaluator::output(std::size_t index) const {
  const Slot slot = draw_->program_->schedule.outputs[index];
  return std::span<const Word, block_lanes>(
      reinterpret_cast<const Word*>(memory_.data()) + slot.first_word(), block_lanes);
}

bool needs_quads(const Program& program) {
  const std::vector<Operation>& all = program.code.operations;
  return std::any_of(all.begin(), all.end(),
                     [](const Operation& operation) { return operation.op == Op::derivative; });
}

}  // namespace touchstone::program
