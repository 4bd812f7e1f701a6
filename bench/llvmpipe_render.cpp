// The program `llvmpipe_render FRAME OUT.png`: the peer of `touchstone render` as a whole process.
// It reads and writes its files with the same code, so only the rasterizers differ.
#include <fmt/core.h>

#include "core/thread_pool.hpp"
#include "llvmpipe/drawing.hpp"
#include "touchstone/error.hpp"
#include "touchstone/frame_file.hpp"
#include "touchstone/image_io.hpp"

int main(int argc, char** argv) try {
  if (argc != 3) throw touchstone::Error("usage: llvmpipe_render FRAME OUT.png");
  touchstone::bench::LlvmpipeDrawing drawing(touchstone::load_frame(argv[1]),
                                             {touchstone::available_cores()});
  drawing.draw();
  touchstone::save_png(argv[2], drawing.read());
} catch (const touchstone::Error& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
