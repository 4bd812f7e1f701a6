// The driver's name, versions and extensions, and the hints, which change nothing.
#include <map>

#include "gl/assembly/programs.hpp"
#include "gl/context/chapter.hpp"
#include "gl/context/debug.hpp"
#include "gl/entry/tables.hpp"

namespace touchstone::gl {
namespace {

// No string names the release or the processor, since a program may draw it.
struct Version {
  int major;
  int minor;
  const char* text;
  const char* shading_language;
};

constexpr std::array<Version, 3> versions{{
    {3, 3, "3.3 (Compatibility Profile) Touchstone", "3.30"},
    {3, 3, "3.3 (Core Profile) Touchstone", "3.30"},
    {3, 0, "OpenGL ES 3.0 Touchstone", "OpenGL ES GLSL ES 3.00"},
}};

const Version& version(const Context& c) { return versions[static_cast<int>(c.api)]; }

struct ExtensionNames {
  explicit ExtensionNames(Context& c) {
    for (const Extension& extension : extensions()) {
      if ((extension.apis >> static_cast<int>(c.api) & 1) == 0) continue;
      each.push_back(extension.name);
      joined.append(extension.name).push_back(' ');
    }
  }

  std::vector<const char*> each;
  std::string joined;
};

const char* string_of(Context& c, GLenum name) {
  if (name == GL_PROGRAM_ERROR_STRING_ARB && c.is_legacy()) return assembly::last_error(c);
  if (is_one_of(name, GL_VENDOR, GL_RENDERER)) return "Touchstone";
  if (name == GL_VERSION) return version(c).text;
  if (name == GL_SHADING_LANGUAGE_VERSION) return version(c).shading_language;
  require_enum(name == GL_EXTENSIONS && c.api != Api::core, name);
  return c.state<ExtensionNames>().joined.c_str();
}

struct Hints {
  std::map<GLenum, GLenum> modes{{GL_PERSPECTIVE_CORRECTION_HINT, GL_DONT_CARE},
                                 {GL_POINT_SMOOTH_HINT, GL_DONT_CARE},
                                 {GL_LINE_SMOOTH_HINT, GL_DONT_CARE},
                                 {GL_POLYGON_SMOOTH_HINT, GL_DONT_CARE},
                                 {GL_FOG_HINT, GL_DONT_CARE},
                                 {GL_GENERATE_MIPMAP_HINT, GL_DONT_CARE},
                                 {GL_TEXTURE_COMPRESSION_HINT, GL_DONT_CARE},
                                 {GL_FRAGMENT_SHADER_DERIVATIVE_HINT, GL_DONT_CARE}};
};

template <GLenum name>
constexpr ValueRow hint{name, [](Context& c) { return Values(c.state<Hints>().modes.at(name)); }};

Values context_flags(Context& c) {
  const auto [debug, forward_compatible] = c.state<ContextFlags>();
  return (debug ? GL_CONTEXT_FLAG_DEBUG_BIT : 0) |
         (forward_compatible ? GL_CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT : 0);
}

Values profile_mask(Context& c) {
  return c.is_legacy() ? GL_CONTEXT_COMPATIBILITY_PROFILE_BIT : GL_CONTEXT_CORE_PROFILE_BIT;
}

const Chapter strings_chapter{{
    .values = {{GL_MAJOR_VERSION, [](Context& c) { return Values(version(c).major); }},
               {GL_MINOR_VERSION, [](Context& c) { return Values(version(c).minor); }},
               {GL_NUM_EXTENSIONS,
                [](Context& c) { return Values(c.state<ExtensionNames>().each.size()); }},
               {GL_CONTEXT_FLAGS, context_flags},
               {GL_CONTEXT_PROFILE_MASK, profile_mask},
               hint<GL_PERSPECTIVE_CORRECTION_HINT>,
               hint<GL_POINT_SMOOTH_HINT>,
               hint<GL_LINE_SMOOTH_HINT>,
               hint<GL_POLYGON_SMOOTH_HINT>,
               hint<GL_FOG_HINT>,
               hint<GL_GENERATE_MIPMAP_HINT>,
               hint<GL_TEXTURE_COMPRESSION_HINT>,
               hint<GL_FRAGMENT_SHADER_DERIVATIVE_HINT>},
    .groups = {saved<Hints>(GL_HINT_BIT)},
}};

}  // namespace

const GLubyte* glGetString(Context& c, GLenum name) {
  return reinterpret_cast<const GLubyte*>(string_of(c, name));
}

const GLubyte* glGetStringi(Context& c, GLenum name, GLuint index) {
  require_enum(name == GL_EXTENSIONS, name);
  const std::vector<const char*>& names = c.state<ExtensionNames>().each;
  require(index < names.size(), GL_INVALID_VALUE, "the index is past the extensions");
  return reinterpret_cast<const GLubyte*>(names[index]);
}

void glHint(Context& c, GLenum target, GLenum mode) {
  std::map<GLenum, GLenum>& modes = c.state<Hints>().modes;
  require_enum(modes.contains(target) && c.has_enum(target), target);
  require_enum(is_one_of(mode, GL_DONT_CARE, GL_FASTEST, GL_NICEST), mode);
  modes[target] = mode;
}

}  // namespace touchstone::gl
