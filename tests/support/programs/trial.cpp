#include "support/programs/trial.hpp"

#include <algorithm>
#include <map>
#include <mutex>

#include "core/commands.hpp"
#include "core/mips.hpp"
#include "core/portable_math.hpp"
#include "core/vector_math.hpp"
#include "touchstone/shader_compiler.hpp"

namespace touchstone::trial {
namespace {

// Four points of each texel, or its center at level 0.
Texels level_of(Size size, bool is_first, TexelFormat format, const Pattern& pattern, float w) {
  const int side = is_first ? 1 : 2;
  const auto share = [&](int texel, int point, int texels) {
    return (static_cast<float>(texel * side + point) + 0.5F) / static_cast<float>(texels * side);
  };
  std::vector<float> channels;
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      Channels mean{};
      for (int i = 0; i < side * side; ++i) {
        const Channels point =
            pattern({share(x, i % side, size.width), share(y, i / side, size.height), w});
        for (std::size_t c = 0; c < 4; ++c) mean[c] += point[c] / static_cast<float>(side * side);
      }
      channels.insert(channels.end(), mean.begin(), mean.end());
    }
  }
  return make_texels(format, size, channels);
}

Vec3 cube_direction(Vec3 uvw) {
  const float s = 2 * uvw.x - 1;
  const float t = 2 * uvw.y - 1;
  const std::array<Vec3, 6> faces{
      {{1, -t, -s}, {-1, -t, s}, {s, 1, t}, {s, -1, -t}, {s, -t, 1}, {-s, -t, -1}}};
  return unit(faces.at(static_cast<std::size_t>(uvw.z * 6)));
}

}  // namespace

Commands::Commands(Size size)
    : main_pass{.color = Texture::color_target(size), .depth = Texture::depth_target(size)} {}

Frame Commands::frame(bool for_drawing_only) const {
  FrameBuilder builder = FrameBuilder::onto(main_pass);
  if (for_drawing_only) builder.for_drawing_only();
  auto draw = [&](const ProgramDraw& given) { builder.draw(given, {Convention::vulkan}); };
  auto add = [&](const auto& other) { builder.add(other); };
  for (const auto& command : list) {
    std::visit(Overloaded<decltype(draw), decltype(add)>{draw, add}, command);
  }
  return builder.finish();
}

ShaderSource shader_source(const std::string& file) {
  static const std::map<std::string, std::string> files{
#include "trial_shaders.inc"
  };
  return {file, files.at(file)};
}

BoundProgram shader(const std::string& file) {
  static std::mutex mutex;
  static std::map<std::string, ProgramRef> programs;
  const std::scoped_lock lock(mutex);
  ProgramRef& program = programs[file];
  const ShaderStage stage = file.ends_with(".vert") ? ShaderStage::vertex : ShaderStage::fragment;
  if (!program) program = program_from_glsl(shader_source(file), stage, "");
  return BoundProgram(program);
}

ProgramDraw whole_screen(const BoundProgram& fragment) {
  return {.name = name_of(*fragment.program()),
          .primitive = Primitive::strip,
          .vertex = shader("screen.vert"),
          .fragment = fragment,
          .attributes = {float_attribute(0, 2, {0, 0, 1, 0, 0, 1, 1, 1})},
          .vertex_count = 4};
}

TextureRef picture(Size size, TexelFormat format, Levels levels, const Pattern& pattern) {
  std::vector chain{level_of(size, true, format, pattern, 0)};
  while (levels == Levels::all && size.area() > 1) {
    size = halved(size);
    chain.push_back(level_of(size, false, format, pattern, 0));
  }
  return Texture::from_texels(std::move(chain));
}

TextureRef stack(TextureShape shape, Size size, int layers, TexelFormat format, Levels levels,
                 const Pattern& pattern) {
  const Pattern on_cube = [&](Vec3 uvw) { return pattern(cube_direction(uvw)); };
  TextureParts parts;
  while (true) {
    std::vector<TextureRef>& level = parts.emplace_back();
    for (int layer = 0; layer < layers; ++layer) {
      const float w = (static_cast<float>(layer) + 0.5F) / static_cast<float>(layers);
      level.push_back(Texture::from_texels({level_of(
          size, parts.size() == 1, format, shape == TextureShape::cube ? on_cube : pattern, w)}));
    }
    if (levels == Levels::one || size.area() == 1) return Texture::stack(shape, std::move(parts));
    size = halved(size);
    if (shape == TextureShape::volume) layers = std::max(layers / 2, 1);
  }
}

float wave(float turns) { return static_cast<float>(portable::sin_cos_degrees(360.0 * turns).sin); }

}  // namespace touchstone::trial
