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
  const Schedule& schedule = program.schedule;
  shared_.resize(schedule.prologue.size());
  Word* const results = shared_.data();
  for (Word* next = results; const auto& [op, immediate, operands] : schedule.prologue) {
    Operands words{};
    for (std::size_t i = 0; i < operands.size(); ++i) words[i] = results[operands[i]];
    *next++ = is_arithmetic(op)    ? compute(op, words)
              : op == Op::constant ? immediate
                                   : uniform_at(uniforms, immediate + words[0]);
  }
  // They are in order, so none is overwritten before it moves.
  for (Word* next = results; const Value value : schedule.shared) *next++ = results[value];
  shared_.resize(schedule.shared.size());
}

Evaluator::Evaluator(SimdTarget target) : kernel_(kernel_for(target)) {}

void Evaluator::start(const DrawValues& draw) {
  draw_ = &draw;
  memory_.resize(std::max<std::size_t>(memory_.size(), draw.program_->schedule.groups + 1));
  strides_.resize(memory_.size());
  for (std::size_t i = 0; i < draw.shared_.size(); ++i) {
    // Most are those of the draw before.
    if (i < shared_count_ && memory_[i].words[0] == draw.shared_[i]) continue;
    memory_[i].words.fill(draw.shared_[i]);
    strides_[i] = 0;
  }
  shared_count_ = draw.shared_.size();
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
  if (!kernel_({schedule, words, strides_.data(), count, padded, draw_->uniforms_, sampler})) {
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
  return program.schedule.has_derivatives || !program.schedule.gradient_users.empty();
}

}  // namespace touchstone::program
