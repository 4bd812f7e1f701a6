// Reads a scene file's meshes, sprites, stars, lines and balls, as objects in a layer.
#include <bit>
#include <memory>
#include <random>
#include <utility>

#include "core/vector_math.hpp"
#include "formats/scenes/scene_parts.hpp"
#include "formats/state_fields.hpp"

namespace touchstone {
namespace {

// Reads those of `object_keys` that the kind of object has.
template <typename Object>
Object read_common(const Field& field, SceneReader& reader) {
  const Placement place = read_placement(field);
  Object object{.name = reader.name(field), .position = place.position};
  if constexpr (requires { object.orientation; }) object.orientation = place.orientation;
  if constexpr (requires { object.scale; }) object.scale = place.scale;
  if constexpr (requires { object.reflected; }) {
    field.read("reflected", object.reflected, &Field::boolean);
  }
  if constexpr (requires { object.material; }) {
    if (const auto own = field.find("material"))
      object.material = reader.material(*own, object.material);
  }
  field.read("hidden", object.hidden, &Field::boolean);
  return object;
}

template <typename Object>
Submit submit(Object object, Layer layer) {
  return [layer, kept = std::make_shared<Object>(std::move(object))](Scene& scene,
                                                                     const PoseContext& context) {
    if constexpr (std::same_as<Object, StarField>) {
      if (context.cut) kept->seen.reset();
    }
    scene.add(kept, layer);
  };
}

struct FlagKey {
  std::string_view key;
  bool MeshFlags::*flag;
};

constexpr std::array flag_keys{FlagKey{"lit", &MeshFlags::lit},
                               FlagKey{"baked_colors", &MeshFlags::baked_colors},
                               FlagKey{"own_colors", &MeshFlags::own_colors},
                               FlagKey{"sphere_map_first", &MeshFlags::sphere_map_first},
                               FlagKey{"sphere_map_second", &MeshFlags::sphere_map_second},
                               FlagKey{"no_cull", &MeshFlags::no_cull},
                               FlagKey{"always_drawn", &MeshFlags::always_drawn},
                               FlagKey{"unbounded", &MeshFlags::unbounded},
                               FlagKey{"finest", &MeshFlags::finest},
                               FlagKey{"morph_positions", &MeshFlags::morph_positions},
                               FlagKey{"morph_normals", &MeshFlags::morph_normals},
                               FlagKey{"sorted", &MeshFlags::sorted},
                               FlagKey{"portal_clipped", &MeshFlags::portal_clipped},
                               FlagKey{"sun_occluder", &MeshFlags::sun_occluder},
                               FlagKey{"soft_terminator", &MeshFlags::soft_terminator},
                               FlagKey{"reflected", &MeshFlags::reflected},
                               FlagKey{"alpha_shadows", &MeshFlags::alpha_shadows},
                               FlagKey{"shadow_only", &MeshFlags::shadow_only},
                               FlagKey{"no_emissive", &MeshFlags::no_emissive}};

// In a file, whatever an object is given takes effect unless a flag turns it off.
MeshFlags read_flags(const Field& field) {
  MeshFlags flags{.lit = true,
                  .baked_colors = true,
                  .own_colors = true,
                  .sphere_map_first = true,
                  .sphere_map_second = true,
                  .morph_positions = true,
                  .morph_normals = true,
                  .portal_clipped = field.find("portal").has_value()};
  for (const auto& [key, flag] : flag_keys) field.read(key, flags.*flag, &Field::boolean);
  return flags;
}

void check_mesh_keys(const Field& field) {
  std::vector<std::string_view> keys(object_keys.begin(), object_keys.end());
  for (const FlagKey& flag : flag_keys) keys.push_back(flag.key);
  field.check_keys({"mesh", "levels", "level", "material", "radius", "color", "light_mask",
                    "face_mask", "portal", "vertex_colors", "vertex_uv", "vertex_uv2", "copies"},
                   keys);
}

std::vector<Level> read_levels(const Field& field, SceneReader& reader) {
  const auto list = field.find("levels");
  if (!list) return {{reader.mesh(field["mesh"])}};
  if (field.find("mesh")) field.fail(R"(expected "mesh" or "levels", found both)");
  std::vector<Level> levels =
      read_list(*list, [&](const Field& entry) { return read_mesh_level(entry, reader); });
  if (levels.empty()) list->expected("at least one level");
  return levels;
}

FaceFlags read_face_mask(const Field& field) {
  FaceFlags heeded;
  for (const Field& name : field.elements()) {
    (name.one_of({"cap", "two_sided"}) == 0 ? heeded.cap : heeded.two_sided) = true;
  }
  return heeded;
}

MeshObject read_one_mesh(const Field& field, SceneReader& reader) {
  auto object = read_common<MeshObject>(field, reader);
  object.levels = read_levels(field, reader);
  reader.counts().add_meshes(field, object.levels);
  if (const auto own = field.find("material")) {
    const Material material = reader.material(*own);
    for (Level& level : object.levels) {
      level.mesh = level.mesh->with_materials(std::vector(level.mesh->groups().size(), material));
    }
  }
  object.flags = read_flags(field);
  object.color = {0, 0, 0, 1};
  field.read("color", object.color, read_float_color);
  field.read("level", object.level,
             [&](const Field& f) { return f.integer<std::size_t>(0, object.levels.size() - 1); });
  field.read("radius", object.radius, read_not_negative);
  field.read("light_mask", object.light_mask, read_mask);
  field.read("face_mask", object.face_mask, read_face_mask);
  field.read("portal", object.portal, [&](const Field& name) { return reader.portal(name); });
  field.read("vertex_colors", object.vertex_colors,
             [](const Field& list) { return read_list(list, read_float_color); });
  const auto read_uvs = [](const Field& list) { return read_list(list, read_uv_pair); };
  field.read("vertex_uv", object.vertex_uv[0], read_uvs);
  field.read("vertex_uv2", object.vertex_uv[1], read_uvs);
  return object;
}

// The places of a block of copies, x changing fastest.
std::vector<MeshCopy> read_copies(const Field& field, const MeshObject& object,
                                  SceneReader& reader) {
  field.check_keys({"count", "step"});
  const std::vector<Field> counts = field["count"].elements(3);
  const auto count = [&](std::size_t axis) {
    return counts[axis].integer<std::uint64_t>(1, 1 << 20);
  };
  const std::array along{count(0), count(1), count(2)};
  const std::uint64_t total = along[0] * along[1] * along[2];
  reader.counts().add_meshes(field, object.levels, total - 1);
  const Vec3 step = read_vec3(field["step"]);
  std::vector<MeshCopy> places;
  places.reserve(total);
  for (std::uint64_t i = 0; i < total; ++i) {
    const std::array index{i % along[0], i / along[0] % along[1], i / along[0] / along[1]};
    const Vec3 offset{step.x * static_cast<float>(index[0]), step.y * static_cast<float>(index[1]),
                      step.z * static_cast<float>(index[2])};
    places.push_back({object.position + offset, static_cast<std::uint32_t>(object.level)});
  }
  return places;
}

Sprite read_sprite(const Field& field, const Material& set_material, SceneReader& reader) {
  field.check_keys({"offset", "half_size", "bias", "color", "fade", "uv", "hidden", "material"});
  Sprite sprite;
  field.read("offset", sprite.offset, read_vec3);
  field.read("half_size", sprite.half_size, read_extent);
  field.read("bias", sprite.bias, &Field::finite_float);
  field.read("color", sprite.color, read_float_color);
  field.read("fade", sprite.fade, &Field::finite_float);
  field.read("hidden", sprite.hidden, &Field::boolean);
  if (const auto uv = field.find("uv")) {
    const Sides span = read_sides(*uv);
    sprite.top_left = {span.left, span.top};
    sprite.bottom_right = {span.right, span.bottom};
  }
  if (const auto own = field.find("material")) {
    sprite.material = std::make_shared<const Material>(reader.material(*own, set_material));
  }
  return sprite;
}

Star read_star(const Field& field, StarKind kind) {
  field.check_keys({"position", "color"});
  Star star;
  if (kind == StarKind::sky) {
    const Vec2 at = read_vec2(field["position"]);
    star.position = {at.x, at.y, 1};
  } else {
    star.position = read_vec3(field["position"]);
  }
  field.read("color", star.color, read_rgb);
  return star;
}

void scatter_stars(const Field& field, StarField& stars, SceneReader& reader) {
  std::uint32_t count = field.find("stars") ? 0 : 200;
  std::uint32_t seed = 1;
  Rgb color{1, 1, 1};
  field.read("count", count, [](const Field& f) { return f.integer<std::uint32_t>(); });
  field.read("seed", seed, [](const Field& f) { return f.integer<std::uint32_t>(); });
  field.read("color", color, read_rgb);
  reader.counts().add_generated(field, std::uint64_t{2} * count);
  std::mt19937 generator(seed);  // The standard fixes its output, though no distribution's.
  const auto fraction = [&] { return static_cast<float>(generator() >> 8) * 0x1p-24F; };
  for (std::uint32_t i = 0; i < count; ++i) {
    const Vec3 drawn{fraction(), fraction(), fraction()};
    if (stars.kind == StarKind::sky) {
      stars.stars.push_back(
          {{2 * drawn.x - 1, 2 * drawn.y - 1, 1}, color * mix(0.3F, 1.0F, drawn.z)});
    } else {
      stars.stars.push_back({drawn * static_cast<float>(stars.dust_mask), color});
    }
  }
}

std::uint32_t read_dust_mask(const Field& field) {
  const auto side = field.integer<std::uint32_t>(2, 1 << 24);
  if (!std::has_single_bit(side)) field.expected("a power of two");
  return side - 1;
}

Submit read_star_field(const Field& field, StarKind kind, Layer layer, SceneReader& reader) {
  auto stars = read_common<StarField>(field, reader);
  stars.kind = kind;
  field.read("side", stars.dust_mask, read_dust_mask);
  field.read("short_streaks", stars.short_streaks, &Field::boolean);
  if (const auto list = field.find("stars")) {
    stars.stars = read_list(*list, [kind](const Field& star) { return read_star(star, kind); });
  }
  scatter_stars(field, stars, reader);
  return submit(std::move(stars), layer);
}

}  // namespace

Level read_mesh_level(const Field& object, SceneReader& reader) {
  object.check_keys({"mesh", "until"});
  Level level{reader.mesh(object["mesh"])};
  object.read("until", level.until, &Field::positive_float);
  return level;
}

Submit read_mesh_object(const Field& object, Layer layer, SceneReader& reader) {
  check_mesh_keys(object);
  MeshObject mesh = read_one_mesh(object, reader);
  if (const auto copies = object.find("copies")) mesh.copies = read_copies(*copies, mesh, reader);
  return submit(std::move(mesh), layer);
}

Submit read_sprite_set(const Field& object, Layer layer, SceneReader& reader) {
  object.check_keys(
      {"type", "name", "hidden", "position", "scale", "material", "reflected", "sprites"});
  auto set = read_common<SpriteSet>(object, reader);
  set.sprites = {Sprite{}};
  object.read("sprites", set.sprites, [&](const Field& list) {
    return read_list(list, [&](const Field& f) { return read_sprite(f, set.material, reader); });
  });
  return submit(std::move(set), layer);
}

Submit read_sky(const Field& object, Layer layer, SceneReader& reader) {
  object.check_keys(
      {"type", "name", "hidden", "material", "reflected", "stars", "count", "seed", "color"},
      pose_keys);
  return read_star_field(object, StarKind::sky, layer, reader);
}

Submit read_dust(const Field& object, Layer layer, SceneReader& reader) {
  object.check_keys({"type", "name", "hidden", "material", "reflected", "stars", "count", "seed",
                     "color", "side", "short_streaks"},
                    pose_keys);
  return read_star_field(object, StarKind::dust, layer, reader);
}

Submit read_line_object(const Field& object, Layer layer, SceneReader& reader) {
  object.check_keys({"material", "vertices", "colors", "segments"}, object_keys);
  auto lines = read_common<LineObject>(object, reader);
  lines.vertices = read_list(object["vertices"], read_vec3);
  const std::size_t count = lines.vertices.size();
  if (const auto colors = object.find("colors")) {
    for (const Field& color : colors->elements(count))
      lines.colors.push_back(read_float_color(color));
  }
  if (const auto segments = object.find("segments")) {
    lines.segments = read_list(*segments, [count](const Field& segment) {
      const std::vector<Field> ends = segment.elements(2);
      return std::array{read_vertex_index(ends[0], count), read_vertex_index(ends[1], count)};
    });
  } else {
    for (std::uint32_t i = 1; i < count; ++i) lines.segments.push_back({i - 1, i});
  }
  return submit(std::move(lines), layer);
}

Submit read_ball(const Field& object, Layer layer, SceneReader& reader) {
  object.check_keys({"type", "name", "hidden", "position", "material", "size", "color"});
  auto ball = read_common<Ball>(object, reader);
  object.read("size", ball.size, read_not_negative);
  object.read("color", ball.color, read_float_color);
  return submit(std::move(ball), layer);
}

}  // namespace touchstone
