// Reads an assembly program's tokens, and its bindings to OpenGL's state.
#pragma once

#include <set>

#include "glsl/text/tokens.hpp"

namespace touchstone::gl::assembly {

/// A binding becomes an expression of type vec4. Each function throws Error.
class Reader {
 public:
  /// `tokens` end with one of Kind::end.
  Reader(bool is_vertex, glsl::Tokens tokens) : is_vertex_(is_vertex), tokens_(std::move(tokens)) {}

  [[nodiscard]] const glsl::Token& peek(std::size_t ahead = 0) const;

 protected:
  std::string_view take();
  bool accept(std::string_view text);
  void expect(std::string_view text);
  [[noreturn]] void expected(std::string_view what) const;
  /// From 0 to under `count`.
  int integer(int count);

  /// What follows `vertex` or `fragment`.
  std::string attribute();
  /// What follows `result`. It is a variable, which `ending_` hands on.
  std::string result();
  /// A constant, or what starts with `state` or `program`. Only in an array may there be several.
  std::vector<std::string> parameters(bool in_array);

  const bool is_vertex_;
  bool has_draw_buffers_ = false;  ///< By the option ARB_draw_buffers.
  std::set<std::string> declarations_;
  std::set<std::string> attributes_;
  std::set<std::string> ending_;

 private:
  bool member(std::string_view name);
  std::string_view one_of(std::initializer_list<std::string_view> names);
  int index(int count);
  int optional_index(int count);
  std::pair<int, int> range(int count, bool may_span);
  std::string number();
  std::string face();
  std::string constant();
  std::string state();
  std::string light();
  std::vector<std::string> matrix_rows(bool in_array);

  glsl::Tokens tokens_;
  std::size_t next_ = 0;
};

}  // namespace touchstone::gl::assembly
