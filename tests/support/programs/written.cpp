#include "support/programs/written.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/vector_math.hpp"
#include "support/programs/room.hpp"
#include "touchstone/random.hpp"

namespace touchstone::trial {
namespace {

using enum TexelFormat;

const Clear dusk{.color = Rgba8{40, 50, 70, 255}, .depth = 1.F};

void append(Commands& commands, const std::vector<ProgramDraw>& draws) {
  commands.list.insert(commands.list.end(), draws.begin(), draws.end());
}

void add_walls(Commands& commands, const BoundProgram& fragment) {
  commands.list.emplace_back(dusk);
  append(commands, walls(room_camera(commands.size()), fragment));
}

void add_room(Commands& commands, const BoundProgram& fragment) {
  add_walls(commands, fragment);
  append(commands, ornaments(room_camera(commands.size()), fragment));
}

BoundProgram tiled(const std::string& file, TexelFormat format = rgba8) {
  return shader(file).set_texture("albedo", tile_colors(format), trilinear);
}

BoundProgram sunlit(float sunlight = 0.8F) {
  return tiled("plain.frag").set("sunlight", {sunlight});
}

// Begins a pass into a new target of the picture's size.
TextureRef begin_target(Commands& commands, TexelFormat format, int samples = 1) {
  TextureRef target = Texture::target(commands.size(), format, samples);
  commands.list.emplace_back(RenderPass{.color = target});
  return target;
}

void finish_with(Commands& commands, const BoundProgram& fragment) {
  commands.list.emplace_back(commands.main_pass);
  commands.list.emplace_back(whole_screen(fragment));
}

// The place and size, turn and tint of things that float in the room, at locations 4 to 6.
std::vector<Attribute> scattered(int count, float size, std::uint32_t divisor) {
  Random random(7);
  const auto between = [&](float low, float high) { return mix(low, high, random.fraction()); };
  std::array<std::vector<float>, 3> values;
  for (int i = 0; i < count; ++i) {
    values[0].insert(values[0].end(), {between(-3.5F, 3.5F), between(0.3F, 2.4F), between(-2.5F, 1),
                                       size * between(0.6F, 1)});
    const Vec3 axis = unit({between(-1, 1), between(-1, 1), between(0.2F, 1)}) * 0.6F;
    values[1].insert(values[1].end(), {axis.x, axis.y, axis.z, 0.8F});
    values[2].insert(values[2].end(), {between(0.5F, 1), between(0.6F, 1), between(0.4F, 1), 1});
  }
  std::vector<Attribute> attributes;
  for (std::uint32_t i = 0; i < values.size(); ++i) {
    attributes.push_back(float_attribute(4 + i, 4, std::move(values[i])));
    attributes.back().divisor = divisor;
  }
  return attributes;
}

ProgramDraw instanced(ProgramDraw draw, int count, float size, Size picture) {
  for (Attribute& each : scattered(count, size, 1)) draw.attributes.push_back(std::move(each));
  draw.instances = count;
  draw.vertex = shader("instances.vert").set("to_clip", room_camera(picture));
  return draw;
}

void lighting(Commands& commands, float factor) {
  BoundProgram lit = tiled("lighting.frag");
  lit.set("eye", eye).set("intensity", {0.8 * factor}).set("light_count", {4});
  for (int i = 0; i < 4; ++i) {
    lit.set(fmt::format("lights[{}].position", i), {2.4 * i - 3.6, 2.8, i % 2 * 3.0});
    lit.set(fmt::format("lights[{}].range", i), {9});
    lit.set(fmt::format("lights[{}].color", i), {1 - 0.2 * i, 0.7, 0.4 + 0.2 * i});
  }
  add_room(commands, lit);
}

void materials(Commands& commands, float factor) {
  const TextureRef finish = picture({64, 64}, rgba8, Levels::all, [](Vec3 uv) {
    return Channels{1, 0.7F - 0.15F * tile_height(uv), 0.25F + 0.25F * wave(uv.y), 1};
  });
  add_room(commands, tiled("materials.frag", srgba8)
                         .set_texture("finish", finish, trilinear)
                         .set("eye", eye)
                         .set("sunlight", {4.5 * factor}));
}

BoundProgram bumpy(const std::string& file) {
  return tiled(file).set_texture("bumps", tile_bumps(), trilinear).set("eye", eye);
}

void normal_map(Commands& commands, float factor) {
  add_room(commands, bumpy("normal_map.frag").set("intensity", {0.95 * factor}));
}

void parallax(Commands& commands, float factor) {
  add_room(commands, bumpy("parallax.frag").set("brightness", {1.15 * factor}));
}

void shadow_map(Commands& commands, float factor) {
  const Vec3 sun{0.48F, 0.64F, 0.6F};
  const TextureRef map = Texture::depth_target({512, 512});
  const Matrix to_map = camera(sun * 12, {}, 0.3F, map->size());
  commands.list.emplace_back(RenderPass{.name = "shadows", .depth = map});
  commands.list.emplace_back(Clear{.depth = 1.F});
  append(commands, ornaments(to_map, {}));
  commands.list.emplace_back(commands.main_pass);
  add_room(commands, tiled("shadow_map.frag")
                         .set_texture("shadows", map, clamped)
                         .set("to_map", to_map)
                         .set("direction", {sun.x, sun.y, sun.z})
                         .set("sunlight", {0.95 * factor}));
}

// Rows of digits, each made of up to seven strokes.
float digit_field(Vec3 uv) {
  constexpr std::array<unsigned, 10> digits{0x77, 0x24, 0x5D, 0x6D, 0x2E,
                                            0x6B, 0x7B, 0x25, 0x7F, 0x6F};
  const Vec2 cell{std::floor(uv.x * 10), std::floor(uv.y * 4)};
  const Vec2 place{(uv.x * 10 - cell.x - 0.5F) * 4, (uv.y * 4 - cell.y - 0.5F) * 7};
  const unsigned strokes = digits.at(static_cast<std::size_t>(cell.x + 3 * cell.y) % 10);
  constexpr std::array<Vec2, 7> middles{
      {{0, -2}, {-1, -1}, {1, -1}, {0, 0}, {-1, 1}, {1, 1}, {0, 2}}};
  float distance = 1;
  for (std::size_t i = 0; i < middles.size(); ++i) {
    if ((strokes >> i & 1) == 0) continue;
    Vec3 away{std::abs(place.x - middles[i].x), std::abs(place.y - middles[i].y), 0};
    float& along = i % 3 == 0 ? away.x : away.y;
    along = std::max(along - 1, 0.F);
    distance = std::min(distance, length(away));
  }
  return 0.8F * (1 - distance);
}

void distance_text(Commands& commands, float factor) {
  const TextureRef field = picture({256, 128}, rgba8, Levels::one, [](Vec3 uv) {
    return Channels{digit_field(uv), 0, 0, 1};
  });
  ProgramDraw page = mesh("page", {4, 4}, [](float u, float v) {
    return Vec3{11 * u - 5.5F, 3.4F - 5 * v, 3 * v - 1.8F};
  });
  page.vertex = shader("mesh.vert").set("to_clip", room_camera(commands.size())).set("tiling", {1});
  page.fragment =
      shader("distance_text.frag").set_texture("field", field).set("paper", {0.95 * factor});
  commands.list = {dusk, page};
}

void blur(Commands& commands, float factor) {
  BoundProgram blurring = shader("blur.frag");
  const TextureRef sharp = begin_target(commands, rgba8);
  add_room(commands, sunlit());
  const TextureRef smeared = begin_target(commands, rgba8);
  blurring.set_texture("picture", sharp, clamped).set("direction", {1, 0}).set("gain", {1});
  commands.list.emplace_back(whole_screen(blurring));
  blurring.set_texture("picture", smeared, clamped).set("direction", {0, 1}).set("gain", {factor});
  finish_with(commands, blurring);
}

// Eight bones, each bent a little further than the one that it stands on.
std::vector<float> bent_bones(float turns) {
  std::vector<float> bones;
  Vec2 joint;
  for (int bone = 0; bone < 8; ++bone) {
    const auto number = static_cast<float>(bone);
    const Vec2 up{wave(turns * number), wave(turns * number + 0.25F)};
    const Vec2 origin = joint - up * (0.35F * number);
    bones.insert(bones.end(),
                 {up.y, -up.x, 0, 0, up.x, up.y, 0, 0, 0, 0, 1, 0, origin.x, origin.y, 0, 1});
    joint = joint + up * 0.35F;
  }
  return bones;
}

void skinning(Commands& commands, float factor) {
  constexpr Size quads{24, 48};
  ProgramDraw arm = mesh("arm", quads, [](float u, float v) {
    const float radius = 0.45F * std::sqrt(std::max(v, 0.F));
    return Vec3{-radius * wave(u), 2.8F * (1 - v), -radius * wave(u + 0.25F)};
  });
  std::vector<std::uint8_t> joints;
  std::vector<float> weights;
  for (int vertex = 0; vertex < (quads.width + 1) * (quads.height + 1); ++vertex) {
    const int sixths = quads.height - vertex / (quads.width + 1);
    const float t = static_cast<float>(sixths % 6) / 6;
    for (int i = -2; i < 2; ++i) {
      joints.push_back(static_cast<std::uint8_t>(std::clamp(sixths / 6 + i, 0, 7)));
    }
    weights.insert(weights.end(), {(1 - t) / 4, (2 - t) / 4, (1 + t) / 4, t / 4});
  }
  arm.attributes.push_back({4, std::move(joints), 4, 4, AttributeType::uint8});
  arm.attributes.push_back(float_attribute(5, 4, std::move(weights)));
  arm.fragment = sunlit(factor);
  arm.vertex = shader("skinning.vert").set("to_clip", room_camera(commands.size()));
  add_walls(commands, sunlit(0.4F));
  for (const float place : {-2.F, -1.F, 0.F, 1.F, 2.F}) {
    arm.vertex.set("offset", {1.1 * place, 0, 0.6 - 0.2 * place * place});
    arm.vertex.set("bones", bent_bones(0.012F * place + 0.006F));
    commands.list.emplace_back(arm);
  }
}

void cube_reflection(Commands& commands, float factor) {
  const TextureRef sky = stack(TextureShape::cube, {32, 32}, 6, rgba8, Levels::all, [](Vec3 way) {
    const float cloud = 0.12F * wave(way.x) * wave(way.z);
    return Channels{0.65F - 0.2F * way.y + cloud, 0.7F + 0.1F * way.x + cloud, 0.65F + 0.3F * way.y,
                    1};
  });
  add_room(commands, shader("cube_reflection.frag")
                         .set_texture("surroundings", sky, trilinear)
                         .set("eye", eye)
                         .set("clarity", {1.1 * factor}));
}

void volume(Commands& commands, float factor) {
  const TextureRef cloud =
      stack(TextureShape::volume, {32, 32}, 32, rgba8, Levels::one, [](Vec3 p) {
        const float puffs = wave(2 * p.x + p.z) * wave(2 * p.y - p.z);
        const float density = 1.2F - 1.6F * length(p - Vec3{0.5F, 0.5F, 0.5F}) + 0.3F * puffs;
        return Channels{1 - 0.4F * p.z, 0.5F + 0.4F * p.y, 0.4F + 0.5F * p.x, density};
      });
  commands.list = {whole_screen(shader("volume.frag")
                                    .set_texture("cloud", cloud, clamped)
                                    .set("steps", {12})
                                    .set("glow", {1.2 * factor}))};
}

void terrain(Commands& commands, float factor) {
  const TextureRef heights = picture({64, 64}, rgba32f, Levels::one, [](Vec3 p) {
    return Channels{0.5F + 0.35F * wave(3 * p.x) * wave(2 * p.y) + 0.12F * wave(5 * p.x + 7 * p.y)};
  });
  const TextureRef grounds =
      stack(TextureShape::array, {64, 64}, 4, rgba8, Levels::all, [](Vec3 p) {
        constexpr std::array<Vec3, 4> colors{
            {{0.9F, 0.8F, 0.55F}, {0.45F, 0.75F, 0.35F}, {0.7F, 0.65F, 0.6F}, {0.95F, 0.95F, 1}}};
        const Vec3 c =
            colors.at(static_cast<std::size_t>(4 * p.z)) * (0.9F + 0.1F * tile_height(p));
        return Channels{c.x, c.y, c.z, 1};
      });
  ProgramDraw land = ground({64, 64});
  land.vertex = shader("terrain.vert")
                    .set_texture("heights", heights, nearest)
                    .set("to_clip", camera({0, 5, 3}, {0, 0, -1.5F}, 0.35F, commands.size()));
  land.fragment = shader("terrain.frag")
                      .set_texture("grounds", grounds, trilinear)
                      .set("sunlight", {0.9 * factor});
  commands.list = {dusk, land};
}

void tone_mapping(Commands& commands, float factor) {
  const TextureRef light = begin_target(commands, rgba16f);
  add_room(commands, sunlit(5));
  finish_with(commands, shader("tone_mapping.frag")
                            .set_texture("picture", light, nearest)
                            .set("exposure", {0.6 * factor}));
}

void deferred(Commands& commands, float factor) {
  const Size size = commands.size();
  const RenderPass surfaces{"surfaces",
                            Texture::target(size, srgba8),
                            Texture::depth_target(size),
                            {Texture::target(size, rgba16f), Texture::target(size, rgba32f)}};
  commands.list.emplace_back(surfaces);
  add_room(commands, tiled("deferred_surface.frag"));
  finish_with(commands, shader("deferred_light.frag")
                            .set_texture("colors", surfaces.color, nearest)
                            .set_texture("normals", surfaces.more_colors[0], nearest)
                            .set_texture("positions", surfaces.more_colors[1], nearest)
                            .set_texture("depths", surfaces.depth, nearest)
                            .set("intensity", {0.9 * factor}));
}

void foliage(Commands& commands, float factor) {
  const TextureRef leaf = picture({64, 64}, rgba8, Levels::all, [](Vec3 p) {
    const float inside = 0.4F * wave(p.y / 2) - std::abs(p.x - 0.5F);
    return Channels{0.6F, 0.95F - 0.3F * inside, 0.4F, 0.45F + 2 * inside};
  });
  const auto card = [](float u, float v) { return Vec3{1.4F * u - 0.7F, 1 - 2 * v, 0}; };
  ProgramDraw leaves = instanced(mesh("leaves", {1, 1}, card), 40, 0.7F, commands.size());
  leaves.state.cull = Cull::none;
  leaves.state.alpha_to_coverage = true;
  leaves.fragment =
      shader("foliage.frag").set_texture("leaf", leaf, clamped).set("sunlight", {1.1 * factor});
  const TextureRef samples = begin_target(commands, rgba8, 4);
  add_walls(commands, sunlit(0.5F));
  commands.list.insert(commands.list.end(), {leaves, commands.main_pass, Copy{samples}});
}

void instancing(Commands& commands, float factor) {
  ProgramDraw rings = instanced(ring({16, 8}), 60, 0.5F, commands.size());
  rings.fragment = shader("instancing.frag").set("sunlight", {factor});
  add_walls(commands, sunlit(0.4F));
  commands.list.emplace_back(rings);
}

void point_sprites(Commands& commands, float factor) {
  constexpr int count = 150;
  const Size size = commands.size();
  add_walls(commands, sunlit(0.2F));
  commands.list.emplace_back(
      ProgramDraw{.name = "sparks",
                  .primitive = Primitive::points,
                  .state = {.depth_test = Compare::less, .blend = blend::premultiplied},
                  .vertex = shader("point_sprites.vert")
                                .set("to_clip", room_camera(size))
                                .set("pixels", {1.25 * size.height}),
                  .fragment = shader("point_sprites.frag").set("glow", {1.1 * factor}),
                  .attributes = scattered(count, 0.5F, 0),
                  .vertex_count = count});
}

void water(Commands& commands, float factor) {
  ProgramDraw sea = ground({8, 8});
  sea.vertex =
      shader("mesh.vert").set("to_clip", camera({0, 3, 4}, {0, 0, -0.5F}, 0.35F, commands.size()));
  sea.fragment =
      shader("water.frag").set("eye", {0, 3, 4}).set("time", {0.7}).set("daylight", {1.3 * factor});
  commands.list = {dusk, sea};
}

void cutaway(Commands& commands, float factor) {
  add_room(commands, shader("cutaway.frag").set("eye", eye).set("brightness", {factor}));
  for (auto& command : commands.list) {
    if (auto* draw = std::get_if<ProgramDraw>(&command)) draw->state.cull = Cull::none;
  }
}

void combiner(Commands& commands, float factor) {
  const TextureRef light_map = picture({16, 16}, rgb565, Levels::one, [](Vec3 p) {
    const float light = 0.5F + 0.1F * wave(p.x) * wave(p.y);
    return Channels{light, light, 0.9F * light, 1};
  });
  const TextureRef decal = picture({16, 16}, rgba8, Levels::one, [](Vec3 p) {
    const bool marked = std::abs(p.x - 0.5F) + std::abs(p.y - 0.5F) < 0.2F;
    return marked ? Channels{0.3F, 0.6F, 0.9F, 1} : Channels{1, 0, 1, 1};
  });
  std::vector<double> table;
  for (int distance = 0; distance < 16; ++distance) table.push_back(distance * distance / 200.0);
  add_room(commands, tiled("combiner.frag")
                         .set_texture("light_map", light_map)
                         .set_texture("decal", decal, nearest)
                         .set("fog_table", table)
                         .set("overbright", {2.0 * factor}));
}

void tile_map(Commands& commands, float factor) {
  Random random(3);
  const TextureRef map = picture({20, 12}, rgba32u, Levels::one, [&](Vec3 /*uv*/) {
    return Channels{static_cast<float>(random.next() % 16)};
  });
  const TextureRef tiles = picture({32, 8}, rgba32i, Levels::one, [](Vec3 p) {
    const float tile = std::floor(4 * p.x);
    return Channels{4 * tile + std::floor(2.8F * length({4 * p.x - tile, p.y, 0}))};
  });
  const TextureRef palette = picture({16, 1}, rgba8, Levels::one, [](Vec3 p) {
    return Channels{0.7F + 0.3F * wave(p.x), 0.7F + 0.25F * wave(4 * p.x), 1 - 0.6F * p.x, 1};
  });
  commands.list = {whole_screen(shader("tile_map.frag")
                                    .set_texture("map", map, nearest)
                                    .set_texture("tiles", tiles, nearest)
                                    .set_texture("palette", palette, nearest)
                                    .set("scroll", {37, 10})
                                    .set("brightness", {factor}))};
}

constexpr std::array<WrittenProgram, 20> all{{
    {"lighting", "intensity", lighting},
    {"materials", "sunlight", materials},
    {"normal_map", "intensity", normal_map},
    {"parallax", "brightness", parallax},
    {"shadow_map", "sunlight", shadow_map},
    {"distance_text", "paper", distance_text},
    {"blur", "gain", blur},
    {"skinning", "sunlight", skinning},
    {"cube_reflection", "clarity", cube_reflection},
    {"volume", "glow", volume},
    {"terrain", "sunlight", terrain},
    {"tone_mapping", "exposure", tone_mapping},
    {"deferred", "intensity", deferred},
    {"foliage", "sunlight", foliage},
    {"instancing", "sunlight", instancing},
    {"point_sprites", "glow", point_sprites},
    {"water", "daylight", water},
    {"cutaway", "brightness", cutaway},
    {"combiner", "overbright", combiner},
    {"tile_map", "brightness", tile_map},
}};

}  // namespace

Commands WrittenProgram::commands(Size size, float factor) const {
  Commands result(size);
  add(result, factor);
  return result;
}

std::span<const WrittenProgram> written_programs() { return all; }

const WrittenProgram& written_program(std::string_view name) {
  std::string names;
  for (const WrittenProgram& program : all) {
    if (program.name == name) return program;
    names += fmt::format(" {}", program.name);
  }
  throw Error(fmt::format("no written program is named \"{}\"; there are:{}", name, names));
}

}  // namespace touchstone::trial
