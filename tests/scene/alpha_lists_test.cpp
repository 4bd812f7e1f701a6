// The alpha-list policy: its tables, its lists and its barriers.
#include "touchstone/alpha_lists.hpp"

#include <gtest/gtest.h>

#include <array>
#include <memory>
#include <string>

#include "scene/staging.hpp"
#include "support/pixels.hpp"

namespace touchstone::staging::alpha_lists_test {

constexpr Surface solid{};
constexpr Surface blended{.type = surface_type::alpha};
constexpr Surface leaves{.type = surface_type::clip_map, .paletted = true};

TextureRef flat(Rgba8 color) { return Texture::create(Image({1, 1}, color)); }

// A card with one subset for each surface.
MeshObject subsets(const std::string& name, std::initializer_list<Surface> surfaces,
                   const Material& material = unlit) {
  MeshData data = card(500);
  data.polygons.resize(surfaces.size());
  data.groups.clear();
  for (const Surface& surface : surfaces) data.groups.push_back({material, 1, surface});
  return object_of(data, name);
}

void submit(AlphaLists& lists, MeshObject object, int times = 1) {
  for (int i = 0; i < times; ++i) lists.submit(object);
}

Drawn run(AlphaLists::Steps steps, AlphaSettings settings = {}, Rgba8 background = opaque_black) {
  Scene scene = classic_scene();
  scene.background = background;
  scene.alpha_lists = {std::move(settings), std::move(steps)};
  return draw(scene, {8, 8});
}

std::uint32_t mask_of(std::uint32_t type, Stippling stippling) {
  MeshData data = card(500);
  data.groups[0].surface.type = type;
  data.polygons[0].stippling = stippling;
  return subset_mask(*Mesh::create(data), 0);
}

TEST(AlphaMasks, TakeTheFirstMatchingTypeAndTheSignedStippling) {
  EXPECT_EQ(mask_of(0, {0x7F}), 1);
  EXPECT_EQ(mask_of(0, {0x80}), 0);
  EXPECT_EQ(mask_of(0x104, {0}), 2);
  EXPECT_EQ(mask_of(0x200, {0}), 2);
  EXPECT_EQ(mask_of(0x10010, {1}), 3);
  EXPECT_EQ(mask_of(0x14, {1}), 9);
  EXPECT_EQ(mask_of(0x10, {0xFF}), 4);
  EXPECT_EQ(mask_of(0, {.byte = 1, .back = true}), 0);
  EXPECT_EQ(subset_mask(*subsets("", {{.stippling = 0x7F}}).levels[0].mesh, 0), 1);
}

constexpr std::array<std::uint32_t, 8> all_masks{0, 1, 2, 3, 4, 5, 8, 9};

// A letter for each of `all_masks`: now, Clip, Alpha, or Both the clip list and now.
std::string routes(std::uint32_t delay, bool multipass, RouteConditions conditions) {
  std::string letters;
  for (const std::uint32_t mask : all_masks) {
    letters +=
        std::string_view(".CAB").at(static_cast<int>(route(mask, {delay, multipass}, conditions)));
  }
  return letters;
}

TEST(AlphaRoutes, FollowTheTableForEveryMaskAndFlag) {
  // For each delay mask: without, and then with, a material that has alpha.
  constexpr std::array<std::array<std::string_view, 2>, 16> table{{{"........", "........"},
                                                                   {".A.A.A.C", ".A.A.A.C"},
                                                                   {"..AA....", "..AA...."},
                                                                   {".AAA.A.C", ".AAA.A.C"},
                                                                   {"....AA..", "AAAAAAAA"},
                                                                   {".A.AAA.C", "AAAAAAAC"},
                                                                   {"..AAAA..", "AAAAAAAA"},
                                                                   {".AAAAA.C", "AAAAAAAC"},
                                                                   {"......CC", "......CC"},
                                                                   {".A.A.ACC", ".A.A.ACC"},
                                                                   {"..AA..CC", "..AA..CC"},
                                                                   {".AAA.ACC", ".AAA.ACC"},
                                                                   {"....AACC", "AAAAAACC"},
                                                                   {".A.AAACC", "AAAAAACC"},
                                                                   {"..AAAACC", "AAAAAACC"},
                                                                   {".AAAAACC", "AAAAAACC"}}};
  for (std::uint32_t delay = 0; delay < 0x20; ++delay) {
    for (int flags = 0; flags < 16; ++flags) {
      const bool multipass = (flags & 8) != 0;
      const RouteConditions conditions{(flags & 1) != 0, (flags & 2) != 0, (flags & 4) != 0};
      std::string expected(table[delay % 16][conditions.material_has_alpha ? 1 : 0]);
      if (multipass && delay != 0) expected.replace(6, 2, "BB");
      if (conditions.sky || conditions.detail) expected = "........";
      ASSERT_EQ(routes(delay, multipass, conditions), expected) << delay << ", " << flags;
    }
  }
  EXPECT_EQ(AlphaSettings{}.delay_mask, 0x0E);
}

TEST(AlphaSettings, QualityTheUserAndSafeModeDecideMultipass) {
  for (int level = 1; level <= 5; ++level) EXPECT_EQ(uses_multipass({level}), level >= 4);
  EXPECT_TRUE(uses_multipass({1, true}));
  EXPECT_FALSE(uses_multipass({5, false}));
  EXPECT_FALSE(uses_multipass({5, true, true}));
  EXPECT_EQ(error_of([] { uses_multipass({6}); }), "expected a quality level from 1 to 5, found 6");
}

TEST(AlphaSettings, ARegionChangeReplacesBothDetails) {
  AlphaSettings settings{.details = {.building = DetailSurface{}}};
  settings.change_region({.environment = DetailSurface{}}, true);
  EXPECT_TRUE(!settings.details.building && settings.details.environment);
  settings.change_region({DetailSurface{}, DetailSurface{}}, false);
  EXPECT_TRUE(!settings.details.building && !settings.details.environment);
}

TEST(AlphaStates, FollowTheSurfaceType) {
  using enum BlendFactor;
  constexpr AlphaTest test{Compare::greater_equal, 200};
  const auto soft = [](Blend mode) { return SurfaceState{mode, std::nullopt, false}; };
  EXPECT_EQ(surface_state({0}), (SurfaceState{blend::off, std::nullopt, true}));
  EXPECT_EQ(surface_state({0x4}), (SurfaceState{blend::premultiplied, test, true}));
  EXPECT_EQ(surface_state({0x104}), (SurfaceState{blend::alpha, test, true}));
  EXPECT_EQ(surface_state(leaves).alpha_test, (AlphaTest{Compare::greater_equal, 100}));
  EXPECT_EQ(surface_state({0x4}, true), soft(blend::alpha));
  EXPECT_EQ(surface_state({0x10114}), soft(blend::alpha));
  EXPECT_EQ(surface_state({0x10}), soft(blend::alpha));
  EXPECT_EQ(surface_state({0x10010}), soft(blend::add));
  EXPECT_EQ(surface_state({0x300}), soft(blend::alpha));
  EXPECT_EQ(surface_state({0x10100}), soft(blend::add_alpha));
  EXPECT_EQ(surface_state({0x200}), soft({inverse_source_alpha, source_alpha}));
  EXPECT_EQ(surface_state({0x10200}), soft({inverse_source_alpha, one}));
}

TEST(AlphaStates, ReachTheDraws) {
  const Drawn drawn = run([](AlphaLists& lists) {
    submit(lists, subsets("", {solid, {.stippling = 1}, {surface_type::translucent, 0, 0.8F}}));
  });
  ASSERT_EQ(drawn.draws.size(), 3);
  EXPECT_EQ(drawn.draws[0].state.address, Addressing{Address::clamp});
  EXPECT_EQ(drawn.draws[1].state.address, Addressing{Address::wrap});
  EXPECT_EQ(drawn.draws[2].state.depth_test, Compare::greater_equal);
  EXPECT_EQ(drawn.draws[2].vertices[0].color, 0x33FFFFFF);
}

TEST(AlphaStates, AClipMapIsCutAndThenSoftenedByMultipass) {
  const auto gray_over_gray = [](std::uint8_t alpha, bool multipass) {
    const Material material{
        {.texture = flat({255, 255, 255, alpha}), .lit = false, .tint = {0.5F, 0.5F, 0.5F, 1}}};
    const auto steps = [&](AlphaLists& lists) { submit(lists, subsets("", {leaves}, material)); };
    return run(steps, {.multipass = multipass}, {102, 102, 102, 255}).image().at(4, 4).r;
  };
  EXPECT_NEAR(gray_over_gray(100, false), 0.7431 * 255, 1);
  EXPECT_EQ(gray_over_gray(99, false), 102);
  EXPECT_NEAR(gray_over_gray(99, true), 0.4388 * 255, 1);
}

TEST(AlphaStates, DetailIsMixedInByItsAlpha) {
  const auto red = [](Surface surface, float tiling) {
    const Material material{
        {.texture = flat({204, 0, 0, 255}), .lit = false, .tint = {0.5F, 0, 0, 1}}};
    const auto steps = [&](AlphaLists& lists) {
      lists.set_detail(DetailSurface{flat({51, 0, 0, 64}), tiling});
      submit(lists, subsets("", {surface}, material));
    };
    return run(steps, {}, opaque_white).image().at(4, 4);
  };
  EXPECT_NEAR(red(solid, 4).r, 0.35 * 255, 1);
  EXPECT_NEAR(red(blended, 4).g, (1 - 0.0625) * 255, 1);
  EXPECT_NEAR(red(solid, 0).r, 0.4 * 255, 1);
}

TEST(AlphaLists, ReplayClipThenAlphaAndNeverSort) {
  const Drawn drawn = run([](AlphaLists& lists) {
    MeshObject object = subsets("a", {blended, leaves, solid});
    lists.submit(object);
    object.name = "b";
    object.position.z = 900;
    lists.submit(object);
    EXPECT_EQ(lists.counts(), (AlphaListCounts{2, 2}));
  });
  ASSERT_EQ(drawn.names(), "a b a b a b");
  EXPECT_EQ(drawn.draws[1].state.blend, blend::off);
  EXPECT_EQ(drawn.draws[2].state.blend, blend::premultiplied);
  EXPECT_EQ(drawn.draws[4].state.blend, blend::alpha);
  for (const int first : {0, 2, 4}) {
    EXPECT_TRUE(about({drawn.draws[first].vertices[0].rhw, drawn.draws[first + 1].vertices[0].rhw},
                      {0.2, 1.0 / 14}));
  }
}

TEST(AlphaLists, FlushAtThreeQuartersOfEither) {
  run([](AlphaLists& lists) {
    EXPECT_TRUE(lists.flush(0));
    submit(lists, subsets("", {leaves, blended}), 2249);
    EXPECT_FALSE(lists.flush(0.75F));
    lists.land_cell([](AlphaLists&) {});
    EXPECT_EQ(lists.counts(), (AlphaListCounts{2249, 2249}));
    lists.land_cell([](AlphaLists& cell) { submit(cell, subsets("", {leaves})); });
    EXPECT_EQ(lists.counts(), AlphaListCounts{});
    submit(lists, subsets("", {blended}), 2250);
    EXPECT_TRUE(lists.flush(0.75F));
  });
}

TEST(AlphaLists, LoseAndCountEntriesPast3000) {
  for (const int count : {3000, 3001}) {
    const auto steps = [&](AlphaLists& lists) {
      submit(lists, subsets("", {leaves, blended}), count);
    };
    const Drawn drawn = run(steps, {.multipass = true});
    EXPECT_EQ(drawn.report.lost_entries, 2 * (count - 3000));
    EXPECT_EQ(drawn.draws.size(),
              count + 2 * 3000);  // A multipass clip map is still drawn at once.
  }
}

TEST(AlphaLists, AFlushLeavesTheLastMaterialReplayed) {
  const Drawn drawn = run([](AlphaLists& lists) {
    lists.set_material(AlphaMaterial{0.2F});
    submit(lists, subsets("queued", {solid}));
    lists.set_material(AlphaMaterial{0.6F});
    submit(lists, subsets("clip", {leaves}));
    lists.set_material(std::nullopt);
    submit(lists, subsets("now", {solid}));
    lists.flush();
    EXPECT_EQ(lists.material(), AlphaMaterial{0.2F});
    submit(lists, subsets("after", {solid}));
    EXPECT_EQ(lists.counts(), (AlphaListCounts{0, 1}));
  });
  ASSERT_EQ(drawn.names(), "now clip queued after");
  EXPECT_EQ(drawn.draws[1].vertices[0].color >> 24, 153);
  EXPECT_EQ(drawn.draws[3].vertices[0].color >> 24, 51);
}

TEST(AlphaLists, AReplayTakesThePortalViewOfItsOwnTime) {
  const auto wall = std::make_shared<const Portal>(Portal{.seen = {{0, 0, 1}, {0, 0, 400}}});
  const Drawn drawn = run([&](AlphaLists& lists) {
    lists.set_portal_view(wall);
    submit(lists, subsets("a", {solid, blended}));
    lists.set_portal_view(nullptr);
    lists.flush();
    submit(lists, subsets("b", {solid, blended}));
    lists.set_portal_view(wall);
  });
  ASSERT_EQ(drawn.names(), "a b");
  EXPECT_EQ(drawn.draws[0].state.blend, blend::alpha);
  EXPECT_EQ(drawn.draws[1].state.blend, blend::off);
}

TEST(AlphaBarriers, NothingWaitsWhileTheSkyFlagIsSet) {
  const auto steps = [](AlphaLists& lists) {
    submit(lists, subsets("before", {blended}));
    lists.set_sky(true);
    submit(lists, subsets("sky", {blended}));
    lists.set_sky(false);
    submit(lists, subsets("after", {blended}));
    lists.flush();
  };
  EXPECT_EQ(run(steps).names(), "sky before after");
}

TEST(AlphaBarriers, OwnersSetTheDetailAndReplaysNeverHaveIt) {
  const Material textured{{.texture = flat(opaque_white)}};
  const auto pane = [&](const char* name) {
    return
        [&textured, name](AlphaLists& lists) { submit(lists, subsets(name, {blended}, textured)); };
  };
  const auto steps = [&](AlphaLists& lists) {
    pane("before")(lists);
    lists.sky(pane("sky"));
    lists.building([&](AlphaLists&) {
      lists.building_parts(pane("part"));
      pane("shell")(lists);
    });
    lists.interior_cell([&](AlphaLists&) {
      pane("room")(lists);
      submit(lists, subsets("untextured", {solid}));
    });
    pane("object")(lists);
    lists.end_outdoors();
  };
  const TextureRef grain = flat(opaque_black);
  const Drawn drawn = run(steps, {.details = {DetailSurface{grain, 2}, DetailSurface{grain, 3}}});
  ASSERT_EQ(drawn.names(), "sky before shell room part object");
  std::vector<float> tilings;
  tilings.reserve(drawn.draws.size());
  for (const Draw& each : drawn.draws)
    tilings.push_back(each.state.stage2.value_or(Stage2{.tiling = 0}).tiling);
  EXPECT_EQ(tilings, (std::vector<float>{0, 0, 2, 3, 0, 0}));
  EXPECT_EQ(std::get<Clear>(drawn.frame.commands().back()).depth, 0);
}

TEST(AlphaPolicy, TakesTheWorldsMeshesInTheOrderAdded) {
  Scene scene = classic_scene();
  scene.alpha_lists = AlphaPolicy{};
  scene.add(SpriteSet{.name = "sprite", .position = {0, 0, 200}, .sprites = {{}}});
  scene.add(subsets("near", {blended}));
  scene.add(subsets("far", {blended})).position.z = 300;
  scene.add(subsets("solid", {solid}));
  EXPECT_EQ(draw(scene).names(), "solid near far sprite");
}

}  // namespace touchstone::staging::alpha_lists_test
