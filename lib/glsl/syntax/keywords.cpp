#include "glsl/syntax/keywords.hpp"

#include <array>
#include <unordered_map>

#include "glsl/text/tokens.hpp"

namespace touchstone::glsl {
namespace {

constexpr Since always{};

struct Group {
  Since reserved;
  Since meaningful;
  std::string_view words;
  Extension extension = Extension::none;
  Since retired = nowhere;  ///< From where it is only reserved again.
};

constexpr std::array groups{
    Group{always, always,
          "const uniform break continue do for while if else in out inout float int void bool true "
          "false discard return mat2 mat3 mat4 vec2 vec3 vec4 ivec2 ivec3 ivec4 bvec2 bvec3 bvec4 "
          "sampler2D samplerCube struct"},
    Group{always, always, "attribute varying", Extension::none, {never, 300}},
    Group{always, {110, never}, "sampler1D sampler1DShadow"},
    Group{always, {110, 300}, "sampler3D", Extension::texture_3d},
    Group{always, {110, 300}, "sampler2DShadow", Extension::shadow_samplers},
    Group{always, {140, never}, "sampler2DRect sampler2DRectShadow", Extension::texture_rectangle},
    Group{glsl_120, glsl_120,
          "centroid mat2x2 mat2x3 mat2x4 mat3x2 mat3x3 mat3x4 mat4x2 mat4x3 mat4x4"},
    Group{{120, 100}, {120, 100}, "invariant"},
    Group{{120, 100}, {130, 100}, "lowp mediump highp precision"},
    Group{always, glsl_130, "switch default"},
    Group{{130, 100}, glsl_130, "flat"},
    Group{glsl_130, glsl_130,
          "case smooth uint uvec2 uvec3 uvec4 samplerCubeShadow isampler2D isampler3D isamplerCube "
          "isampler2DArray usampler2D usampler3D usamplerCube usampler2DArray"},
    Group{glsl_130, glsl_130, "sampler2DArray sampler2DArrayShadow", Extension::texture_array},
    Group{glsl_130, {130, never}, "sampler1DArray sampler1DArrayShadow", Extension::texture_array},
    Group{glsl_130,
          {130, never},
          "noperspective isampler1D isampler1DArray usampler1D usampler1DArray"},
    Group{glsl_130, {140, never}, "samplerBuffer isamplerBuffer usamplerBuffer"},
    Group{{140, 300}, {140, never}, "isampler2DRect usampler2DRect"},
    Group{{150, 300},
          {150, never},
          "sampler2DMS isampler2DMS usampler2DMS sampler2DMSArray isampler2DMSArray "
          "usampler2DMSArray",
          Extension::texture_multisample},
    Group{{140, 300}, {140, 300}, "layout"},
    Group{
        always, nowhere,
        "asm class union enum typedef template this goto inline noinline volatile public static "
        "extern external interface long short double half fixed unsigned input output hvec2 hvec3 "
        "hvec4 dvec2 dvec3 dvec4 fvec2 fvec3 fvec4 sampler3DRect sizeof cast namespace using"},
    Group{{130, 100}, nowhere, "superp"},
    Group{always, nowhere, "packed"},
    Group{{130, never}, nowhere, "row_major"},
    Group{
        {130, never}, nowhere, "image1DShadow image2DShadow image1DArrayShadow image2DArrayShadow"},
    Group{glsl_130, nowhere,
          "common partition active filter image1D image2D image3D imageCube iimage1D iimage2D "
          "iimage3D iimageCube uimage1D uimage2D uimage3D uimageCube image1DArray image2DArray "
          "iimage1DArray iimage2DArray uimage1DArray uimage2DArray imageBuffer iimageBuffer "
          "uimageBuffer"},
    Group{{never, 300},
          nowhere,
          "coherent restrict readonly writeonly resource atomic_uint patch sample subroutine"},
};

const Group* group_of(std::string_view word) {
  // Never destroyed: a program may compile on one thread while another exits.
  static const auto& table = *[] {
    auto* const made = new std::unordered_map<std::string_view, const Group*>;
    for (const Group& group : groups) {
      for (const Token& token : tokenize(group.words)) made->emplace(token.text, &group);
    }
    return made;
  }();
  const auto found = table.find(word);
  return found == table.end() ? nullptr : found->second;
}

}  // namespace

bool is_keyword(std::string_view word, const Language& language) {
  const Group* const group = group_of(word);
  // Once these two are layouts, they are ordinary names.
  if (language.has({140, 300}, Extension::uniform_buffer_object) &&
      (word == "packed" || word == "row_major")) {
    return false;
  }
  const bool has_layouts = language.has(Extension::uniform_buffer_object) ||
                           language.has(Extension::explicit_attrib_location) ||
                           language.has(Extension::fragment_coord_conventions);
  return group != nullptr &&
         (language.has(group->reserved, group->extension) || (has_layouts && word == "layout"));
}

bool is_reserved(std::string_view word, const Language& language) {
  const Group* const group = group_of(word);
  return group != nullptr && language.has(group->reserved) &&
         (!language.has(group->meaningful, group->extension) || language.has(group->retired));
}

}  // namespace touchstone::glsl
