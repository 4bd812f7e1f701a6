// Runs the directives that choose and make text, and writes macros out.
#pragma once

#include <deque>
#include <string>

#include "glsl/text/macros.hpp"

namespace touchstone::glsl {

/// Its tokens live as long as it does. Each function throws SourceError.
class Preprocessor {
 public:
  using Line = std::span<const Token>;

  Preprocessor() = default;
  Preprocessor(const Preprocessor&) = delete;
  Preprocessor& operator=(const Preprocessor&) = delete;
  virtual ~Preprocessor() = default;

  /// Goes on from any earlier text. Its first line is at `start`.
  void read(std::string_view source, Position start = {});
  Tokens finish();

 protected:
  /// Gets each directive but the conditionals, #define, #undef and #error, from its `#` on. It may
  /// throw Error.
  virtual void directive(Line line) = 0;

  Macros macros_;
  Tokens output_;
  bool is_first_line_ = true;  ///< Whether no token has come before the present line.
  bool strict_ = false;        ///< By the rules of ES, where a condition names only macros.
  Position shift_{0, 0};       ///< What is added to the position of each later token.

 private:
  /// An #if and its other branches.
  struct Conditional {
    bool active = false;   ///< Whether the present branch is read.
    bool settled = false;  ///< Whether no later branch can be.
    bool has_else = false;
  };

  void read_line(std::span<Token> line);
  [[nodiscard]] bool active() const { return conditionals_.empty() || conditionals_.back().active; }
  bool conditional(std::string_view name, Line rest);
  bool holds(std::string_view name, Line rest);
  void flush();

  std::deque<std::string> texts_;
  Tokens waiting_;  ///< The text since the macros last changed.
  std::vector<Conditional> conditionals_;
  Position position_;
};

}  // namespace touchstone::glsl
