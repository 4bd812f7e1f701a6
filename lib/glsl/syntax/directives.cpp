#include "glsl/syntax/directives.hpp"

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

constexpr auto extensions = std::to_array<NamedExtension>({
    {"GL_ARB_texture_rectangle", Extension::texture_rectangle, false},
    {"GL_ARB_draw_buffers", Extension::draw_buffers, false},
    {"GL_ARB_shader_texture_lod", Extension::shader_texture_lod, false},
    {"GL_EXT_texture_array", Extension::texture_array, false},
    {"GL_ARB_texture_multisample", Extension::texture_multisample, false},
    {"GL_ARB_draw_instanced", Extension::draw_instanced, false},
    {"GL_ARB_uniform_buffer_object", Extension::uniform_buffer_object, false},
    {"GL_ARB_explicit_attrib_location", Extension::explicit_attrib_location, false},
    {"GL_ARB_fragment_coord_conventions", Extension::fragment_coord_conventions, false},
    {"GL_ARB_shader_bit_encoding", Extension::shader_bit_encoding, false},
    {"GL_ARB_shading_language_packing", Extension::shading_language_packing, false},
    {"GL_ARB_compatibility", Extension::compatibility, false},
    {"GL_EXT_draw_buffers", Extension::draw_buffers, true},
    {"GL_EXT_shader_texture_lod", Extension::shader_texture_lod, true},
    {"GL_OES_standard_derivatives", Extension::standard_derivatives, true},
    {"GL_OES_texture_3D", Extension::texture_3d, true},
    {"GL_APPLE_clip_distance", Extension::clip_distance, true},
    {"GL_EXT_frag_depth", Extension::frag_depth, true},
    {"GL_EXT_shadow_samplers", Extension::shadow_samplers, true},
});

constexpr auto versions =
    std::to_array<Version>({{110}, {120}, {130}, {140}, {150}, {330}, {100, true}, {300, true}});

}  // namespace

Directives::Directives(const CompileOptions& options)
    : language{.stage = options.stage, .privileged = options.privileged}, options_(options) {
  set_version(options.es ? Version{100, true} : Version{110}, false);
}

void Directives::set_version(Version version, bool compatibility) {
  language.version = version;
  strict_ = version.es;
  const auto define_if = [&](bool defined, std::string_view name) {
    defined ? macros_.define(name, 1) : macros_.undefine(name);
  };
  macros_.define("__VERSION__", version.number);
  define_if(version.es, "GL_ES");
  define_if(version.has({130, 100}), "GL_FRAGMENT_PRECISION_HIGH");
  for (const NamedExtension& one : extensions)
    define_if(one.es == version.es && options_.offers(one.name), one.name);
  define_if(version.has({150, never}) && !compatibility, "GL_core_profile");
  define_if(compatibility, "GL_compatibility_profile");
  language.extensions[static_cast<std::size_t>(Extension::compatibility)] =
      compatibility || (version == Version{140} && options_.offers("GL_ARB_compatibility"));
  // This one is older than #extension, and programs use it without asking.
  language.extensions[static_cast<std::size_t>(Extension::texture_rectangle)] = !version.es;
}

void Directives::directive(Line line) {
  const std::string_view name = line[1].text;
  const Line rest = line.subspan(2);
  if (name == "version") return read_version(rest);
  if (name == "extension") return extension(rest);
  if (name == "line") return renumber(line[0].position, rest);
  if (name != "pragma") refuse("expected a directive, found `#{}`", name);
  const auto words = {"STDGL", "invariant", "(", "all", ")"};
  if (!std::ranges::equal(rest, words, {}, &Token::text)) return;
  if (language.stage == ShaderStage::fragment && language.version == Version{300, true}) {
    refuse("the outputs of a fragment shader cannot all be invariant");
  }
  language.all_invariant = true;
}

void Directives::read_version(Line rest) {
  if (!is_first_line_) refuse("#version must come first");
  if (rest.empty() || rest[0].kind != Token::Kind::number) refuse("expected a version's number");
  const auto number = static_cast<int>(read_number(rest[0].text).bits);
  const std::string_view profile = rest.size() > 1 ? rest[1].text : "";
  const bool compatibility = profile == "compatibility" && options_.offers("GL_ARB_compatibility");
  const bool has_profile = number >= 150 && (profile == "es" || profile == "core" || compatibility);
  expect_end(rest.subspan(has_profile ? 2 : 1));
  const Version version{number, profile == "es" || number == 100};
  if (std::ranges::count(versions, version) == 0 || (options_.es && !version.es)) {
    refuse("GLSL {}{} is not supported in this context", version.es ? "ES " : "", rest[0].text);
  }
  set_version(version, compatibility);
}

// It may come anywhere, as real programs need, and then holds for the whole shader.
void Directives::extension(Line rest) {
  if (rest.size() != 3 || rest[1].text != ":") refuse("expected `#extension NAME : BEHAVIOR`");
  const std::string_view name = rest[0].text;
  const std::string_view behavior = rest[2].text;
  const bool asks = behavior == "require" || behavior == "enable";
  if (behavior != "warn" && behavior != "disable" && (!asks || name == "all")) {
    refuse("the behavior `{}` does not suit `{}`", behavior, name);
  }
  bool known = false;
  for (const NamedExtension& one : extensions) {
    if (one.es != language.version.es || (one.name != name && name != "all") ||
        !options_.offers(one.name)) {
      continue;
    }
    known = true;
    if (behavior == "disable" && !output_.empty()) continue;
    language.extensions[static_cast<std::size_t>(one.extension)] = behavior != "disable";
  }
  if (!known && behavior == "require") refuse("the extension `{}` is not supported", name);
}

void Directives::renumber(Position position, Line rest) {
  const auto number = [&] { return static_cast<int>(evaluate(rest, true) & 0xfffffff); };
  const Tokens expanded = macros_.expanded(rest);
  rest = expanded;
  // Before GLSL 330, the number is that of the directive's own line.
  const int own_line = number() - (language.version.has({330, 100}) ? 1 : 0);
  shift_.line += own_line - position.line;
  if (!rest.empty()) shift_.source = number();
  expect_end(rest);
}

}  // namespace touchstone::glsl
