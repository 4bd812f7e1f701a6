#include "workloads/shapes.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace touchstone::bench {
namespace {

constexpr float full_turn = 2 * std::numbers::pi_v<float>;
constexpr float full_hd_area = 1920 * 1080;

void rotate(float& a, float& b, float angle) {
  const float cosine = std::cos(angle);
  const float sine = std::sin(angle);
  b = std::exchange(a, a * cosine - b * sine) * sine + b * cosine;
}

Vector turned(Vector vector, Vector angles) {
  rotate(vector.x, vector.y, angles.z);
  rotate(vector.y, vector.z, angles.x);
  rotate(vector.x, vector.y, angles.y);
  return vector;
}

Vertex at_distance(float x, float y, float distance) {
  return {.x = x, .y = y, .z = std::sqrt(1 / distance), .rhw = 1 / distance};
}

int at_least_one(int count, float scale) {
  return std::max(1, static_cast<int>(static_cast<float>(count) * scale));
}

}  // namespace

std::uint32_t pack(Color color) {
  const auto level = [](float value) {
    return static_cast<std::uint8_t>(std::lround(std::clamp(value, 0.0F, 1.0F) * 255));
  };
  return to_argb({level(color.r), level(color.g), level(color.b), level(color.a)});
}

Color random_color(Random& random, Color low, Color high) {
  return {random.between(low.r, high.r), random.between(low.g, high.g),
          random.between(low.b, high.b), random.between(low.a, high.a)};
}

Draw to_draw(Mesh mesh, State state) {
  return {.state = std::move(state),
          .vertices = std::move(mesh.vertices),
          .indices = std::move(mesh.indices)};
}

Mesh grid(Size cells, const std::function<Vertex(Uv)>& vertex) {
  Mesh mesh;
  for (int y = 0; y <= cells.height; ++y) {
    for (int x = 0; x <= cells.width; ++x) {
      const auto here = static_cast<std::uint32_t>(mesh.vertices.size());
      const std::uint32_t below = here + cells.width + 1;
      mesh.vertices.push_back(vertex({static_cast<float>(x) / static_cast<float>(cells.width),
                                      static_cast<float>(y) / static_cast<float>(cells.height)}));
      if (x == cells.width || y == cells.height) continue;
      mesh.indices.insert(mesh.indices.end(), {here, here + 1, below + 1, here, below + 1, below});
    }
  }
  return mesh;
}

void add_rectangle(Mesh& mesh, const Vertex& corner, float width, float height, Uv span) {
  const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
  for (const Uv share : {Uv{0, 0}, Uv{1, 0}, Uv{1, 1}, Uv{0, 1}}) {
    Vertex& vertex = mesh.vertices.emplace_back(corner);
    vertex.x += share.u * width;
    vertex.y += share.v * height;
    vertex.u += share.u * span.u;
    vertex.v += share.v * span.v;
  }
  for (const std::uint32_t index : {0, 1, 2, 0, 2, 3}) mesh.indices.push_back(first + index);
}

Stage::Stage(Size size, Random numbers)
    : width(static_cast<float>(size.width)),
      height(static_cast<float>(size.height)),
      random(numbers),
      frame(size) {}

int Stage::by_area(int at_1080p) const {
  return at_least_one(at_1080p, width * height / full_hd_area);
}

int Stage::by_side(int at_1080p) const {
  return at_least_one(at_1080p, std::sqrt(width * height / full_hd_area));
}

bool Stage::is_large() const { return width * height > full_hd_area / 2; }

Vertex Stage::project(Vector point) const {
  const float scale = height / point.z;
  return at_distance(width / 2 + point.x * scale, height / 2 + point.y * scale, point.z);
}

Vertex Stage::anywhere(float distance, Color color) {
  const float x = random.between(0, width);
  Vertex vertex = at_distance(x, random.between(0, height), distance);
  vertex.color = pack(color);
  return vertex;
}

void Stage::keep_visible(Mesh& mesh, Cull cull) const {
  std::vector<std::uint32_t> kept;
  for (auto corners = mesh.indices.begin(); corners != mesh.indices.end(); corners += 3) {
    const Vertex& a = mesh.vertices[corners[0]];
    const Vertex& b = mesh.vertices[corners[1]];
    const Vertex& c = mesh.vertices[corners[2]];
    const auto [left, right] = std::minmax({a.x, b.x, c.x});
    const auto [top, bottom] = std::minmax({a.y, b.y, c.y});
    const bool clockwise = (b.x - a.x) * (c.y - a.y) > (b.y - a.y) * (c.x - a.x);
    if (right > 0 && left < width && bottom > 0 && top < height &&
        cull != (clockwise ? Cull::clockwise : Cull::counter_clockwise)) {
      kept.insert(kept.end(), corners, corners + 3);
    }
  }
  mesh.indices = std::move(kept);
}

std::vector<Vertex> Stage::plane(float distance, float repeat) {
  const Uv tilt{random.between(-0.45F, 0.45F), random.between(-0.45F, 0.45F)};
  const float angle = random.between(0, full_turn);
  const float longer = std::max(1.0F, width / height * 9 / 16);  // Keeps the horizon out of view.
  Mesh screen;
  add_rectangle(screen, {.x = -0.5F, .y = -0.5F}, width, height);
  for (Vertex& corner : screen.vertices) {
    const Uv ray{(corner.x - width / 2) / height, (corner.y - height / 2) / height};
    const float stretch = 1 / (1 + ray.u * tilt.u / longer + ray.v * tilt.v);
    corner = at_distance(corner.x, corner.y, distance * stretch);
    corner.u = ray.u * stretch * repeat;
    corner.v = ray.v * stretch * repeat;
    rotate(corner.u, corner.v, angle);
  }
  return screen.vertices;
}

Mesh Stage::sprites(const Sprites& kind) {
  std::vector<float> distances(kind.count);
  for (float& distance : distances) distance = random.between(3, 40);
  std::ranges::sort(distances, std::greater{});
  Mesh mesh;
  for (const float distance : distances) {
    Vertex corner = anywhere(distance, random_color(random, kind.darkest, kind.lightest));
    const float half = random.between(kind.smallest, kind.largest) * height / 2160;
    corner.x -= half;
    corner.y -= half;
    add_rectangle(mesh, corner, 2 * half, 2 * half);
  }
  return mesh;
}

Torus Stage::torus(Size cells, Vector center, Color tint) {
  constexpr float tube = 0.42F;
  const Vector angles{.x = std::acos(random.between(-1, 1)),
                      .y = random.between(0, full_turn),
                      .z = random.between(0, full_turn)};
  std::vector<Vector> normals;
  Mesh mesh = grid(cells, [&](Uv uv) {
    const Vector spoke{std::cos(uv.u * full_turn), std::sin(uv.u * full_turn), 0};
    const float outward = std::cos(uv.v * full_turn);
    const Vector ring = turned(spoke, angles);
    const Vector n = normals.emplace_back(
        turned({spoke.x * outward, spoke.y * outward, std::sin(uv.v * full_turn)}, angles));
    Vertex vertex = project({center.x + ring.x + tube * n.x, center.y + ring.y + tube * n.y,
                             center.z + ring.z + tube * n.z});
    const float light = mix(0.2F, 1, std::max(0.0F, 0.48F * n.x - 0.64F * n.y - 0.6F * n.z));
    vertex.color = pack({tint.r * light, tint.g * light, tint.b * light, tint.a});
    vertex.u = 4 * uv.u;
    vertex.v = 2 * uv.v;
    return vertex;
  });
  keep_visible(mesh, Cull::clockwise);
  return {std::move(mesh), std::move(normals)};
}

}  // namespace touchstone::bench
