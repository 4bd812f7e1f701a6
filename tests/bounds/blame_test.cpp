// Which command a fault is blamed on, where its pixels show other commands; and why a pixel is
// unproven.
#include <gmock/gmock.h>

#include "bounds/shots.hpp"
#include "support/random_draws.hpp"

namespace touchstone::blame_test {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr Size size{128, 96};
const State solid_state{.depth_test = Compare::greater_equal, .depth_write = true};

Draw named(std::string name, Draw draw) {
  draw.name = std::move(name);
  return draw;
}

// The crate is half behind the wall.
struct Yard {
  Clear sky{.color = Rgba8{20, 40, 90, 255}, .depth = 0.F, .name = "sky"};
  Draw wall = named("wall", quad(9.5F, 9.5F, 59.5F, 79.5F, 0xFF909090, solid_state, 0.75F));
  Draw crate = named("crate", quad(44.5F, 30.5F, 74.5F, 50.5F, 0xFFC08020, solid_state, 0.5F));

  [[nodiscard]] Frame direct() const { return frame_of(size, {sky, wall, crate}); }

  // As a program draws it through a framebuffer object, whose rows run the other way.
  [[nodiscard]] Frame through_a_target() const {
    const TextureRef scene = Texture::color_target(size);
    FrameBuilder builder(size);
    builder.begin_pass({.color = scene}).clear(sky).draw(wall).draw(crate);
    const Draw show = with_vertices(sheet(size, ~0U, {.texture = scene}),
                                    [](Vertex& vertex) { vertex.v = 1 - vertex.v; });
    return builder.begin_pass(builder.main_pass()).draw(named("show", show)).finish();
  }
};

std::vector<std::string> blamed(const Yard& faulty, Frame (Yard::*way)() const) {
  const Verdict verdict = judged((Yard().*way)(), rendered((faulty.*way)()).image);
  std::vector<std::string> names;
  for (const Blame& blame : verdict.blame) names.push_back(blame.name);
  return names;
}

void expect_blame_on(const std::string& name, const Yard& faulty) {
  EXPECT_THAT(blamed(faulty, &Yard::direct), ElementsAre(name));
  EXPECT_THAT(blamed(faulty, &Yard::through_a_target), ElementsAre(name));
}

Draw moved(const Draw& draw, float x, float y) {
  return with_vertices(draw, [&](Vertex& vertex) {
    vertex.x += x;
    vertex.y += y;
  });
}

TEST(Blame, FallsOnADrawThatIsShiftedOverItsNeighbors) {
  expect_blame_on("wall", {.wall = moved(Yard().wall, 1, 1)});
}

TEST(Blame, FallsOnADrawThatHasMovedRightAway) {
  Yard yard;
  yard.crate = with_vertices(yard.crate, [](Vertex& vertex) {
    vertex.x = 100 + (vertex.x - 44.5F) / 2;
    vertex.y += 40;
  });
  expect_blame_on("crate", yard);
}

TEST(Blame, FallsOnADrawThatShouldBeHidden) {
  Yard yard;
  yard.crate.state.depth_test = Compare::always;
  expect_blame_on("crate", yard);
}

TEST(Blame, NamesAClear) {
  Yard yard;
  yard.sky.color = opaque_black;
  expect_blame_on("sky", yard);
}

TEST(Blame, IsSharedForAMistakeInEveryDraw) {
  const Frame frame = Yard().direct();
  Image shot = rendered(frame).image;
  for (Rgba8& pixel : shot.pixels()) pixel.g += 20;
  EXPECT_EQ(judged(frame, shot).blame.size(), 3);
}

TEST(Blame, TellsALostDrawFromOthersOnTheSamePixels) {
  std::vector<Command> layers{sheet(size, 0xFF202020)};
  for (const std::uint32_t color : {0xFF101010, 0xFF282828, 0xFF404040}) {
    layers.emplace_back(quad(9.5F, 9.5F, 39.5F, 39.5F, color, {.blend = blend::add}));
  }
  for (const std::size_t lost : {1, 2, 3}) {
    std::vector<Command> rest = layers;
    rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(lost));
    EXPECT_EQ(judged(frame_of(size, layers), drawn(size, rest)).blame.at(0).command, lost);
  }
}

// A target keeps no alternatives apart, so whatever is in doubt there is unproven.
Verdict through_a_target(const std::vector<Command>& commands) {
  const TextureRef scene = Texture::color_target(size);
  FrameBuilder builder(size);
  builder.begin_pass({.color = scene});
  for (const Command& command : commands) builder.add(command);
  const Frame frame = builder.begin_pass(builder.main_pass()).copy({scene}).finish();
  return judged(frame, rendered(frame).image);
}

std::optional<Doubt> doubt_of(const std::vector<Command>& commands) {
  const std::vector<UnprovenCause> causes = through_a_target(commands).unproven_causes;
  return causes.empty() ? std::nullopt : std::optional(causes[0].doubt);
}

TEST(Doubts, TwoSurfacesAtAlmostOneDepthFight) {
  const Verdict verdict =
      through_a_target({sheet(size, 0xFF000000, solid_state, 0.5F),
                        named("decal", sheet(size, ~0U, solid_state, 0.5000001F))});
  EXPECT_THAT(describe(verdict), HasSubstr("why: z-fighting; two surfaces lie at almost the same "
                                           "depth\n  from: draw 2 \"decal\" in pass 1, about"));
  EXPECT_THAT(to_json(verdict), HasSubstr(R"("doubt": "z_fighting")"));
}

TEST(Doubts, UndefinedColorsOrDepthsAreTracedToWhereTheyBegin) {
  EXPECT_EQ(doubt_of({Clear{.color = opaque_black, .undefined = true}}), Doubt::undefined_contents);
  const Verdict depths = through_a_target(
      {Clear{.depth = 0.F, .undefined = true, .name = "new"}, sheet(size, ~0U, solid_state, 0.5F)});
  EXPECT_EQ(depths.unproven_causes.at(0).doubt, Doubt::undefined_contents);
  EXPECT_EQ(depths.unproven_causes.at(0).name, "new");
}

TEST(Doubts, OthersAreToldApart) {
  const TextureRef noise = Texture::create(RandomDraws(3, size).noise({64, 64}), Mips::none);
  const Draw far = with_vertices(sheet(size, ~0U, {.texture = noise}),
                                 [](Vertex& vertex) { vertex.u = vertex.u * 9 + 1e5F; });
  EXPECT_EQ(doubt_of({far}), Doubt::fine_texture);
  const Draw line{.primitive = Primitive::lines, .vertices = {{10, 20.5F}, {90, 20.5F}}};
  EXPECT_EQ(doubt_of({line}), Doubt::fine_geometry);
  const Draw leaf =
      with_vertices(sheet(size, 0x7FFFFFFF, {.alpha_test = AlphaTest{}}),
                    [](Vertex& vertex) { vertex.color += vertex.x > 0 ? 0x02000000 : 0; });
  EXPECT_EQ(doubt_of({leaf}), Doubt::cut_out);
  std::vector<Command> haze(
      100, sheet(size, 0x80020202, {.blend = {BlendFactor::source_alpha, BlendFactor::one}}));
  EXPECT_EQ(doubt_of(haze), Doubt::many_layers);
}

}  // namespace touchstone::blame_test
