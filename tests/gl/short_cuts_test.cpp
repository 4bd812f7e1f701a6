// The driver's ways of saving work, each against the long way: joined draws, compiled lists, kept
// state, and swaps that copy nothing and do not wait.
#include <sys/wait.h>
#include <unistd.h>

#include <functional>
#include <random>

#include "gl/context.hpp"

namespace touchstone::test::short_cuts_test {

using testing::Each;
using testing::ElementsAre;
using namespace gl_colors;

constexpr int side = 32;

class ShortCuts : public testing::Test {
 protected:
  GlContext context{{.width = side, .height = side}};
  std::mt19937 random;

  int below(int limit) { return static_cast<int>(random() % limit); }
  float unit() { return static_cast<float>(below(256)) / 255; }
  float place() { return 2.4F * unit() - 1.2F; }
  GLenum any_mode() { return below(GL_POLYGON + 1); }

  // The picture that `draw` makes from `seed`, and then the current color as one more pixel.
  std::vector<Bytes4> result_of(unsigned seed, const std::function<void()>& draw) {
    random.seed(seed);
    glClear(GL_COLOR_BUFFER_BIT);
    glColor3f(1, 1, 0);
    glTexCoord2f(0, 0);
    draw();
    std::vector<Bytes4> pixels = pixels_in(0, 0, side, side);
    std::array<float, 4> color{};
    glGetFloatv(GL_CURRENT_COLOR, color.data());
    const auto byte = [&](int i) { return static_cast<std::uint8_t>(color[i] * 255); };
    pixels.push_back({byte(0), byte(1), byte(2), byte(3)});
    return pixels;
  }

  void set_some_attributes() {
    if (below(3) == 0) glColor3f(unit(), unit(), unit());
    if (below(5) == 0) glTexCoord2f(unit(), unit());
  }

  static void use_texture() {
    new_texture();
    const std::array texels{white, red, green, blue};
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 2, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels.data());
    glEnable(GL_TEXTURE_2D);
  }

  static Bytes4 pixel_of(GLenum buffer) {
    glReadBuffer(buffer);
    return pixel_at(1, 1);
  }

  static void clear_to(float r, float g, float b) {
    glClearColor(r, g, b, 1);
    glClear(GL_COLOR_BUFFER_BIT);
  }
};

TEST_F(ShortCuts, AListDrawsWhatItsCommandsWould) {
  use_texture();
  const auto commands = [&] {
    for (int primitive = 0; primitive < 6; ++primitive) {
      set_some_attributes();
      glBegin(any_mode());
      for (int vertex = below(9); vertex > 0; --vertex) {
        set_some_attributes();
        glVertex2f(place(), place());
      }
      set_some_attributes();
      glEnd();
    }
  };
  const auto listed = [&] {
    glNewList(1, GL_COMPILE);
    commands();
    glEndList();
    glCallList(1);
  };
  for (unsigned seed = 0; seed < 200; ++seed) {
    ASSERT_EQ(result_of(seed, listed), result_of(seed, commands)) << seed;
  }
}

TEST_F(ShortCuts, AListsFirstVerticesTakeWhatIsCurrentWhenItIsCalled) {
  glNewList(1, GL_COMPILE);
  glBegin(GL_QUADS);
  for (const int left : {-1, 0}) {
    for (const int corner : {0, 1, 3, 2}) glVertex2i(left + corner % 2, corner / 2 * 2 - 1);
    glColor3f(0, 0, 1);
  }
  glEnd();
  glEndList();
  for (const Bytes4& color : {red, green}) {
    glColor4ubv(color.data());
    glCallList(1);
    EXPECT_EQ(pixel_at(1, 1), color);
    EXPECT_EQ(pixel_at(side - 1, 1), blue);
  }
}

TEST_F(ShortCuts, SmallDrawsInARowGiveWhatEachWouldAlone) {
  use_texture();
  glEnable(GL_BLEND);
  glBlendFunc(GL_ONE_MINUS_DST_COLOR, GL_SRC_COLOR);
  const auto draws = [&](bool apart) {
    std::array<float, 24> places{};
    std::array<GLubyte, 32> colors{};
    constexpr std::array<GLushort, 8> order{3, 1, 4, 1, 5, 7, 2, 6};
    glVertexPointer(2, GL_FLOAT, 12, places.data());
    glTexCoordPointer(2, GL_FLOAT, 12, &places[1]);
    glColorPointer(4, GL_UNSIGNED_BYTE, 0, colors.data());
    glEnableClientState(GL_VERTEX_ARRAY);
    for (int draw = 0; draw < 8; ++draw) {
      for (float& each : places) each = place();
      for (GLubyte& each : colors) each = static_cast<GLubyte>(below(256));
      set_some_attributes();
      for (const GLenum array : {GL_COLOR_ARRAY, GL_TEXTURE_COORD_ARRAY}) {
        (below(2) == 0 ? glEnableClientState : glDisableClientState)(array);
      }
      const GLenum mode = any_mode();
      if (below(2) == 0) {
        glDrawArrays(mode, 1, below(8));
      } else {
        glDrawElements(mode, below(9), GL_UNSIGNED_SHORT, order.data());
      }
      if (apart) glFlush();
    }
  };
  for (unsigned seed = 0; seed < 200; ++seed) {
    ASSERT_EQ(result_of(seed, [&] { draws(false); }), result_of(seed, [&] { draws(true); }))
        << seed;
  }
}

TEST_F(ShortCuts, EachOfManyDrawsNumbersItsOwnVertices) {
  use_program(
      "#version 130\nin vec4 position; flat out int id;"
      "void main() { gl_Position = position; id = gl_VertexID; }",
      "#version 130\nflat in int id; void main() { gl_FragColor = vec4(id != 2, id == 2, 0, 1); }");
  constexpr std::array<float, 6> corners{-1, -1, 3, -1, -1, 3};
  glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, corners.data());
  glEnableVertexAttribArray(0);
  for (int draw = 0; draw < 4; ++draw) glDrawArrays(GL_TRIANGLES, 0, 3);
  EXPECT_EQ(pixel_at(1, 1), green);
}

TEST_F(ShortCuts, ATextureMatrixAloneChangesHowADrawIsShaded) {
  use_texture();
  glMatrixMode(GL_TEXTURE);
  draw_whole_quad();
  const std::array<float, 16> halving{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 2};
  glLoadMatrixf(halving.data());
  draw_whole_quad();
  EXPECT_THAT(pixels_in(0, 0, side, side), Each(white));
  draw_whole_quad();
  glLoadIdentity();
  draw_whole_quad();
  EXPECT_EQ(pixel_at(side - 1, side - 1), blue);
}

TEST_F(ShortCuts, ALargeDrawGivesWhatItsPartsDo) {
  std::vector<float> places(3 * 3 * 3000);
  for (std::size_t i = 0; i < places.size(); ++i) {
    places[i] = i % 9 < 3 ? place() : places[i - 3] + place() / 8;
  }
  glVertexPointer(3, GL_FLOAT, 0, places.data());
  glColorPointer(3, GL_FLOAT, 0, places.data());
  glEnableClientState(GL_VERTEX_ARRAY);
  glEnableClientState(GL_COLOR_ARRAY);
  const auto in_parts_of = [&](int count) {
    return result_of(0, [&] {
      for (int first = 0; first < 9000; first += count) glDrawArrays(GL_TRIANGLES, first, count);
    });
  };
  EXPECT_EQ(in_parts_of(9000), in_parts_of(300));
}

TEST_F(ShortCuts, BothBuffersHoldThePictureAfterASwap) {
  clear_to(1, 0, 0);
  context.swap();
  EXPECT_THAT((std::array{pixel_of(GL_FRONT), pixel_of(GL_BACK)}), Each(red));
  clear_to(0, 1, 0);
  context.swap();
  context.swap();
  EXPECT_THAT((std::array{pixel_of(GL_BACK), pixel_of(GL_FRONT)}), Each(green));
  context.swap();
  clear_to(0, 0, 1);
  EXPECT_THAT((std::array{pixel_of(GL_FRONT), pixel_of(GL_BACK)}), ElementsAre(green, blue));
}

TEST_F(ShortCuts, WhatASwapLeavesOutlastsAnythingButAWholeClear) {
  const std::vector<std::function<void()>> changes{[] { glClear(GL_DEPTH_BUFFER_BIT); },
                                                   [] { glRecti(0, 0, 1, 1); },
                                                   [] {
                                                     glScissor(4, 4, 4, 4);
                                                     glEnable(GL_SCISSOR_TEST);
                                                     clear_to(0, 0, 1);
                                                     glDisable(GL_SCISSOR_TEST);
                                                   },
                                                   [] {
                                                     glDrawBuffer(GL_FRONT);
                                                     clear_to(0, 0, 1);
                                                     glDrawBuffer(GL_BACK);
                                                   }};
  for (const std::function<void()>& change : changes) {
    clear_to(1, 0, 0);
    context.swap();
    clear_to(0, 1, 0);
    context.swap();
    change();
    glFinish();
    EXPECT_EQ(pixel_of(GL_BACK), green) << &change - changes.data();
  }
}

TEST_F(ShortCuts, AChildThatIsForkedAfterASwapHasTheWholePicture) {
  glColor3f(0, 1, 0);
  for (int layer = 0; layer < 2000; ++layer) draw_whole_quad();
  context.swap();
  const pid_t child = ::fork();
  ASSERT_GE(child, 0);
  if (child == 0) {
    ::alarm(30);
    std::_Exit(pixel_of(GL_FRONT) == green ? 0 : 1);
  }
  int status = -1;
  ::waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

}  // namespace touchstone::test::short_cuts_test
