// Views of models and scenes, framed automatically.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "model_files.hpp"

namespace touchstone::view_test {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr Rgba8 red{255, 0, 0, 255};
constexpr Rgba8 green{0, 255, 0, 255};
constexpr Rgba8 blue{0, 0, 255, 255};

class Views : public ModelFiles {
 protected:
  // A box from (1, 2, 3) to (5, 4, 4). Its +x, +y and +z sides glow red, green and blue.
  std::filesystem::path brick() {
    write("brick.mtl",
          "newmtl x\nKd 0\nKe 1 0 0\nnewmtl y\nKd 0\nKe 0 1 0\n"
          "newmtl z\nKd 0\nKe 0 0 1\nnewmtl rest\nKd 0\n");
    return write("brick.obj",
                 "mtllib brick.mtl\nv 1 2 3\nv 5 2 3\nv 5 4 3\nv 1 4 3\n"
                 "v 1 2 4\nv 5 2 4\nv 5 4 4\nv 1 4 4\n"
                 "usemtl x\nf 2 3 7 6\nusemtl y\nf 3 4 8 7\nusemtl z\nf 5 6 7 8\n"
                 "usemtl rest\nf 1 4 3 2\nf 1 2 6 5\nf 1 5 8 4\n");
  }
  std::filesystem::path scene(const std::string& camera, const std::string& more = "") {
    brick();
    return write("a.scene.json", fmt::format(R"({{"scene": 1, "camera": {}, "world": [
      {{"type": "model", "file": "brick.obj", "position": [9000, 0, -500]}} {}]}})",
                                             camera, more));
  }
  static Image picture(const std::filesystem::path& file, const View& view = {}) {
    return picture_of(
        load_input(file, {.size = Size{200, 200}, .background = Rgba8{}, .view = view}));
  }
  static void expect_side(const Image& image, Rgba8 color, int width, int height) {
    EXPECT_EQ(image.at(100, 100), color);
    const Rect rect = covered(image);
    EXPECT_NEAR(rect.width, width, 1);
    EXPECT_NEAR(rect.height, height, 1);
    EXPECT_NEAR(2 * rect.x + rect.width, 200, 2);
    EXPECT_NEAR(2 * rect.y + rect.height, 200, 2);
  }
};

TEST_F(Views, EachSideIsSeenUprightAndFillsNineTenths) {
  struct Case {
    UpAxis up;
    NamedView name;
    Rgba8 color;
    int width;
    int height;
  };
  using enum NamedView;
  using enum UpAxis;
  for (const Case& c : {Case{y, front, blue, 180, 90},
                        {y, right, red, 90, 180},
                        {y, top, green, 180, 45},
                        {y, left, opaque_black, 90, 180},
                        {z, top, blue, 180, 90},
                        {z, back, green, 180, 45},
                        {z, right, red, 180, 90},
                        {x, top, red, 180, 90},
                        {x, left, green, 45, 180},
                        {minus_x, bottom, red, 180, 90},
                        {minus_y, bottom, green, 180, 45},
                        {minus_y, back, blue, 180, 90},
                        {minus_z, front, green, 180, 45}}) {
    for (const bool orthographic : {false, true}) {
      SCOPED_TRACE(fmt::format("{} {} {}", name_of(c.up), name_of(c.name), orthographic));
      const View view{angles_of(c.name), c.up, orthographic};
      expect_side(picture(brick(), view), c.color, c.width, c.height);
      expect_side(picture(scene("{}"), view), c.color, c.width, c.height);
    }
  }
}

TEST_F(Views, AnOrthographicViewShowsSidesInProportionToTheirCosines) {
  const Image image = picture(brick(), {.angles = ViewAngles{45, 0}, .orthographic = true});
  const auto across = [&](Rgba8 color) {
    return static_cast<int>(std::ranges::count(image.row(100), color));
  };
  EXPECT_NEAR(across(blue), 144, 1);
  EXPECT_NEAR(across(red), 36, 1);
  EXPECT_EQ(image.at(180, 100), red);
}

TEST_F(Views, ASceneFileHasThemToo) {
  expect_side(picture(scene(R"({"view": "top", "up": "z"})")), blue, 180, 90);
  expect_side(picture(scene(R"([{"view": "top"}, {"view": [90, 0]}])")), red, 90, 180);
  expect_side(picture(scene(R"({"heading": [1, 0, 0], "orthographic": true})")), red, 90, 180);
  expect_side(picture(scene(R"([{"view": "top"},
      {"position": [9000, 0, 0], "yaw": 180, "orthographic": {"height": 8}}])")),
              blue, 100, 50);
}

TEST_F(Views, WhatIsHiddenIsNotFramed) {
  const Image image = picture(scene(R"({"view": "front"})", R"(,
      {"mesh": "box", "hidden": true}, {"mesh": "box", "scale": 0},
      {"mesh": "box", "shadow_only": true}, {"type": "sprites", "sprites": [{"hidden": true}]},
      {"type": "model", "file": "brick.obj", "poses": [{"part": 0, "hidden": true}]})"));
  expect_side(image, blue, 180, 90);
}

TEST_F(Views, SpritesAndBallsAreFramed) {
  for (const char* object :
       {R"({"type": "ball", "size": 7})", R"({"type": "sprites", "material": {"blend": "off"}})"}) {
    const auto file =
        write("b.scene.json", fmt::format(R"({{"scene": 1, "world": [{}]}})", object));
    expect_side(picture(file, {.angles = ViewAngles{20, 70}}), opaque_white, 180, 180);
  }
}

TEST_F(Views, TheBoxIsInTheFilesOwnAxes) {
  const std::optional<BoundingBox> box = load_input(brick(), {.view = {.up = UpAxis::z}}).box;
  ASSERT_TRUE(box);
  EXPECT_EQ(box->least, (Vec3{1, 2, 3}));
  EXPECT_EQ(box->greatest, (Vec3{5, 4, 4}));
}

TEST_F(Views, AgainstTheBackdropTheModelTurns) {
  const View view{angles_of(NamedView::top), UpAxis::z};
  const Input input = load_input(brick(), {.size = Size{64, 64}, .backdrop = true, .view = view});
  EXPECT_EQ(picture_of(input).at(32, 32), blue);
}

TEST_F(Views, ContradictionsAreRefused) {
  const auto refused = [](const std::filesystem::path& file, const InputOptions& options,
                          const char* text) {
    EXPECT_THAT([&] { load_input(file, options); }, ThrowsMessage<Error>(HasSubstr(text)));
  };
  refused(scene(R"({"view": "top", "yaw": 3})"), {}, "camera.yaw: a camera with");
  refused(scene(R"({"view": "top", "near": 3})"), {}, "camera.near: a framed camera");
  refused(scene(R"({"up": "z", "orthographic": {"height": 2}})"), {}, "its own sizes");
  refused(brick(), {.backdrop = true, .view = {.orthographic = true}}, "in perspective");
  refused(brick(), {.view = {ViewAngles{std::numeric_limits<float>::infinity(), 0}}}, "finite");
  refused(write("a.frame.json", R"({"frame": 1})"), {.view = {.up = UpAxis::z}}, "`up`");
}

}  // namespace touchstone::view_test
