// Runs a shader's directives, and writes its macros out.
#pragma once

#include <string>

#include "glsl/compiler.hpp"
#include "glsl/text/macros.hpp"

namespace touchstone::glsl {

/// Its tokens live as long as it does.
class Preprocessor {
 public:
  /// Throws Error, with the place.
  Preprocessor(std::string_view source, const CompileOptions& options);
  Preprocessor(const Preprocessor&) = delete;
  Preprocessor& operator=(const Preprocessor&) = delete;

  Language language;
  Tokens output;

 private:
  using Line = std::span<const Token>;

  /// An #if and its other branches.
  struct Conditional {
    bool active = false;   ///< Whether the present branch is read.
    bool settled = false;  ///< Whether no later branch can be.
    bool has_else = false;
  };

  void run(Tokens tokens, const CompileOptions& options);
  void read_version(Line line, const CompileOptions& options);
  void define_standard_macros();
  [[nodiscard]] bool active() const { return conditionals_.empty() || conditionals_.back().active; }
  bool conditional(std::string_view name, Line rest);
  bool holds(std::string_view name, Line rest);
  void directive(std::string_view name, Line rest);
  void extension(Line rest);
  void renumber(Line rest);
  void flush();

  std::string text_;
  Macros macros_;
  Tokens waiting_;  ///< Since the macros last changed.
  std::vector<Conditional> conditionals_;
  Position position_;
  Position shift_{0, 0};  ///< What #line adds to the numbers of lines, and its source.
};

}  // namespace touchstone::glsl
