#include "vulkan/user/device/effect_chain.hpp"

namespace touchstone::vulkan {
namespace {

struct EffectBlock {
  std::array<float, 2> size;
  float seconds;
  float unused;
  ShaderParameters parameters;
};

}  // namespace

EffectChain::EffectChain(Recorder& recorder, UserPrograms& user, const FrameFormats& formats,
                         GpuImage& scene)
    : recorder_(recorder),
      scene_(scene),
      seconds_(user.seconds()),
      // An opaque frame stays so, whatever arithmetic an effect does on all four channels.
      channels_(formats.has_alpha ? all_channels : all_channels & ~VK_COLOR_COMPONENT_A_BIT),
      early_(user.effects(EffectStage::before_overlay, scene.shape().format, channels_)),
      late_(user.effects(EffectStage::after_overlay, scene.shape().format, channels_)) {}

GpuImage& EffectChain::before_overlay(ScreenPasses& screen, bool has_overlay) {
  if (!early_.empty() || late_.empty() || !has_overlay) return run(early_, scene_);
  pair_[0] = &screen.copy(scene_, scene_.shape().format);
  return *pair_[0];
}

GpuImage& EffectChain::run(const std::vector<ActiveEffect>& effects, GpuImage& picture) {
  GpuImage* source = &picture;
  for (const ActiveEffect& effect : effects) {
    GpuImage*& target = pair_[source == pair_[0] ? 1 : 0];
    if (target == nullptr) target = &recorder_.take_image(scene_.shape());
    const EffectBlock block{as_floats(scene_.shape().size), seconds_, 0, effect.parameters};
    cover(recorder_, {target}, *effect.program,
          std::array{recorder_.sampled(source->slice(), Sampling::bilinear),
                     recorder_.sampled(scene_.slice(), Sampling::bilinear)},
          recorder_.stage_block(block), channels_);
    source = target;
  }
  return *source;
}

}  // namespace touchstone::vulkan
