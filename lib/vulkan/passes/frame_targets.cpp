#include "vulkan/passes/frame_targets.hpp"

#include <bit>
#include <utility>

#include "program/textures/texel_value.hpp"
#include "vulkan/passes/copies.hpp"
#include "vulkan/passes/texture_store.hpp"

namespace touchstone::vulkan {

VkClearColorValue clear_color(const Clear& clear, TexelFormat format) {
  return std::bit_cast<VkClearColorValue>(
      program::decode_texel(format, program::clear_texel(clear, format)));
}

FrameTargets::FrameTargets(Recorder& recorder, HeldTargets* held, bool with_stencil)
    : recorder_(recorder), held_(held), with_stencil_(with_stencil) {}

VkFormat FrameTargets::format(TexelFormat of) const {
  return with_stencil_ && !is_color(of) ? depth_stencil_format : format_of(of);
}

GpuImage& FrameTargets::drawn_to(const TextureRef& target, ClearValues& opening,
                                 std::size_t location) {
  TargetImage& state = entry(target).state;
  state.has_changed = true;
  for (auto& [texture, stack] : stacks_) stack.has_changed |= stack.parts.contains(target.get());
  if (!std::exchange(state.is_fresh, false)) return *state.image;
  if (target->kind() == TextureKind::depth_target) {
    opening.depth = 0.F;
    opening.stencil = 0;
  } else {
    opening.colors.at(location) = clear_color({.color = opaque_black}, target->format());
  }
  return *state.image;
}

GpuImage& FrameTargets::filled(const TextureRef& target) {
  const TargetImage& state = entry(target).state;
  if (state.is_fresh) {
    ClearValues opening;
    GpuImage& image = drawn_to(target, opening);
    for (int layer = 0; layer < image.sample_layers(); ++layer) {
      recorder_.begin_pass(Attachments::of(image, layer), opening);
      recorder_.end_pass();
    }
  }
  return *state.image;
}

GpuImage& FrameTargets::texture(const TextureRef& target) {
  if (target->kind() == TextureKind::stack) return gathered(target);
  GpuImage& image = filled(target);
  if (std::exchange(entry(target).state.has_changed, false)) make_box_mips(recorder_, image);
  return image;
}

void FrameTargets::commit() {
  for (const auto& [target, found] : entries_) *found.held = found.state;
}

FrameTargets::Entry& FrameTargets::entry(const TextureRef& target) {
  const auto [place, is_new] = entries_.try_emplace(target.get());
  Entry& found = place->second;
  if (!is_new) return found;

  const ImageShape shape{.format = format(target->format()),
                         .size = target->size(),
                         .levels = target->level_count(),
                         .samples = target->samples()};
  if (held_ == nullptr) {
    found.state.image = &recorder_.take_image(shape);
    return found;
  }
  found.held = &held_->hold(target, shape);
  found.state = *found.held;
  if (found.state.is_fresh) recorder_.initialize(*found.state.image);
  return found;
}

// A target may be a part of several stacks, so each stack has a copy of its parts.
GpuImage& FrameTargets::gathered(const TextureRef& stack) {
  Stack& found = stacks_[stack.get()];
  if (!found.has_changed) return *found.image;
  if (found.image == nullptr) {
    found.image = &recorder_.take_image(texture_shape(*stack, format(stack->format())));
  }
  for_each_part(stack, [&](const TextureRef& part) {
    if (part->is_target()) filled(part);
    found.parts.insert(part.get());
  });
  VkCommandBuffer commands = recorder_.after_barrier();
  const TextureParts& parts = stack->parts();
  for (int level = 0; level < std::ssize(parts); ++level) {
    for (int layer = 0; layer < std::ssize(parts[level]); ++layer) {
      const TextureRef& part = parts[level][layer];
      const ImagePart place = found.image->part(layer, level);
      if (part->is_target()) {
        copy_part(recorder_.gpu(), commands, filled(part), *found.image, place);
      } else {
        upload_part(recorder_, commands, *part, clip_box(part->size()), *found.image, place);
      }
    }
  }
  found.has_changed = false;
  return *found.image;
}

}  // namespace touchstone::vulkan
