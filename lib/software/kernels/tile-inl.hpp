// Draws a tile: gathers its triangles into batches, and takes each through the stages.
#if defined(TOUCHSTONE_SOFTWARE_TILE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TOUCHSTONE_SOFTWARE_TILE_INL
#undef TOUCHSTONE_SOFTWARE_TILE_INL
#else
#define TOUCHSTONE_SOFTWARE_TILE_INL
#endif

#include <hwy/cache_control.h>

#include <span>

#include "software/kernels/entry_points-inl.hpp"
#include "software/kernels/packed-inl.hpp"
#include "software/kernels/runs-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::software::HWY_NAMESPACE {

/// Whether triangle `a` wins the depth test against `b` wherever they meet, and so hides it
/// whichever is drawn first.
inline bool hides(const Batch& batch, int a, int b) {
  const DepthWinner winner = batch.pipeline->resolved.winner;
  if (winner == DepthWinner::none) return false;
  if (winner == DepthWinner::least) std::swap(a, b);
  // The margin covers denormal depths, whose rounding is not relative.
  return std::min(batch.least_depth[a], 1.0F) > std::max(batch.greatest_depth[b], 0.0F) + 0x1p-80F;
}

/// Draws large triangles `first` to `end`, nearer ones first where that changes no pixel, so that
/// less is shaded.
inline void draw_large(Workspace& work, int first, int end) {
  std::array<int, batch_capacity> order;
  for (int triangle = first; triangle < end; ++triangle) {
    int place = triangle;
    for (; place > first && hides(work.batch, triangle, order[place - 1]); --place) {
      order[place] = order[place - 1];
    }
    order[place] = triangle;
  }
  for (int place = first; place < end; ++place) draw_in_runs(work, order[place]);
}

inline void draw_triangles(Workspace& work) {
  const Batch& batch = work.batch;
  for (int first = 0; first < batch.count;) {
    const std::uint64_t large = batch.large >> first;
    const bool is_large = (large & 1) != 0;
    const int end = std::min(batch.count, first + std::countr_zero(is_large ? ~large : large));
    (is_large ? draw_large : draw_packed)(work, first, end);
    first = end;
  }
}

HWY_NOINLINE inline void draw_batch(Workspace& work) {
  Batch& batch = work.batch;
  if (batch.count == 0) return;
  set_up_batch(batch, work.tile.box);
  if (batch.pipeline->shader) {
    draw_with_program(work);
  } else {
    if (work.waiting != 0) finish_programs(work);
    (batch.pipeline->figure == Figure::line ? draw_lines : draw_triangles)(work);
  }
  batch.count = 0;
}

/// Makes the batch ready for triangles of `pipeline`, or carries out its clear or copy.
HWY_NOINLINE inline void switch_pipeline(Workspace& work, const Pipeline& pipeline) {
  Batch& batch = work.batch;
  if (batch.count > 0 && !batch.pipeline->serves(pipeline)) draw_batch(work);
  batch.pipeline = &pipeline;
  if (pipeline.state != nullptr) return;
  if (work.waiting != 0) finish_programs(work);
  const Box box = intersect(pipeline.clip, work.tile.box);
  if (pipeline.clear != nullptr) clear_tile(work.tile, *pipeline.clear, box);
  for (const Paste& paste : pipeline.pastes) paste_tile(work.tile, paste, box);
}

/// Lists the entries of `band` that touch one tile, starts to fetch them, and returns their count.
inline int pick_entries(const Chunk& chunk, const Band& band, int column, std::uint16_t* picked) {
  const Entry* entries = chunk.entries.get();
  const Ints wanted = splat(column);
  int count = 0;
  const std::uint32_t* end = band.references.data() + band.size;
  for (const std::uint32_t* references = band.references.data(); references < end;
       references += lanes) {
    const Ints words = hn::BitCast(di, load(*references));
    const IntMask elsewhere = hn::Or((hn::ShiftRight<16>(words) & splat(255)) > wanted,
                                     hn::ShiftRight<24>(words) < wanted);
    for (unsigned here = mask_bits(hn::Not(elsewhere)); here != 0; here &= here - 1) {
      const auto entry = static_cast<std::uint16_t>(references[std::countr_zero(here)]);
      hwy::Prefetch(entries + entry);
      picked[count++] = entry;
    }
  }
  return count;
}

/// Adds entries to the batch, and draws it whenever it fills.
inline void draw_entries(Workspace& work, const Chunk& chunk,
                         std::span<const std::uint16_t> picked) {
  Batch& batch = work.batch;
  const Entry* entries = chunk.entries.get();
  if (chunk.jobs.size() > 256) {
    for (const std::uint16_t entry : picked) hwy::Prefetch(&chunk.jobs[entries[entry].job]);
  }
  for (auto next = picked.begin(); next != picked.end();) {
    const std::uint16_t index = entries[*next].job;
    const Job* job = &chunk.jobs[index];
    if (batch.pipeline != &chunk.pipelines[job->pipeline]) {
      switch_pipeline(work, chunk.pipelines[job->pipeline]);
    }
    if (job->draw == nullptr) {
      ++next;
      continue;
    }
    const Vertex* vertices = job->vertices;
    std::size_t slot = batch.count;
    do {
      const Entry& entry = entries[*next++];
      batch.job[slot] = job;
      batch.flags[slot] = entry.flags;
#pragma GCC unroll 3
      for (int k = 0; k < 3; ++k) {
        const Vertex* vertex = vertices + entry.vertices[k];
        batch.vertex[k][slot] = vertex;
        hwy::Prefetch(vertex);
      }
    } while (++slot < batch_capacity && next != picked.end() && entries[*next].job == index);
    batch.count = static_cast<int>(slot);
    if (slot == batch_capacity) draw_batch(work);
  }
}

inline void draw_tile(std::span<const Chunk> chunks, Workspace& work) {
  const int column = work.tile.box.left / tile_width;
  const int row = work.tile.box.top / tile_height;
  work.batch.count = 0;
  work.batch.pipeline = nullptr;
  work.waiting = 0;
  // Entries are picked one chunk ahead, so that they have arrived by the time they are drawn.
  std::span<const std::uint16_t> waiting;
  const Chunk* waiting_chunk = nullptr;
  std::size_t turn = 0;
  for (const Chunk& chunk : chunks) {
    if (&chunk != &chunks.back()) hwy::Prefetch(&(&chunk)[1].bands[row]);
    const Band& band = chunk.bands[row];
    if (column < band.first_column || column > band.last_column) continue;
    std::uint16_t* picked = work.picked[turn++ % 2].data();
    const std::span<const std::uint16_t> next(picked, pick_entries(chunk, band, column, picked));
    if (!waiting.empty()) draw_entries(work, *waiting_chunk, waiting);
    waiting = next;
    waiting_chunk = &chunk;
  }
  if (!waiting.empty()) draw_entries(work, *waiting_chunk, waiting);
  draw_batch(work);
  if (work.waiting != 0) finish_programs(work);
}

}  // namespace touchstone::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
