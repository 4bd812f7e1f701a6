// The C interface does what the C++ one does.
#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <string>
#include <thread>
#include <vector>

#include "c/through_c.hpp"
#include "support/files.hpp"
#include "support/pixels.hpp"
#include "support/random_draws.hpp"
#include "touchstone/golden.hpp"
#include "touchstone/image_io.hpp"
#include "touchstone/names.hpp"
#include "touchstone/program_draw.hpp"

namespace touchstone::drawing_test {

using testing::HasSubstr;

// The header lists a constant for each name of `Enum`, in the same order.
template <typename Enum>
void expect_constants(const std::string& header, const std::string& prefix) {
  std::string list;
  for (const std::string_view name : enum_names(Enum{})) {
    list += (list.empty() ? "" : ",") + prefix;
    for (const char letter : name) list += static_cast<char>(std::toupper(letter));
  }
  EXPECT_TRUE(header.find("enum{" + list + "};") != std::string::npos) << list;
}

TEST(CHeader, ConstantsCountAsTheEnumeratorsDo) {
  std::string header = contents_of("include/touchstone/touchstone.h");
  std::erase_if(header, [](char letter) { return letter == ' ' || letter == '\n'; });
  expect_constants<Primitive>(header, "TOUCHSTONE_PRIMITIVE_");
  expect_constants<TexelFilter>(header, "TOUCHSTONE_TEXEL_FILTER_");
  expect_constants<MipFilter>(header, "TOUCHSTONE_MIP_FILTER_");
  expect_constants<BlendEquation>(header, "TOUCHSTONE_EQUATION_");
  expect_constants<LogicOp>(header, "TOUCHSTONE_LOGIC_");
  expect_constants<StencilOp>(header, "TOUCHSTONE_STENCIL_");
  expect_constants<Winding>(header, "TOUCHSTONE_WINDING_");
  expect_constants<Shading>(header, "TOUCHSTONE_SHADING_");
  expect_constants<PolygonMode>(header, "TOUCHSTONE_POLYGON_");
  expect_constants<Convention>(header, "TOUCHSTONE_CONVENTION_");
  expect_constants<Address>(header, "TOUCHSTONE_ADDRESS_");
  expect_constants<Compare>(header, "TOUCHSTONE_COMPARE_");
  expect_constants<BlendFactor>(header, "TOUCHSTONE_FACTOR_");
  expect_constants<Cull>(header, "TOUCHSTONE_CULL_");
  expect_constants<Combine>(header, "TOUCHSTONE_COMBINE_");
  expect_constants<DeviceKind>(header, "TOUCHSTONE_DEVICE_");
  expect_constants<TexelFormat>(header, "TOUCHSTONE_TEXELS_");
  expect_constants<TextureShape>(header, "TOUCHSTONE_SHAPE_");
  expect_constants<ShaderStage>(header, "TOUCHSTONE_STAGE_");
  expect_constants<AttributeType>(header, "TOUCHSTONE_ATTRIBUTE_");
}

TEST_F(CInterface, NarrowIndicesReachIntoALargeBuffer) {
  std::vector<TouchstoneVertex> vertices(1000, {0, 0, 0, 1, 0xFFFF0000, 0, 0, 0});
  vertices[702].x = vertices[900].x = vertices[900].y = 5;
  const std::array<uint16_t, 3> indices{700, 702, 900};
  auto draw = blank<TouchstoneDraw>();
  draw.vertices = vertices.data();
  draw.vertex_count = vertices.size();
  draw.indices = indices.data();
  draw.index_count = indices.size();
  draw.index_bits = 16;
  Owned<TouchstoneFrame> frame;
  ASSERT_OK(touchstone_builder_draw(builder_.handle, &draw));
  ASSERT_OK(touchstone_builder_finish(builder_.handle, &frame.handle));
  const Image image = rendered(frame.handle);
  EXPECT_EQ(std::ranges::count(image.pixels(), Rgba8{255, 0, 0, 255}), 15);
  EXPECT_TRUE(same_pixels(rendered(frame_.handle), image));
}

TEST_F(CInterface, PixelsMayBePaddedUnalignedSwappedAndUpsideDown) {
  constexpr std::size_t row = 4 * size.width;
  constexpr std::size_t pitch = row + 3;
  std::vector<uint8_t> bytes(1 + pitch * (size.height - 1) + row, 0x55);
  const TouchstonePixels target{sizeof(target), &bytes[1], bytes.size() - 1,        size.width,
                                size.height,    pitch,     TOUCHSTONE_FORMAT_BGRA8, 1};
  ASSERT_OK(touchstone_render(device_.handle, frame_.handle, &target, nullptr));
  EXPECT_THAT(std::span(bytes).subspan(1 + pitch * (size.height - 1), 4),
              testing::ElementsAre(0, 0, 255, 255));
  EXPECT_EQ(std::ranges::count(bytes, 0x55), 1 + 3 * (size.height - 1));

  Owned<TouchstoneTexture> texture;
  const Image back(size);
  const TouchstonePixels plain = pixels_of(back);
  ASSERT_OK(touchstone_texture_create(&target, TOUCHSTONE_MIPS_DEFAULT, &texture.handle));
  ASSERT_OK(touchstone_texture_read(texture.handle, &plain));
  EXPECT_TRUE(same_pixels(rendered(frame_.handle), back));
}

TEST_F(CInterface, ARenderingHasDepthDropsAndWarnings) {
  const uint32_t blue = 0xFF0000FF;
  const float depth = 0.25F;
  const TouchstoneRect rect{1, 0, 1, 1};
  const TouchstoneClear clear{sizeof(clear), &blue, &depth, &rect};
  ASSERT_OK(touchstone_builder_clear(builder_.handle, &clear));
  Draw hidden = quad(0, 0, 9, 9, blue, {.depth_test = Compare::never});
  ThroughC(builder_.handle).add(hidden);
  ThroughC(builder_.handle).add(Draw{.vertices = {{.x = NAN}, {}, {}}});
  Owned<TouchstoneFrame> frame;
  ASSERT_OK(touchstone_builder_finish(builder_.handle, &frame.handle));

  const TouchstoneDeviceOptions options{sizeof(options), TOUCHSTONE_DEVICE_SOFTWARE, 1, "portable",
                                        1};
  Owned<TouchstoneDevice> device;
  const char* name = nullptr;
  ASSERT_OK(touchstone_device_create(&options, &device.handle));
  ASSERT_OK(touchstone_device_name(device.handle, &name));
  EXPECT_STREQ(name, "portable");

  const Image image(size);
  const TouchstonePixels target = pixels_of(image);
  auto rendering = blank<TouchstoneRendering>();
  ASSERT_OK(touchstone_render(device.handle, frame.handle, &target, &rendering));
  EXPECT_EQ(image.at(1, 0), from_argb(blue));
  EXPECT_THAT(std::span(rendering.depth, 3), testing::ElementsAre(0, depth, 0));
  EXPECT_EQ(rendering.dropped, 1U);
  EXPECT_THAT(rendering.warnings, HasSubstr("depth"));
}

TEST_F(CInterface, TheVulkanDeviceCoversTheSamePixels) {
  auto options = blank<TouchstoneDeviceOptions>();
  options.kind = TOUCHSTONE_DEVICE_VULKAN;
  Owned<TouchstoneDevice> gpu;
  const TouchstoneStatus status = touchstone_device_create(&options, &gpu.handle);
  if (status == TOUCHSTONE_NO_DEVICE) GTEST_SKIP() << touchstone_message();
  const Image image(size);
  const TouchstonePixels target = pixels_of(image);
  ASSERT_OK(touchstone_render(gpu.handle, frame_.handle, &target, nullptr));
  EXPECT_TRUE(same_pixels(rendered(frame_.handle), image));
}

TEST_F(CInterface, FramesAndPicturesComeBackFromFiles) {
  const TemporaryFolder folder;
  const Image image = rendered(frame_.handle);
  const std::string frame_file = folder / "größe.frame.json";
  Owned<TouchstoneFrame> frame;
  ASSERT_OK(touchstone_frame_save(frame_.handle, frame_file.c_str()));
  ASSERT_OK(touchstone_frame_load(frame_file.c_str(), 0, 0, &frame.handle));
  EXPECT_TRUE(same_pixels(image, rendered(frame.handle)));

  const std::string picture = folder / "größe.png";
  const TouchstonePixels pixels = pixels_of(image);
  Owned<TouchstoneTexture> texture;
  Size sides;
  ASSERT_OK(touchstone_save_png(&pixels, picture.c_str()));
  EXPECT_TRUE(same_pixels(image, load_image(picture)));
  ASSERT_OK(touchstone_texture_load(picture.c_str(), TOUCHSTONE_MIPS_NONE, &texture.handle));
  ASSERT_OK(touchstone_texture_size(texture.handle, &sides.width, &sides.height));
  EXPECT_EQ(sides, size);
}

TEST_F(CInterface, AGoldenFailsUntilItIsApproved) {
  const TemporaryFolder folder;
  const GoldenFolders folders{folder / "golden", folder / "out"};
  const Image image = rendered(frame_.handle);
  const TouchstonePixels pixels = pixels_of(image);
  const auto check = [&] {
    return touchstone_check_golden(&pixels, "a/b", folders.golden.c_str(), folders.out.c_str());
  };
  EXPECT_EQ(check(), TOUCHSTONE_DIFFERS);
  EXPECT_THAT(touchstone_message(), HasSubstr("approve"));
  approve_all(folders);
  EXPECT_EQ(check(), TOUCHSTONE_OK);
}

TEST_F(CInterface, AnEmptyFolderOfGoldensIsTheDefaultOne) {
  const TemporaryFolder folder;
  const Image image = rendered(frame_.handle);
  const TouchstonePixels pixels = pixels_of(image);
  EXPECT_EQ(touchstone_check_golden(&pixels, "absent", "", (folder / "out").c_str()),
            TOUCHSTONE_DIFFERS);
  EXPECT_THAT(touchstone_message(), HasSubstr("golden/absent.png"));
}

TEST_F(CInterface, VerifyPassesTheReferenceAndFindsAStrayPixel) {
  Image shot = rendered(frame_.handle);
  const TouchstonePixels pixels = pixels_of(shot);
  auto verdict = blank<TouchstoneVerdict>();
  ASSERT_OK(touchstone_verify(frame_.handle, &pixels, nullptr, &verdict));
  EXPECT_EQ(verdict.worst_x, -1);

  shot.at(30, 7).g = 90;
  EXPECT_EQ(touchstone_verify(frame_.handle, &pixels, nullptr, &verdict), TOUCHSTONE_DIFFERS);
  EXPECT_EQ(verdict.outside, 1U);
  EXPECT_EQ(verdict.worst_x, 30);
  EXPECT_EQ(verdict.worst_y, 7);
  EXPECT_THAT(touchstone_message(), HasSubstr(verdict.text));
  EXPECT_THAT(verdict.json, HasSubstr("\"outside\""));
}

TEST_F(CInterface, ExplainEndsAtTheRenderedPixel) {
  auto explanation = blank<TouchstoneExplanation>();
  ASSERT_OK(touchstone_explain(frame_.handle, 3, 1, nullptr, &explanation));
  EXPECT_EQ(explanation.color, 0xFFFF0000);
  EXPECT_EQ(explanation.step_count, 1U);
  EXPECT_GT(from_argb(explanation.low).r, 250);
  EXPECT_LT(from_argb(explanation.high).g, 5);
  EXPECT_THAT(explanation.json, HasSubstr("\"steps\""));
}

TEST_F(CInterface, ThreadsMayShareABuilderAndKeepTheirOwnMessages) {
  {
    const auto work = [&] {
      for (int i = 0; i < 50; ++i) add_triangle_from_c(builder_.handle, 0xFF000001);
      add_triangle_from_c(nullptr, 0);
    };
    const std::array threads{std::jthread(work), std::jthread(work), std::jthread(work)};
  }
  EXPECT_STREQ(touchstone_message(), "");
  Owned<TouchstoneFrame> frame;
  ASSERT_OK(touchstone_builder_finish(builder_.handle, &frame.handle));
  EXPECT_EQ(rendered(frame.handle).at(3, 1).b, 150);
}

}  // namespace touchstone::drawing_test
