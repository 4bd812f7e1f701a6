#include "launch/state_calls.hpp"

#include <algorithm>
#include <array>

namespace touchstone::launch {
namespace {

// What holds a piece of state.
enum class Holder : std::uint8_t { context, unit, matrix, texture, program };
// Which calls it bears on.
enum class Reader : std::uint8_t { draws, clears, both };

}  // namespace

struct StateCalls::Row {
  std::string_view start;   // Of the names of the functions that set it.
  int selectors = 0;        // How many of their first arguments say which piece.
  std::string_view flag{};  // If there is one, it means nothing while this is off.
  Holder holder = Holder::context;
  Reader reader = Reader::draws;
  std::string_view same_as{};  // The start of another row that sets the same.
};

namespace {

using Row = StateCalls::Row;

constexpr Row of_both(std::string_view start, std::string_view flag = {}) {
  return {start, 0, flag, Holder::context, Reader::both};
}
constexpr Row of_clears(std::string_view start) {
  return {start, 0, {}, Holder::context, Reader::clears};
}
constexpr Row of_matrix(std::string_view start) {
  return {start, 0, {}, Holder::matrix, Reader::draws, "matrix"};
}
constexpr Row of_texture(std::string_view start, int selectors = 0) {
  return {start, selectors, {}, Holder::texture};
}

// The first that fits a name counts.
constexpr std::array rows{
    Row{"glEnable(", 1, {}, Holder::context, Reader::both},
    Row{"glDisable(", 1, {}, Holder::context, Reader::both, "glEnable("},
    of_both("glPopAttrib"),
    of_both("glBindFramebuffer"),
    of_both("glDrawBuffer"),
    of_both("glColorMask"),
    of_both("glScissor", "GL_SCISSOR_TEST"),
    of_clears("glClearColor"),
    of_clears("glClearDepth"),
    of_clears("glClearStencil"),
    Row{"glViewport"},
    Row{"glUseProgram"},
    Row{"glBindVertexArray"},
    Row{"glBindBufferBase", 2},
    Row{.start = "glBindBufferRange", .selectors = 2, .same_as = "glBindBufferBase"},
    Row{"glBindSampler", 1},
    Row{"glUniformBlockBinding", 2},
    Row{"glUniform", 1, {}, Holder::program},
    Row{"glBlendFunc", 0, "GL_BLEND"},
    Row{"glBlendEquation", 0, "GL_BLEND"},
    Row{"glBlendColor", 0, "GL_BLEND"},
    Row{"glLogicOp", 0, "GL_COLOR_LOGIC_OP"},
    Row{"glAlphaFunc", 0, "GL_ALPHA_TEST"},
    Row{"glDepthFunc", 0, "GL_DEPTH_TEST"},
    Row{"glDepthRange", 0, "GL_DEPTH_TEST"},
    of_both("glDepthMask", "GL_DEPTH_TEST"),
    Row{"glPolygonOffset", 0, "GL_POLYGON_OFFSET_FILL"},
    Row{"glStencilFuncSeparate", 1, "GL_STENCIL_TEST"},
    Row{"glStencilOpSeparate", 1, "GL_STENCIL_TEST"},
    Row{"glStencilFunc", 0, "GL_STENCIL_TEST"},
    Row{"glStencilOp", 0, "GL_STENCIL_TEST"},
    of_both("glStencilMask", "GL_STENCIL_TEST"),
    Row{"glCullFace", 0, "GL_CULL_FACE"},
    Row{"glFrontFace"},
    Row{"glPolygonMode", 1},
    Row{"glLineWidth"},
    Row{"glPointSize"},
    Row{"glShadeModel"},
    Row{"glFog", 1, "GL_FOG"},
    Row{"glLightModel", 1, "GL_LIGHTING"},
    Row{"glLight", 2, "GL_LIGHTING"},
    Row{"glMaterial", 2, "GL_LIGHTING"},
    Row{"glColor3"},
    Row{.start = "glColor4", .same_as = "glColor3"},
    Row{"glTexEnv", 2, {}, Holder::unit},
    Row{"glBindTexture(", 1, {}, Holder::unit},
    of_texture("glTexParameter", 2),
    of_texture("glTexImage"),
    of_texture("glTexStorage"),
    of_texture("glTexSubImage"),
    of_texture("glCompressedTex"),
    of_texture("glCopyTex"),
    of_texture("glGenerateMipmap"),
    of_matrix("glLoadIdentity"),
    of_matrix("glLoadMatrix"),
    of_matrix("glMultMatrix"),
    of_matrix("glPopMatrix"),
    of_matrix("glTranslate"),
    of_matrix("glRotate"),
    of_matrix("glScale"),
    of_matrix("glFrustum"),
    of_matrix("glOrtho"),
};

// It holds for those before the first array or text.
std::string argument(std::string_view call, int index) {
  std::size_t start = call.find('(') + 1;
  for (; index > 0; --index) start = std::min(call.find(", ", start), call.size() - 2) + 2;
  return std::string(call.substr(start, call.find_first_of(",)", start) - start));
}

std::string target_of(std::string_view call) {
  const std::string target = argument(call, 0);
  return target.starts_with("GL_TEXTURE_CUBE_MAP") ? "GL_TEXTURE_CUBE_MAP" : target;
}

}  // namespace

void StateCalls::follow_selectors(std::string_view text) {
  const std::string_view name = text.substr(0, text.find('('));
  if (name.ends_with("MakeCurrent") || name.ends_with("MakeContextCurrent")) {
    current_ = argument(text, name == "glXMakeCurrent" ? 2 : 3);
  }
  ContextCalls& context = contexts_[current_];
  if (name.starts_with("glActiveTexture")) context.unit = argument(text, 0);
  if (name.starts_with("glUseProgram")) context.program = argument(text, 0);
  if (name == "glMatrixMode") context.matrix_mode = argument(text, 0);
  if (name == "glBindTexture") context.textures[context.unit + target_of(text)] = argument(text, 1);
}

void StateCalls::add(const TraceCall& call) {
  const std::string_view text = call.text;
  if (text.starts_with("glNewList")) is_compiling_ = argument(text, 1) == "GL_COMPILE";
  if (text.starts_with("glEndList")) is_compiling_ = false;
  if (is_compiling_) return;
  follow_selectors(text);
  ContextCalls& context = contexts_[current_];
  if (text.starts_with("glPopAttrib")) context.last_pop = call.number;
  const auto* row =
      std::ranges::find_if(rows, [&](const Row& each) { return text.starts_with(each.start); });
  if (row == rows.end() ||
      (row->start == "glBindFramebuffer" && argument(text, 0) == "GL_READ_FRAMEBUFFER"))
    return;

  std::string key(row->same_as.empty() ? row->start : row->same_as);
  for (int i = 0; i < row->selectors; ++i) key += argument(text, i);
  if (key.starts_with("glEnable(GL_TEXTURE_")) key += context.unit;
  const Setting setting{row, call};
  switch (row->holder) {
    case Holder::context:
      context.settings[key] = setting;
      break;
    case Holder::unit:
      context.settings[key + context.unit] = setting;
      if (row->start == "glBindTexture(" && argument(text, 1) == "0") {
        context.settings.erase(key + context.unit);
      }
      break;
    case Holder::matrix:
      context.settings[key + context.matrix_mode] = setting;
      break;
    case Holder::texture:
      textures_[context.textures[context.unit + target_of(text)]][key] = setting;
      break;
    case Holder::program:
      programs_[context.program][key] = setting;
      break;
  }
}

// What glPopAttrib puts back is not followed, so it may have undone any earlier call.
bool StateCalls::may_be_on(const ContextCalls& context, const std::string& flag) {
  const auto found = context.settings.find("glEnable(" + flag);
  if (found == context.settings.end()) return false;
  const TraceCall& call = found->second.call;
  return call.text.starts_with("glEnable") || call.number < context.last_pop;
}

std::vector<TraceCall> StateCalls::in_force(std::string_view command) const {
  const ContextCalls& context = contexts_.at(current_);
  const bool is_draw = !command.starts_with("glClear") && !command.starts_with("glBlit");
  std::vector<TraceCall> calls;
  const auto add_all = [&](const Settings& settings) {
    for (const auto& [key, setting] : settings) {
      const Row& row = *setting.row;
      if (row.reader == (is_draw ? Reader::clears : Reader::draws)) continue;
      if (!is_draw && key.starts_with("glEnable(") && key != "glEnable(GL_SCISSOR_TEST") continue;
      if (row.flag.empty() || may_be_on(context, std::string(row.flag))) {
        calls.push_back(setting.call);
      }
    }
  };
  add_all(context.settings);
  if (const auto found = programs_.find(context.program); found != programs_.end()) {
    add_all(found->second);
  }
  for (const auto& [binding, texture] : context.textures) {
    if (texture != "0" && textures_.contains(texture)) add_all(textures_.at(texture));
  }
  std::ranges::sort(calls, {}, &TraceCall::number);
  const auto is_same = [](const TraceCall& a, const TraceCall& b) { return a.number == b.number; };
  calls.erase(std::unique(calls.begin(), calls.end(), is_same), calls.end());
  return calls;
}

}  // namespace touchstone::launch
