// Draws a tile: gathers its triangles into batches, and takes each through the stages.
#if defined(TOUCHSTONE_SOFTWARE_TILE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TOUCHSTONE_SOFTWARE_TILE_INL
#undef TOUCHSTONE_SOFTWARE_TILE_INL
#else
#define TOUCHSTONE_SOFTWARE_TILE_INL
#endif

#include <hwy/cache_control.h>

#include <span>
#include <utility>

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
  return is_above(depth_range(batch, a), depth_range(batch, b));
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

/// For a batch that is about to write depths without keeping the tile's range of them.
inline void forget_depths(Workspace& work) {
  if (work.batch.pipeline->state->depth_write) work.tile.depths = {};
}

inline void draw_triangles(Workspace& work) {
  const Batch& batch = work.batch;
  for (int first = 0; first < batch.count;) {
    const std::uint64_t large = batch.large >> first;
    const bool is_large = (large & 1) != 0;
    const int end = std::min(batch.count, first + std::countr_zero(is_large ? ~large : large));
    if (!is_large) forget_depths(work);
    (is_large ? draw_large : draw_packed)(work, first, end);
    first = end;
  }
}

HWY_NOINLINE inline void draw_batch(Workspace& work) {
  Batch& batch = work.batch;
  if (batch.count == 0) return;
  set_up_batch(batch, work.tile.box);
  if (batch.pipeline->shader || batch.pipeline->figure == Figure::line) forget_depths(work);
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
  Tile& tile = work.tile;
  tile.is_changed |= pipeline.changes;
  if (pipeline.state != nullptr) {
    if ((pipeline.uses & tile.is_put_off).any()) load_tile(tile, pipeline.uses);
    return;
  }
  if (work.waiting != 0) finish_programs(work);
  const Box box = intersect(pipeline.clip, tile.box);
  if (box.empty()) return;
  if (box == tile.part) {
    for (const Paste& paste : pipeline.pastes) tile.put_off(paste);
    return;
  }
  load_tile(tile, pipeline.changes);
  for (const Paste& paste : pipeline.pastes) paste_tile(tile, paste, box);
}

/// References, as in a Band.
using Picked = std::span<const std::uint32_t>;

HWY_INLINE const Entry& entry_of(const Entry* entries, std::uint32_t reference) {
  return entries[reference & 0xFFFF];
}

/// Lists the references of `band` that touch one tile, and starts to fetch their entries.
inline Picked pick_entries(const Chunk& chunk, const Band& band, int column,
                           std::uint32_t* picked) {
  // With the last column inverted, no byte of such a reference is above its limit.
  const Tag<std::uint8_t> bytes;
  const auto limits =
      hn::BitCast(bytes, splat(0xFFFFU | static_cast<std::uint32_t>(column | ~column << 8) << 16));
  std::size_t count = 0;
  const std::uint32_t* end = band.references.data() + band.size;
  for (const std::uint32_t* next = band.references.data(); next < end; next += lanes) {
    const auto references = load(*next);
    const auto excess =
        hn::SaturatedSub(hn::BitCast(bytes, references ^ splat(0xFF000000U)), limits);
    const unsigned here = mask_bits(hn::BitCast(di, excess) == hn::Zero(di));
    store(hn::BitCast(du, compress(hn::BitCast(di, references), here)), picked[count]);
    count += hwy::PopCount(here);
  }
  const Entry* entries = chunk.entries.get();
  for (std::size_t i = 0; i < count; ++i) hwy::Prefetch(&entry_of(entries, picked[i]));
  return {picked, count};
}

/// GCC drops a call to a function that only prefetches.
HWY_INLINE void fetch_vertices(const Chunk& chunk, Picked picked) {
  const Entry* entries = chunk.entries.get();
  const Job* jobs = chunk.jobs.data();
  for (const std::uint32_t reference : picked) {
    const Entry& entry = entry_of(entries, reference);
    const Vertex* vertices = jobs[entry.job].vertices;
#pragma GCC unroll 3
    for (const std::uint32_t vertex : entry.vertices) hwy::Prefetch(vertices + vertex);
  }
}

/// Adds entries to the batch, and draws it whenever it fills.
inline void add_entries(Workspace& work, const Chunk& chunk, Picked picked) {
  Batch& batch = work.batch;
  const Entry* entries = chunk.entries.get();
  for (auto next = picked.begin(); next != picked.end();) {
    const std::uint16_t index = entry_of(entries, *next).job;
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
      const Entry& entry = entry_of(entries, *next++);
      batch.job[slot] = job;
      batch.flags[slot] = entry.flags;
#pragma GCC unroll 3
      for (int k = 0; k < 3; ++k) batch.vertex[k][slot] = vertices + entry.vertices[k];
    } while (++slot < batch_capacity && next != picked.end() &&
             entry_of(entries, *next).job == index);
    batch.count = static_cast<int>(slot);
    if (slot == batch_capacity) draw_batch(work);
  }
}

/// A batch's worth at a time, while the vertices of the next are fetched.
HWY_NOINLINE inline void draw_entries(Workspace& work, const Chunk& chunk, Picked picked) {
  if (chunk.jobs.size() > 256) {
    for (const std::uint32_t reference : picked) {
      hwy::Prefetch(&chunk.jobs[entry_of(chunk.entries.get(), reference).job]);
    }
  }
  for (Picked fetched; !picked.empty() || !fetched.empty();) {
    const Picked next = picked.first(std::min<std::size_t>(picked.size(), batch_capacity));
    picked = picked.subspan(next.size());
    fetch_vertices(chunk, next);
    add_entries(work, chunk, std::exchange(fetched, next));
  }
}

inline void draw_tile(std::span<const Chunk> chunks, Workspace& work) {
  const int column = work.tile.box.left / tile_width;
  const int row = work.tile.box.top / tile_height;
  work.batch.count = 0;
  work.batch.pipeline = nullptr;
  work.waiting = 0;
  // Entries are picked one chunk ahead, so that they have arrived by the time they are drawn.
  Picked waiting;
  const Chunk* waiting_chunk = nullptr;
  std::size_t turn = 0;
  for (const Chunk& chunk : chunks) {
    if (&chunk != &chunks.back()) hwy::Prefetch(&(&chunk)[1].bands[row]);
    const Band& band = chunk.bands[row];
    if (column < band.first_column || column > band.last_column) continue;
    const Picked next = pick_entries(chunk, band, column, work.picked[turn++ % 2].data());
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
