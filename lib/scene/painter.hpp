// Puts batches into the frame, at once or sorted.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "scene/arena.hpp"
#include "scene/batch.hpp"
#include "scene/sun.hpp"

namespace touchstone::pipeline {

/// A run of a batch.
struct SortItem {
  const Batch* batch;
  std::uint32_t first;
  std::uint32_t count;
  std::uint32_t rank;  ///< The least is drawn first.
  Primitive primitive;
};

/// Kept from frame to frame, for its memory.
struct SortSpace {
  std::vector<SortItem> items;
  std::vector<SortItem> spare;
};

class Painter {
 public:
  Painter(FrameBuilder& frame, Arena& arena, SortSpace& space, SunGauge sun)
      : frame_(&frame), arena_(&arena), space_(&space), sun_(sun) {}

  /// Its first pass, and then its second.
  void draw(Batch batch);

  /// Sorts the runs of all `batches` by descending key, the later first on a tie, and draws every
  /// first pass and then every second.
  void draw_sorted(std::span<const Batch> batches);

  void clear(const Clear& clear) { frame_->clear(clear); }

  [[nodiscard]] float sun_visibility() const { return sun_.visibility(); }
  [[nodiscard]] bool drew_material_map() const { return drew_material_map_; }

 private:
  using Item = SortItem;

  void sort(std::span<const Batch> batches);
  static bool can_join(const Item& a, const Item& b, std::size_t pass);
  void draw_pass(std::span<const Item> items, std::size_t pass);
  void draw_joined(std::span<const Item> items, std::size_t pass);
  void send(Draw draw, bool hides_sun);

  FrameBuilder* frame_;
  Arena* arena_;
  SortSpace* space_;
  SunGauge sun_;
  bool drew_material_map_ = false;
};

}  // namespace touchstone::pipeline
