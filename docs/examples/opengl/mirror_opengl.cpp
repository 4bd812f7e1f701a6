// The OpenGL twin of mirror.cpp. The driver does its own transform, clipping, offset and mips.
// usage: mirror_opengl DEGREES SHOT.png [stencil|bias|screen|near]
// The last argument breaks that feature, to show that `touchstone verify` notices.
#define GL_GLEXT_PROTOTYPES
#include <algorithm>
#include <iostream>
#include <string>
#include <touchstone/image_io.hpp>

#include "headless.hpp"
#include "room.hpp"

namespace {

std::string broken;

void draw(const room::Mesh& mesh, GLuint texture = 0) {
  (texture != 0 ? glEnable : glDisable)(GL_TEXTURE_2D);
  glBindTexture(GL_TEXTURE_2D, texture);
  glBegin(GL_TRIANGLES);
  for (const auto& [position, color, uv] : mesh) {
    glColor4ub(color.r, color.g, color.b, color.a);
    glTexCoord2fv(uv.data());
    glVertex3fv(position.data());
  }
  glEnd();
}

void clear(touchstone::Size size, touchstone::Rgba8 color) {
  const auto share = [](int level) { return static_cast<float>(level) / 255; };
  glViewport(0, 0, size.width, size.height);
  glClearColor(share(color.r), share(color.g), share(color.b), 1);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
}

GLuint new_texture(GLint wrap) {
  GLuint texture = 0;
  glGenTextures(1, &texture);
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wrap);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wrap);
  return texture;
}

void set_level(int level, touchstone::Size size, const void* texels) {
  glTexImage2D(GL_TEXTURE_2D, level, GL_RGBA8, size.width, size.height, 0, GL_RGBA,
               GL_UNSIGNED_BYTE, texels);
}

GLuint upload_tiles() {
  const GLuint texture = new_texture(GL_REPEAT);
  const touchstone::TextureRef tiles = room::tiles();
  for (int level = 0; const touchstone::Image& image : tiles->levels()) {
    set_level(level++, image.size(), image.pixels().data());
  }
  return texture;
}

GLuint draw_screen() {
  const GLuint texture = new_texture(GL_CLAMP_TO_EDGE);
  set_level(0, room::screen_texels, nullptr);
  GLuint framebuffer = 0;
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
  clear(room::screen_texels, room::screen_background);
  // A common slip: the window's viewport is left in place.
  if (broken == "screen") glViewport(0, 0, room::window.width, room::window.height);
  draw(room::arrow());
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  glBindTexture(GL_TEXTURE_2D, texture);
  glGenerateMipmap(GL_TEXTURE_2D);
  return texture;
}

// As a renderer without a clipper does, leaves out the triangles that cross the near plane.
room::Mesh in_front(const room::Mesh& mesh, const room::Matrix& camera) {
  const auto is_ahead = [&](const room::Corner& corner) {
    const auto [x, y, z] = corner.position;
    return camera[3] * x + camera[7] * y + camera[11] * z + camera[15] > 0;
  };
  room::Mesh kept;
  for (auto first = mesh.begin(); first != mesh.end(); first += 3) {
    if (std::all_of(first, first + 3, is_ahead)) kept.insert(kept.end(), first, first + 3);
  }
  return kept;
}

void draw_things(const room::Matrix& camera, GLuint tiles) {
  glLoadMatrixf(camera.data());
  draw(room::crate());
  draw(broken == "near" ? in_front(room::floor(), camera) : room::floor(), tiles);
  if (broken != "bias") glEnable(GL_POLYGON_OFFSET_FILL);
  glPolygonOffset(-2, -4);
  draw(room::decal());
  glDisable(GL_POLYGON_OFFSET_FILL);
}

void draw_frame(const room::Matrix& camera) {
  const GLuint tiles = upload_tiles();
  const GLuint screen = draw_screen();
  clear(room::window, room::sky);

  if (broken != "stencil") glEnable(GL_STENCIL_TEST);
  glLoadMatrixf(camera.data());
  glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
  glStencilFunc(GL_ALWAYS, 1, 255);
  glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE);
  draw(room::mirror());
  glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_FALSE);
  glStencilFunc(GL_EQUAL, 1, 255);
  glStencilOp(GL_KEEP, GL_KEEP, GL_KEEP);
  glEnable(GL_DEPTH_TEST);
  draw_things(room::reflected(camera), tiles);
  glDisable(GL_STENCIL_TEST);

  glLoadMatrixf(camera.data());
  glDepthFunc(GL_ALWAYS);
  glEnable(GL_BLEND);
  glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
  draw(room::mirror());
  glDisable(GL_BLEND);
  glDepthFunc(GL_LESS);

  draw_things(camera, tiles);
  draw(room::screen(), screen);
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3 && argc != 4) {
    throw touchstone::Error("usage: mirror_opengl DEGREES SHOT.png [stencil|bias|screen|near]");
  }
  if (argc == 4) broken = argv[3];
  open_headless_window(room::window);
  draw_frame(room::camera(std::stof(argv[1])));
  touchstone::save_png(argv[2], screenshot(room::window));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
