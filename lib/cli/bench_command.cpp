// `touchstone bench`.
#include "cli/command.hpp"
#include "jobs/options.hpp"
#include "touchstone/bench.hpp"
#include "touchstone/vulkan_device.hpp"

namespace touchstone::cli {
namespace {

// The times of one part of a GPU's frames.
struct Stage {
  std::string_view name;
  double VulkanStatistics::*time;
  std::vector<double> times_ms{};
};

class BenchCommand final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {"bench", "Time how long an input takes to draw", R"(Example:
  touchstone bench fleet.frame.json --frames 50 --threads 2

After loading and one warm-up, each frame is drawn afresh: the clear, setup, binning and shading
into the final image. On Vulkan, the median of each stage is shown too.)"};
  }

  void declare(Arguments& arguments) override {
    arguments.add({"--frames", "N", "How many to time (default: 20)"}, frames_);
    input_.declare(arguments);
    device_.declare(arguments);
  }

  Exit run(const Console& console) override {
    input_.options.threads = device_.software.threads;
    const Input input = input_.load();
    console.warn(input.warnings);
    const std::unique_ptr<Device> device = device_.make();
    const auto* gpu = dynamic_cast<const VulkanDevice*>(device.get());
    std::vector<Stage> stages;
    if (gpu != nullptr) {
      stages = {{"prepare_ms", &VulkanStatistics::prepare_ms},
                {"upload_ms", &VulkanStatistics::upload_ms},
                {"draw_ms", &VulkanStatistics::draw_ms},
                {"read_back_ms", &VulkanStatistics::read_back_ms}};
    }
    const Timing timing = time_frames(*device, input.frame, frames_, [&](int done) {
      for (Stage& stage : stages) stage.times_ms.push_back(gpu->statistics().*stage.time);
      console.progress(done, frames_, "frames");
    });

    std::string line = fmt::format("{} frames on {}: median_ms {:.3f}, min_ms {:.3f}", frames_,
                                   device->info().name, timing.median_ms, timing.min_ms);
    Json object = Json::object({{"size", input.frame.size()},
                                {"device", describe_device(device->info())},
                                {"frames", frames_},
                                {"median_ms", timing.median_ms},
                                {"min_ms", timing.min_ms},
                                {"max_ms", timing.max_ms}});
    for (const Stage& stage : stages) {
      const double median = summarize(stage.times_ms).median_ms;
      line += fmt::format(", {} {:.3f}", stage.name, median);
      object.add(stage.name, median);
    }
    console.say(line);
    console.say_json(object);
    return Exit::passed;
  }

  [[nodiscard]] bool requires_device() const override { return device_.required; }

 private:
  InputArguments input_;
  DeviceArguments device_;
  int frames_ = 20;
};

}  // namespace

std::unique_ptr<Command> make_bench_command() { return std::make_unique<BenchCommand>(); }

}  // namespace touchstone::cli
