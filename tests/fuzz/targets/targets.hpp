// What the fuzzers feed bytes to. Run them from the source root.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace touchstone::fuzz {

using Bytes = std::span<const std::uint8_t>;

// Each returns if it accepts the bytes and throws Error if it refuses them. Anything else is a bug.
void frame_file(Bytes bytes);
void scene_file(Bytes bytes);
void profile_file(Bytes bytes);
void dds_file(Bytes bytes);
void ktx2_file(Bytes bytes);
void png_file(Bytes bytes);
void bmp_file(Bytes bytes);
void tga_file(Bytes bytes);
/// Both as a whole cache file, and as the payload behind a header that is intact.
void cache_file(Bytes bytes);
/// As GLB if it starts like one, as glTF if it starts with a brace, and otherwise as OBJ.
void model_file(Bytes bytes);
/// A case's result, as downloaded from CI.
void result_file(Bytes bytes);
/// As a vertex or a fragment shader.
void spirv_file(Bytes bytes);
/// A size, then states and raw vertices. It also checks the promises that hold for any frame.
/// Bytes mean another frame once the table of state changes, so keep a finding as a test that
/// builds its frame, and not in inputs/.
void device(Bytes bytes);

struct Target {
  std::string_view name;  ///< Also that of its folder in inputs/.
  void (*run)(Bytes);
};

inline constexpr std::array<Target, 13> targets{{{"frame", frame_file},
                                                 {"scene", scene_file},
                                                 {"profile", profile_file},
                                                 {"dds", dds_file},
                                                 {"ktx2", ktx2_file},
                                                 {"png", png_file},
                                                 {"bmp", bmp_file},
                                                 {"tga", tga_file},
                                                 {"cache", cache_file},
                                                 {"model", model_file},
                                                 {"result", result_file},
                                                 {"spirv", spirv_file},
                                                 {"device", device}}};

}  // namespace touchstone::fuzz
