// The fuzz targets for files. What a reader accepts is also put to use.
#include <algorithm>
#include <fstream>
#include <string>

#include "core/files.hpp"
#include "fuzz/targets/targets.hpp"
#include "image/textures/texture_cache.hpp"
#include "support/files.hpp"
#include "touchstone/enhancements.hpp"
#include "touchstone/image_io.hpp"
#include "touchstone/input.hpp"
#include "touchstone/report.hpp"
#include "touchstone/software_device.hpp"
#include "touchstone/texture_io.hpp"
#include "touchstone/verify.hpp"

namespace touchstone::fuzz {
namespace {

namespace fs = std::filesystem;

// Low, so that an input which asks for much is refused and not merely slow.
constexpr Limits limits{.side = 1024,
                        .json_bytes = 1 << 20,
                        .draws = 2000,
                        .triangles = 20000,
                        .texel_bytes = 8 << 20,
                        .model_bytes = 32 << 20};

// A folder that holds the files which the seeds name.
const fs::path& workspace() {
  static const TemporaryFolder root;
  static const fs::path folder = [] {
    fs::path scenes = root / "scenes";
    fs::copy("tests/fuzz/inputs/named", scenes);
    fs::copy("scenes/frames/textures", scenes / "textures");
    fs::create_directory(root / "assets");
    for (const char* name : {"sampler.obj", "sampler.mtl"}) {
      fs::copy(fs::path("scenes/assets") / name, root / "assets");
      fs::copy(fs::path("scenes/assets") / name, scenes);
    }
    for (const char* name : {"ship.glb", "planet.glb"}) {
      fs::copy("tests/fuzz/inputs/model/quad.glb", root / "assets" / name);
    }
    return scenes;
  }();
  return folder;
}

void overwrite(const fs::path& file, Bytes bytes) {
  std::ofstream(file, std::ios::binary) << as_text(bytes);
}

// Refuses text that may name a file outside the workspace, on which a result must not depend.
fs::path saved_as(const char* name, Bytes bytes) {
  for (const std::string_view escape : {"\"/", "\"\\\\", "../..", "..\\\\..", "lib /"}) {
    if (as_text(bytes).find(escape) != std::string_view::npos) throw Error("a path may leave");
  }
  fs::path file = workspace() / name;
  overwrite(file, bytes);
  return file;
}

void load_and_draw(const fs::path& file, InputOptions options = {}) {
  static const auto device = make_software_device({.threads = 1});
  options.limits = limits;
  const Input input = load_input(file, options);
  if (input.frame.size().area() <= 200 * 200) render(*device, input);
}

void load_as_texture(const char* name, Bytes bytes) {
  const PictureFile file{name, Buffer<std::uint8_t>(std::vector(bytes.begin(), bytes.end()))};
  decode_picture(bytes, name, limits);
  const std::array batch{TextureFiles{.color = file}, TextureFiles{.normal = file}};
  load_textures(batch, {.limits = limits, .threads = 1, .size_limit = 32});
}

}  // namespace

void frame_file(Bytes bytes) { load_and_draw(saved_as("input.frame.json", bytes)); }

void scene_file(Bytes bytes) {
  load_and_draw(saved_as("input.scene.json", bytes), {.size = Size{48, 32}});
}

void model_file(Bytes bytes) {
  const std::string_view text = as_text(bytes);
  const char* name = text.starts_with("{") ? "input.gltf" : "input.obj";
  load_and_draw(saved_as(text.starts_with("glTF") ? "input.glb" : name, bytes),
                {.size = Size{24, 16}, .supersample = 1});
}

void profile_file(Bytes bytes) {
  const Profile profile = load_profile(saved_as("profile.json", bytes));
  FrameBuilder builder({8, 8});
  builder.picture(Texture::create(Image({4, 4}, opaque_white)), {-1, 1, 5, 5});
  builder.draw({.primitive = Primitive::lines, .vertices = {{1, 1}, {9, 4}}});
  verify(builder.finish(), Image({8, 8}), {.profile = profile, .threads = 1});
}

void dds_file(Bytes bytes) { load_as_texture("input.dds", bytes); }
void ktx2_file(Bytes bytes) { load_as_texture("input.ktx2", bytes); }
void png_file(Bytes bytes) { decode_picture(bytes, "input.png", limits); }
void bmp_file(Bytes bytes) { decode_picture(bytes, "input.bmp", limits); }
void tga_file(Bytes bytes) { decode_picture(bytes, "input.tga", limits); }

void cache_file(Bytes bytes) {
  const fs::path folder = workspace() / "cache";
  const CacheFile file(folder, "entry", texture_cache, {1, 2});
  [[maybe_unused]] static const auto warning = file.store({});
  overwrite(fs::directory_iterator(folder)->path(), bytes);
  const std::optional<CachedChains> chains =
      read_chains(file.load().value_or(std::vector(bytes.begin(), bytes.end())));
  if (!chains) throw Error("not a payload");
  for (const BlockChain& chain : *chains) {
    if (!chain.levels.empty()) decode_texture(chain);
  }
}

void result_file(Bytes bytes) {
  const GoldenFolders folders{workspace() / "golden", workspace() / "out"};
  const Image picture({4, 4});
  [[maybe_unused]] static const CaseResult pictures =
      check_golden({"a", "software", folders}, picture);
  saved_as("out/software/a.result.json", bytes);
  merge_report({&folders.out, 1}, {{}, workspace()});
  approve_all(folders);
}

}  // namespace touchstone::fuzz
