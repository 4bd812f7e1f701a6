#include "gl/draw/primitives.hpp"

#include <algorithm>
#include <array>

#include "gl/context/context.hpp"
#include "gl/draw/fragment_state.hpp"
#include "gl/draw/shading.hpp"

namespace touchstone::gl {
namespace {

using Vertices = std::span<const std::uint32_t>;

bool has_outlines(Context& c) {
  return c.state<PolygonState>().modes != std::array<GLenum, 2>{GL_FILL, GL_FILL};
}

// Cuts each polygon into a fan about its provoking vertex, so that all of it is shaded alike.
class PolygonCutter {
 public:
  PolygonCutter(Context& c, GLenum mode, const AttributeArray* edge_flags, PrimitiveList& list)
      : first_provokes(c.state<ShadeState>().first_provokes()),
        list_(list),
        has_ids_(mode >= GL_QUADS && numbers_primitives(c)),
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
    std::vector<std::uint32_t>& ids = list_.ids;
    if (has_ids_) ids.resize(ids.size() + count - 2, ids.empty() ? 0 : ids.back() + 1);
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
  bool has_ids_;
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

// Each corner is followed by the vertex across the edge that starts there.
void add_strip_with_adjacency(Vertices v, bool first_provokes, PrimitiveList& list) {
  for (std::size_t i = 0; i + 5 < v.size(); i += 2) {
    const std::uint32_t before = v[i == 0 ? 1 : i - 2];
    const std::uint32_t after = v[i + 7 < v.size() ? i + 6 : i + 5];
    std::array corners{v[i], before, v[i + 2], after, v[i + 4], v[i + 3]};
    if (i % 4 != 0) {
      corners = {v[i + 2], before, v[i], v[i + 3], v[i + 4], after};
      if (first_provokes) std::rotate(corners.begin(), corners.begin() + 2, corners.end());
    }
    list.indices.insert(list.indices.end(), corners.begin(), corners.end());
  }
}

void add_whole(Vertices vertices, std::size_t step, PrimitiveList& list) {
  for (std::size_t i = 0; i + list.corners <= vertices.size(); i += step) {
    for (const std::uint32_t index : vertices.subspan(i, list.corners))
      list.indices.push_back(index);
  }
}

}  // namespace

void require_mode(const Context& c, GLenum mode) {
  const GLenum last = c.is_es() ? GL_TRIANGLE_FAN : GL_TRIANGLE_STRIP_ADJACENCY;
  require_enum(mode <= last && (c.is_legacy() || mode < GL_QUADS || mode > GL_POLYGON), mode);
}

int corners_of(GLenum mode) {
  if (mode == GL_POINTS) return 1;
  if (mode >= GL_LINES_ADJACENCY) return mode < GL_TRIANGLES_ADJACENCY ? 4 : 6;
  return mode < GL_TRIANGLES ? 2 : 3;
}

bool is_plain_list(Context& c, GLenum mode) {
  return is_one_of(mode, GL_POINTS, GL_LINES) || (mode == GL_TRIANGLES && !has_outlines(c));
}

void add_primitive(Context& c, GLenum mode, Vertices vertices, const AttributeArray* edge_flags,
                   PrimitiveList& list) {
  if (list.corners == 3) {
    PolygonCutter cutter(c, mode, edge_flags, list);
    return add_polygons(mode, vertices, cutter);
  }
  if (mode == GL_TRIANGLE_STRIP_ADJACENCY) {
    return add_strip_with_adjacency(vertices, c.state<ShadeState>().first_provokes(), list);
  }
  const bool is_strip = is_one_of(mode, GL_LINE_LOOP, GL_LINE_STRIP, GL_LINE_STRIP_ADJACENCY);
  add_whole(vertices, is_strip ? 1 : list.corners, list);
  if (mode == GL_LINE_LOOP && vertices.size() > 1) {
    list.indices.insert(list.indices.end(), {vertices.back(), vertices.front()});
  }
  list.joined |= is_strip;
}

PrimitiveList without_adjacency(Context& c, const PrimitiveList& list) {
  std::vector<std::uint32_t> kept;
  for (std::size_t i = 0; i < list.size(); ++i) {
    if (list.corners == 4 ? i % 4 == 1 || i % 4 == 2 : i % 2 == 0) kept.push_back(list.vertex(i));
  }
  PrimitiveList drawn{.corners = drawn_corners(list.corners), .joined = list.joined};
  add_primitive(c, drawn.corners == 2 ? GL_LINES : GL_TRIANGLES, kept, nullptr, drawn);
  return drawn;
}

}  // namespace touchstone::gl
