#include "gl/draw/primitives.hpp"

#include <array>

#include "gl/context/context.hpp"
#include "gl/draw/fragment_state.hpp"

namespace touchstone::gl {
namespace {

using Vertices = std::span<const std::uint32_t>;

bool has_outlines(Context& c) {
  return c.state<PolygonState>().modes != std::array<GLenum, 2>{GL_FILL, GL_FILL};
}

void add_lines(GLenum mode, Vertices vertices, PrimitiveList& list) {
  const std::size_t step = mode == GL_LINES ? 2 : 1;
  for (std::size_t i = 0; i + 1 < vertices.size(); i += step) {
    list.indices.insert(list.indices.end(), {vertices[i], vertices[i + 1]});
  }
  if (mode == GL_LINE_LOOP && vertices.size() > 1) {
    list.indices.insert(list.indices.end(), {vertices.back(), vertices.front()});
  }
  list.joined |= mode != GL_LINES;
}

// Cuts each polygon into a fan about its provoking vertex, so that all of it is shaded alike.
class PolygonCutter {
 public:
  PolygonCutter(Context& c, GLenum mode, const AttributeArray* edge_flags, PrimitiveList& list)
      : first_provokes(c.state<ShadeState>().provoking_vertex == GL_FIRST_VERTEX_CONVENTION),
        list_(list),
        has_outlines_(has_outlines(c)) {
    if (!has_outlines_ || !is_one_of(mode, GL_TRIANGLES, GL_QUADS, GL_POLYGON)) return;
    edge_flags_ = edge_flags;
    current_flag_ = current_value(c, Attribute::edge_flag)[0] != 0;
  }

  void add(Vertices corners, std::size_t provoking) {
    const std::size_t count = corners.size();
    const auto after_hub = [&](std::size_t steps) {
      return corners[provoking + steps - (provoking + steps >= count ? count : 0)];
    };
    const std::uint32_t hub = corners[provoking];
    for (std::size_t i = 1; i + 1 < count; ++i) {
      const std::uint32_t a = after_hub(i);
      const std::uint32_t b = after_hub(i + 1);
      for (const std::uint32_t index :
           first_provokes ? std::array{hub, a, b} : std::array{a, b, hub}) {
        list_.indices.push_back(index);
      }
      if (!has_outlines_) continue;
      const unsigned from_hub = i == 1 ? flag(hub) : 0;
      const unsigned others = flag(a) | (i + 2 == count ? flag(b) << 1 : 0);
      list_.edge_flags.push_back(static_cast<std::uint8_t>(
          first_provokes ? from_hub | others << 1 : others | from_hub << 2));
    }
  }

  const bool first_provokes;

 private:
  [[nodiscard]] unsigned flag(std::uint32_t index) const {
    if (edge_flags_ == nullptr) return current_flag_ ? 1 : 0;
    return edge_flags_->element(list_.first + index)[0] != 0 ? 1 : 0;
  }

  PrimitiveList& list_;
  bool has_outlines_;
  const AttributeArray* edge_flags_ = nullptr;
  bool current_flag_ = true;
};

void add_polygons(GLenum mode, Vertices v, PolygonCutter& cutter) {
  const std::size_t count = v.size();
  const bool first = cutter.first_provokes;
  if (mode == GL_POLYGON) {
    if (count >= 3) cutter.add(v, 0);
  } else if (mode == GL_TRIANGLE_STRIP) {
    for (std::size_t i = 0; i + 2 < count; ++i) {
      cutter.add(std::array{v[i + i % 2], v[i + 1 - i % 2], v[i + 2]}, first ? i % 2 : 2);
    }
  } else if (mode == GL_TRIANGLE_FAN) {
    for (std::size_t i = 1; i + 1 < count; ++i) {
      cutter.add(std::array{v[0], v[i], v[i + 1]}, first ? 1 : 2);
    }
  } else if (mode == GL_QUAD_STRIP) {
    for (std::size_t i = 0; i + 3 < count; i += 2) {
      cutter.add(std::array{v[i], v[i + 1], v[i + 3], v[i + 2]}, first ? 0 : 2);
    }
  } else {
    const std::size_t corners = mode == GL_QUADS ? 4 : 3;
    for (std::size_t i = 0; i + corners <= count; i += corners) {
      cutter.add(v.subspan(i, corners), first ? 0 : corners - 1);
    }
  }
}

}  // namespace

void require_mode(const Context& c, GLenum mode) {
  if (mode >= GL_LINES_ADJACENCY && mode <= GL_TRIANGLE_STRIP_ADJACENCY && c.is_second_level() &&
      !c.is_es()) {
    unsupported("primitives with adjacency");
  }
  require_enum(mode <= (c.is_legacy() ? GL_POLYGON : GL_TRIANGLE_FAN), mode);
}

int corners_of(GLenum mode) {
  if (mode == GL_POINTS) return 1;
  return mode < GL_TRIANGLES ? 2 : 3;
}

bool is_plain_list(Context& c, GLenum mode) {
  return is_one_of(mode, GL_POINTS, GL_LINES) || (mode == GL_TRIANGLES && !has_outlines(c));
}

void add_primitive(Context& c, GLenum mode, Vertices vertices, const AttributeArray* edge_flags,
                   PrimitiveList& list) {
  if (mode == GL_POINTS) {
    list.indices.insert(list.indices.end(), vertices.begin(), vertices.end());
  } else if (corners_of(mode) == 2) {
    add_lines(mode, vertices, list);
  } else {
    PolygonCutter cutter(c, mode, edge_flags, list);
    add_polygons(mode, vertices, cutter);
  }
}

}  // namespace touchstone::gl
