// A caller's mistake gets a status and a message.
#include <array>
#include <cstdint>
#include <functional>
#include <string>

#include "c/c_support.hpp"

namespace touchstone::mistakes_test {

class CMistakes : public CInterface {
 protected:
  // Adds a triangle that is valid until `spoil` has changed it.
  TouchstoneStatus draw_with(const std::function<void(TouchstoneDraw&)>& spoil) {
    const std::array<TouchstoneVertex, 3> corners{};
    auto draw = blank<TouchstoneDraw>();
    draw.vertices = corners.data();
    draw.vertex_count = corners.size();
    spoil(draw);
    return touchstone_builder_draw(builder_.handle, &draw);
  }

  TouchstoneStatus render_with(const std::function<void(TouchstonePixels&)>& spoil) {
    TouchstonePixels target = pixels_;
    spoil(target);
    return touchstone_render(device_.handle, frame_.handle, &target, nullptr);
  }

  Image image_{size};
  TouchstonePixels pixels_ = pixels_of(image_);
};

TEST_F(CMistakes, NullPointersAreNamed) {
  TouchstoneTexture* texture = nullptr;
  TouchstoneFrame* frame = nullptr;
  int32_t side = 0;
  const auto is_null = [](TouchstoneStatus status, const std::string& name) {
    return refused(status, (name + ": expected a pointer, found null").c_str());
  };
  EXPECT_TRUE(is_null(touchstone_save_png(nullptr, "a.png"), "pixels"));
  EXPECT_TRUE(is_null(touchstone_save_png(&pixels_, nullptr), "path"));
  EXPECT_TRUE(is_null(touchstone_texture_create(nullptr, 0, &texture), "pixels"));
  EXPECT_TRUE(is_null(touchstone_texture_create(&pixels_, 0, nullptr), "texture"));
  EXPECT_TRUE(is_null(touchstone_texture_from_levels(nullptr, 2, &texture), "levels[0]"));
  EXPECT_TRUE(is_null(touchstone_texture_load(nullptr, 0, &texture), "path"));
  EXPECT_TRUE(is_null(touchstone_builder_create(1, 1, nullptr), "builder"));
  EXPECT_TRUE(is_null(touchstone_builder_draw(builder_.handle, nullptr), "draw"));
  EXPECT_TRUE(is_null(touchstone_builder_clear(builder_.handle, nullptr), "clear"));
  EXPECT_TRUE(is_null(touchstone_builder_finish(builder_.handle, nullptr), "frame"));
  EXPECT_TRUE(is_null(touchstone_frame_load(nullptr, 0, 0, &frame), "path"));
  EXPECT_TRUE(is_null(touchstone_frame_save(frame_.handle, nullptr), "path"));
  EXPECT_TRUE(is_null(touchstone_frame_size(frame_.handle, &side, nullptr), "height"));
  EXPECT_TRUE(is_null(touchstone_device_create(nullptr, nullptr), "device"));
  EXPECT_TRUE(is_null(touchstone_device_name(device_.handle, nullptr), "name"));
  EXPECT_TRUE(
      is_null(touchstone_render(device_.handle, frame_.handle, nullptr, nullptr), "target"));
  EXPECT_TRUE(is_null(touchstone_check_golden(&pixels_, nullptr, nullptr, nullptr), "name"));
  EXPECT_TRUE(is_null(touchstone_verify(frame_.handle, nullptr, nullptr, nullptr), "shot"));
  EXPECT_TRUE(is_null(touchstone_explain(frame_.handle, 0, 0, nullptr, nullptr), "explanation"));
  EXPECT_TRUE(is_null(draw_with([](auto& draw) { draw.vertices = nullptr; }), "vertices"));
  EXPECT_TRUE(is_null(draw_with([](auto& draw) { draw.index_count = 3; }), "indices"));
  EXPECT_TRUE(is_null(render_with([](auto& target) { target.data = nullptr; }), "target.data"));
}

TEST_F(CMistakes, AShortStructIsNotReadOrWrittenPastItsSize) {
  // The sanitizers catch any access beyond this.
  std::size_t only_a_size = sizeof(only_a_size);
  const auto as = [&]<typename Struct>(Struct) { return reinterpret_cast<Struct*>(&only_a_size); };
  TouchstoneDevice* device = nullptr;
  const auto is_short = [](TouchstoneStatus status, const std::string& name) {
    return refused(status, (name + ".struct_size: expected").c_str());
  };
  EXPECT_TRUE(is_short(touchstone_save_png(as(TouchstonePixels{}), "a.png"), "pixels"));
  EXPECT_TRUE(is_short(touchstone_builder_draw(builder_.handle, as(TouchstoneDraw{})), "draw"));
  EXPECT_TRUE(is_short(touchstone_builder_clear(builder_.handle, as(TouchstoneClear{})), "clear"));
  EXPECT_TRUE(is_short(draw_with([&](auto& d) { d.stage2 = as(TouchstoneStage2{}); }), "stage2"));
  EXPECT_TRUE(
      is_short(touchstone_device_create(as(TouchstoneDeviceOptions{}), &device), "options"));
  EXPECT_TRUE(is_short(
      touchstone_render(device_.handle, frame_.handle, &pixels_, as(TouchstoneRendering{})),
      "rendering"));
  EXPECT_TRUE(
      is_short(touchstone_verify(frame_.handle, &pixels_, as(TouchstoneVerifyOptions{}), nullptr),
               "options"));
  EXPECT_TRUE(is_short(touchstone_verify(frame_.handle, &pixels_, nullptr, as(TouchstoneVerdict{})),
                       "verdict"));
  EXPECT_TRUE(
      is_short(touchstone_explain(frame_.handle, 0, 0, nullptr, as(TouchstoneExplanation{})),
               "explanation"));
}

TEST_F(CMistakes, NullStaleMadeUpAndMistypedHandlesAreCaught) {
  const auto is_bad = [&](void* handle, const char* words) {
    return refused(touchstone_builder_begin_overlay(static_cast<TouchstoneBuilder*>(handle)), words,
                   TOUCHSTONE_BAD_HANDLE);
  };
  EXPECT_TRUE(is_bad(nullptr, "touchstone_builder_begin_overlay: expected a builder, found null"));
  EXPECT_TRUE(is_bad(frame_.handle, "expected a builder, found a frame"));
  EXPECT_TRUE(is_bad(&image_, "never made"));
  size_t count = 0;
  EXPECT_TRUE(refused(touchstone_program_varying_count(nullptr, &count), "found null",
                      TOUCHSTONE_BAD_HANDLE));

  ASSERT_OK(touchstone_release(builder_.handle));
  Owned<TouchstoneBuilder> successor;
  ASSERT_OK(touchstone_builder_create(1, 1, &successor.handle));
  EXPECT_TRUE(is_bad(builder_.handle, "released"));
  EXPECT_TRUE(refused(touchstone_release(builder_.handle), "released", TOUCHSTONE_BAD_HANDLE));
  ASSERT_OK(touchstone_release(nullptr));
  EXPECT_STREQ(touchstone_message(), "");
}

TEST_F(CMistakes, ABadDrawNamesItsMember) {
  const std::array<uint32_t, 3> indices{1, 2, 3};
  const TouchstoneAlphaTest test{0, 256};
  const TouchstoneBlend blend{0, 15};
  EXPECT_TRUE(refused(draw_with([](auto& d) { d.primitive = 5; }), "primitive: expected 0 to 4"));
  EXPECT_TRUE(refused(draw_with([](auto& d) { d.address_v = ~0U; }), "address_v"));
  EXPECT_TRUE(refused(draw_with([](auto& d) { d.color_mask = "rgbx"; }), "color_mask"));
  EXPECT_TRUE(refused(draw_with([](auto& d) { d.vertex_count = SIZE_MAX; }), "vertex_count"));
  EXPECT_TRUE(refused(draw_with([&](auto& d) { d.alpha_test = &test; }), "alpha_test.reference"));
  EXPECT_TRUE(refused(draw_with([&](auto& d) { d.blend_alpha = &blend; }), "blend_alpha"));
  const auto indexed = [&](uint32_t bits) {
    return draw_with([&](TouchstoneDraw& draw) {
      draw.indices = indices.data();
      draw.index_count = indices.size();
      draw.index_bits = bits;
    });
  };
  EXPECT_TRUE(refused(indexed(8), "index_bits: expected 16 or 32, found 8"));
  EXPECT_TRUE(refused(indexed(32), "indices[2]: expected an index below the vertex count, 3"));
}

TEST_F(CMistakes, ABadStencilFilterOrOperationNamesItsMember) {
  const uint32_t large = 256;
  const TouchstoneStencil operation{.struct_size = sizeof operation, .depth_fail = 8};
  const TouchstoneStencil mask{.struct_size = sizeof mask, .write_mask = &large};
  const TouchstoneStencil unsized{};
  const TouchstoneFilter mip{.struct_size = sizeof mip, .mip = 3};
  const TouchstoneFilter bias{.struct_size = sizeof bias, .level_bias = 17};
  EXPECT_TRUE(refused(draw_with([&](auto& d) { d.stencil = &operation; }),
                      "stencil.depth_fail: expected 0 to 7, found 8"));
  EXPECT_TRUE(
      refused(draw_with([&](auto& d) { d.stencil_back = &mask; }), "stencil_back.write_mask"));
  EXPECT_TRUE(refused(draw_with([&](auto& d) { d.stencil = &unsized; }), "stencil.struct_size"));
  EXPECT_TRUE(refused(draw_with([&](auto& d) { d.full_filter = &mip; }), "full_filter.mip"));
  EXPECT_TRUE(refused(draw_with([&](auto& d) { d.full_filter = &bias; }), "filter.level_bias"));
  EXPECT_TRUE(refused(draw_with([&](auto& d) { d.logic_op = &large; }), "logic_op"));
  EXPECT_TRUE(refused(draw_with([&](auto& d) { d.blend_alpha_equation = &large; }),
                      "blend_alpha_equation"));
  EXPECT_TRUE(refused(draw_with([](auto& d) { d.line_width = -1; }), "line_width"));
  const TouchstoneClear clear{.struct_size = sizeof clear, .stencil = &large};
  EXPECT_TRUE(refused(touchstone_builder_clear(builder_.handle, &clear), "clear.stencil"));
}

TEST_F(CMistakes, ABadClipSpaceDrawNamesItsMember) {
  const std::array<TouchstoneClipVertex, 3> corners{};
  const auto in_space = [&](TouchstoneClipSpace space) {
    space.struct_size = sizeof space;
    return draw_with([&](TouchstoneDraw& draw) {
      draw.vertices = nullptr;
      draw.clip_vertices = corners.data();
      draw.clip_space = &space;
    });
  };
  const std::array<float, 2> range{0, 2};
  EXPECT_TRUE(refused(draw_with([&](auto& d) { d.clip_vertices = corners.data(); }),
                      "vertices: expected null"));
  EXPECT_TRUE(refused(in_space({.convention = 3}), "clip_space.convention"));
  EXPECT_TRUE(refused(in_space({.clip_plane_count = 9}), "clip_plane_count: expected 0 to 8"));
  EXPECT_TRUE(refused(in_space({.clip_plane_count = 1}), "clip_planes: expected a pointer"));
  EXPECT_TRUE(refused(in_space({.depth_range = range.data()}), "depth_range"));
}

TEST_F(CMistakes, PixelsThatDoNotFitAreLeftAlone) {
  EXPECT_TRUE(refused(render_with([](auto& t) { --t.data_size; }), "target.data_size"));
  EXPECT_TRUE(refused(render_with([](auto& t) { t.pitch = SIZE_MAX / 4 + 1; }), "data_size"));
  EXPECT_TRUE(refused(render_with([](auto& t) { t.pitch = 4 * size.width - 1; }), "target.pitch"));
  EXPECT_TRUE(refused(render_with([](auto& t) { t.format = 2; }), "target.format"));
  EXPECT_TRUE(refused(render_with([](auto& t) { t.width = -1; }), "target"));
  EXPECT_TRUE(
      refused(render_with([](auto& t) { --t.height; }), "expected 40x24 pixels, found 40x23"));
  EXPECT_EQ(image_, Image(size));
}

TEST_F(CMistakes, AFailedCallLeavesANullHandle) {
  TouchstoneFrame* frame = frame_.handle;
  EXPECT_TRUE(refused(touchstone_frame_load("no/such.frame.json", 0, 0, &frame), "no/such"));
  EXPECT_EQ(frame, nullptr);

  auto options = blank<TouchstoneDeviceOptions>();
  options.kind = TOUCHSTONE_DEVICE_VULKAN;
  options.name = "no such GPU";
  TouchstoneDevice* device = device_.handle;
  EXPECT_EQ(touchstone_device_create(&options, &device), TOUCHSTONE_NO_DEVICE);
  EXPECT_EQ(device, nullptr);
}

}  // namespace touchstone::mistakes_test
