// What the EGL and GLX vendors share: their handles, lists of attributes, and choice of configs.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string_view>

#include "gl/entry/dispatch.hpp"

namespace touchstone::gl {

/// Objects that a program knows by an opaque pointer, which is never followed.
template <typename Kind>
class Handles {
 public:
  void* add(Kind object) {
    void* handle = reinterpret_cast<void*>(next_ += 16);  // NOLINT(performance-no-int-to-ptr)
    objects_.emplace(handle, std::move(object));
    return handle;
  }
  /// Null if there is none.
  Kind* find(const void* handle) {
    const auto found = objects_.find(handle);
    return found != objects_.end() ? &found->second : nullptr;
  }
  void erase(const void* handle) { objects_.erase(handle); }
  /// Pairs of a handle and its object.
  [[nodiscard]] const auto& all() const { return objects_; }
  void clear() { objects_.clear(); }

 private:
  std::map<const void*, Kind> objects_;
  static inline std::uintptr_t next_ = 0x10000;  // So that no two displays give out the same.
};

class AttributeList {
 public:
  AttributeList() = default;
  /// Reads pairs of a name and a value, up to the name `end`. `list` may be null. Given the `known`
  /// names, it reads no further than any other.
  template <typename Number>
  AttributeList(const Number* list, int end, std::initializer_list<int> known = {}) {
    for (; list != nullptr && *list != end; list += 2) {
      is_known = known.size() == 0 || std::ranges::count(known, *list) != 0;
      if (!is_known) return;
      values[static_cast<int>(list[0])] = static_cast<int>(list[1]);
    }
  }

  [[nodiscard]] int get(int name, int otherwise) const {
    const auto found = values.find(name);
    return found != values.end() ? found->second : otherwise;
  }

  std::map<int, int> values;
  bool is_known = true;  ///< Whether every name was.
};

/// How a wish is held against a config's attribute.
enum class Match : std::uint8_t { at_least, exactly, all_bits, ignored };

/// As both EGL and GLX write it.
inline constexpr int dont_care = -1;

struct ConfigAttribute {
  int name;
  int value;
  Match match;
  int usual_wish = dont_care;  ///< For a program that states none.
};

using Config = std::vector<ConfigAttribute>;

/// None if the config has no such attribute.
inline std::optional<int> attribute_of(const Config& config, int name) {
  const auto found = std::ranges::find(config, name, &ConfigAttribute::name);
  return found != config.end() ? std::optional(found->value) : std::nullopt;
}

/// A wish for the attribute `id` overrules all others.
inline bool satisfies(const Config& config, const AttributeList& wishes, int id) {
  if (wishes.get(id, dont_care) != dont_care) return attribute_of(config, id) == wishes.get(id, 0);
  return std::ranges::all_of(config, [&](const ConfigAttribute& attribute) {
    const int wish = wishes.get(attribute.name, attribute.usual_wish);
    if (wish == dont_care || attribute.match == Match::ignored) return true;
    if (attribute.match == Match::all_bits) return (attribute.value & wish) == wish;
    return attribute.match == Match::at_least ? attribute.value >= wish : attribute.value == wish;
  });
}

template <typename Function>
NamedProcedure named(const char* name, Function* function) {
  return {name, reinterpret_cast<Procedure>(function)};
}

/// Null if `table` lacks it.
inline void* find_in(std::span<const NamedProcedure> table, std::string_view name) {
  const auto found = std::ranges::find_if(table, [&](const auto& row) { return row.name == name; });
  return found != table.end() ? reinterpret_cast<void*>(found->procedure) : nullptr;
}

}  // namespace touchstone::gl
