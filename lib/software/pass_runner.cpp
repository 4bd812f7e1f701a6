#include "software/pass_runner.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

namespace touchstone::software {
namespace {

// A pass whose chunks would take more is binned and drawn in several rounds.
constexpr std::size_t chunk_budget = std::size_t{128} << 20;
constexpr std::size_t most_chunks = 1024;

// The tiles that hold `pixels`, by their columns and rows.
Box tiles_of(const Box& pixels) {
  return {pixels.left / tile_width, pixels.top / tile_height, (pixels.right - 1) / tile_width + 1,
          (pixels.bottom - 1) / tile_height + 1};
}

}  // namespace

PassRunner::PassRunner(SimdTarget simd, int threads)
    : simd_(simd), kernels_(kernels_for(simd)), pool_(threads), workspaces_(pool_.threads()) {}

void PassRunner::begin_frame() {
  textures_.begin_frame();
  dropped_ = 0;
  for (const auto& workspace : workspaces_) {
    if (!workspace) continue;
    workspace->fates = {};
    workspace->passed = 0;
  }
}

void PassRunner::run(const FramePass& pass, HeldTargets& targets, bool keeps_depth) {
  if (pass.commands.empty()) return;
  const Attachments attachments(pass, targets);
  const PassInputs inputs{pass.commands, attachments, simd_, targets, textures_};
  const std::vector<Stretch> stretches = split_into_stretches(pass.commands, pool_.threads());
  for (std::size_t done = 0; done < stretches.size();) {
    const std::span<const Chunk> chunks = bin(inputs, std::span(stretches).subspan(done));
    done += chunks.size();
    draw(chunks, attachments, (pass.pass.depth && keeps_depth) || done < stretches.size());
    for (const Chunk& chunk : chunks) dropped_ += chunk.dropped;
  }
}

TargetContents PassRunner::read(HeldTarget& target, const Box& pixels) const {
  const Size size{pixels.width(), pixels.height()};
  const TexelView values = target.values.view();
  const TexelFormat format = values.layout.format;
  const auto read_image = [&]<typename Pixel>(const TexelView& from, BasicImage<Pixel>& image) {
    image = BasicImage<Pixel>::uninitialized(size);
    kernels_.read(from, pixels, image.pixels().data());
  };
  TargetContents contents;
  if (is_8_bit(format)) {
    read_image(values, contents.color);
  } else if (is_color(format)) {
    std::vector<std::uint32_t> words(size.area() * texel_words(format));
    kernels_.read(values, pixels, words.data());
    contents.texels = {format, size, std::move(words)};
  } else {
    read_image(values, contents.depth);
    read_image(target.stencil.view(), contents.stencil);
  }
  return contents;
}

DrawCounts PassRunner::counts() const {
  DrawCounts total{.dropped = dropped_};
  for (const auto& workspace : workspaces_) {
    if (workspace) total.passed += workspace->passed;
  }
  return total;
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

void PassRunner::draw(std::span<const Chunk> chunks, const Attachments& attachments,
                      bool keeps_depth) {
  const Size size = attachments.size();
  AttachmentSet changes;
  Box pixels;
  for (const Chunk& chunk : chunks) {
    changes |= chunk.changes;
    pixels = unite(pixels, chunk.touched);
  }
  if (pixels.empty()) return;

  std::array<std::optional<Paste>, attachment_count> loads;
  std::array<HeldPlane*, attachment_count> stores{};
  AttachmentSet fresh;
  for (std::size_t i = 0; i < attachment_count; ++i) {
    HeldPlane* plane = attachments[i];
    if (plane == nullptr) continue;
    loads[i] = Paste::of(*plane, i);
    if (!changes[i] || (i >= depth_attachment && !keeps_depth)) continue;
    stores[i] = plane;
    plane->room();
    fresh[i] = plane->is_fresh;
    if (plane->is_fresh) plane->fills.clear();
    plane->fills.resize(Size{tile_columns(size), tile_rows(size)}.area());
  }
  // A fresh plane gets all its pixels. Any other changes only where the pass draws.
  if (fresh.any()) pixels = clip_box(size);
  if ((changes & attachments_of({.color = true})).any()) attachments.will_change(pixels);

  const Box tiles = tiles_of(pixels);
  pool_.for_each(Size{tiles.width(), tiles.height()}.area(), [&](std::size_t index, int worker) {
    const int column = tiles.left + static_cast<int>(index) % tiles.width();
    const int row = tiles.top + static_cast<int>(index) / tiles.width();
    const auto reaches = [&](const Chunk& chunk) {
      return column >= chunk.bands[row].first_column && column <= chunk.bands[row].last_column;
    };
    if (fresh.none() && std::ranges::none_of(chunks, reaches)) return;
    std::unique_ptr<Workspace>& workspace = workspaces_[worker];
    if (!workspace) workspace = make_workspace();
    Tile& tile = workspace->tile;
    tile.box = tile_box(size, column, row);
    tile.arrange(attachments);
    tile.part = intersect(tile.box, pixels);
    tile.is_changed = fresh;
    for (const std::optional<Paste>& load : loads) {
      if (load) tile.put_off(*load);
    }
    kernels_.draw(chunks, *workspace);
    for (std::size_t i = 0; i < attachment_count; ++i) {
      if (stores[i] != nullptr && tile.is_changed[i]) kernels_.store(tile, i, *stores[i]);
    }
  });
  for (HeldPlane* plane : stores) {
    if (plane != nullptr) plane->is_fresh = false;
  }
}

}  // namespace touchstone::software
