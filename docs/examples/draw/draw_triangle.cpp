// Draws a shaded triangle and saves it. usage: draw_triangle OUT.png [TEXTURE]
#include <iostream>
#include <touchstone/error.hpp>
#include <touchstone/image_io.hpp>
#include <touchstone/software_device.hpp>
#include <touchstone/texture_io.hpp>

int main(int argc, char** argv) try {
  if (argc < 2) throw touchstone::Error("usage: draw_triangle OUT.png [TEXTURE]");

  touchstone::FrameBuilder frame({256, 256});
  frame.clear({.color = touchstone::Rgba8{24, 28, 40, 255}});
  frame.draw({.state = {.texture = argc > 2 ? touchstone::load_texture(argv[2]) : nullptr},
              .vertices = {{.x = 128, .y = 24, .color = 0xFFFF4040, .u = 0.5F, .v = 0},
                           {.x = 236, .y = 220, .color = 0xFF40FF40, .u = 1, .v = 1},
                           {.x = 20, .y = 220, .color = 0xFF4040FF, .u = 0, .v = 1}}});

  const auto device = touchstone::make_software_device();
  touchstone::save_png(argv[1], device->render(frame.finish()).image);
} catch (const touchstone::Error& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
