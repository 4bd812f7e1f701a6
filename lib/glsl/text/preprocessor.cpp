#include "glsl/text/preprocessor.hpp"

#include <algorithm>

#include "glsl/refuse.hpp"

namespace touchstone::glsl {
namespace {

std::string_view macro_name(std::span<const Token> rest) {
  if (rest.empty() || rest[0].kind != Token::Kind::name) refuse("expected the name of a macro");
  return rest[0].text;
}

void check_unreserved(std::string_view name) {
  if (name.starts_with("GL_") || name == "defined" || name == "__LINE__" || name == "__FILE__" ||
      name == "__VERSION__") {
    refuse("the name `{}` is reserved", name);
  }
}

}  // namespace

void Preprocessor::read(std::string_view source, Position start) {
  position_ = start;
  at_position(position_, [&] {
    limits::source_bytes.check(source.size());
    Tokens tokens = tokenize(texts_.emplace_back(spliced(source)), start);
    for (auto first = tokens.begin(), end = first; first != tokens.end(); first = end) {
      end = std::find_if(first + 1, tokens.end(), [](const Token& one) { return one.starts_line; });
      read_line({first, end});
      is_first_line_ = false;
    }
  });
}

Tokens Preprocessor::finish() {
  if (!conditionals_.empty()) throw SourceError(position_, "expected #endif, found the end");
  flush();
  return std::move(output_);
}

void Preprocessor::read_line(std::span<Token> line) {
  for (Token& token : line) {
    token.position = {token.position.line + shift_.line, token.position.source + shift_.source};
  }
  position_ = line[0].position;
  if (line[0].text != "#") {
    if (active()) waiting_.insert(waiting_.end(), line.begin(), line.end());
    return;
  }
  if (line.size() == 1) return;
  const std::string_view name = line[1].text;
  const Line rest = line.subspan(2);
  if (conditional(name, rest) || !active()) return;
  flush();
  if (name == "define") {
    check_unreserved(macro_name(rest));
    macros_.define(rest);
  } else if (name == "undef") {
    if (strict_) check_unreserved(macro_name(rest));
    macros_.undefine(macro_name(rest));
  } else if (name == "error") {
    throw Error(text_of(line));
  } else {
    directive(line);
  }
}

void Preprocessor::flush() {
  at_position(macros_.position(), [&] {
    const Tokens expanded = macros_.expanded(waiting_);
    output_.insert(output_.end(), expanded.begin(), expanded.end());
  });
  waiting_.clear();
}

bool Preprocessor::holds(std::string_view name, Line rest) {
  if (name == "ifdef" || name == "ifndef") {
    return macros_.is_defined(macro_name(rest)) == (name == "ifdef");
  }
  const Tokens expanded = macros_.expanded(rest, true);
  rest = expanded;
  const bool result = evaluate(rest, strict_) != 0;
  expect_end(rest);
  return result;
}

/// Returns whether `name` is such a directive.
bool Preprocessor::conditional(std::string_view name, Line rest) {
  if (name == "if" || name == "ifdef" || name == "ifndef") {
    const bool taken = active() && holds(name, rest);
    conditionals_.push_back({taken, taken || !active()});
    return true;
  }
  if (name != "elif" && name != "else" && name != "endif") return false;
  if (conditionals_.empty()) refuse("found #{} without #if", name);
  if (name == "endif") {
    conditionals_.pop_back();
    return true;
  }
  Conditional& last = conditionals_.back();
  if (last.has_else) refuse("found #{} after #else", name);
  last.has_else = name == "else";
  last.active = !last.settled && (last.has_else || holds(name, rest));
  last.settled |= last.active;
  return true;
}

}  // namespace touchstone::glsl
