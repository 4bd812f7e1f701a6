// The program `verify_bench INPUT...`: the time to verify each frame on one thread, against that
// to render it. A trace is replayed first, and that is not timed.
#include "touchstone/verify.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "touchstone/input.hpp"
#include "touchstone/looks.hpp"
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
  const Input input = load_input(file, {.threads = 1});
  const Frame frame = plain_frame(input.frame);
  const auto device = make_software_device({.threads = 1});
  const Image shot = device->render(frame).image;
  const VerifyOptions options{.profile = {.subpixel_bits = 4}, .threads = 1};
  Rendering rendering;
  double render_ms = 1e9;
  double verify_ms = 1e9;
  for (int round = 0; round < 10 && (round == 0 || round * verify_ms < 500); ++round) {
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
