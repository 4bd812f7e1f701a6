// What the stencil and logic operations make of a value.
#if defined(TOUCHSTONE_SOFTWARE_BIT_OPERATIONS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TOUCHSTONE_SOFTWARE_BIT_OPERATIONS_INL
#undef TOUCHSTONE_SOFTWARE_BIT_OPERATIONS_INL
#else
#define TOUCHSTONE_SOFTWARE_BIT_OPERATIONS_INL
#endif

#include "core/state_tables.hpp"
#include "software/kernels/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::software::HWY_NAMESPACE {

HWY_INLINE Ints stencil_after(StencilOp operation, Ints value, std::uint8_t reference) {
  const Ints most = splat(255);
  switch (operation) {
    case StencilOp::keep:
      break;
    case StencilOp::zero:
      return hn::Zero(di);
    case StencilOp::replace:
      return splat<std::int32_t>(reference);
    case StencilOp::increment:
      return hn::Min(value + splat(1), most);
    case StencilOp::decrement:
      return hn::Max(value - splat(1), hn::Zero(di));
    case StencilOp::invert:
      return value ^ most;
    case StencilOp::increment_wrap:
      return (value + splat(1)) & most;
    case StencilOp::decrement_wrap:
      return (value - splat(1)) & most;
  }
  return value;
}

HWY_INLINE Ints logic_result(LogicOp operation, Ints source, Ints destination) {
  const auto where = [&](bool source_bit, bool destination_bit) TOUCHSTONE_INLINED {
    return splat(sets_bit(operation, source_bit, destination_bit) ? -1 : 0);
  };
  return with_bits(with_bits(where(false, false), destination, where(false, true)), source,
                   with_bits(where(true, false), destination, where(true, true)));
}

}  // namespace touchstone::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
