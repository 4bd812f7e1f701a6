// Declares a command's arguments. The program reads them from its command line, and the Python
// package from keywords.
#pragma once

#include <fmt/core.h>

#include <charconv>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "touchstone/error.hpp"
#include "touchstone/names.hpp"
#include "touchstone/suite.hpp"
#include "touchstone/view.hpp"

namespace touchstone {

/// A file that a command writes. "-" is standard output.
struct OutputFile {
  std::filesystem::path path{};  ///< Empty if none was asked for.

  [[nodiscard]] bool would_replace(const std::filesystem::path& other) const;
  /// Throws Error if writing it would replace `other`, which the command calls `what`.
  void must_spare(const std::filesystem::path& other, std::string_view what) const;
};

/// Each reads one argument into its target, or throws Error.
void parse(std::string_view text, std::string& target);
void parse(std::string_view text, std::filesystem::path& target);
void parse(std::string_view text, OutputFile& target);
void parse(std::string_view text, Size& target);
void parse(std::string_view text, Rect& target);
void parse(std::string_view text, Rgba8& target);
void parse(std::string_view text, Shard& target);
void parse(std::string_view text, ViewAngles& target);

template <typename Number>
requires std::is_arithmetic_v<Number>
void parse(std::string_view text, Number& target) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), target);
  if (error != std::errc() || end != text.data() + text.size()) {
    throw Error(fmt::format("expected a {}number{}, found \"{}\"",
                            std::is_integral_v<Number> ? "whole " : "",
                            std::is_unsigned_v<Number> ? " from 0 up" : "", text));
  }
}

template <typename Enum>
requires std::is_enum_v<Enum>
void parse(std::string_view text, Enum& target) {
  const std::optional<Enum> value = from_name<Enum>(text);
  if (!value) {
    std::string valid;
    for (const std::string_view name : enum_names(Enum{})) valid.append(name).append(", ");
    throw Error(fmt::format("expected one of {}found \"{}\"", valid, text));
  }
  target = *value;
}

template <typename T>
void parse(std::string_view text, std::optional<T>& target) {
  parse(text, target.emplace());
}

template <typename T>
void parse(std::string_view text, std::vector<T>& target) {
  parse(text, target.emplace_back());
}

struct Argument {
  std::string names{};  ///< "INPUT" stands by position; "-o,--output" is an option.
  std::string value{};  ///< What the help calls an option's value.
  std::string help{};
  bool required = false;
};

class Arguments {
 public:
  Arguments() = default;
  Arguments(const Arguments&) = delete;
  Arguments& operator=(const Arguments&) = delete;
  virtual ~Arguments() = default;

  /// A vector takes any number of values. `target` must outlive the parse.
  template <typename T>
  void add(const Argument& argument, T& target) {
    add_reader(argument, false, [&target](std::string_view text) { parse(text, target); });
  }
  template <typename T>
  void add(const Argument& argument, std::vector<T>& target) {
    add_reader(argument, true, [&target](std::string_view text) { parse(text, target); });
  }
  virtual void flag(const std::string& names, const std::string& help, bool& target) = 0;

 private:
  virtual void add_reader(const Argument& argument, bool many,
                          std::function<void(std::string_view)> read) = 0;
};

}  // namespace touchstone
