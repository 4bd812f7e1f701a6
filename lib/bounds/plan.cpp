#include "bounds/plan.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "bounds/block_errors.hpp"
#include "bounds/shape.hpp"
#include "core/state_tables.hpp"

namespace touchstone::bounds {
namespace {

constexpr std::size_t run_length = ranges_at_once;
constexpr std::size_t runs_per_task = 64;
constexpr std::size_t most_step_ranges = std::size_t{1} << 24;

int tiles_along(int side) { return (side + tile_side - 1) / tile_side; }

template <typename Visit>
void for_each_bit(std::uint64_t bits, Visit visit) {
  for (; bits != 0; bits &= bits - 1) visit(static_cast<std::uint32_t>(std::countr_zero(bits)));
}

const Profile& checked(const Profile& profile) {
  check_profile(profile);
  return profile;
}

}  // namespace

Plan::Plan(const Frame& frame, const Profile& profile, ThreadPool& pool, const Deviation& deviation,
           SimdTarget simd)
    : frame_(frame),
      profile_(checked(profile)),
      tolerances_(profile),
      outliner_(frame.size(), profile, deviation),
      kernel_(kernel_for(simd)),
      tiles_{tiles_along(frame.size().width), tiles_along(frame.size().height)} {
  const auto prepare = [&](const TextureRef& texture) {
    if (!texture || !texture->blocks() || block_errors_.contains(texture.get())) return;
    block_errors_[texture.get()] = block_errors(*texture, profile);
  };
  for (std::size_t i = 0; i < frame.commands().size(); ++i) {
    writes_alpha_ |= touchstone::writes_alpha(frame.commands()[i]);
    if (const auto* draw = std::get_if<Draw>(&frame.commands()[i])) {
      prepare(draw->state.texture);
      if (draw->state.stage2) prepare(draw->state.stage2->texture);
      add_runs(i, primitive_count(*draw));
    } else if (std::holds_alternative<Clear>(frame.commands()[i])) {
      add_runs(i, 1);
    }
  }
  // Both are padded, so that they can be read in whole groups.
  run_ranges_.resize(runs_.size() + ranges_at_once);
  step_ranges_.resize(std::min<std::size_t>(steps_, most_step_ranges) + ranges_at_once);
  pool.for_each((runs_.size() + runs_per_task - 1) / runs_per_task, [&](std::size_t task, int) {
    const std::size_t end = std::min(runs_.size(), (task + 1) * runs_per_task);
    for (std::size_t run = task * runs_per_task; run < end; ++run) measure(run);
  });
}

void Plan::add_runs(std::size_t command, std::size_t steps) {
  if (steps > std::numeric_limits<std::uint32_t>::max() - steps_) {
    throw Error("bounds: expected fewer than 2^32 primitives in the frame");
  }
  for (std::size_t first = 0; first < steps; first += run_length) {
    const auto count = static_cast<std::uint32_t>(std::min(run_length, steps - first));
    runs_.push_back(
        {static_cast<std::uint32_t>(command), static_cast<std::uint32_t>(first), steps_, count});
    steps_ += count;
  }
}

void Plan::measure(std::size_t run) {
  const Run& steps = runs_[run];
  const Command& command = frame_.commands()[steps.command];
  const auto* draw = std::get_if<Draw>(&command);
  const Box clip = clip_box(frame_.size(),
                            draw != nullptr ? draw->state.scissor : std::get<Clear>(command).rect);
  TileRange whole;
  for (std::uint32_t i = 0; i < steps.count; ++i) {
    const Box box =
        draw != nullptr ? intersect(clip, outliner_.rough_box(*draw, steps.primitive + i)) : clip;
    if (box.empty()) continue;
    const TileRange own = tiles_of(box);
    if (steps.number < most_step_ranges) step_ranges_[steps.number + i] = own;
    whole = {std::min(whole.left, own.left), std::min(whole.top, own.top),
             std::min(whole.from_right, own.from_right),
             std::min(whole.from_bottom, own.from_bottom)};
  }
  run_ranges_[run] = whole;
}

std::string Plan::name_of(std::size_t command) const {
  const auto* draw = std::get_if<Draw>(&frame_.commands()[command]);
  return draw != nullptr ? draw->name : "";
}

std::size_t Plan::tile_at(int x, int y) const {
  return Size{tiles_.width, y / tile_side}.area() + x / tile_side;
}

Box Plan::tile_box(std::size_t index) const {
  const int x = static_cast<int>(index) % tiles_.width * tile_side;
  const int y = static_cast<int>(index) / tiles_.width * tile_side;
  return clip_box(frame_.size(), Rect{x, y, tile_side, tile_side});
}

template <typename Stage>
Sampler Plan::sampler_for(const Stage* stage) const {
  if (stage == nullptr || !stage->texture) return {tolerances_};
  const Texture& texture = *stage->texture;
  return {tolerances_, texture.levels(),
          texture.blocks() ? block_errors_.at(&texture) : std::span<const Image>(), stage->filter,
          stage->address};
}

void Plan::work_out(Tile& tile, const Visit& before) const {
  tile.fill_color(tile.box, opaque_black);
  tile.fill_depth(tile.box, cleared_depth(0, profile_));
  for (std::size_t first = 0; first < runs_.size(); first += ranges_at_once) {
    for_each_bit(reaching(run_ranges_, first, tile), [&](std::uint32_t i) {
      const Run& run = runs_[first + i];
      if (std::holds_alternative<Draw>(frame_.commands()[run.command])) {
        draw(run, tile, before);
      } else {
        clear(run, tile, before);
      }
    });
  }
}

std::uint64_t Plan::reaching(std::span<const TileRange> ranges, std::size_t first,
                             const Tile& tile) const {
  return kernel_.reaching(ranges.subspan(first).first<ranges_at_once>(), tiles_of(tile.box));
}

void Plan::clear(const Run& run, Tile& tile, const Visit& before) const {
  const auto& clear = std::get<Clear>(frame_.commands()[run.command]);
  const Box box = intersect(tile.box, clip_box(frame_.size(), clear.rect));
  if (before) before({run.command, 0, run.number});
  if (clear.color) tile.fill_color(box, *clear.color);
  if (clear.depth) tile.fill_depth(box, cleared_depth(*clear.depth, profile_));
}

void Plan::draw(const Run& run, Tile& tile, const Visit& before) const {
  const auto& draw = std::get<Draw>(frame_.commands()[run.command]);
  const State& state = draw.state;
  const DrawSetup setup{state, tolerances_, sampler_for(&state),
                        sampler_for(state.stage2 ? &*state.stage2 : nullptr),
                        written_bits(state.color_mask)};
  const Box clip = intersect(tile.box, clip_box(frame_.size(), state.scissor));
  const bool uses_depth = state.depth_write || state.depth_test != Compare::always;
  std::array<Shape, run_length> shapes;
  std::size_t count = 0;
  std::uint64_t steps = ~std::uint64_t{0} >> (run_length - run.count);
  if (run.number < most_step_ranges) steps &= reaching(step_ranges_, run.number, tile);
  for_each_bit(steps, [&](std::uint32_t i) {
    const Step step{run.command, run.primitive + i, run.number + i};
    const std::optional<Outline> outline = outliner_.outline(draw, step.primitive);
    Shape& shape = shapes[count];
    if (!outline || !set_coverage(shape, *outline, clip, profile_) || !tile.wants_any(shape.box)) {
      return;
    }
    set_attributes(shape, *outline, state, frame_.size(), profile_);
    shape.number = step.number;
    shape.depth_key = uses_depth ? depth_key(draw, step.primitive) : no_depth_key;
    if (before) {
      before(step);
      kernel_.draw({&shape, 1}, setup, tile);
    } else {
      ++count;
    }
  });
  kernel_.draw({shapes.data(), count}, setup, tile);
}

void Plan::for_each_thin(const Visit& visit) const {
  for (const Run& run : runs_) {
    const auto* draw = std::get_if<Draw>(&frame_.commands()[run.command]);
    for (std::uint32_t i = 0; draw != nullptr && is_thin(draw->primitive) && i < run.count; ++i) {
      visit({run.command, run.primitive + i, run.number + i});
    }
  }
}

PixelBounds Plan::reported(PixelBounds bounds) const {
  if (!writes_alpha_) {
    bounds.low.a = 0;
    bounds.high.a = 255;
  }
  return bounds;
}

TileWorkers::TileWorkers(int threads) : pool_(threads), tiles_(pool_.threads()) {}

void TileWorkers::for_each(std::size_t count, const Task& task) {
  pool_.for_each(count, [&](std::size_t index, int worker) {
    if (!tiles_[worker]) tiles_[worker] = std::make_unique<Tile>();
    task(index, worker, *tiles_[worker]);
  });
}

}  // namespace touchstone::bounds
