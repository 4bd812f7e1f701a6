// Puts batches into the frame, at once or sorted.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "scene/layers/arena.hpp"
#include "scene/layers/batch.hpp"
#include "scene/layers/sorting.hpp"
#include "scene/objects/sun.hpp"

namespace touchstone::pipeline {

class Painter {
 public:
  /// Points and lines are drawn `thin_width` pixels wide.
  Painter(FrameBuilder& frame, Arena& arena, Sorter& sorter, ThreadPool& pool, SunGauge sun,
          int thin_width)
      : frame_(&frame),
        arena_(&arena),
        sorter_(&sorter),
        pool_(&pool),
        sun_(sun),
        thin_width_(thin_width) {}

  /// Its first pass, and then its second.
  void draw(DrawBatch batch);

  /// Sorts the runs of all `batches` by descending key, the later first on a tie, and draws every
  /// first pass and then every second.
  void draw_sorted(std::span<const DrawBatch> batches);

  void clear(const Clear& clear) { frame_->clear(clear); }

  [[nodiscard]] float sun_visibility() const { return sun_.visibility(); }
  [[nodiscard]] bool drew_material_map() const { return drew_material_map_; }

 private:
  // Runs in a row of one batch and one primitive. Sorted items come from all over memory, so this
  // holds all that most of them need, for the pass that is being drawn.
  struct Source {
    const DrawBatch* batch;
    const std::uint32_t* indices;
    Primitive primitive;
    std::uint32_t family = 0;  // Sources of one family can share a draw; others may.
    const Vertex* vertices = nullptr;
  };

  std::span<SortItem> sort(std::span<const DrawBatch> batches);
  static bool can_join(const Source& a, const Source& b, std::size_t pass);
  void turn_to(std::size_t pass);
  template <typename T, typename ArrayOf>
  void gather(std::span<const SortItem> items, ArrayOf array_of, T* out) const;
  Buffer<Vertex> gather_vertices(std::span<const SortItem> items);
  void draw_pass(std::span<const SortItem> items, std::size_t pass);
  void send(Draw draw, bool hides_sun);

  FrameBuilder* frame_;
  Arena* arena_;
  Sorter* sorter_;
  ThreadPool* pool_;
  SunGauge sun_;
  int thin_width_;
  bool drew_material_map_ = false;
  std::vector<Source> sources_;
};

}  // namespace touchstone::pipeline
