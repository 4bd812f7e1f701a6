#include "looks/built_in.hpp"

#include <initializer_list>

namespace touchstone::looks {
namespace {

using Words = std::initializer_list<std::uint32_t>;

constexpr Words scene_fragment{
#include "spirv/scene.frag.inc"
};
constexpr Words screen_vertex{
#include "spirv/screen.vert.inc"
};
constexpr Words screen_fragment{
#include "spirv/screen.frag.inc"
};
constexpr Words shadow_vertex{
#include "spirv/shadow.vert.inc"
};
constexpr Words shadow_fragment{
#include "spirv/shadow.frag.inc"
};
constexpr Words cutout_vertex{
#include "spirv/cutout.vert.inc"
};
constexpr Words depth_fragment{
#include "spirv/depth.frag.inc"
};

ShaderRef load(const char* name, ShaderStage stage, Words words) {
  return std::make_shared<Shader>(name, stage, words, Origin::built_in);
}

}  // namespace

BuiltIns load_built_ins() {
  using enum ShaderStage;
  const ShaderRef triangle = load("screen.glsl", vertex, screen_vertex);
  return {.scene = {nullptr, load("scene.glsl", fragment, scene_fragment)},
          .screen = {triangle, load("screen.glsl", fragment, screen_fragment)},
          .shadow = {load("shadow.glsl", vertex, shadow_vertex),
                     load("shadow.glsl", fragment, shadow_fragment)},
          .depth_copy = {triangle, load("depth.glsl", fragment, depth_fragment)},
          .cutout = load("shadow.glsl", vertex, cutout_vertex)};
}

}  // namespace touchstone::looks
