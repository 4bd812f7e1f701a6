#include "formats/gltf/gltf_json.hpp"

#include <fmt/core.h>

namespace touchstone::gltf {

std::size_t Section::index_of(const Field& reference) const {
  const std::size_t index = reference.integer(0);
  if (index < size()) return index;
  reference.fail(fmt::format("{}[{}] does not exist; there are {}", key_, index, size()));
}

std::string Section::name_of(std::size_t index) const {
  const std::optional<Field> name = entries_[index].find("name");
  if (name && name->is_string() && !name->text().empty()) return std::string(name->text());
  return fmt::format("{}[{}]", key_, index);
}

std::optional<Field> find_reference(const Field& object, std::string_view key) {
  const std::optional<Field> member = object.find(key);
  return member && member->is_number() && member->number() == -1 ? std::nullopt : member;
}

std::optional<Field> find_extension(const Field& object, std::string_view name) {
  const std::optional<Field> all = object.find("extensions");
  const std::optional<Field> extension = all && all->is_object() ? all->find(name) : std::nullopt;
  return extension && extension->is_object() ? extension : std::nullopt;
}

std::optional<Field> find_in(const std::optional<Field>& object, std::string_view key) {
  return object ? object->find(key) : std::nullopt;
}

float number_or(const std::optional<Field>& object, std::string_view key, float absent) {
  const std::optional<Field> member = find_in(object, key);
  return member ? member->finite_float() : absent;
}

int integer_or(const std::optional<Field>& object, std::string_view key, int absent) {
  const std::optional<Field> member = find_in(object, key);
  return member ? member->integer() : absent;
}

bool boolean_or(const std::optional<Field>& object, std::string_view key, bool absent) {
  const std::optional<Field> member = find_in(object, key);
  return member ? member->boolean() : absent;
}

Vec2 vec2_or(const std::optional<Field>& object, std::string_view key, Vec2 absent) {
  const std::optional<Field> member = find_in(object, key);
  if (!member) return absent;
  const std::vector<Field> numbers = member->elements(2);
  return {numbers[0].finite_float(), numbers[1].finite_float()};
}

Vec3 vec3_or(const std::optional<Field>& object, std::string_view key, Vec3 absent) {
  const std::optional<Field> member = find_in(object, key);
  if (!member) return absent;
  const std::vector<Field> numbers = member->elements(3);
  return {numbers[0].finite_float(), numbers[1].finite_float(), numbers[2].finite_float()};
}

Color color_or(const std::optional<Field>& object, std::string_view key, Color absent) {
  const std::optional<Field> member = find_in(object, key);
  if (!member) return absent;
  const std::vector<Field> numbers = member->elements(3, 4);
  return {numbers[0].finite_float(), numbers[1].finite_float(), numbers[2].finite_float(),
          numbers.size() == 4 ? numbers[3].finite_float() : 1};
}

std::uint64_t read_size(const Field& field) {
  return field.integer<std::uint64_t>(0, std::uint64_t{1} << 48);
}

std::uint64_t offset_of(const Field& object) {
  const std::optional<Field> offset = object.find("byteOffset");
  return offset ? read_size(*offset) : 0;
}

}  // namespace touchstone::gltf
