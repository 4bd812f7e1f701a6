#include "geometry/varyings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "touchstone/error.hpp"

namespace touchstone::geometry {
namespace {

constexpr std::size_t member_locations = 4;

std::array<float, 4> to_floats(std::uint32_t argb) {
  const auto [r, g, b, a] = from_argb(argb);
  const auto share = [](std::uint8_t byte) { return static_cast<float>(byte) / 255; };
  return {share(r), share(g), share(b), share(a)};
}

}  // namespace

bool has_flat_varyings(const BoundProgram& bound) {
  if (!bound) return false;
  const Program& program = *bound.program();
  return std::ranges::any_of(program.varyings, [&](std::uint32_t input) {
    return program.interface.inputs[input].interpolation == program::Interpolation::flat &&
           program.schedule.inputs[input];
  });
}

std::optional<std::size_t> point_coordinates(const BoundProgram& bound) {
  const std::size_t count = bound ? bound.program()->varyings.size() : 0;
  if (count < 2 ||
      varying_port(*bound.program(), count - 2).built_in != program::BuiltIn::point_coord) {
    return std::nullopt;
  }
  return count - 2;
}

std::vector<float> member_varyings(const Program& program, std::span<const Vertex> vertices,
                                   std::span<const Uv> uv2) {
  const std::size_t count = program.varyings.size();
  for (std::size_t varying = 0; varying < count; ++varying) {
    const program::Port& port = varying_port(program, varying);
    if (port.location < member_locations && port.type == program::Scalar::real) continue;
    throw Error(fmt::format(
        "{}: `{}`: expected the draw to have varyings; without them, only floats at locations 0 to "
        "3 have values",
        program.name, port.name));
  }
  std::vector<float> varyings(count * vertices.size());
  for (std::size_t index = 0; index < vertices.size(); ++index) {
    const Vertex& vertex = vertices[index];
    const Uv second = uv2.empty() ? Uv{vertex.u, vertex.v} : uv2[index];
    const std::array<std::array<float, 4>, member_locations> members{{to_floats(vertex.color),
                                                                      to_floats(vertex.specular),
                                                                      {vertex.u, vertex.v, 0, 1},
                                                                      {second.u, second.v, 0, 1}}};
    for (std::size_t varying = 0; varying < count; ++varying) {
      const program::Port& port = varying_port(program, varying);
      if (port.built_in != program::BuiltIn::none) continue;
      varyings[index * count + varying] = members[port.location][port.component];
    }
  }
  return varyings;
}

}  // namespace touchstone::geometry
