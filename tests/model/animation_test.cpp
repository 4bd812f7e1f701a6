// Animations, skins, morph targets, pivots and hidden nodes.
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "gltf_document.hpp"
#include "model/asset/clips.hpp"
#include "model/placing.hpp"
#include "scene_contents.hpp"
#include "touchstone/model_instance.hpp"
#include "touchstone/random.hpp"

namespace touchstone::animation_test {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;

constexpr float half_root = std::numbers::sqrt2_v<float> / 2;

TEST(Channel, StepsAndLinesPassThroughTheirKeysAndStandStillOutside) {
  Channel channel{.property = NodeProperty::weights, .times = {1, 3, 4}, .values = {10, 20, 0}};
  for (const auto& [time, value] : {std::pair(-5.0F, 10), {1, 10}, {2, 15}, {3, 20}, {9, 0}}) {
    EXPECT_THAT(channel.value_at(time), ElementsAre(value)) << time;
  }
  channel.interpolation = Interpolation::step;
  EXPECT_THAT(channel.value_at(2.99F), ElementsAre(10));
  EXPECT_THAT(channel.value_at(3), ElementsAre(20));
}

TEST(Channel, ASplineThroughTheValuesAndSlopesOfACubicIsThatCubic) {
  // t^3 - 2t, at 1 and at 3. The slopes before the first key and after the last are unused.
  const Channel channel{.property = NodeProperty::weights,
                        .interpolation = Interpolation::cubic,
                        .times = {1, 3},
                        .values = {99, -1, 1, 25, 21, 99}};
  for (const float t : {1.0F, 1.25F, 2.0F, 2.75F, 3.0F}) {
    EXPECT_THAT(channel.value_at(t), ElementsAre(DoubleNear(t * t * t - 2 * t, 1e-12))) << t;
  }
}

TEST(Channel, ARotationTurnsEvenlyAndTheShorterWayRound) {
  Random random;
  const auto share = [&] { return static_cast<float>(random.next() % 1000) / 1000; };
  const auto about_an_axis = [](double angle) {
    const double sine = std::sin(angle / 2);
    return std::vector{sine * 0.6, 0.0, sine * 0.8, std::cos(angle / 2)};
  };
  for (int run = 0; run < 200; ++run) {
    const double from = 6 * share();
    const double turn = 6 * share() - 3;
    const float t = share();
    std::vector<float> keys;
    for (const double number : about_an_axis(from)) keys.push_back(static_cast<float>(number));
    // A quaternion and its negative are the same rotation.
    for (const double number : about_an_axis(from + turn)) {
      keys.push_back(static_cast<float>(run % 2 == 0 ? number : -number));
    }
    const Channel channel{.property = NodeProperty::rotation, .times = {0, 1}, .values = keys};
    EXPECT_THAT(channel.value_at(t), Pointwise(DoubleNear(1e-6), about_an_axis(from + turn * t)));
  }
}

class Animated : public GltfDocument {
 protected:
  // Mesh 0 is a triangle whose tip, its last corner, is at (0, 2, 0). Only the tip is on joint 1,
  // and its morph target moves only the tip, along x.
  Animated() {
    add("meshes",
        fmt::format(R"({{"primitives": [{{"targets": [{{"POSITION": {}}}], "attributes":
            {{"POSITION": {}, "JOINTS_0": {}, "WEIGHTS_0": {}}}}}]}})",
                    floats(3, {0, 0, 0, 0, 0, 0, 4, 0, 0}), floats(3, {-1, 0, 0, 1, 0, 0, 0, 2, 0}),
                    floats(4, {0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0}),
                    floats(4, {1, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0})));
  }

  // From 0 to 1 second.
  void add_clip(std::string_view name, const std::string& target, int components,
                const std::vector<float>& values) {
    add("animations", fmt::format(R"({{"name": "{}", "samplers": [{{"input": {}, "output": {}}}],
            "channels": [{{"sampler": 0, "target": {{{}}}}}]}})",
                                  name, floats(1, {0, 1}), floats(components, values), target));
  }
  static std::string node_path(int node, std::string_view path) {
    return fmt::format(R"("node": {}, "path": "{}")", node, path);
  }
  static std::string pointer(std::string_view to) {
    return fmt::format(
        R"("path": "pointer", "extensions": {{"KHR_animation_pointer": {{"pointer": "{}"}}}})", to);
  }
  void add_quarter_turn(int node) {
    add_clip("turn", node_path(node, "rotation"), 4, {0, 0, 0, 1, 0, 0, half_root, half_root});
  }

  void add_hinge() {
    add("nodes", R"({"name": "post", "mesh": 0, "children": [1]})");
    add("nodes", R"({"name": "hinge", "translation": [0, 2, 0], "children": [2]})");
    add("nodes", R"({"name": "arm", "mesh": 0, "translation": [0, 1, 0]})");
  }
  void add_skin(std::string_view more_of_elbow = "") {
    add("nodes", R"({"name": "arm", "mesh": 0, "skin": 0, "translation": [9, 9, 9]})");
    add("nodes", R"({"name": "root", "children": [2]})");
    add("nodes", fmt::format(R"({{"name": "elbow", "translation": [0, 1, 0]{}}})", more_of_elbow));
    add("skins", fmt::format(R"({{"joints": [1, 2], "inverseBindMatrices": {}}})",
                             floats(16, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0,  0, 1,
                                         1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1})));
  }

  ModelInstance instance(const ImportOptions& options = {}) {
    ModelData data = import_model(save(), options).data;
    data.center = Vec3{};
    ModelInstance made(Model::create(std::move(data)));
    made.full_detail = true;
    return made;
  }
  ModelInstance playing(Playback playback) {
    ModelInstance made = instance();
    made.playback = std::move(playback);
    return made;
  }
  static Scene scene_of(ModelInstance instance) {
    Scene scene;
    instance.submit(scene, {.size = {64, 64}});
    return scene;
  }
  // Of the part "arm", in the file's frame.
  static Vec3 tip(const ModelInstance& instance) {
    const Scene scene = scene_of(instance);
    const MeshObject& arm = named(scene, "arm");
    const Vec3 tip =
        arm.position + arm.orientation * arm.levels[0].mesh->data().positions[2] * arm.scale;
    return {-tip.x, -tip.y, tip.z};
  }
  static Place& pivot(ModelInstance& instance, std::string_view name) {
    const std::span<const std::string> names = instance.model().pivots();
    return instance.pivots()[std::ranges::find(names, name) - names.begin()];
  }
  Input scene_file(const std::string& members, const InputOptions& options = {}) {
    save();
    return load_input(write("a.scene.json", R"({"scene": 1, "size": [48, 48], "camera":
        {"position": [0, 0, -9]}, "world": [{"type": "model", "file": "model.gltf", "yaw": 180)" +
                                                members + "}]}"),
                      options);
  }
};

TEST_F(Animated, ANodeMovesTurnsAndScalesAllThatIsUnderIt) {
  add_hinge();
  add_quarter_turn(1);
  add_clip("slide", node_path(1, "translation"), 3, {0, 0, 0, 8, 0, 0});
  add_clip("stretch", pointer("/nodes/1/scale"), 3, {1, 1, 1, 1, 3, 1});
  EXPECT_TRUE(near(tip(instance()), {0, 5, 0}));
  EXPECT_TRUE(near(tip(playing({.time = 1})), {-3, 2, 0}));
  EXPECT_TRUE(near(tip(playing({"turn", 1 / 3.0})), {-1.5F, 2 + 1.5F * std::sqrt(3.0F), 0}));
  EXPECT_TRUE(near(tip(playing({"slide", 0.25})), {2, 3, 0}));
  EXPECT_TRUE(near(tip(playing({"2", 0.5})), {0, 8, 0}));

  const ModelInstance turned = playing({"turn", 0.5});
  EXPECT_EQ(named(scene_of(turned), "arm").levels[0].mesh,
            turned.model().parts()[1].levels[0].mesh);
}

TEST_F(Animated, ASkinFollowsItsJointsAfterItsMorphTargets) {
  add_skin();
  add_quarter_turn(2);
  add_clip("lean", node_path(0, "weights"), 1, {0, 1});
  EXPECT_TRUE(near(tip(instance()), {0, 2, 0}));
  EXPECT_TRUE(near(tip(playing({"turn", 1})), {-1, 1, 0}));
  ModelInstance leaning = playing({"lean", 0.5});
  EXPECT_TRUE(near(tip(leaning), {2, 2, 0}));
  pivot(leaning, "elbow").orientation = rotation({.roll = 90});
  EXPECT_TRUE(near(tip(leaning), {-1, 3, 0}));
}

TEST_F(Animated, AJointThatHasAMeshBendsItsSkinToo) {
  add_skin(R"(, "mesh": 0)");
  ModelInstance bent = instance();
  bent.parts()[1].pose.orientation = rotation({.roll = 90});
  EXPECT_TRUE(near(tip(bent), {-1, 1, 0}));
}

TEST_F(Animated, APivotIsPosedAsAPartInItsPlaceWouldBe) {
  add_hinge();
  const Place post{{1, 2, 3}, rotation({20, 30, 40})};
  const Place hinge{{-2, 0, 1}, rotation({50, -10, 60})};
  const Place arm{{0, 1, 1}, rotation({-70, 15, 5})};
  ModelInstance with_pivot = instance();
  EXPECT_THAT(with_pivot.model().pivots(), ElementsAre("hinge"));
  with_pivot.parts()[0].pose = post;
  with_pivot.pivots()[0] = hinge;
  with_pivot.parts()[1].pose = arm;

  sections_["nodes"][1] = replaced(sections_["nodes"][1], "{", R"({"mesh": 0, )");
  ModelInstance with_part = instance();
  with_part.parts()[0].pose = post;
  with_part.parts()[1].pose = hinge;
  with_part.parts()[2].pose = arm;
  EXPECT_TRUE(near(tip(with_pivot), tip(with_part)));
}

TEST_F(Animated, AttachmentsRideOnTheirPart) {
  add("nodes", R"({"mesh": 0, "children": [1]})");
  add("nodes", R"({"name": "light:1", "translation": [0, 3, 0]})");
  add_quarter_turn(0);
  const ModelRef turned = load_model(save(), {.markers = true})->frozen({.time = 1});
  EXPECT_TRUE(near(turned->parts()[0].attachments.at(0).place.position, {3, 0, 0}));
}

TEST_F(Animated, AHiddenNodeIsNeitherDrawnNorFramedUntilAnAnimationShowsIt) {
  add("nodes", R"({"name": "post", "mesh": 0})");
  const InputOptions small{.size = Size{32, 32}};
  const Image alone = picture_of(load_input(save(), small));
  add("nodes", R"({"children": [2], "extensions": {"KHR_node_visibility": {"visible": false}}})");
  add("nodes", R"({"name": "ghost", "mesh": 0, "translation": [3, 0, 0]})");
  add("nodes", R"({"name": "arm", "mesh": 0, "translation": [500, 0, 0], "scale": [0, 0, 0]})");
  add("nodes", R"({"mesh": 0, "translation": [0, 500, 0], "scale": [0, 0, 1]})");
  add_clip("grow", node_path(3, "scale"), 3, {0, 0, 0, 2, 2, 2});
  add_clip("haunt", pointer("/nodes/1/extensions/KHR_node_visibility/visible"), 1, {0, 1});
  EXPECT_TRUE(same_pixels(alone, picture_of(load_input(save(), small))));
  EXPECT_TRUE(near(tip(playing({"grow", 1})), {500, 4, 0}));
  EXPECT_THAT(names_in(scene_of(playing({"haunt", 1}))), ElementsAre("post", "ghost"));

  sections_["nodes"][0] = "{}";
  EXPECT_THAT(load_input(save(), small).warnings, ElementsAre(HasSubstr("all of it is hidden")));
}

TEST_F(Animated, AKeyIsReachedAtItsTimeAsWritten) {
  add("nodes", R"({"name": "arm", "mesh": 0})");
  add("animations", fmt::format(R"({{"channels": [{{"sampler": 0, "target": {{{}}}}}],
      "samplers": [{{"input": {}, "output": {}, "interpolation": "STEP"}}]}})",
                                node_path(0, "translation"), floats(1, {0, 0.1F}),
                                floats(3, {0, 0, 0, 0, 0, 7})));
  EXPECT_TRUE(near(tip(playing({"animations[0]", 0.1})), {0, 2, 7}));
}

TEST_F(Animated, AModelFileIsFramedAsItStandsAtTheTimeGiven) {
  add_hinge();
  add_clip("slide", node_path(1, "translation"), 3, {0, 2, 0, 8, 2, 0});
  const Input played = load_input(save(), {.size = Size{32, 32}, .time = 0.5});
  ASSERT_EQ(played.animations.size(), 1);
  EXPECT_EQ(played.animations[0].name, "slide");
  EXPECT_EQ(played.animations[0].duration, 1);
  EXPECT_EQ(played.box->greatest, (Vec3{5, 5, 0}));

  sections_.erase("animations");
  sections_["nodes"][1] = replaced(sections_["nodes"][1], "[0, 2, 0]", "[4, 2, 0]");
  const Input placed = load_input(save(), {.size = Size{32, 32}, .time = 0.5});
  EXPECT_TRUE(same_pixels(picture_of(placed), picture_of(played)));
  EXPECT_THAT(placed.warnings, ElementsAre(HasSubstr("none is played")));
}

TEST_F(Animated, ASceneFilePlaysAndPosesAndTheOptionsOverrideIt) {
  add_skin();
  add_clip("lean", node_path(0, "weights"), 1, {0, 1});
  add_quarter_turn(2);
  const Image turned = picture_of(scene_file(R"(, "animation": "turn", "time": 1)"));
  EXPECT_FALSE(same_pixels(turned, picture_of(scene_file(""))));
  EXPECT_TRUE(same_pixels(turned, picture_of(scene_file(R"(, "animation": 1)", {.time = 1})), 1));
  EXPECT_TRUE(same_pixels(turned, picture_of(scene_file(R"(, "time": 1)", {.animation = "turn"}))));
  EXPECT_TRUE(same_pixels(
      turned, picture_of(scene_file(R"(, "poses": [{"part": "elbow", "roll": 90}])")), 1));
  EXPECT_THAT(error_of([&] { scene_file(R"(, "animation": "walk")"); }),
              HasSubstr(R"(world[0]: the model has no animation "walk"; it has "lean", "turn")"));
}

TEST_F(Animated, AnAnimationThatCannotBePlayedSaysWhyAndLeavesTheModelWhole) {
  add_hinge();
  add_clip("short", node_path(1, "translation"), 3, {0, 0, 0});
  add_clip("blush", pointer("/materials/0/emissiveFactor"), 3, {0, 0, 0, 1, 0, 0});
  EXPECT_THAT(import_model(save()).warnings,
              ElementsAre(HasSubstr(R"("short" cannot be played)"),
                          HasSubstr("not /materials/0/emissiveFactor")));
  EXPECT_TRUE(near(tip(playing({"blush", 1})), {0, 5, 0}));
  EXPECT_THAT(error_of([&] { tip(playing({})); }),
              HasSubstr("animations[0].samplers[0].output: expected 2 elements"));
  EXPECT_THAT(error_of([&] { tip(playing({"blush", std::nan("")})); }), HasSubstr("finite"));
}

}  // namespace touchstone::animation_test
