#include "bounds/pass_plan.hpp"

#include <algorithm>
#include <utility>

#include "bounds/shape.hpp"
#include "core/commands.hpp"

namespace touchstone::bounds {
namespace {

void swap_red_and_blue(std::array<std::uint32_t, 3>& colors) {
  for (std::uint32_t& argb : colors) {
    Rgba8 color = from_argb(argb);
    std::swap(color.r, color.b);
    argb = to_argb(color);
  }
}

template <typename Planes>
const Planes* tile_of(const StoredTiles<Planes>& tiles, std::size_t index) {
  return tiles.empty() ? nullptr : tiles[index].get();
}

}  // namespace

// One tile's way through the pass.
class PassPlan::TileWork {
 public:
  TileWork(const PassPlan& plan, const GpuModel& gpu, FillRule rule, Tile& tile,
           const Observer& observer)
      : pass_(plan.pass_),
        sources_(plan.sources_),
        gpu_(gpu),
        outliner_(gpu.outliner(pass_.size, rule)),
        tile_(tile),
        observer_(observer) {}

  void start() {
    const std::size_t index = TileGrid(pass_.size).index_at(tile_.box.left, tile_.box.top);
    if (sources_.color) {
      const ColorPlanes* stored = tile_of(*sources_.color, index);
      tile_.fill_color(tile_.box, opaque_black);
      if (stored != nullptr) static_cast<ColorPlanes&>(tile_) = *stored;
    }
    if (!sources_.depth) return;
    if (const DepthPlanes* stored = tile_of(*sources_.depth, index)) {
      static_cast<DepthPlanes&>(tile_) = *stored;
    } else {
      clear_depths(tile_.box);
    }
  }

  void run(const StepGroup& group, std::uint64_t steps) {
    const auto announce = [&] {
      if (observer_.before_step) observer_.before_step(group[0]);
    };
    visit(
        pass_.commands[group.command - pass_.first],
        [&](const Draw& each) { draw(each, group, steps); },
        [&](const Clear& each) {
          announce();
          clear(each);
        },
        [&](const Copy& each) {
          announce();
          copy(each);
        },
        [](const OverlayMark&) { unreachable(); }, [](const RenderPass&) { unreachable(); });
  }

 private:
  void clear_depths(const Box& box) {
    tile_.fill_depth(box, cleared_depth(0, gpu_.profile));
    tile_.fill_stencil(box, 0);
  }

  void clear(const Clear& clear) {
    const Box box = intersect(tile_.box, clip_box(pass_.size, clear.rect));
    if (clear.color) tile_.fill_color(box, *clear.color);
    if (clear.depth) tile_.fill_depth(box, cleared_depth(*clear.depth, gpu_.profile));
    if (clear.stencil) tile_.fill_stencil(box, *clear.stencil);
  }

  void copy(const Copy& copy) {
    CopiedPixels pixels = copied_pixels(copy, pass_.size);
    pixels.box = intersect(pixels.box, tile_.box);
    const Texture& source = *copy.source;
    if (source.kind() == TextureKind::depth_target) return copy_depths(source, pixels);
    const TexelRanges* ranges = source.is_target() ? sources_.textures.at(&source).get() : nullptr;
    const Image& low = ranges != nullptr ? ranges->low[0] : source.levels()[0];
    const Image& high = ranges != nullptr ? ranges->high[0] : low;
    tile_.fill_color(pixels.box, opaque_black);
    for_each_pixel(pixels, [&](int slot, int x, int y) {
      tile_.low[slot] = low.at(x, y);
      tile_.high[slot] = high.at(x, y);
    });
  }

  void copy_depths(const Texture& source, const CopiedPixels& pixels) {
    const StoredTiles<DepthPlanes>& tiles = sources_.depths.at(&source);
    const TileGrid grid(source.size());
    // Depths tie only with those drawn at the same pixel of the same viewport.
    const bool keeps_keys = pixels.dx == 0 && pixels.dy == 0 && source.size() == pass_.size;
    clear_depths(pixels.box);
    for_each_pixel(pixels, [&](int slot, int x, int y) {
      const DepthPlanes* stored = tile_of(tiles, grid.index_at(x, y));
      if (stored == nullptr) return;
      const int from = slot_of(x, y);
      tile_.depth_low[slot] = stored->depth_low[from];
      tile_.depth_high[slot] = stored->depth_high[from];
      tile_.depth_key[slot] = keeps_keys ? stored->depth_key[from] : no_depth_key;
      tile_.stencil_low[slot] = stored->stencil_low[from];
      tile_.stencil_high[slot] = stored->stencil_high[from];
    });
  }

  // Calls visit(slot, x, y) with each pixel's place in the tile, and in the source.
  template <typename Visit>
  static void for_each_pixel(const CopiedPixels& pixels, Visit visit) {
    for (int y = pixels.box.top; y < pixels.box.bottom; ++y) {
      for (int x = pixels.box.left; x < pixels.box.right; ++x) {
        visit(slot_of(x, y), x + pixels.dx, y + pixels.dy);
      }
    }
  }

  // `Stage` is State or Stage2.
  template <typename Stage>
  [[nodiscard]] Sampler sampler_for(const Stage* stage) const {
    if (stage == nullptr || !stage->texture) return {gpu_.tolerances};
    const Texture& texture = *stage->texture;
    Sampler sampler{.tolerances = gpu_.tolerances,
                    .filter = {stage->filter, texture.level_count()},
                    .address = stage->address,
                    .border = stage->border};
    if (texture.is_target()) {
      const TexelRanges& ranges = *sources_.textures.at(&texture);
      sampler.levels = ranges.low;
      sampler.high_levels = ranges.high;
    } else {
      const Texels texels = gpu_.textures->texels_of(texture);
      sampler.levels = texels.levels;
      sampler.block_errors = texels.block_errors;
    }
    sampler.kind = kind_of(sampler);
    return sampler;
  }

  // False if the primitive cannot reach a wanted pixel of `clip`.
  bool set_up(Shape& shape, const Draw& draw, const Step& step, const Box& clip) {
    if (!wants_all_ && !tile_.wants_any(outliner_.rough_box(draw, step.primitive))) return false;
    const std::optional<Outline> outline = outliner_.outline(draw, step.primitive);
    if (!outline) return false;
    if (!tile_.depends_on_fill_rule) {
      tile_.depends_on_fill_rule = depends_on_fill_rule(*outline, clip);
    }
    if (!set_coverage(shape, *outline, clip, gpu_.profile)) return false;
    set_attributes(shape, *outline, draw, pass_.size, gpu_.profile);
    if (gpu_.deviation.swaps_vertex_red_and_blue) {
      swap_red_and_blue(shape.color);
      swap_red_and_blue(shape.specular);
    }
    shape.number = step.number;
    return true;
  }

  void draw(const Draw& draw, const StepGroup& group, std::uint64_t steps) {
    const State& state = draw.state;
    const DrawSetup setup{state, ResolvedState(state, pass_.pass.color != nullptr), gpu_.tolerances,
                          sampler_for(&state),
                          sampler_for(state.stage2 ? &*state.stage2 : nullptr)};
    const Box clip = intersect(tile_.box, clip_box(pass_.size, state.scissor));
    std::array<Shape, StepGroup::capacity> shapes;
    std::size_t count = 0;
    for_each_bit(steps, [&](int i) {
      const Step step = group[i];
      Shape& shape = shapes[count];
      if (!set_up(shape, draw, step, clip)) return;
      shape.depth_key = setup.resolved.uses_depth ? depth_key(draw, step.primitive) : no_depth_key;
      if (observer_.before_step) {
        observer_.before_step(step);
        gpu_.kernel.draw({&shape, 1}, setup, tile_);
      } else {
        ++count;
      }
    });
    gpu_.kernel.draw({shapes.data(), count}, setup, tile_);
  }

  const FramePass& pass_;
  const PassSources& sources_;
  const GpuModel& gpu_;
  Outliner outliner_;
  Tile& tile_;
  const Observer& observer_;
  bool wants_all_ = tile_.wanted.all();
};

PassPlan::PassPlan(const FramePass& pass, Bins bins, PassSources sources)
    : pass_(pass), bins_(std::move(bins)), sources_(std::move(sources)) {}

void PassPlan::work_out(const GpuModel& gpu, FillRule rule, Tile& tile,
                        const Observer& observer) const {
  TileWork work(*this, gpu, rule, tile, observer);
  work.start();
  std::optional<std::size_t> current;
  const auto move_on = [&](std::optional<std::size_t> next) {
    if (next == current || !observer.after_command) return;
    if (current) observer.after_command(*current);
    tile.touched = tile.covered = {};
    current = next;
  };
  bins_.for_each_reaching(tile.box, [&](const StepGroup& group, std::uint64_t steps) {
    move_on(group.command);
    work.run(group, steps);
  });
  move_on(std::nullopt);
}

}  // namespace touchstone::bounds
