// Draws one frame for each thing that OpenGL leaves to the driver, on a pbuffer.
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <GL/gl.h>
#include <math.h>
#include <stdlib.h>

enum { side = 256 };

static float chance(void) {
  static unsigned state = 1;
  state = state * 1664525 + 1013904223;
  return (state >> 8) / 16777216.0F;
}

static void any_color(void) { glColor3f(chance(), chance(), chance()); }

static void perspective(void) {
  glMatrixMode(GL_PROJECTION);
  glLoadIdentity();
  glFrustum(-0.5, 0.5, -0.5, 0.5, 0.5, 50);
  glMatrixMode(GL_MODELVIEW);
}

static int row_of(int index, int columns) { return index / columns; }

static void rectangle(float x, float y, float width, float height, float repeats) {
  glBegin(GL_TRIANGLE_STRIP);
  for (int i = 0; i < 4; ++i) {
    glTexCoord2f(i % 2 * repeats, row_of(i, 2) * repeats);
    glVertex2f(x + i % 2 * width, y + row_of(i, 2) * height);
  }
  glEnd();
}

// Waves, with a little noise.
static void texture(GLenum format, int width, int height, int mips) {
  static unsigned char texels[256 * 256 * 4];
  for (int i = 0; i < width * height * 4; ++i) {
    const int x = i / 4 % width, y = i / 4 / width;
    texels[i] = 128 + 90 * sin(x * 0.1 * (i % 4 + 1) + 3 * sin(y * 0.13)) + 30 * chance();
  }
  GLuint name;
  glGenTextures(1, &name);
  glBindTexture(GL_TEXTURE_2D, name);
  glTexImage2D(GL_TEXTURE_2D, 0, format, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
  if (mips) glGenerateMipmap(GL_TEXTURE_2D);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, mips ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR);
  glEnable(GL_TEXTURE_2D);
}

static void lines(void) {
  static const float widths[] = {0.5F, 1, 1.5F, 2, 3.3F, 6};
  for (int i = 0; i < 6; ++i) {
    glLineWidth(widths[i]);
    const float x = 43 + i % 3 * 85 + chance(), y = 64 + row_of(i, 3) * 128 + chance();
    glBegin(GL_LINES);
    for (int turn = 0; turn < 12; ++turn) {
      const float angle = turn * M_PI / 6 + (turn % 3 ? 0.3F * chance() : 0);
      glVertex2f(x + 17 * cos(angle), y + 17 * sin(angle));
      glVertex2f(x + 40 * cos(angle), y + 40 * sin(angle));
    }
    glEnd();
  }
}

static void points(void) {
  for (int row = 0; row < 12; ++row) {
    glPointSize(0.7F + row * row * 0.11F);
    glBegin(GL_POINTS);
    for (int i = 0; i <= 12; ++i) {
      const float off = i < 4 ? i * 0.25F : chance();
      glVertex2f(i * 21.4F - 1 + (i < 4 ? off - fmodf(i * 21.4F, 1) : off), 10 + row * 21 + off);
    }
    glEnd();
  }
}

static void smooth_lines(void) {
  glEnable(GL_LINE_SMOOTH);
  glEnable(GL_BLEND);
  lines();
}

static void smooth_points(void) {
  glEnable(GL_POINT_SMOOTH);
  glEnable(GL_BLEND);
  points();
}

static void fogged_points(void) {
  glEnable(GL_FOG);
  points();
}

static void sprites(void) {
  texture(GL_RGBA, 8, 8, 0);
  glEnable(GL_POINT_SPRITE);
  glTexEnvi(GL_POINT_SPRITE, GL_COORD_REPLACE, GL_TRUE);
  points();
}

static void stippled_lines(void) {
  glEnable(GL_LINE_STIPPLE);
  glLineStipple(2, 0x3C73);
  lines();
  glLineWidth(1);
  glBegin(GL_LINE_STRIP);
  for (int i = 0; i < 60; ++i) glVertex2f(i * 4.7F - 15, 128 + 15 * sin(i * 0.4));
  glEnd();
}

static void generated_mips(void) {
  static const int sizes[][2] = {{128, 128}, {100, 76}, {127, 93}};
  for (int i = 0; i < 3; ++i) {
    texture(GL_RGBA, sizes[i][0], sizes[i][1], 1);
    for (int level = 1; level < 4; ++level) {
      glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_LOD, level);
      glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LOD, level);
      glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
      rectangle(level * 80 - 72, i * 84 + 4, sizes[i][0] >> level, sizes[i][1] >> level, 1);
    }
  }
}

static void quads(void) {
  static const GLenum modes[] = {GL_QUADS, GL_QUAD_STRIP, GL_POLYGON};
  for (int i = 0; i < 18; ++i) {
    const GLenum mode = modes[i % 3];
    const int is_listed = i / 3 % 2;
    glShadeModel(i / 6 == 1 ? GL_FLAT : GL_SMOOTH);
    if (i == 6) texture(GL_RGBA, 32, 32, 0);
    if (is_listed) glNewList(1, GL_COMPILE);
    glBegin(mode);
    for (int corner = 0; corner < 4; ++corner) {
      const int y = corner / 2, x = mode == GL_QUAD_STRIP ? corner % 2 : (corner + y) % 2;
      any_color();
      glTexCoord2f(x, y);
      glVertex2f(i % 6 * 45 - 6 + x * 30 + 12 * chance(),
                 row_of(i, 6) * 90 - 8 + y * 70 + 15 * chance());
    }
    glEnd();
    if (!is_listed) continue;
    glEndList();
    glCallList(1);
  }
}

static void triangles(void) {
  glBegin(GL_TRIANGLES);
  for (int i = 0; i < 36; ++i) {
    if (i % 3 == 0) any_color();
    glVertex2f(side * chance(), side * chance());
  }
  glEnd();
}

static void framebuffer(GLenum format, int samples) {
  GLuint names[2];
  glGenFramebuffers(1, &names[0]);
  glGenRenderbuffers(1, &names[1]);
  glBindFramebuffer(GL_FRAMEBUFFER, names[0]);
  glBindRenderbuffer(GL_RENDERBUFFER, names[1]);
  glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, side, side);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, names[1]);
  glClear(GL_COLOR_BUFFER_BIT);
}

static void show_framebuffer(void) {
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
  glBlitFramebuffer(0, 0, side, side, 0, 0, side, side, GL_COLOR_BUFFER_BIT, GL_NEAREST);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

static void multisampled(int samples, void (*draw)(void)) {
  framebuffer(GL_RGBA8, samples);
  draw();
  show_framebuffer();
}

static void four_samples(void) { multisampled(4, triangles); }
static void two_samples(void) { multisampled(2, triangles); }
static void multisampled_lines(void) { multisampled(4, lines); }
static void multisampled_points(void) { multisampled(4, points); }

static void multisampling_off(void) {
  glDisable(GL_MULTISAMPLE);
  multisampled(4, triangles);
}

static void coarse_textures(void) {
  static const GLenum formats[] = {
      GL_RGBA4,          GL_RGB5,       GL_RGB5_A1,
      GL_R3_G3_B2,       GL_LUMINANCE4, GL_RGB10,
      GL_COMPRESSED_RGB, GL_RGB4,       GL_COMPRESSED_RGB_S3TC_DXT1_EXT};
  for (int i = 0; i < 9; ++i) {
    texture(formats[i], 32, 32, 0);
    rectangle(i % 3 * 84 + 8, row_of(i, 3) * 84 + 8, 32, 32, 1);
  }
}

static void coarse_target(void) {
  framebuffer(GL_RGBA4, 0);
  triangles();
  show_framebuffer();
}

static void floor_to_horizon(void) {
  perspective();
  glTranslatef(0, -1, 0);
  glRotatef(20, 0, 1, 0);
  glRotatef(-90, 1, 0, 0);
  rectangle(-30, -30, 60, 60, 12);
}

static void anisotropy(void) {
  texture(GL_RGBA, 128, 128, 1);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_ANISOTROPY, 8);
  floor_to_horizon();
}

static void decals(void) {
  glEnable(GL_DEPTH_TEST);
  floor_to_horizon();
  glEnable(GL_POLYGON_OFFSET_FILL);
  for (int i = 0; i < 6; ++i) {
    any_color();
    glPolygonOffset(-(i % 3), i < 3 ? -1 : -50);
    rectangle(i % 3 - 1, 1.5F + row_of(i, 3), 0.8F, 0.8F, 1);
  }
}

static void smooth_polygons(void) {
  glEnable(GL_POLYGON_SMOOTH);
  glEnable(GL_BLEND);
  triangles();
}

static void lit_and_clipped(void) {
  static const float place[] = {0, 0, 0, 1}, white[] = {1, 1, 1, 1};
  static const double plane[] = {0.3, 1, 0, 0.8};
  perspective();
  glLightfv(GL_LIGHT0, GL_POSITION, place);
  glLightf(GL_LIGHT0, GL_SPOT_CUTOFF, 30);
  glMaterialfv(GL_FRONT, GL_SPECULAR, white);
  glMaterialf(GL_FRONT, GL_SHININESS, 90);
  glClipPlane(GL_CLIP_PLANE0, plane);
  static const GLenum flags[] = {GL_LIGHTING, GL_LIGHT0, GL_NORMALIZE, GL_CLIP_PLANE0,
                                 GL_DEPTH_TEST};
  for (int i = 0; i < 5; ++i) glEnable(flags[i]);
  for (int row = 0; row < 24; ++row) {
    glBegin(GL_TRIANGLE_STRIP);
    for (int i = 0; i < 50; ++i) {
      const float x = row_of(i, 2) * 0.2F - 2.4F, y = (row + i % 2) * 0.2F - 2.4F;
      glNormal3f(-0.6F * cos(2 * x), 0.2F * y, 1);
      glVertex3f(x, y, 0.3F * sin(2 * x) - 2.2F);
    }
    glEnd();
  }
}

static void half_sizes_and_fog_behind_the_eye(void) {
  glPointSize(2.5F);
  glBegin(GL_POINTS);
  for (int i = 0; i < 40; ++i) glVertex2f(side * chance(), side * (1 + chance()) / 2);
  glEnd();
  perspective();
  glEnable(GL_FOG);
  glFogf(GL_FOG_DENSITY, 0.1F);
  glBegin(GL_TRIANGLES);
  glVertex3f(-20, -1, 5);
  glVertex3f(20, -1, 5);
  glVertex3f(0, -1, -30);
  glEnd();
}

// Strips of short and long lines that turn through every angle, hide their own joints by depth, and
// leave the window.
static void smooth_curves(void) {
  glEnable(GL_LINE_SMOOTH);
  glEnable(GL_BLEND);
  glEnable(GL_DEPTH_TEST);
  for (int ring = 0; ring < 12; ++ring) {
    const int count = ring % 3 == 0 ? 40 : ring % 3 == 1 ? 150 : 900;
    const float radius = 22 + ring * 12.3F;
    glLineWidth(1 + ring % 4 * 0.5F);
    glBegin(GL_LINE_STRIP);
    for (int i = 0; i <= count; ++i) {
      const float angle = ring + i * 2 * M_PI / count;
      glColor3f(0.5F + 0.4F * cos(3 * angle), 0.8F, 0.5F + 0.4F * sin(angle));
      glVertex3f(121 + radius * cos(angle), 133 + radius * sin(angle), 0.5F * sin(2 * angle));
    }
    glEnd();
  }
}

int main(void) {
  static void (*const frames[])(void) = {lines,
                                         points,
                                         smooth_lines,
                                         smooth_points,
                                         fogged_points,
                                         sprites,
                                         stippled_lines,
                                         generated_mips,
                                         quads,
                                         four_samples,
                                         two_samples,
                                         multisampled_lines,
                                         multisampled_points,
                                         multisampling_off,
                                         coarse_textures,
                                         coarse_target,
                                         anisotropy,
                                         decals,
                                         smooth_polygons,
                                         lit_and_clipped,
                                         half_sizes_and_fog_behind_the_eye,
                                         smooth_curves};
  const EGLDisplay display = eglGetDisplay(EGL_DEFAULT_DISPLAY);
  const EGLint wanted[] = {EGL_SURFACE_TYPE,
                           EGL_PBUFFER_BIT,
                           EGL_RENDERABLE_TYPE,
                           EGL_OPENGL_BIT,
                           EGL_RED_SIZE,
                           8,
                           EGL_DEPTH_SIZE,
                           24,
                           EGL_NONE};
  const EGLint size[] = {EGL_WIDTH, side, EGL_HEIGHT, side, EGL_NONE};
  EGLConfig config;
  EGLint count = 0;
  if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API) ||
      !eglChooseConfig(display, wanted, &config, 1, &count) || count == 0) {
    return EXIT_FAILURE;
  }
  const EGLSurface surface = eglCreatePbufferSurface(display, config, size);
  eglMakeCurrent(display, surface, surface, eglCreateContext(display, config, NULL, NULL));
  glViewport(0, 0, side, side);
  glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
  for (size_t i = 0; i < sizeof frames / sizeof *frames; ++i) {
    glPushAttrib(GL_ALL_ATTRIB_BITS);
    glMatrixMode(GL_PROJECTION);
    glLoadIdentity();
    glOrtho(0, side, 0, side, -1, 1);
    glMatrixMode(GL_MODELVIEW);
    glLoadIdentity();
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    frames[i]();
    glPopAttrib();
    eglSwapBuffers(display, surface);
  }
}
