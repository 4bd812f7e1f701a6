// Programs, their textures and their targets through the C interface.
#include <array>
#include <bit>

#include "c_support.hpp"
#include "support/pixels.hpp"
#include "touchstone/shader_compiler.hpp"

namespace touchstone::programs_test {

using testing::ElementsAre;

class CPrograms : public CInterface {
 protected:
  void SetUp() override {
    if (!has_shader_compiler()) GTEST_SKIP() << "the build has no shader compiler";
    CInterface::SetUp();
    ASSERT_OK(compile(TOUCHSTONE_STAGE_VERTEX, R"(
      layout(location = 0) in vec2 position;
      layout(location = 0) out float share;
      void main() { gl_Position = vec4(position, 0, 1); share = 0.5; })",
                      vertex_));
    ASSERT_OK(compile(TOUCHSTONE_STAGE_FRAGMENT, R"(
      layout(location = 0) in float share;
      layout(location = 0) out vec4 first;
      layout(location = 1) out vec4 second;
      layout(binding = 0) uniform Values { vec2 scales; };
      layout(binding = 1) uniform sampler3D volume;
      void main() { first = texture(volume, vec3(0.5)) * share * scales.x; second = first * scales.y; })",
                      fragment_));

    std::array<Owned<TouchstoneTexture>, 2> slices;
    const std::array<uint32_t, 2> words{0xFF0000FF, 0xFF00FFFF};
    for (std::size_t i = 0; i < 2; ++i) {
      ASSERT_OK(touchstone_texture_from_texels(TOUCHSTONE_TEXELS_RGBA8, 1, 1, &words.at(i), 1,
                                               &slices.at(i).handle));
    }
    const std::array<const TouchstoneTexture*, 2> parts{slices[0].handle, slices[1].handle};
    Owned<TouchstoneTexture> volume;
    ASSERT_OK(
        touchstone_texture_stack(TOUCHSTONE_SHAPE_VOLUME, parts.data(), 2, 2, &volume.handle));
    const TouchstoneSampling sampling{.struct_size = sizeof sampling, .swizzle = "gr01"};
    ASSERT_OK(touchstone_program_set_texture(fragment_.handle, "volume", volume.handle, &sampling));
    ASSERT_OK(touchstone_program_set_floats(fragment_.handle, "scales",
                                            std::array{0.8F, 10.0F}.data(), 2));
  }

  static TouchstoneStatus compile(uint32_t stage, const char* text,
                                  Owned<TouchstoneProgram>& program) {
    const TouchstoneProgramSource source{
        .struct_size = sizeof source, .stage = stage, .glsl = text, .name = "mine"};
    return touchstone_program_create(&source, &program.handle);
  }

  Owned<TouchstoneProgram> vertex_;
  Owned<TouchstoneProgram> fragment_;
};

TEST_F(CPrograms, KeepTheValuesThatEachDrawWasGiven) {
  const std::array<TouchstoneVertex, 4> vertices{{{}, {0, 0, 0, 1}, {9, 0, 0, 1}, {0, 9, 0, 1}}};
  const std::array varyings{9.0F, 0.5F, 0.5F, 0.5F};
  const std::array<uint32_t, 3> indices{1, 2, 3};
  const TouchstoneDraw draw{.struct_size = sizeof draw,
                            .vertices = vertices.data(),
                            .vertex_count = 4,
                            .indices = indices.data(),
                            .index_count = 3,
                            .program = fragment_.handle,
                            .varyings = varyings.data()};
  ASSERT_OK(touchstone_builder_draw(builder_.handle, &draw));
  ASSERT_OK(
      touchstone_program_set_doubles(fragment_.handle, "scales", std::array{0.0, 0.0}.data(), 2));
  Owned<TouchstoneFrame> frame;
  ASSERT_OK(touchstone_builder_finish(builder_.handle, &frame.handle));
  EXPECT_EQ(rendered(frame.handle).at(2, 2), (Rgba8{51, 102, 0, 255}));
}

TEST_F(CPrograms, DrawAttributesToSeveralTargetsAndCountSamples) {
  std::array<Owned<TouchstoneTexture>, 2> targets;
  for (Owned<TouchstoneTexture>& target : targets) {
    ASSERT_OK(touchstone_target_create_with(TOUCHSTONE_TEXELS_RGBA32F, 2, 3, 4, &target.handle));
  }
  const TouchstoneTexture* second = targets[1].handle;
  const TouchstonePass pass{.struct_size = sizeof pass,
                            .color = targets[0].handle,
                            .more_colors = &second,
                            .more_color_count = 1};
  const std::array value{0.0, 0.0, 0.0, -7.0};
  const TouchstoneClear clear{.struct_size = sizeof clear, .value = value.data()};
  const std::array<int8_t, 6> positions{-1, -1, 3, -1, -1, 3};
  const TouchstoneAttribute attribute{.struct_size = sizeof attribute,
                                      .data = positions.data(),
                                      .data_size = 6,
                                      .stride = 2,
                                      .components = 2,
                                      .type = TOUCHSTONE_ATTRIBUTE_INT8};
  const TouchstoneVertexStage stage{.struct_size = sizeof stage,
                                    .program = vertex_.handle,
                                    .attributes = &attribute,
                                    .attribute_count = 1};
  const TouchstoneDraw draw{.struct_size = sizeof draw,
                            .vertex_count = 3,
                            .counted = 1,
                            .program = fragment_.handle,
                            .vertex_stage = &stage};
  Owned<TouchstoneFrame> frame;
  ASSERT_OK(touchstone_builder_begin_pass(builder_.handle, &pass));
  ASSERT_OK(touchstone_builder_clear(builder_.handle, &clear));
  ASSERT_OK(touchstone_builder_draw(builder_.handle, &draw));
  ASSERT_OK(touchstone_builder_finish(builder_.handle, &frame.handle));
  auto counts = blank<TouchstoneCounts>();
  ASSERT_OK(touchstone_device_go_on(device_.handle, frame.handle, &counts));
  EXPECT_EQ(counts.passed, 2U * 3 * 4);

  std::array<uint32_t, 4> words{};
  const TouchstoneRect pixel{1, 2, 1, 1};
  TouchstoneRead read{
      .struct_size = sizeof read, .rect = &pixel, .capacity = 4, .words = words.data()};
  ASSERT_OK(touchstone_device_read(device_.handle, second, &read));
  EXPECT_THAT((std::bit_cast<std::array<float, 4>>(words)), ElementsAre(2, 4, 0, -7));
  read.capacity = 3;
  EXPECT_TRUE(refused(touchstone_device_read(device_.handle, second, &read), "read.capacity"));
}

TEST_F(CPrograms, ReportMistakes) {
  Owned<TouchstoneProgram> program;
  EXPECT_TRUE(
      refused(compile(TOUCHSTONE_STAGE_FRAGMENT, "void main() {\n oops; }", program), "mine:2"));
  EXPECT_TRUE(refused(compile(TOUCHSTONE_STAGE_FRAGMENT, nullptr, program), "just one of"));
  const TouchstoneProgramSource damaged{
      .struct_size = sizeof damaged, .spirv = "not SPIR-V at all...", .spirv_size = 20};
  EXPECT_TRUE(refused(touchstone_program_create(&damaged, &program.handle), "program: "));
  const float one = 1;
  EXPECT_TRUE(refused(touchstone_program_set_floats(fragment_.handle, "scales", &one, 1),
                      "expected 2 numbers"));
  EXPECT_TRUE(refused(touchstone_program_set_floats(nullptr, "scales", &one, 1),
                      "expected a program", TOUCHSTONE_BAD_HANDLE));
  std::size_t count = 0;
  ASSERT_OK(touchstone_program_varying_count(fragment_.handle, &count));
  EXPECT_EQ(count, 1U);
  Owned<TouchstoneTexture> texture;
  const std::array<uint32_t, 6> words{};
  EXPECT_TRUE(refused(touchstone_texture_from_texels(TOUCHSTONE_TEXELS_RGBA8, 2, 2, words.data(), 6,
                                                     &texture.handle),
                      "whole levels"));
}

}  // namespace touchstone::programs_test
