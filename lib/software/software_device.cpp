#include "touchstone/software_device.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "core/float_environment.hpp"
#include "core/letter_case.hpp"
#include "software/device_threads.hpp"
#include "software/empty_frame.hpp"
#include "software/pass_runner.hpp"
#include "touchstone/looks.hpp"

namespace touchstone {
namespace software {
namespace {

SimdTarget find_target(std::string_view wanted) {
  const std::vector<SimdTarget>& targets = supported_simd_targets();
  if (wanted.empty()) return targets.front();
  const auto found = std::ranges::find_if(
      targets, [&](SimdTarget target) { return same_in_any_case(wanted, name(target)); });
  if (found == targets.end()) {
    throw Error(fmt::format("SIMD target: expected one that this CPU has ({}), found \"{}\"",
                            fmt::join(simd_targets(), ", "), wanted));
  }
  return *found;
}

// For each depth target, the last pass that draws to it or reads it.
std::unordered_map<const Texture*, const FramePass*> last_depth_uses(const Frame& frame) {
  std::unordered_map<const Texture*, const FramePass*> uses;
  uses[frame.main_pass().depth.get()] = frame.passes().data();
  for (const FramePass& pass : frame.passes().subspan(1)) {
    uses[pass.pass.depth.get()] = &pass;
    for (const Command& command : pass.commands) {
      for_each_texture(command, [&](const TextureRef& texture) {
        if (texture->kind() == TextureKind::depth_target) uses[texture.get()] = &pass;
      });
    }
  }
  return uses;
}

// Hands over a plane's pixels, which are its `image`.
template <typename Pixel>
BasicImage<Pixel> take(HeldPlane& plane, BasicImage<Pixel>& image) {
  plane.write_out();
  plane.is_fresh = true;
  return std::exchange(image, {});
}

class SoftwareDevice final : public Device {
 public:
  explicit SoftwareDevice(const SoftwareOptions& options)
      : simd_(find_target(options.simd)),
        keep_depth_(options.keep_depth),
        looks_({.keep_depth = options.keep_depth, .threads = options.threads}),
        runner_(simd_, options.threads) {}

  [[nodiscard]] DeviceInfo info() const override {
    return {.kind = DeviceKind::software, .name = std::string(name(simd_))};
  }

  void render_into(const Frame& given, Rendering& rendering) override {
    PlainFrame plain = looks_.apply(given);
    const Frame& frame = plain.frame;
    const FloatEnvironment environment;
    rendered_.reset_for(frame);
    runner_.begin_frame();
    HeldPlane& color = rendered_[frame.main_pass().color]->values;
    HeldPlane& depth = rendered_[frame.main_pass().depth]->values;
    color.colors = std::move(rendering.image);
    if (keep_depth_) depth.depths = std::move(rendering.depth);

    const auto last_uses = last_depth_uses(frame);
    for (const FramePass& pass : frame.passes()) {
      const TextureRef& target = pass.pass.depth;
      runner_.run(pass, rendered_,
                  last_uses.at(target.get()) != &pass ||
                      (keep_depth_ && target == frame.main_pass().depth));
    }

    rendering.image = take(color, color.colors);
    rendering.depth = keep_depth_ ? take(depth, depth.depths) : DepthImage();
    rendering.dropped = runner_.counts().dropped;
    rendering.warnings = std::move(plain.warnings);
    if (auto warning = empty_frame_warning(frame, runner_.fates())) {
      rendering.warnings.push_back(std::move(*warning));
    }
  }

  DrawCounts go_on(const Frame& frame) override {
    if (!is_plain(frame)) throw Error("go_on: expected the reference look, without shaders");
    const FloatEnvironment environment;
    held_.drop_unreachable();
    runner_.begin_frame();
    for (const FramePass& pass : frame.passes()) runner_.run(pass, held_, true);
    return runner_.counts();
  }

  TargetContents read(const TextureRef& target, const std::optional<Rect>& rect) override {
    const FloatEnvironment environment;
    const Box box = pixels_to_read(target, rect);
    held_.drop_unreachable();
    return runner_.read(*held_[target], box);
  }

  ThreadPool& threads() { return runner_.threads(); }

 private:
  SimdTarget simd_;
  bool keep_depth_;
  Looks looks_;
  PassRunner runner_;
  HeldTargets rendered_;  // By render_into(), which keeps them only for their memory.
  HeldTargets held_;      // By go_on().
};

}  // namespace

ThreadPool& threads_of(Device& device) { return static_cast<SoftwareDevice&>(device).threads(); }

}  // namespace software

std::unique_ptr<Device> make_software_device(const SoftwareOptions& options) {
  return std::make_unique<software::SoftwareDevice>(options);
}

std::vector<std::string> simd_targets() {
  std::vector<std::string> names;
  for (const SimdTarget target : supported_simd_targets()) names.emplace_back(name(target));
  return names;
}

}  // namespace touchstone
