#include "touchstone/frame_file.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <map>

#include "core/files.hpp"
#include "support/files.hpp"
#include "support/pixels.hpp"
#include "support/random_frames.hpp"
#include "touchstone/image_io.hpp"
#include "touchstone/input.hpp"
#include "touchstone/software_device.hpp"

namespace touchstone::frame_file_test {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

Image picture_of(const Frame& frame) { return make_software_device()->render(frame).image; }

const Draw& draw_at(const Frame& frame, std::size_t index) {
  return std::get<Draw>(frame.commands()[index]);
}

class FrameFile : public testing::Test {
 protected:
  Frame load(std::string_view draws, std::string_view textures = "", const Limits& limits = {}) {
    write_file(file, fmt::format(R"({{"frame": 1, "size": [8, 8], "textures": {{{}}}, )"
                                 R"("draws": [{}]}})",
                                 textures, draws));
    return load_frame(file, limits);
  }

  std::string error(std::string_view draws, std::string_view textures = "",
                    const Limits& limits = {}) {
    return error_of([&] { load(draws, textures, limits); });
  }

  struct Mistake {
    const char* draws;
    const char* textures;
    const char* place;
    const char* cause;
  };

  void expect_named(const std::vector<Mistake>& mistakes) {
    for (const Mistake& mistake : mistakes) {
      EXPECT_THAT(error(mistake.draws, mistake.textures),
                  AllOf(testing::StartsWith(fmt::format("{}: {}: ", file.string(), mistake.place)),
                        HasSubstr(mistake.cause)));
    }
  }

  TextureRef texture(std::string_view entry) {
    return draw_at(load(R"({"texture": "t", "vertices": []})", fmt::format(R"("t": {})", entry)), 0)
        .state.texture;
  }

  TemporaryFolder folder;
  std::filesystem::path file = folder / "a.frame.json";
};

TEST_F(FrameFile, TheCommonStatesAreRead) {
  save_png(folder / "t.png", Image({2, 2}, opaque_white));
  const Frame frame = load(R"({
    "name": "all", "primitive": "points", "texture": "t", "filter": "trilinear",
    "address": ["clamp", "mirror"], "depth_test": "less_equal", "depth_write": true,
    "blend": {"source": "destination_color", "destination": "inverse_source_alpha"},
    "blend_alpha": "add", "alpha_test": {"compare": "greater", "reference": 7.0},
    "color_mask": "ag", "cull": "clockwise", "scissor": [-1, 2, 3, 4], "specular": true,
    "fog": "#102030",
    "stage2": {"texture": "t", "filter": "point", "address": "clamp", "combine": "detail",
               "opacity": 0.5, "uv": [[9, 10]]},
    "vertices": [[1, 2, 3, 4, "#11223344", 5, 6, "#55667788"]], "indices": [0, 0]})",
                           R"("t": {"file": "t.png"})");
  const Draw& draw = draw_at(frame, 0);
  const TextureRef& texture = draw.state.texture;
  const State expected{texture,
                       Filter::trilinear,
                       {Address::clamp, Address::mirror},
                       Compare::less_equal,
                       true,
                       {BlendFactor::destination_color, BlendFactor::inverse_source_alpha},
                       blend::add,
                       AlphaTest{Compare::greater, 7},
                       {false, true, false, true},
                       Cull::clockwise,
                       Rect{-1, 2, 3, 4},
                       true,
                       Rgba8{0x10, 0x20, 0x30, 255},
                       Stage2{texture, Filter::point, {Address::clamp}, Combine::detail, 1, 0.5F}};
  EXPECT_TRUE(draw.state == expected);
  EXPECT_EQ(draw.name, "all");
  EXPECT_EQ(draw.primitive, Primitive::points);
  EXPECT_THAT(draw.vertices[0], testing::FieldsAre(1, 2, 3, 4, 0x44112233, 0x88556677, 5, 6));
  EXPECT_THAT(draw.uv2[0], testing::FieldsAre(9, 10));
  EXPECT_EQ(draw.indices.value_or(Buffer<std::uint32_t>()).size(), 2);
}

TEST_F(FrameFile, StoredArraysMayLieAtAnyOffsetAndShareMemory) {
  const std::vector<Vertex> vertices{{.x = 1}, {.x = 2}, {.x = 3}};
  const std::vector<std::uint16_t> indices{2, 0, 1};
  write_file(folder / "sub/é.bin", "?" + std::string(as_text(bytes_of(vertices))) +
                                       std::string(as_text(bytes_of(indices))));
  const Frame frame = load(R"(
    {"vertices": {"file": "sub\\é.bin", "offset": 1, "count": 3},
     "indices": {"file": "sub/é.bin", "offset": 97, "count": 3, "bits": 16}},
    {"vertices": {"file": "sub\\é.bin", "offset": 33, "count": 2}})");
  EXPECT_EQ(draw_at(frame, 0).vertices[2].x, 3);
  EXPECT_THAT(draw_at(frame, 0).indices.value_or(Buffer<std::uint32_t>()).span(),
              ElementsAre(2, 0, 1));
  EXPECT_EQ(draw_at(frame, 1).vertices.data(), draw_at(frame, 0).vertices.data() + 1);
}

TEST_F(FrameFile, TexturesComeFromPicturesRawTexelsOrLevels) {
  save_png(folder / "big.png", Image({2, 1}, {1, 2, 3, 4}));
  write_file(folder / "raw", "..abcdefgh");
  EXPECT_EQ(texture(R"({"file": "big.png"})")->levels().size(), 2);
  EXPECT_EQ(texture(R"({"file": "big.png", "mips": false})")->levels().size(), 1);
  EXPECT_EQ(texture(R"({"file": "raw", "offset": 2, "size": [2, 1], "format": "bgra8"})")
                ->levels()[0]
                .at(1, 0),
            (Rgba8{'g', 'f', 'e', 'h'}));
  EXPECT_EQ(
      texture(R"({"levels": ["big.png", {"file": "raw", "size": [1, 1], "format": "rgba8"}]})")
          ->levels()[1]
          .at(0, 0),
      (Rgba8{'.', '.', 'a', 'b'}));
}

TEST_F(FrameFile, EachMistakeIsNamedWithItsPlace) {
  write_file(folder / "short.bin", std::string(40, 'x'));
  save_png(folder / "t.png", Image({4, 4}));
  expect_named(
      {{R"({"blnd": "add"})", "", "draws[0].blnd", "nearest is \"blend\""},
       {R"({"blend": "ad", "vertices": []})", "", "draws[0].blend", "nearest is \"add\""},
       {R"({})", "", "draws[0]", "\"vertices\""},
       {R"({"vertices": [[1, 2, 3]]})", "", "draws[0].vertices[0]", "a list of 3"},
       {R"({"vertices": [[1e39, 0, 0, 1, "#ffffff"]]})", "", "draws[0].vertices[0][0]", "float"},
       {R"({"vertices": [], "indices": [0]})", "", "draws[0]", "below the vertex count"},
       {R"({"texture": "hul", "vertices": []})", R"("hull": {"file": "t.png"})", "draws[0].texture",
        "nearest is \"hull\""},
       {"", R"("a": {"file": "t.png"}, "b": {"file": "no.png"})", "textures.b", "no.png"},
       {"", R"("a": {"levels": ["t.png", "t.png"]})", "textures.a.levels", "expected 2x2"},
       {"", R"("a": {"file": "short.bin", "size": [4, 4], "format": "rgba8"})", "textures.a",
        "40 bytes"},
       {R"({"vertices": {"file": "short.bin", "offset": 9, "count": 1}})", "", "draws[0].vertices",
        "40 bytes"},
       {R"({"vertices": {"file": ".", "count": 1}})", "", "draws[0].vertices", "regular file"},
       {R"({"clear": {"depth": 2}})", "", "draws[0].clear.depth", "from 0 to 1"},
       {R"({"clear": {}, "blend": "add"})", "", "draws[0].blend", "unknown key"},
       {R"({"overlay": true}, {"overlay": true})", "", "draws[1]", "a second"},
       {R"({"overlay": true}, {"depth_write": true, "vertices": []})", "", "draws[1]",
        "after the overlay mark"}});
}

TEST_F(FrameFile, EachMistakeInADrawsStateOrClipSpaceIsNamed) {
  struct Wrong {
    const char* member;
    const char* place;
    const char* cause;
  };
  for (const Wrong& wrong : std::vector<Wrong>{
           {R"("filter": {"minify": "cubic"})", ".filter.minify", "linear"},
           {R"("filter": {"magnify": 1})", ".filter.magnify", "found 1"},
           {R"("filter": {"mip": "off"})", ".filter.mip", "none"},
           {R"("filter": {"mips": "none"})", ".filter.mips", "nearest is \"mip\""},
           {R"("filter": {"level_bias": 17})", ".filter.level_bias", "from -16 to 16"},
           {R"("filter": {"min_level": -1001})", ".filter.min_level", "from -1000 to 1000"},
           {R"("filter": {"min_level": 2, "max_level": 1})", "", "max_level"},
           {R"("border": "black")", ".border", "#rrggbb"},
           {R"("depth_bias": 1)", ".depth_bias", "an object"},
           {R"("depth_bias": {"units": 1})", ".depth_bias.units", "unknown key"},
           {R"("depth_bias": {"slope": 1e39})", ".depth_bias.slope", "float"},
           {R"("stencil": {"reference": 256})", ".stencil.reference", "0 to 255"},
           {R"("stencil": {"pass": "incr"})", ".stencil.pass", "increment"},
           {R"("stencil_back": {"write_mask": -1})", ".stencil_back.write_mask", "0 to 255"},
           {R"("front_face": "ccw")", ".front_face", "counter_clockwise"},
           {R"("blend": {"equation": "min"})", ".blend", "\"source\""},
           {R"("blend": {"source": "one", "destination": "one", "equation": "sub"})",
            ".blend.equation", "subtract"},
           {R"("blend_constant": {"r": "1"})", ".blend_constant.r", "number"},
           {R"("logic_op": "eor")", ".logic_op", "xor"},
           {R"("polygon_mode": "line")", ".polygon_mode", "nearest is \"lines\""},
           {R"("shading": "flat")", ".shading", "flat_first"},
           {R"("point_size": 0)", ".point_size", "from 0.125 to 1024"},
           {R"("line_width": 2000)", ".line_width", "from 0.125 to 1024"},
           {R"("clip_space": "metal")", ".clip_space", "opengl"},
           {R"("clip_space": {})", ".clip_space", "\"convention\""},
           {R"("clip_space": {"convention": "vulkan", "viewport": [8, 8]})", ".clip_space.viewport",
            "4"},
           {R"("clip_space": {"convention": "vulkan", "viewport": [0, 0, 8, 1e7]})", "",
            "viewport"},
           {R"("clip_space": {"convention": "vulkan", "depth_range": [-1, 1]})",
            ".clip_space.depth_range[0]", "from 0 to 1"},
           {R"("clip_space": {"convention": "vulkan", "clip_planes": [1, 0, 0, 0]})",
            ".clip_space.clip_planes[0]", "a list"},
           {R"("clip_space": "vulkan", "marks": [])", ".marks", "none in clip space"},
           {R"("marks": [[0, 0, 0, 0]])", ".marks[0]", "7"},
           {R"("marks": [[0, 0, 0, 0, 0, [0, 0, 0, 0], 0], [0, 0, 0, 0, 0, [0, 0, 0, 0], 0]])", "",
            "mark"},
           {R"("marks": [[-1, 0, 0, 0, 0, [0, 0, 0, 0], 0]])", "", "mark"}}) {
    const std::string draw =
        fmt::format(R"({{{}, "vertices": [[0, 0, 0, 1, "#ffffff"]]}})", wrong.member);
    const std::string place = std::string("draws[0]") + wrong.place;
    expect_named({{draw.c_str(), "", place.c_str(), wrong.cause}});
  }
}

TEST_F(FrameFile, EachMistakeInTargetsPassesAndCopiesIsNamed) {
  save_png(folder / "t.png", Image({8, 8}));
  const char* all = R"("c": {"target": "color"}, "d": {"target": "depth"}, "t": {"file": "t.png"},
                       "small": {"target": "depth", "size": [2, 2]})";
  expect_named(
      {{"", R"("a": {"target": "stencil"})", "textures.a.target", "depth"},
       {"", R"("a": {"target": "color", "size": [0, 4]})", "textures.a.size", "0x4"},
       {"", R"("a": {"target": "color", "file": "t.png"})", "textures.a.file", "unknown key"},
       {"", R"("a": {"target": "color", "mips": "linear_light"})", "textures.a", "box"},
       {"", R"("a": {"target": "depth", "mips": true})", "textures.a.mips", "none for a depth"},
       {"", R"("@color": {"target": "depth"})", "textures.@color", "kind and size"},
       {R"({"pass": "c"})", all, "draws[0].pass", "\"main\""},
       {R"({"pass": {}})", all, "draws[0]", "target"},
       {R"({"pass": {"color": "cc"}})", all, "draws[0].pass.color", "not a name"},
       {R"({"pass": {"color": "t"}})", all, "draws[0]", "color target"},
       {R"({"pass": {"depth": "c"}})", all, "draws[0]", "depth target"},
       {R"({"pass": {"color": "c", "depth": "small"}})", all, "draws[0]", "2x2"},
       {R"({"pass": "main", "vertices": []})", all, "draws[0].vertices", "unknown key"},
       {R"({"overlay": true}, {"pass": "main"})", all, "draws[1]", "overlay mark"},
       {R"({"texture": "d", "vertices": []})", all, "draws[0]", "depth target"},
       {R"({"texture": "@color", "vertices": []})", all, "draws[0]", "does not draw to"},
       {R"({"copy": {}})", all, "draws[0].copy", "\"source\""},
       {R"({"copy": {"source": "@color"}})", all, "draws[0]", "does not draw to"},
       {R"({"copy": {"source": "t", "to": [0.5, 0]}})", all, "draws[0].copy.to[0]", "whole number"},
       {R"({"copy": {"source": "t", "rect": [0, 0, -1, 1]}})", all, "draws[0].copy.rect[2]",
        "found -1"},
       {R"({"pass": {"depth": "d"}}, {"copy": {"source": "t"}})", all, "draws[1]", "color"},
       {R"({"pass": {"depth": "d"}}, {"clear": {"color": "#000000"}})", all, "draws[1]", "color"},
       {R"({"clear": {"stencil": 256}})", "", "draws[0].clear.stencil", "0 to 255"}});
}

TEST_F(FrameFile, ANewerVersionIsRefusedBeforeItsKeys) {
  write_file(file, R"({"frame": 2, "stencil": true})");
  EXPECT_THAT(error_of([&] { load_frame(file); }), HasSubstr("frame: version 2 is newer"));
}

TEST_F(FrameFile, LimitsAreRefusedByNameBeforeAnythingIsRead) {
  write_file(folder / "raw", std::string(64, 'x'));
  EXPECT_THAT(error(R"({"vertices": {"file": "absent", "count": 4e9}})"), HasSubstr("`triangles`"));
  EXPECT_THAT(error("{}, {}", "", {.draws = 1}), HasSubstr("`draws`"));
  EXPECT_THAT(error("", "", {.side = 7}), HasSubstr("`side`"));
  const char* raw = R"("a": {"file": "raw", "size": [4, 4], "format": "rgba8"})";
  EXPECT_THAT(error("", raw, {.texel_bytes = 83}), HasSubstr("`texel_bytes`"));
  EXPECT_EQ(error("", raw, {.texel_bytes = 84}), "(no error)");
}

TEST_F(FrameFile, ALevelCountsTowardTheLimitInEachChainThatHasIt) {
  save_png(folder / "t.png", Image({4, 4}));
  const char* chains = R"("a": {"levels": ["t.png"]}, "b": {"levels": ["t.png"]})";
  EXPECT_THAT(error("", chains, {.texel_bytes = 127}), HasSubstr("`texel_bytes`"));
  EXPECT_EQ(error("", chains, {.texel_bytes = 128}), "(no error)");
}

TEST_F(FrameFile, AFileIsReadOnceHoweverItsNameIsSpelled) {
  save_png(folder / "t.png", Image({4, 4}));
  write_file(folder / "v.bin", std::string(sizeof(Vertex), '\0'));
  const Frame frame = load(R"({"texture": "a", "vertices": {"file": "v.bin", "count": 1}},
                              {"texture": "b", "vertices": {"file": "./v.bin", "count": 1}})",
                           R"("a": {"file": "t.png"}, "b": {"file": "./t.png"})");
  EXPECT_EQ(draw_at(frame, 0).state.texture, draw_at(frame, 1).state.texture);
  EXPECT_EQ(draw_at(frame, 0).vertices.data(), draw_at(frame, 1).vertices.data());
}

TEST_F(FrameFile, TooManyThreadsAreRefused) {
  load("");
  EXPECT_THAT(error_of([&] { load_input(file, {.threads = 100'000}); }),
              HasSubstr("threads: expected 0 to 1024"));
}

// Holds a loaded frame's commands against the saved one's, pairing their textures as it meets them.
class SameCommands {
 public:
  void operator()(const Draw& saved, Draw loaded) {
    loaded.state.texture = paired(saved.state.texture, loaded.state.texture);
    if (saved.state.stage2 && loaded.state.stage2) {
      Stage2& stage = *loaded.state.stage2;
      stage.texture = paired(saved.state.stage2->texture, stage.texture);
      if (!saved.uv2.empty()) stage.tiling = saved.state.stage2->tiling;  // It has no effect.
    }
    EXPECT_TRUE(saved.state == loaded.state);
    EXPECT_EQ(saved.primitive, loaded.primitive);
    EXPECT_EQ(arrays_of(saved), arrays_of(loaded));
  }
  void operator()(const Clear& saved, const Clear& loaded) {
    EXPECT_TRUE(std::tie(saved.color, saved.depth, saved.stencil, saved.rect) ==
                std::tie(loaded.color, loaded.depth, loaded.stencil, loaded.rect));
  }
  void operator()(const Copy& saved, const Copy& loaded) {
    EXPECT_EQ(saved.source, paired(saved.source, loaded.source));
    EXPECT_TRUE(saved.rect == loaded.rect && saved.to == loaded.to);
  }
  void operator()(const RenderPass& saved, const RenderPass& loaded) {
    EXPECT_EQ(saved.color, paired(saved.color, loaded.color));
    EXPECT_EQ(saved.depth, paired(saved.depth, loaded.depth));
  }
  template <typename Saved, typename Loaded>
  void operator()(const Saved& /*saved*/, const Loaded& /*loaded*/) {
    ADD_FAILURE() << "another kind of command";
  }

 private:
  static std::vector<std::string_view> arrays_of(const Draw& draw) {
    return {as_text(bytes_of(draw.vertices)), as_text(bytes_of(draw.uv2)),
            as_text(bytes_of(draw.marks)),
            draw.indices ? as_text(bytes_of(*draw.indices)) : "none"};
  }

  // The saved texture that `loaded` stands for, if it is like `saved`.
  TextureRef paired(const TextureRef& saved, const TextureRef& loaded) {
    if (!saved || !loaded || saved->kind() != loaded->kind() || saved->size() != loaded->size() ||
        saved->level_count() != loaded->level_count() ||
        !std::ranges::equal(saved->levels(), loaded->levels())) {
      return loaded;
    }
    return saved_for_.emplace(loaded, saved).first->second;
  }

  std::map<TextureRef, TextureRef> saved_for_;
};

TEST_F(FrameFile, ASavedFrameHasTheSameCommandsAndRendersToTheSameBytes) {
  for (int seed = 0; seed < 120; ++seed) {
    SCOPED_TRACE(seed);
    const Frame frame = random_frame(seed, {.size = {40, 30}, .commands = seed % 2 == 0 ? 3 : 16});
    save_frame(frame, file);
    const Frame loaded = load_frame(file);
    ASSERT_TRUE(same_pixels(picture_of(frame), picture_of(loaded)));
    ASSERT_EQ(frame.commands().size(), loaded.commands().size());
    SameCommands expect_same;
    expect_same(frame.main_pass(), loaded.main_pass());
    for (std::size_t i = 0; i < frame.commands().size(); ++i) {
      SCOPED_TRACE(i);
      std::visit(expect_same, frame.commands()[i], loaded.commands()[i]);
    }
  }
}

TEST_F(FrameFile, WildVerticesAndSuppliedLevelsAreSavedBitForBit) {
  RandomDraws random(3, {16, 16});
  const Draw draw{
      .state = {.texture = Texture::from_levels({random.noise({4, 2}), random.noise({2, 1})})},
      .vertices = random.wild_triangles(20)};
  save_frame(frame_of({16, 16}, {draw}), file);
  const Frame loaded = load_frame(file);
  EXPECT_EQ(as_text(bytes_of(draw_at(loaded, 0).vertices)), as_text(bytes_of(draw.vertices)));
  EXPECT_TRUE(
      std::ranges::equal(draw_at(loaded, 0).state.texture->levels(), draw.state.texture->levels()));
}

TEST_F(FrameFile, ALaterSaveLeavesTheFilesOfAnEarlierOne) {
  const Frame first = RandomDraws(1, {40, 30}).frame(30);
  save_frame(first, file);
  std::filesystem::copy_file(file, folder / "copy.frame.json");
  save_frame(RandomDraws(2, {40, 30}).frame(30), file);
  EXPECT_TRUE(same_pixels(picture_of(first), picture_of(load_frame(folder / "copy.frame.json"))));
}

TEST_F(FrameFile, ACaptureKeepsItsFinish) {
  const Input input{RandomDraws(5, {42, 30}).frame(10), {.supersample = 3, .premultiplied = true}};
  capture(input, file);
  const auto device = make_software_device();
  const Image picture = render(*device, load_input(file)).image;
  EXPECT_EQ(picture.size(), (Size{14, 10}));
  EXPECT_TRUE(same_pixels(render(*device, input).image, picture));
}

TEST_F(FrameFile, OptionsForScenesAreRefused) {
  load("");
  EXPECT_THAT(error_of([&] { load_input(file, {.supersample = 2}); }), HasSubstr("`supersample`"));
}

TEST(Finish, SupersamplingRoundsTheMean) {
  Image image({2, 2}, {10, 0, 255, 255});
  image.at(1, 1) = {12, 1, 0, 255};
  EXPECT_EQ(finish_image(image, {.supersample = 2}).at(0, 0), (Rgba8{11, 0, 191, 255}));
  EXPECT_THAT(error_of([&] { finish_image(image, {.supersample = 3}); }), HasSubstr("divisor"));
}

TEST(Finish, AnEdgeOnATransparentBackgroundKeepsItsColor) {
  Image image({2, 2});
  image.at(0, 0) = {201, 100, 3, 255};
  EXPECT_EQ(finish_image(image, {2, true}).at(0, 0), (Rgba8{201, 100, 3, 64}));
}

TEST(Finish, AGlowOverNothingGainsAlpha) {
  EXPECT_EQ(finish_image(Image({1, 1}, {100, 40, 0, 0}), {1, true}).at(0, 0),
            (Rgba8{255, 102, 0, 100}));
}

}  // namespace touchstone::frame_file_test
