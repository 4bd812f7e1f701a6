#include "gl/assembly/translation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "gl/assembly/reader.hpp"
#include "gl/fixed/fragment_shader.hpp"
#include "glsl/refuse.hpp"

namespace touchstone::gl::assembly {
namespace {

using glsl::refuse;
using program::Limit;

struct Opcode {
  std::string_view name;
  std::string_view stages;
  /// v for a vector, s for a scalar, w for the extended swizzle, t for a texture.
  std::string_view operands;
  std::string_view
      value;  ///< Of the operands a, b and c. For a texture: what follows its function's shape.
};

constexpr auto opcodes = std::to_array<Opcode>({
    {"ABS", "vf", "v", "abs(a)"},
    {"ADD", "vf", "vv", "a + b"},
    {"ARL", "v", "s", "floor(a)"},
    {"CMP", "f", "vvv", "mix(c, b, lessThan(a, vec4(0)))"},
    {"COS", "f", "s", "cos(a)"},
    {"DP3", "vf", "vv", "dot(a.xyz, b.xyz)"},
    {"DP4", "vf", "vv", "dot(a, b)"},
    {"DPH", "vf", "vv", "dot(a.xyz, b.xyz) + b.w"},
    {"DST", "vf", "vv", "1, a.y * b.y, a.z, b.w"},
    {"EX2", "vf", "s", "exp2(a)"},
    {"EXP", "v", "s", "exp2(floor(a.x)), fract(a.x), exp2(a.x), 1"},
    {"FLR", "vf", "v", "floor(a)"},
    {"FRC", "vf", "v", "fract(a)"},
    {"KIL", "f", "v", ""},
    {"LG2", "vf", "s", "log2(a)"},
    {"LIT", "vf", "v",
     "1, max(a.x, 0.0), a.x > 0.0 ? power(max(a.y, 0.0), clamp(a.w, -128.0, 128.0)) : 0.0, 1"},
    {"LOG", "v", "s",
     "floor(log2(abs(a.x))), abs(a.x) / exp2(floor(log2(abs(a.x)))), log2(abs(a.x)), 1"},
    {"LRP", "f", "vvv", "mix(c, b, a)"},
    {"MAD", "vf", "vvv", "a * b + c"},
    {"MAX", "vf", "vv", "max(a, b)"},
    {"MIN", "vf", "vv", "min(a, b)"},
    {"MOV", "vf", "v", "a"},
    {"MUL", "vf", "vv", "a * b"},
    {"POW", "vf", "ss", "power(a.x, b.x)"},
    {"RCP", "vf", "s", "1.0 / a"},
    {"RSQ", "vf", "s", "inversesqrt(abs(a))"},
    {"SCS", "f", "s", "cos(a.x), sin(a.x), 0, 0"},
    {"SGE", "vf", "vv", "greaterThanEqual(a, b)"},
    {"SIN", "f", "s", "sin(a)"},
    {"SLT", "vf", "vv", "lessThan(a, b)"},
    {"SUB", "vf", "vv", "a - b"},
    {"SWZ", "vf", "w", "a"},
    {"TEX", "f", "vt", "a.{}"},
    {"TXB", "f", "vt", "a.{}, a.w"},
    {"TXP", "f", "vt", "a.{} / a.w"},
    {"XPD", "vf", "vv", "cross(a.xyz, b.xyz), 0"},
});

struct Target {
  std::string_view name;
  std::string_view shape;  ///< As in sampler2DRect.
  std::string_view coordinates;
};

constexpr auto targets = std::to_array<Target>({{"1D", "1D", "x"},
                                                {"2D", "2D", "xy"},
                                                {"3D", "3D", "xyz"},
                                                {"CUBE", "Cube", "xyz"},
                                                {"RECT", "2DRect", "xy"}});

struct Symbol {
  enum class Kind : std::uint8_t { input, array, temporary, address, output };

  Kind kind;
  std::vector<std::string> values;  ///< One, unless it is an array.
};

class Translator : public Reader {
 public:
  using Reader::Reader;

  Translation run() {
    while (accept("OPTION")) option();
    while (peek().text != "END") {
      if (!declaration()) instruction();
      expect(";");
    }
    if (invariant_ && ending_.contains("gl_Position = result_gl_Position;\n")) {
      refuse("a program whose position is invariant cannot write it");
    }
    if (invariant_)
      body_ += "gl_Position = ftransform();\ngl_ClipVertex = gl_ModelViewMatrix * gl_Vertex;\n";
    if (!invariant_ && is_vertex_) body_ += "gl_Position = vec4(0, 0, 0, 1);\n";
    if (!coordinate_layout_.empty())
      declarations_.insert(
          fmt::format("layout({}) in vec4 gl_FragCoord;\n", fmt::join(coordinate_layout_, ", ")));
    if (has_draw_buffers_)
      declarations_.insert("\n#define gl_FragColor gl_FragData[0]\n");  // For fog.
    made_.attributes = static_cast<int>(attributes_.size());
    made_.text = fmt::format(
        "{}float power(float x, float y) {{ return y == 0.0 ? 1.0 : pow(x, y); }}\n"
        "void main() {{\nvec4 a, b, c;\n{}{}{}}}\n",
        fmt::join(declarations_, ""), body_, fmt::join(ending_, ""),
        fog_ != 0 ? fog_text(fog_, true) : "");
    return std::move(made_);
  }

 private:
  void option() {
    const auto choose = [](auto& known, auto given) {
      if (known && known != given) refuse("two options conflict");
      known = given;
    };
    if (is_vertex_ && accept("ARB_position_invariant")) {
      invariant_ = true;
    } else if (!is_vertex_ && accept("ARB_draw_buffers")) {
      has_draw_buffers_ = true;
    } else if (!is_vertex_ && (peek().text == "ARB_fragment_coord_origin_upper_left" ||
                               peek().text == "ARB_fragment_coord_pixel_center_integer")) {
      coordinate_layout_.insert(take().substr(std::string_view("ARB_fragment_coord_").size()));
    } else if (!is_vertex_ && (peek().text == "ARB_precision_hint_fastest" ||
                               peek().text == "ARB_precision_hint_nicest")) {
      choose(hint_, std::optional(take()));
    } else {
      const GLenum mode = is_vertex_                 ? 0
                          : accept("ARB_fog_linear") ? GL_LINEAR
                          : accept("ARB_fog_exp")    ? GL_EXP
                          : accept("ARB_fog_exp2")   ? GL_EXP2
                                                     : 0;
      if (mode == 0) expected("an option that is supported");
      choose(fog_, mode);
    }
    expect(";");
  }

  [[nodiscard]] const Opcode* opcode(std::string_view name) const {
    if (!is_vertex_ && name.ends_with("_SAT")) name.remove_suffix(4);
    const auto found = std::ranges::find(opcodes, name, &Opcode::name);
    return found != opcodes.end() && found->stages.find(is_vertex_ ? 'v' : 'f') != std::string::npos
               ? &*found
               : nullptr;
  }

  [[nodiscard]] std::string_view stage_word() const { return is_vertex_ ? "vertex" : "fragment"; }

  std::string_view new_name() {
    const std::string_view name = peek().text;
    constexpr std::array reserved{"ALIAS", "ATTRIB", "END",     "OPTION", "OUTPUT",
                                  "PARAM", "TEMP",   "program", "result", "state"};
    if (peek().kind != glsl::Token::Kind::name || symbols_.contains(name) ||
        opcode(name) != nullptr || std::ranges::count(reserved, name) > 0 || name == stage_word() ||
        name == (is_vertex_ ? "ADDRESS" : "texture")) {
      expected("a new name");
    }
    return take();
  }

  const Symbol& symbol() {
    if (!symbols_.contains(peek().text)) expected("a name that is declared");
    return symbols_.at(take());
  }

  /// Returns whether there was one.
  bool declaration() {
    const bool temporary = accept("TEMP");
    if (temporary || (is_vertex_ && accept("ADDRESS"))) {
      do {
        const std::string variable = fmt::format("r{}", symbols_.size());
        symbols_[new_name()] = {temporary ? Symbol::Kind::temporary : Symbol::Kind::address,
                                {variable}};
        declarations_.insert(fmt::format("vec4 {};\n", variable));
        Limit{max_temporaries, "temporaries"}.check(made_.temporaries += temporary ? 1 : 0);
        Limit{1, "address registers"}.check(made_.address_registers += temporary ? 0 : 1);
      } while (accept(","));
      return true;
    }
    const std::string_view word = peek().text;
    if (!accept("ATTRIB") && !accept("OUTPUT") && !accept("ALIAS") && !accept("PARAM"))
      return false;
    const std::string_view name = new_name();
    Symbol made{Symbol::Kind::input, {}};
    if (word == "PARAM" && accept("[")) {
      made = array();
    } else {
      expect("=");
      if (word == "ATTRIB" || word == "OUTPUT") expect(word == "OUTPUT" ? "result" : stage_word());
      if (word == "ATTRIB") made.values = {attribute()};
      if (word == "OUTPUT") made = {Symbol::Kind::output, {result()}};
      if (word == "ALIAS") made = symbol();
      if (word == "PARAM") made.values = parameters(false);
    }
    if (word == "PARAM")
      Limit{max_parameters, "parameters"}.check(made_.parameters +=
                                                static_cast<int>(made.values.size()));
    Limit{4 * max_parameters, "names"}.check(symbols_.size());
    symbols_[name] = std::move(made);
    return true;
  }

  Symbol array() {
    const int length = peek().text == "]" ? -1 : integer(max_parameters + 1);
    for (const char* const text : {"]", "=", "{"}) expect(text);
    Symbol made{Symbol::Kind::array, {}};
    do {
      for (std::string& value : parameters(true)) made.values.push_back(std::move(value));
      Limit{max_parameters, "parameters"}.check(made.values.size());
    } while (accept(","));
    if (length >= 0 && length != std::ssize(made.values)) refuse("the array has another length");
    expect("}");
    return made;
  }

  std::string element(const Symbol& array) {
    expect("[");
    if (peek().kind == glsl::Token::Kind::number) {
      const int index = integer(static_cast<int>(array.values.size()));
      expect("]");
      return array.values[index];
    }
    const Symbol& address = symbol();
    if (address.kind != Symbol::Kind::address)
      refuse("an index must be a number or an address register");
    expect(".");
    expect("x");
    const int offset = accept("+")   ? integer(max_parameters)
                       : accept("-") ? -integer(max_parameters + 1)
                                     : 0;
    expect("]");
    const auto [named, is_new] = arrays_.emplace(&array, fmt::format("array{}", arrays_.size()));
    if (is_new)
      body_ +=
          fmt::format("vec4 {}[] = vec4[]({});\n", named->second, fmt::join(array.values, ", "));
    return fmt::format("{}[int({}.x) + {}]", named->second, address.values[0], offset);
  }

  std::string source_register() {
    if (accept(stage_word())) return attribute();
    if (peek().kind != glsl::Token::Kind::name || peek().text == "state" ||
        peek().text == "program") {
      return parameters(false)[0];
    }
    const Symbol& found = symbol();
    if (found.kind == Symbol::Kind::array) return element(found);
    if (found.kind == Symbol::Kind::output || found.kind == Symbol::Kind::address)
      refuse("this cannot be read");
    return found.values[0];
  }

  /// As xyzw.
  std::string components() {
    std::string letters(peek().text);
    const std::string_view set =
        !is_vertex_ && letters.find_first_of("rgba") == 0 ? "rgba" : "xyzw";
    if (letters.empty() || letters.find_first_not_of(set) != std::string::npos)
      expected("components");
    for (char& letter : letters) letter = "xyzw"[set.find(letter)];
    take();
    return letters;
  }

  std::string source(bool scalar) {
    const bool negative = !accept("+") && accept("-");
    const std::string whole = source_register();
    const std::string swizzle = accept(".") ? components() : "xyzw";
    if (swizzle.size() != 1 && (scalar || swizzle.size() != 4))
      refuse("the swizzle has the wrong length");
    return fmt::format("{}vec4({}.{})", negative ? "-" : "", whole, swizzle);
  }

  std::string extended_swizzle() {
    const std::string whole = source_register();
    std::array<std::string, 4> parts;
    for (std::string& part : parts) {
      expect(",");
      part = !accept("+") && accept("-") ? "-" : "";
      if (peek().text.size() != 1) expected("one component");
      part += peek().kind == glsl::Token::Kind::number ? std::to_string(integer(2))
                                                       : whole + '.' + components();
    }
    return fmt::format("vec4({})", fmt::join(parts, ", "));
  }

  std::string look_up(const Opcode& how) {
    expect("texture");
    int unit = 0;
    if (accept("[")) {
      unit = integer(glsl::capacity::stage_samplers);
      expect("]");
    }
    expect(",");
    const auto target = std::ranges::find(targets, peek().text, &Target::name);
    if (target == targets.end()) expected("a texture's target");
    const std::string name = fmt::format("unit_{}", unit);
    const bool is_new =
        declarations_.insert(fmt::format("uniform sampler{} {};\n", target->shape, name)).second;
    if (made_.sampler_units.emplace(name, unit).second != is_new)
      refuse("the unit has two targets");
    take();
    ++made_.texture_instructions;
    const std::string_view arguments =
        target->name == "RECT" && how.name == "TXB" ? "a.{}" : how.value;
    return fmt::format("texture({}, {})", name,
                       fmt::format(fmt::runtime(arguments), target->coordinates));
  }

  /// A variable, and the components that are written.
  std::pair<std::string, std::string> destination(bool is_address) {
    const Symbol found = accept("result") ? Symbol{Symbol::Kind::output, {result()}} : symbol();
    const std::string mask = accept(".") ? components() : "xyzw";
    const auto out_of_order = [](char a, char b) {
      return std::string_view("xyzw").find(a) >= std::string_view("xyzw").find(b);
    };
    if (found.kind <= Symbol::Kind::array || (found.kind == Symbol::Kind::address) != is_address ||
        (is_address && mask != "x") ||
        std::ranges::adjacent_find(mask, out_of_order) != mask.end()) {
      refuse("this cannot be written like this");
    }
    expect(",");
    return {found.values[0], mask};
  }

  void instruction() {
    const Opcode* const how = opcode(peek().text);
    if (how == nullptr || peek().text == "KIL_SAT") expected("an instruction");
    Limit{max_instructions, "instructions"}.check(++made_.instructions);
    const bool saturates = take() != how->name;
    if (how->name == "KIL") {
      body_ += fmt::format("if (any(lessThan({}, vec4(0)))) discard;\n", source(false));
      ++made_.texture_instructions;
      return;
    }
    const auto [variable, mask] = destination(how->name == "ARL");
    std::string value = fmt::format("vec4({})", how->value);
    for (std::size_t i = 0; i < how->operands.size(); ++i) {
      const char kind = how->operands[i];
      if (i > 0) expect(",");
      if (kind == 't') {
        value = look_up(*how);
      } else {
        body_ += fmt::format("{} = {};\n", "abc"[i],
                             kind == 'w' ? extended_swizzle() : source(kind == 's'));
      }
    }
    if (saturates) value = fmt::format("clamp({}, 0.0, 1.0)", value);
    body_ += fmt::format("{0}.{1} = {2}.{1};\n", variable, mask, value);
  }

  Translation made_;
  std::map<std::string_view, Symbol> symbols_;
  std::map<const Symbol*, std::string> arrays_;  ///< Those that have a computed index.
  std::string body_;
  bool invariant_ = false;
  std::optional<std::string_view> hint_;
  std::set<std::string_view> coordinate_layout_;
  GLenum fog_ = 0;
};

}  // namespace

Translation translate(ShaderStage stage, std::string source) {
  const bool is_vertex = stage == ShaderStage::vertex;
  const std::string_view header = is_vertex ? "!!ARBvp1.0" : "!!ARBfp1.0";
  if (!source.starts_with(header)) throw SyntaxError{0, fmt::format("expected {}", header)};
  // GLSL's tokens serve, once comments are blank and a range's dots are a colon. Offsets stay.
  bool in_comment = false;
  for (std::size_t i = 0; i < source.size(); ++i) {
    char& c = source[i];
    in_comment = c == '#' || (in_comment && c != '\n' && c != '\r');
    if (in_comment || c == '\r' || c == '\0') c = ' ';
    if (c == '$') c = '_';
    if (c == '/') c = '?';
    if (c == '.' && source[i + 1] == '.') source.replace(i, 2, " :");
  }
  glsl::Tokens tokens = glsl::tokenize(std::string_view(source).substr(header.size()));
  tokens.push_back({std::string_view(source).substr(source.size())});
  Translator translator(is_vertex, std::move(tokens));
  try {
    return translator.run();
  } catch (const Error& error) {
    throw SyntaxError{static_cast<std::size_t>(translator.peek().text.data() - source.data()),
                      error.what()};
  }
}

}  // namespace touchstone::gl::assembly
