#include "gl/shaders/locations.hpp"

#include <algorithm>

#include "glsl/refuse.hpp"

namespace touchstone::gl {
namespace {

using glsl::Global;

std::optional<Location> given_location(const Global& port, const Locations& bindings) {
  if (port.location) return Location{*port.location, port.index.value_or(0)};
  for (const std::string& name : {port.name, port.name + "[0]"}) {
    if (const auto bound = bindings.find(name); bound != bindings.end()) return bound->second;
  }
  return std::nullopt;
}

}  // namespace

Locations place_ports(const glsl::LinkedStage& stage, const Locations& bindings) {
  const bool vertex = stage.stage == ShaderStage::vertex;
  // Attributes may share a location, except in ES 3, where even idle ones may not.
  const bool may_share = vertex && stage.shaders[0]->language.version != glsl::Version{300, true};
  const auto mask = [&](const Global& port, Location at) {
    const int room = vertex          ? glsl::capacity::vertex_attributes
                     : at.index == 0 ? glsl::capacity::draw_buffers
                                     : 1;
    if (at.number > room - port.type.slots()) glsl::refuse("there is no room for `{}`", port.name);
    return ((1U << port.type.slots()) - 1) << (at.number + at.index * glsl::capacity::draw_buffers);
  };
  Locations placed;
  std::vector<const Global*> waiting;
  std::uint32_t taken = stage.uses("gl_Vertex") ? 1 : 0;
  for (const Global& port : stage.globals) {
    if (port.built_in || port.storage != (vertex ? glsl::Storage::input : glsl::Storage::output)) {
      continue;
    }
    const bool is_idle = vertex && !port.active;
    const std::optional<Location> given = given_location(port, bindings);
    if (given && !(is_idle && may_share)) {
      if ((taken & mask(port, *given)) != 0 && !may_share) {
        glsl::refuse("the location of `{}` is taken", port.name);
      }
      taken |= mask(port, *given);
    }
    if (is_idle) continue;
    if (given) placed[port.name] = *given;
    if (!given) waiting.push_back(&port);
  }
  // The widest go first, while there is room for them.
  std::ranges::stable_sort(waiting, std::greater(),
                           [](const Global* one) { return one->type.slots(); });
  for (const Global* const port : waiting) {
    Location& at = placed[port->name];
    while ((mask(*port, at) & taken) != 0) ++at.number;
    taken |= mask(*port, at);
  }
  return placed;
}

std::string ColorOutput::text() const {
  return element ? fmt::format("{}[{}]", name, *element) : name;
}

ColorOutput color_output(const glsl::LinkedStage& stage, const Locations& locations,
                         Location target) {
  constexpr glsl::Type vec4{glsl::Base::real, 4};
  if (target.index == 0 && stage.assigns("gl_FragColor"))
    return {"gl_FragColor", vec4, std::nullopt};
  if (target.index == 0 && stage.assigns("gl_FragData"))
    return {"gl_FragData", vec4, target.number};
  for (const auto& [name, first] : locations) {
    const glsl::Type& type = stage.find(name)->type;
    const int element = target.number - first.number;
    if (first.index != target.index || element < 0 || element >= type.slots()) continue;
    return {name, type.with_length(0), type.is_array() ? std::optional(element) : std::nullopt};
  }
  return {};
}

}  // namespace touchstone::gl
