#include "scene/painter.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <numeric>
#include <utility>

#include "touchstone/enhancements.hpp"

namespace touchstone::pipeline {
namespace {

// A radix sort, but for a few items.
void stable_sort_by_rank(std::vector<SortItem>& items, std::vector<SortItem>& spare) {
  using Item = SortItem;
  if (items.size() < 64) {
    std::ranges::stable_sort(items, {}, &Item::rank);
    return;
  }
  spare.resize(items.size());
  for (int shift = 0; shift < 32; shift += 8) {
    const auto digit = [shift](const Item& item) { return item.rank >> shift & 0xFF; };
    std::array<std::size_t, 256> places{};
    for (const Item& item : items) ++places[digit(item)];
    if (places[digit(items.front())] == items.size()) continue;
    std::exclusive_scan(places.begin(), places.end(), places.begin(), std::size_t{0});
    for (const Item& item : items) spare[places[digit(item)]++] = item;
    items.swap(spare);
  }
}

}  // namespace

void Painter::draw(Batch batch) {
  for (std::size_t pass = 0; pass < batch.passes.size(); ++pass) {
    for (const Run& run : batch.runs) {
      const bool is_last = &run + 1 == batch.runs.end();
      Draw draw = is_last ? std::move(batch.passes[pass]) : batch.passes[pass];
      draw.primitive = run.primitive;
      draw.indices = batch.indices.slice(run.first, run.count);
      send(std::move(draw), batch.hides_sun && pass == 0);
    }
  }
}

void Painter::draw_sorted(std::span<const Batch> batches) {
  if (batches.empty()) return;
  sort(batches);
  std::vector<Item>& items = space_->items;
  draw_pass(items, 0);
  std::erase_if(items, [](const Item& item) { return item.batch->passes.size() < 2; });
  draw_pass(items, 1);
}

void Painter::sort(std::span<const Batch> batches) {
  std::size_t count = 0;
  for (const Batch& batch : batches) count += batch.runs.size();
  std::vector<Item>& items = space_->items;
  items.resize(count);
  for (const Batch& batch : batches) {
    for (const Run& run : batch.runs) {
      // Keys are never negative, so their bits order as they do.
      const std::uint32_t rank = ~std::bit_cast<std::uint32_t>(run.key);
      items[--count] = {&batch, run.first, run.count, rank, run.primitive};
    }
  }
  stable_sort_by_rank(items, space_->spare);
}

bool Painter::can_join(const Item& a, const Item& b, std::size_t pass) {
  if (a.primitive != b.primitive) return false;
  if (a.batch == b.batch) return true;
  const Draw& one = a.batch->passes[pass];
  const Draw& other = b.batch->passes[pass];
  return one.name == other.name && one.state == other.state && !one.enhancements &&
         !other.enhancements && a.batch->hides_sun == b.batch->hides_sun;
}

void Painter::draw_pass(std::span<const Item> items, std::size_t pass) {
  while (!items.empty()) {
    std::size_t count = 1;
    while (count < items.size() && can_join(items[count - 1], items[count], pass)) ++count;
    draw_joined(items.first(count), pass);
    items = items.subspan(count);
  }
}

// Sorting scatters a batch over many draws, so each gets a copy of just the vertices that it uses.
void Painter::draw_joined(std::span<const Item> items, std::size_t pass) {
  std::size_t count = 0;
  for (const Item& item : items) count += item.count;
  const auto gather = [&]<typename T>(const Buffer<T>& (*array_of)(const Draw&)) {
    const std::span<T> out = arena_->allocate<T>(count);
    T* next = out.data();
    for (const Item& item : items) {
      const T* source = array_of(item.batch->passes[pass]).data();
      for (const auto index : item.batch->indices.span().subspan(item.first, item.count)) {
        *next++ = source[index];
      }
    }
    return arena_->share(out);
  };

  const Batch& batch = *items.front().batch;
  const Draw& model = batch.passes[pass];
  Draw draw{.name = model.name,
            .primitive = items.front().primitive,
            .state = model.state,
            .vertices = gather(+[](const Draw& d) -> const Buffer<Vertex>& { return d.vertices; }),
            .enhancements = model.enhancements};
  if (model.enhancements && !model.enhancements->surface.empty()) {
    auto enhancements = std::make_shared<DrawEnhancements>(*model.enhancements);
    enhancements->surface = gather(
        +[](const Draw& d) -> const Buffer<SurfacePoint>& { return d.enhancements->surface; });
    draw.enhancements = std::move(enhancements);
  }
  send(std::move(draw), batch.hides_sun && pass == 0);
}

void Painter::send(Draw draw, bool hides_sun) {
  if (hides_sun) sun_.cover(draw);
  if (draw.enhancements && draw.enhancements->maps.material) drew_material_map_ = true;
  frame_->draw(std::move(draw));
}

}  // namespace touchstone::pipeline
