#include "geometry/attributes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>

#include "core/invariant.hpp"
#include "program/scalar.hpp"
#include "touchstone/error.hpp"

namespace touchstone::geometry {
namespace {

using program::Op;
using program::Scalar;
using program::Word;

struct Half {
  std::uint16_t bits;
};

// Calls `action` with a value of the C++ type that stands for `type`.
template <typename Action>
auto with_type(AttributeType type, Action action) {
  switch (type) {
    case AttributeType::float32:
      return action(float{});
    case AttributeType::float16:
      return action(Half{});
    case AttributeType::float64:
      return action(double{});
    case AttributeType::int8:
      return action(std::int8_t{});
    case AttributeType::uint8:
      return action(std::uint8_t{});
    case AttributeType::int16:
      return action(std::int16_t{});
    case AttributeType::uint16:
      return action(std::uint16_t{});
    case AttributeType::int32:
      return action(std::int32_t{});
    case AttributeType::uint32:
      return action(std::uint32_t{});
  }
  unreachable();
}

template <typename Stored>
Word to_real(Stored value, bool normalized) {
  if constexpr (std::is_same_v<Stored, Half>) {
    return program::compute(Op::from_half, {value.bits});
  } else if constexpr (std::is_integral_v<Stored>) {
    auto real = static_cast<float>(value);
    if (normalized) {
      real = std::max(real / static_cast<float>(std::numeric_limits<Stored>::max()), -1.0F);
    }
    return std::bit_cast<Word>(real);
  } else {
    return std::bit_cast<Word>(static_cast<float>(value));
  }
}

template <typename Stored>
Word to_integer(Stored value, Scalar type) {
  if constexpr (std::is_integral_v<Stored>) {
    return static_cast<Word>(std::int64_t{value});
  } else {
    const Op convert = type == Scalar::signed_integer ? Op::to_signed : Op::to_unsigned;
    return program::compute(convert, {to_real(value, false)});
  }
}

// The compiler makes vectors of a loop whose length it knows.
void fill(std::span<Word> lanes, Word value) {
  constexpr std::size_t group = 16;
  for (; lanes.size() >= group; lanes = lanes.subspan(group))
    std::fill_n(lanes.data(), group, value);
  std::ranges::fill(lanes, value);
}

}  // namespace

void check_attribute(const Attribute& attribute, std::uint32_t last) {
  if (attribute.components < 1 || attribute.components > 4 ||
      attribute.type > AttributeType::uint32) {
    throw Error(fmt::format(
        "the attribute at location {}: expected 1 to 4 components of a named type, found {} of {}",
        attribute.location, attribute.components, static_cast<int>(attribute.type)));
  }
  const std::size_t element =
      attribute.components * with_type(attribute.type, [](auto value) { return sizeof(value); });
  const std::size_t size = attribute.bytes.size();
  if (size < element || (attribute.stride != 0 && last > (size - element) / attribute.stride)) {
    throw Error(
        fmt::format("the attribute at location {}: expected an element {}, at a stride of {}, "
                    "found only {} bytes",
                    attribute.location, last, attribute.stride, size));
  }
}

void read_attribute(const Attribute& attribute, const program::Port& port,
                    std::span<const std::uint32_t> elements, std::span<Word> lanes) {
  if (static_cast<int>(port.component) >= attribute.components) {
    const Word one = port.type == Scalar::real ? std::bit_cast<Word>(1.0F) : 1;
    fill(lanes, port.component == 3 ? one : 0);
    return;
  }
  with_type(attribute.type, [&]<typename Stored>(Stored /*type*/) {
    const std::uint8_t* const first = attribute.bytes.data() + port.component * sizeof(Stored);
    const std::size_t stride = attribute.stride;
    const auto read_all = [&](auto convert) {
      const auto read = [&](std::uint32_t element) {
        Stored value;
        std::memcpy(&value, first + element * stride, sizeof(value));
        return convert(value);
      };
      if (stride == 0) {
        fill(lanes, read(0));
      } else {
        std::ranges::transform(elements, lanes.begin(), read);
      }
    };
    if (port.type == Scalar::real) {
      read_all(
          [normalized = attribute.normalized](Stored each) { return to_real(each, normalized); });
    } else {
      read_all([type = port.type](Stored each) { return to_integer(each, type); });
    }
  });
}

}  // namespace touchstone::geometry
