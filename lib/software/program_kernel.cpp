// Draws with fragment programs. Each primitive is walked in stamps, which take the depth and
// stencil tests at once if nothing forbids that, and wait in a queue. What later primitives have
// not hidden then fills blocks, and each block is shaded and written, stamp by stamp, in order.
// A batch of small triangles is packed instead, and goes straight to the block.
#include <algorithm>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "software/program_kernel.cpp"
#include <hwy/foreach_target.h>  // Must come before the other Highway headers.
#include <hwy/highway.h>

#include "software/kernels/color_writes-inl.hpp"
#include "software/kernels/entry_points-inl.hpp"
#include "software/kernels/inputs-inl.hpp"
#include "software/kernels/packed_inputs-inl.hpp"
#include "software/kernels/packed_tests-inl.hpp"
#include "software/kernels/walking-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::software::HWY_NAMESPACE {
namespace {

HWY_NOINLINE void observe_outputs(Block& block, int samples) {
  ObservedFragment& observed = block.observed;
  observed.shaded = true;
  for (int sample = 0; sample < samples; ++sample) {
    if (block.stamps[0].live[sample] != 0)
      observed.passed |= static_cast<std::uint8_t>(1U << sample);
  }
}

// Shades the block, writes it and empties it.
HWY_NOINLINE void finish_block(Workspace& work) {
  Block& block = *work.block;
  if (block.size == 0) return;
  const Pipeline& pipeline = *block.pipeline;
  block.evaluator.run(block.size, *pipeline.shader->sampler);
  if (block.plan.rejects || block.plan.testing != Testing::early) {
    (block.plan.is_simple ? sift_stamps<true> : sift_stamps<false>)(work);
  }
  if (pipeline.observed) observe_outputs(block, work.tile.samples);
  for (std::size_t target = 0; target < block.ports.color_count; ++target) {
    if (pipeline.resolved.write_mask != 0 && block.ports.has_color[target] &&
        work.tile.attachments[target].first != nullptr) {
      write_color(work, target);
    }
  }
  block.size = block.stamp_count = 0;
}

// Goes on with the block if it is of the same kind.
HWY_INLINE void start_block(Workspace& work, const Pipeline& pipeline, bool packs) {
  if (work.block->pipeline == &pipeline && work.block->is_packed == packs) return;
  finish_block(work);
  work.block->start(pipeline, packs);
}

// Adds to each lane's record the samples that it covers. `masks` are those of a queued stamp.
HWY_INLINE Ints with_coverage(Ints records, const std::uint16_t* masks, int samples) {
  for (int sample = 0; sample < samples; ++sample) {
    const auto covered = static_cast<std::int32_t>(to_quad_order(masks[2 * sample + 1]));
    records = select(hn::TestBit(splat(covered), splat(1) << lane_numbers()),
                     records | splat(1 << 16 << sample), records);
  }
  return records;
}

// Packs stamps into the block, from `next` on, until they end or it is full. Returns where it
// stopped. `serial` is that of their primitive, or 0 if nothing can have hidden it.
template <bool has_one_sample>
HWY_NOINLINE const std::uint16_t* pack_stamps(Workspace& work, const std::uint16_t* next,
                                              const std::uint16_t* end, std::int32_t serial,
                                              bool faces_back) {
  Block& block = *work.block;
  const int samples = has_one_sample ? 1 : work.tile.samples;
  const bool needs_quads = block.plan.needs_quads;
  const bool needs_coverage = block.ports.helper != nullptr || samples > 1;
  const Ints offsets = in_quad_order(stamp_x() | hn::ShiftLeft<8>(stamp_y()));
  int size = block.size;
  Stamp* stamp = &block.stamps[block.stamp_count];
  for (; next != end && size <= block_capacity - lanes; next += 1 + 2 * samples) {
    const int pixel = (next[0] >> 8) * tile_pitch + tile_margin + (next[0] & 255);
    unsigned any = 0;
    for (int sample = 0; sample < samples; ++sample) {
      unsigned live = next[1 + 2 * sample];
      if (has_one_sample && serial != 0) {
        live &= ~mask_bits(load_stamp(block.queue.owners, pixel) > splat(serial));
      }
      stamp->live[sample] = static_cast<std::uint16_t>(live);
      any |= live;
    }
    stamp->pixel = static_cast<std::uint16_t>(pixel);
    stamp->first = static_cast<std::uint16_t>(size);
    stamp->faces_back = faces_back;
    Ints records = offsets + splat(int{next[0]});
    if (needs_coverage) records = with_coverage(records, next + 1, samples);
    unsigned packed = whole_stamp;
    if (any != whole_stamp) {
      packed = needs_quads ? whole_quads(to_quad_order(any)) : to_quad_order(any);
      records = compress(records, packed);
    }
    stamp->packed = static_cast<std::uint16_t>(packed);
    store(records, block.records[size]);
    size += static_cast<int>(hwy::PopCount(packed));
    stamp += packed != 0 ? 1 : 0;
  }
  block.size = size;
  block.stamp_count = static_cast<int>(stamp - block.stamps.data());
  return next;
}

// Takes the queue's primitives into blocks. The last of those may be left unfinished.
HWY_NOINLINE void empty_queue(Workspace& work) {
  Block& block = *work.block;
  Queue& queue = block.queue;
  const auto pack = work.tile.samples == 1 ? pack_stamps<true> : pack_stamps<false>;
  const std::uint16_t* next = queue.stamps.data();
  std::int32_t serial = queue.first_serial;
  for (const QueuedPrimitive& primitive : queue.primitives) {
    start_block(work, *primitive.pipeline, false);
    const bool may_be_hidden = block.plan.opaque_signature != 0 &&
                               (&primitive != &queue.primitives.back() || queue.is_overdrawn);
    for (const std::uint16_t* end = &queue.stamps[primitive.end]; next != end;) {
      if (block.size > block_capacity - lanes) finish_block(work);
      const int first = block.size;
      next = pack(work, next, end, may_be_hidden ? serial : 0, primitive.faces_back);
      if (block.size > first) fill_inputs(work, primitive, {first, block.size});
    }
    ++serial;
  }
  queue.clear();
}

void queue_batch(Workspace& work, const Plan& plan) {
  const Queue& queue = work.block->queue;
  // Others are not kept waiting, since their late writes of depth may spare later ones a run.
  const std::size_t most_words = plan.opaque_signature != 0 ? Queue::most_words : 64;
  for (int triangle = 0; triangle < work.batch.count; ++triangle) {
    queue_primitive(work, plan, triangle);
    if (plan.shades &&
        (queue.size > most_words || queue.primitives.size() > Queue::most_primitives)) {
      empty_queue(work);
    }
  }
}

// Takes the first `count` of spans.records into blocks. They hide what waits in the queue.
void shade_packed(Workspace& work, int count) {
  Block& block = *work.block;
  Queue& queue = block.queue;
  const std::int32_t serial = queue.first_serial + static_cast<int>(queue.primitives.size());
  for (int done = 0; done < count;) {
    if (block.size > block_capacity - lanes) finish_block(work);
    const int first = block.size;
    done += add_packed(work, &work.spans.records[done], count - done);
    if (queue.primitives.empty()) continue;
    queue.is_overdrawn = true;
    for (int i = first, end = block.size; i < end; ++i) queue.owners[block.pixels[i]] = serial;
  }
}

HWY_NOINLINE void pack_batch(Workspace& work, const Plan& plan) {
  const Batch& batch = work.batch;
  Spans& spans = work.spans;
  const bool in_quads = plan.needs_quads && plan.shades;
  const std::size_t each = plan.shades ? varying_count(*batch.pipeline->program->program()) : 0;
  const CornerVaryings corners(batch, each);
  bool any_passed = false;
  const int rows =
      in_quads ? list_row_pairs(batch, spans) : list_rows(batch, 0, batch.count, spans);
  for (int row = 0; row < rows; row += span_capacity) {
    const int count = std::min(rows - row, span_capacity);
    find_listed_spans(work, &spans.rows[row], count);
    const int passed =
        PackedTests(work, plan)(in_quads ? list_quads(batch, &spans.rows[row], count, spans)
                                         : list_fragments(spans, count));
    if (passed == 0) continue;
    if (!std::exchange(any_passed, true) && plan.shades) {
      start_block(work, *batch.pipeline, true);
      set_up_varyings(work, corners);
    }
    if (plan.shades) shade_packed(work, passed);
  }
  (plan.shades || plan.writes_depth ? work.fates.wrote : work.fates.masked) |= any_passed;
}

}  // namespace

void finish_programs(Workspace& work) {
  empty_queue(work);
  finish_block(work);
  work.waiting = 0;
}

void draw_with_program(Workspace& work) {
  const Pipeline& pipeline = *work.batch.pipeline;
  if (!work.block) work.block = std::make_shared<Block>(pipeline.shader->simd);
  const Plan& plan = pipeline.shader->plan;
  if (work.waiting != 0 && plan.shades && work.waiting != plan.opaque_signature)
    finish_programs(work);
  if (work.waiting == 0) work.block->reset();
  const bool packs = has_fast_paths && plan.may_pack && suits_packing(work.batch, plan);
  (packs ? pack_batch : queue_batch)(work, plan);
  if (!plan.shades) return;
  work.waiting = plan.opaque_signature;
  if (work.waiting == 0) finish_programs(work);
}

}  // namespace touchstone::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
