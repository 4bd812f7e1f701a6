// Reads a glTF accessor's elements, of any component type, in place.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <map>
#include <string_view>

#include "formats/gltf/gltf_file.hpp"
#include "touchstone/space.hpp"

namespace touchstone::gltf {

/// By the numbers that glTF gives them.
enum class ComponentType : std::uint16_t {
  int8 = 5120,
  uint8,
  int16,
  uint16,
  int32,
  uint32,
  float32
};

/// How an accessor's elements are stored.
struct ElementType {
  ComponentType component = ComponentType::float32;
  int components = 1;
  bool normalized = false;

  /// Of an entry of "accessors".
  static ElementType of(const Field& accessor);
  [[nodiscard]] std::size_t bytes() const;
  /// What a stored number stands for.
  [[nodiscard]] float meaning_of(float stored) const;
};

struct Accessor {
  ElementType type{};
  std::size_t count = 0;
  Bytes bytes{};
  std::size_t stride = 0;  ///< 0 if all are the first.

  /// `element` must be below `count`, and `component` below the type's `components`.
  [[nodiscard]] float number(std::size_t element, int component = 0) const;
  [[nodiscard]] Vec3 vec3(std::size_t element) const;
  /// As an index. One that is negative or not whole gives the greatest there is.
  [[nodiscard]] std::uint32_t whole(std::size_t element, int component = 0) const;
};

/// What a use of an accessor needs of it.
struct AccessorUse {
  std::string_view role;                  ///< For messages.
  std::initializer_list<int> components;  ///< Any of these.
  std::size_t least_count = 0;

  /// Throws Error at `reference` unless `accessor` will do.
  void check(const Accessor& accessor, const Field& reference) const;
};

/// A file's accessors, each checked when it is first used.
class Accessors {
 public:
  Accessors(File& file, ModelBudget& budget) : file_(&file), budget_(&budget) {}

  /// Throws Error if anything that it refers to is missing or reaches past its buffer.
  const Accessor& get(const Field& reference, const AccessorUse& use);

 private:
  Accessor read(const Field& source);
  Accessor in_view(const Field& range, ElementType type, std::size_t count);
  Accessor with_sparse(const Accessor& base, const Field& sparse);

  File* file_;
  ModelBudget* budget_;
  std::map<std::size_t, Accessor> read_;
};

}  // namespace touchstone::gltf
