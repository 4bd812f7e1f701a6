// The program `digest FILE...`: prints a hash of what each input renders to, for comparing builds.
// It fails if a SIMD target, a thread count or the caller's float environment changes a byte.
#include <array>
#include <cfenv>
#include <cstdint>
#include <iomanip>
#include <iostream>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "touchstone/input.hpp"
#include "touchstone/looks.hpp"
#include "touchstone/software_device.hpp"

namespace touchstone {
namespace {

using Devices = std::vector<std::unique_ptr<Device>>;

// Rounds another way and flushes denormals, as a game may have left its thread.
class OddFloats {
 public:
  explicit OddFloats(int rounding) {
    std::fegetenv(&saved_);
    std::fenv_t odd = saved_;
#if defined(__x86_64__)
    odd.__mxcsr |= 0x8040;
#else
    odd.__fpcr |= 1 << 24;
#endif
    std::fesetenv(&odd);
    std::fesetround(rounding);
  }
  OddFloats(const OddFloats&) = delete;
  OddFloats& operator=(const OddFloats&) = delete;
  ~OddFloats() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_{};
};

std::unique_ptr<Device> make_device(const std::string& simd, int threads) {
  return make_software_device({.threads = threads, .simd = simd, .keep_depth = true});
}

// FNV-1a, of the colors, the depths, the count of dropped primitives, and what a frame of several
// passes leaves in each color target.
std::uint64_t digest(Device& device, const Input& input) {
  const Rendering rendering = render(device, input);
  std::uint64_t hash = 0xCBF29CE484222325 + rendering.dropped;
  const auto add = [&](const auto& values) {
    for (const std::byte byte : std::as_bytes(values))
      hash = (hash ^ std::to_integer<int>(byte)) * 0x100000001B3;
  };
  add(rendering.image.pixels());
  add(rendering.depth.pixels());
  if (input.frame.passes().size() == 1 || !is_plain(input.frame)) return hash;
  device.go_on(input.frame);
  for (const FramePass& each : input.frame.passes()) {
    std::vector<TextureRef> targets = each.pass.more_colors;
    targets.push_back(each.pass.color);
    std::erase(targets, nullptr);
    for (const TextureRef& target : targets) {
      const TargetContents contents = device.read(target);
      add(contents.color.pixels());
      add(contents.texels.words.span());
    }
  }
  return hash;
}

void print_digest(const std::string& file, const Devices& devices) {
  const Input input = load_input(file);
  const std::uint64_t expected = digest(*devices.front(), input);
  for (const auto& device : std::span(devices).subspan(1)) {
    if (digest(*device, input) != expected) throw Error("differs on " + device->info().name);
  }
  for (const int rounding : {FE_UPWARD, FE_TOWARDZERO}) {
    const OddFloats environment(rounding);
    if (digest(*make_device("", 2), load_input(file)) != expected) {
      throw Error("differs under the caller's rounding mode and flush-to-zero");
    }
  }
  std::cout << std::hex << std::setfill('0') << std::setw(16) << expected << ' ' << file << '\n';
}

bool print_digests(std::span<char*> files) {
  constexpr std::array thread_counts{1, 2, 7};
  Devices devices;
  for (const std::string& simd : simd_targets()) {
    devices.push_back(make_device(simd, thread_counts[devices.size() % thread_counts.size()]));
    std::cerr << simd << ' ';
  }
  bool passed = !files.empty();
  for (const char* file : files) {
    try {
      print_digest(file, devices);
    } catch (const Error& error) {
      // The message for an optional part that is off names its switch.
      if (std::string_view(error.what()).find("TOUCHSTONE_") != std::string_view::npos) continue;
      std::cerr << '\n' << file << ": " << error.what() << '\n';
      passed = false;
    }
  }
  return passed;
}

}  // namespace
}  // namespace touchstone

int main(int argc, char** argv) {
  return touchstone::print_digests({argv + 1, argv + argc}) ? 0 : 1;
}
