#include "gl/draw/primitives.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "gl/context/context.hpp"
#include "gl/draw/fragment_state.hpp"
#include "gl/draw/shading.hpp"
#include "gl/window/session.hpp"

namespace touchstone::gl {
namespace {

using Vertices = std::span<const std::uint32_t>;

struct Counting {
  std::vector<std::uint32_t> numbers;
};

// Calls `use` with the corners of each polygon, and which of them provokes.
template <bool first_provokes, typename Use>
void for_each_polygon(GLenum mode, Vertices v, const Use& use) {
  const std::size_t count = v.size();
  if (mode == GL_POLYGON) {
    if (count >= 3) use(v, 0);
  } else if (mode == GL_TRIANGLE_STRIP) {
    for (std::size_t i = 0; i + 2 < count; ++i) {
      use(std::array{v[i + i % 2], v[i + 1 - i % 2], v[i + 2]}, first_provokes ? i % 2 : 2);
    }
  } else if (mode == GL_TRIANGLE_FAN) {
    for (std::size_t i = 1; i + 1 < count; ++i) {
      use(std::array{v[0], v[i], v[i + 1]}, first_provokes ? 1 : 2);
    }
  } else if (mode == GL_QUAD_STRIP) {
    for (std::size_t i = 0; i + 3 < count; i += 2) {
      use(std::array{v[i], v[i + 1], v[i + 3], v[i + 2]}, first_provokes ? 0 : 2);
    }
  } else if (mode == GL_QUADS) {
    for (std::size_t i = 0; i + 3 < count; i += 4) {
      use(std::array{v[i], v[i + 1], v[i + 2], v[i + 3]}, first_provokes ? 0 : 3);
    }
  } else {
    for (std::size_t i = 0; i + 2 < count; i += 3) {
      use(std::array{v[i], v[i + 1], v[i + 2]}, first_provokes ? 0 : 2);
    }
  }
}

// Cuts each polygon into a fan about its provoking vertex, so that all of it is shaded alike. `use`
// gets each triangle's corners, and a bit for each whose edge to the next is the polygon's.
template <bool first_provokes, typename Use>
[[gnu::flatten]] void for_each_triangle(GLenum mode, Vertices vertices, const Use& use) {
  for_each_polygon<first_provokes>(mode, vertices, [&](const auto& corners, std::size_t provoking) {
    const std::size_t count = corners.size();
    const auto after_hub = [&](std::size_t steps) {
      return corners[provoking + steps - (provoking + steps >= count ? count : 0)];
    };
    const std::uint32_t hub = corners[provoking];
#pragma GCC unroll 2
    for (std::size_t i = 2; i < count; ++i) {
      const unsigned from_hub = i == 2 ? 1 : 0;
      const unsigned others = i + 1 == count ? 3 : 1;
      if constexpr (first_provokes) {
        use(hub, after_hub(i - 1), after_hub(i), from_hub | others << 1);
      } else {
        use(after_hub(i - 1), after_hub(i), hub, others | from_hub << 2);
      }
    }
  });
}

std::size_t triangles_of(GLenum mode, std::size_t vertices) {
  if (mode == GL_TRIANGLES) return vertices / 3;
  if (mode == GL_QUADS) return vertices / 4 * 2;
  if (mode == GL_QUAD_STRIP) vertices -= vertices % 2;
  return vertices < 3 ? 0 : vertices - 2;
}

template <bool first_provokes>
void add_polygons(Context& c, GLenum mode, Vertices vertices, const AttributeArray* edge_flags,
                  PrimitiveList& list) {
  const std::size_t before = list.indices.size();
  list.indices.resize(before + 3 * triangles_of(mode, vertices.size()));
  std::uint32_t* next = list.indices.data() + before;
  for_each_triangle<first_provokes>(
      mode, vertices, [&](std::uint32_t p, std::uint32_t q, std::uint32_t r, unsigned /*edges*/) {
        next[0] = p;
        next[1] = q;
        next[2] = r;
        next += 3;
      });
  if (mode >= GL_QUADS && numbers_primitives(c)) {
    std::vector<std::uint32_t>& ids = list.ids;
    for_each_polygon<first_provokes>(mode, vertices, [&](const auto& corners, std::size_t) {
      ids.resize(ids.size() + corners.size() - 2, ids.empty() ? 0 : ids.back() + 1);
    });
  }
  if (mode == GL_QUADS && is_capturing()) {
    for (std::size_t first = before / 3; first < list.indices.size() / 3; first += 2) {
      list.quads.push_back(static_cast<std::uint32_t>(first));
    }
  }
  if (c.state<PolygonState>().fills_both_faces()) return;
  const bool has_flags = is_one_of(mode, GL_TRIANGLES, GL_QUADS, GL_POLYGON);
  const Vec4& current = current_value(c, Attribute::edge_flag);
  const auto flag = [&](std::uint32_t index) -> unsigned {
    if (!has_flags) return 1;
    return (edge_flags != nullptr ? edge_flags->element(list.first + index) : current)[0] != 0;
  };
  for_each_triangle<first_provokes>(
      mode, vertices, [&](std::uint32_t p, std::uint32_t q, std::uint32_t r, unsigned edges) {
        list.edge_flags.push_back(
            static_cast<std::uint8_t>(edges & (flag(p) | flag(q) << 1 | flag(r) << 2)));
      });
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
  return is_one_of(mode, GL_POINTS, GL_LINES) ||
         (mode == GL_TRIANGLES && c.state<PolygonState>().fills_both_faces());
}

std::span<const std::uint32_t> counting(Context& c, std::size_t count) {
  std::vector<std::uint32_t>& numbers = c.state<Counting>().numbers;
  if (const std::size_t known = numbers.size(); known < count) {
    numbers.resize(count);
    std::iota(numbers.data() + known, numbers.data() + count, static_cast<std::uint32_t>(known));
  }
  return std::span(numbers).first(count);
}

void add_primitive(Context& c, GLenum mode, Vertices vertices, const AttributeArray* edge_flags,
                   PrimitiveList& list) {
  if (list.corners == 3) {
    const auto add =
        c.state<ShadeState>().first_provokes() ? add_polygons<true> : add_polygons<false>;
    return add(c, mode, vertices, edge_flags, list);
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
