// Frames leave nothing behind, in the device or its driver.
#include <unistd.h>

#include <fstream>

#include "on_gpu.hpp"
#include "touchstone/shader_compiler.hpp"

namespace touchstone::memory_test {

// 0 where the system does not say.
double resident_mib() {
  double size = 0;
  double pages = 0;
  std::ifstream("/proc/self/statm") >> size >> pages;
  return pages * static_cast<double>(sysconf(_SC_PAGESIZE)) / (1 << 20);
}

// Lavapipe can leak 0.4 MB at each of this frame's 16 changes of state, and for the effect.
TEST_F(OnGpu, MemoryStaysFlatAsStatesChange) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  GTEST_SKIP() << "the sanitizer holds on to freed memory";
#endif
  if (resident_mib() == 0) GTEST_SKIP() << "the system does not give the memory in use";
  gpu = make_vulkan_device({.threads = 1, .cache_folder = ""});
  const Size size{16, 16};
  const TextureRef texture = solid(gray(9));
  UserShaders shaders;
  if (has_shader_compiler()) {
    shaders.effects = {{{"loop.frag", R"(
        layout(location = 0) in vec2 uv;
        layout(location = 0) out vec4 color;
        layout(set = 2, binding = 0) uniform sampler2D frame;
        layout(set = 3, binding = 0, std140) uniform Effect { vec4 size_and_time, parameters; };
        void main() {
          color = texture(frame, uv);
          for (int i = 0; i < 12; ++i) {
            if (size_and_time.z > float(i)) color += sin(texture(frame, uv * color.xy));
          }
        })"}}};
  }
  const auto render = [&](int frames) {
    for (int i = 0; i < frames; ++i) {
      const TextureRef screen = Texture::color_target(size, Mips::box);
      FrameBuilder builder(size);
      builder.begin_pass({.color = screen}).draw(whole(size)).begin_pass(builder.main_pass());
      for (int k = 0; k < 16; ++k) {
        builder.draw(whole(size, opaque_white,
                           {.texture = k % 2 == 0 ? texture : screen, .fog = gray(i + k)}));
      }
      shaders.seconds = static_cast<float>(i % 13);
      gpu->render(with_shaders(builder.finish(), shaders));
    }
  };
  render(20);
  const double before = resident_mib();
  render(200);
  EXPECT_LT(resident_mib() - before, 4);
}

}  // namespace touchstone::memory_test
