#include "program/support/ranges.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/float_environment.hpp"
#include "core/mips.hpp"
#include "program/support/wayward_gpu.hpp"

namespace touchstone::program {
namespace {

using intervals::PortRange;
using Given = std::vector<std::vector<GivenRange>>;

Word word_of(const Port& port, double value) {
  return port.type == Scalar::real ? bits(static_cast<float>(value))
                                   : static_cast<Word>(static_cast<std::int64_t>(value));
}

RangeResult run_on(SimdTarget target, const RangeJob& job, const Given& given) {
  const Interface& interface = job.bound.program()->interface;
  intervals::RangeEvaluator evaluator(target);
  evaluator.start(intervals::DrawRanges(job.bound, job.profile, job.texels));
  for (std::size_t i = 0; i < given.size(); ++i) {
    const auto [low, high, step_error] = evaluator.input(i);
    for (std::size_t lane = 0; lane < job.count && !low.empty(); ++lane) {
      const auto [value, shared_error, own_error] = given[i][lane];
      low[lane] = word_of(interface.inputs[i], value - shared_error - own_error);
      high[lane] = word_of(interface.inputs[i], value + shared_error + own_error);
      if (step_error.empty()) continue;
      step_error[lane] = static_cast<float>(2 * own_error + std::abs(value) * 0x1p-21);
    }
  }
  evaluator.run(job.count);
  RangeResult result{{}, evaluator.trace(0)};
  for (std::size_t i = 0; i < interface.outputs.size(); ++i) {
    const auto [low, high] = evaluator.output(i);
    std::vector<PortRange>& lanes = result.outputs.emplace_back();
    for (std::size_t lane = 0; lane < job.count; ++lane) {
      lanes.push_back({interface.outputs[i].type, low[lane], high[lane]});
    }
  }
  return result;
}

bool holds(const PortRange& range, Word word) {
  const double value = range.number(word);
  if (std::isnan(value)) return range == PortRange::anything(range.type);
  return range.number(range.low) <= value && value <= range.number(range.high);
}

void check_quad(const RangeJob& job, const Given& given, const RangeResult& result,
                std::size_t first, std::mt19937& random) {
  const Interface& interface = job.bound.program()->interface;
  const auto wobble = [&] { return std::clamp(between(random, -2, 2), -1.0, 1.0); };
  std::vector<Quad> inputs(given.size());
  for (std::size_t i = 0; i < given.size(); ++i) {
    const double share = wobble();
    for (std::size_t lane = 0; lane < 4; ++lane) {
      const auto [value, shared_error, own_error] = given[i][first + lane];
      inputs[i][lane] =
          word_of(interface.inputs[i], value + share * shared_error + wobble() * own_error);
    }
  }
  const std::vector<Quad> found = run_waywardly(job.bound, inputs, job.profile, random);
  const auto discards = std::ranges::find(interface.outputs, BuiltIn::discarded, &Port::built_in);
  for (std::size_t i = 0; i < found.size(); ++i) {
    for (std::size_t lane = 0; lane < 4; ++lane) {
      const bool is_gone = discards != interface.outputs.end() &&
                           &*discards != &interface.outputs[i] &&
                           found[discards - interface.outputs.begin()][lane] != 0;
      const PortRange& range = result.outputs[i][first + lane];
      if (is_gone || holds(range, found[i][lane])) continue;
      throw std::logic_error(fmt::format("{}: output {} of lane {} is {}, outside {} to {}",
                                         job.name, i, first + lane, range.number(found[i][lane]),
                                         range.number(range.low), range.number(range.high)));
    }
  }
}

TextureRef noise_picture(std::mt19937& random, TexelFormat format, Size size) {
  std::vector<float> channels(4 * size.area());
  for (float& channel : channels) {
    const double most = is_integer(format) ? 2e9 : is_float(format) ? 8 : 1;
    channel = static_cast<float>(between(random, most > 1 ? -most : 0, most));
  }
  return Texture::from_texels({make_texels(format, size, channels)});
}

}  // namespace

double RangeResult::low(std::size_t output, std::size_t lane) const {
  return outputs[output][lane].number(outputs[output][lane].low);
}

double RangeResult::high(std::size_t output, std::size_t lane) const {
  return outputs[output][lane].number(outputs[output][lane].high);
}

double RangeResult::median_width(std::size_t output_count) const {
  std::vector<double> widths(outputs[0].size());
  for (std::size_t lane = 0; lane < widths.size(); ++lane) {
    for (std::size_t i = 0; i < output_count; ++i)
      widths[lane] = std::max(widths[lane], width(i, lane));
  }
  std::ranges::sort(widths);
  return widths[widths.size() / 2];
}

BoundProgram bind_source(const std::string& source) {
  return BoundProgram(std::make_shared<const Program>(read_program(compile(source), {"test"})));
}

RangeResult run_on_ranges(const RangeJob& job) {
  const FloatEnvironment environment;
  Given given;
  for (const Port& port : job.bound.program()->interface.inputs) {
    std::vector<GivenRange>& lanes = given.emplace_back();
    for (std::size_t lane = 0; lane < job.count; ++lane) lanes.push_back(job.input(port, lane));
  }
  RangeResult result = run_on(supported_simd_targets().front(), job, given);
  for (const SimdTarget target : std::span(supported_simd_targets()).subspan(1)) {
    if (run_on(target, job, given).outputs != result.outputs) {
      throw std::logic_error(fmt::format("{} gives other ranges", name(target)));
    }
  }
  std::mt19937 random(1);
  for (std::size_t first = 0; first < job.count && !job.texels; first += 4) {
    for (int i = 0; i < job.tries; ++i) check_quad(job, given, result, first, random);
  }
  return result;
}

RangeResult range_of(const std::string& expression, const std::vector<GivenRange>& operands,
                     const Profile& profile) {
  const BoundProgram bound = bind_source(
      "layout(location = 0) in float x; layout(location = 1) in float y;"
      "layout(location = 2) in float z; layout(location = 0) out float result;"
      "void main() { result = " +
      expression + "; }");
  const auto input = [&](const Port& port, std::size_t) {
    return port.location < operands.size() ? operands[port.location] : GivenRange{};
  };
  return run_on_ranges({.bound = bound, .input = input, .profile = profile, .tries = 64});
}

double between(std::mt19937& random, double low, double high) {
  return low + (high - low) * static_cast<double>(random()) / 0x1p32;
}

TextureRef noise_texture(std::mt19937& random, TexelFormat format, TextureShape shape, Size size,
                         int layers) {
  TextureParts parts;
  for (;; size = halved(size)) {
    parts.emplace_back();
    for (int i = 0; i < layers; ++i) parts.back().push_back(noise_picture(random, format, size));
    if (size == Size{1, 1}) return Texture::stack(shape, parts);
    if (shape == TextureShape::volume) layers = std::max(layers / 2, 1);
  }
}

}  // namespace touchstone::program
