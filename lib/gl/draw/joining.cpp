#include "gl/draw/joining.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "gl/context/context.hpp"
#include "gl/draw/draw.hpp"
#include "gl/draw/fragment_state.hpp"
#include "gl/draw/shading.hpp"
#include "gl/draw/transform_feedback.hpp"
#include "gl/fixed/lighting.hpp"
#include "gl/shaders/objects.hpp"
#include "gl/vertices/immediate.hpp"
#include "gl/window/session.hpp"

namespace touchstone::gl {
namespace {

// Copying more elements than this costs as much as a draw.
constexpr std::int64_t most_joined_elements = 96;

struct JoiningState {
  std::uint64_t last_revision = 0;      // At the last small draw.
  std::uint64_t settings_revision = 0;  // Of the next.
  bool is_allowed = false;
};

// Whether the state lets nothing show where one draw ends and the next begins.
bool hides_seams(Context& c) {
  const auto is_index = [](const ActiveVariable& input) { return input.name == "gl_VertexID"; };
  const Executable* const program = current_executable(c);
  return !is_capturing() && is_rasterizing(c) && !captures_primitives(c) &&
         !numbers_primitives(c) && tracked_materials(c) == 0 && !c.state<LineState>().stipple &&
         c.state<PolygonState>().fills_both_faces() &&
         (program == nullptr || std::ranges::none_of(program->attributes, is_index));
}

// Whether a waiting vertex would have the same bits as the array gives.
bool copies_exactly(Context& c, Attribute attribute, const AttributeArray& array) {
  const AttributeFormat& format = array.format;
  // A fourth texture coordinate decides how the whole draw is shaded.
  return array.divisor == 0 && !format.integer && !current_array(c, attribute).format.integer &&
         is_one_of(format.type, GL_FLOAT, GL_UNSIGNED_BYTE, GL_SHORT, GL_UNSIGNED_SHORT) &&
         (attribute < Attribute::texture_coordinates || format.size < 4);
}

}  // namespace

bool may_join(Context& c, const VertexSource& source, GLsizei count) {
  if (std::int64_t{count} * std::popcount(source.varying) > most_joined_elements) return false;
  JoiningState& state = c.state<JoiningState>();
  // Where the state changes before each draw, none would have another to join.
  if (std::exchange(state.last_revision, Context::revision()) != Context::revision()) return false;
  if (state.settings_revision != Context::settings_revision()) {
    state.is_allowed = hides_seams(c);
    state.settings_revision = Context::settings_revision();
  }
  bool joins = state.is_allowed && source.find(Attribute::position) != nullptr;
  for_each_attribute(source.varying, [&](Attribute attribute) {
    joins = joins && copies_exactly(c, attribute, *source.find(attribute));
  });
  return joins;
}

}  // namespace touchstone::gl
