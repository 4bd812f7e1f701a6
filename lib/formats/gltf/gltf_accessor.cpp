#include "formats/gltf/gltf_accessor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>
#include <utility>
#include <vector>

namespace touchstone::gltf {
namespace {

// Returns `visit(zero)`, with a zero of the C++ type for `type`.
template <typename Visit>
auto with_type(ComponentType type, Visit visit) {
  switch (type) {
    case ComponentType::int8:
      return visit(std::int8_t{});
    case ComponentType::uint8:
      return visit(std::uint8_t{});
    case ComponentType::int16:
      return visit(std::int16_t{});
    case ComponentType::uint16:
      return visit(std::uint16_t{});
    case ComponentType::int32:
      return visit(std::int32_t{});
    case ComponentType::uint32:
      return visit(std::uint32_t{});
    case ComponentType::float32:
      break;
  }
  return visit(float{});
}

double stored_number(const Accessor& accessor, std::size_t element, int component) {
  return with_type(accessor.type.component, [&](auto value) {
    std::memcpy(&value, &accessor.bytes[element * accessor.stride + component * sizeof value],
                sizeof value);
    return static_cast<double>(value);
  });
}

ComponentType read_component_type(const Field& object) {
  return static_cast<ComponentType>(object["componentType"].integer(
      static_cast<int>(ComponentType::int8), static_cast<int>(ComponentType::float32)));
}

}  // namespace

ElementType ElementType::of(const Field& accessor) {
  constexpr std::array components{1, 2, 3, 4, 4, 9, 16};
  return {read_component_type(accessor),
          components.at(
              accessor["type"].one_of({"SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"})),
          boolean_or(accessor, "normalized", false)};
}

std::size_t ElementType::bytes() const {
  return components * with_type(component, [](auto zero) { return sizeof zero; });
}

float ElementType::meaning_of(float stored) const {
  if (!normalized || component == ComponentType::float32) return stored;
  const float largest = with_type(component, [](auto zero) {
    return static_cast<float>(std::numeric_limits<decltype(zero)>::max());
  });
  return std::max(stored / largest, -1.0F);
}

float Accessor::number(std::size_t element, int component) const {
  return type.meaning_of(static_cast<float>(stored_number(*this, element, component)));
}

Vec3 Accessor::vec3(std::size_t element) const {
  return {number(element, 0), number(element, 1), number(element, 2)};
}

std::uint32_t Accessor::whole(std::size_t element, int component) const {
  constexpr std::uint32_t greatest = std::numeric_limits<std::uint32_t>::max();
  const double stored = stored_number(*this, element, component);
  const auto index =
      stored >= 0 && stored < greatest ? static_cast<std::uint32_t>(stored) : greatest;
  return index == stored ? index : greatest;
}

void AccessorUse::check(const Accessor& accessor, const Field& reference) const {
  if (std::ranges::find(components, accessor.type.components) == components.end()) {
    reference.fail(fmt::format("expected {} components for {}, found {}", *components.begin(), role,
                               accessor.type.components));
  }
  if (accessor.count < least_count) {
    reference.fail(
        fmt::format("expected {} elements for {}, found {}", least_count, role, accessor.count));
  }
}

const Accessor& Accessors::get(const Field& reference, const AccessorUse& use) {
  const std::size_t index = file_->accessors.index_of(reference);
  const Accessor& accessor = cached(read_, index, [&] { return read(file_->accessors[index]); });
  use.check(accessor, reference);
  return accessor;
}

Accessor Accessors::read(const Field& source) {
  const ElementType type = ElementType::of(source);
  const std::size_t count = source["count"].integer(0);
  const Accessor base = find_reference(source, "bufferView")
                            ? in_view(source, type, count)
                            : Accessor{type, count, std::vector<std::uint8_t>(type.bytes())};
  const std::optional<Field> sparse = source.find("sparse");
  return sparse ? sparse->blame([&] { return with_sparse(base, *sparse); }) : base;
}

Accessor Accessors::in_view(const Field& range, ElementType type, std::size_t count) {
  const Field reference = range["bufferView"];
  std::size_t stride = type.bytes();
  if (const auto given = file_->views.at(reference).find("byteStride");
      given && given->integer(0) != 0) {
    stride = given->integer<std::size_t>(stride, std::numeric_limits<int>::max());
  }
  const Bytes& bytes = file_->view(reference);
  const std::uint64_t offset = offset_of(range);
  const std::uint64_t size = count == 0 ? 0 : (count - 1) * stride + type.bytes();
  if (offset + size > bytes.size()) {
    range.fail(fmt::format(
        "reaches past its buffer view: {} elements from byte {} need {} bytes, and it has {}",
        count, offset, size, bytes.size()));
  }
  return {type, count, bytes.slice(offset, size), stride};
}

Accessor Accessors::with_sparse(const Accessor& base, const Field& sparse) {
  const std::size_t count = sparse["count"].integer(0);
  const Accessor indices =
      in_view(sparse["indices"], {read_component_type(sparse["indices"])}, count);
  const Accessor values = in_view(sparse["values"], base.type, count);
  const std::size_t size = base.type.bytes();
  budget_->count_memory(std::max(base.count, count), size);
  std::vector<std::uint8_t> bytes(base.count * size);
  for (std::size_t i = 0; base.stride != 0 && i < base.count; ++i) {
    std::memcpy(&bytes[i * size], &base.bytes[i * base.stride], size);
  }
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint32_t element = indices.whole(i);
    if (element >= base.count) {
      sparse.fail(fmt::format("expected indices below {}, found {}", base.count, element));
    }
    std::memcpy(&bytes[element * size], &values.bytes[i * values.stride], size);
  }
  return {base.type, base.count, std::move(bytes), size};
}

}  // namespace touchstone::gltf
