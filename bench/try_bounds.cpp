// The program `try_bounds FIRST-SEED COUNT [FOLDER]`: draws random frames of every state through
// this machine's OpenGL, as an engine would, and counts those that `verify` finds outside their
// bounds. It saves each such frame and picture in FOLDER.
#include <fmt/core.h>

#include <filesystem>
#include <string>

#include "llvmpipe/drawing.hpp"
#include "support/random_frames.hpp"
#include "touchstone/frame_file.hpp"
#include "touchstone/image_io.hpp"
#include "touchstone/verify.hpp"

int main(int argc, char** argv) try {
  using namespace touchstone;
  if (argc != 3 && argc != 4) throw Error("usage: try_bounds FIRST-SEED COUNT [FOLDER]");
  const int first = std::stoi(argv[1]);
  const int count = std::stoi(argv[2]);
  const bench::PeerOptions peer{.as_engine = true};
  fmt::print("{}\n", bench::Context(peer).description());
  int failed = 0;
  double unproven = 0;
  for (int seed = first; seed < first + count; ++seed) {
    const Frame frame = random_frame(seed, {{40 + seed % 97, 30 + seed % 61}, 2 + seed % 11});
    bench::LlvmpipeDrawing drawing(frame, peer);
    drawing.draw();
    const Image shot = drawing.read();
    const Verdict verdict = verify(frame, shot, {.max_unproven = 1, .threads = 1});
    unproven += verdict.unproven / count;
    if (verdict.passed) continue;
    ++failed;
    fmt::print("seed {}: {}", seed, describe(verdict));
    if (argc == 3) continue;
    const std::filesystem::path name = std::filesystem::path(argv[3]) / std::to_string(seed);
    save_frame(frame, name.string() + ".frame.json");
    save_png(name.string() + ".png", shot);
  }
  fmt::print("{} of {} frames are outside their bounds; {:.1f}% of pixels are unproven\n", failed,
             count, 100 * unproven);
  return failed == 0 ? 0 : 1;
} catch (const std::exception& error) {
  fmt::print(stderr, "try_bounds: {}\n", error.what());
  return 2;
}
