// The program `llvmpipe_render FRAME OUT.png`: the peer of `touchstone render` as a whole process.
// It reads and writes its files with the same code, so only the rasterizers differ. A third
// argument, --as-engine, is as in PeerOptions.
#include <fmt/core.h>

#include <string_view>

#include "core/thread_pool.hpp"
#include "llvmpipe/drawing.hpp"
#include "touchstone/error.hpp"
#include "touchstone/frame_file.hpp"
#include "touchstone/image_io.hpp"

int main(int argc, char** argv) try {
  const bool as_engine = argc == 4 && std::string_view(argv[3]) == "--as-engine";
  if (argc != 3 && !as_engine) {
    throw touchstone::Error("usage: llvmpipe_render FRAME OUT.png [--as-engine]");
  }
  touchstone::bench::LlvmpipeDrawing drawing(touchstone::load_frame(argv[1]),
                                             {touchstone::available_cores(), as_engine});
  drawing.draw();
  touchstone::save_png(argv[2], drawing.read());
} catch (const touchstone::Error& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
