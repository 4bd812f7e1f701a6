#include "glsl/syntax/parser.hpp"

#include "glsl/refuse.hpp"
#include "glsl/syntax/keywords.hpp"

namespace touchstone::glsl {

void Parser::read(Tokens& tokens, const Language& language) {
  language_ = language;
  for (Token& token : tokens) {
    if (token.kind != Token::Kind::name || !is_keyword(token.text, language)) continue;
    token.kind = Token::Kind::keyword;
    if (is_reserved(token.text, language)) {
      throw SourceError(token.position, fmt::format("the word `{}` is reserved", token.text));
    }
  }
  tokens.push_back({.text = {}, .position = tokens.empty() ? Position{} : tokens.back().position});
  tokens_ = tokens;
  next_ = 0;
  global_scope_ = scopes_.size();
  scopes_.emplace_back();
  try {
    while (peek().kind != Token::Kind::end) {
      if (accept(";")) continue;
      Statement initializers = declaration();
      if (!initializers.body.empty())
        shader_.initializer.body->body.push_back(std::move(initializers));
    }
  } catch (const Error& error) {
    throw SourceError(tokens_[next_ > 0 ? next_ - 1 : 0].position, error.what());
  }
}

const Token& Parser::peek(std::size_t ahead) const {
  return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
}

const Token& Parser::take() {
  const Token& token = peek();
  if (token.kind != Token::Kind::end) ++next_;
  return token;
}

bool Parser::accept(std::string_view text) {
  if (peek().text != text || peek().kind == Token::Kind::name) return false;
  ++next_;
  return true;
}

void Parser::expect(std::string_view text) {
  if (!accept(text)) expected(fmt::format("`{}`", text));
}

void Parser::expected(std::string_view what) const {
  refuse("expected {}, found {}", what, peek().described());
}

std::string_view Parser::new_name() {
  if (peek().kind != Token::Kind::name) expected("a name");
  program::limits::name_bytes.check(peek().text.size());
  return take().text;
}

const Parser::Symbol* Parser::find(std::string_view name) const {
  for (std::size_t depth = scopes_.size(); depth-- > 0;) {
    const auto& symbols = scopes_[depth].symbols;
    if (const auto found = symbols.find(name); found != symbols.end()) return &found->second;
  }
  return nullptr;
}

void Parser::check_name(std::string_view name) const {
  if (name.starts_with("gl_") && !language_.privileged) {
    refuse("`{}` starts with gl_, which is reserved", name);
  }
}

}  // namespace touchstone::glsl
