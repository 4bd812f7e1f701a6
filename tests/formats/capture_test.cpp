// What `capture` writes, load_input reads; or else nothing is written.
#include <gmock/gmock.h>

#include <limits>

#include "support/files.hpp"
#include "support/pixels.hpp"
#include "touchstone/input.hpp"
#include "touchstone/software_device.hpp"

namespace touchstone::capture_test {

using testing::HasSubstr;
using testing::StartsWith;

Draw textured_triangle() {
  return {.state = {.texture = Texture::create(Image({2, 2}, {9, 200, 7, 255}))},
          .vertices = {{.x = 0, .y = 0}, {.x = 7, .y = 0}, {.x = 0, .y = 7}}};
}

Input input_of(const Draw& draw, int copies = 1) {
  FrameBuilder builder({8, 8}, {.triangles = std::numeric_limits<std::uint64_t>::max()});
  for (int i = 0; i < copies; ++i) builder.draw(draw);
  return {builder.finish()};
}

class Capture : public testing::Test {
 protected:
  Input round_trip(const Input& input, const std::string& name = "a.frame.json") {
    capture(input, folder_ / name);
    Input loaded = load_input(folder_ / name);
    const auto device = make_software_device();
    EXPECT_TRUE(same_pixels(render(*device, input).image, render(*device, loaded).image));
    return loaded;
  }

  std::string refusal(const Input& input, const std::string& name = "a.frame.json") {
    std::string message = error_of([&] { capture(input, folder_ / name); });
    EXPECT_THAT(message, StartsWith((folder_ / name).string()));
    EXPECT_TRUE(std::filesystem::is_empty(folder_.path()));
    return message;
  }

 private:
  TemporaryFolder folder_;
};

TEST_F(Capture, KeepsEveryKindOfNumber) {
  using Float = std::numeric_limits<float>;
  for (const float value : {Float::quiet_NaN(), Float::infinity(), -Float::infinity(), Float::max(),
                            Float::lowest(), Float::denorm_min(), -0.0F}) {
    SCOPED_TRACE(value);
    Draw draw = textured_triangle();
    draw.state.stage2 = Stage2{.texture = draw.state.texture};
    draw.uv2 = {{value, 0}, {0, 0}, {0, value}};
    round_trip(input_of(draw));
    for (const auto part :
         {&Vertex::x, &Vertex::y, &Vertex::z, &Vertex::rhw, &Vertex::u, &Vertex::v}) {
      draw = textured_triangle();
      std::vector<Vertex> vertices(draw.vertices.begin(), draw.vertices.end());
      vertices[1].*part = value;
      draw.vertices = std::move(vertices);
      round_trip(input_of(draw));
    }
  }
}

TEST_F(Capture, TakesAnyNameForADrawOrTheFile) {
  using namespace std::string_literals;
  for (const std::string& name :
       {"a\\b"s, "\"\n*/"s, "caf\xE9"s, "\xED\xA0\x80"s, "c:"s, ""s, std::string(240, 'x')}) {
    SCOPED_TRACE(name);
    Draw draw = textured_triangle();
    draw.name = name + '\0';
    draw.state.scissor = Rect{std::numeric_limits<int>::min(), 0, -1, 5};
    round_trip(input_of(draw), name + ".frame.json");
  }
}

TEST_F(Capture, KeepsTheIgnoredRegions) {
  Input input = input_of(textured_triangle());
  Image mask({8, 8}, opaque_black);
  mask.at(7, 7) = opaque_white;
  input.ignore = {{{1, 2, 3, 4}}, {{mask}}};
  const IgnoredRegions loaded = round_trip(input).ignore;
  EXPECT_EQ(loaded.rects, input.ignore.rects);
  ASSERT_EQ(loaded.masks.size(), 1);
  EXPECT_EQ(loaded.masks[0].picture, mask);
}

TEST_F(Capture, RefusesTheNameOfAModel) {
  for (const char* name : {"a.obj", "a.gltf", "a.GLB"}) {
    EXPECT_THAT(refusal(input_of(textured_triangle()), name), HasSubstr("read as a model"));
  }
}

TEST_F(Capture, RefusesAFinishOrARegionThatDoesNotFit) {
  Input input = input_of(textured_triangle());
  for (const int factor : {0, 3, 32}) {
    input.finish.supersample = factor;
    EXPECT_THAT(refusal(input), HasSubstr("supersample"));
  }
  input.finish.supersample = 2;
  input.ignore.rects = {{4, 4, 1, 1}};
  EXPECT_THAT(refusal(input), HasSubstr("covers no pixel of the 4x4 picture"));
}

TEST_F(Capture, RefusesWhatPassesALimit) {
  Draw draw = textured_triangle();
  draw.name = std::string(1 << 20, 'x');
  EXPECT_THAT(refusal(input_of(draw, 256)), HasSubstr("`json_bytes`"));
  const Draw points{.primitive = Primitive::points, .vertices = std::vector<Vertex>(10'000)};
  EXPECT_THAT(refusal(input_of(points, 5'001)), HasSubstr("`triangles`"));
}

}  // namespace touchstone::capture_test
