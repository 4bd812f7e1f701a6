// The types of GLSL.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "glsl/language.hpp"

namespace touchstone::glsl {

enum class Base : std::uint8_t {
  none,
  boolean,
  integer,
  unsigned_integer,
  real,
  sampler,
  structure
};

enum class Dimension : std::uint8_t { line, plane, volume, cube, rectangle, buffer };

struct SamplerKind {
  Dimension dimension = Dimension::plane;
  bool layered = false;
  bool shadow = false;
  Base texel = Base::real;
  bool multisampled = false;

  /// Of a position in one layer.
  [[nodiscard]] int coordinates() const;
  [[nodiscard]] bool has_levels() const {
    return dimension < Dimension::rectangle && !multisampled;
  }
  /// The library has no arrays of multisampled textures, and only its fragments can read one. The
  /// others are arrays with a layer for each sample: first all of layer 0's, and so on.
  [[nodiscard]] bool has_sample_layers(ShaderStage stage) const {
    return multisampled && (layered || stage != ShaderStage::fragment);
  }
  bool operator==(const SamplerKind&) const = default;
};

struct Structure;

/// No version that we read has arrays of arrays.
struct Type {
  static constexpr int unsized = -1;

  Base base = Base::none;
  int rows = 1;
  int columns = 1;
  int length = 0;  ///< 0 unless it is an array.
  SamplerKind sampler{};
  const Structure* structure = nullptr;  ///< Its shader owns it.
  bool row_major = false;  ///< How a matrix lies in a uniform block. It is still the same type.

  [[nodiscard]] bool is_array() const { return length != 0; }
  /// A scalar, vector or matrix.
  [[nodiscard]] bool is_basic() const {
    return !is_array() && base >= Base::boolean && base <= Base::real;
  }
  [[nodiscard]] bool is_numeric() const { return is_basic() && base != Base::boolean; }
  [[nodiscard]] bool is_integral() const { return is_numeric() && base != Base::real; }
  [[nodiscard]] bool is_scalar() const { return is_basic() && rows == 1; }
  [[nodiscard]] bool is_vector() const { return is_basic() && rows > 1 && columns == 1; }
  [[nodiscard]] bool is_matrix() const { return is_basic() && columns > 1; }
  [[nodiscard]] bool contains(Base wanted) const;
  [[nodiscard]] bool contains_array() const;
  /// Only a block can have one, and only until it is linked.
  [[nodiscard]] bool has_unsized_field() const;

  /// How many elements, fields, columns or components it has. 0 for a scalar or sampler.
  [[nodiscard]] int parts() const;
  [[nodiscard]] Type part(int index) const;
  [[nodiscard]] Type with_base(Base other) const { return {other, rows, columns}; }
  [[nodiscard]] Type with_length(int other) const;

  /// A sampler counts as one.
  [[nodiscard]] int scalars() const;
  [[nodiscard]] int samplers() const;
  /// Its size among the uniforms, where each scalar, vector and column starts a slot of four words.
  [[nodiscard]] int slots() const;

  [[nodiscard]] std::string name() const;
  /// Structures are equal if their names and fields are, even in different shaders.
  bool operator==(const Type& other) const;
};

enum class Precision : std::uint8_t { none, low, medium, high };

struct Field {
  std::string name;
  Type type;
  Precision precision = Precision::none;
  // For a member of a block of varyings.
  Interpolation interpolation = Interpolation::perspective;
  bool centroid = false;
  int first_word = 0;  ///< Among its structure's, as a uniform. It is no part of the type.

  bool operator==(const Field& other) const {
    return name == other.name && type == other.type && interpolation == other.interpolation;
  }
};

struct Structure {
  std::string name;
  std::vector<Field> fields;
  bool is_packed = false;  ///< Whether its scalars and vectors share slots, by the rules of std140.
  // Sums over the fields.
  int scalars = 0;
  int samplers = 0;
  int words = 0;
  int depth = 1;

  /// Sets its `first_word`. Throws Error if it does not fit, or its name is taken.
  void add(Field field);
};

inline constexpr Type bool_type{Base::boolean};
inline constexpr Type int_type{Base::integer};
inline constexpr Type float_type{Base::real};

/// The type that a keyword of any version names.
std::optional<Type> type_named(std::string_view name);

}  // namespace touchstone::glsl
