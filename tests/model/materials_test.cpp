// What a model file's materials become, and how they look.
#include <gmock/gmock.h>

#include <cmath>

#include "gltf_document.hpp"
#include "scene_contents.hpp"
#include "touchstone/shapes.hpp"

namespace touchstone::materials_test {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr Rgba8 green{0, 255, 0, 255};

class Materials : public GltfDocument {
 protected:
  // A use of a picture, as a material has it.
  std::string texture(const Image& picture, std::string_view sampler = "{}") {
    const std::string name = fmt::format("{}.png", sections_["images"].size());
    save_png(folder_ / name, picture);
    return fmt::format(
        R"({{"index": {}}})",
        add("textures", fmt::format(R"({{"source": {}, "sampler": {}}})",
                                    add("images", fmt::format(R"({{"uri": "{}"}})", name)),
                                    add("samplers", std::string(sampler)))));
  }
  std::string texture(const std::vector<Rgba8>& row) {
    Image image({static_cast<int>(row.size()), 1}, opaque_black);
    std::ranges::copy(row, image.pixels().begin());
    return texture(image);
  }

  void add_square(const std::string& material, float x = 0, float z = 0, float half = 1) {
    add("nodes",
        fmt::format(R"({{"mesh": {}}})",
                    add("meshes",
                        fmt::format(R"({{"primitives": [{{{}, "material": {}}}]}})",
                                    square(x, z, half), add("materials", "{" + material + "}")))));
  }

  // Of a model of one square.
  ImportedModel import(const std::string& material, const ImportOptions& options = {}) {
    sections_.erase("nodes");
    add_square(material);
    return import_model(save(), options);
  }
  Material material(const std::string& members) { return material_of(import(members)); }

  Image picture(int side = 64) {
    return picture_of(load_input(save(), {.size = Size{side, side}}));
  }

  static std::string unlit(const std::string& color) {
    return R"("extensions": {"KHR_materials_unlit": {}}, "pbrMetallicRoughness": {)" + color + "}";
  }
};

std::vector<int> row_of(const TextureRef& texture, std::uint8_t Rgba8::*channel) {
  std::vector<int> samples;
  for (const Rgba8 texel : texture->levels().front().row(0)) samples.push_back(texel.*channel);
  return samples;
}

TEST_F(Materials, WhereABlendedSurfaceHasAlpha1ItLooksAsAnOpaqueOneDoes) {
  // The label is in front of the panel, but its middle is farther from the camera.
  const auto label_on = [&](const std::string& panel, std::string_view mode) {
    sections_.erase("nodes");
    add_square(fmt::format(R"({}, "alphaMode": "{}")", unlit(panel), mode));
    add_square(unlit(R"("baseColorFactor": [0, 1, 0, 1])") + R"(, "alphaMode": "BLEND")", -0.8F,
               0.05F, 0.15F);
    return picture();
  };
  const std::string plain = R"("baseColorFactor": [1, 0, 0, 1])";
  const Image opaque = label_on(plain, "OPAQUE");
  EXPECT_GT(std::ranges::count(opaque.pixels(), green), 20);
  EXPECT_TRUE(same_pixels(opaque, label_on(plain, "BLEND")));

  Image holed({16, 16}, {255, 0, 0, 255});
  holed.at(12, 8).a = 100;
  const Image blended = label_on(R"("baseColorTexture": )" + texture(holed), "BLEND");
  EXPECT_EQ(std::ranges::count(blended.pixels(), green),
            std::ranges::count(opaque.pixels(), green));
  EXPECT_FALSE(same_pixels(opaque, blended, 20)) << "the hole is still see-through";
}

TEST_F(Materials, ASpecularColorIsAMetalsColorAndLeavesAPlasticAlone) {
  const auto glossy = [&](const std::string& members) {
    return material(R"("extensions": {"KHR_materials_pbrSpecularGlossiness": {)" + members + "}}");
  };
  const Material gold = glossy(R"("diffuseFactor": [0, 0, 0, 1], "specularFactor": [1, 0.5, 0],
      "glossinessFactor": 0.75)");
  EXPECT_TRUE(near(rgb(gold.first.tint), {1, 0.73536F, 0}));
  EXPECT_EQ(gold.maps.metalness, 1);
  EXPECT_EQ(gold.maps.roughness, 0.25F);
  const Material plastic =
      glossy(R"("diffuseFactor": [0.5, 0, 0, 1], "specularFactor": [0.05, 0.05, 0.05])");
  EXPECT_TRUE(near(rgb(plastic.first.tint), {0.73536F, 0, 0}));
  EXPECT_EQ(plastic.maps.metalness, 0);

  const Material both =
      glossy(fmt::format(R"("diffuseTexture": {}, "specularGlossinessTexture": {})",
                         texture({opaque_black, {200, 10, 10, 255}}),
                         texture({{255, 200, 0, 255}, {56, 56, 56, 55}})));
  EXPECT_EQ(both.first.texture->levels()[0].at(0, 0), (Rgba8{255, 200, 0, 255}));
  EXPECT_EQ(both.first.texture->levels()[0].at(1, 0), (Rgba8{200, 10, 10, 255}));
  EXPECT_THAT(row_of(both.maps.material, &Rgba8::g), ElementsAre(0, 200));
  EXPECT_THAT(row_of(both.maps.material, &Rgba8::b), ElementsAre(255, 0));
}

TEST_F(Materials, TransmissionFollowsItsPictureTheMetalnessAndTheAlphaMode) {
  const auto glass = [&](const std::string& pbr, const std::string& own = "",
                         std::string_view mode = "OPAQUE") {
    return material(fmt::format(R"("alphaMode": "{}", "pbrMetallicRoughness": {{{}}}, "extensions":
        {{"KHR_materials_transmission": {{"transmissionFactor": 1{}}}}})",
                                mode, pbr, own))
        .first;
  };
  const std::string dielectric = R"("metallicFactor": 0)";
  EXPECT_FLOAT_EQ(glass(dielectric).tint.a, 0.35F);
  EXPECT_FLOAT_EQ(glass(R"("metallicFactor": 0.5)").tint.a, 0.675F);
  EXPECT_EQ(glass("").blend, blend::off);

  // Clear glass has alpha 89.
  const std::string mask = texture({{0, 0, 255, 255}, {255, 0, 0, 255}});
  EXPECT_THAT(row_of(glass(dielectric, R"(, "transmissionTexture": )" + mask).texture, &Rgba8::a),
              ElementsAre(255, 89));
  EXPECT_THAT(row_of(glass(R"("metallicRoughnessTexture": )" + mask).texture, &Rgba8::a),
              ElementsAre(255, 89));

  const std::string faded =
      dielectric + R"(, "baseColorTexture": )" + texture({{9, 9, 9, 100}, {9, 9, 9, 200}});
  EXPECT_THAT(row_of(glass(faded).texture, &Rgba8::a), ElementsAre(89, 89));
  EXPECT_THAT(row_of(glass(faded, "", "MASK").texture, &Rgba8::a), ElementsAre(0, 89));
  const Pass blended = glass(faded, "", "BLEND");
  EXPECT_THAT(row_of(blended.texture, &Rgba8::a), ElementsAre(100, 200));
  EXPECT_FLOAT_EQ(blended.tint.a, 0.35F);
}

TEST_F(Materials, EmissiveStrengthMultipliesThePictureInLinearLight) {
  const Material glowing = material(R"("emissiveFactor": [1, 0.25, 0], "extensions":
      {"KHR_materials_emissive_strength": {"emissiveStrength": 16}}, "emissiveTexture": )" +
                                    texture({{64, 64, 64, 255}}));
  const auto expected = [](double gain) {
    return 255 *
           (1.055 * std::pow(gain * std::pow((64 / 255.0 + 0.055) / 1.055, 2.4), 1 / 2.4) - 0.055);
  };
  const Rgba8 texel = first_texel(glowing.second->texture);
  EXPECT_NEAR(texel.r, expected(16), 0.6);
  EXPECT_NEAR(texel.g, expected(4), 0.6);
  EXPECT_EQ(texel.b, 0);
  EXPECT_EQ(glowing.second->tint, (Color{1, 1, 1, 1}));
  EXPECT_EQ(glowing.maps.emissive, glowing.second->texture);
}

TEST_F(Materials, NormalScaleAndOcclusionStrengthChangeTheirMaps) {
  // A slope of 3/4.
  const std::string map = texture({{204, 128, 230, 255}});
  const auto with = [&](std::string_view key, std::string_view member) {
    return material(fmt::format(R"("{}": {})", key, replaced(map, "}", member))).maps;
  };
  EXPECT_FALSE(with("normalTexture", R"(, "scale": 0})").normal);
  EXPECT_NEAR(first_texel(with("normalTexture", R"(, "scale": 2})").normal).r,
              127.5 * (1 + 1.5 / std::hypot(1.5, 1)), 1);
  EXPECT_NEAR(first_texel(with("normalTexture", R"(, "scale": -1})").normal).r, 51, 1);
  EXPECT_EQ(first_texel(with("occlusionTexture", R"(, "strength": 0})").material).r, 255);
  EXPECT_EQ(first_texel(with("occlusionTexture", R"(, "strength": 0.333})").material).r, 238);
}

TEST_F(Materials, ANearestMagnifierIsSharpFromNearAndUsesItsMipsFromAfar) {
  const auto checkered = [&](int side) {
    sections_.erase("nodes");
    add_square(unlit(R"("baseColorTexture": )" +
                     texture(patterns::checker({side, side}, side), R"({"magFilter": 9728})")));
    const Image image = picture();
    std::vector<int> middle;
    for (int x = 20; x < 44; ++x) middle.push_back(image.at(x, 30).r);
    return middle;
  };
  EXPECT_THAT(checkered(4), testing::Each(testing::AnyOf(0, 255)));
  EXPECT_THAT(checkered(512), testing::Each(128));
}

TEST_F(Materials, ASamplerGivesItsMagnifierAndMipsAndOnlyPixelArtMinifiesBySingleTexels) {
  const auto filter_of = [&](int magnify, int minify) {
    sections_.erase("nodes");
    const std::string sampler =
        fmt::format(R"({{"magFilter": {}, "minFilter": {}}})", magnify, minify);
    const std::string use = texture(patterns::checker({4, 4}, 4), sampler);
    return material_of(import(unlit(R"("baseColorTexture": )" + use))).first.filter;
  };
  using enum TexelFilter;
  EXPECT_EQ(filter_of(9728, 9984), (Filter{nearest, nearest, MipFilter::nearest}));
  EXPECT_EQ(filter_of(9728, 9985), (Filter{linear, nearest, MipFilter::nearest}));
  EXPECT_EQ(filter_of(9728, 9986), (Filter{nearest, nearest, MipFilter::linear}));
  EXPECT_EQ(filter_of(9728, 9987), (Filter{linear, nearest, MipFilter::linear}));
  EXPECT_EQ(filter_of(9728, 9729), Filter::point);
  EXPECT_EQ(filter_of(9729, 9984), Filter::bilinear);
  EXPECT_EQ(filter_of(9729, 9986), Filter::trilinear);
}

TEST_F(Materials, WhatCannotBeShownIsLeftOutWithAWarningThatNamesIt) {
  const std::string basis =
      fmt::format(R"({{"index": {}}})",
                  add("textures", R"({"extensions": {"KHR_texture_basisu": {"source": 0}}})"));
  const ImportedModel model = import(fmt::format(
      R"("name": "hull", "alphaMode": "HASHED", "pbrMetallicRoughness": {{"baseColorTexture": {0}}},
      "emissiveFactor": [1, 1, 1], "emissiveTexture": {0}, "extensions":
      {{"KHR_materials_sheen": {{"sheenColorFactor": [1, 1, 1], "sheenColorTexture": {0}}}}})",
      basis));
  EXPECT_THAT(
      model.warnings,
      ElementsAre(HasSubstr(R"("hull": its baseColorTexture is left out, as KHR_texture_basisu)"),
                  HasSubstr("HASHED"), HasSubstr("emissiveTexture"),
                  HasSubstr("sheenColorTexture")));
  EXPECT_FALSE(material_of(model).second);
}

TEST_F(Materials, APictureThatOnlyAnExtensionOffersIsUsed) {
  texture({green});
  sections_["textures"] = {R"({"extensions": {"EXT_texture_webp": {"source": 0}}})"};
  EXPECT_EQ(first_texel(material(unlit(R"("baseColorTexture": {"index": 0})")).first.texture),
            green);
}

TEST_F(Materials, AMissingPictureIsAnErrorUnlessItIsToBeMarked) {
  const std::string colored =
      R"("name": "hull", "pbrMetallicRoughness": {"baseColorTexture": )" + texture({green}) + "}";
  const std::string bumpy = R"("normalTexture": {"index": 0})";
  remove(folder_ / "0.png");
  EXPECT_THAT(error_of([&] { import(colored); }),
              testing::ContainsRegex(R"(model.gltf: material "hull": .*0.png is missing)"));
  EXPECT_THAT(error_of([&] { import(bumpy); }), HasSubstr("0.png is missing"));

  const ImportedModel marked = import(colored, {.mark_missing_pictures = true});
  EXPECT_EQ(first_texel(material_of(marked).first.texture), (Rgba8{255, 0, 255, 255}));
  EXPECT_THAT(marked.warnings,
              ElementsAre(HasSubstr("0.png is missing, so it is drawn in magenta")));
  const ImportedModel flat = import(bumpy, {.mark_missing_pictures = true});
  EXPECT_FALSE(material_of(flat).first.texture);
  EXPECT_THAT(flat.warnings, ElementsAre(HasSubstr("0.png is missing, so it is left out")));
}

TEST_F(Materials, APictureOfAnUnsupportedKindIsMarkedTooButADamagedOneIsNot) {
  const std::string colored =
      R"("pbrMetallicRoughness": {"baseColorTexture": )" + texture({green}) + "}";
  const auto marked = [&] { return import(colored, {.mark_missing_pictures = true}); };
  std::string cube_map = "\xABKTX 20\xBB\r\n\x1A\n";
  cube_map.resize(80);
  cube_map[36] = 6;
  for (const auto& [content, kind] :
       {std::pair<std::string, std::string>("GIF89a", "a GIF"), {cube_map, "a cube map"}}) {
    write("0.png", content);
    EXPECT_THAT(error_of([&] { import(colored); }), HasSubstr(kind));
    EXPECT_THAT(marked().warnings, ElementsAre(HasSubstr(kind + ", so it is drawn in magenta")));
  }
  write("0.png", cube_map.substr(0, 40));
  EXPECT_THAT(error_of(marked), HasSubstr("truncated"));
}

}  // namespace touchstone::materials_test
