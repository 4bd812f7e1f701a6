#include "compiler/preparation.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "glsl/refuse.hpp"
#include "glsl/text/preprocessor.hpp"

namespace touchstone::compiler {
namespace {

using glsl::Token;
using glsl::Tokens;

void check_part(const ShaderSource& part) {
  if (part.text.size() > max_shader_bytes) {
    glsl::refuse("{}: expected at most {} bytes, found {}", part.name, max_shader_bytes,
                 part.text.size());
  }
  if (part.first_line < 1 || static_cast<std::size_t>(part.first_line) > max_shader_bytes) {
    glsl::refuse("{}: expected a first line from 1 to {}, found {}", part.name, max_shader_bytes,
                 part.first_line);
  }
  if (const auto nul = std::ranges::find(part.text, '\0'); nul != part.text.end()) {
    glsl::refuse("{}:{}: expected UTF-8 text, found a NUL byte, as in UTF-16 or SPIR-V", part.name,
                 part.first_line + std::count(part.text.begin(), nul, '\n'));
  }
}

/// Leaves each other directive to glslang, as one token.
class Expander : public glsl::Preprocessor {
 public:
  explicit Expander(ShaderStage stage) {
    macros_.define("__VERSION__", 450);
    macros_.define("VULKAN", 100);
    macros_.define("GL_core_profile", 1);
    macros_.define("GL_FRAGMENT_PRECISION_HIGH", 1);
    macros_.define(std::array{"GL_VERTEX_SHADER", "GL_FRAGMENT_SHADER", "GL_GEOMETRY_SHADER"}.at(
                       static_cast<std::size_t>(stage)),
                   1);
  }

 private:
  void directive(Line line) override {
    const auto word = [&](std::size_t i) { return i < line.size() ? line[i].text : ""; };
    if (word(1) == "version" && word(2) == "450" && (word(3).empty() || word(3) == "core")) return;
    if (word(1) == "version" && word(3) == "es") macros_.define("GL_ES", 1);
    if (word(1) == "version" && line.size() > 2) {
      macros_.define("__VERSION__", static_cast<int>(glsl::read_number(word(2)).bits));
    }
    if (word(1) == "extension" && word(2).starts_with("GL_")) macros_.define(word(2), 1);
    output_.push_back(
        {.text = directives_.emplace_back(glsl::text_of(line)), .position = line[0].position});
  }

  std::deque<std::string> directives_;
};

/// Bounds the depth of the tree that glslang would make, and walk by recursion.
class DepthCheck {
 public:
  void add(const Token& before, const Token& token, std::string_view after) {
    const std::string_view text = token.text;
    if (text == "(" || text == "[" || text == "{") {
      const bool calls =
          before.text == "]" ||
          (before.kind == Token::Kind::name && before.text != "return" && !is_control(before.text));
      const bool initializes = before.text == "=" || levels_.back().is_list;
      levels_.push_back({.is_list = text == "(" ? calls : text == "{" && initializes});
      glsl::limits::nesting.check(levels_.size() - 1);
      return;
    }
    if ((text == ")" || text == "]" || text == "}") && levels_.size() > 1) {
      const std::size_t inner = levels_.back().deepest;
      levels_.pop_back();
      levels_.back().operand = std::max(levels_.back().operand, inner);
      deepen();
    } else if (is_control(text) || (token.kind == Token::Kind::symbol && text != ";" &&
                                    !(text == "," && levels_.back().is_list))) {
      deepen();
    }
    Level& level = levels_.back();
    const bool ends_statement = text == ";" || (text == "}" && after != "while");
    if ((ends_statement && after != "else") || (text == "," && level.is_list)) {
      level.chain = level.operand = 0;
    }
  }

 private:
  /// What stands between two brackets.
  struct Level {
    bool is_list = false;     ///< Whether a comma separates, and is no operator.
    std::size_t chain = 0;    ///< The operators of the present expression or statement.
    std::size_t operand = 0;  ///< The depth of its deepest part in brackets.
    std::size_t deepest = 0;
  };

  static bool is_control(std::string_view word) {
    return word == "if" || word == "else" || word == "for" || word == "while" || word == "do" ||
           word == "switch";
  }

  void deepen() {
    Level& level = levels_.back();
    level.deepest = std::max(level.deepest, ++level.chain + level.operand);
    glsl::limits::expression_depth.check(level.deepest);
  }

  std::vector<Level> levels_{1};
};

/// glslang walks a structure's whole tree many times, and each nesting can double that.
void check_structures(const Tokens& tokens, glsl::Position& position) {
  constexpr program::Limit fields{1024, "fields in a structure, with those of its fields"};
  std::map<std::string_view, std::uint64_t> sizes;
  for (std::size_t i = 0; i + 2 < tokens.size(); ++i) {
    if (tokens[i].text != "struct") continue;
    position = tokens[i].position;
    std::uint64_t& size = sizes[tokens[i + 1].text];
    for (std::uint64_t each = 1; i < tokens.size() && tokens[i].text != "}"; ++i) {
      const std::string_view text = tokens[i].text;
      if (const auto known = sizes.find(text); known != sizes.end())
        each = std::max(each, known->second + 1);
      if (text == "," || text == ";") fields.check(size += each);
      if (text == ";") each = 1;
    }
  }
}

void check_depth(const Tokens& tokens) {
  glsl::Position position;
  glsl::at_position(position, [&] {
    DepthCheck depth;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      position = tokens[i].position;
      depth.add(i > 0 ? tokens[i - 1] : Token{}, tokens[i],
                i + 1 < tokens.size() ? tokens[i + 1].text : "");
    }
    check_structures(tokens, position);
  });
}

/// Later versions of glslang fold these, in doubles, and earlier ones leave them to us. So that it
/// makes no difference, the first argument x becomes (0, x), which is no constant.
Tokens kept_from_folding(const Tokens& tokens) {
  static constexpr std::array names{"sinh",           "cosh",
                                    "tanh",           "asinh",
                                    "acosh",          "atanh",
                                    "floatBitsToInt", "floatBitsToUint",
                                    "intBitsToFloat", "uintBitsToFloat",
                                    "matrixCompMult"};
  Tokens result;
  std::vector<bool> in_argument{false};  // For each open parenthesis.
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const Token& token = tokens[i];
    if ((token.text == "," || token.text == ")") && in_argument.back()) {
      result.push_back({.text = ")", .position = token.position});
      in_argument.back() = false;
    }
    if (token.text == ")" && in_argument.size() > 1) in_argument.pop_back();
    result.push_back(token);
    if (token.text != "(") continue;
    // After a type, the name would be declared and not called.
    in_argument.push_back(
        i > 1 && std::ranges::count(names, tokens[i - 1].text) > 0 &&
        (tokens[i - 2].kind == Token::Kind::symbol || tokens[i - 2].text == "return"));
    if (in_argument.back()) result.push_back({.text = "(0,", .position = token.position});
  }
  return result;
}

}  // namespace

ShaderText prepared(const ShaderText& text) {
  if (text.parts.empty()) throw Error("expected some source, found no part");
  std::vector<ShaderSource> parts = text.parts;
  parts.push_back({"the preamble", text.preamble});
  const auto preamble = static_cast<int>(text.parts.size());
  Expander expander(text.stage);
  Tokens tokens;
  try {
    expander.read(text.preamble, {1, preamble});
    for (int i = 0; i < preamble; ++i) {
      check_part(parts[i]);
      expander.read(parts[i].text, {parts[i].first_line, i});
    }
    tokens = expander.finish();
    check_depth(tokens);
  } catch (const glsl::SourceError& error) {
    glsl::refuse("{}:{}: {}", parts.at(error.position.source).name, error.position.line,
                 error.what());
  }

  std::vector<int> lines;
  for (ShaderSource& part : parts) {
    part.text.clear();
    lines.push_back(part.first_line);
  }
  for (const Token& token : kept_from_folding(tokens)) {
    const auto [line, source] = token.position;
    const int behind = std::max(line - lines[source], 0);
    lines[source] += behind;
    parts[source].text.append(behind, '\n').append(token.text).append(" ");
    glsl::limits::source_bytes.check(parts[source].text.size());
  }
  ShaderText result{text.stage, std::move(parts.back().text), {}};
  result.parts.assign(parts.begin(), parts.end() - 1);
  return result;
}

}  // namespace touchstone::compiler
