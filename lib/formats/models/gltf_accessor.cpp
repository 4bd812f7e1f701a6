#include "formats/models/gltf_accessor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <limits>

namespace touchstone {
namespace {

template <typename Component>
Component load(const std::uint8_t* element, std::size_t index) {
  Component value{};
  std::memcpy(&value, element + index * sizeof value, sizeof value);
  return value;
}

template <typename Component>
float to_float(const std::uint8_t* element, int index, bool normalized) {
  const auto value = static_cast<float>(load<Component>(element, index));
  constexpr auto largest = static_cast<float>(std::numeric_limits<Component>::max());
  return normalized ? std::max(value / largest, -1.0F) : value;
}

bool is_unsigned_type(int type) {
  return type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE ||
         type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT ||
         type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
}

std::uint32_t load_unsigned(int type, const std::uint8_t* element, std::size_t index) {
  if (type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT) return load<std::uint32_t>(element, index);
  if (type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT) return load<std::uint16_t>(element, index);
  return element[index];
}

std::size_t component_bytes(int type) {
  const int bytes = tinygltf::GetComponentSizeInBytes(type);
  if (bytes < 1 || bytes > 4 || type == TINYGLTF_COMPONENT_TYPE_INT) {
    throw Error(fmt::format("{} is not a componentType", type));
  }
  return bytes;
}

struct Run {
  std::size_t offset;
  std::size_t count;
  std::size_t stride;
  std::size_t element_bytes;
};

// The counts and offsets are far too small for this to overflow; tidy_gltf has seen to that.
Buffer<std::uint8_t> bytes_of_run(const GltfFile& file, int view, Run run) {
  const Buffer<std::uint8_t> bytes = file.view(view);
  const std::size_t size = run.count == 0 ? 0 : (run.count - 1) * run.stride + run.element_bytes;
  if (run.offset > bytes.size() || size > bytes.size() - run.offset) {
    throw Error(fmt::format(
        "reaches past its buffer view: {} elements from byte {} need {} bytes, and it has {}",
        run.count, run.offset, size, bytes.size()));
  }
  return bytes.slice(run.offset, size);
}

}  // namespace

Accessor::Accessor(const GltfFile& file, const tinygltf::Accessor& source, ModelBudget& budget)
    : count_(source.count),
      type_(source.componentType),
      components_(tinygltf::GetNumComponentsInType(source.type)),
      normalized_(source.normalized),
      element_bytes_(component_bytes(type_) * components_) {
  if (source.bufferView >= 0) {
    const std::size_t given =
        gltf_entry(file.document().bufferViews, "bufferViews", source.bufferView).byteStride;
    stride_ = given == 0 ? element_bytes_ : given;
    if (stride_ < element_bytes_) {
      throw Error(
          fmt::format("expected a byteStride of at least {}, found {}", element_bytes_, given));
    }
    bytes_ =
        bytes_of_run(file, source.bufferView, {source.byteOffset, count_, stride_, element_bytes_});
  } else {
    bytes_ = std::vector<std::uint8_t>(element_bytes_);
  }
  if (source.sparse.isSparse) read_sparse(file, source, budget);
}

void Accessor::read_sparse(const GltfFile& file, const tinygltf::Accessor& source,
                           ModelBudget& budget) {
  const auto& sparse = source.sparse;
  const int type = sparse.indices.componentType;
  if (!is_unsigned_type(type)) throw Error("expected unsigned whole numbers as its sparse indices");
  const auto run = [&](int offset, std::size_t bytes) {
    return Run{static_cast<std::size_t>(offset), static_cast<std::size_t>(sparse.count), bytes,
               bytes};
  };
  const Buffer<std::uint8_t> indices = bytes_of_run(
      file, sparse.indices.bufferView, run(sparse.indices.byteOffset, component_bytes(type)));
  sparse_bytes_ =
      bytes_of_run(file, sparse.values.bufferView, run(sparse.values.byteOffset, element_bytes_));
  budget.count_memory(sparse.count, 2 * sizeof(std::uint32_t));  // As the vector grows.
  for (int i = 0; i < sparse.count; ++i) {
    const std::uint32_t element = load_unsigned(type, indices.data(), i);
    if (element >= count_ || (i > 0 && element <= sparse_elements_.back())) {
      throw Error(
          fmt::format("expected ascending sparse indices below {}, found {}", count_, element));
    }
    sparse_elements_.push_back(element);
  }
}

bool Accessor::is_unsigned() const { return is_unsigned_type(type_); }

const std::uint8_t* Accessor::bytes_at(std::size_t element) const {
  const auto found = std::lower_bound(sparse_elements_.begin(), sparse_elements_.end(), element);
  if (found == sparse_elements_.end() || *found != element) return &bytes_[element * stride_];
  return &sparse_bytes_[(found - sparse_elements_.begin()) * element_bytes_];
}

float Accessor::number_in(const std::uint8_t* element, int component) const {
  switch (type_) {
    case TINYGLTF_COMPONENT_TYPE_FLOAT:
      return load<float>(element, component);
    case TINYGLTF_COMPONENT_TYPE_BYTE:
      return to_float<std::int8_t>(element, component, normalized_);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
      return to_float<std::uint8_t>(element, component, normalized_);
    case TINYGLTF_COMPONENT_TYPE_SHORT:
      return to_float<std::int16_t>(element, component, normalized_);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
      return to_float<std::uint16_t>(element, component, normalized_);
    default:
      return to_float<std::uint32_t>(element, component, normalized_);
  }
}

float Accessor::number(std::size_t element, int component) const {
  return number_in(bytes_at(element), component);
}

Vec3 Accessor::vec3(std::size_t element) const {
  const std::uint8_t* bytes = bytes_at(element);
  return {number_in(bytes, 0), number_in(bytes, 1), number_in(bytes, 2)};
}

std::uint32_t Accessor::whole(std::size_t element, int component) const {
  return load_unsigned(type_, bytes_at(element), component);
}

const Accessor& Accessors::get(int index, std::string_view role,
                               std::initializer_list<int> components, std::size_t least) {
  const tinygltf::Accessor& source = gltf_entry(file_->document().accessors, "accessors", index);
  return *at_entry("accessors", index, [&] {
    const Accessor& accessor = checked_.try_emplace(index, *file_, source, *budget_).first->second;
    if (std::ranges::find(components, accessor.components()) == components.end()) {
      throw Error(fmt::format("expected {} components for {}, found {}", *components.begin(), role,
                              accessor.components()));
    }
    if (accessor.size() < least) {
      throw Error(
          fmt::format("expected {} elements for {}, found {}", least, role, accessor.size()));
    }
    return &accessor;
  });
}

}  // namespace touchstone
