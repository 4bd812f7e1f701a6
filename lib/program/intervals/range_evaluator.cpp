#include "program/intervals/range_evaluator.hpp"

#include "core/float_environment.hpp"
#include "core/invariant.hpp"
#include "program/evaluator.hpp"
#include "program/intervals/cases.hpp"
#include "program/intervals/registers.hpp"
#include "program/intervals/trace.hpp"

namespace touchstone::intervals {
namespace {

TextureRanges ranges_of(const TextureRef& texture, const TexelSource& texels) {
  const auto end = [&](const Word* LevelRanges::*which) {
    return program::TextureView(texture, [&](const TextureRef& part, int level) {
      return texels ? texels(part, level).*which : nullptr;
    });
  };
  return {end(&LevelRanges::low), end(&LevelRanges::high)};
}

}  // namespace

DrawRanges::DrawRanges(const BoundProgram& bound, const Profile& profile,
                       const TexelSource& texels) {
  const FloatEnvironment environment;
  Contents draw{bound, plan_for(bound.program(), profile.mediump_bits == 16), Latitude(profile)};
  draw.textures.resize(bound.textures().size());
  for (const LookUpSlots& look_up : draw.plan->look_ups) {
    TextureRanges& ranges = draw.textures[look_up.what.texture];
    if (ranges.low.levels.empty()) {
      ranges = ranges_of(bound.textures()[look_up.what.texture].texture, texels);
    }
  }
  draw.shared = Registers::run_prologue(draw);
  contents_ = std::make_shared<const Contents>(std::move(draw));
}

struct RangeEvaluator::Machine {
  Registers block;
  Registers spare;
  std::shared_ptr<const DrawRanges::Contents> draw{};
};

RangeEvaluator::RangeEvaluator(SimdTarget target)
    : machine_(std::make_unique<Machine>(Machine{Registers(target), Registers(target)})) {}
RangeEvaluator::RangeEvaluator(RangeEvaluator&& other) noexcept = default;
RangeEvaluator& RangeEvaluator::operator=(RangeEvaluator&& other) noexcept = default;
RangeEvaluator::~RangeEvaluator() = default;

void RangeEvaluator::start(const DrawRanges& draw) {
  if (machine_->draw == draw.contents_) return;
  machine_->draw = draw.contents_;
  machine_->block.start(*draw.contents_);
}

InputRanges RangeEvaluator::input(std::size_t index) {
  const std::optional<InputRows>& rows = machine_->draw->plan->inputs[index];
  if (!rows) return {};
  Registers& block = machine_->block;
  auto* const step_errors =
      reinterpret_cast<float*>(block.row(rows->first + 2 * block_lanes).data());
  return {block.row(rows->first),
          block.row(rows->first + block_lanes),
          {step_errors, rows->has_step_error ? block_lanes : 0}};
}

std::span<Word> RangeEvaluator::wanted() { return machine_->block.row(slots::wanted); }

void RangeEvaluator::run(std::size_t count) {
  invariant(count >= 1 && count <= block_lanes);
  Registers& block = machine_->block;
  block.run(count, 0);
  const Program& program = *machine_->draw->bound.program();
  if (program.code.overrun != program::no_lanes) {
    const std::span<const Word> stopped = output(program.code.outputs.size()).low;
    for (std::size_t lane = 0; lane < count; ++lane) {
      if ((stopped[lane] & wanted()[lane]) != 0) program::refuse_endless_loop(program);
    }
  }
  if (!block.is_hurried()) narrow_by_cases(block, count, machine_->spare);
}

OutputRanges RangeEvaluator::output(std::size_t index) const {
  const std::uint32_t first = machine_->draw->plan->outputs[index].first;
  return {machine_->block.row(first), machine_->block.row(first + block_lanes)};
}

LaneTrace RangeEvaluator::trace(std::size_t lane) {
  return trace_lane(machine_->block, lane, machine_->spare);
}

}  // namespace touchstone::intervals
