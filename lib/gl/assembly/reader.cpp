#include "gl/assembly/reader.hpp"

#include <algorithm>
#include <charconv>

#include "gl/assembly/translation.hpp"
#include "gl/fixed/transforms.hpp"
#include "glsl/refuse.hpp"

namespace touchstone::gl::assembly {
namespace {

namespace capacity = glsl::capacity;

template <typename Number>
bool parses(std::string_view text, Number& value) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size();
}

}  // namespace

const glsl::Token& Reader::peek(std::size_t ahead) const {
  return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
}

std::string_view Reader::take() {
  const std::string_view text = peek().text;
  ++next_;
  return text;
}

bool Reader::accept(std::string_view text) {
  if (peek().text != text) return false;
  ++next_;
  return true;
}

void Reader::expect(std::string_view text) {
  if (!accept(text)) expected(fmt::format("`{}`", text));
}

void Reader::expected(std::string_view what) const {
  glsl::refuse("expected {}, found {}", what, peek().described());
}

int Reader::integer(int count) {
  int value = 0;
  if (!parses(peek().text, value) || value >= count)
    expected(fmt::format("an integer under {}", count));
  take();
  return value;
}

/// Takes a dot and `name`, if they come next.
bool Reader::member(std::string_view name) {
  return peek(1).text == name && accept(".") && accept(name);
}

std::string_view Reader::one_of(std::initializer_list<std::string_view> names) {
  expect(".");
  if (std::ranges::count(names, peek().text) == 0) expected("a binding");
  return take();
}

std::pair<int, int> Reader::range(int count, bool may_span) {
  expect("[");
  const int first = integer(count);
  const int last = may_span && accept(":") ? integer(count) : first;
  if (last < first) glsl::refuse("the range runs backward");
  expect("]");
  return {first, last};
}

int Reader::index(int count) { return range(count, false).first; }

int Reader::optional_index(int count) { return peek().text == "[" ? index(count) : 0; }

std::string Reader::face() {
  if (member("back")) return "Back";
  member("front");
  return "Front";
}

std::string Reader::number() {
  const bool negative = !accept("+") && accept("-");
  double value = 0;
  if (peek().kind != glsl::Token::Kind::number || !parses(peek().text, value)) expected("a number");
  take();
  return fmt::format("{:.17e}", negative ? -value : value);
}

std::string Reader::constant() {
  if (!accept("{")) return fmt::format("vec4({})", number());
  std::array<std::string, 4> parts{number(), "0", "0", "1"};
  for (std::size_t i = 1; i < 4 && accept(","); ++i) parts[i] = number();
  expect("}");
  return fmt::format("vec4({}, {}, {}, {})", parts[0], parts[1], parts[2], parts[3]);
}

std::string Reader::attribute() {
  std::string text;
  if (member("position")) {
    text = is_vertex_ ? "gl_Vertex" : "gl_FragCoord";
  } else if (member("color")) {
    text = !member("primary") && member("secondary") ? "gl_SecondaryColor" : "gl_Color";
  } else if (member("fogcoord")) {
    text = is_vertex_ ? "vec4(gl_FogCoord, 0, 0, 1)" : "vec4(gl_FogFragCoord, 0, 0, 1)";
  } else if (member("texcoord")) {
    const int unit = optional_index(capacity::texture_units);
    text =
        is_vertex_ ? fmt::format("gl_MultiTexCoord{}", unit) : fmt::format("gl_TexCoord[{}]", unit);
  } else if (!is_vertex_) {
    expected("an attribute");
  } else if (one_of({"normal", "attrib"}) == "normal") {
    text = "vec4(gl_Normal, 1)";
  } else {
    text = fmt::format("gl__attribute_{}", index(capacity::vertex_attributes));
    declarations_.insert(fmt::format("in vec4 {};\n", text));
  }
  attributes_.insert(text);
  return text;
}

std::string Reader::result() {
  std::string output;
  std::string_view taken;  // Of the variable.
  if (!is_vertex_) {
    const bool depth = one_of({"color", "depth"}) == "depth";
    output = depth ? "gl_FragDepth" : "gl_FragColor";
    if (!depth && has_draw_buffers_)
      output = fmt::format("gl_FragData[{}]", optional_index(capacity::draw_buffers));
    taken = depth ? ".z" : "";
  } else if (member("color")) {
    output = "gl_" + face();
    output += !member("primary") && member("secondary") ? "SecondaryColor" : "Color";
  } else if (member("texcoord")) {
    output = fmt::format("gl_TexCoord[{}]", optional_index(capacity::texture_units));
  } else {
    const std::string_view name = one_of({"position", "fogcoord", "pointsize"});
    output = name == "position"   ? "gl_Position"
             : name == "fogcoord" ? "gl_FogFragCoord"
                                  : "gl_PointSize";
    taken = name == "position" ? "" : ".x";
  }
  std::string variable = "result_" + output;
  std::erase_if(variable, [](char c) { return c == '[' || c == ']'; });
  declarations_.insert(fmt::format("vec4 {} = vec4(0, 0, 0, 1);\n", variable));
  ending_.insert(fmt::format("{} = {}{};\n", output, variable, taken));
  return variable;
}

std::string Reader::light() {
  const std::string light = fmt::format("gl_LightSource[{}]", index(capacity::lights));
  if (member("attenuation")) {
    return fmt::format(
        "vec4({0}.constantAttenuation, {0}.linearAttenuation, {0}.quadraticAttenuation, "
        "{0}.spotExponent)",
        light);
  }
  if (member("half")) return light + ".halfVector";
  if (!member("spot"))
    return fmt::format("{}.{}", light, one_of({"ambient", "diffuse", "specular", "position"}));
  one_of({"direction"});
  return fmt::format("vec4({0}.spotDirection, {0}.spotCosCutoff)", light);
}

std::string Reader::state() {
  if (member("material")) {
    const std::string material = fmt::format("gl_{}Material", face());
    if (member("shininess")) return fmt::format("vec4({}.shininess, 0, 0, 1)", material);
    return fmt::format("{}.{}", material, one_of({"ambient", "diffuse", "specular", "emission"}));
  }
  if (member("light")) return light();
  if (member("lightmodel")) {
    if (member("ambient")) return "gl_LightModel.ambient";
    const std::string side = face();
    one_of({"scenecolor"});
    return fmt::format("gl_{}LightModelProduct.sceneColor", side);
  }
  if (member("lightprod")) {
    const int light = index(capacity::lights);
    const std::string side = face();
    return fmt::format("vec4(gl_{0}LightProduct[{1}].{2}.rgb, gl_{0}Material.{2}.a)", side, light,
                       one_of({"ambient", "diffuse", "specular"}));
  }
  if (member("fog")) {
    return one_of({"color", "params"}) == "color"
               ? "gl_Fog.color"
               : "vec4(gl_Fog.density, gl_Fog.start, gl_Fog.end, gl_Fog.scale)";
  }
  const std::string_view kind =
      is_vertex_ ? one_of({"texgen", "clip", "point"}) : one_of({"texenv", "depth"});
  if (kind == "point") {
    return one_of({"size", "attenuation"}) == "size"
               ? "vec4(gl_Point.size, gl_Point.sizeMin, gl_Point.sizeMax, "
                 "gl_Point.fadeThresholdSize)"
               : "vec4(gl_Point.distanceConstantAttenuation, gl_Point.distanceLinearAttenuation, "
                 "gl_Point.distanceQuadraticAttenuation, 1)";
  }
  const int number = kind == "clip"    ? index(capacity::clip_planes)
                     : kind == "depth" ? 0
                                       : optional_index(capacity::texture_units);
  if (kind == "texgen") {
    const std::string_view space = one_of({"eye", "object"}) == "eye" ? "Eye" : "Object";
    return fmt::format("gl_{}Plane{:c}[{}]", space, one_of({"s", "t", "r", "q"})[0] - 'a' + 'A',
                       number);
  }
  one_of({kind == "clip" ? "plane" : kind == "depth" ? "range" : "color"});
  if (kind == "depth") return "vec4(gl_DepthRange.near, gl_DepthRange.far, gl_DepthRange.diff, 1)";
  return fmt::format("gl_{}[{}]", kind == "clip" ? "ClipPlane" : "TextureEnvColor", number);
}

// A row of a matrix is a column of its transpose.
std::vector<std::string> Reader::matrix_rows(bool in_array) {
  const std::string_view which = one_of({"modelview", "projection", "mvp", "texture", "program"});
  std::string name = which == "mvp"          ? "gl_ModelViewProjection"
                     : which == "projection" ? "gl_Projection"
                                             : "gl_ModelView";
  std::string element;
  if (which == "modelview") optional_index(1);
  if (which == "texture" || which == "program") {
    name = which == "texture" ? "gl_Texture" : "gl__Program";
    element = fmt::format("[{}]", which == "texture" ? optional_index(capacity::texture_units)
                                                     : index(program_matrices));
  }
  name += member("inverse")     ? "MatrixInverseTranspose"
          : member("invtrans")  ? "MatrixInverse"
          : member("transpose") ? "Matrix"
                                : "MatrixTranspose";
  if (which == "program")
    declarations_.insert(fmt::format("uniform mat4 {}[{}];\n", name, program_matrices));
  const bool has_rows = member("row");
  if (!has_rows && !in_array) expected("a row");
  const auto [first, last] = has_rows ? range(4, in_array) : std::pair(0, 3);
  std::vector<std::string> rows;
  for (int row = first; row <= last; ++row)
    rows.push_back(fmt::format("{}{}[{}]", name, element, row));
  return rows;
}

std::vector<std::string> Reader::parameters(bool in_array) {
  if (accept("state")) return member("matrix") ? matrix_rows(in_array) : std::vector{state()};
  if (!accept("program")) return {constant()};
  const std::string_view kind = one_of({"env", "local"});
  const auto [first, last] = range(max_numbered_parameters, in_array);
  std::vector<std::string> all;
  for (int i = first; i <= last; ++i) {
    all.push_back(fmt::format("gl__{}_{}{}", kind, is_vertex_ ? 'v' : 'f', i));
    declarations_.insert(fmt::format("uniform vec4 {};\n", all.back()));
  }
  return all;
}

}  // namespace touchstone::gl::assembly
