#include "program/intervals/registers.hpp"

#include <algorithm>

#include "program/intervals/port_range.hpp"

namespace touchstone::intervals {

Registers::Registers(SimdTarget target)
    : kernel_(kernel_for(target)),
      look_up_kernel_(look_up_kernel_for(target)),
      memory_(slots::end / lane_group) {
  std::ranges::fill(row(slots::wanted), ~0U);
}

std::vector<std::array<Word, 2>> Registers::run_prologue(const DrawRanges::Contents& draw,
                                                         const StepWatcher& after_step) {
  const Plan& plan = *draw.plan;
  Registers registers(supported_simd_targets().front());
  registers.memory_.resize(plan.prologue_words / lane_group);
  Word* const words = registers.words();
  registers.kernel_(
      {plan.prologue, words, lane_group, draw.bound.uniforms().span(), 0, {}, after_step});
  std::vector<std::array<Word, 2>> shared;
  shared.reserve(plan.shared.size());
  for (const Slot slot : plan.shared)
    shared.push_back({words[slot.first], words[slot.first + lane_group]});
  return shared;
}

void Registers::start(const DrawRanges::Contents& draw) {
  draw_ = &draw;
  const Plan& plan = *draw.plan;
  memory_.resize(std::max(memory_.size(), plan.words / lane_group));
  for (std::size_t i = 0; i < plan.shared.size(); ++i) {
    Group* const ends = &memory_[plan.shared[i].first / lane_group];
    ends[0].words.fill(draw.shared[i][0]);
    ends[1].words.fill(draw.shared[i][1]);
  }
}

void Registers::run(std::size_t count, int most_decisions, Watcher* watcher) {
  const std::size_t padded = (count + lane_group - 1) / lane_group * lane_group;
  // Spare lanes repeat the last four, so that they take no branch and no turn of their own.
  for (std::size_t lane = count; lane < padded; ++lane) {
    const std::size_t twin = lane < 4 ? 0 : lane - 4;
    copy_inputs(*this, twin, lane);
    row(slots::wanted)[lane] = row(slots::wanted)[twin];
    ways(lane) = ways(twin);
  }
  for (std::size_t lane = 0; lane < padded; lane += lane_group) {
    std::fill_n(&decisions(lane), lane_group, 0);
  }
  look_ups_ = 0;
  const auto read = [&](const Step& step) { look_up(step, padded, watcher); };
  BlockRun block{draw_->plan->steps, words(),        padded, draw_->bound.uniforms().span(),
                 most_decisions,     std::cref(read)};
  if (watcher != nullptr) block.after_step = watcher->after_step;
  std::array<Word, block_lanes> wanted;
  std::ranges::copy(row(slots::wanted), wanted.begin());
  if (kernel_(block)) return;
  std::ranges::copy(wanted, row(slots::wanted).begin());
  give_up(padded);
}

void Registers::copy_inputs(const Registers& from, std::size_t from_lane, std::size_t lane) {
  for (const std::optional<InputRows>& rows : draw_->plan->inputs) {
    for (std::size_t i = 0; rows && i < 3; ++i) {
      const std::size_t first = rows->first + i * block_lanes;
      words()[first + lane] = from.words()[first + from_lane];
    }
  }
}

void Registers::look_up(const Step& step, std::size_t count, Watcher* watcher) {
  const LookUpSlots& slots = draw_->plan->look_ups[step.immediate];
  ++look_ups_;
  look_up_kernel_({slots, step.guard, draw_->textures[slots.what.texture],
                   draw_->bound.textures()[slots.what.sampling_resource()].sampling,
                   draw_->latitude, words(), count, is_hurried() ? 16.0F : 400.0F,
                   watcher != nullptr ? &watcher->probe : nullptr});
}

void Registers::give_up(std::size_t count) {
  for (std::size_t lane = 0; lane < count; ++lane) decisions(lane) = 0;
  for (const OutputRows& output : draw_->plan->outputs) {
    const PortRange all = PortRange::anything(output.type);
    std::fill_n(row(output.first).begin(), count, all.low);
    std::fill_n(row(output.first + block_lanes).begin(), count, all.high);
  }
}

}  // namespace touchstone::intervals
