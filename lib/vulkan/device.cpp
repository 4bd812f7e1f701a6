#include "vulkan/device.hpp"

#include <cstdlib>
#include <optional>
#include <string_view>
#include <utility>

#include "core/float_environment.hpp"
#include "touchstone/error.hpp"
#include "touchstone/looks.hpp"
#include "vulkan/frame_check.hpp"
#include "vulkan/recording/pipeline_cache.hpp"
#include "vulkan/renderer.hpp"
#include "vulkan/user/device/user_programs.hpp"

namespace touchstone {
namespace vulkan {
namespace {

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing here sets it.
  return value != nullptr ? value : "";
}

TargetContents starting_contents(TextureKind kind, Size size) {
  if (kind == TextureKind::color_target) return {.color = Image(size, opaque_black)};
  return {.depth = DepthImage(size, 0), .stencil = StencilImage(size, 0)};
}

class GpuDevice final : public VulkanDevice {
 public:
  GpuDevice(const VulkanOptions& options, Loader loader)
      : options_(options),
        instance_(loader, options.validate || environment("TOUCHSTONE_VULKAN_VALIDATION") == "1",
                  options.on_validation_message),
        gpu_(instance_.api(),
             instance_.adapter(options.gpu.empty() ? environment("TOUCHSTONE_GPU") : options.gpu)),
        programs_(gpu_),
        cache_(gpu_, options.cache_folder),
        pipelines_(gpu_, cache_.handle()),
        user_(gpu_, programs_, pipelines_, options.cache_folder),
        held_(gpu_),
        threads_(options.threads) {
    if (options.prebuild_pipelines) prebuild_pipelines();
  }

  void render_into(const Frame& frame, Rendering& rendering) override {
    const FloatEnvironment float_environment;
    has_picture_ = false;
    const LookSettings settings = effective(enhancements_of(frame).settings);
    check_frame(gpu_, frame, settings);
    held_.drop_unreachable();
    user_.prepare(options_.user_shaders ? enhancements_of(frame).shaders : nullptr);
    with_renderer([&](Renderer& renderer) {
      renderer.render(frame, settings, options_.keep_depth, rendering);
    });
    note_frame();
    has_picture_ = true;
  }

  DrawCounts go_on(const Frame& frame) override {
    const FloatEnvironment float_environment;
    if (!is_plain(frame)) throw Error("go_on: expected the reference look, without shaders");
    check_frame(gpu_, frame, {});
    has_picture_ = false;
    held_.drop_unreachable();
    user_.prepare(nullptr);
    std::uint64_t dropped = 0;
    with_renderer([&](Renderer& renderer) { dropped = renderer.go_on(frame, held_); });
    note_frame();
    return {dropped};
  }

  TargetContents read(const TextureRef& target, const std::optional<Rect>& rect) override {
    const Box box = pixels_to_read(target, rect);
    held_.drop_unreachable();
    const GpuImage* image = held_.contents(target);
    if (image == nullptr) return starting_contents(target->kind(), {box.width(), box.height()});
    TargetContents contents;
    with_renderer([&](Renderer& renderer) { contents = renderer.read(*image, box); });
    return contents;
  }

  Image ramped_image() override {
    const FloatEnvironment float_environment;
    if (!has_picture_) throw Error("there is no frame to show: none has been drawn, or it failed");
    Image image;
    with_renderer([&](Renderer& renderer) { image = renderer.ramped_image(); });
    return image;
  }

  [[nodiscard]] DeviceInfo info() const override { return gpu_.adapter().info; }
  [[nodiscard]] VulkanStatistics statistics() const override { return statistics_; }

  [[nodiscard]] Profile profile() const override {
    Profile profile = built_in_profile("vulkan").value();
    profile.viewport_side = gpu_.viewport_side();
    return profile;
  }

 private:
  // A failure may leave commands half recorded and textures half uploaded, so all of that goes.
  // Held targets stay.
  template <typename Work>
  void with_renderer(Work work) {
    gpu_.check_alive();
    try {
      if (!renderer_) renderer_.emplace(gpu_, programs_, user_, pipelines_, threads_);
      work(*renderer_);
      instance_.check_messages();
    } catch (...) {
      gpu_.wait_idle();
      renderer_.reset();
      has_picture_ = false;
      throw;
    }
  }

  void note_frame() {
    statistics_ = renderer_->statistics();
    note_pipelines();
  }

  void note_pipelines() {
    statistics_.pipelines = pipelines_.count();
    if (std::exchange(pipelines_saved_, pipelines_.count()) != pipelines_.count()) cache_.save();
  }

  // The states of the scene's three layers, in the reference look.
  void prebuild_pipelines() {
    const PassFormat format{output_format, VK_FORMAT_D32_SFLOAT};
    for (const Blend blend :
         {blend::off, blend::add, blend::premultiplied, blend::alpha, blend::add_alpha}) {
      const State world{
          .depth_test = Compare::greater_equal, .depth_write = blend == blend::off, .blend = blend};
      for (const State& state : {world, State{.blend = blend}}) {
        pipelines_.pipeline(format,
                            pipeline_state(programs_.scene, 0, state, ResolvedState(state, true)));
      }
    }
    note_pipelines();
  }

  VulkanOptions options_;
  Instance instance_;
  Gpu gpu_;
  Programs programs_;
  PipelineCache cache_;
  Pipelines pipelines_;
  UserPrograms user_;
  HeldTargets held_;
  ThreadPool threads_;
  std::optional<Renderer> renderer_;
  VulkanStatistics statistics_;
  std::size_t pipelines_saved_ = 0;
  bool has_picture_ = false;
};

}  // namespace

std::unique_ptr<VulkanDevice> make_device(const VulkanOptions& options, Loader loader) {
  const FloatEnvironment float_environment;
  return std::make_unique<GpuDevice>(options, loader);
}

}  // namespace vulkan

std::unique_ptr<VulkanDevice> make_vulkan_device(const VulkanOptions& options) {
  return vulkan::make_device(options, vulkan::resident_loader());
}

std::vector<DeviceInfo> vulkan_devices() {
  std::vector<DeviceInfo> devices;
  try {
    const vulkan::Instance instance(vulkan::resident_loader(), false);
    for (const vulkan::Adapter& adapter : instance.adapters()) devices.push_back(adapter.info);
  } catch (const DeviceUnavailable&) {
    return {};
  }
  return devices;
}

}  // namespace touchstone
