// The reference look on the GPU.
#include <gmock/gmock.h>

#include <future>
#include <limits>

#include "core/triangles.hpp"
#include "on_gpu.hpp"
#include "support/files.hpp"
#include "touchstone/compressed.hpp"
#include "touchstone/diff.hpp"
#include "touchstone/image_io.hpp"
#include "touchstone/input.hpp"
#include "touchstone/software_device.hpp"

namespace touchstone::device_test {

using testing::HasSubstr;
using VulkanDeviceTest = OnGpu;

Draw cell(int index, int columns, const State& state, Rgba8 color = opaque_white) {
  const int row = index / columns;
  const auto x = static_cast<float>(index % columns);
  const auto y = static_cast<float>(row);
  return quad(x - 0.5F, y - 0.5F, x + 0.5F, y + 0.5F, to_argb(color), state);
}

Rgba8 numbered(int number) {
  return {static_cast<std::uint8_t>(number), static_cast<std::uint8_t>(number >> 8), 77, 255};
}

TextureRef numbered_texture(int number) { return Texture::create(Image({4, 4}, numbered(number))); }

TEST_F(VulkanDeviceTest, ReportsTheBestGpuOrTheOneNamed) {
  const std::vector<DeviceInfo> all = vulkan_devices();
  ASSERT_FALSE(all.empty());
  EXPECT_EQ(gpu->info().kind, DeviceKind::vulkan);
  EXPECT_NE(gpu->info().driver, "");
  VulkanOptions options = test_options();
  options.gpu = all.back().name.substr(1);
  for (char& letter : options.gpu) letter = static_cast<char>(std::toupper(letter));
  EXPECT_EQ(make_vulkan_device(options)->info().name, all.back().name);

  options.gpu = "abacus";
  EXPECT_THROW(make_vulkan_device(options), DeviceUnavailable);
  EXPECT_THAT(error_of([&] { make_vulkan_device(options); }),
              testing::AllOf(HasSubstr("\"abacus\""), HasSubstr(all.front().name)));
}

TEST_F(VulkanDeviceTest, EveryFrameStartsOpaqueBlackAtDepthZero) {
  Rendering rendering;
  gpu->render_into(frame_of({5, 3}, {Clear{.color = Rgba8{1, 2, 3, 4}, .depth = 1}}), rendering);
  EXPECT_TRUE(same_pixels(Image({5, 3}, {1, 2, 3, 4}), rendering.image));
  gpu->render_into(frame_of({5, 3}, {}), rendering);
  EXPECT_TRUE(same_pixels(Image({5, 3}, opaque_black), rendering.image));
  EXPECT_EQ(rendering.depth, DepthImage({5, 3}, 0));
}

TEST_F(VulkanDeviceTest, AVertexLandsOnItsPixelAtItsDepthWhateverItsRhw) {
  for (const float rhw : {0.25F, 0.3F, 1e-13F, 1e13F}) {
    const Rendering drawn =
        gpu->render(frame_of({640, 480}, {Draw{.primitive = Primitive::points,
                                               .state = {.depth_write = true},
                                               .vertices = {{.z = 0.5F, .rhw = rhw}}}}));
    Image expected({640, 480}, opaque_black);
    expected.at(0, 0) = opaque_white;
    EXPECT_TRUE(same_pixels(expected, drawn.image));
    EXPECT_EQ(drawn.depth.at(0, 0), 0.5F);
  }
}

TEST_F(VulkanDeviceTest, CoverageIsExact) {
  const Size size{97, 61};
  RandomDraws random(1, size);
  for (const Primitive primitive : {Primitive::triangles, Primitive::lines, Primitive::points}) {
    std::vector<Command> draws;
    for (const Shape shape :
         {Shape::tiny, Shape::small, Shape::large, Shape::sliver, Shape::grid}) {
      std::vector<Vertex> vertices = random.triangles({.shape = shape, .count = 60});
      for (Vertex& vertex : vertices) vertex.color = 0xFF010203;
      draws.emplace_back(
          Draw{.primitive = primitive, .state = {.blend = blend::add}, .vertices = vertices});
    }
    const Frame frame = frame_of(size, draws);
    EXPECT_TRUE(same_pixels(make_software_device()->render(frame).image, gpu->render(frame).image));
  }
}

TEST_F(VulkanDeviceTest, ALargeMeshCoversEachPixelOnceOnAnyNumberOfThreads) {
  const Size size{400, 300};
  Draw mesh = RandomDraws(2, size).jittered_mesh(2, 0xFF010101);
  mesh.state.blend = blend::add;
  for (const int threads : {1, 3}) {
    VulkanOptions options = test_options();
    options.threads = threads;
    EXPECT_TRUE(same_pixels(Image(size, gray(1)),
                            make_vulkan_device(options)->render(frame_of(size, {mesh})).image));
  }
}

TEST_F(VulkanDeviceTest, TrianglesCutAtTheViewportStillMeetWithoutGaps) {
  constexpr float far = 1.6e7F;
  const auto corner = [](float x, float y) { return Vertex{.x = x, .y = y, .color = 0xFF010101}; };
  const Draw wheel{.primitive = Primitive::fan,
                   .state = {.blend = blend::add},
                   .vertices = {corner(20.25F, 17.5F), corner(far, 3e6F), corner(-7e6F, far),
                                corner(-far, -1e6F), corner(5e6F, -far), corner(far, 3e6F)}};
  EXPECT_TRUE(same_pixels(Image({64, 48}, gray(1)), draw({64, 48}, {wheel})));
}

TEST_F(VulkanDeviceTest, CountsThePrimitivesThatItDrops) {
  const float nan = std::numeric_limits<float>::quiet_NaN();
  const Draw points{.primitive = Primitive::points, .vertices = {{.x = nan}, {}, {.y = 1e9F}}};
  EXPECT_EQ(gpu->render(frame_of({4, 4}, {points})).dropped, 2);
}

TEST_F(VulkanDeviceTest, ASecondPassTiesInAnyOrderOfCorners) {
  const Size size{96, 64};
  RandomDraws random(3, size);
  for (int trial = 0; trial < 20; ++trial) {
    std::vector<Vertex> corners = random.triangles({.shape = Shape::large});
    for (Vertex& corner : corners) corner.color = 0xFFFFFFFF;
    const Draw first{.state = {.depth_write = true}, .vertices = corners};
    std::swap(corners[random.below(3)], corners[random.below(3)]);
    for (Vertex& corner : corners) corner = {corner.x, corner.y, corner.z, 1, 0xFF000000};
    const Draw second{.state = {.depth_test = Compare::equal}, .vertices = corners};
    EXPECT_TRUE(same_pixels(Image(size, opaque_black), draw(size, {first, second})));
  }
}

TEST_F(VulkanDeviceTest, AWhiteQuadReproducesItsTextureEvenFarFromTheOrigin) {
  const Size size{37, 21};
  Image picture = RandomDraws(4, size).noise(size);
  for (const Filter filter : {Filter::bilinear, Filter::point, Filter::trilinear}) {
    for (const float offset : {0.F, -1e6F}) {
      Draw quad =
          whole(size, opaque_white,
                {.texture = Texture::create(picture), .filter = filter, .color_mask = {.a = true}});
      quad = changed(quad, [&](Vertex& corner) { corner.u += offset; });
      EXPECT_TRUE(same_pixels(picture, draw(size, {quad})));
    }
  }
}

TEST_F(VulkanDeviceTest, AConstantAlphaPassesAnEqualTestUnderPerspective) {
  const Size size{512, 512};
  std::vector<Command> draws;
  for (int alpha = 0; alpha < 256; ++alpha) {
    const auto level = static_cast<std::uint8_t>(alpha);
    const int row = alpha / 16;
    const float x = 32.F * static_cast<float>(alpha % 16) - 0.5F;
    const float y = 32.F * static_cast<float>(row) - 0.5F;
    Draw tile = quad(x, y, x + 32, y + 32, to_argb({255, 255, 255, level}),
                     {.alpha_test = AlphaTest{Compare::equal, level}});
    std::vector<Vertex> corners(tile.vertices.begin(), tile.vertices.end());
    corners[1].rhw = 0.37F;
    corners[2].rhw = 0.0013F;
    tile.vertices = corners;
    draws.emplace_back(tile);
  }
  EXPECT_TRUE(same_pixels(Image(size, opaque_white), draw(size, draws)));
}

TEST_F(VulkanDeviceTest, JoinsNeighborsThatAgreeAndNeverReorders) {
  const State first{.texture = numbered_texture(1)};
  const State second{.texture = numbered_texture(2)};
  const State other_shape{.texture = solid(gray(9))};
  Image image = draw(
      {4, 1}, {cell(0, 4, {}), cell(1, 4, first), cell(2, 4, {}, gray(5)), cell(3, 4, second)});
  EXPECT_EQ(gpu->statistics().batches, 1);
  EXPECT_THAT(image.pixels(),
              testing::ElementsAre(opaque_white, numbered(1), gray(5), numbered(2)));

  image = draw({1, 1}, {cell(0, 1, first), cell(0, 1, other_shape), cell(0, 1, second)});
  EXPECT_EQ(gpu->statistics().batches, 3);
  EXPECT_EQ(image.at(0, 0), numbered(2));
}

TEST_F(VulkanDeviceTest, Draws600TexturesOfOneShapeAsTheirArraysGrow) {
  std::vector<Command> draws;
  Image expected({30, 20}, opaque_black);
  for (const int count : {10, 40, 600}) {
    for (auto i = static_cast<int>(draws.size()); i < count; ++i) {
      draws.emplace_back(cell(i, 30, {.texture = numbered_texture(i)}));
      expected.pixels()[i] = numbered(i);
    }
    EXPECT_TRUE(same_pixels(expected, draw({30, 20}, draws)));
  }
  EXPECT_EQ(gpu->statistics().texture_arrays, 3);
  EXPECT_EQ(gpu->statistics().batches, 3);
}

TEST_F(VulkanDeviceTest, ADestroyedTextureGivesUpItsLayer) {
  const State kept{.texture = numbered_texture(999)};
  for (int i = 0; i < 300; ++i) {
    const Image image = draw({2, 1}, {cell(0, 2, kept), cell(1, 2, {numbered_texture(i)})});
    ASSERT_THAT(image.pixels(), testing::ElementsAre(numbered(999), numbered(i)));
  }
  EXPECT_EQ(gpu->statistics().textures, 2);
  EXPECT_EQ(gpu->statistics().texture_arrays, 1);
  draw({1, 1}, {cell(0, 1, {solid(gray(1))})});
  draw({1, 1}, {});
  EXPECT_EQ(gpu->statistics().textures, 1);
  EXPECT_EQ(gpu->statistics().texture_arrays, 1);
}

// The levels disagree with the blocks, to show which of them the GPU was given.
TEST_F(VulkanDeviceTest, BlocksGoToTheGpuAsTheyAre) {
  const Size size{10, 6};
  std::vector<std::uint8_t> red;
  for (int block = 0; block < 6; ++block) red.insert(red.end(), {0, 0xF8, 0, 0, 0, 0, 0, 0});
  const auto chain = std::make_shared<BlockChain>(BlockChain{BlockFormat::bc1, size, {red}});
  const TextureRef texture = Texture::from_levels({Image(size, gray(7))}, chain);
  EXPECT_TRUE(same_pixels(Image(size, {255, 0, 0, 255}),
                          draw(size, {whole(size, opaque_white, {texture})})));
}

TEST_F(VulkanDeviceTest, PrebuiltPipelinesServeTheScenesLayers) {
  VulkanOptions options = test_options();
  options.keep_depth = false;
  options.prebuild_pipelines = true;
  gpu = make_vulkan_device(options);
  EXPECT_EQ(gpu->statistics().pipelines, 10);
  pixel({whole({4, 4})});  // Lavapipe gets one more, for its empty draw.
  const std::size_t built = gpu->statistics().pipelines;
  EXPECT_LE(built, 11);
  pixel({whole({4, 4}, opaque_white, {.depth_test = Compare::greater_equal, .depth_write = true}),
         whole({4, 4}, opaque_white, {.texture = solid(gray(1)), .blend = blend::add_alpha})});
  EXPECT_EQ(gpu->statistics().pipelines, built);
}

TEST_F(VulkanDeviceTest, KeepsItsPipelineCacheAndReplacesADamagedOne) {
  const TemporaryFolder folder;
  VulkanOptions options = test_options();
  options.cache_folder = folder.path();
  const auto run = [&] {
    gpu = make_vulkan_device(options);
    EXPECT_EQ(pixel({whole({4, 4}, gray(9))}), gray(9));
  };
  run();
  ASSERT_FALSE(std::filesystem::is_empty(folder.path()));
  const std::filesystem::path file = *std::filesystem::directory_iterator(folder.path());
  const auto long_ago = std::filesystem::last_write_time(file) - std::chrono::hours(1);
  std::filesystem::last_write_time(file, long_ago);
  run();
  EXPECT_EQ(std::filesystem::last_write_time(file), long_ago);
  std::filesystem::resize_file(file, 50);
  run();
  EXPECT_GT(std::filesystem::file_size(file), 50);
}

TEST_F(VulkanDeviceTest, SeparateDevicesRenderAtOnce) {
  const Frame frame = drawable(RandomDraws(5, {48, 48}).frame(4));
  auto other = std::async(std::launch::async,
                          [&] { return make_vulkan_device(test_options())->render(frame).image; });
  EXPECT_TRUE(same_pixels(gpu->render(frame).image, other.get()));
}

// The other renderer drew each line as its parallelogram.
Frame with_lines_as_triangles(const Frame& frame) {
  FrameBuilder builder(frame.size());
  for (Command command : frame.commands()) {
    if (auto* draw = std::get_if<Draw>(&command);
        draw != nullptr && draw->primitive == Primitive::lines) {
      std::vector<Vertex> vertices;
      for (std::size_t line = 0; line < primitive_count(*draw); ++line) {
        for (const Triangle& triangle : assemble(*draw, line)) {
          for (const Corner& corner : triangle) {
            Vertex& vertex = vertices.emplace_back(draw->vertices[corner.vertex]);
            vertex.x = static_cast<float>(corner.x) / 16;
            vertex.y = static_cast<float>(corner.y) / 16;
          }
        }
      }
      *draw = {.state = draw->state, .vertices = vertices};
      draw->state.cull = Cull::none;
    }
    builder.add(command);
  }
  return builder.finish();
}

TEST_F(VulkanDeviceTest, MatchesWhatAnotherRendererDrewFromSnappedCorners) {
  SKIP_WITHOUT_SHARED_DATA();
  for (const std::string name :
       {"coverage", "dense", "fleet", "foliage", "layers", "particles", "terrain"}) {
    const auto folder = shared_path("gpu-shots");
    const Frame frame = load_input(folder / "frames" / (name + ".frame.json")).frame;
    const Image drawn = gpu->render(with_lines_as_triangles(frame)).image;
    const Tolerance tolerance =
        name == "coverage" ? Tolerance{} : Tolerance{5, name == "foliage" ? 100U : 0U};
    const Difference difference =
        diff(load_image(folder / "snapped" / (name + ".h100.png")), drawn, tolerance);
    EXPECT_TRUE(difference.passed()) << name << ": " << describe(difference);
  }
}

// NVIDIA's driver fails this if it is unloaded between them.
TEST_F(OnGpu, ManyDevicesMayFollowOneAnother) {
  for (int i = 0; i < 40; ++i) {
    gpu.reset();
    ASSERT_NO_THROW(gpu = make_vulkan_device({.threads = 1, .cache_folder = ""})) << i;
  }
}

}  // namespace touchstone::device_test
