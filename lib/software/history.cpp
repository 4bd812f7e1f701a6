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
#include "software/program_run.hpp"
#include "touchstone/looks.hpp"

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

// With several samples, only whether it may.
bool covers(const Draw& draw, std::size_t primitive, const Box& pixel, int samples) {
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
  if (samples > 1) return assembled.count > 0;
  if (draw.primitive == Primitive::lines && !assembled.dropped) {
    LinePixels line = line_pixels(draw, primitive);
    line.trim(pixel);
    return !line.empty();
  }
  return std::ranges::any_of(assembled, [&](const Triangle& triangle) {
    return Edges(triangle, reference_subpixel_bits).covers(pixel.left, pixel.top);
  });
}

// The last step that rejected any sample.
Outcome outcome_of(const FragmentFates& fates) {
  if (fates.rejected_by_depth) return Outcome::failed_depth_test;
  if (fates.rejected_by_stencil) return Outcome::failed_stencil_test;
  if (fates.uncovered) return Outcome::uncovered;
  if (fates.rejected_by_alpha) return Outcome::failed_alpha_test;
  return fates.discarded ? Outcome::discarded : Outcome::written;
}

// Follows a pixel through one pass, from what its targets hold. It changes none of them.
class Historian {
 public:
  // The colors that it reports are those of the `followed` target, or else of the first.
  Historian(const FramePass& pass, const Texture* followed, HeldTargets& targets,
            TextureCache& textures, int x, int y)
      : first_command_(pass.first),
        attachments_(pass, targets),
        inputs_{pass.commands, attachments_, supported_simd_targets().front(), targets, textures},
        pixel_{x, y, x + 1, y + 1} {
    Tile& tile = work_->tile;
    tile.box = tile_box(pass.size, x / tile_width, y / tile_height);
    tile.arrange(attachments_);
    for (std::size_t i = 0; i < attachment_count; ++i) {
      if (attachments_[i] != nullptr) kernels_.paste(tile, Paste::of(*attachments_[i], i), pixel_);
      if (i < max_color_targets && color_target(pass.pass, i) == followed) followed_ = i;
    }
  }

  PixelValue run(const StepVisitor& report) {
    for (std::size_t index = 0; index < inputs_.commands.size(); ++index) {
      const auto fill = [&](const Box& box, Outcome outcome) {
        if (reaches(box)) report(follow_fill(index, outcome));
      };
      visit(
          inputs_.commands[index], [&](const Draw& draw) { follow_draw(draw, index, report); },
          [&](const Clear& clear) { fill(clip_box(size(), clear.rect), Outcome::cleared); },
          [&](const Copy& copy) { fill(copied_pixels(copy, size()).box, Outcome::copied); },
          [](const OverlayMark&) {}, [](const RenderPass&) { unreachable(); });
    }
    return {color(), depth()};
  }

 private:
  [[nodiscard]] Size size() const { return attachments_.size(); }

  // What an attachment now holds, resolved.
  [[nodiscard]] std::array<std::uint32_t, 4> texel(std::size_t attachment) const {
    const Tile& tile = work_->tile;
    const auto [planes, format] = tile.attachments[attachment];
    if (planes == nullptr) return starting_texel(format);
    std::array<std::int32_t, std::size_t{4} * max_samples> words{};
    for (std::size_t i = 0; i < texel_words(format) * tile.samples; ++i) {
      words[i] = planes[i][tile.index(pixel_.left, pixel_.top)];
    }
    std::array<std::uint32_t, 4> resolved{};
    kernels_.read({{format, {1, 1}, tile.samples}, words.data()}, {0, 0, 1, 1}, resolved.data());
    return resolved;
  }

  [[nodiscard]] TexelFormat format() const { return work_->tile.attachments[followed_].format; }
  [[nodiscard]] std::optional<std::array<double, 4>> value() const {
    if (format() == TexelFormat::rgba8) return std::nullopt;
    return channel_values(format(), texel(followed_));
  }
  [[nodiscard]] Rgba8 color() const {
    return is_8_bit(format()) ? std::bit_cast<Rgba8>(texel(followed_)[0])
                              : nearest_bytes(channel_values(format(), texel(followed_)));
  }
  [[nodiscard]] float depth() const { return std::bit_cast<float>(texel(depth_attachment)[0]); }
  [[nodiscard]] std::uint8_t stencil() const {
    return static_cast<std::uint8_t>(texel(stencil_attachment)[0]);
  }
  [[nodiscard]] bool reaches(const Box& box) const { return box.contains(pixel_.left, pixel_.top); }

  // Gives the kernels one primitive, clear or copy, and notes what it did to the pixel.
  PixelStep follow(Cursor at) {
    PixelStep step{.command = first_command_ + at.command,
                   .primitive = at.primitive,
                   .stored_depth = depth(),
                   .before = color(),
                   .stencil_before = stencil(),
                   .value_before = value()};
    chunk_.resolve(inputs_, {at, {at.command, at.primitive + 1}});
    Pipeline& pipeline = chunk_.pipelines.front();
    pipeline.clip = pixel_;
    pipeline.back_end = BackEnd::general;
    pipeline.observed = true;
    if (pipeline.shader) pipeline.shader->plan = Plan(pipeline, attachments_);
    kernels_.bin(chunk_);
    work_->fates = {};
    if (pipeline.shader) {
      follow_program(*pipeline.shader, step);
    } else {
      kernels_.draw({&chunk_, 1}, *work_);
      if (pipeline.state != nullptr) note_fixed_stages(*pipeline.state, step);
    }
    step.value_after = value();
    step.after = color();
    step.stencil_after = stencil();
    return step;
  }

  void note_fixed_stages(const State& state, PixelStep& step) const {
    step.outcome = outcome_of(work_->fates);
    step.passed_samples = step.outcome == Outcome::written ? 1 : 0;
    invariant(step.outcome != Outcome::written || work_->fates.wrote || work_->fates.masked);
    step.depth = std::bit_cast<float>(work_->fragments.depth[0]);
    if (state.texture) step.texture = work_->observed_reads[0];
    if (state.stage2) step.stage2 = work_->observed_reads[1];
    step.color = first_color(work_->fragments.color);
  }

  void follow_program(Shader& shader, PixelStep& step) {
    if (!work_->block) work_->block = std::make_shared<Block>(shader.simd);
    Block& block = *work_->block;
    block.observed = {};
    RunRecorder recorder(shader, {pixel_.left, pixel_.top});
    kernels_.draw({&chunk_, 1}, *work_);
    step.covered_samples = block.observed.covered;
    step.passed_samples = block.observed.passed;
    step.depth = block.observed.depth;
    step.outcome = step.passed_samples != 0 ? Outcome::written : outcome_of(work_->fates);
    if (!block.observed.shaded) return;
    step.color = recorder.color(block);
    step.program = recorder.describe(block);
  }

  PixelStep follow_fill(std::size_t command, Outcome outcome) {
    PixelStep step = follow({command, 0});
    step.outcome = outcome;
    step.depth = depth();
    step.color = step.after;
    return step;
  }

  void follow_draw(const Draw& draw, std::size_t command, const StepVisitor& report) {
    if (!reaches(clip_box(size(), draw.state.scissor))) return;
    for (std::size_t primitive = 0; primitive < primitive_count(draw); ++primitive) {
      if (!covers(draw, primitive, pixel_, attachments_.samples())) continue;
      const PixelStep step = follow({command, primitive});
      if (step.covered_samples != 0) report(step);
    }
  }

  std::size_t first_command_;
  std::size_t followed_ = 0;  // An attachment.
  Attachments attachments_;
  PassInputs inputs_;
  Box pixel_;
  Kernels kernels_ = kernels_for(inputs_.simd);
  std::unique_ptr<Workspace> work_ = make_workspace();
  Chunk chunk_;
};

}  // namespace
}  // namespace software

PixelValue for_each_pixel_step(const Frame& given, int x, int y,
                               const std::function<void(const PixelStep&)>& visit,
                               const TextureRef& target) {
  const Frame frame = plain_frame(given);
  const TextureRef& followed = target ? target : frame.main_pass().color;
  const auto draws_to_it = [&](const FramePass& each) {
    bool found = false;
    for_each_target(each.pass, [&](const TextureRef& one) { found |= one == followed; });
    return found;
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
    if (draws_to_it(pass))
      value = software::Historian(pass, followed.get(), targets, textures, x, y).run(visit);
    // Later passes may read any pixel of this one's.
    if (&pass != &passes.back()) runner.run(pass, targets, true);
  }
  return value;
}

}  // namespace touchstone
