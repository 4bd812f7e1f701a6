// Our block decoders against the GPU's sampler.
#include <gmock/gmock.h>

#include <random>

#include "on_gpu.hpp"
#include "touchstone/compressed.hpp"

namespace touchstone::blocks_test {

class Blocks : public OnGpu {
 protected:
  // With random blocks. Those of BC7 take each mode in turn.
  static BlockChain random_chain(BlockFormat format, Size size) {
    std::mt19937 random(3);
    std::vector<std::uint8_t> bytes(level_bytes(format, size));
    for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(random());
    for (std::size_t i = 0; format == BlockFormat::bc7 && i < bytes.size(); i += 16) {
      bytes[i] = static_cast<std::uint8_t>((bytes[i] << 1 | 1) << i / 16 % 8);
    }
    return {format, size, {bytes}};
  }

  // The texture's decoded level is blank, so only the blocks can give the picture.
  Image sampled(const BlockChain& chain) {
    const TextureRef texture =
        Texture::from_levels({Image(chain.size)}, std::make_shared<BlockChain>(chain));
    const State copy{.texture = texture, .filter = Filter::point, .color_mask = {.a = true}};
    return draw(chain.size, {whole(chain.size, opaque_white, copy)});
  }
};

TEST_F(Blocks, RandomOnesDecodeAsTheSamplerDecodesThem) {
  using enum BlockFormat;
  // Where it is not exact, Direct3D allows a level and 3% of the distance between the endpoints.
  const bool lavapipe = gpu->info().name.starts_with("llvmpipe");
  for (const auto& [format, on_lavapipe] :
       {std::pair{rg16, 0}, {bc1, 1}, {bc1_opaque, 1}, {bc2, 1}, {bc3, 2}, {bc5, 2}, {bc7, 0}}) {
    const BlockChain chain = random_chain(format, {510, 253});
    const Image image = sampled(chain);
    if (!lavapipe && image == Image(chain.size)) GTEST_SKIP() << "this GPU does not take blocks";
    const int latitude = lavapipe || format == bc7 ? on_lavapipe : 9;
    EXPECT_TRUE(same_pixels(image, decode_texture(chain)->levels()[0], latitude))
        << "format " << static_cast<int>(format);
  }
}

TEST(BlocksOfATexture, MustFitItsLevels) {
  const auto refusal = [](const std::vector<Image>& levels) {
    const BlockChain one_block{BlockFormat::bc7, {4, 4}, {std::vector<std::uint8_t>(16)}};
    return error_of([&] { Texture::from_levels(levels, std::make_shared<BlockChain>(one_block)); });
  };
  EXPECT_EQ(refusal({Image({4, 4})}), "(no error)");
  EXPECT_THAT(refusal({Image({8, 4})}), testing::HasSubstr("level 0: expected 32 bytes"));
  EXPECT_THAT(refusal({Image({4, 4}), Image({2, 2})}), testing::HasSubstr("level 1: expected 16"));
}

}  // namespace touchstone::blocks_test
