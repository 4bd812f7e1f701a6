// A JSON value that knows its file and its place there, so that every error can name both.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "touchstone/error.hpp"
#include "touchstone/limits.hpp"
#include "touchstone/names.hpp"

namespace touchstone {

struct Document;
struct JsonTape;
struct Member;

/// A view into a JsonDocument, which must outlive it. Cheap to copy, and safe to share between
/// threads. Each reader throws Error, as "FILE: PATH: expected ..., found ...", on a mismatch.
class Field {
 public:
  enum class Kind : std::uint8_t { null, boolean, number, string, array, object };
  using Keys = std::span<const std::string_view>;

  [[nodiscard]] const std::filesystem::path& file() const;
  /// As in "draws[3].blend.source"; empty for the root. Slow: meant for messages.
  [[nodiscard]] std::string path() const;
  [[nodiscard]] const Limits& limits() const;

  /// Throws "FILE: PATH: `message`".
  [[noreturn]] void fail(std::string_view message) const;
  /// Throws "FILE: PATH: expected `what`, found THIS VALUE".
  [[noreturn]] void expected(std::string_view what) const;
  /// Returns `action()`, and gives this place to an Error that it throws without one.
  template <typename Action>
  decltype(auto) blame(Action&& action) const {
    try {
      return action();
    } catch (const Error& error) {
      rethrow_here(error);
    }
  }

  [[nodiscard]] Kind kind() const;
  [[nodiscard]] bool is_boolean() const { return kind() == Kind::boolean; }
  [[nodiscard]] bool is_number() const { return kind() == Kind::number; }
  [[nodiscard]] bool is_string() const { return kind() == Kind::string; }
  [[nodiscard]] bool is_array() const { return kind() == Kind::array; }
  [[nodiscard]] bool is_object() const { return kind() == Kind::object; }

  [[nodiscard]] bool boolean() const;
  /// The nearest double, which is finite.
  [[nodiscard]] double number() const;
  /// The float nearest to that; overflow is an error.
  [[nodiscard]] float finite_float() const;
  [[nodiscard]] float positive_float() const;
  [[nodiscard]] float float_in(float least, float most) const;
  /// A whole number, which may be written 1.0 or 1e3, of at most 53 bits.
  template <std::integral T = int>
  [[nodiscard]] T integer(T least = std::numeric_limits<T>::min(),
                          T most = std::numeric_limits<T>::max()) const {
    return static_cast<T>(whole_number(static_cast<double>(least), static_cast<double>(most)));
  }
  [[nodiscard]] std::string_view text() const;
  /// A file's name, taken from the document's folder. Backslashes separate folders too.
  [[nodiscard]] std::filesystem::path file_path() const;
  /// The contents of the file that this text names, if the Document holds them; or null.
  [[nodiscard]] const Buffer<std::byte>* held_file() const;
  /// The index of this text among `names`. An error suggests the nearest.
  [[nodiscard]] std::size_t one_of(Keys names) const;
  [[nodiscard]] std::size_t one_of(std::initializer_list<std::string_view> names) const {
    return one_of(Keys(names));
  }
  /// One of an enumeration that has `enum_names`.
  template <typename Enum>
  [[nodiscard]] Enum choice() const {
    static constexpr auto names = enum_names(Enum{});
    return static_cast<Enum>(one_of(names));
  }

  [[nodiscard]] std::vector<Field> elements() const;
  [[nodiscard]] std::vector<Field> elements(std::size_t count) const;
  [[nodiscard]] std::vector<Field> elements(std::size_t least, std::size_t most) const;

  /// In the file's order.
  [[nodiscard]] std::vector<Member> members() const;
  /// A member whose value is null counts as absent.
  [[nodiscard]] std::optional<Field> find(std::string_view key) const;
  /// The elements of a member, or none if it is absent.
  [[nodiscard]] std::vector<Field> elements_of(std::string_view key) const;
  /// A member that must be there.
  [[nodiscard]] Field operator[](std::string_view key) const;
  /// Refuses any key outside the two lists, naming the nearest valid one. Call it first, on every
  /// object. The root may also have "$schema".
  void check_keys(std::initializer_list<std::string_view> keys, Keys more_keys = {}) const;
  /// Sets `target` to `reader(member)` if there is such a member, as in
  /// `object.read("cull", state.cull, &Field::choice<Cull>)`.
  template <typename Target, typename Reader>
  void read(std::string_view key, Target& target, Reader reader) const {
    if (const auto member = find(key)) target = std::invoke(reader, *member);
  }

 private:
  friend class JsonDocument;
  Field(const JsonTape* tape, std::uint32_t index) : tape_(tape), index_(index) {}

  void require(Kind kind) const;
  [[nodiscard]] double whole_number(double least, double most) const;
  [[nodiscard]] std::string describe() const;
  [[noreturn]] void rethrow_here(const Error& error) const;

  const JsonTape* tape_;
  std::uint32_t index_;
};

struct Member {
  std::string_view key;
  Field value;
};

/// A list of what `read_item` reads.
template <typename Reader>
auto read_list(const Field& field, Reader read_item) {
  const std::vector<Field> items = field.elements();
  std::vector<std::invoke_result_t<Reader, const Field&>> values;
  values.reserve(items.size());
  for (const Field& item : items) values.push_back(read_item(item));
  return values;
}

enum class RepeatedKeys : std::uint8_t { refuse, keep_last };

/// A parsed file. Comments and a byte-order mark are accepted.
class JsonDocument {
 public:
  /// Throws Error, naming the file and the line, for bad syntax or a passed limit.
  static JsonDocument load(const std::filesystem::path& file, const Limits& limits = {});
  /// The same for `text`, as if it were the contents of `file`.
  static JsonDocument parse(std::string_view text, const std::filesystem::path& file,
                            const Limits& limits = {},
                            RepeatedKeys repeated = RepeatedKeys::refuse);
  /// The same for a document, which must outlive the result.
  static JsonDocument parse(const Document& held, const std::filesystem::path& file,
                            const Limits& limits);

  [[nodiscard]] Field root() const { return {tape_.get(), 0}; }

 private:
  std::shared_ptr<JsonTape> tape_;
};

/// What to say of a `name` that is not among `names`: the nearest, and all that are valid.
std::string suggest_name(std::string_view name, Field::Keys names);

}  // namespace touchstone
