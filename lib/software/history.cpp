// Follows one pixel by giving the device's kernels one primitive at a time, and reading what each
// stage leaves in the workspace.
#include "touchstone/history.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "core/edges.hpp"
#include "core/float_environment.hpp"
#include "core/line_pixels.hpp"
#include "software/pass_runner.hpp"

namespace touchstone {
namespace software {
namespace {

using StepVisitor = std::function<void(const PixelStep&)>;

// The first fragment's shades, rounded as a pixel would be.
Rgba8 first_color(const FragmentColors& colors) {
  const auto step = [](std::int32_t shade) {
    return static_cast<std::uint8_t>((static_cast<std::int16_t>(shade) + one_step / 2) / one_step);
  };
  return {step(colors.red_blue[0]), step(colors.green_alpha[0]), step(colors.red_blue[0] >> 16),
          step(colors.green_alpha[0] >> 16)};
}

bool covers(const Draw& draw, std::size_t primitive, const Box& pixel) {
  const auto vertices = primitive_vertices(draw, primitive);
  const float reach = 1 + std::max(draw.state.point_size, draw.state.line_width);
  const auto beside = [&](float Vertex::*axis, int center) {
    const auto [low, high] =
        std::minmax({draw.vertices[vertices[0]].*axis, draw.vertices[vertices[1]].*axis,
                     draw.vertices[vertices[2]].*axis});
    return low > static_cast<float>(center) + reach || high < static_cast<float>(center) - reach;
  };
  if (beside(&Vertex::x, pixel.left) || beside(&Vertex::y, pixel.top)) return false;
  const Assembled assembled = assemble(draw, primitive);
  if (draw.primitive == Primitive::lines && !assembled.dropped) {
    LinePixels line = line_pixels(draw, primitive);
    line.trim(pixel);
    return !line.empty();
  }
  return std::ranges::any_of(assembled, [&](const Triangle& triangle) {
    return Edges(triangle, reference_subpixel_bits).covers(pixel.left, pixel.top);
  });
}

// Follows a pixel through one pass, from what its targets hold. It changes none of them.
class Historian {
 public:
  Historian(const FramePass& pass, HeldTargets& targets, TextureCache& textures, int x, int y)
      : first_command_(pass.first),
        inputs_{pass.commands, pass.size, pass.pass.color != nullptr, targets, textures},
        pixel_{x, y, x + 1, y + 1} {
    const auto views = [&](const TextureRef& target) {
      return target ? targets[target]->views() : PlaneViews{};
    };
    const PlaneViews depth = views(pass.pass.depth);
    work_->tile.box = tile_box(pass.size, x / tile_width, y / tile_height);
    work_->tile.paste(
        {{views(pass.pass.color).color, depth.depth, depth.stencil}, {true, true, true}}, pixel_);
  }

  PixelValue run(const StepVisitor& report) {
    for (std::size_t index = 0; index < inputs_.commands.size(); ++index) {
      const auto fill = [&](const Box& box, Outcome outcome) {
        if (reaches(box)) report(follow_fill(index, outcome));
      };
      visit(
          inputs_.commands[index], [&](const Draw& draw) { follow_draw(draw, index, report); },
          [&](const Clear& clear) { fill(clip_box(inputs_.size, clear.rect), Outcome::cleared); },
          [&](const Copy& copy) { fill(copied_pixels(copy, inputs_.size).box, Outcome::copied); },
          [](const OverlayMark&) {}, [](const RenderPass&) { unreachable(); });
    }
    return {color(), depth()};
  }

 private:
  [[nodiscard]] int index() const { return work_->tile.index(pixel_.left, pixel_.top); }
  [[nodiscard]] Rgba8 color() const { return std::bit_cast<Rgba8>(work_->tile.color[index()]); }
  [[nodiscard]] float depth() const { return std::bit_cast<float>(work_->tile.depth[index()]); }
  [[nodiscard]] std::uint8_t stencil() const {
    return static_cast<std::uint8_t>(work_->tile.stencil[index()]);
  }
  [[nodiscard]] bool reaches(const Box& box) const { return box.contains(pixel_.left, pixel_.top); }

  // Gives the kernels one primitive, clear or copy, and notes what it did to the pixel.
  PixelStep follow(Cursor at) {
    PixelStep step{.command = first_command_ + at.command,
                   .primitive = at.primitive,
                   .stored_depth = depth(),
                   .before = color(),
                   .stencil_before = stencil()};
    chunk_.resolve(inputs_, {at, {at.command, at.primitive + 1}});
    Pipeline& pipeline = chunk_.pipelines.front();
    pipeline.clip = pixel_;
    pipeline.back_end = BackEnd::general;
    pipeline.observed = true;
    kernels_.bin(chunk_);
    work_->fates = {};
    kernels_.draw({&chunk_, 1}, *work_);
    step.after = color();
    step.stencil_after = stencil();
    return step;
  }

  PixelStep follow_fill(std::size_t command, Outcome outcome) {
    PixelStep step = follow({command, 0});
    step.outcome = outcome;
    step.depth = depth();
    step.color = step.after;
    return step;
  }

  void follow_draw(const Draw& draw, std::size_t command, const StepVisitor& report) {
    if (!reaches(clip_box(inputs_.size, draw.state.scissor))) return;
    for (std::size_t primitive = 0; primitive < primitive_count(draw); ++primitive) {
      if (!covers(draw, primitive, pixel_)) continue;
      PixelStep step = follow({command, primitive});
      const FragmentFates& fates = work_->fates;
      step.outcome = fates.rejected_by_alpha     ? Outcome::failed_alpha_test
                     : fates.rejected_by_stencil ? Outcome::failed_stencil_test
                     : fates.rejected_by_depth   ? Outcome::failed_depth_test
                                                 : Outcome::written;
      invariant(step.outcome != Outcome::written || fates.wrote || fates.masked);
      step.depth = std::bit_cast<float>(work_->fragments.depth[0]);
      if (draw.state.texture) step.texture = work_->observed_reads[0];
      if (draw.state.stage2) step.stage2 = work_->observed_reads[1];
      step.color = first_color(work_->fragments.color);
      report(step);
    }
  }

  std::size_t first_command_;
  PassInputs inputs_;
  Box pixel_;
  Kernels kernels_ = kernels_for(supported_simd_targets().front());
  std::unique_ptr<Workspace> work_ = make_workspace();
  Chunk chunk_;
};

}  // namespace
}  // namespace software

PixelValue for_each_pixel_step(const Frame& frame, int x, int y,
                               const std::function<void(const PixelStep&)>& visit,
                               const TextureRef& target) {
  const TextureRef& followed = target ? target : frame.main_pass().color;
  const auto draws_to_it = [&](const FramePass& each) {
    return each.pass.color == followed || each.pass.depth == followed;
  };
  std::span<const FramePass> passes = frame.passes();
  while (!passes.empty() && !draws_to_it(passes.back())) passes = passes.first(passes.size() - 1);
  if (passes.empty()) throw Error("expected a target that a pass of the frame draws to");
  if (const Size size = followed->size(); !clip_box(size).contains(x, y)) {
    throw Error(fmt::format("expected a pixel of the {}x{} {}, found ({}, {})", size.width,
                            size.height, target ? "target" : "frame", x, y));
  }

  const FloatEnvironment environment;
  software::HeldTargets targets;
  software::PassRunner runner(supported_simd_targets().front(), 0);
  // The few samples of one pixel do not repay preparing a texture.
  software::TextureCache unprepared(0);
  software::TextureCache& textures = passes.size() == 1 ? unprepared : runner.textures();
  PixelValue value;
  for (const FramePass& pass : passes) {
    if (draws_to_it(pass)) value = software::Historian(pass, targets, textures, x, y).run(visit);
    // Later passes may read any pixel of this one's.
    if (&pass != &passes.back()) runner.run(pass, targets, true);
  }
  return value;
}

}  // namespace touchstone
