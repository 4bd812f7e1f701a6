#include "vulkan/passes/pass_runner.hpp"

#include <algorithm>
#include <utility>

#include "vulkan/passes/copies.hpp"

namespace touchstone::vulkan {
namespace {

template <typename Holds>
bool any_draw(std::span<const Command> commands, const Holds& holds) {
  return std::ranges::any_of(commands, [&](const Command& command) {
    const auto* draw = std::get_if<Draw>(&command);
    return draw != nullptr && holds(draw->state);
  });
}

bool tests_depth(std::span<const Command> commands) {
  return any_draw(commands, [](const State& state) { return state.depth_test != Compare::always; });
}

bool sets_any(const ClearValues& clear) {
  return clear.depth ||
         std::ranges::any_of(clear.colors, [](const auto& color) { return color.has_value(); });
}

}  // namespace

bool tests_stencil(std::span<const Command> commands) {
  return any_draw(commands, [](const State& state) { return state.stencil || state.stencil_back; });
}

PassRunner::PassRunner(Recorder& recorder, GpuPrograms& programs, const Geometry& geometry,
                       const TextureStore& textures, FrameTargets& targets)
    : recorder_(recorder),
      programs_(programs),
      geometry_(geometry),
      textures_(textures),
      targets_(targets) {}

void PassRunner::run(const FramePass& pass) {
  if (pass.commands.empty()) return;
  const auto& [name, color, depth, more_colors] = pass.pass;
  attachments_ = {};
  if (color) attachments_.colors[0] = &targets_.drawn_to(color, opening_);
  for (std::size_t i = 1; i <= more_colors.size(); ++i) {
    if (!more_colors[i - 1]) continue;
    attachments_.colors.at(i) = &targets_.drawn_to(more_colors[i - 1], opening_, i);
  }
  if (depth) {
    attachments_.depth = &targets_.drawn_to(depth, opening_);
  } else if (tests_depth(pass.commands) || tests_stencil(pass.commands)) {
    attachments_.depth = &recorder_.take_image({.format = targets_.format(TexelFormat::depth32f),
                                                .size = pass.size,
                                                .samples = color->samples()});
    opening_.depth = 0.F;
    opening_.stencil = 0;
  }

  // Copies cannot be made within a render pass, so each ends one.
  std::size_t undrawn = 0;
  for (std::size_t i = 0; i < pass.commands.size(); ++i) {
    const auto* each = std::get_if<Copy>(&pass.commands[i]);
    if (each == nullptr) continue;
    if (i == 0 && copied_planes(*each).color &&
        copied_pixels(*each, pass.size).box == clip_box(pass.size)) {
      opening_.colors[0].reset();
    }
    draw(pass, std::exchange(undrawn, i + 1), i);
    copy(*each);
  }
  draw(pass, undrawn, pass.commands.size());
  if (!depth && attachments_.depth != nullptr) recorder_.give_back(*attachments_.depth);
}

void PassRunner::draw(const FramePass& pass, std::size_t first, std::size_t end) {
  if (first == end && !sets_any(opening_)) return;
  const FramePass part{pass.pass, pass.size, pass.first + first,
                       pass.commands.subspan(first, end - first)};
  const TextureFinder find = [&](const TextureRef& texture) {
    if (!texture) return TexturePlace{};
    const std::optional<TexturePlace> stored = textures_.find(texture);
    return stored ? *stored : TexturePlace{&targets_.texture(texture), 0};
  };
  const std::vector<PassOperation> operations =
      join_draws(part, geometry_.first_indices, {recorder_, programs_, find});
  draw_calls_ +=
      record_draws(recorder_, attachments_, std::exchange(opening_, {}), geometry_, operations);
}

void PassRunner::copy(const Copy& copy) {
  const CopiedPixels pixels = copied_pixels(copy, attachments_.size());
  if (pixels.box.empty()) return;
  const PlaneSet planes = copied_planes(copy);
  GpuImage& to = planes.color ? *attachments_.colors[0] : *attachments_.depth;
  if (copy.source->is_target()) {
    copy_pixels(recorder_, targets_.filled(copy.source), to, pixels, planes);
  } else {
    copy_pixels(recorder_, *copy.source, to, pixels, planes);
  }
}

}  // namespace touchstone::vulkan
