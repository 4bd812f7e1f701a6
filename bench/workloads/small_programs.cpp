#include "support/programs/room.hpp"
#include "touchstone/random.hpp"
#include "workloads/workloads.hpp"

namespace touchstone::bench {

trial::Commands small_program_draws(Size size) {
  trial::Commands commands(size);
  commands.list.emplace_back(Clear{.color = opaque_black, .depth = 1.0F});
  ProgramDraw draw = trial::mesh("card", {1, 1}, [](float u, float v) {
    return Vec3{0.08F * u, -0.08F * v, 0};
  });
  draw.vertex =
      trial::shader("mesh.vert").set("to_clip", trial::room_camera(size)).set("tiling", {0.1});
  draw.fragment =
      trial::shader("plain.frag").set_texture("albedo", trial::tile_colors(TexelFormat::rgba8));
  touchstone::Random random(1);
  for (int i = 0; i < 10'000; ++i) {
    draw.vertex.set(
        "offset", {7 * random.fraction() - 3.5, 3.0 * random.fraction(), -2.0 * random.fraction()});
    draw.fragment.set("sunlight", {random.fraction()});
    commands.list.emplace_back(draw);
  }
  return commands;
}

}  // namespace touchstone::bench
