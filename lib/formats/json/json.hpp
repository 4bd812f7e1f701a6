// Writes JSON.
#pragma once

#include <concepts>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "touchstone/geometry.hpp"
#include "touchstone/names.hpp"

namespace touchstone {

/// The text of one value, on one line, built from the inside out:
/// `Json::object({{"size", size}, {"at", Json::array({x, y})}})`.
class Json {
 public:
  using Entry = std::pair<std::string_view, Json>;

  Json() = default;  ///< null
  // NOLINTBEGIN(google-explicit-constructor): values stand for themselves.
  template <std::integral T>
  Json(T value)
      : text_(std::same_as<T, bool> ? (value ? "true" : "false") : std::to_string(value)) {}
  /// In few digits that read back as the same number; null if it is not finite.
  Json(double value);
  Json(float value);
  /// Bytes that are not UTF-8 become U+FFFD.
  Json(std::string_view text);
  Json(const std::string& text) : Json(std::string_view(text)) {}
  Json(const char* text) : Json(std::string_view(text)) {}
  template <typename Enum>
  requires std::is_enum_v<Enum> Json(Enum value) : Json(name_of(value)) {}
  Json(Size size) : Json(array({size.width, size.height})) {}
  /// As a list of four numbers.
  template <typename Sample>
  Json(Rgba<Sample> color) : Json(array({color.r, color.g, color.b, color.a})) {}
  template <typename T>
  Json(const std::optional<T>& value) : Json(value ? Json(*value) : Json()) {}
  template <typename T>
  Json(const std::vector<T>& values) : Json(array()) {
    for (const T& value : values) push(value);
  }
  // NOLINTEND(google-explicit-constructor)

  static Json array(std::initializer_list<Json> values = {});
  static Json object(std::initializer_list<Entry> entries = {});
  /// `text` must be JSON already.
  static Json raw(std::string text);

  /// Appends to an array.
  Json& push(const Json& value);
  /// Appends to an object.
  Json& add(std::string_view key, const Json& value);

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  void append(std::string_view prefix, const Json& value);

  std::string text_ = "null";
};

/// `text`, with U+FFFD for any bytes that are not UTF-8.
std::string valid_utf8(std::string_view text);

}  // namespace touchstone
