// Cuts source text into tokens.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "glsl/types.hpp"

namespace touchstone::glsl {

/// As `#line` counts.
struct Position {
  int line = 1;
  int source = 0;
};

struct Token {
  enum class Kind : std::uint8_t { end, name, keyword, number, symbol };

  std::string_view text;
  Kind kind = Kind::end;
  bool spaced = false;  ///< After white space or a comment.
  bool starts_line = false;
  bool painted = false;  ///< A macro's name that was met inside that macro, and stays as it is.
  Position position{};

  /// Quoted, for a message.
  [[nodiscard]] std::string described() const;
};

using Tokens = std::vector<Token>;

/// Ends each line with \n, and joins those that end with a backslash. Lines keep their numbers.
std::string spliced(std::string_view source);

/// The tokens point into `text`, and none is a keyword yet. Any unknown character is a symbol.
Tokens tokenize(std::string_view text);

struct Number {
  Base base;
  Word bits;
};

/// Throws Error if `text` is no literal.
Number read_number(std::string_view text);

/// The message of a compiler's log, in the form that tools parse: "0:12(0): error: ...".
[[noreturn]] void refuse_at(Position position, std::string_view message);

}  // namespace touchstone::glsl
