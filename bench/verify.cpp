// The program `verify_bench FRAME...`: the time to verify each frame, against that to render it.
#include "touchstone/verify.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "touchstone/frame_file.hpp"
#include "touchstone/software_device.hpp"

namespace touchstone {
namespace {

template <typename Action>
double milliseconds(Action action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

// The two take turns, and each keeps its best time.
void time_frame(const char* file) {
  const Frame frame = load_frame(file);
  const auto device = make_software_device();
  const Image shot = device->render(frame).image;
  const VerifyOptions options{.profile = {.subpixel_bits = 4}};
  Rendering rendering;
  double render_ms = 1e9;
  double verify_ms = 1e9;
  for (int round = 0; round < 10; ++round) {
    render_ms = std::min(render_ms, milliseconds([&] { device->render_into(frame, rendering); }));
    verify_ms = std::min(verify_ms, milliseconds([&] { verify(frame, shot, options); }));
  }
  fmt::print("{}: render {:.1f} ms, verify {:.1f} ms, {:.1f} times\n", file, render_ms, verify_ms,
             verify_ms / render_ms);
}

}  // namespace
}  // namespace touchstone

int main(int argc, char** argv) try {
  for (int i = 1; i < argc; ++i) touchstone::time_frame(argv[i]);
} catch (const touchstone::Error& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
