#include "vulkan/device.hpp"

#include <cstdlib>
#include <optional>
#include <string_view>
#include <utility>

#include "core/commands.hpp"
#include "core/float_environment.hpp"
#include "touchstone/error.hpp"
#include "touchstone/looks.hpp"
#include "vulkan/driver/stopwatch.hpp"
#include "vulkan/recording/pipeline_cache.hpp"
#include "vulkan/renderer.hpp"

namespace touchstone {
namespace vulkan {
namespace {

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing here sets it.
  return value != nullptr ? value : "";
}

class GpuDevice final : public VulkanDevice {
 public:
  GpuDevice(const VulkanOptions& options, Loader loader)
      : options_(options),
        instance_(loader, options.validate || environment("TOUCHSTONE_VULKAN_VALIDATION") == "1",
                  options.on_validation_message),
        gpu_(instance_.api(),
             instance_.adapter(options.gpu.empty() ? environment("TOUCHSTONE_GPU") : options.gpu)),
        shaders_(gpu_),
        cache_(gpu_, options.cache_folder),
        pipelines_(gpu_, cache_.handle()),
        programs_(gpu_, pipelines_),
        held_(gpu_),
        threads_(options.threads),
        looks_({.keep_depth = options.keep_depth,
                .gamma_ramp = true,
                .user_shaders = options.user_shaders,
                .cache = options.cache_folder,
                .threads = options.threads}) {
    if (options.prebuild_pipelines) prebuild_pipelines();
  }

  void render_into(const Frame& frame, Rendering& rendering) override {
    const FloatEnvironment float_environment;
    has_picture_ = false;
    const Stopwatch stopwatch;
    PlainFrame plain = looks_.apply(frame);
    const double look_ms = stopwatch.milliseconds();
    with_renderer([&](Renderer& renderer) {
      renderer.render(plain.frame, plain.shown, options_.keep_depth, rendering);
    });
    rendering.warnings = std::move(plain.warnings);
    note_frame();
    statistics_.prepare_ms += look_ms;
    has_picture_ = true;
  }

  DrawCounts go_on(const Frame& frame) override {
    const FloatEnvironment float_environment;
    if (!is_plain(frame)) throw Error("go_on: expected the reference look, without shaders");
    has_picture_ = false;
    DrawCounts counts;
    with_renderer([&](Renderer& renderer) { counts = renderer.go_on(frame, held_); });
    note_frame();
    return counts;
  }

  TargetContents read(const TextureRef& target, const std::optional<Rect>& rect) override {
    const FloatEnvironment float_environment;
    const Box box = pixels_to_read(target, rect);
    TargetContents contents;
    with_renderer([&](Renderer& renderer) { contents = renderer.read(target, box, held_); });
    return contents;
  }

  Image ramped_image() override {
    if (!has_picture_) throw Error("there is no frame to show: none has been drawn, or it failed");
    Image image;
    with_renderer([&](Renderer& renderer) { image = renderer.shown_image(); });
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
    held_.drop_unreachable();
    programs_.drop_unreachable();
    try {
      if (!renderer_) renderer_.emplace(gpu_, shaders_, programs_, pipelines_, threads_);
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
    if (std::exchange(pipelines_saved_, pipelines_.built()) != pipelines_.built()) cache_.save();
  }

  // The states of the scene's three layers, in the reference look.
  void prebuild_pipelines() {
    const PassFormat format{{format_of(TexelFormat::rgba8)}, format_of(TexelFormat::depth32f)};
    for (const Blend blend :
         {blend::off, blend::add, blend::premultiplied, blend::alpha, blend::add_alpha}) {
      const State world{
          .depth_test = Compare::greater_equal, .depth_write = blend == blend::off, .blend = blend};
      for (const State& state : {world, State{.blend = blend}}) {
        PipelineState pipeline = pipeline_state(state, ResolvedState(state, true));
        pipeline.shaders = &shaders_.fixed;
        pipelines_.pipeline(format, pipeline);
      }
    }
    note_pipelines();
  }

  VulkanOptions options_;
  Instance instance_;
  Gpu gpu_;
  BuiltInShaders shaders_;
  PipelineCache cache_;
  Pipelines pipelines_;
  GpuPrograms programs_;
  HeldTargets held_;
  ThreadPool threads_;
  Looks looks_;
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
