// Reads a glTF accessor's elements, of any component type, in place.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <map>
#include <vector>

#include "formats/models/gltf_file.hpp"
#include "touchstone/space.hpp"

namespace touchstone {

class Accessor {
 public:
  /// Throws Error if anything that it refers to is missing or reaches past its buffer.
  Accessor(const GltfFile& file, const tinygltf::Accessor& source, ModelBudget& budget);

  [[nodiscard]] std::size_t size() const { return count_; }
  [[nodiscard]] int components() const { return components_; }
  [[nodiscard]] bool is_unsigned() const;

  /// `element` must be below size(), and `component` below components().
  [[nodiscard]] float number(std::size_t element, int component) const;
  [[nodiscard]] Vec3 vec3(std::size_t element) const;
  /// For one that is_unsigned().
  [[nodiscard]] std::uint32_t whole(std::size_t element, int component = 0) const;

 private:
  void read_sparse(const GltfFile& file, const tinygltf::Accessor& source, ModelBudget& budget);
  [[nodiscard]] const std::uint8_t* bytes_at(std::size_t element) const;
  [[nodiscard]] float number_in(const std::uint8_t* element, int component) const;

  std::size_t count_;
  int type_;
  int components_;
  bool normalized_;
  std::size_t element_bytes_ = 0;
  Buffer<std::uint8_t> bytes_;  ///< One element of zeros, at stride 0, if it has no view.
  std::size_t stride_ = 0;
  std::vector<std::uint32_t> sparse_elements_;  ///< Ascending.
  Buffer<std::uint8_t> sparse_bytes_;
};

/// A file's accessors, each checked when it is first used.
class Accessors {
 public:
  Accessors(const GltfFile& file, ModelBudget& budget) : file_(&file), budget_(&budget) {}

  /// Throws Error, naming `role`, unless its elements have one of these numbers of components, and
  /// there are at least `least` of them.
  const Accessor& get(int index, std::string_view role, std::initializer_list<int> components,
                      std::size_t least = 0);

 private:
  const GltfFile* file_;
  ModelBudget* budget_;
  std::map<int, Accessor> checked_;
};

}  // namespace touchstone
