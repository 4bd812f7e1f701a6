// `touchstone devices`.
#include "cli/command.hpp"
#include "touchstone/software_device.hpp"
#include "touchstone/vulkan_device.hpp"

namespace touchstone::cli {
namespace {

class DevicesCommand final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {"devices", "List this machine's SIMD targets and Vulkan devices",
            "The best of each comes first. Choose another with --simd NAME or --gpu NAME."};
  }

  void declare(Arguments& /*arguments*/) override {}

  Exit run(const Console& console) override {
    const std::vector<std::string> targets = simd_targets();
    for (const std::string& target : targets) console.say("software  " + target);
    const std::vector<DeviceInfo> gpus = vulkan_devices();
    Json vulkan = Json::array();
    for (const DeviceInfo& gpu : gpus) {
      console.say(fmt::format("vulkan    {} ({})", gpu.name, gpu.driver));
      vulkan.push(describe_device(gpu));
    }
    if (gpus.empty()) console.say("vulkan    none");
    console.say_json(Json::object({{"simd", targets}, {"vulkan", vulkan}}));
    return Exit::passed;
  }
};

}  // namespace

std::unique_ptr<Command> make_devices_command() { return std::make_unique<DevicesCommand>(); }

}  // namespace touchstone::cli
