#include "glsl/wires.hpp"

#include <algorithm>
#include <array>

namespace touchstone::glsl {
namespace {

constexpr std::array<std::string_view, 7> not_interpolated{
    "gl_FragCoord",   "gl_FrontFacing", "gl_PointCoord",    "gl__point_coord",
    "gl_PrimitiveID", "gl_Color",       "gl_SecondaryColor"};

/// Appends a wire like `wire` for each scalar of `type`, and counts it on.
void add_scalars(Wires& wires, Wire& wire, const Type& type, bool is_block) {
  if (type.parts() == 0) {
    wire.base = type.base;
    wires.push_back(wire);
    ++wire.scalar;
  }
  for (int i = 0; i < type.parts(); ++i) {
    if (is_block && !type.is_array()) {
      wire.interpolation = type.structure->fields[i].interpolation;
      wire.centroid = type.structure->fields[i].centroid;
    }
    add_scalars(wires, wire, type.part(i), is_block && type.is_array());
  }
}

/// Gives the wires locations, each of which holds up to four of one kind.
void pack(Wires& wires) {
  const auto kind = [](const Wire& one) {
    return std::tuple(one.interpolation, one.centroid, one.base);
  };
  std::ranges::stable_sort(wires, {}, kind);
  for (std::size_t i = 1; i < wires.size(); ++i) {
    const Wire& last = wires[i - 1];
    const bool joins = last.component < 3 && kind(last) == kind(wires[i]);
    wires[i].location = last.location + (joins ? 0 : 1);
    wires[i].component = joins ? last.component + 1 : 0;
  }
}

}  // namespace

void add_wires(Wires& wires, const std::string& variable, const Type& type, int first_location) {
  for (int i = 0; i < type.scalars(); ++i) {
    wires.push_back({variable, i, first_location + i / type.rows, i % type.rows, type.base});
  }
}

void add_words(Wires& wires, const std::string& variable, int first, int count) {
  program::limits::ports.check(wires.size() + count);
  for (int i = first; i < first + count; ++i) {
    const auto word = static_cast<int>(wires.size());
    wires.push_back({variable, i, word / 4, word % 4, Base::unsigned_integer});
  }
}

Wires varying_wires(const LinkedStage& fragment) {
  Wires wires;
  for (const Global& global : fragment.globals) {
    if (global.storage != Storage::input || !global.active ||
        std::ranges::count(not_interpolated, global.name) > 0) {
      continue;
    }
    Wire wire{.variable = global.name,
              .interpolation = global.interpolation.value_or(Interpolation::perspective),
              .centroid = global.centroid};
    Wires own;
    add_scalars(own, wire, global.type, global.is_block());
    std::ranges::copy_if(own, std::back_inserter(wires), [&](const Wire& one) {
      const int element = one.scalar / global.type.with_length(0).scalars();
      return !global.type.is_array() || element >= 32 || (global.elements >> element & 1) != 0;
    });
    program::limits::ports.check(wires.size());
  }
  pack(wires);
  return wires;
}

CornerWires corner_wires(const LinkedStage& geometry) {
  CornerWires wires;
  if (geometry.stage != ShaderStage::geometry) return wires;
  // Floats stay floats, since a range of them that holds 0 is no range of words.
  const auto connect = [&](Wire output, Wire input, const Type& type) {
    program::limits::ports.check(wires.inputs.size() + type.scalars());
    add_scalars(wires.outputs, output, type, false);
    add_scalars(wires.inputs, input, type, false);
  };
  for (const Global& global : geometry.globals) {
    if (global.storage != Storage::input || !global.active || !global.type.is_array()) continue;
    const Type corner = global.type.part(0);
    if (!global.built_in) {
      connect({global.name}, {global.name}, corner);
      continue;
    }
    for (int i = 0, first = 0; i < corner.parts(); first += corner.part(i++).scalars()) {
      const Field& member = corner.structure->fields[i];
      if (!global.members.contains(member.name)) continue;
      connect({member.name}, {global.name, first}, member.type);
    }
  }
  pack(wires.outputs);
  pack(wires.inputs);
  return wires;
}

}  // namespace touchstone::glsl
