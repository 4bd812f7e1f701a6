// The options for loading and judging, and what a verdict reports.
#include <gmock/gmock.h>

#include <algorithm>
#include <array>

#include "c_support.hpp"
#include "core/files.hpp"
#include "support/files.hpp"
#include "support/pixels.hpp"
#include "touchstone/history.hpp"
#include "touchstone/image_io.hpp"
#include "touchstone/input.hpp"
#include "touchstone/software_device.hpp"

namespace touchstone::options_test {

using testing::HasSubstr;

// Has a shot of the frame with two wrong pixels, and regions that cover one each.
class COptions : public CInterface {
 protected:
  void SetUp() override {
    CInterface::SetUp();
    shot_ = rendered(frame_.handle);
    save_png(golden_ + "/a.png", shot_);
    shot_.at(4, 1) = {250, 0, 0, 255};
    shot_.at(30, 20) = opaque_white;
    pixels_ = pixels_of(shot_);
    mask_.at(30, 20) = opaque_white;
  }

  TemporaryFolder folder_;
  std::string golden_ = folder_ / "golden";
  std::string out_ = folder_ / "out";
  Image shot_;
  TouchstonePixels pixels_{};
  TouchstoneRect rect_{4, 1, 1, 1};
  Image mask_{size, opaque_black};
  TouchstonePixels mask_pixels_ = pixels_of(mask_);
  TouchstoneIgnore ignore_{sizeof ignore_, &rect_, 1, &mask_pixels_};
};

TEST_F(COptions, VerifyLeavesOutTheIgnoredRegions) {
  auto options = blank<TouchstoneVerifyOptions>();
  options.ignore = &ignore_;
  auto verdict = blank<TouchstoneVerdict>();
  ASSERT_OK(touchstone_verify(frame_.handle, &pixels_, &options, &verdict));
  EXPECT_EQ(verdict.ignored, 2);
  ignore_.mask = nullptr;
  EXPECT_EQ(touchstone_verify(frame_.handle, &pixels_, &options, &verdict), TOUCHSTONE_DIFFERS);
  EXPECT_EQ(verdict.outside, 1);
  EXPECT_EQ(verdict.unexplained, 1);
  ignore_.rects = nullptr;
  EXPECT_EQ(touchstone_verify(frame_.handle, &pixels_, &options, nullptr), TOUCHSTONE_BAD_INPUT);
  EXPECT_THAT(touchstone_message(), HasSubstr("ignore.rects: expected a pointer"));
}

TEST_F(COptions, AFilesOwnRegionsAreIgnored) {
  const std::string file = folder_ / "a.frame.json";
  write_file(file, R"({"frame": 1, "size": [40, 24], "ignore": [[0, 0, 8, 8], [30, 20, 1, 1]]})");
  Owned<TouchstoneFrame> loaded;
  ASSERT_OK(touchstone_frame_load(file.c_str(), 0, 0, &loaded.handle));
  ASSERT_OK(touchstone_verify(loaded.handle, &pixels_, nullptr, nullptr));
  const TouchstoneGoldenOptions options{sizeof options, golden_.c_str(), out_.c_str(),
                                        loaded.handle};
  ASSERT_OK(touchstone_check_golden_with(&pixels_, "a", &options));
}

TEST_F(COptions, AVerdictNamesEveryCauseAndTheFillRule) {
  const std::array<TouchstoneVertex, 4> corners{{{2, 2, 0, 1, 0xFFFF0000},
                                                 {30, 2, 0, 1, 0xFFFF0000},
                                                 {30, 14, 0, 1, 0xFFFF0000},
                                                 {2, 14, 0, 1, 0xFFFF0000}}};
  const TouchstoneDraw draw{.struct_size = sizeof draw,
                            .vertices = corners.data(),
                            .vertex_count = 4,
                            .primitive = TOUCHSTONE_PRIMITIVE_FAN};
  Owned<TouchstoneFrame> frame;
  ASSERT_OK(touchstone_builder_draw(builder_.handle, &draw));
  ASSERT_OK(touchstone_builder_finish(builder_.handle, &frame.handle));
  const Image image = rendered(frame.handle);
  TouchstonePixels shot = pixels_of(image);
  auto verdict = blank<TouchstoneVerdict>();
  ASSERT_OK(touchstone_verify(frame.handle, &shot, nullptr, &verdict));
  EXPECT_STREQ(verdict.fill_rule, "top_left");
  EXPECT_STREQ(verdict.causes, "");

  shot.bottom_up = 1;
  shot.format = TOUCHSTONE_FORMAT_BGRA8;
  EXPECT_EQ(touchstone_verify(frame.handle, &shot, nullptr, &verdict), TOUCHSTONE_DIFFERS);
  EXPECT_THAT(verdict.causes, testing::AnyOf(testing::StrEq("flipped_rows,swapped_red_blue"),
                                             testing::StrEq("swapped_red_blue,flipped_rows")));
  EXPECT_EQ(verdict.unexplained, 0);
}

TEST_F(COptions, AGoldenTakesAToleranceRegionsAndTheFrame) {
  const TouchstoneGoldenOptions exact{sizeof exact, golden_.c_str(), out_.c_str()};
  const auto status_with = [&](auto change) {
    TouchstoneGoldenOptions options = exact;
    change(options);
    return touchstone_check_golden_with(&pixels_, "a", &options);
  };
  EXPECT_EQ(status_with([](auto& o) { o.max_pixels = 1; }), TOUCHSTONE_DIFFERS);
  EXPECT_EQ(status_with([](auto& o) { o.max_pixels = 1, o.threshold = 5; }), TOUCHSTONE_OK);
  EXPECT_EQ(status_with([](auto& o) { o.threshold = 256; }), TOUCHSTONE_BAD_INPUT);
  EXPECT_EQ(status_with([&](auto& o) { o.ignore = &ignore_; }), TOUCHSTONE_OK);
  ignore_.rect_count = 0;
  EXPECT_EQ(status_with([&](auto& o) { o.ignore = &ignore_, o.frame = frame_.handle; }),
            TOUCHSTONE_DIFFERS);
  EXPECT_THAT(touchstone_message(), HasSubstr("draw 0"));
}

TEST_F(COptions, AnExplanationCountsEveryStepOfALongHistory) {
  for (std::size_t i = 0; i < 2 * max_history_steps; ++i) {
    ASSERT_OK(add_triangle_from_c(builder_.handle, 0xFF010101));
  }
  Owned<TouchstoneFrame> frame;
  ASSERT_OK(touchstone_builder_finish(builder_.handle, &frame.handle));
  auto explanation = blank<TouchstoneExplanation>();
  ASSERT_OK(touchstone_explain(frame.handle, 4, 1, nullptr, &explanation));
  EXPECT_EQ(explanation.step_count, 2 * max_history_steps);
}

TEST_F(COptions, AModelLoadsAsItDoesFromCpp) {
  const char* model = "scenes/assets/ship.glb";
  const std::uint32_t background = 0xFF102030;
  const std::array<float, 2> view{-30, 20};
  TouchstoneLoadOptions options{sizeof options, 64, 48, &background, 2, 1, view.data(), "-z"};
  Owned<TouchstoneFrame> frame;
  ASSERT_OK(touchstone_frame_load_with(model, &options, &frame.handle));
  const Input input = load_input(model, {.size = Size{64, 48},
                                         .background = from_argb(background),
                                         .supersample = 2,
                                         .view = {ViewAngles{-30, 20}, UpAxis::minus_z, true}});
  EXPECT_TRUE(same_pixels(render(*make_software_device(), input).image, rendered(frame.handle)));

  options.up = "w";
  Owned<TouchstoneFrame> none;
  EXPECT_EQ(touchstone_frame_load_with(model, &options, &none.handle), TOUCHSTONE_BAD_INPUT);
  EXPECT_THAT(touchstone_message(), HasSubstr(R"(up: expected x, y, z, -x, -y or -z, found "w")"));
}

TEST_F(COptions, AnAnimationPlaysToTheGivenTime) {
  // A triangle, whose first three numbers are also the times 0, 1 and 2. The animation "grow"
  // scales it by its own corners in turn.
  const std::array<float, 9> numbers{0, 1, 2, 3, 1, 1, 1, 4, 1};
  write_file(folder_ / "a.bin", bytes_of(numbers));
  const std::string model = folder_ / "a.gltf";
  write_file(model, R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
    "nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "buffers": [{"uri": "a.bin", "byteLength": 36}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
                  {"bufferView": 0, "componentType": 5126, "count": 3, "type": "SCALAR"}],
    "animations": [{"name": "grow", "samplers": [{"input": 1, "output": 0}],
                    "channels": [{"sampler": 0, "target": {"node": 0, "path": "scale"}}]}]})");
  const auto status_of = [&](const char* animation, double time, Image& image) {
    const TouchstoneLoadOptions options{.struct_size = sizeof options,
                                        .width = 32,
                                        .height = 32,
                                        .animation = animation,
                                        .time = &time};
    Owned<TouchstoneFrame> frame;
    const TouchstoneStatus status =
        touchstone_frame_load_with(model.c_str(), &options, &frame.handle);
    if (status == TOUCHSTONE_OK) image = rendered(frame.handle);
    return status;
  };
  Image early;
  Image late;
  ASSERT_OK(status_of("grow", 1, early));
  ASSERT_OK(status_of("grow", 2, late));
  EXPECT_NE(early, late);
  EXPECT_EQ(status_of("shrink", 1, early), TOUCHSTONE_BAD_INPUT);
}

}  // namespace touchstone::options_test
