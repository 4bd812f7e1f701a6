// The program `llvmpipe_shader SHADER.frag SIDE OUT.png`: the peer of `touchstone render` as a
// whole process, from GLSL to a square PNG. The shader has no inputs but gl_FragCoord.
#include <fmt/core.h>

#include <fstream>
#include <iterator>

#include "core/thread_pool.hpp"
#include "llvmpipe/context.hpp"
#include "llvmpipe/shaders.hpp"
#include "touchstone/error.hpp"
#include "touchstone/image_io.hpp"

namespace touchstone::bench {
namespace {

constexpr const char* covering_triangle = R"(#version 450
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); })";

Image shade(const std::string& glsl, int side) {
  const Context context({available_cores()});
  GLuint target = 0;
  glCreateRenderbuffers(1, &target);
  glNamedRenderbufferStorage(target, GL_RGBA8, side, side);
  GLuint framebuffer = 0;
  glCreateFramebuffers(1, &framebuffer);
  glNamedFramebufferRenderbuffer(framebuffer, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, target);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glViewport(0, 0, side, side);
  GLuint layout = 0;
  glCreateVertexArrays(1, &layout);
  glBindVertexArray(layout);
  glUseProgram(Programs().for_glsl(covering_triangle, glsl));
  glDrawArrays(GL_TRIANGLES, 0, 3);
  auto image = Image::uninitialized({side, side});
  glReadPixels(0, 0, side, side, GL_RGBA, GL_UNSIGNED_BYTE, image.pixels().data());
  return image;
}

}  // namespace
}  // namespace touchstone::bench

int main(int argc, char** argv) try {
  if (argc != 4) throw touchstone::Error("usage: llvmpipe_shader SHADER.frag SIDE OUT.png");
  std::ifstream file(argv[1]);
  const std::string glsl(std::istreambuf_iterator<char>(file), {});
  touchstone::save_png(argv[3], touchstone::bench::shade(glsl, std::stoi(argv[2])));
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
