#include "scene/layers/painter.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <memory>
#include <utility>

#include "core/hints.hpp"
#include "core/primitives.hpp"
#include "touchstone/enhancements.hpp"

namespace touchstone::pipeline {

void Painter::draw(DrawBatch batch) {
  for (std::size_t pass = 0; pass < batch.passes.size(); ++pass) {
    for (const IndexRun& run : batch.runs) {
      const bool is_last = &run + 1 == batch.runs.end();
      Draw draw = is_last ? std::move(batch.passes[pass]) : batch.passes[pass];
      draw.primitive = run.primitive;
      draw.indices = batch.indices.slice(run.first, run.count);
      send(std::move(draw), batch.hides_sun && pass == 0);
    }
  }
}

void Painter::draw_sorted(std::span<const DrawBatch> batches) {
  if (batches.empty()) return;
  const std::span<SortItem> items = sort(batches);
  draw_pass(items, 0);
  const auto has_one_pass = [](const DrawBatch& batch) { return batch.passes.size() < 2; };
  if (std::ranges::all_of(batches, has_one_pass)) return;
  const auto end = std::remove_if(items.begin(), items.end(), [&](const SortItem& item) {
    return has_one_pass(*sources_[item.source].batch);
  });
  draw_pass({items.begin(), end}, 1);
}

std::span<SortItem> Painter::sort(std::span<const DrawBatch> batches) {
  std::size_t count = 0;
  for (const DrawBatch& batch : batches) count += batch.runs.size();
  const std::span<SortItem> items = sorter_->start(count);
  sources_.clear();
  for (const DrawBatch& batch : batches) {
    for (const IndexRun* run = batch.runs.begin(); run != batch.runs.end();) {
      const auto source = static_cast<std::uint32_t>(sources_.size());
      const Primitive primitive = run->primitive;
      sources_.push_back({&batch, batch.indices.data(), primitive});
      for (; run != batch.runs.end() && run->primitive == primitive; ++run) {
        // Keys are never negative, so their bits order as they do.
        items[--count] = {~std::bit_cast<std::uint32_t>(run->key), source, run->first, run->count};
      }
    }
  }
  return sorter_->sort(*pool_);
}

bool Painter::can_join(const Source& a, const Source& b, std::size_t pass) {
  if (a.primitive != b.primitive) return false;
  if (a.batch == b.batch) return true;
  const Draw& one = a.batch->passes[pass];
  const Draw& other = b.batch->passes[pass];
  return one.name == other.name && one.state == other.state && !one.enhancements &&
         !other.enhancements && a.batch->hides_sun == b.batch->hides_sun;
}

void Painter::turn_to(std::size_t pass) {
  const Source* last = nullptr;
  for (Source& source : sources_) {
    if (pass >= source.batch->passes.size()) continue;
    source.vertices = source.batch->passes[pass].vertices.data();
    source.family = last == nullptr ? 0 : last->family + (can_join(*last, source, pass) ? 0 : 1);
    last = &source;
  }
}

// An item's indices, and then what they point to, are fetched some items ahead.
template <typename T, typename ArrayOf>
void Painter::gather(std::span<const SortItem> items, ArrayOf array_of, T* out) const {
  constexpr std::size_t lead = 12;
  const Source* sources = sources_.data();
  const auto indices_of = [sources](const SortItem& item) {
    return std::span(sources[item.source].indices + item.first, item.count);
  };
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (i + 2 * lead < items.size()) {
      TOUCHSTONE_PREFETCH(indices_of(items[i + 2 * lead]).data());
      const T* array = array_of(sources[items[i + lead].source]);
      const auto indices = indices_of(items[i + lead]);
      TOUCHSTONE_PREFETCH(array + indices.front());
      TOUCHSTONE_PREFETCH(array + indices[indices.size() / 2]);
      TOUCHSTONE_PREFETCH(array + indices.back());
    }
    const T* array = array_of(sources[items[i].source]);
    for (const std::uint32_t index : indices_of(items[i])) *out++ = array[index];
  }
}

// Sorting scatters a batch over many draws, so each gets a copy of just the vertices that it uses.
Buffer<Vertex> Painter::gather_vertices(std::span<const SortItem> items) {
  constexpr std::size_t share_size = 8192;
  const auto share = [&](std::size_t index) {
    const std::span<const SortItem> rest = items.subspan(index * share_size);
    return rest.first(std::min(share_size, rest.size()));
  };
  std::vector<std::size_t> starts((items.size() + share_size - 1) / share_size);
  std::size_t corners = 0;
  for (std::size_t i = 0; i < starts.size(); ++i) {
    starts[i] = corners;
    for (const SortItem& item : share(i)) corners += item.count;
  }
  const std::span<Vertex> out = arena_->allocate<Vertex>(corners);
  pool_->for_each(starts.size(), [&](std::size_t i, int /*worker*/) {
    gather(
        share(i), [](const Source& source) { return source.vertices; }, &out[starts[i]]);
  });
  return arena_->share(out);
}

void Painter::draw_pass(std::span<const SortItem> items, std::size_t pass) {
  turn_to(pass);
  const Buffer<Vertex> vertices = gather_vertices(items);
  for (std::size_t first_corner = 0; !items.empty();) {
    const Source& source = sources_[items.front().source];
    std::size_t count = 0;
    std::size_t corners = 0;
    for (; count < items.size(); ++count) {
      const Source& next = sources_[items[count].source];
      if (next.family != source.family && !can_join(source, next, pass)) break;
      corners += items[count].count;
    }
    const Draw& model = source.batch->passes[pass];
    Draw draw{.name = model.name,
              .primitive = source.primitive,
              .state = model.state,
              .vertices = vertices.slice(first_corner, corners),
              .enhancements = model.enhancements};
    if (model.enhancements && !model.enhancements->surface.empty()) {
      const auto surface = arena_->allocate<SurfacePoint>(corners);
      gather(
          items.first(count), [&](const Source&) { return model.enhancements->surface.data(); },
          surface.data());
      set_surface(draw, arena_->share(surface));
    }
    send(std::move(draw), source.batch->hides_sun && pass == 0);
    items = items.subspan(count);
    first_corner += corners;
  }
}

void Painter::send(Draw draw, bool hides_sun) {
  if (hides_sun) sun_.cover(draw);
  if (draw.enhancements && draw.enhancements->maps.material) drew_material_map_ = true;
  if (draw.primitive == Primitive::points) draw.state.point_size = static_cast<float>(thin_width_);
  if (draw.primitive == Primitive::lines) draw.state.line_width = static_cast<float>(thin_width_);
  frame_->draw(std::move(draw));
}

}  // namespace touchstone::pipeline
