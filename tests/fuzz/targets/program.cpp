// The fuzz target for SPIR-V. What the reader accepts is also run.
#include <algorithm>
#include <numeric>

#include "fuzz/targets/targets.hpp"
#include "program/evaluator.hpp"
#include "touchstone/error.hpp"

namespace touchstone::fuzz {
namespace {

using namespace program;

class WhiteSampler : public Sampler {
 public:
  void look_up(const LookUp&, const LookUpLanes& lanes) override {
    for (Word* result : lanes.results) std::fill_n(result, lanes.count, 0x3f800000);
  }
};

Program read_either_stage(Bytes bytes) {
  try {
    return read_program(bytes, {"input.spv", ShaderStage::vertex});
  } catch (const Error&) {
    return read_program(bytes, {"input.spv", ShaderStage::fragment});
  }
}

}  // namespace

void spirv_file(Bytes bytes) {
  const Program read = read_either_stage(bytes);
  // A long shader in an endless loop ends too, but not within a fuzzer's patience.
  if (read.schedule.overrun && read.schedule.steps.size() > 500) return;
  const std::vector<Word> uniforms(read.interface.uniform_words, 0x3f000000);
  const DrawValues draw(read, uniforms);
  Evaluator evaluator;
  evaluator.start(draw);
  for (std::size_t i = 0; i < read.interface.inputs.size(); ++i) {
    std::iota(evaluator.input(i).begin(), evaluator.input(i).end(), 0x3f7ffffe);
  }
  WhiteSampler sampler;
  evaluator.run(4, sampler);
}

}  // namespace touchstone::fuzz
