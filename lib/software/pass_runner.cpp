#include "software/pass_runner.hpp"

#include <algorithm>
#include <atomic>

namespace touchstone::software {
namespace {

// A pass whose chunks would take more is binned and drawn in several rounds.
constexpr std::size_t chunk_budget = std::size_t{128} << 20;
constexpr std::size_t most_chunks = 1024;

// The planes that the pass's first commands set whole, so that they need not be loaded.
PlaneSet cleared_first(std::span<const Command> commands, Size size) {
  PlaneSet cleared;
  for (const Command& command : commands) {
    const auto* clear = std::get_if<Clear>(&command);
    if (clear == nullptr || clip_box(size, clear->rect) != clip_box(size)) break;
    cleared |= {clear->color.has_value(), clear->depth.has_value(), clear->stencil.has_value()};
  }
  return cleared;
}

// The least box of whole tiles that holds all that the chunks touch.
Box touched_tiles(std::span<const Chunk> chunks) {
  Box tiles;
  for (const Chunk& chunk : chunks) {
    for (int row = 0; row < static_cast<int>(chunk.bands.size()); ++row) {
      const Band& band = chunk.bands[row];
      tiles = unite(tiles, {band.first_column, row, band.last_column + 1, row + 1});
    }
  }
  return tiles;
}

}  // namespace

// What one round draws to.
struct PassRunner::Attachments {
  Size size;
  HeldTarget& color;
  HeldTarget& depth;
  bool keeps_depth;
  PlaneSet cleared;
};

PassRunner::PassRunner(SimdTarget simd, int threads)
    : kernels_(kernels_for(simd)), pool_(threads), workspaces_(pool_.threads()) {}

void PassRunner::begin_frame() {
  textures_.begin_frame();
  dropped_ = 0;
  for (const auto& workspace : workspaces_) {
    if (workspace) workspace->fates = {};
  }
}

void PassRunner::run(const FramePass& pass, HeldTargets& targets, bool keeps_depth) {
  if (pass.commands.empty()) return;
  const auto& [name, color, depth, more_colors] = pass.pass;
  const PassInputs inputs{pass.commands, pass.size, color != nullptr, targets, textures_};
  HeldTarget absent;  // Stands in for the target that the pass lacks.
  Attachments attachments{.size = pass.size,
                          .color = color ? *targets[color] : absent,
                          .depth = depth ? *targets[depth] : absent,
                          .keeps_depth = false,
                          .cleared = cleared_first(pass.commands, pass.size)};
  const std::vector<Stretch> stretches = split_into_stretches(pass.commands, pool_.threads());
  for (std::size_t done = 0; done < stretches.size();) {
    const std::span<const Chunk> chunks = bin(inputs, std::span(stretches).subspan(done));
    done += chunks.size();
    attachments.keeps_depth = (depth && keeps_depth) || done < stretches.size();
    draw(chunks, attachments);
    attachments.cleared = {};
    for (const Chunk& chunk : chunks) dropped_ += chunk.dropped;
  }
}

FragmentFates PassRunner::fates() const {
  FragmentFates total;
  for (const auto& workspace : workspaces_) {
    if (workspace) total |= workspace->fates;
  }
  return total;
}

// Bins the leading stretches, as many as the budget allows and at least one.
std::span<const Chunk> PassRunner::bin(const PassInputs& inputs,
                                       std::span<const Stretch> stretches) {
  std::size_t held = 0;
  for (const Chunk& chunk : chunks_) held += chunk.bytes();
  if (held > chunk_budget) chunks_.clear();

  const std::size_t count = std::min(stretches.size(), most_chunks);
  chunks_.resize(std::max(chunks_.size(), count));
  std::atomic<std::size_t> used = 0;
  std::atomic<std::size_t> taken = 0;
  // Each task takes the next stretch only if it will bin it, so those binned are the leading ones.
  pool_.for_each(count, [&](std::size_t, int) {
    if (used > chunk_budget) return;
    const std::size_t index = taken++;
    chunks_[index].resolve(inputs, stretches[index]);
    kernels_.bin(chunks_[index]);
    used += chunks_[index].bytes();
  });
  return std::span(chunks_).first(taken);
}

void PassRunner::draw(std::span<const Chunk> chunks, const Attachments& attachments) {
  const Size size = attachments.size;
  HeldTarget& color = attachments.color;
  HeldTarget& depth = attachments.depth;
  PlaneSet used;
  for (const Chunk& chunk : chunks) used |= chunk.planes;
  const PlaneSet& cleared = attachments.cleared;
  const Paste load{.source = {color.views().color, depth.views().depth, depth.views().stencil},
                   .planes = {used.color && !cleared.color, used.depth && !cleared.depth,
                              used.stencil && !cleared.stencil}};

  // A fresh plane gets all its pixels. Any other changes only where the pass draws.
  Box tiles = touched_tiles(chunks);
  if (tiles.empty()) return;
  const auto stored = [&](auto& plane, bool stores) {
    if (stores && plane.is_fresh) tiles = {0, 0, tile_columns(size), tile_rows(size)};
    return stores ? &plane.room(size) : nullptr;
  };
  Image* colors = stored(color.color, used.color);
  DepthImage* depths = stored(depth.depth, used.depth && attachments.keeps_depth);
  StencilImage* stencils = stored(depth.stencil, used.stencil && attachments.keeps_depth);

  pool_.for_each(Size{tiles.width(), tiles.height()}.area(), [&](std::size_t index, int worker) {
    std::unique_ptr<Workspace>& workspace = workspaces_[worker];
    if (!workspace) workspace = make_workspace();
    Tile& tile = workspace->tile;
    tile.box = tile_box(size, tiles.left + static_cast<int>(index) % tiles.width(),
                        tiles.top + static_cast<int>(index) / tiles.width());
    kernels_.load(tile, load);
    kernels_.draw(chunks, *workspace);
    if (colors != nullptr) kernels_.store(tile, *colors);
    if (depths != nullptr) tile.store(*depths);
    if (stencils != nullptr) tile.store(*stencils);
  });

  color.color.is_fresh &= colors == nullptr;
  depth.depth.is_fresh &= depths == nullptr;
  depth.stencil.is_fresh &= stencils == nullptr;
  if (colors != nullptr) {
    color.changed = unite(color.changed, unite(tile_box(size, tiles.left, tiles.top),
                                               tile_box(size, tiles.right - 1, tiles.bottom - 1)));
  }
}

}  // namespace touchstone::software
