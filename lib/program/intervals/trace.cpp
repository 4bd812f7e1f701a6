#include "program/intervals/trace.hpp"

#include <map>

#include "program/intervals/port_range.hpp"

namespace touchstone::intervals {
namespace {

using program::Scalar;

/// Loops may make many more.
constexpr std::size_t most_reads = 1024;

/// What a shader's author would call it.
std::string_view name_of(Rule rule) {
  static const std::map<Rule, std::string_view> names{
      {Rule::add, "a sum"},
      {Rule::subtract, "a difference"},
      {Rule::multiply, "a product"},
      {Rule::square, "a product"},
      {Rule::minimum, "min"},
      {Rule::maximum, "max"},
      {Rule::fraction, "fract"},
      {Rule::reciprocal, "a division"},
      {Rule::square_root, "sqrt"},
      {Rule::sine, "sin"},
      {Rule::cosine, "cos"},
      {Rule::exp2, "exp or pow"},
      {Rule::log2, "log or pow"},
      {Rule::mixed, "mix"},
      {Rule::eased, "smoothstep"},
      {Rule::unstable, "tanh, asinh or acosh"},
      {Rule::relaxed, "mediump"},
      {Rule::arc_tangent, "atan, asin or acos"},
      {Rule::floor, "floor or mod"},
      {Rule::round_even, "round"},
      {Rule::less, "a comparison"},
      {Rule::less_equal, "a comparison"},
      {Rule::equal, "a comparison"},
      {Rule::is_number, "isnan"},
      {Rule::bits_as_float, "a float that is not finite"},
      {Rule::float_as_bits, "a float's bits"},
      {Rule::to_signed, "a conversion to int"},
      {Rule::to_unsigned, "a conversion to uint"},
      {Rule::to_half, "packHalf2x16"},
      {Rule::from_half, "unpackHalf2x16"},
      {Rule::derivative, "a derivative"}};
  const auto found = names.find(rule);
  return found == names.end() ? "integer arithmetic" : found->second;
}

/// A wide value is blamed on what made its widest operand wide or, if none is, on its own step.
class Tracer {
 public:
  Tracer(Registers& registers, std::size_t lane)
      : registers_(registers), draw_(*registers.draw()), lane_(lane) {}

  LaneTrace run() && {
    watcher_ = {{lane_}, [this](const Step& step, const Word* words) { follow(step, words); }};
    Registers::run_prologue(draw_, watcher_.after_step);
    registers_.run(4, 0, &watcher_);
    return std::move(trace_);
  }

 private:
  struct Blamed {
    double width;
    BlowUp cause;
  };

  [[nodiscard]] PortRange range_of(const Word* words, Slot slot, bool is_float) const {
    const Word* const ends = words + slot.at(lane_);
    return {is_float ? Scalar::real : Scalar::signed_integer, ends[0], ends[lane_group]};
  }

  [[nodiscard]] const Blamed* widest_of(std::span<const Slot> operands) const {
    const Blamed* widest = nullptr;
    for (const Slot slot : operands) {
      const auto found = wide_.find(slot.first);
      if (found == wide_.end() || (widest != nullptr && found->second.width <= widest->width))
        continue;
      widest = &found->second;
    }
    return widest;
  }

  void note(Slot result, double width, const Blamed* operand, const BlowUp& own) {
    if (width > wide_share) {
      wide_.insert_or_assign(result.first,
                             Blamed{width, operand != nullptr ? operand->cause : own});
    } else {
      wide_.erase(result.first);
    }
  }

  void follow(const Step& step, const Word* words) {
    if (step.rule == Rule::look_up) return follow_look_up(step);
    if (step.rule != Rule::output) return blame(step, words);
    const Blamed* const output = widest_of(std::span(step.operands).first(1));
    if (output == nullptr || output->width <= widest_output_) return;
    widest_output_ = output->width;
    trace_.blow_up = output->cause;
  }

  void blame(const Step& step, const Word* words) {
    if (step.rule == Rule::texel || step.rule == Rule::loop || step.rule == Rule::repeat) return;
    std::span<const Slot> operands = step.operands;
    BlowUp own{std::string(name_of(step.rule)), step.line};
    if (step.rule == Rule::choose || step.rule == Rule::choose_words) {
      const PortRange mask = range_of(words, operands[2], false);
      if (mask.low == mask.high) operands = operands.subspan(mask.low != 0 ? 0 : 1, 1);
    } else if (step.rule == Rule::fraction) {
      operands = operands.first(1);
    } else if (step.rule == Rule::carry) {
      own.operation = "a loop that may or may not go on";
    } else if (step.rule == Rule::input) {
      own.operation = "the input " + input_name(step);
    }
    note(step.result, range_of(words, step.result, step.is_float).width(), widest_of(operands),
         own);
  }

  [[nodiscard]] std::string input_name(const Step& step) const {
    const std::vector<std::optional<InputRows>>& inputs = draw_.plan->inputs;
    std::size_t index = 0;
    while (!inputs[index] || inputs[index]->first != step.immediate) ++index;
    const program::Port& port = draw_.bound.program()->interface.inputs[index];
    return port.name.empty() ? "at location " + std::to_string(port.location) : port.name;
  }

  void follow_look_up(const Step& step) {
    const LookUpSlots& slots = draw_.plan->look_ups[step.immediate];
    ReadProbe probe = std::exchange(watcher_.probe, {lane_});
    const std::string& name = draw_.bound.program()->interface.resources[slots.what.texture].name;
    BlowUp own{"texture(" + name + ")", step.line};
    const bool is_listed = probe.read && trace_.reads.size() < most_reads;
    if (is_listed && probe.has_wide_texels) own.wide_texels = trace_.reads.size();
    std::vector<Slot> arguments;
    for (const std::optional<Slot>& argument : std::span(slots.arguments).subspan(1)) {
      if (argument) arguments.push_back(*argument);
    }
    for (std::size_t i = 0; i < slots.channels; ++i) {
      const PortRange range = range_of(registers_.words(), slots.results[i], slots.gives_floats);
      if (slots.results[i] == slots::unused) continue;
      note(slots.results[i], range.width(), widest_of(arguments), own);
      if (!is_listed) continue;
      probe.read->low[i] = range.low;
      probe.read->high[i] = range.high;
    }
    if (!is_listed) return;
    probe.read->resource = slots.what.texture;
    trace_.reads.push_back(*probe.read);
  }

  Registers& registers_;
  const DrawRanges::Contents& draw_;
  std::size_t lane_;
  Watcher watcher_;
  std::map<std::uint32_t, Blamed> wide_;  ///< By the place of their slots.
  double widest_output_ = 0;
  LaneTrace trace_;
};

}  // namespace

LaneTrace trace_lane(Registers& block, std::size_t lane, Registers& spare) {
  spare.start(*block.draw());
  const bool has_quads = block.draw()->plan->has_derivatives;
  for (std::size_t i = 0; i < 4; ++i) {
    spare.copy_inputs(block, has_quads ? lane / 4 * 4 + i : lane, i);
    spare.row(slots::wanted)[i] = ~0U;
  }
  return Tracer(spare, lane % 4).run();
}

}  // namespace touchstone::intervals
