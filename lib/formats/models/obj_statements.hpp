// Splits the text of an OBJ or MTL file into statements.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <string_view>

namespace touchstone {

/// Removes the first word of `text`, and the blanks after it, and returns the word.
std::string_view take_word(std::string_view& text);

/// None unless `word` is a decimal number that a float can hold.
std::optional<double> number_in(std::string_view word);

/// How many numbers `text` holds. Throws Error for a word that is not one, or for fewer than
/// `least`.
std::size_t check_numbers(std::string_view text, std::size_t least);

struct Statement {
  std::string_view keyword;
  std::string_view arguments;  ///< Without blanks at either end.
  std::size_t line;
};

/// Visits each statement, without its comment and with continued lines joined. Errors from `visit`
/// are given the file and the line.
void for_each_statement(const std::filesystem::path& file,
                        const std::function<void(const Statement&)>& visit);

}  // namespace touchstone
