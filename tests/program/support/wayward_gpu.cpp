#include "program/support/wayward_gpu.hpp"

#include <algorithm>
#include <cmath>

#include "program/scalar.hpp"
#include "program/support/run.hpp"
#include "program/textures/texture_sampler.hpp"

namespace touchstone::program {
namespace {

class WaywardGpu final : public Sampler {
 public:
  WaywardGpu(const BoundProgram& bound, const Profile& profile, std::mt19937& random)
      : bound_(bound),
        code_(bound.program()->code),
        profile_(profile),
        random_(random),
        sampler_(bound, nullptr) {}

  std::optional<Word> depart(const Operation& operation, std::span<const Quad> values,
                             unsigned lane) {
    values_ = values;
    lane_ = lane;
    is_half_ = profile_.mediump_bits == 16 &&
               code_.origins[&operation - code_.operations.data()].is_relaxed;
    const std::optional<double> number = of_floats(operation);
    return number ? std::optional(bits(rounded(*number))) : std::nullopt;
  }

  void look_up(const LookUp& what, const LookUpLanes& lanes) override {
    const Texture& texture = *bound_.textures()[what.texture].texture;
    std::array<Row, argument_count> rows{};
    LookUpLanes moved = lanes;
    const auto change = [&](std::size_t which, double factor, double reach) {
      if (lanes.arguments[which] == nullptr || what.kind == LookUp::Kind::fetch) return;
      for (std::size_t i = 0; i < 4; ++i) {
        rows[which][i] =
            bits(static_cast<float>(real(lanes.arguments[which][i]) * factor + wobble() * reach));
      }
      moved.arguments[which] = rows[which].data();
    };
    const auto index = [](Argument which) { return static_cast<std::size_t>(which); };
    if (texture.shape() != TextureShape::cube) {
      change(index(Argument::x), 1, profile_.texel_error / 2 / texture.size().width);
      change(index(Argument::y), 1, profile_.texel_error / 2 / texture.size().height);
    }
    if (bound_.textures()[what.sampler].sampling.anisotropy == 1) {
      const double stretch = std::exp2(0.1 + 0.3 * wobble());
      for (auto i = index(Argument::x_by_x); i <= index(Argument::z_by_y); ++i)
        change(i, stretch, 0);
    }
    sampler_.look_up(what, moved);
  }

 private:
  struct alignas(64) Row : std::array<Word, lane_group> {};

  bool chance(unsigned in) { return random_() % in == 0; }
  /// From -1 to 1, and often at an end.
  double wobble() { return std::clamp(static_cast<double>(random_()) / 0x1p30 - 2, -1.0, 1.0); }
  [[nodiscard]] double at(Value value) const { return real(values_[value][lane_]); }

  float rounded(double x) {
    auto result = static_cast<float>(x);
    if (std::abs(result) > std::abs(x) && chance(2)) result = std::nextafter(result, 0.0F);
    if (is_half_) result = real(compute(Op::from_half, {compute(Op::to_half, {bits(result)})}));
    const float least = is_half_ ? 0x1p-14F : 0x1p-126F;
    return std::abs(result) < least && chance(2) ? std::copysign(0.0F, result) : result;
  }

  double off_by(double x, double ulps) { return x * (1 + wobble() * ulps * 0x1p-24); }

  /// It may take in a product unrounded, or add three terms in another order.
  double sum(Value first, Value second, double sign) {
    const Operation& inner = code_.operations[first];
    const double last = sign * at(second);
    if (chance(2) || !std::isfinite(at(first))) return at(first) + last;
    if (inner.op == Op::multiply) return at(inner.operands[0]) * at(inner.operands[1]) + last;
    if (inner.op != Op::add || is_half_) return at(first) + last;
    const float others = rounded(at(inner.operands[1]) + last);
    return std::abs(others) < 1e38F ? at(inner.operands[0]) + others : at(first) + last;
  }

  double quotient(double a, double b) {
    int exponent = 0;
    return std::abs(std::frexp(b, &exponent)) == 0.5 ? a / b : off_by(a / b, 4);
  }

  double derivative(const Operation& operation) {
    const Quad& x = values_[operation.operands[0]];
    if (values_[operation.operands[1]] != Quad{~0U, ~0U, ~0U, ~0U}) return wobble() * 100;
    const unsigned apart = lanes_of(static_cast<Derivative>(operation.immediate), 0).to;
    const unsigned from = chance(2) ? 0 : 3 - apart;
    return static_cast<double>(real(x[from + apart])) - real(x[from]);
  }

  std::optional<double> of_floats(const Operation& operation) {
    const auto& [op, immediate, operands] = operation;
    if (operands.empty()) return std::nullopt;
    const double a = at(operands.front());
    const double b = at(operands.back());
    if (op == Op::add) return sum(operands[0], operands[1], 1);
    if (op == Op::subtract) return sum(operands[0], operands[1], -1);
    if (op == Op::multiply) return a * b;
    if (op == Op::divide) return quotient(a, b);
    if (op == Op::square_root)
      return std::clamp(off_by(std::sqrt(a), 8), a < 1 ? 0.0 : 1.0, a > 1 ? HUGE_VAL : 1.0);
    if (op == Op::sine) return std::sin(a) + wobble() * 0.999 * 0x1p-11;
    if (op == Op::cosine) return std::cos(a) + wobble() * 0.999 * 0x1p-11;
    if (op == Op::arc_tangent) return off_by(std::atan2(a, b), 8000);
    if (op == Op::exp2) return off_by(std::exp2(a), 5 + 4 * std::min(std::abs(a), 128.0));
    if (op == Op::log2) {
      return a >= 0.5 && a <= 2 ? std::log2(a) + wobble() * 0x1p-21 : off_by(std::log2(a), 5);
    }
    if (op == Op::derivative) return derivative(operation);
    return std::nullopt;
  }

  const BoundProgram& bound_;
  const Code& code_;
  const Profile& profile_;
  std::mt19937& random_;
  TextureSampler sampler_;
  std::span<const Quad> values_;
  unsigned lane_ = 0;
  bool is_half_ = false;
};

}  // namespace

std::vector<Quad> run_waywardly(const BoundProgram& bound, const std::vector<Quad>& inputs,
                                const Profile& profile, std::mt19937& random) {
  WaywardGpu gpu(bound, profile, random);
  return PlainEvaluation(bound.program()->code, bound.uniforms().span(), gpu,
                         std::bind_front(&WaywardGpu::depart, &gpu))
      .run(inputs);
}

}  // namespace touchstone::program
