// Draws a tile: gathers its triangles into batches, and takes each through the stages.
#if defined(TOUCHSTONE_SOFTWARE_TILE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TOUCHSTONE_SOFTWARE_TILE_INL
#undef TOUCHSTONE_SOFTWARE_TILE_INL
#else
#define TOUCHSTONE_SOFTWARE_TILE_INL
#endif

#include <hwy/cache_control.h>

#include <cstring>
#include <span>

#include "software/kernels/output-inl.hpp"
#include "software/kernels/shading-inl.hpp"
#include "software/kernels/spans-inl.hpp"
#include "touchstone/image.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::software::HWY_NAMESPACE {

template <typename EdgesOf>
HWY_NOINLINE void draw_runs(Workspace& work, int count, EdgesOf edges_of) {
  for (int next = 0; next < count;) {
    const Runs runs(work, next, count, edges_of);
    if (runs.size() == 0) {
      count_outcome(work, true, false);
    } else {
      shade(work, runs);
      write(work, runs);
    }
  }
}

HWY_NOINLINE inline void draw_packed(Workspace& work, int count) {
  for (int next = 0; next < count; next += fragment_capacity) {
    const Packed packed(work, &work.spans.records[next], count - next);
    shade(work, packed);
    write(work, packed);
  }
}

/// Both layouts give the same bytes. A packed fragment costs about two and a half lanes of a run.
inline bool packing_pays(SpanTotals totals) {
  return totals.fragments * 5 < totals.runs * lanes * 2;
}

/// Triangles `first` to `end` of the batch, none of them wide.
inline void draw_narrow(Workspace& work, int first, int end) {
  const int rows = list_rows(work.batch, first, end, work.spans);
  for (int row = 0; row < rows; row += span_capacity) {
    const int count = std::min(rows - row, span_capacity);
    const SpanTotals totals = find_spans(work, &work.spans.rows[row], count);
    if (packing_pays(totals) || work.batch.pipeline->observed) {
      draw_packed(work, list_fragments(work.spans, count));
    } else if (totals.runs > 0) {
      const int runs = list_runs(work.spans, count);
      draw_runs(work, runs, RunEdges(work, runs));
    }
  }
}

inline void draw_wide(Workspace& work, int triangle) {
  find_wide_spans(work, triangle);
  const int runs = list_runs(work.spans, work.batch.row_count[triangle]);
  if (!work.batch.pipeline->observed) {
    draw_runs(work, runs, WideRunEdges{work});
  } else if (runs > 0) {
    const Packed packed(work, WideRunEdges{work}(0, {triangle}));
    shade(work, packed);
    write(work, packed);
  }
}

HWY_NOINLINE inline void draw_batch(Workspace& work) {
  Batch& batch = work.batch;
  if (batch.count == 0) return;
  set_up_batch(batch, work.tile.box);
  for (int first = 0; first < batch.count;) {
    const int wide = std::min(batch.count, first + std::countr_zero(batch.wide >> first));
    draw_narrow(work, first, wide);
    if (wide < batch.count) {
      draw_wide(work, wide);
    }
    first = wide + 1;
  }
  batch.count = 0;
}

inline void clear_tile(Tile& tile, const Clear& clear, const Box& box) {
  const auto fill = [&](Tile::Plane& plane, std::int32_t value) HWY_ATTR {
    const int width = box.width();
    for (int y = box.top, bottom = box.bottom; y < bottom; ++y) {
      std::int32_t* row = &plane[tile.index(box.left, y)];
      int x = 0;
      for (; x + lanes <= width; x += lanes) store(splat(value), row[x]);
      std::fill(row + x, row + width, value);
    }
  };
  if (clear.color) fill(tile.color, std::bit_cast<std::int32_t>(*clear.color));
  if (clear.depth) fill(tile.depth, std::bit_cast<std::int32_t>(*clear.depth));
}

/// Makes the batch ready for triangles of `pipeline`, or carries out its clear.
HWY_NOINLINE inline void switch_pipeline(Workspace& work, const Pipeline& pipeline) {
  Batch& batch = work.batch;
  if (batch.count > 0 && batch.pipeline->serves(pipeline.state, pipeline.thin)) return;
  draw_batch(work);
  batch.pipeline = &pipeline;
  if (pipeline.clear != nullptr) {
    clear_tile(work.tile, *pipeline.clear, intersect(pipeline.clip, work.tile.box));
  }
}

/// Adds the chunk's triangles in one tile of `band` to the batch, drawing it whenever it fills.
inline void draw_band(Workspace& work, const Chunk& chunk, const Band& band, int column) {
  Batch& batch = work.batch;
  const Entry* entries = chunk.entries.get();
  const Job* jobs = chunk.jobs.data();
  std::uint32_t pipeline = UINT32_MAX;
  const std::uint32_t* end = band.references.data() + band.references.size() - lanes;
  for (const std::uint32_t* references = band.references.data(); references < end;
       references += lanes) {
    const Ints words = hn::BitCast(di, load(*references));
    const IntMask elsewhere = hn::Or((hn::ShiftRight<16>(words) & splat(255)) > splat(column),
                                     hn::ShiftRight<24>(words) < splat(column));
    for (unsigned here = mask_bits(hn::Not(elsewhere)); here != 0; here &= here - 1) {
      const Entry entry = entries[references[std::countr_zero(here)] & 0xFFFF];
      const Job& job = jobs[entry.job];
      if (HWY_UNLIKELY(job.pipeline != pipeline)) {
        pipeline = job.pipeline;
        switch_pipeline(work, chunk.pipelines[pipeline]);
        if (job.draw == nullptr) continue;
      }
      const int slot = batch.count;
      const Vertex* vertices = job.vertices;
      batch.job[slot] = &job;
      batch.shifts[slot] = entry.shifts;
#pragma GCC unroll 3
      for (int k = 0; k < 3; ++k) {
        batch.vertex[k][slot] = vertices + entry.vertices[k];
        hwy::Prefetch(vertices + entry.vertices[k]);
      }
      batch.count = slot + 1;
      if (slot + 1 == batch_capacity) draw_batch(work);
    }
  }
}

inline void draw_tile(std::span<const Chunk> chunks, Workspace& work) {
  const int column = work.tile.box.left / tile_width;
  const int row = work.tile.box.top / tile_height;
  work.batch.count = 0;
  for (const Chunk& chunk : chunks) {
    const Band& band = chunk.bands[row];
    if (band.first_column <= column && column <= band.last_column)
      draw_band(work, chunk, band, column);
  }
  draw_batch(work);
}

inline void store_tile(const Tile& tile, Image& target) {
  const Box box = tile.box;
  // A large target would only push the frame's vertices and texels out of the cache.
  const bool streams = target.width() % widest_vector == 0 && target.size().area() > 1 << 19;
  for (int y = box.top; y < box.bottom; ++y) {
    const std::int32_t* from = &tile.color[tile.index(box.left, y)];
    auto* to = reinterpret_cast<std::int32_t*>(&target.at(box.left, y));
    if (streams) {
      for (int x = 0; x < box.width(); x += lanes) hn::Stream(load(from[x]), di, to + x);
    } else {
      std::memcpy(to, from, box.width() * sizeof *from);
    }
  }
  if (streams) hwy::FlushStream();
}

}  // namespace touchstone::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
