// Times the shaders beside this file on ranges and exactly, both with real textures. Run it from
// the source root.
#include <fmt/core.h>

#include <algorithm>

#include "core/float_environment.hpp"
#include "program/evaluator.hpp"
#include "program/support/ranges.hpp"
#include "program/support/timing.hpp"
#include "program/textures/texture_sampler.hpp"

namespace touchstone::program {
namespace {

BoundProgram with_random_values(const std::string& file, std::mt19937& random) {
  const auto program =
      std::make_shared<const Program>(read_program(compile_file(file), {file, stage_of(file)}));
  Lanes uniforms(program->interface.uniform_words);
  std::ranges::generate(uniforms,
                        [&] { return bits(static_cast<float>(between(random, 0.1, 0.9))); });
  std::vector<SampledTexture> textures;
  for (const Resource& resource : program->interface.resources) {
    const TexelFormat format =
        resource.name == "depths" ? TexelFormat::depth32f : TexelFormat::rgba8;
    textures.push_back(
        {noise_texture(random, format, TextureShape::plane, {256, 256}, 1), {Filter::trilinear}});
  }
  return {program, uniforms, textures};
}

void report(const std::string& file) {
  const FloatEnvironment environment;
  std::mt19937 random(1);
  const BoundProgram bound = with_random_values(file, random);
  const DrawValues values(*bound.program(), bound.uniforms().span());
  TextureSampler sampler(bound, nullptr);
  Evaluator exact;
  intervals::RangeEvaluator ranges;
  exact.start(values);
  ranges.start(intervals::DrawRanges(bound, Profile()));
  // Each input is a plane over 16x16 pixels, off by what a corner's snapping may do.
  const std::size_t count = std::min(block_lanes, intervals::block_lanes);
  for (std::size_t i = 0; i < bound.program()->interface.inputs.size(); ++i) {
    const auto [low, high, step_error] = ranges.input(i);
    const std::array plane{between(random, 0.2, 0.8), between(random, 0, 0.008),
                           between(random, -0.008, 0)};
    const double error = stage_of(file) == ShaderStage::fragment ? 3e-5 : 0;
    for (std::size_t lane = 0; lane < count && !low.empty(); ++lane) {
      const std::size_t x = lane / 4 % 8 * 2 + lane % 2;
      const std::size_t y = lane / 32 * 2 + lane / 2 % 2;
      const double value =
          plane[0] + plane[1] * static_cast<double>(x) + plane[2] * static_cast<double>(y);
      exact.input(i)[lane] = bits(static_cast<float>(value));
      low[lane] = bits(static_cast<float>(value - error));
      high[lane] = bits(static_cast<float>(value + error));
    }
    std::ranges::fill(step_error, 1e-6F);
  }
  const auto lanes = static_cast<double>(count);
  const double exactly = nanoseconds(500, [&] { exact.run(count, sampler); }) / lanes;
  const double on_ranges = nanoseconds(100, [&] { ranges.run(count); }) / lanes;
  fmt::print("{:16} ns a lane: {:5.1f} exactly, {:6.1f} on ranges, {:4.1f} times as long\n", file,
             exactly, on_ranges, on_ranges / exactly);
}

}  // namespace
}  // namespace touchstone::program

int main() {
  for (const char* file : touchstone::program::shader_files) {
    touchstone::program::report(file);
  }
}
