#include "vulkan/passes/frame_targets.hpp"

#include <utility>

#include "core/commands.hpp"

namespace touchstone::vulkan {
namespace {

ImageShape texture_shape(const Texture& target) {
  return {.format = output_format, .size = target.size(), .levels = target.level_count()};
}

bool same_but_for_levels(ImageShape a, const ImageShape& b) {
  a.levels = b.levels;
  return a == b;
}

}  // namespace

FrameTargets::FrameTargets(Recorder& recorder, ScreenPasses& screen, const Frame& frame,
                           const FrameFormats& formats, HeldTargets* held)
    : recorder_(recorder), screen_(screen), formats_(formats), held_(held) {
  for (const FramePass& each : frame.passes()) {
    if (each.pass.color != frame.main_pass().color) continue;
    of_scene_.insert({each.pass.color.get(), each.pass.depth.get()});
  }
}

bool FrameTargets::is_of_scene(const RenderPass& pass) const {
  return of_scene_.contains(first_target(pass).get());
}

ImageShape FrameTargets::shape(TextureKind kind, Size size, bool of_scene) const {
  const bool is_depth = kind == TextureKind::depth_target;
  if (!of_scene) return {is_depth ? formats_.other_depth : output_format, size};
  return {.format = is_depth ? formats_.scene.depth : formats_.scene.color,
          .size = formats_.scene_size,
          .samples = formats_.scene.samples};
}

TargetImage& FrameTargets::image(const TextureRef& target) { return entry(target).state; }

Attachments FrameTargets::attachments(const TextureRef& target) {
  const Entry& found = entry(target);
  if (target->kind() == TextureKind::depth_target) return {.depth = found.state.image};
  return {.color = found.state.image, .resolved = found.resolved};
}

Attachments FrameTargets::filled(const TextureRef& target) {
  const Attachments result = attachments(target);
  if (std::exchange(image(target).is_fresh, false)) {
    recorder_.begin_pass(result, InitialContents::cleared);
    recorder_.end_pass();
  }
  return result;
}

GpuImage& FrameTargets::texture(const TextureRef& target) {
  GpuImage& drawn = filled(target).single_sampled();
  Entry& found = entry(target);
  if (found.converted == nullptr && found.state.image->shape() != texture_shape(*target)) {
    found.converted = &recorder_.take_image(texture_shape(*target));
  }
  GpuImage& result = found.converted != nullptr ? *found.converted : drawn;
  if (std::exchange(found.state.has_changed, false)) {
    if (&result != &drawn) screen_.convert(drawn, result);
    screen_.make_box_mips(result);
  }
  return result;
}

void FrameTargets::commit() {
  for (const auto& [target, found] : entries_) *found.held = found.state;
}

FrameTargets::Entry& FrameTargets::entry(const TextureRef& target) {
  const auto [place, is_new] = entries_.try_emplace(target.get());
  Entry& found = place->second;
  if (!is_new) return found;

  ImageShape wanted = shape(target->kind(), target->size(), of_scene_.contains(target.get()));
  if (same_but_for_levels(wanted, texture_shape(*target))) wanted = texture_shape(*target);
  if (held_ != nullptr) {
    found.held = &held_->hold(target, wanted);
    found.state = *found.held;
    if (found.state.is_fresh) recorder_.initialize(*found.state.image);
    return found;
  }
  found.state.image = &recorder_.take_image(wanted);
  if (wanted.samples > 1 && target->kind() == TextureKind::color_target) {
    found.resolved = &recorder_.take_image({wanted.format, wanted.size});
  }
  return found;
}

}  // namespace touchstone::vulkan
