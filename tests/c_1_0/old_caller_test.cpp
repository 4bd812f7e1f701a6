// A program that was built with the 1.0 header, run with today's library.
#include <gmock/gmock.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cstring>

#include "support/files.hpp"
#include "touchstone/frame_file.hpp"
#include "touchstone_1_0.h"

#define ASSERT_OK(call) ASSERT_EQ(call, TOUCHSTONE_OK) << touchstone_message()

namespace touchstone::old_caller_test {

using testing::HasSubstr;

class OldCaller : public testing::Test {
 protected:
  static constexpr int side = 8;

  void SetUp() override { ASSERT_OK(touchstone_builder_create(side, side, &builder_)); }

  void TearDown() override {
    for (const void* handle : std::array<const void*, 3>{builder_, frame_, texture_}) {
      touchstone_release(handle);
    }
    for (void* pages : mappings_) munmap(pages, 2 * page_);
  }

  // Structs of defaults, so placed that to touch a byte past them is a crash.
  template <typename Struct>
  Struct* fenced(std::size_t count = 1) {
    auto* pages = static_cast<char*>(mappings_.emplace_back(
        mmap(nullptr, 2 * page_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)));
    EXPECT_EQ(mprotect(pages + page_, page_, PROT_NONE), 0);
    auto* structs = reinterpret_cast<Struct*>(pages + page_) - count;
    for (std::size_t i = 0; i < count; ++i) structs[i].struct_size = sizeof(Struct);
    return structs;
  }

  // C promises nothing about the bytes after the last member.
  template <typename Struct, typename Member>
  static void soil_padding(Struct* whole, Member& last) {
    auto* padding = reinterpret_cast<char*>(&last + 1);
    std::memset(padding, 0xA5, reinterpret_cast<char*>(whole + 1) - padding);
  }

  TouchstonePixels* describe(TouchstonePixels* pixels, int width) {
    *pixels = {sizeof *pixels, bytes_.data(), sizeof bytes_, width, width, 0, 0, 0};
    return pixels;
  }

  TouchstoneDraw* triangle() {
    static constexpr std::array<TouchstoneVertex, 3> corners{
        {{-0.5, -0.5, 0.5, 1, 0xFF102030, 0, 0, 0},
         {20, -0.5, 0.5, 1, 0xFF102030, 0, 0, 0},
         {-0.5, 20, 0.5, 1, 0xFF102030, 0, 0, 0}}};
    auto* draw = fenced<TouchstoneDraw>();
    draw->vertices = corners.data();
    draw->vertex_count = corners.size();
    soil_padding(draw, draw->specular);
    return draw;
  }

  // What the library made of `draw`.
  Draw understood(const TouchstoneDraw* draw) {
    touchstone_release(frame_);
    const std::string file = folder_ / "a.frame.json";
    EXPECT_FALSE(touchstone_builder_draw(builder_, draw) ||
                 touchstone_builder_finish(builder_, &frame_) ||
                 touchstone_frame_save(frame_, file.c_str()))
        << touchstone_message();
    return std::get<Draw>(load_frame(file).commands().back());
  }

  TemporaryFolder folder_;
  std::array<std::uint32_t, std::size_t{side} * side> bytes_{};
  TouchstoneBuilder* builder_ = nullptr;
  TouchstoneFrame* frame_ = nullptr;
  TouchstoneTexture* texture_ = nullptr;

 private:
  std::size_t page_ = sysconf(_SC_PAGESIZE);
  std::vector<void*> mappings_;
};

TEST_F(OldCaller, GetsTheDefaultOfEveryLaterState) {
  EXPECT_EQ(understood(triangle()).state, State());
}

TEST_F(OldCaller, SetsEveryStateThatItKnows) {
  auto* levels = fenced<TouchstonePixels>(3);
  for (int i = 0; i < 3; ++i) describe(levels + i, 4 >> i);
  ASSERT_OK(touchstone_texture_from_levels(levels, 3, &texture_));

  const std::array<float, 2> numbers{3, 0.25};
  auto* stage = fenced<TouchstoneStage2>();
  *stage = {sizeof *stage,
            texture_,
            TOUCHSTONE_FILTER_POINT,
            TOUCHSTONE_ADDRESS_MIRROR,
            TOUCHSTONE_ADDRESS_WRAP,
            TOUCHSTONE_COMBINE_DETAIL,
            nullptr,
            numbers.data(),
            &numbers[1]};
  const TouchstoneBlend color{TOUCHSTONE_FACTOR_SOURCE_ALPHA, TOUCHSTONE_FACTOR_DESTINATION_COLOR};
  const TouchstoneBlend alpha{TOUCHSTONE_FACTOR_INVERSE_DESTINATION_ALPHA, TOUCHSTONE_FACTOR_ONE};
  const TouchstoneAlphaTest test{TOUCHSTONE_COMPARE_GREATER, 7};
  const TouchstoneRect scissor{1, 2, 3, 4};
  const std::uint32_t fog = 0xFF010203;
  const std::array<std::uint16_t, 2> indices{2, 0};
  TouchstoneDraw* draw = triangle();
  *draw = {sizeof *draw,
           "all",
           draw->vertices,
           3,
           indices.data(),
           2,
           16,
           TOUCHSTONE_PRIMITIVE_POINTS,
           texture_,
           TOUCHSTONE_FILTER_TRILINEAR,
           TOUCHSTONE_ADDRESS_CLAMP,
           TOUCHSTONE_ADDRESS_MIRROR,
           TOUCHSTONE_COMPARE_LESS_EQUAL,
           1,
           TOUCHSTONE_CULL_COUNTER_CLOCKWISE,
           &color,
           &alpha,
           &test,
           "ga",
           &scissor,
           &fog,
           stage,
           1};

  const Draw found = understood(draw);
  const TextureRef& texture = found.state.texture;
  EXPECT_EQ(texture->levels().size(), 3);
  EXPECT_EQ(found.name, "all");
  EXPECT_EQ(found.primitive, Primitive::points);
  EXPECT_EQ(found.indices->size(), 2);
  const State expected{
      .texture = texture,
      .filter = Filter::trilinear,
      .address = {Address::clamp, Address::mirror},
      .depth_test = Compare::less_equal,
      .depth_write = true,
      .blend = {BlendFactor::source_alpha, BlendFactor::destination_color},
      .blend_alpha = Blend{BlendFactor::inverse_destination_alpha, BlendFactor::one},
      .alpha_test = AlphaTest{Compare::greater, 7},
      .color_mask = {false, true, false, true},
      .cull = Cull::counter_clockwise,
      .scissor = Rect{1, 2, 3, 4},
      .specular = true,
      .fog = Rgba8{1, 2, 3, 255},
      .stage2 = Stage2{.texture = texture,
                       .filter = Filter::point,
                       .address = {Address::mirror, Address::wrap},
                       .combine = Combine::detail,
                       .tiling = 3,
                       .opacity = 0.25}};
  EXPECT_EQ(found.state, expected);
}

TEST_F(OldCaller, RendersVerifiesAndExplains) {
  const float depth = 0.25;
  auto* clear = fenced<TouchstoneClear>();
  clear->depth = &depth;
  ASSERT_OK(touchstone_builder_clear(builder_, clear));
  understood(triangle());

  auto* device_options = fenced<TouchstoneDeviceOptions>();
  device_options->keep_depth = 1;
  soil_padding(device_options, device_options->keep_depth);
  TouchstoneDevice* device = nullptr;
  ASSERT_OK(touchstone_device_create(device_options, &device));
  const TouchstonePixels* pixels = describe(fenced<TouchstonePixels>(), side);
  auto* rendering = fenced<TouchstoneRendering>();
  ASSERT_OK(touchstone_render(device, frame_, pixels, rendering));
  EXPECT_THAT(bytes_, testing::Each(0xFF302010));
  EXPECT_EQ(rendering->depth[0], depth);
  ASSERT_OK(touchstone_release(device));

  auto* options = fenced<TouchstoneVerifyOptions>();
  auto* verdict = fenced<TouchstoneVerdict>();
  ASSERT_OK(touchstone_verify(frame_, pixels, options, verdict));
  bytes_[2 * side + 3] = ~0U;
  EXPECT_EQ(touchstone_verify(frame_, pixels, options, verdict), TOUCHSTONE_DIFFERS);
  EXPECT_EQ(verdict->struct_size, sizeof *verdict);
  EXPECT_EQ(verdict->outside, 1);
  EXPECT_EQ(std::pair(verdict->worst_x, verdict->worst_y), std::pair(3, 2));
  EXPECT_THAT(verdict->json, HasSubstr(R"("outside": 1)"));

  auto* explanation = fenced<TouchstoneExplanation>();
  ASSERT_OK(touchstone_explain(frame_, 3, 2, options, explanation));
  EXPECT_EQ(explanation->color, 0xFF102030);
  EXPECT_EQ(explanation->step_count, 2);
  EXPECT_THAT(explanation->json, testing::StartsWith("{"));

  const std::string golden = folder_ / "golden";
  const std::string out = folder_ / "out";
  ASSERT_OK(touchstone_save_png(pixels, (golden + "/a.png").c_str()));
  ASSERT_OK(touchstone_check_golden(pixels, "a", golden.c_str(), out.c_str()));
}

}  // namespace touchstone::old_caller_test
