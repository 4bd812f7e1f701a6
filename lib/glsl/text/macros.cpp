#include "glsl/text/macros.hpp"

#include <algorithm>

#include "glsl/refuse.hpp"

namespace touchstone::glsl {
namespace {

bool same_token(const Token& a, const Token& b) { return a.text == b.text && a.spaced == b.spaced; }

}  // namespace

void Macros::define(std::span<const Token> definition) {
  const std::string_view name = definition[0].text;
  const auto text = [&](std::size_t i) { return i < definition.size() ? definition[i].text : ""; };
  Macro macro;
  std::size_t at = 1;
  if (text(at) == "(" && !definition[at].spaced) {
    macro.has_parameters = true;
    for (bool more = text(++at) != ")"; more; at += more ? 1 : 0) {
      if (at >= definition.size() || definition[at].kind != Token::Kind::name ||
          std::ranges::count(macro.parameters, text(at)) > 0) {
        refuse("expected a new name for a parameter of the macro `{}`", name);
      }
      macro.parameters.push_back(text(at));
      program::Limit{256, "parameters"}.check(macro.parameters.size());
      more = text(++at) == ",";
    }
    if (text(at++) != ")") refuse("expected `)` after the parameters of the macro `{}`", name);
  }
  macro.body.assign(definition.begin() + static_cast<std::ptrdiff_t>(at), definition.end());
  if (!macro.body.empty()) {
    macro.body[0].spaced = false;
    if (text(at) == "##" || definition.back().text == "##") refuse("`##` needs two operands");
  }
  if (std::ranges::count(macro.body, "#", &Token::text) > 0) refuse("GLSL has no operator `#`");
  const Macro& known = macros_.try_emplace(name, macro).first->second;
  if (known.has_parameters != macro.has_parameters || known.parameters != macro.parameters ||
      !std::ranges::equal(known.body, macro.body, same_token)) {
    refuse("the macro `{}` is already defined as something else", name);
  }
}

void Macros::define(std::string_view name, int value) {
  macros_[name] = {.parameters = {}, .body = {made(std::to_string(value), {})}};
}

bool Macros::is_defined(std::string_view name) const {
  return macros_.contains(name) || name == "__LINE__" || name == "__FILE__";
}

Token Macros::made(std::string text, Position position) {
  program::limits::name_bytes.check(text.size());
  Tokens tokens = tokenize(texts_.emplace_back(std::move(text)));
  if (tokens.size() != 1) refuse("expected one token, found `{}`", texts_.back());
  tokens[0].position = position;
  return tokens[0];
}

void Macros::close_macros(Pending& pending) {
  for (; !pending.empty() && pending.back().kind == Token::Kind::end; pending.pop_back()) {
    macros_.at(pending.back().text).expanding = false;
  }
}

Token Macros::take(Pending& pending) {
  limits::tokens.check(++tokens_);
  close_macros(pending);
  if (pending.empty()) return {};
  Token token = pending.back();
  pending.pop_back();
  if (token.kind == Token::Kind::name) {
    const auto found = macros_.find(token.text);
    token.painted |= found != macros_.end() && found->second.expanding;
  }
  return token;
}

Token Macros::test_defined(Pending& pending, Position position) {
  Token name = take(pending);
  const bool enclosed = name.text == "(";
  if (enclosed) name = take(pending);
  if (name.kind != Token::Kind::name || (enclosed && take(pending).text != ")")) {
    refuse("expected one name after `defined`");
  }
  return made(is_defined(name.text) ? "1" : "0", position);
}

std::vector<Tokens> Macros::take_arguments(Pending& pending, const Token& name,
                                           const Macro& macro) {
  std::vector<Tokens> arguments(1);
  take(pending);
  for (int open = 1;;) {
    const Token token = take(pending);
    if (token.kind == Token::Kind::end) refuse("expected `)` to end the macro `{}`", name.text);
    open += token.text == "(" ? 1 : token.text == ")" ? -1 : 0;
    if (open == 0) break;
    if (open == 1 && token.text == ",") {
      arguments.emplace_back();
    } else {
      arguments.back().push_back(token);
    }
  }
  if (macro.parameters.empty() && arguments[0].empty()) arguments.pop_back();
  if (arguments.size() != macro.parameters.size()) {
    refuse("the macro `{}` takes {} arguments, found {}", name.text, macro.parameters.size(),
           arguments.size());
  }
  return arguments;
}

Tokens Macros::substituted(const Macro& macro, const std::vector<Tokens>& arguments,
                           bool condition) {
  Tokens result;
  bool has_left = false;  // Whether the operand before a ## came to anything.
  for (std::size_t i = 0; i < macro.body.size(); ++i) {
    const Token& token = macro.body[i];
    if (token.text == "##") continue;
    const bool joins_left = i > 0 && macro.body[i - 1].text == "##";
    const bool joins_right = i + 1 < macro.body.size() && macro.body[i + 1].text == "##";
    const auto parameter = std::ranges::find(macro.parameters, token.text);
    Tokens part{token};
    if (parameter != macro.parameters.end()) {
      part = arguments[parameter - macro.parameters.begin()];
      if (!joins_left && !joins_right) part = expanded(part, condition);
    }
    if (joins_left && has_left && !part.empty()) {
      part[0] = made(fmt::format("{}{}", result.back().text, part[0].text), position_);
      result.pop_back();
    }
    has_left = !part.empty() || (joins_left && has_left);
    limits::tokens.check(tokens_ += part.size());
    result.insert(result.end(), part.begin(), part.end());
  }
  return result;
}

Tokens Macros::expanded(std::span<const Token> input, bool condition) {
  const Nested nested(depth_);
  Pending pending(input.rbegin(), input.rend());
  Tokens output;
  for (Token token = take(pending); token.kind != Token::Kind::end; token = take(pending)) {
    position_ = token.position;
    const bool may_expand = token.kind == Token::Kind::name && !token.painted;
    const auto found = may_expand ? macros_.find(token.text) : macros_.end();
    if (found == macros_.end()) {
      if (token.text == "__LINE__") token = made(std::to_string(position_.line), position_);
      if (token.text == "__FILE__") token = made(std::to_string(position_.source), position_);
      if (condition && token.text == "defined") token = test_defined(pending, position_);
      output.push_back(token);
      continue;
    }
    Macro& macro = found->second;
    std::vector<Tokens> arguments;
    if (macro.has_parameters) {
      close_macros(pending);
      if (pending.empty() || pending.back().text != "(") {
        output.push_back(token);
        continue;
      }
      arguments = take_arguments(pending, token, macro);
    }
    Tokens body = substituted(macro, arguments, condition);
    for (Token& part : body) part.position = token.position;
    macro.expanding = true;
    pending.push_back({found->first});
    pending.insert(pending.end(), body.rbegin(), body.rend());
  }
  return output;
}

}  // namespace touchstone::glsl
