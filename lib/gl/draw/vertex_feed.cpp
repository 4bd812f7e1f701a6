#include "gl/draw/vertex_feed.hpp"

#include <algorithm>

#include "core/primitives.hpp"
#include "gl/context/context.hpp"
#include "gl/draw/fragment_state.hpp"
#include "gl/vertices/immediate.hpp"

namespace touchstone::gl {
namespace {

std::optional<AttributeType> library_type(const AttributeFormat& format) {
  constexpr std::array integers{AttributeType::int8,   AttributeType::uint8, AttributeType::int16,
                                AttributeType::uint16, AttributeType::int32, AttributeType::uint32};
  if (format.size == GL_BGRA) return std::nullopt;
  if (format.type == GL_FLOAT) return AttributeType::float32;
  if (format.type == GL_DOUBLE) return AttributeType::float64;
  if (is_one_of(format.type, GL_HALF_FLOAT, GL_HALF_FLOAT_OES)) return AttributeType::float16;
  if (format.type - GL_BYTE < integers.size()) return integers[format.type - GL_BYTE];
  return std::nullopt;
}

touchstone::Attribute to_library(const AttributeArray& array, int location) {
  const std::span bytes(reinterpret_cast<const std::uint8_t*>(array.data), array.bytes);
  return {.location = static_cast<std::uint32_t>(location),
          .bytes = {nullptr, bytes},
          .stride = array.stride,
          .components = array.format.size,
          .type = *library_type(array.format),
          .normalized = array.format.normalized,
          .divisor = array.divisor};
}

}  // namespace

VertexFeed::VertexFeed(Context& c, const VertexSource& source, const PrimitiveList& primitives,
                       std::span<const ShadingInput> inputs, ProgramDraw& draw) {
  draw.primitive = geometry::list_of(drawn_corners(primitives.corners));
  draw.vertex_count = static_cast<std::uint32_t>(primitives.size());
  draw.first_vertex = primitives.first;
  if (!draw.geometry) draw.edge_flags = {nullptr, primitives.edge_flags};
  draw.primitive_ids = {nullptr, primitives.ids};
  draw.joined_lines = primitives.joined || primitives.corners == 3 || draw.geometry;
  draw.indices.reset();
  IndexRange used{0, primitives.count};
  if (!primitives.indices.empty()) {
    draw.indices.emplace(nullptr, primitives.indices);
    used = range_of(primitives.indices);
  }
  std::uint32_t first = used.lowest + primitives.first;
  std::uint32_t last = first + static_cast<std::uint32_t>(used.count - 1);

  const auto falls_short = [&](const ShadingInput& input) {
    const AttributeArray* array = source.find(input.attribute);
    return array != nullptr && array->divisor == 0 && !array->holds(last);
  };
  if (last < first || std::ranges::any_of(inputs, falls_short)) {
    std::vector<std::uint32_t> numbers(primitives.size());
    for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = primitives.vertex(i);
    gathered_.emplace(source, numbers);
    draw.indices.reset();
    draw.first_vertex = first = 0;
    last = draw.vertex_count - 1;
  }

  draw.attributes.clear();
  for (const auto& [location, attribute] : inputs) {
    const AttributeArray* given = (gathered_ ? gathered_->source() : source).find(attribute);
    AttributeArray array = current_array(c, attribute);
    if (given != nullptr) {
      array = given->divisor == 0 ? readable(*given, first, last)
                                  : readable(*given, 0, (draw.instances - 1) / given->divisor);
    }
    draw.attributes.push_back(to_library(array, location));
  }
}

AttributeArray VertexFeed::readable(const AttributeArray& array, std::uint32_t first,
                                    std::uint32_t last) {
  if (library_type(array.format) && array.holds(last)) return array;
  // Those before `first` are never touched, so a small draw from a large buffer stays cheap.
  const std::size_t count = std::size_t{last} + 1;
  const std::span values(
      converted_.emplace_back(std::make_unique_for_overwrite<Vec4[]>(count)).get(), count);
  for (std::size_t i = first; i <= last; ++i)
    values[i] = array.element(static_cast<std::uint32_t>(i));
  AttributeArray converted = array_of(values, array.element_type());
  converted.divisor = array.divisor;
  return converted;
}

geometry::ShadedPrimitives shade_alone(Context& c, ShadingPurpose purpose,
                                       const VertexSource& source, const PrimitiveList& primitives,
                                       std::uint32_t instances) {
  const DrawSurface nowhere;
  const ShadingRequest request{nowhere, purpose, Rasterized::points, source.varying};
  const Shading shading =
      c.state<ShadeState>().first_provokes() ? Shading::flat_first : Shading::flat_last;
  ProgramDraw draw{.state = {.shading = shading}, .instances = instances};
  const VertexFeed feed(c, source, primitives, shade(c, request, draw), draw);
  return geometry::shade_primitives(draw, Limits().triangles);
}

}  // namespace touchstone::gl
