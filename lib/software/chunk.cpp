#include "software/chunk.hpp"

#include <algorithm>

#include "core/hints.hpp"
#include "core/primitives.hpp"
#include "software/tile.hpp"

namespace touchstone::software {
namespace {

// Entries for each primitive, and primitives.
struct Extent {
  std::size_t entries_each = 1;
  std::size_t primitives = 1;
};

Extent extent_of(const Command& command) {
  return visit(
      command,
      [](const Draw& draw) {
        return Extent{draw.primitive == Primitive::points ? 2U : 1U, primitive_count(draw)};
      },
      [](const Clear&) { return Extent{}; }, [](const Copy&) { return Extent{}; },
      [](const OverlayMark&) { return Extent{.primitives = 0}; },
      [](const RenderPass&) -> Extent { unreachable(); });
}

// A pass of many small draws would otherwise wait on memory for each of them. GCC drops a call to
// a function that only prefetches.
[[gnu::always_inline]] inline void fetch_ahead(std::span<const Command> commands,
                                               std::size_t index) {
  constexpr std::size_t distance = 8;
  constexpr std::size_t cache_line = 64;
  if (index + distance >= commands.size()) return;
  const auto* bytes = reinterpret_cast<const char*>(&commands[index + distance]);
  for (std::size_t at = 0; at < sizeof(Command); at += cache_line) TOUCHSTONE_PREFETCH(bytes + at);
}

// One of the last few that serves `draw`, or else their count.
std::size_t recent_pipeline(const std::vector<Pipeline>& pipelines, const Draw& draw) {
  const std::size_t most = draw.program ? 1 : 8;  // Uniforms take longer to compare.
  for (std::size_t age = 1; age <= std::min(pipelines.size(), most); ++age) {
    const std::size_t index = pipelines.size() - age;
    if (pipelines[index].serves(draw)) return index;
  }
  return pipelines.size();
}

}  // namespace

std::vector<Stretch> split_into_stretches(std::span<const Command> commands, int threads) {
  // Stretches grow as the pass goes on, so that a small one is still shared among threads.
  std::vector<Stretch> stretches;
  const auto next_size = [&] {
    return std::min(chunk_capacity, std::size_t{1024} * (1 + stretches.size() / threads));
  };
  Cursor begin;
  std::size_t room = next_size();
  for (std::size_t command = 0; command < commands.size(); ++command) {
    fetch_ahead(commands, command);
    const Extent extent = extent_of(commands[command]);
    std::size_t done = 0;
    while ((extent.primitives - done) * extent.entries_each >= room) {
      done += (room + extent.entries_each - 1) / extent.entries_each;
      stretches.push_back({begin, {command, done}});
      begin = stretches.back().end;
      room = next_size();
    }
    room -= (extent.primitives - done) * extent.entries_each;
  }
  stretches.push_back({begin, {commands.size(), 0}});
  return stretches;
}

void Chunk::resolve(const PassInputs& pass, Stretch stretch) {
  pipelines.clear();
  jobs.clear();
  changes = {};
  touched = {};
  dropped = 0;
  bands.resize(tile_rows(pass.attachments.size()));
  for (Band& band : bands) {
    band.size = 0;
    band.first_column = tile_columns(pass.attachments.size());
    band.last_column = -1;
  }

  std::size_t entry_count = 0;
  const std::size_t end = std::min(stretch.end.command + 1, pass.commands.size());
  for (std::size_t index = stretch.begin.command; index < end; ++index) {
    fetch_ahead(pass.commands, index);
    const Command& command = pass.commands[index];
    const Extent extent = extent_of(command);
    const std::size_t first = index == stretch.begin.command ? stretch.begin.primitive : 0;
    const std::size_t last =
        index == stretch.end.command ? stretch.end.primitive : extent.primitives;
    if (first >= last) continue;

    const Draw* draw = std::get_if<Draw>(&command);
    const std::size_t pipeline =
        draw != nullptr ? recent_pipeline(pipelines, *draw) : pipelines.size();
    if (pipeline == pipelines.size()) {
      const auto add = [&](const auto& each) {
        changes |= pipelines.emplace_back(each, pass).changes;
      };
      visit(
          command, add, [](const OverlayMark&) { unreachable(); },
          [](const RenderPass&) { unreachable(); });
    }
    jobs.push_back({.draw = draw,
                    .vertices = draw != nullptr ? draw->vertices.data() : nullptr,
                    .pipeline = static_cast<std::uint32_t>(pipeline),
                    .first_primitive = static_cast<std::uint32_t>(first),
                    .primitive_count = static_cast<std::uint32_t>(last - first)});
    entry_count += (last - first) * extent.entries_each;
  }

  if (entry_capacity < entry_count + widest_vector) {
    entry_capacity = entry_count + widest_vector;
    entries = std::make_unique_for_overwrite<Entry[]>(entry_capacity);
  }
}

std::size_t Chunk::bytes() const {
  std::size_t total = pipelines.capacity() * sizeof(Pipeline) + jobs.capacity() * sizeof(Job) +
                      entry_capacity * sizeof(Entry);
  for (const Band& band : bands) {
    total += sizeof band + band.references.capacity() * sizeof(std::uint32_t);
  }
  return total;
}

}  // namespace touchstone::software
