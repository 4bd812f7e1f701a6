// Splits the text of an OBJ or MTL file into statements, and those into words and numbers.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string_view>

namespace touchstone {

constexpr bool is_blank(char letter) { return letter == ' ' || letter == '\t'; }

/// Removes the first word of `text`, and the blanks after it, and returns the word.
std::string_view take_word(std::string_view& text);

/// Does the same if the first word is a decimal number that a float can hold, and else nothing.
std::optional<double> take_number(std::string_view& text);

struct Statement {
  std::string_view keyword;
  std::string_view arguments;  ///< Without blanks at either end.
  std::uint32_t line;
};

/// Visits each statement, without its comment and with continued lines joined. It reads the file a
/// block at a time. Errors from `visit` are given the file and the line.
void for_each_statement(const std::filesystem::path& file,
                        const std::function<void(const Statement&)>& visit);

}  // namespace touchstone
