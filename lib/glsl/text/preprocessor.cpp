#include "glsl/text/preprocessor.hpp"

#include <algorithm>
#include <array>

#include "glsl/refuse.hpp"

namespace touchstone::glsl {
namespace {

struct NamedExtension {
  std::string_view name;
  Extension extension;
  bool es;
};

constexpr std::array<NamedExtension, 9> extensions{{
    {"GL_ARB_texture_rectangle", Extension::texture_rectangle, false},
    {"GL_ARB_draw_buffers", Extension::draw_buffers, false},
    {"GL_ARB_shader_texture_lod", Extension::shader_texture_lod, false},
    {"GL_EXT_draw_buffers", Extension::draw_buffers, true},
    {"GL_EXT_shader_texture_lod", Extension::shader_texture_lod, true},
    {"GL_OES_standard_derivatives", Extension::standard_derivatives, true},
    {"GL_OES_texture_3D", Extension::texture_3d, true},
    {"GL_EXT_frag_depth", Extension::frag_depth, true},
    {"GL_EXT_shadow_samplers", Extension::shadow_samplers, true},
}};

constexpr std::array<Version, 5> versions{{{110}, {120}, {130}, {100, true}, {300, true}}};

void expect_end(std::span<const Token> rest) {
  if (!rest.empty()) refuse("expected the end of the directive, found {}", rest[0].described());
}

std::string_view macro_name(std::span<const Token> rest) {
  if (rest.empty() || rest[0].kind != Token::Kind::name) refuse("expected the name of a macro");
  return rest[0].text;
}

bool is_standard(std::string_view name) {
  return name.starts_with("GL_") || name == "defined" || name == "__LINE__" || name == "__FILE__" ||
         name == "__VERSION__";
}

}  // namespace

Preprocessor::Preprocessor(std::string_view source, const CompileOptions& options)
    : language{.stage = options.stage, .privileged = options.privileged}, text_(spliced(source)) {
  Tokens tokens = tokenize(text_);
  try {
    limits::source_bytes.check(source.size());
    run(std::move(tokens), options);
  } catch (const Error& error) {
    refuse_at(waiting_.empty() ? position_ : macros_.position(), error.what());
  }
}

void Preprocessor::run(Tokens tokens, const CompileOptions& options) {
  const auto line_end = [&](Tokens::iterator start) {
    return std::find_if(start + 1, tokens.end(), [](const Token& one) { return one.starts_line; });
  };
  auto start = tokens.begin();
  language.version = options.newest_desktop > 0 ? Version{110} : Version{100, true};
  if (tokens.size() > 1 && tokens[0].text == "#" && tokens[1].text == "version" &&
      !tokens[1].starts_line) {
    position_ = start->position;
    start = line_end(start);
    read_version({tokens.begin() + 2, start}, options);
  }
  define_standard_macros();

  Tokens text;
  for (auto end = start; start != tokens.end(); start = end) {
    end = line_end(start);
    for (Token& token : std::span(start, end)) {
      token.position = {token.position.line + shift_.line, shift_.source};
    }
    position_ = start->position;
    if (start->text != "#") {
      if (active()) text.insert(text.end(), start, end);
    } else if (end - start > 1 && !conditional(start[1].text, {start + 2, end}) && active()) {
      waiting_.swap(text);
      flush();
      directive(start[1].text, {start + 2, end});
    }
  }
  if (!conditionals_.empty()) refuse("expected #endif, found the end");
  waiting_.swap(text);
  flush();
}

void Preprocessor::flush() {
  const Tokens expanded = macros_.expanded(waiting_);
  output.insert(output.end(), expanded.begin(), expanded.end());
  waiting_.clear();
}

void Preprocessor::read_version(Line line, const CompileOptions& options) {
  if (line.empty() || line[0].kind != Token::Kind::number) refuse("expected a version's number");
  const auto number = static_cast<int>(read_number(line[0].text).bits);
  const bool says_es = line.size() > 1 && line[1].text == "es" && number != 100;
  expect_end(line.subspan(says_es ? 2 : 1));
  language.version = {number, says_es || number == 100};
  if (std::ranges::count(versions, language.version) == 0 ||
      number > (language.version.es ? options.newest_es : options.newest_desktop)) {
    refuse("GLSL {}{} is not supported in this context", language.version.es ? "ES " : "",
           line[0].text);
  }
}

void Preprocessor::define_standard_macros() {
  const Version version = language.version;
  macros_.define("__VERSION__", version.number);
  if (version.es) macros_.define("GL_ES", 1);
  if (version.has({130, 100})) macros_.define("GL_FRAGMENT_PRECISION_HIGH", 1);
  for (const NamedExtension& one : extensions) {
    if (one.es == version.es) macros_.define(one.name, 1);
  }
  // This one is older than #extension, and programs use it without asking.
  language.extensions[static_cast<std::size_t>(Extension::texture_rectangle)] = !version.es;
}

bool Preprocessor::holds(std::string_view name, Line rest) {
  if (name == "ifdef" || name == "ifndef") {
    return macros_.is_defined(macro_name(rest)) == (name == "ifdef");
  }
  const Tokens expanded = macros_.expanded(rest, true);
  rest = expanded;
  const bool result = evaluate(rest, language.version.es) != 0;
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

void Preprocessor::directive(std::string_view name, Line rest) {
  if (name == "define") {
    if (is_standard(macro_name(rest))) refuse("the name `{}` is reserved", rest[0].text);
    macros_.define(rest);
  } else if (name == "undef") {
    if (is_standard(macro_name(rest)) && language.version.es) {
      refuse("the name `{}` is reserved", rest[0].text);
    }
    macros_.undefine(rest[0].text);
  } else if (name == "extension") {
    extension(rest);
  } else if (name == "line") {
    renumber(rest);
  } else if (name == "error") {
    std::string message = "#error";
    for (const Token& token : rest) message.append(token.spaced ? " " : "").append(token.text);
    throw Error(message);
  } else if (name == "version") {
    refuse("#version must come first");
  } else if (name == "pragma") {
    const auto words = {"STDGL", "invariant", "(", "all", ")"};
    language.all_invariant |= std::ranges::equal(rest, words, {}, &Token::text);
  } else {
    refuse("expected a directive, found `#{}`", name);
  }
}

// It may come anywhere, as real programs need, and then holds for the whole shader.
void Preprocessor::extension(Line rest) {
  if (rest.size() != 3 || rest[1].text != ":") refuse("expected `#extension NAME : BEHAVIOR`");
  const std::string_view name = rest[0].text;
  const std::string_view behavior = rest[2].text;
  const bool asks = behavior == "require" || behavior == "enable";
  if (behavior != "warn" && behavior != "disable" && (!asks || name == "all")) {
    refuse("the behavior `{}` does not suit `{}`", behavior, name);
  }
  bool known = false;
  for (const NamedExtension& one : extensions) {
    if (one.es != language.version.es || (one.name != name && name != "all")) continue;
    known = true;
    if (behavior == "disable" && !output.empty()) continue;
    language.extensions[static_cast<std::size_t>(one.extension)] = behavior != "disable";
  }
  if (!known && behavior == "require") refuse("the extension `{}` is not supported", name);
}

void Preprocessor::renumber(Line rest) {
  const auto number = [&] { return static_cast<int>(evaluate(rest, true) & 0xfffffff); };
  const Tokens expanded = macros_.expanded(rest);
  rest = expanded;
  // Before GLSL 330, the number is that of the directive's own line.
  const int own_line = number() - (language.version.has({330, 100}) ? 1 : 0);
  shift_.line += own_line - position_.line;
  if (!rest.empty()) shift_.source = number();
  expect_end(rest);
}

}  // namespace touchstone::glsl
