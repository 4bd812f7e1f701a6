#include "bounds/programs/painter.hpp"

#include <algorithm>
#include <bit>

#include "program/evaluator.hpp"
#include "program/fixed_stages.hpp"

namespace touchstone::bounds {
namespace {

ProgramWorkspace& workspace_of(Tile& tile, SimdTarget simd) {
  if (!tile.workspace) tile.workspace = std::make_unique<ProgramWorkspace>(simd);
  return *tile.workspace;
}

bool writes_color(const PassSources& sources, const FragmentOutputs& outputs) {
  return std::ranges::any_of(
      sources.colors, [&](const ColorSource& color) { return outputs.has_color(color.location); });
}

// The slots of a block for which `holds` does.
template <typename Holds>
unsigned slots_where(Holds holds) {
  unsigned slots = 0;
  for (int i = 0; i < block_pixels; ++i) slots |= (holds(i) ? 1U : 0U) << i;
  return slots;
}

}  // namespace

ProgramPainter::ProgramPainter(const PassContext& context, const Draw& draw)
    : context_(context),
      draw_(draw),
      tile_(context.tile),
      kernel_(context.gpu.blocks),
      workspace_(workspace_of(tile_, context.gpu.simd)),
      samples_(tile_.samples()),
      program_(draw.program ? draw.program : program::fixed_stages(draw.state)),
      outputs_(program_, workspace_.evaluator),
      setup_(DrawSetup::untextured(draw.state, writes_color(context.sources, outputs_),
                                   context.gpu.tolerances)),
      colors_(context, draw.state),
      alpha_covers_(draw.state.alpha_to_coverage && samples_ > 1),
      tests_first_(program_.program()->interface.early_fragment_tests ||
                   (setup_.resolved.tests_first() && !alpha_covers_ && !outputs_.may_discard() &&
                    !outputs_.has_depth())),
      shades_(setup_.resolved.write_mask != 0 || !tests_first_) {
  if (context.pass.size.height % 2 == 1 && shades_ && program::needs_quads(*program_.program())) {
    tile_.depends_on_fill_rule = true;
    quad_shift_ = context.rule == FillRule::bottom_left ? 1 : 0;
  }
}

void ProgramPainter::start_program() {
  ranges_.emplace(program_, context_.profile, [&](const TextureRef& texture, int level) {
    if (texture->is_target()) return context_.sources.textures.at(texture.get())->level(level);
    return context_.gpu.textures->ranges_of(*texture, level);
  });
  workspace_.evaluator.start(*ranges_);
  inputs_.emplace(context_, draw_, *program_.program(), workspace_);
}

void ProgramPainter::cover(WaitingBlock& block, const SampleCovers& covers) const {
  const auto is_witness = [&](int i) {
    return tile_.witness[block.slot + i] == block.shape->number;
  };
  for (int sample = 0; sample < samples_; ++sample) {
    BlockChance& covered = block.samples[sample];
    const bool is_masked = samples_ > 1 && (draw_.state.sample_mask >> sample & 1) == 0;
    covered = covers.reaches[sample] && !is_masked
                  ? kernel_.cover(covers.of[sample], block.place.x, block.place.y)
                  : BlockChance{};
    if (tile_.has_witnesses) covered.sure |= covered.possible & slots_where(is_witness);
  }
}

unsigned ProgramPainter::in_any_sample(const WaitingBlock& block) const {
  unsigned possible = 0;
  for (const BlockChance& each : std::span(block.samples).first(samples_))
    possible |= each.possible;
  return possible;
}

unsigned ProgramPainter::in_every_sample(const WaitingBlock& block) const {
  unsigned sure = whole_block;
  for (const BlockChance& each : std::span(block.samples).first(samples_)) sure &= each.sure;
  return sure;
}

void ProgramPainter::set_depths(const WaitingBlock& block, int sample, BlockDepths& depths) const {
  const Shape& shape = *block.shape;
  depths.facing = shape.facing;
  if (outputs_.has_depth() && !tests_first_) {
    depths.key = no_depth_key;
    // The pass's own error is more than the GPU's where its depths may have fewer bits.
    const double coarser = context_.profile.depth_error - context_.gpu.profile.depth_error;
    const auto error = static_cast<float>(depth_step(context_.profile) + coarser);
    return outputs_.depths(block, error, depths.range);
  }
  const SampleOffset offset = sample_offsets(samples_, draw_.state.centered_samples)[sample];
  depths.key = shape.depth_key;
  kernel_.depths(shape, static_cast<float>(16 * block.place.x + offset.x) / 16,
                 static_cast<float>(16 * block.place.y + offset.y) / 16, depths.range);
}

void ProgramPainter::test(WaitingBlock& block) const {
  if (!setup_.resolved.uses_depth && !setup_.resolved.uses_stencil) return;
  BlockDepths depths;
  for (int sample = 0; sample < samples_; ++sample) {
    BlockChance& alive = block.samples[sample];
    if (alive.possible == 0) continue;
    set_depths(block, sample, depths);
    alive = kernel_.test(setup_, depths, alive, tile_.depths(sample), block.slot);
  }
}

// Fragments that are sure to fail the depth test later, and then to change nothing, need not wait.
void ProgramPainter::drop_hidden(WaitingBlock& block) {
  const Compare compare = draw_.state.depth_test;
  if (compare == Compare::always || setup_.resolved.uses_stencil || outputs_.has_depth()) return;
  const unsigned unsettled = waiting_.bits_from(block.slot);
  BlockDepths depths;
  for (int sample = 0; sample < samples_; ++sample) {
    if (block.samples[sample].possible == 0) continue;
    set_depths(block, sample, depths);
    const unsigned shown =
        kernel_.test_depth(compare, depths, tile_.depths(sample), block.slot).possible | unsettled;
    block.samples[sample] &= {shown, shown};
  }
  if (draw_.state.depth_write) waiting_.add(block.slot, in_any_sample(block));
}

void ProgramPainter::add_quads(WaitingBlock& block) {
  // With a row to spare above and below.
  const unsigned alive = in_any_sample(block) << block_side;
  LanePixels& pixels = workspace_.pixels;
  const std::span<Word> wanted = workspace_.evaluator.wanted();
  block.lanes = {};
  for (int top = -quad_shift_; top < block_side; top += 2) {
    for (int left = 0; left < block_side; left += 2) {
      const int corner = (top + 1) * block_side + left;
      if ((alive >> corner & 0x33) == 0) continue;
      if (top >= 0) block.lanes[(top * block_side + left) / 2] = static_cast<std::uint8_t>(lanes_);
      if (top + 1 < block_side) block.lanes[corner / 2] = static_cast<std::uint8_t>(lanes_ + 2);
#pragma GCC unroll 4
      for (int i = 0; i < 4; ++i, ++lanes_) {
        const int row = i / 2;
        const int bit = corner + row * block_side + i % 2;
        pixels.x[lanes_] = static_cast<float>(block.place.x + left + i % 2);
        pixels.y[lanes_] = static_cast<float>(block.place.y + top + row);
        wanted[lanes_] = 0 - (alive >> bit & 1);
      }
    }
  }
}

void ProgramPainter::add(const Shape& shape, const Outline& outline, const SampleCovers& covers) {
  const Pixel origin = shape.origin();
  const Box box = shape.box_from_origin();
  bool has_inputs = false;
  for (int y = 0; y < box.bottom; y += block_side) {
    for (int x = 0; x < box.right; x += block_side) {
      const int slot = slot_of(origin.x + x, origin.y + y);
      if (!tile_.wanted[slot / block_pixels]) continue;
      // Inputs are filled in whole vectors.
      const std::size_t run = lanes_ - filled_lanes_ + block_pixels + 2 * quad_lanes * quad_shift_;
      if (filled_lanes_ + (run + widest_lanes - 1) / widest_lanes * widest_lanes >
          intervals::block_lanes) {
        flush();
      }
      WaitingBlock& block = workspace_.blocks[blocks_];
      block.shape = &shape;
      block.place = {x, y};
      block.slot = slot;
      cover(block, covers);
      tests_first_ ? test(block) : drop_hidden(block);
      if (!shades_ || in_any_sample(block) == 0) continue;
      if (!inputs_) start_program();
      if (!std::exchange(has_inputs, true)) inputs_->start(shape, outline);
      add_quads(block);
      ++blocks_;
    }
  }
  fill_inputs();
}

void ProgramPainter::fill_inputs() {
  if (lanes_ > filled_lanes_) inputs_->fill(filled_lanes_, lanes_ - filled_lanes_);
  filled_lanes_ = lanes_;
}

void ProgramPainter::flush() {
  if (blocks_ == 0) return;
  fill_inputs();
  workspace_.evaluator.run(lanes_);
  for (WaitingBlock& block : std::span(workspace_.blocks).first(blocks_)) {
    if (context_.observer.on_fragment) report(block);
    finish(block);
  }
  blocks_ = lanes_ = filled_lanes_ = 0;
  if (!tests_first_) waiting_ = {};
}

BlockChance ProgramPainter::kept_by_alpha(const WaitingBlock& block) const {
  BlockChance kept{whole_block, whole_block};
  if (!setup_.resolved.alpha_test && !alpha_covers_) return kept;
  BlockRange alpha;
  outputs_.alpha(block, alpha);
  if (setup_.resolved.alpha_test) kept = kernel_.test_alpha(*setup_.resolved.alpha_test, alpha);
  if (!alpha_covers_) return kept;
  // Between none and all, each GPU picks the samples in its own way, and may dither. Rounding loses
  // less than this.
  constexpr float slack = 0x1p-12F;
  return kept &=
         {slots_where([&](int i) { return std::bit_cast<float>(alpha.low[i]) > 1 - slack; }),
          slots_where([&](int i) { return std::bit_cast<float>(alpha.high[i]) > 0; })};
}

void ProgramPainter::finish(WaitingBlock& block) {
  BlockChance kept = outputs_.kept(block);
  kept &= kept_by_alpha(block);
  for (BlockChance& alive : block.samples) alive &= kept;
  if (!tests_first_) test(block);
  const unsigned touched = in_any_sample(block);
  if (touched == 0 || !colors_.write(outputs_, block)) return;
  tile_.touched.add(block.slot, touched);
  tile_.covered.add(block.slot, in_every_sample(block));
}

void ProgramPainter::report(const WaitingBlock& block) const {
  const int at = slot_of(context_.observer.probed.x, context_.observer.probed.y) - block.slot;
  if (at < 0 || at >= block_pixels || (in_any_sample(block) >> at & 1) == 0) return;
  context_.observer.on_fragment(outputs_.report(block.lanes[at / 2] + at % 2));
}

}  // namespace touchstone::bounds
