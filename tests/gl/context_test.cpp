// Errors, queries, attribute stacks, buffers, debug output, and contexts among threads and
// processes.
#include <malloc.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cfenv>
#include <climits>
#include <thread>

#include "gl/context.hpp"

#include <EGL/egl.h>
#include <EGL/eglext.h>

namespace touchstone::test::context_test {

using testing::ElementsAre;
using testing::HasSubstr;
using namespace gl_colors;

class Contexts : public testing::Test {
 protected:
  GlContext context;
};

TEST_F(Contexts, ABadCallChangesNothingAndTheFirstErrorStays) {
  glBlendFunc(GL_SRC_ALPHA, GL_LESS);
  glLineWidth(-1);
  EXPECT_EQ(glGetError(), GLenum{GL_INVALID_ENUM});
  EXPECT_EQ(integer_of(GL_BLEND_SRC), GL_ONE);
  EXPECT_EQ(integer_of(GL_LINE_WIDTH), 1);
}

TEST_F(Contexts, StateCannotChangeWithinAPrimitive) {
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, (glBegin(GL_POINTS), glEnable(GL_BLEND), glEnd()));
  EXPECT_FALSE(glIsEnabled(GL_BLEND));
}

TEST_F(Contexts, ACommandThatTheDriverLacksIsNamedOnce) {
  testing::internal::CaptureStderr();
  for (int i = 0; i < 2; ++i) EXPECT_GL_ERROR(GL_INVALID_OPERATION, glDispatchCompute(1, 1, 1));
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "touchstone: unsupported: glDispatchCompute\n");
}

TEST_F(Contexts, AnExtensionsNameLeadsToTheSameCommand) {
  reinterpret_cast<PFNGLBINDBUFFERARBPROC>(eglGetProcAddress("glBindBufferARB"))(GL_ARRAY_BUFFER,
                                                                                 3);
  EXPECT_EQ(integer_of(GL_ARRAY_BUFFER_BINDING), 3);
}

TEST_F(Contexts, QueriesConvertBetweenTypes) {
  glLineWidth(2.6F);
  glColor4f(1, -1, 0, 0.5F);
  EXPECT_EQ(integer_of(GL_LINE_WIDTH), 3);
  glStencilMask(0x80000001);
  EXPECT_EQ(integer_of(GL_STENCIL_WRITEMASK), INT_MIN + 1);
  std::array<GLint, 4> integers{};
  glGetIntegerv(GL_CURRENT_COLOR, integers.data());
  EXPECT_THAT(integers, ElementsAre(INT_MAX, -INT_MAX, 0, INT_MAX / 2));
  std::array<GLboolean, 4> booleans{};
  glGetBooleanv(GL_CURRENT_COLOR, booleans.data());
  EXPECT_THAT(booleans, ElementsAre(1, 1, 0, 1));
}

TEST_F(Contexts, AnAttributeGroupPutsBackOnlyItsOwnState) {
  glPushAttrib(GL_DEPTH_BUFFER_BIT);
  glPushAttrib(GL_ENABLE_BIT);
  glEnable(GL_BLEND);
  glEnable(GL_LIGHT3);
  glDepthFunc(GL_GREATER);
  glLineWidth(3);
  glPopAttrib();
  EXPECT_FALSE(glIsEnabled(GL_BLEND) || glIsEnabled(GL_LIGHT3));
  EXPECT_EQ(integer_of(GL_DEPTH_FUNC), GL_GREATER);
  glPopAttrib();
  EXPECT_EQ(integer_of(GL_DEPTH_FUNC), GL_LESS);
  EXPECT_EQ(integer_of(GL_LINE_WIDTH), 3);
  EXPECT_GL_ERROR(GL_STACK_UNDERFLOW, glPopAttrib());
}

TEST_F(Contexts, ANewBufferIsZeroAndItsRangesAreChecked) {
  glBindBuffer(GL_ARRAY_BUFFER, 1);
  glBufferData(GL_ARRAY_BUFFER, 4, nullptr, GL_STATIC_DRAW);
  *static_cast<GLubyte*>(glMapBufferRange(GL_ARRAY_BUFFER, 1, 1, GL_MAP_WRITE_BIT)) = 9;
  std::array<GLubyte, 4> bytes{1, 1, 1, 1};
  EXPECT_GL_ERROR(GL_INVALID_OPERATION, glGetBufferSubData(GL_ARRAY_BUFFER, 0, 4, bytes.data()));
  glUnmapBuffer(GL_ARRAY_BUFFER);
  EXPECT_GL_ERROR(GL_INVALID_VALUE, glBufferSubData(GL_ARRAY_BUFFER, 2, LONG_MAX, bytes.data()));
  glGetBufferSubData(GL_ARRAY_BUFFER, 0, 4, bytes.data());
  EXPECT_THAT(bytes, ElementsAre(0, 9, 0, 0));
}

TEST_F(Contexts, ADebugCallbackHearsTheCauseAndMayCallTheDriver) {
  static std::vector<std::string> heard;
  heard.clear();
  glEnable(GL_DEBUG_OUTPUT);
  glDebugMessageCallback(
      [](GLenum, GLenum, GLuint, GLenum, GLsizei, const GLchar* text, const void*) {
        heard.emplace_back(text);
        glGetError();
      },
      nullptr);
  glDepthFunc(GL_FOG);
  glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 1, -1, "quiet");
  glDebugMessageControl(GL_DONT_CARE, GL_DEBUG_TYPE_ERROR, GL_DONT_CARE, 0, nullptr, GL_FALSE);
  glLineWidth(0);
  glPopDebugGroup();
  glLineWidth(0);
  EXPECT_THAT(heard, ElementsAre("GL_INVALID_ENUM in glDepthFunc: it does not take GL_FOG", "quiet",
                                 "quiet", HasSubstr("glLineWidth")));
}

TEST_F(Contexts, TheProgramsRoundingModeChangesNothingAndIsKept) {
  const auto turned = [] {
    glLoadIdentity();
    glRotatef(31, 1, 2, 3);
    glScaled(0.1, 0.7, 1.1);
    std::array<GLfloat, 16> matrix{};
    glGetFloatv(GL_MODELVIEW_MATRIX, matrix.data());
    return matrix;
  };
  const auto usual = turned();
  std::fesetround(FE_UPWARD);
  const auto upward = turned();
  const int mode = std::fegetround();
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(upward, usual);
  EXPECT_EQ(mode, FE_UPWARD);
}

TEST_F(Contexts, ThreadsShareListsAndDrawApart) {
  glNewList(1, GL_COMPILE);
  glRecti(-1, -1, 1, 1);
  glEndList();
  std::vector<std::jthread> threads;
  for (const GLubyte level : std::array<GLubyte, 3>{50, 100, 150}) {
    threads.emplace_back([&, level] {
      EXPECT_FALSE(eglMakeCurrent(egl_display(), EGL_NO_SURFACE, EGL_NO_SURFACE, context.handle()));
      EXPECT_EQ(eglGetError(), EGL_BAD_ACCESS);
      const GlContext own({.sharing = context.handle()});
      for (GLubyte i = 0; i < 200; ++i) {
        glColor3ub(level, i, 0);
        glCallList(1);
        ASSERT_EQ(pixel_at(3, 3), (Bytes4{level, i, 0, 255}));
      }
    });
  }
  threads.clear();
  EXPECT_EQ(pixel_at(3, 3)[0], 0);
  const GlContext apart;
  EXPECT_FALSE(glIsList(1));
}

TEST(Processes, AChildGoesOnDrawing) {
  const GlContext context({.width = 512, .height = 512});
  glRecti(-1, -1, 1, 1);
  glFinish();
  const pid_t child = ::fork();
  if (child == 0) {
    ::alarm(300);  // If it waits for its parent's threads, it fails in the end.
    glColor3f(0, 1, 0);
    glRecti(-1, -1, 1, 1);
    ::_exit(pixel_at(300, 300) == green ? 0 : 1);
  }
  int status = -1;
  ::waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  EXPECT_EQ(pixel_at(300, 300), white);
}

std::size_t heap_bytes() {
  const struct mallinfo2 heap = ::mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

TEST_F(Contexts, DrawsWithoutASwapHoldFlatMemory) {
  const std::size_t before = heap_bytes();
  std::size_t most = before;
  for (int i = 0; i < 1'000'000; ++i) {
    glDepthMask(i % 2 == 0);  // So that each is a draw of its own.
    glRectf(0, 0, 0.3F, 0.3F);
    if (i % 1000 == 0) most = std::max(most, heap_bytes());
  }
  EXPECT_LT(most - before, std::size_t{100} << 20);
  EXPECT_EQ(pixel_at(4, 4), white);
}

TEST_F(Contexts, TexturesThatAreDrawnAndDeletedWithoutASwapHoldFlatMemory) {
  const std::vector<Bytes4> texels(std::size_t{512} * 512, green);
  const std::size_t before = heap_bytes();
  std::size_t most = before;
  glEnable(GL_TEXTURE_2D);
  for (int i = 0; i < 600; ++i) {
    const GLuint texture = new_texture();
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 512, 512, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels.data());
    draw_whole_quad();
    glDeleteTextures(1, &texture);
    most = std::max(most, heap_bytes());
  }
  EXPECT_LT(most - before, std::size_t{400} << 20);
  EXPECT_EQ(pixel_at(4, 4), green);
}

// Each thread takes its own memory whenever it first gets work, but a leak shows in every stretch.
TEST_F(Contexts, FramesThatMakeAndDeleteObjectsHoldFlatMemory) {
  glEnable(GL_TEXTURE_2D);
  bool is_flat = false;
  for (int stretch = 0; stretch < 50 && !is_flat; ++stretch) {
    const std::size_t before = heap_bytes();
    for (int frame = 0; frame < 4000; ++frame) {
      const GLuint texture = new_texture();
      glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 0, 0, 8, 8, 0);
      glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
      draw_whole_quad();
      glDeleteTextures(1, &texture);
      context.swap();
    }
    is_flat = heap_bytes() < before + (48 << 10);
  }
  EXPECT_TRUE(is_flat);
}

TEST(Egl, ChoosesTheSmallestConfigThatFitsAndRefusesBadHandles) {
  const EGLint wishes[]{EGL_DEPTH_SIZE, 16, EGL_NONE};
  EGLConfig config = nullptr;
  EGLint value = 0;
  ASSERT_TRUE(eglChooseConfig(egl_display(), wishes, &config, 1, &value));
  for (const auto& [name, expected] :
       {std::pair{EGL_DEPTH_SIZE, 24}, {EGL_ALPHA_SIZE, 0}, {EGL_SAMPLES, 0}}) {
    eglGetConfigAttrib(egl_display(), config, name, &value);
    EXPECT_EQ(value, expected) << name;
  }
  EXPECT_EQ(eglCreatePbufferSurface(egl_display(), &value, nullptr), EGL_NO_SURFACE);
  EXPECT_EQ(eglGetError(), EGL_BAD_CONFIG);
  const EGLint version[]{EGL_CONTEXT_MAJOR_VERSION, 4, EGL_NONE};
  EXPECT_EQ(eglCreateContext(egl_display(), config, EGL_NO_CONTEXT, version), EGL_NO_CONTEXT);
  EXPECT_EQ(eglGetError(), EGL_BAD_MATCH);
}

TEST(Egl, HasOneDevice) {
  egl_display();
  const auto query =
      reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
  std::array<EGLDeviceEXT, 2> devices{};
  EGLint count = 0;
  ASSERT_TRUE(query(2, devices.data(), &count));
  ASSERT_EQ(count, 1);
  EGLDisplay on_device = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[0], nullptr);
  ASSERT_TRUE(eglInitialize(on_device, nullptr, nullptr));
  EXPECT_STREQ(eglQueryString(on_device, EGL_VENDOR), "Touchstone");
}

TEST(Egl, OneDisplayRefusesTheContextsOfAnother) {
  EGLDisplay first = egl_display();
  const auto query =
      reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
  EGLDeviceEXT device = nullptr;
  EGLint count = 0;
  ASSERT_TRUE(query(1, &device, &count));
  EGLDisplay second = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
  ASSERT_TRUE(eglInitialize(second, nullptr, nullptr));
  eglBindAPI(EGL_OPENGL_API);
  EGLContext of_first = eglCreateContext(first, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, nullptr);
  EGLContext of_second = eglCreateContext(second, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, nullptr);
  EXPECT_FALSE(eglDestroyContext(second, of_first));
  EXPECT_TRUE(eglDestroyContext(second, of_second));
  EXPECT_TRUE(eglDestroyContext(first, of_first));
}

TEST_F(Contexts, OneWithoutASurfaceHasNoFramebuffer) {
  ASSERT_TRUE(eglMakeCurrent(egl_display(), EGL_NO_SURFACE, EGL_NO_SURFACE, context.handle()));
  EXPECT_GL_ERROR(GL_INVALID_FRAMEBUFFER_OPERATION, glRecti(0, 0, 1, 1));
}

}  // namespace touchstone::test::context_test
