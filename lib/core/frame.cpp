#include "touchstone/frame.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <unordered_set>
#include <utility>

#include "core/float_environment.hpp"
#include "core/primitives.hpp"
#include "core/size_check.hpp"
#include "touchstone/error.hpp"

namespace touchstone {
namespace {

void check_indices(const Draw& draw) {
  // Devices number a draw's vertices and triangles in 32 bits.
  constexpr std::size_t most = std::numeric_limits<std::int32_t>::max();
  const std::size_t count = std::max(draw.vertices.size(), corner_count(draw));
  if (count > most) {
    throw Error(fmt::format("expected at most {} vertices or indices, found {}", most, count));
  }
  if (!draw.indices) return;
  const auto* bad = std::ranges::find_if(
      *draw.indices, [size = draw.vertices.size()](std::uint32_t index) { return index >= size; });
  if (bad != draw.indices->end()) {
    throw Error(fmt::format("indices[{}]: expected an index below the vertex count, {}, found {}",
                            bad - draw.indices->begin(), draw.vertices.size(), *bad));
  }
}

void check_stage2(const Draw& draw) {
  if (!draw.uv2.empty() && draw.uv2.size() != draw.vertices.size()) {
    throw Error(fmt::format("stage2.uv: expected a pair for each of the {} vertices, found {}",
                            draw.vertices.size(), draw.uv2.size()));
  }
  if (!draw.state.stage2) return;
  const Stage2& stage = *draw.state.stage2;
  if (!stage.texture) throw Error("stage2.texture: expected a texture, found none");
  if (!std::isfinite(stage.tiling)) {
    throw Error(fmt::format("stage2.tiling: expected a finite number, found {}", stage.tiling));
  }
  if (!(stage.opacity >= 0 && stage.opacity <= 1)) {
    throw Error(fmt::format("stage2.opacity: expected 0 to 1, found {}", stage.opacity));
  }
}

void check_limit(std::string_view name, std::uint64_t total, std::uint64_t limit) {
  if (total > limit) {
    throw Error(fmt::format("the frame passes the limit `{}`: expected at most {}, found {}", name,
                            limit, total));
  }
}

}  // namespace

struct FrameBuilder::Contents {
  Size size;
  Limits limits;
  std::vector<Command> commands{};
  std::shared_ptr<const FrameEnhancements> enhancements{};
  std::unordered_set<const Texture*> textures{};
  std::uint64_t triangles = 0;
  std::uint64_t texel_bytes = 0;
  bool in_overlay = false;

  void check_room() const { check_limit("draws", commands.size() + 1, limits.draws); }

  // Null if it is none or already counted.
  [[nodiscard]] const Texture* if_new(const TextureRef& texture) const {
    return texture && !textures.contains(texture.get()) ? texture.get() : nullptr;
  }

  void count_textures(const State& state) {
    const Texture* first = if_new(state.texture);
    const Texture* second = state.stage2 ? if_new(state.stage2->texture) : nullptr;
    const auto added = {first, second == first ? nullptr : second};
    std::uint64_t total = texel_bytes;
    for (const Texture* texture : added) total += texture != nullptr ? texture->texel_bytes() : 0;
    check_limit("texel_bytes", total, limits.texel_bytes);
    if (total != texel_bytes) textures.insert(added);
    texel_bytes = total;
  }
};

FrameBuilder::FrameBuilder(Size size, const Limits& limits)
    : contents_(std::make_unique<Contents>(Contents{size, limits})) {
  check_size("frame size", size, limits);
}

FrameBuilder::FrameBuilder(FrameBuilder&& other) noexcept = default;
FrameBuilder& FrameBuilder::operator=(FrameBuilder&& other) noexcept = default;
FrameBuilder::~FrameBuilder() = default;

FrameBuilder& FrameBuilder::draw(Draw draw) {
  Contents& contents = *contents_;
  contents.check_room();
  const std::uint64_t triangles = contents.triangles + triangle_count(draw);
  check_limit("triangles", triangles, contents.limits.triangles);
  check_indices(draw);
  check_stage2(draw);
  if (contents.in_overlay && (draw.state.depth_test != Compare::always || draw.state.depth_write)) {
    throw Error("expected no depth_test or depth_write after the overlay mark");
  }
  contents.count_textures(draw.state);
  contents.triangles = triangles;
  contents.commands.emplace_back(std::move(draw));
  return *this;
}

FrameBuilder& FrameBuilder::clear(const Clear& clear) {
  const FloatEnvironment environment;
  contents_->check_room();
  Clear checked = clear;
  if (clear.depth) {
    if (contents_->in_overlay) throw Error("clear.depth: expected none after the overlay mark");
    if (!(*clear.depth >= 0 && *clear.depth <= 1)) {
      throw Error(fmt::format("clear.depth: expected 0 to 1, found {}", *clear.depth));
    }
    checked.depth = std::abs(*clear.depth);  // Never -0.
  }
  contents_->commands.emplace_back(checked);
  return *this;
}

FrameBuilder& FrameBuilder::begin_overlay() {
  contents_->check_room();
  if (contents_->in_overlay) throw Error("expected one overlay mark, found a second");
  contents_->commands.emplace_back(OverlayMark{});
  contents_->in_overlay = true;
  return *this;
}

FrameBuilder& FrameBuilder::picture(TextureRef texture, Rect place, Rgba8 tint) {
  const FloatEnvironment environment;
  const auto corner = [&](float u, float v) {
    return Vertex{.x = static_cast<float>(place.x - 0.5 + double{u} * place.width),
                  .y = static_cast<float>(place.y - 0.5 + double{v} * place.height),
                  .color = to_argb(tint),
                  .u = u,
                  .v = v};
  };
  return draw(
      {.primitive = Primitive::fan,
       .state = {.texture = std::move(texture), .address = {Address::clamp}, .blend = blend::alpha},
       .vertices = {corner(0, 0), corner(1, 0), corner(1, 1), corner(0, 1)}});
}

FrameBuilder& FrameBuilder::enhance(std::shared_ptr<const FrameEnhancements> enhancements) {
  contents_->enhancements = std::move(enhancements);
  return *this;
}

Size FrameBuilder::size() const { return contents_->size; }

Frame FrameBuilder::finish() {
  Contents contents = std::exchange(*contents_, Contents{contents_->size, contents_->limits});
  Frame frame;
  frame.size_ = contents.size;
  frame.commands_ = std::move(contents.commands);
  frame.enhancements_ = std::move(contents.enhancements);
  return frame;
}

}  // namespace touchstone
