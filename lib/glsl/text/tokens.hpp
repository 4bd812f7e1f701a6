// Cuts source text into tokens.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "glsl/types.hpp"
#include "touchstone/error.hpp"

namespace touchstone::glsl {

/// As `#line` counts.
struct Position {
  int line = 1;
  int source = 0;
};

/// A fault in a shader. Its message does not hold its place.
struct SourceError : Error {
  SourceError(Position where, const std::string& message) : Error(message), position(where) {}

  Position position;
};

/// Runs `body`. An Error without a place gets the one that `position` has by then.
template <typename Body>
void at_position(const Position& position, const Body& body) {
  try {
    body();
  } catch (const SourceError&) {
    throw;
  } catch (const Error& error) {
    throw SourceError(position, error.what());
  }
}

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
Tokens tokenize(std::string_view text, Position start = {});

/// With a space wherever they had one.
std::string text_of(std::span<const Token> tokens);

/// Throws Error unless `rest`, of a directive, is empty.
void expect_end(std::span<const Token> rest);

struct Number {
  Base base;
  Word bits;
};

/// Throws Error if `text` is no literal.
Number read_number(std::string_view text);

}  // namespace touchstone::glsl
