// The ways in which every part of a glTF document is written: indices, extensions and defaults.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/json/field.hpp"
#include "touchstone/space.hpp"

namespace touchstone::gltf {

/// One of the document's lists, such as "meshes", whose entries are referred to by index.
class Section {
 public:
  Section(const Field& owner, std::string_view key) : key_(key), entries_(owner.elements_of(key)) {}

  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  [[nodiscard]] const Field& operator[](std::size_t index) const { return entries_[index]; }
  /// Throws Error, at `reference`, unless it is the index of an entry.
  [[nodiscard]] std::size_t index_of(const Field& reference) const;
  [[nodiscard]] const Field& at(const Field& reference) const {
    return entries_[index_of(reference)];
  }
  /// The entry's own name, or else one such as "nodes[3]".
  [[nodiscard]] std::string name_of(std::size_t index) const;

 private:
  std::string_view key_;
  std::vector<Field> entries_;
};

/// A member that holds an index. Some writers put -1 for none.
std::optional<Field> find_reference(const Field& object, std::string_view key);
/// Some writers put an empty list for no extensions; whatever is not an object counts as absent.
std::optional<Field> find_extension(const Field& object, std::string_view name);
/// The member `key` of an object that may itself be absent.
std::optional<Field> find_in(const std::optional<Field>& object, std::string_view key);

// Each reads a member of an object that may be absent.
float number_or(const std::optional<Field>& object, std::string_view key, float absent);
int integer_or(const std::optional<Field>& object, std::string_view key, int absent);
bool boolean_or(const std::optional<Field>& object, std::string_view key, bool absent);
Vec2 vec2_or(const std::optional<Field>& object, std::string_view key, Vec2 absent);
Vec3 vec3_or(const std::optional<Field>& object, std::string_view key, Vec3 absent);
/// Of three numbers or four.
Color color_or(const std::optional<Field>& object, std::string_view key, Color absent);

/// A count of bytes, small enough that sums and products with strides cannot overflow.
std::uint64_t read_size(const Field& field);
/// The object's "byteOffset", or 0.
std::uint64_t offset_of(const Field& object);

}  // namespace touchstone::gltf
