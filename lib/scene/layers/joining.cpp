#include "scene/layers/joining.hpp"

#include <limits>
#include <utility>

namespace touchstone::pipeline {

void BatchJoiner::add(const DrawBatch& batch) {
  if (runs_.empty()) joined_ = batch;
  for (IndexRun run : batch.runs) {
    run.first += static_cast<std::uint32_t>(indices_.size());
    if (!batch.sorted && !runs_.empty() && runs_.back().primitive == run.primitive) {
      runs_.back().count += run.count;
    } else {
      runs_.push_back(run);
    }
  }

  constexpr std::uint32_t unused = std::numeric_limits<std::uint32_t>::max();
  numbers_.assign(batch.passes.front().vertices.size(), unused);
  used_.clear();
  const std::size_t first_vertex = passes_.front().vertices.size();
  for (const std::uint32_t index : batch.indices) {
    if (numbers_[index] == unused) {
      numbers_[index] = static_cast<std::uint32_t>(first_vertex + used_.size());
      used_.push_back(index);
    }
    indices_.push_back(numbers_[index]);
  }

  const auto append_used = [&](auto& to, const auto& from) {
    if (from.empty()) return;
    for (const std::uint32_t index : used_) to.push_back(from[index]);
  };
  for (std::size_t i = 0; i < batch.passes.size(); ++i) {
    const Draw& pass = batch.passes[i];
    append_used(passes_.at(i).vertices, pass.vertices);
    if (pass.enhancements) append_used(passes_.at(i).surface, pass.enhancements->surface);
  }
}

DrawBatch BatchJoiner::take(Arena& arena) {
  const auto move_out = [&]<typename T>(std::vector<T>& values) {
    Buffer<T> copied = arena.copy<T>(values);
    values.clear();
    return copied;
  };
  DrawBatch batch = std::exchange(joined_, {});
  batch.indices = move_out(indices_);
  batch.runs = move_out(runs_);
  for (std::size_t i = 0; i < batch.passes.size(); ++i) {
    PassVertices& pass = passes_.at(i);
    batch.passes[i].vertices = move_out(pass.vertices);
    if (!pass.surface.empty()) set_surface(batch.passes[i], move_out(pass.surface));
  }
  return batch;
}

}  // namespace touchstone::pipeline
