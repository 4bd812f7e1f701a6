// Follows one pixel by giving the device's kernels one primitive at a time, and reading what each
// stage leaves in the workspace.
#include "touchstone/history.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "core/edges.hpp"
#include "core/float_environment.hpp"
#include "software/kernels.hpp"

namespace touchstone {
namespace software {
namespace {

// The first fragment's levels, rounded as a pixel would be.
Rgba8 first_color(const FragmentColors& colors) {
  const auto step = [](std::int32_t level) {
    return static_cast<std::uint8_t>((static_cast<std::int16_t>(level) + one_step / 2) / one_step);
  };
  return {step(colors.red_blue[0]), step(colors.green_alpha[0]), step(colors.red_blue[0] >> 16),
          step(colors.green_alpha[0] >> 16)};
}

class Historian {
 public:
  Historian(const Frame& frame, int x, int y)
      : frame_(frame), pixel_{x, y, x + 1, y + 1}, work_(make_workspace()) {
    work_->tile.box = tile_box(frame.size(), x / tile_width, y / tile_height);
    kernels_.clear(work_->tile, {.color = opaque_black, .depth = 0.0F}, pixel_);
  }

  PixelValue run(const std::function<void(const PixelStep&)>& visit) {
    for (std::size_t index = 0; index < frame_.commands().size(); ++index) {
      const Command& command = frame_.commands()[index];
      if (const auto* draw = std::get_if<Draw>(&command)) {
        if (!reaches(draw->state.scissor)) continue;
        for (std::size_t primitive = 0; primitive < primitive_count(*draw); ++primitive) {
          if (const auto triangle = covering(*draw, primitive)) {
            visit(follow(*draw, {index, primitive}, *triangle));
          }
        }
      } else if (const auto* clear = std::get_if<Clear>(&command); clear && reaches(clear->rect)) {
        visit(follow(*clear, index));
      }
    }
    return {color(), depth()};
  }

 private:
  [[nodiscard]] int index() const { return work_->tile.index(pixel_.left, pixel_.top); }
  [[nodiscard]] Rgba8 color() const { return std::bit_cast<Rgba8>(work_->tile.color[index()]); }
  [[nodiscard]] float depth() const { return std::bit_cast<float>(work_->tile.depth[index()]); }

  [[nodiscard]] bool reaches(const std::optional<Rect>& rect) const {
    return clip_box(frame_.size(), rect).contains(pixel_.left, pixel_.top);
  }

  [[nodiscard]] std::optional<Triangle> covering(const Draw& draw, std::size_t primitive) const {
    const auto vertices = primitive_vertices(draw, primitive);
    const auto beside = [&](float Vertex::*axis, int pixel) {
      const auto [low, high] =
          std::minmax({draw.vertices[vertices[0]].*axis, draw.vertices[vertices[1]].*axis,
                       draw.vertices[vertices[2]].*axis});
      return low > static_cast<float>(pixel + 1) || high < static_cast<float>(pixel - 1);
    };
    if (beside(&Vertex::x, pixel_.left) || beside(&Vertex::y, pixel_.top)) return std::nullopt;
    for (const Triangle& triangle : assemble(draw, primitive)) {
      if (Edges(triangle, reference_subpixel_bits).covers(pixel_.left, pixel_.top)) return triangle;
    }
    return std::nullopt;
  }

  PixelStep follow(const Clear& clear, std::size_t command) {
    PixelStep step{.command = command,
                   .outcome = Outcome::cleared,
                   .stored_depth = depth(),
                   .before = color()};
    kernels_.clear(work_->tile, clear, pixel_);
    step.depth = depth();
    step.color = step.after = color();
    return step;
  }

  PixelStep follow(const Draw& draw, Cursor at, const Triangle& triangle) {
    PixelStep step{.command = at.command,
                   .primitive = at.primitive,
                   .stored_depth = depth(),
                   .before = color()};
    chunk_.resolve(frame_, {at, {at.command, at.primitive + 1}}, textures_);
    Pipeline& pipeline = chunk_.pipelines.front();
    pipeline.clip = pixel_;
    pipeline.observed = true;
    kernels_.bin(chunk_);
    work_->tally = {};
    kernels_.draw({&chunk_, 1}, *work_);

    const Fragments& fragments = work_->fragments;
    const Tally& tally = work_->tally;
    step.outcome = tally.rejected_by_alpha   ? Outcome::failed_alpha_test
                   : tally.rejected_by_depth ? Outcome::failed_depth_test
                                             : Outcome::written;
    step.depth = std::bit_cast<float>(fragments.depth[0]);
    if (draw.state.texture) step.texture = texel_read(0, triangle, &Corner::uv);
    if (draw.state.stage2) step.stage2 = texel_read(1, triangle, &Corner::uv2);
    step.color = first_color(fragments.color);
    step.after = color();
    return step;
  }

  // The kernels keep coordinates within one period of the texture, so they are worked out afresh.
  [[nodiscard]] TexelRead texel_read(int stage, const Triangle& triangle, Uv Corner::*uv) const {
    const FragmentSamples& samples = work_->fragments.samples[stage];
    TexelRead read{
        .level = chunk_.pipelines.front().samplers[stage].texture->level_at(samples.index[0]),
        .texel = first_color(samples.texel)};
    const Edges edges(triangle, reference_subpixel_bits);
    double total = 0;
    for (std::size_t k = 0; k < 3; ++k) {
      const double weight =
          static_cast<double>(edges.opposite[k].at(pixel_.left, pixel_.top)) * triangle[k].rhw;
      read.u += weight * (triangle[k].*uv).u;
      read.v += weight * (triangle[k].*uv).v;
      total += weight;
    }
    read.u /= total;
    read.v /= total;
    return read;
  }

  const Frame& frame_;
  Box pixel_;
  Kernels kernels_ = kernels_for(supported_simd_targets().front());
  std::unique_ptr<Workspace> work_;
  Chunk chunk_;
  TextureCache textures_{0};  // A few samples do not repay preparing a texture.
};

}  // namespace
}  // namespace software

PixelValue for_each_pixel_step(const Frame& frame, int x, int y,
                               const std::function<void(const PixelStep&)>& visit) {
  if (!clip_box(frame.size()).contains(x, y)) {
    throw Error(fmt::format("expected a pixel of the {}x{} frame, found ({}, {})",
                            frame.size().width, frame.size().height, x, y));
  }
  const FloatEnvironment environment;
  return software::Historian(frame, x, y).run(visit);
}

}  // namespace touchstone
