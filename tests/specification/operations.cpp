// What a shaded fragment does to its pixel: the three tests, then blending or the logic operation.
#include "specification/shades.hpp"
#include "support/comparison.hpp"

namespace touchstone::specification {
namespace {

int stencil_result(StencilOp operation, int value, int reference) {
  switch (operation) {
    case StencilOp::keep:
      return value;
    case StencilOp::zero:
      return 0;
    case StencilOp::replace:
      return reference;
    case StencilOp::increment:
      return std::min(value + 1, 255);
    case StencilOp::decrement:
      return std::max(value - 1, 0);
    case StencilOp::invert:
      return ~value;
    case StencilOp::increment_wrap:
      return value + 1;
    case StencilOp::decrement_wrap:
      return value - 1;
  }
  std::abort();
}

// For channel i of the fragment c, the pixel d and the blend constant.
int blend_factor(BlendFactor which, int i, const Color& c, const Color& d, const Color& constant) {
  const auto inverse = [](int x) { return minus(all, factor(x)); };
  switch (which) {
    case BlendFactor::zero:
      return 0;
    case BlendFactor::one:
      return all;
    case BlendFactor::source_color:
      return factor(c[i]);
    case BlendFactor::inverse_source_color:
      return inverse(c[i]);
    case BlendFactor::source_alpha:
      return factor(c[alpha]);
    case BlendFactor::inverse_source_alpha:
      return inverse(c[alpha]);
    case BlendFactor::destination_color:
      return factor(d[i]);
    case BlendFactor::inverse_destination_color:
      return inverse(d[i]);
    case BlendFactor::destination_alpha:
      return factor(d[alpha]);
    case BlendFactor::inverse_destination_alpha:
      return inverse(d[alpha]);
    case BlendFactor::constant_color:
      return factor(constant[i]);
    case BlendFactor::inverse_constant_color:
      return inverse(constant[i]);
    case BlendFactor::constant_alpha:
      return factor(constant[alpha]);
    case BlendFactor::inverse_constant_alpha:
      return inverse(constant[alpha]);
    case BlendFactor::source_alpha_saturate:
      return factor(i == alpha ? white : std::min(c[alpha], white - d[alpha]));
  }
  std::abort();
}

int blend(const State& state, int i, const Color& c, const Color& d) {
  const Blend mode = i == alpha ? state.blend_alpha.value_or(state.blend) : state.blend;
  const Color constant = shades(nearest_bytes(state.blend_constant));
  const int source = times(c[i], blend_factor(mode.source, i, c, d, constant));
  const int destination = times(d[i], blend_factor(mode.destination, i, c, d, constant));
  switch (mode.equation) {
    case BlendEquation::add:
      return sum(destination, source);
    case BlendEquation::subtract:
      return std::clamp(source - destination, 0, white);
    case BlendEquation::reverse_subtract:
      return std::clamp(destination - source, 0, white);
    case BlendEquation::min:
      return std::min(c[i], d[i]);
    case BlendEquation::max:
      return std::max(c[i], d[i]);
  }
  std::abort();
}

}  // namespace

int logic(LogicOp operation, int s, int d) {
  switch (operation) {
    case LogicOp::clear:
      return 0;
    case LogicOp::bit_and:
      return s & d;
    case LogicOp::and_reverse:
      return s & ~d;
    case LogicOp::copy:
      return s;
    case LogicOp::and_inverted:
      return ~s & d;
    case LogicOp::no_op:
      return d;
    case LogicOp::bit_xor:
      return s ^ d;
    case LogicOp::bit_or:
      return s | d;
    case LogicOp::nor:
      return ~(s | d);
    case LogicOp::equivalent:
      return ~(s ^ d);
    case LogicOp::invert:
      return ~d;
    case LogicOp::or_reverse:
      return s | ~d;
    case LogicOp::copy_inverted:
      return ~s;
    case LogicOp::or_inverted:
      return ~s | d;
    case LogicOp::nand:
      return ~(s & d);
    case LogicOp::set:
      return 255;
  }
  std::abort();
}

Rgba8 written_color(const State& state, const Color& c, Rgba8 behind) {
  const auto [r, g, b, a] = state.color_mask;
  const std::array is_written{r, g, b, a};
  return from_bytes(each_channel([&](int i) {
    if (!is_written[i]) return bytes(behind)[i];
    if (state.logic_op) return logic(*state.logic_op, byte(c[i]), bytes(behind)[i]);
    return byte(blend(state, i, c, shades(behind)));
  }));
}

bool passes_alpha_test(const State& state, int alpha_byte) {
  const auto& test = state.alpha_test;
  return !test || holds<int>(test->compare, alpha_byte, test->reference);
}

bool test_stencil_and_depth(const State& state, float depth, bool faces_back, DepthStencil& held) {
  // A default Stencil passes every fragment and changes nothing.
  const Stencil front = state.stencil.value_or(Stencil{});
  const Stencil stencil = faces_back ? state.stencil_back.value_or(front) : front;
  const bool passes_stencil = holds(stencil.compare, stencil.reference & stencil.read_mask,
                                    held.stencil & stencil.read_mask);
  const bool passes_depth = holds(state.depth_test, depth, held.depth);
  StencilOp operation = stencil.fail;
  if (passes_stencil) operation = passes_depth ? stencil.pass : stencil.depth_fail;
  const int changed = stencil_result(operation, held.stencil, stencil.reference);
  held.stencil = static_cast<std::uint8_t>((changed & stencil.write_mask) |
                                           (held.stencil & ~stencil.write_mask));
  if (!passes_stencil || !passes_depth) return false;

  if (state.depth_write) held.depth = depth;
  return true;
}

}  // namespace touchstone::specification
