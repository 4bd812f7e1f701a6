#include "glsl/wires.hpp"

#include <algorithm>
#include <array>

namespace touchstone::glsl {
namespace {

constexpr std::array<std::string_view, 6> not_interpolated{"gl_FragCoord",  "gl_FrontFacing",
                                                           "gl_PointCoord", "gl__point_coord",
                                                           "gl_Color",      "gl_SecondaryColor"};

void add_bases(std::vector<Base>& bases, const Type& type) {
  if (type.parts() == 0) bases.push_back(type.base);
  for (int i = 0; i < type.parts(); ++i) add_bases(bases, type.part(i));
}

}  // namespace

void add_wires(Wires& wires, const std::string& variable, const Type& type, int first_location) {
  for (int i = 0; i < type.scalars(); ++i) {
    wires.push_back({variable, i, first_location + i / type.rows, i % type.rows, type.base});
  }
}

Wires varying_wires(const LinkedStage& fragment) {
  Wires wires;
  for (const Global& global : fragment.globals) {
    if (global.storage != Storage::input || !global.active ||
        std::ranges::count(not_interpolated, global.name) > 0) {
      continue;
    }
    std::vector<Base> bases;
    add_bases(bases, global.type);
    for (int i = 0; i < std::ssize(bases); ++i) {
      const int element = i / global.type.with_length(0).scalars();
      if (global.type.is_array() && element < 32 && (global.elements >> element & 1) == 0) continue;
      wires.push_back({global.name, i, 0, 0, bases[i],
                       global.interpolation.value_or(Interpolation::perspective), global.centroid});
    }
  }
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
  return wires;
}

}  // namespace touchstone::glsl
