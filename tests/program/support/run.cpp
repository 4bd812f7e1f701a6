#include "program/support/run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "program/evaluator.hpp"
#include "support/plain_evaluation.hpp"
#include "touchstone/error.hpp"

namespace touchstone::program {
namespace {

class MockSampler : public Sampler {
 public:
  void look_up(const LookUp&, const LookUpLanes& lanes) override {
    for (std::size_t lane = 0; lane < lanes.count; ++lane) {
      Lanes arguments;
      for (const Word* argument : std::span(lanes.arguments).subspan(1)) {
        if (argument != nullptr) arguments.push_back(argument[lane]);
      }
      // Inactive lanes get something new each time, which shows if it reaches an output.
      if (lanes[Argument::active][lane] == 0) arguments.push_back(++noise_);
      for (int i = 0; i < 4; ++i) lanes.results[i][lane] = bits(mock_texel(arguments, i));
    }
  }

 private:
  Word noise_ = 0;
};

std::vector<Lanes> run_plainly(const Program& program, const std::vector<Lanes>& inputs,
                               const Job& job) {
  MockSampler sampler;
  PlainEvaluation evaluation(program.code, job.uniforms, sampler);
  std::vector<Lanes> outputs(program.code.outputs.size());
  std::vector<Quad> quads(inputs.size());
  for (std::size_t first = 0; first < job.count; first += 4) {
    for (std::size_t i = 0; i < inputs.size(); ++i)
      std::copy_n(&inputs[i][first], 4, quads[i].begin());
    for (std::size_t i = 0; const Quad& quad : evaluation.run(quads)) {
      std::ranges::copy(quad, std::back_inserter(outputs[i++]));
    }
  }
  return outputs;
}

std::vector<Lanes> run_in_blocks(const Program& program, const std::vector<Lanes>& inputs,
                                 const Job& job, SimdTarget target, std::size_t block) {
  const DrawValues draw(program, job.uniforms);
  Evaluator evaluator(target);
  evaluator.start(draw);
  MockSampler sampler;
  std::vector<Lanes> outputs(program.interface.outputs.size());
  for (std::size_t first = 0; first < job.count; first += block) {
    const std::size_t count = std::min(block, job.count - first);
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      if (!evaluator.input(i).empty())
        std::copy_n(&inputs[i][first], count, evaluator.input(i).begin());
    }
    evaluator.run(count, sampler);
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      for (const Word word : evaluator.output(i).first(count)) outputs[i].push_back(word);
    }
  }
  return outputs;
}

/// Always ends with the lanes that were discarded.
std::vector<Lanes> visible(std::vector<Lanes> outputs, const Program& program, std::size_t count) {
  const std::vector<Port>& ports = program.interface.outputs;
  if (ports.empty() || ports.back().built_in != BuiltIn::discarded) outputs.emplace_back(count);
  for (std::size_t i = 0; i + 1 < outputs.size(); ++i) {
    for (std::size_t lane = 0; lane < count; ++lane) outputs[i][lane] &= ~outputs.back()[lane];
  }
  return outputs;
}

}  // namespace

float mock_texel(const Lanes& arguments, int channel) {
  auto hash = static_cast<Word>(channel + 1);
  for (const Word word : arguments) {
    hash = std::rotl((hash ^ (std::isnan(real(word)) ? 1 : word)) * 0x9e3779b1, 15);
  }
  return static_cast<float>(hash >> 24) / 255;
}

std::vector<Lanes> run_every_way(const Spirv& spirv, Job job) {
  const Program optimized = read_program(spirv, {"test", job.stage});
  const Program plain = read_program(spirv, {"test", job.stage, "", Optimization::none});
  job.uniforms.resize(plain.interface.uniform_words);
  std::vector<Lanes> inputs;
  for (const Port& port : plain.interface.inputs) {
    Lanes& lanes = inputs.emplace_back();
    for (std::size_t lane = 0; lane < job.count; ++lane) lanes.push_back(job.input(port, lane));
  }
  const std::vector<Lanes> expected = visible(run_plainly(plain, inputs, job), plain, job.count);
  const auto check = [&](const Program& program, SimdTarget target, std::size_t block) {
    const auto found =
        visible(run_in_blocks(program, inputs, job, target, block), program, job.count);
    for (std::size_t i = 0; i < expected.size(); ++i) {
      const auto [a, b] =
          std::mismatch(expected[i].begin(), expected[i].end(), found.at(i).begin());
      if (a == expected[i].end()) continue;
      throw std::logic_error(fmt::format(
          "{}, {}, blocks of {}: output {}, lane {}: expected {:#x}, found {:#x}", name(target),
          &program == &plain ? "plain" : "optimized", block, i, a - expected[i].begin(), *a, *b));
    }
  };
  for (const SimdTarget target : supported_simd_targets()) {
    check(plain, target, block_lanes);
    check(optimized, target, block_lanes);
  }
  for (const std::size_t block : {4, 20}) check(optimized, supported_simd_targets().front(), block);
  return expected;
}

Lanes evaluate(const std::string& expression, const std::vector<Lanes>& operands) {
  const Spirv spirv = compile(R"(
    layout(location = 0) flat in uvec4 words;
    layout(location = 0) out uint result;
    uint bits(float a) { return floatBitsToUint(a); }
    uint bits(int a) { return uint(a); }
    uint bits(uint a) { return a; }
    uint bits(bool a) { return uint(a); }
    void main() {
      uint u = words.x, v = words.y, s = words.z, t = words.w;
      int i = int(u), j = int(v), k = int(s), l = int(t);
      float x = uintBitsToFloat(u), y = uintBitsToFloat(v), z = uintBitsToFloat(s), w = uintBitsToFloat(t);
      result = bits(()" + expression +
                              "));}");
  const std::size_t count = operands[0].size();
  const auto input = [&](const Port& port, std::size_t lane) {
    return port.component < operands.size() ? operands[port.component][lane % count] : 0;
  };
  Lanes results = run_every_way(spirv, {(count + 3) / 4 * 4, input})[0];
  results.resize(count);
  return results;
}

std::string refusal(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "(no error)";
}

}  // namespace touchstone::program
