#include "faults.hpp"

#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>

#include <array>
#include <map>
#include <optional>
#include <utility>
#include <vector>

namespace touchstone::faults {
namespace {

using Floats = std::array<GLfloat, 16>;
using Box = std::array<GLint, 4>;

Box integers(GLenum name) {
  Box values{};
  glGetIntegerv(name, values.data());
  return values;
}

GLint integer(GLenum name) { return integers(name)[0]; }

Floats floats(GLenum name) {
  Floats values{};
  glGetFloatv(name, values.data());
  return values;
}

bool is_on(GLenum flag) { return glIsEnabled(flag) == GL_TRUE; }

bool is_es() {
  return std::string_view(reinterpret_cast<const char*>(glGetString(GL_VERSION)))
      .starts_with("OpenGL ES");
}

bool is_fixed_function() { return integer(GL_CURRENT_PROGRAM) == 0; }

// Sets a value now, and the old one later.
template <typename Value, typename Set>
Undo change(const Value& from, const Value& to, Set set) {
  if (from == to) return {};
  set(to);
  return [=] { set(from); };
}

Undo both(const Undo& first, const Undo& second) {
  return [=] {
    if (second) second();
    if (first) first();
  };
}

Undo turn(GLenum flag, bool on) {
  return change(is_on(flag), on, [=](bool value) { value ? glEnable(flag) : glDisable(flag); });
}

Undo change_enum(GLenum name, GLint to, void (*set)(GLenum)) {
  return change(integer(name), to, set);
}

// Stale values.

template <typename Value>
struct Remembered {
  std::optional<Value> now;
  std::optional<Value> before;  // The latest that was different.

  void see(const Value& value) {
    if (now != value) before = std::exchange(now, value);
  }
  template <typename Set>
  [[nodiscard]] Undo go_back(Set set) const {
    return before ? change(*now, *before, set) : Undo();
  }
};

struct Uniform {
  GLenum type = 0;
  Remembered<Floats> value;
};

struct Memory {
  std::map<GLint, std::map<GLint, Uniform>> uniforms;  // By program and location.
  Remembered<Floats> model_view;
  Remembered<GLint> texture;
};

Memory& memory() {
  static Memory all;
  return all;
}

template <typename Action>
void on_first_unit(Action action) {
  const GLint active = integer(GL_ACTIVE_TEXTURE);
  glActiveTexture(GL_TEXTURE0);
  action();
  glActiveTexture(active);
}

// 0 if the first unit has none in use.
GLint bound_texture() {
  GLint texture = 0;
  on_first_unit([&] {
    if (!is_fixed_function() || is_on(GL_TEXTURE_2D)) texture = integer(GL_TEXTURE_BINDING_2D);
  });
  return texture;
}

void remember_uniforms(GLint program) {
  GLint count = 0;
  glGetProgramiv(program, GL_ACTIVE_UNIFORMS, &count);
  for (GLint index = 0; index < count; ++index) {
    std::array<GLchar, 256> name{};
    GLint size = 0;
    GLenum type = 0;
    glGetActiveUniform(program, index, name.size(), nullptr, &size, &type, name.data());
    const GLint location = glGetUniformLocation(program, name.data());
    const bool is_vector = type == GL_FLOAT || (type >= GL_FLOAT_VEC2 && type <= GL_FLOAT_VEC4);
    if (location < 0 || !(is_vector || type == GL_FLOAT_MAT4)) continue;
    Floats value{};
    glGetUniformfv(program, location, value.data());
    Uniform& uniform = memory().uniforms[program][location];
    uniform.type = type;
    uniform.value.see(value);
  }
}

void set_uniform(GLint location, GLenum type, const Floats& value) {
  if (type == GL_FLOAT_MAT4) return glUniformMatrix4fv(location, 1, GL_FALSE, value.data());
  const std::array setters{glUniform1fv, glUniform2fv, glUniform3fv, glUniform4fv};
  setters.at(type == GL_FLOAT ? 0 : type - GL_FLOAT_VEC2 + 1)(location, 1, value.data());
}

Undo stale_uniform() {
  for (const auto& each : memory().uniforms[integer(GL_CURRENT_PROGRAM)]) {
    const auto set = [location = each.first, type = each.second.type](const Floats& value) {
      set_uniform(location, type, value);
    };
    if (Undo undo = each.second.value.go_back(set)) return undo;
  }
  return {};
}

Undo stale_matrix() {
  const Remembered<Floats>& matrix = memory().model_view;
  if (!is_fixed_function() || !matrix.before || integer(GL_MATRIX_MODE) != GL_MODELVIEW) return {};
  return matrix.go_back([](const Floats& value) { glLoadMatrixf(value.data()); });
}

Undo stale_texture() {
  if (bound_texture() == 0) return {};
  return memory().texture.go_back(
      [](GLint texture) { on_first_unit([&] { glBindTexture(GL_TEXTURE_2D, texture); }); });
}

// Textures.

GLint texture_parameter(GLenum name) {
  GLint value = 0;
  on_first_unit([&] { glGetTexParameteriv(GL_TEXTURE_2D, name, &value); });
  return value;
}

Undo change_texture(GLenum name, GLint to) {
  if (bound_texture() == 0) return {};
  return change(texture_parameter(name), to, [=](GLint value) {
    on_first_unit([&] { glTexParameteri(GL_TEXTURE_2D, name, value); });
  });
}

Undo wrong_filter() {
  if (bound_texture() == 0) return {};
  // The lowest bit of each of these enums chooses between nearest and linear.
  const auto other = [](GLenum name) { return change_texture(name, texture_parameter(name) ^ 1); };
  return both(other(GL_TEXTURE_MAG_FILTER), other(GL_TEXTURE_MIN_FILTER));
}

Undo wrong_wrap() {
  if (bound_texture() == 0 || texture_parameter(GL_TEXTURE_WRAP_S) != GL_REPEAT) return {};
  return both(change_texture(GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE),
              change_texture(GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE));
}

Undo wrong_mip() {
  if (is_es() || texture_parameter(GL_TEXTURE_MIN_FILTER) < GL_NEAREST_MIPMAP_NEAREST) return {};
  return change_texture(GL_TEXTURE_LOD_BIAS, 2);
}

// Fragments.

Undo blend_with(GLint source, GLint destination) {
  using Factors = std::pair<GLint, GLint>;
  const Factors alpha{integer(GL_BLEND_SRC_ALPHA), integer(GL_BLEND_DST_ALPHA)};
  return change(Factors{integer(GL_BLEND_SRC_RGB), integer(GL_BLEND_DST_RGB)},
                {source, destination}, [=](Factors color) {
                  glBlendFuncSeparate(color.first, color.second, alpha.first, alpha.second);
                });
}

Undo wrong_blend_factor() {
  if (!is_on(GL_BLEND)) return {};
  const bool adds = integer(GL_BLEND_DST_RGB) == GL_ONE;
  return blend_with(integer(GL_BLEND_SRC_RGB), adds ? GL_ONE_MINUS_SRC_ALPHA : GL_ONE);
}

Undo tint() {
  const bool blends = is_on(GL_BLEND);
  if (blends && integer(GL_BLEND_SRC_RGB) != GL_ONE) return {};
  const Undo color = change(floats(GL_BLEND_COLOR), {0.96F, 0.96F, 0.96F, 1},
                            [](const Floats& c) { glBlendColor(c[0], c[1], c[2], c[3]); });
  const Undo factors = blend_with(GL_CONSTANT_COLOR, blends ? integer(GL_BLEND_DST_RGB) : GL_ZERO);
  return both(both(color, factors), turn(GL_BLEND, true));
}

Undo lost_green() {
  using Mask = std::array<GLboolean, 4>;
  Mask mask{};
  glGetBooleanv(GL_COLOR_WRITEMASK, mask.data());
  return change(mask, {mask[0], GL_FALSE, mask[2], mask[3]},
                [](const Mask& on) { glColorMask(on[0], on[1], on[2], on[3]); });
}

Undo wrong_depth_test() {
  if (!is_on(GL_DEPTH_TEST)) return {};
  return change_enum(GL_DEPTH_FUNC, integer(GL_DEPTH_FUNC) == GL_ALWAYS ? GL_LESS : GL_ALWAYS,
                     glDepthFunc);
}

Undo wrong_depth_write() {
  if (!is_on(GL_DEPTH_TEST)) return {};
  const bool writes = integer(GL_DEPTH_WRITEMASK) != 0;
  return change(writes, !writes, [](bool on) { glDepthMask(on ? GL_TRUE : GL_FALSE); });
}

Undo wrong_stencil_reference() {
  if (!is_on(GL_STENCIL_TEST)) return {};
  const GLint reference = integer(GL_STENCIL_REF);
  const GLint function = integer(GL_STENCIL_FUNC);
  const GLint mask = integer(GL_STENCIL_VALUE_MASK);
  return change(reference, reference ^ 1, [=](GLint to) { glStencilFunc(function, to, mask); });
}

// Geometry.

// Keeps this many quarters of the columns that the call may draw to.
Undo keep_quarters(int quarters) {
  Box box = integers(is_on(GL_SCISSOR_TEST) ? GL_SCISSOR_BOX : GL_VIEWPORT);
  box[2] = box[2] * quarters / 4;
  const auto set = [](const Box& to) { glScissor(to[0], to[1], to[2], to[3]); };
  return both(change(integers(GL_SCISSOR_BOX), box, set), turn(GL_SCISSOR_TEST, true));
}

Undo shift() {
  const Box box = integers(GL_VIEWPORT);
  return change(box, {box[0] + 1, box[1], box[2], box[3]},
                [](const Box& to) { glViewport(to[0], to[1], to[2], to[3]); });
}

Undo wrong_winding() {
  if (!is_on(GL_CULL_FACE)) return {};
  return change_enum(GL_FRONT_FACE, integer(GL_FRONT_FACE) ^ 1, glFrontFace);
}

Undo flat_shading() {
  return is_fixed_function() ? change_enum(GL_SHADE_MODEL, GL_FLAT, glShadeModel) : Undo();
}

Undo lost_light() {
  return is_fixed_function() && is_on(GL_LIGHTING) ? turn(GL_LIGHT0, false) : Undo();
}

constexpr CallKind draw = CallKind::draw;

constexpr std::array faults{
    Fault{"lost-draw", draw, [] { return keep_quarters(0); }},
    Fault{"half-drawn", draw, [] { return keep_quarters(2); }},
    Fault{"lost-clear", CallKind::clear, [] { return keep_quarters(0); }},
    Fault{"stale-uniform", draw, stale_uniform},
    Fault{"stale-matrix", draw, stale_matrix},
    Fault{"stale-texture", draw, stale_texture},
    Fault{"wrong-filter", draw, wrong_filter},
    Fault{"wrong-wrap", draw, wrong_wrap},
    Fault{"wrong-mip", draw, wrong_mip},
    Fault{"no-blending", draw, [] { return turn(GL_BLEND, false); }},
    Fault{"wrong-blend-factor", draw, wrong_blend_factor},
    Fault{"wrong-depth-test", draw, wrong_depth_test},
    Fault{"wrong-depth-write", draw, wrong_depth_write},
    Fault{"no-stencil-test", draw, [] { return turn(GL_STENCIL_TEST, false); }},
    Fault{"wrong-stencil-reference", draw, wrong_stencil_reference},
    Fault{"tint", draw, tint},
    Fault{"lost-channel", draw, lost_green},
    Fault{"shift", draw, shift},
    Fault{"wrong-winding", draw, wrong_winding},
    Fault{"flat-shading", draw, flat_shading},
    Fault{"lost-light", draw, lost_light},
};

}  // namespace

std::span<const Fault> all_faults() { return faults; }

void remember_state() {
  if (const GLint texture = bound_texture(); texture != 0) memory().texture.see(texture);
  if (is_fixed_function()) return memory().model_view.see(floats(GL_MODELVIEW_MATRIX));
  remember_uniforms(integer(GL_CURRENT_PROGRAM));
}

}  // namespace touchstone::faults
