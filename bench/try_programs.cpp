// The program `try_programs`: draws the written and random programs of tests/support/programs, or
// takes pictures of them that were saved elsewhere, and judges each picture by its bounds.
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <string>

#include "support/programs/random.hpp"
#include "support/programs/written.hpp"
#include "touchstone/image_io.hpp"
#include "touchstone/software_device.hpp"
#include "touchstone/verify.hpp"
#include "touchstone/vulkan_device.hpp"

namespace touchstone::trial {
namespace {

constexpr const char* usage = R"(usage: try_programs [OPTION VALUE]... PROGRAM...
A PROGRAM is `written` for all of those, the name of one, a random one's SEED, or FIRST-LAST.
  --pictures software|vulkan|FOLDER  what draws them, or where they were saved (vulkan)
  --judge bounds|software|none       `software` only prints how far the reference is (bounds)
  --save FOLDER                      keeps each picture, and each random program's GLSL
  --profile NAME|FILE                (the GPU's own, or vulkan)
  --height PIXELS                    of the written programs' 16:9 pictures (180))";

// What the bounds must reach for a written program.
constexpr double most_unproven = 0.1;
constexpr int widest_median = 6;

using Options = std::map<std::string, std::string>;

class Trial {
 public:
  explicit Trial(Options options) : options_(std::move(options)) {
    if (options_["--pictures"] == "software") device_ = make_software_device();
    if (options_["--pictures"] == "vulkan") {
      auto gpu = make_vulkan_device({.cache_folder = ""});
      profile_ = gpu->profile();
      device_ = std::move(gpu);
    }
    if (!options_["--profile"].empty()) profile_ = load_profile(options_["--profile"]);
    fmt::print("{}\n", device_ ? device_->info().name : options_["--pictures"]);
  }

  void run(const std::string& what) {
    if (what == "written") {
      for (const WrittenProgram& program : written_programs()) written(program);
    } else if (what.find_first_not_of("0123456789-") != std::string::npos) {
      written(written_program(what));
    } else {
      const int last = std::stoi(what.substr(what.find('-') + 1));
      for (int seed = std::stoi(what); seed <= last; ++seed) random(seed);
    }
  }

  /// Prints the totals, and says whether all passed.
  [[nodiscard]] bool finish() const {
    fmt::print("{} of {} programs failed", failed_, tried_);
    if (judged_ > 0) fmt::print("; {:.1f}% of pixels are unproven", 100 * unproven_ / judged_);
    fmt::print("\n");
    return failed_ == 0;
  }

 private:
  template <typename Work>
  void attempt(const std::string& name, Work passes) {
    ++tried_;
    try {
      if (!passes()) ++failed_;
    } catch (const Error& error) {
      ++failed_;
      fmt::print("{}: {}\n", name, error.what());
    }
  }

  void written(const WrittenProgram& program) {
    const std::string name(program.name);
    const int height = std::stoi(options_["--height"]);
    const Size size{height * 16 / 9, height};
    attempt(name, [&] {
      const Frame frame = program.commands(size).frame();
      const Image shot = picture_of(name, frame);
      const Image changed =
          picture_of(name + ".changed", program.commands(size, visible_change).frame());
      const std::optional<Verdict> verdict = judge(name, frame, shot);
      if (!verdict) return true;
      const std::uint64_t found = verify(frame, changed, {profile_, 1}).outside;
      const bool passed = verdict->passed && verdict->unproven <= most_unproven &&
                          verdict->median_width <= widest_median && found > 0;
      fmt::print("{:16} {:5.1f}% proven, median width {:2}, 4% less {} shows in {} pixels{}\n",
                 name, 100 - 100 * verdict->unproven, verdict->median_width, program.constant,
                 found, passed ? "" : ": FAILED");
      return passed;
    });
  }

  void random(std::uint32_t seed) {
    const std::string name = fmt::format("random-{}", seed);
    if (!options_["--save"].empty()) {
      std::filesystem::create_directories(options_["--save"]);
      std::ofstream(file("--save", name + ".frag")) << random_shader(seed).text;
    }
    attempt(name, [&] {
      const Frame frame = random_program(seed).frame();
      const std::optional<Verdict> verdict = judge(name, frame, picture_of(name, frame));
      return !verdict || verdict->passed;
    });
  }

  std::filesystem::path file(const std::string& option, const std::string& name) {
    return std::filesystem::path(options_[option]) / name;
  }

  Image picture_of(const std::string& name, const Frame& frame) {
    Image image =
        device_ ? device_->render(frame).image : load_image(file("--pictures", name + ".png"));
    if (!options_["--save"].empty()) save_png(file("--save", name + ".png"), image);
    return image;
  }

  std::optional<Verdict> judge(const std::string& name, const Frame& frame, const Image& shot) {
    if (options_["--judge"] == "software") print_difference(name, frame, shot);
    if (options_["--judge"] != "bounds") return std::nullopt;
    Verdict verdict = verify(frame, shot, {profile_, 1});
    if (!verdict.passed) fmt::print("{}: {}", name, describe(verdict));
    unproven_ += verdict.unproven;
    ++judged_;
    return verdict;
  }

  static void print_difference(const std::string& name, const Frame& frame, const Image& shot) {
    const Image reference = make_software_device()->render(frame).image;
    if (shot.size() != reference.size()) throw Error("the picture has another size");
    int largest = 0;
    int many = 0;
    for (std::size_t i = 0; i < shot.pixels().size(); ++i) {
      const Rgba8 a = shot.pixels()[i];
      const Rgba8 b = reference.pixels()[i];
      const int levels = std::max({std::abs(a.r - b.r), std::abs(a.g - b.g), std::abs(a.b - b.b)});
      largest = std::max(largest, levels);
      many += levels > 3 ? 1 : 0;
    }
    fmt::print("{:16} {} pixels differ by over 3, and the most is {}\n", name, many, largest);
  }

  Options options_;
  std::unique_ptr<Device> device_;
  Profile profile_ = load_profile("vulkan");
  int tried_ = 0;
  int failed_ = 0;
  int judged_ = 0;
  double unproven_ = 0;
};

int run(std::span<char*> arguments) {
  Options options{{"--pictures", "vulkan"},
                  {"--judge", "bounds"},
                  {"--save", ""},
                  {"--profile", ""},
                  {"--height", "180"}};
  for (; arguments.size() > 1 && options.contains(arguments[0]); arguments = arguments.subspan(2)) {
    options[arguments[0]] = arguments[1];
  }
  const std::string& judge = options["--judge"];
  if (arguments.empty() || arguments[0][0] == '-' ||
      (judge != "bounds" && judge != "software" && judge != "none")) {
    throw Error(usage);
  }
  Trial trial(options);
  for (const char* what : arguments) trial.run(what);
  return trial.finish() ? 0 : 1;
}

}  // namespace
}  // namespace touchstone::trial

int main(int argc, char** argv) try {
  return touchstone::trial::run({argv + 1, argv + argc});
} catch (const std::exception& error) {
  fmt::print(stderr, "try_programs: {}\n", error.what());
  return 2;
}
