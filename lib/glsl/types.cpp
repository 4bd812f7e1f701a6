#include "glsl/types.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "glsl/refuse.hpp"
#include "glsl/text/prefix.hpp"

namespace touchstone::glsl {
namespace {

// In the orders of Base and Dimension.
constexpr std::array<std::string_view, 5> scalar_names{"void", "bool", "int", "uint", "float"};
constexpr std::array<std::string_view, 5> prefixes{"", "b", "i", "u", ""};
constexpr std::array<std::string_view, 6> dimension_names{"1D",   "2D",     "3D",
                                                          "Cube", "2DRect", "Buffer"};

int elements(const Type& type) { return std::max(type.length, 1); }

/// 0 unless `text` starts with 2, 3 or 4.
int take_size(std::string_view& text) {
  return take(text, "2") ? 2 : take(text, "3") ? 3 : take(text, "4") ? 4 : 0;
}

std::optional<Type> sampler_named(std::string_view rest, Base texel) {
  for (std::size_t i = dimension_names.size(); i-- > 0;) {
    if (!take(rest, dimension_names[i])) continue;
    const auto dimension = static_cast<Dimension>(i);
    const bool multisampled = dimension == Dimension::plane && take(rest, "MS");
    const bool layered = dimension <= Dimension::plane && take(rest, "Array");
    const bool shadow =
        dimension != Dimension::volume && texel == Base::real && take(rest, "Shadow");
    if (!rest.empty() || texel == Base::boolean) break;
    return Type{.base = Base::sampler,
                .sampler = {dimension, layered, shadow, texel, multisampled}};
  }
  return std::nullopt;
}

}  // namespace

void Language::require(Since since, std::string_view what) const {
  if (version.has(since)) return;
  const int needed = version.es ? since.es : since.desktop;
  const char* const family = version.es ? "GLSL ES" : "GLSL";
  if (needed == never) refuse("{} has no {}", family, what);
  refuse("{} {} has no {}, which came with {}", family, version.number, what, needed);
}

int SamplerKind::coordinates() const {
  if (dimension == Dimension::line || dimension == Dimension::buffer) return 1;
  return dimension == Dimension::plane || dimension == Dimension::rectangle ? 2 : 3;
}

bool Type::contains(Base wanted) const {
  const auto in = [&](const Field& field) { return field.type.contains(wanted); };
  return base == wanted || (structure != nullptr && std::ranges::any_of(structure->fields, in));
}

bool Type::contains_array() const {
  const auto in = [](const Field& field) { return field.type.contains_array(); };
  return is_array() || (structure != nullptr && std::ranges::any_of(structure->fields, in));
}

bool Type::has_unsized_field() const {
  const auto is_unsized = [](const Field& field) { return field.type.length == unsized; };
  return structure != nullptr && std::ranges::any_of(structure->fields, is_unsized);
}

int Type::parts() const {
  if (is_array()) return length;
  if (structure != nullptr) return static_cast<int>(structure->fields.size());
  return columns > 1 ? columns : rows > 1 ? rows : 0;
}

Type Type::part(int index) const {
  if (is_array()) return with_length(0);
  if (structure != nullptr) return structure->fields[index].type;
  return {base, columns > 1 ? rows : 1};
}

Type Type::with_length(int other) const {
  Type type = *this;
  type.length = other;
  return type;
}

int Type::scalars() const {
  return elements(*this) * (structure != nullptr ? structure->scalars : rows * columns);
}

int Type::samplers() const {
  return elements(*this) * (structure != nullptr ? structure->samplers : base == Base::sampler);
}

int Type::slots() const {
  return elements(*this) * (structure != nullptr ? (structure->words + 3) / 4
                            : row_major          ? rows
                                                 : columns);
}

std::string Type::name() const {
  if (length == unsized) return part(0).name() + "[]";
  if (is_array()) return fmt::format("{}[{}]", part(0).name(), length);
  if (structure != nullptr) return structure->name.empty() ? "struct" : structure->name;
  if (base == Base::sampler) {
    return fmt::format("{}sampler{}{}{}{}", prefixes[static_cast<std::size_t>(sampler.texel)],
                       dimension_names[static_cast<std::size_t>(sampler.dimension)],
                       sampler.multisampled ? "MS" : "", sampler.layered ? "Array" : "",
                       sampler.shadow ? "Shadow" : "");
  }
  if (columns > 1) {
    return rows == columns ? fmt::format("mat{}", rows) : fmt::format("mat{}x{}", columns, rows);
  }
  const auto index = static_cast<std::size_t>(base);
  return rows > 1 ? fmt::format("{}vec{}", prefixes[index], rows)
                  : std::string(scalar_names[index]);
}

bool Type::operator==(const Type& other) const {
  if (base != other.base || rows != other.rows || columns != other.columns ||
      length != other.length || sampler != other.sampler) {
    return false;
  }
  return structure == other.structure ||
         (structure->name == other.structure->name && structure->fields == other.structure->fields);
}

void Structure::add(Field field) {
  const Type& type = field.type;
  if (type.base == Base::none) refuse("the field `{}` cannot be void", field.name);
  if (std::ranges::count(fields, field.name, &Field::name) > 0)
    refuse("there are two fields `{}`", field.name);
  scalars += type.scalars();
  samplers += type.samplers();
  const bool shares = is_packed && (type.is_scalar() || type.is_vector());
  const int alignment = shares && type.rows < 3 ? type.rows : 4;
  field.first_word = (words + alignment - 1) / alignment * alignment;
  words = field.first_word + (shares ? type.rows : 4 * type.slots());
  if (type.structure != nullptr) depth = std::max(depth, type.structure->depth + 1);
  program::limits::type_scalars.check(scalars);
  program::limits::nesting.check(depth);
  fields.push_back(std::move(field));
}

std::optional<Type> type_named(std::string_view name) {
  if (const auto found = std::ranges::find(scalar_names, name); found != scalar_names.end()) {
    return Type{static_cast<Base>(found - scalar_names.begin())};
  }
  Type type{take(name, "b")   ? Base::boolean
            : take(name, "i") ? Base::integer
            : take(name, "u") ? Base::unsigned_integer
                              : Base::real};
  if (take(name, "sampler")) return sampler_named(name, type.base);
  if (take(name, "vec")) {
    type.rows = take_size(name);
  } else if (type.base == Base::real && take(name, "mat")) {
    type.columns = take_size(name);
    type.rows = type.columns > 0 && take(name, "x") ? take_size(name) : type.columns;
  }
  return type.rows > 1 && name.empty() ? std::optional(type) : std::nullopt;
}

}  // namespace touchstone::glsl
