// Puts the passes of a look in order.
#include "touchstone/looks.hpp"

#include <algorithm>
#include <utility>

#include "core/float_environment.hpp"
#include "looks/checks.hpp"
#include "looks/reflection.hpp"
#include "looks/scene_passes.hpp"

namespace touchstone {
namespace looks {
namespace {

// The indices of those that run, in their order.
std::vector<std::size_t> effects_in(const LookContext& context, EffectStage stage) {
  const std::vector<PostEffect>& listed = context.user.effects;
  std::vector<std::size_t> running;
  for (std::size_t i = 0; i < listed.size(); ++i) {
    if (listed[i].enabled && listed[i].stage == stage && context.shaders.effects[i]) {
      running.push_back(i);
    }
  }
  std::ranges::stable_sort(running, {}, [&](std::size_t i) { return listed[i].order; });
  return running;
}

// The picture passes from target to target, each made from the one before. The last is the frame's
// own, so a look that needs no step draws straight into that.
class PictureSteps {
 public:
  PictureSteps(const LookContext& context, const Frame& frame, const LookSettings& settings)
      : context_(context),
        frame_(frame),
        settings_(settings),
        formats_(choose_formats(frame, settings)),
        screen_(context, formats_.channels),
        early_(effects_in(context, EffectStage::before_overlay)),
        late_(effects_in(context, EffectStage::after_overlay)),
        resolves_(formats_.samples > 1),
        finishes_(settings.bloom || is_float(formats_.color) ||
                  formats_.scene_size != frame.size()),
        spares_scene_(early_.empty() && !late_.empty() && !overlay_of(frame).empty()),
        widens_(formats_.finished != TexelFormat::rgba8),
        steps_left_(u32(resolves_) + u32(finishes_) + early_.size() + u32(spares_scene_) +
                    late_.size() + u32(widens_)) {}

  void add_all(const Surroundings& surroundings, bool keep_depth) {
    current_ = steps_left_ == 0
                   ? frame_.main_pass().color
                   : context_.targets.take(formats_.scene_size, formats_.color, formats_.samples);
    ScenePasses passes(context_, frame_, formats_, current_);
    passes.add_scene({.size = formats_.size,
                      .target_size = formats_.scene_size,
                      .settings = settings_,
                      .dither_levels = is_float(formats_.color) ? Float3{} : formats_.dither_levels,
                      .surroundings = &surroundings});
    if (resolves_) {
      const TextureRef from = step(formats_.scene_size, formats_.color);
      screen_.copy("resolve", from, current_);
    }
    if (finishes_) {
      const TextureRef from = step(formats_.size, formats_.finished);
      screen_.finish(from, current_, formats_, settings_);
    }
    scene_ = current_;
    add_effects(early_);
    if (spares_scene_) add_copy("scene without overlay");
    passes.add_overlay({.size = formats_.size,
                        .settings = settings_,
                        .dither_levels = formats_.dither_levels,
                        .surroundings = &surroundings,
                        .is_overlay = true},
                       current_);
    add_effects(late_);
    if (widens_) add_copy("to 8 bits");
    const TextureRef& depth = frame_.main_pass().depth;
    if (keep_depth && passes.stand_in(depth) != depth) {
      screen_.copy_depth(passes.stand_in(depth), depth);
    }
  }

  TextureRef add_ramp() {
    TextureRef shown = context_.targets.take(formats_.size, TexelFormat::rgba8);
    screen_.ramp(current_, shown, settings_.brightness);
    return shown;
  }

 private:
  // Moves on to the next target, and returns the one before. Effects take turns on two.
  TextureRef step(Size size, TexelFormat format) {
    TextureRef next =
        --steps_left_ == 0 ? frame_.main_pass().color : std::exchange(spare_, nullptr);
    if (!next) next = context_.targets.take(size, format);
    if (scene_ && current_ != scene_) spare_ = current_;
    return std::exchange(current_, next);
  }

  void add_copy(const std::string& name) {
    const TextureRef from = step(formats_.size, formats_.finished);
    screen_.copy(name, from, current_);
  }

  void add_effects(std::span<const std::size_t> effects) {
    for (const std::size_t index : effects) {
      const TextureRef from = step(formats_.size, formats_.finished);
      screen_.effect(index, from, scene_, current_);
    }
  }

  const LookContext& context_;
  const Frame& frame_;
  LookSettings settings_;
  FrameFormats formats_;
  ScreenPasses screen_;
  std::vector<std::size_t> early_;
  std::vector<std::size_t> late_;
  bool resolves_;
  bool finishes_;
  bool spares_scene_;  // The overlay would otherwise be drawn on what late effects read as `scene`.
  bool widens_;
  std::size_t steps_left_;

  TextureRef current_;
  TextureRef scene_;  // Finished, and before any effect.
  TextureRef spare_;
};

Surroundings draw_surroundings(const LookContext& context, const Frame& frame,
                               const LookSettings& settings) {
  const FrameEnhancements& given = enhancements_of(frame);
  Surroundings around{.lights = {given.lights, settings.linear_light},
                      .orthographic = given.view.fixed_divisor > 0};
  if (settings.reflections && !given.reflection.empty()) {
    around.reflection = draw_reflection(context, given.reflection, settings);
  }
  around.shadows = draw_shadow_atlas(context, frame, settings);
  return around;
}

}  // namespace
}  // namespace looks

struct Looks::Kept {
  explicit Kept(LookOptions given) : options(std::move(given)) {}

  LookOptions options;
  looks::ShaderLibrary library{options.cache};
  looks::TargetPool targets{};
  looks::Binder binder{};
  ThreadPool threads{options.threads};
};

Looks::Looks(LookOptions options) : kept_(std::make_unique<Kept>(std::move(options))) {}
Looks::Looks(Looks&& other) noexcept = default;
Looks& Looks::operator=(Looks&& other) noexcept = default;
Looks::~Looks() = default;

PlainFrame Looks::apply(const Frame& frame) {
  const FloatEnvironment environment;
  const LookOptions& options = kept_->options;
  kept_->targets.next_frame(frame);
  kept_->binder.next_frame();
  const FrameEnhancements& given = looks::enhancements_of(frame);
  const LookSettings settings = effective(given.settings);
  if (frame.enhancements()) looks::check_enhancements(frame);
  const bool has_shaders = options.user_shaders && given.shaders;
  const bool ramps = options.gamma_ramp && settings.brightness != 1;
  if (!has_shaders && !ramps && !needs_other_look(frame)) return {frame, frame.main_pass().color};

  static const UserShaders none;
  const UserShaders& user = has_shaders ? *given.shaders : none;
  const looks::ShaderSet shaders = kept_->library.compile(user);
  FrameBuilder builder = looks::plain_builder(frame.main_pass());
  const looks::LookContext context{builder,        kept_->targets, kept_->binder,
                                   kept_->threads, user,           shaders};
  looks::PictureSteps steps(context, frame, settings);
  steps.add_all(looks::draw_surroundings(context, frame, settings), options.keep_depth);
  TextureRef shown = ramps ? steps.add_ramp() : frame.main_pass().color;
  return {builder.finish(), std::move(shown), shaders.warnings};
}

bool is_plain(const Frame& frame) {
  return !needs_other_look(frame) && shaders_of(frame) == nullptr;
}

Frame plain_frame(const Frame& frame) {
  return is_plain(frame) ? frame : Looks().apply(frame).frame;
}

}  // namespace touchstone
