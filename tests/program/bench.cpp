// Times the evaluator alone on the shaders beside this file. Run it from the source root.
//
// Nothing is rasterized or filtered: the sampler copies a coordinate into each channel.
#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "program/evaluator.hpp"
#include "program/support/run.hpp"
#include "program/support/timing.hpp"

namespace touchstone::program {
namespace {

class CopyingSampler : public Sampler {
 public:
  void look_up(const LookUp&, const LookUpLanes& lanes) override {
    for (Word* result : lanes.results) std::copy_n(lanes[Argument::x], lanes.count, result);
  }
};

double time_for_lane(const Program& program, SimdTarget target) {
  std::mt19937 random(1);
  const auto number = [&] { return bits(0.1F + static_cast<float>(random() % 800) / 1000); };
  Lanes uniforms(program.interface.uniform_words);
  std::generate(uniforms.begin(), uniforms.end(), number);
  const DrawValues draw(program, uniforms);
  Evaluator evaluator(target);
  evaluator.start(draw);
  for (std::size_t i = 0; i < program.interface.inputs.size(); ++i) {
    for (Word& word : evaluator.input(i)) word = number();
  }
  CopyingSampler sampler;
  return nanoseconds(1000, [&] { evaluator.run(block_lanes, sampler); }) / block_lanes;
}

void report(const std::string& file) {
  const Spirv spirv = compile_file(file);
  const ReadOptions options{file, stage_of(file)};
  const Program program = read_program(spirv, options);
  fmt::print("{:16}{:4} steps, read in {:4.0f} us; ns a lane:", file, program.schedule.steps.size(),
             nanoseconds(20, [&] { read_program(spirv, options); }) / 1000);
  for (const SimdTarget target : supported_simd_targets()) {
    fmt::print("  {} {:5.2f}", name(target), time_for_lane(program, target));
  }
  fmt::print("\n");
}

}  // namespace
}  // namespace touchstone::program

int main() {
  for (const char* file : touchstone::program::shader_files) {
    touchstone::program::report(file);
  }
}
