#include "touchstone/software_device.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cstring>

#include "core/float_environment.hpp"
#include "core/letter_case.hpp"
#include "core/thread_pool.hpp"
#include "software/empty_frame.hpp"
#include "software/kernels.hpp"
#include "touchstone/enhancements.hpp"

namespace touchstone {
namespace software {
namespace {

// A frame whose chunks would take more is drawn in several passes.
constexpr std::size_t chunk_budget = std::size_t{128} << 20;
constexpr std::size_t most_chunks = 1024;

SimdTarget find_target(std::string_view wanted) {
  const std::vector<SimdTarget>& targets = supported_simd_targets();
  if (wanted.empty()) return targets.front();
  const auto found = std::ranges::find_if(
      targets, [&](SimdTarget target) { return same_in_any_case(wanted, name(target)); });
  if (found == targets.end()) {
    throw Error(fmt::format("SIMD target: expected one that this CPU has ({}), found \"{}\"",
                            fmt::join(simd_targets(), ", "), wanted));
  }
  return *found;
}

template <typename Pixel>
void resize(BasicImage<Pixel>& image, Size size) {
  if (image.size() != size) image = BasicImage<Pixel>::uninitialized(size);
}

template <typename Pixel>
void copy_in(const BasicImage<Pixel>& image, const Tile& tile, Tile::Plane& plane) {
  const Box& box = tile.box;
  for (int y = box.top; y < box.bottom; ++y) {
    std::memcpy(&plane[tile.index(box.left, y)], &image.at(box.left, y),
                box.width() * sizeof(Pixel));
  }
}

void copy_out(const Tile& tile, DepthImage& depth) {
  const Box& box = tile.box;
  for (int y = box.top; y < box.bottom; ++y) {
    std::memcpy(&depth.at(box.left, y), &tile.depth[tile.index(box.left, y)],
                box.width() * sizeof(float));
  }
}

class SoftwareDevice final : public Device {
 public:
  explicit SoftwareDevice(const SoftwareOptions& options)
      : target_(find_target(options.simd)),
        kernels_(kernels_for(target_)),
        keep_depth_(options.keep_depth),
        pool_(options.threads),
        workspaces_(pool_.threads()) {}

  [[nodiscard]] DeviceInfo info() const override {
    return {.kind = DeviceKind::software, .name = std::string(name(target_))};
  }

  void render_into(const Frame& frame, Rendering& rendering) override {
    if (needs_other_look(frame)) {
      throw Error("the software device draws the reference look only; use the Vulkan device");
    }
    const FloatEnvironment environment;
    resize(rendering.image, frame.size());
    rendering.dropped = 0;
    rendering.warnings.clear();
    textures_.begin_frame();
    for (const auto& workspace : workspaces_) {
      if (workspace) workspace->tally = {};
    }

    const std::vector<Stretch> stretches = split_into_stretches(frame, pool_.threads());
    for (std::size_t done = 0; done < stretches.size();) {
      const std::span<const Chunk> chunks = bin(frame, std::span(stretches).subspan(done));
      const Pass pass{.first = done == 0, .last = done + chunks.size() == stretches.size()};
      draw(chunks, pass, rendering);
      for (const Chunk& chunk : chunks) rendering.dropped += chunk.dropped;
      done += chunks.size();
    }
    if (!keep_depth_) rendering.depth = {};
    if (auto warning = empty_frame_warning(frame, tally())) {
      rendering.warnings.push_back(std::move(*warning));
    }
  }

 private:
  struct Pass {
    bool first;
    bool last;
  };

  // Bins the leading stretches, as many as the budget allows and at least one.
  std::span<const Chunk> bin(const Frame& frame, std::span<const Stretch> stretches) {
    std::size_t held = 0;
    for (const Chunk& chunk : chunks_) held += chunk.bytes();
    if (held > chunk_budget) chunks_.clear();

    const std::size_t count = std::min(stretches.size(), most_chunks);
    chunks_.resize(std::max(chunks_.size(), count));
    std::atomic<std::size_t> used = 0;
    std::atomic<std::size_t> taken = 0;
    // Each task takes the next stretch only if it will bin it, so those binned are the leading
    // ones.
    pool_.for_each(count, [&](std::size_t, int) {
      if (used > chunk_budget) return;
      const std::size_t index = taken++;
      chunks_[index].resolve(frame, stretches[index], textures_);
      kernels_.bin(chunks_[index]);
      used += chunks_[index].bytes();
    });
    return std::span(chunks_).first(taken);
  }

  void draw(std::span<const Chunk> chunks, Pass pass, Rendering& rendering) {
    const Size size = rendering.image.size();
    const bool stores_depth = keep_depth_ || !pass.last;
    if (stores_depth) resize(rendering.depth, size);
    const int columns = tile_columns(size);
    const int tiles = columns * tile_rows(size);
    pool_.for_each(tiles, [&](std::size_t index, int worker) {
      std::unique_ptr<Workspace>& workspace = workspaces_[worker];
      if (!workspace) workspace = make_workspace();
      Tile& tile = workspace->tile;
      tile.box =
          tile_box(size, static_cast<int>(index) % columns, static_cast<int>(index) / columns);
      if (pass.first) {
        kernels_.clear(tile, {.color = opaque_black, .depth = 0.0F}, tile.box);
      } else {
        copy_in(rendering.image, tile, tile.color);
        copy_in(rendering.depth, tile, tile.depth);
      }
      kernels_.draw(chunks, *workspace);
      kernels_.store(tile, rendering.image);
      if (stores_depth) copy_out(tile, rendering.depth);
    });
  }

  [[nodiscard]] Tally tally() const {
    Tally total;
    for (const auto& workspace : workspaces_) {
      if (!workspace) continue;
      total.wrote |= workspace->tally.wrote;
      total.rejected_by_depth |= workspace->tally.rejected_by_depth;
      total.rejected_by_alpha |= workspace->tally.rejected_by_alpha;
      total.masked |= workspace->tally.masked;
    }
    return total;
  }

  SimdTarget target_;
  Kernels kernels_;
  bool keep_depth_;
  ThreadPool pool_;
  std::vector<std::unique_ptr<Workspace>> workspaces_;
  std::vector<Chunk> chunks_;
  TextureCache textures_;
};

}  // namespace
}  // namespace software

std::unique_ptr<Device> make_software_device(const SoftwareOptions& options) {
  return std::make_unique<software::SoftwareDevice>(options);
}

std::vector<std::string> simd_targets() {
  std::vector<std::string> names;
  for (const SimdTarget target : supported_simd_targets()) names.emplace_back(name(target));
  return names;
}

}  // namespace touchstone
