#include "modules/shader_compiler/spirv.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>
#include <spirv_cross/spirv_msl.hpp>

namespace touchstone::compiler {
namespace {

using spirv_cross::Resource;
using spirv_cross::SPIRType;
using Resources = spirv_cross::SmallVector<Resource>;

// What a shader may use on a Vulkan 1.0 device that has no optional feature switched on.
constexpr std::array core_capabilities{
    spv::CapabilityMatrix,      spv::CapabilityShader,     spv::CapabilityInputAttachment,
    spv::CapabilitySampled1D,   spv::CapabilityImage1D,    spv::CapabilitySampledBuffer,
    spv::CapabilityImageBuffer, spv::CapabilityImageQuery, spv::CapabilityDerivativeControl};

// The variables that are assigned to, whole or in part.
std::set<std::uint32_t> written_ids(std::span<const std::uint32_t> spirv) {
  constexpr std::size_t header_words = 5;
  std::set<std::uint32_t> ids;
  for (std::size_t i = header_words; i < spirv.size(); i += spirv[i] >> spv::WordCountShift) {
    const std::uint32_t operation = spirv[i] & spv::OpCodeMask;
    if (operation == spv::OpStore) ids.insert(spirv[i + 1]);
    if (operation == spv::OpAccessChain) ids.insert(spirv[i + 3]);
  }
  return ids;
}

// It derives from the GLSL writer for that one's names of types and built-in variables.
class Reflector : spirv_cross::CompilerGLSL {
 public:
  explicit Reflector(std::span<const std::uint32_t> words)
      : CompilerGLSL(words.data(), words.size()), written_(written_ids(words)) {
    options.vulkan_semantics = true;
    update_active_builtins();
  }

  Reflection run() {
    const spirv_cross::ShaderResources all = get_shader_resources();
    Reflection found{.inputs = variables(all.stage_inputs),
                     .outputs = variables(all.stage_outputs),
                     .built_in_inputs = built_ins(active_input_builtins, spv::StorageClassInput),
                     .built_in_outputs = built_ins(active_output_builtins, spv::StorageClassOutput),
                     .resources = {},
                     .unsupported = unsupported(all),
                     .has_specialization_constants = !get_specialization_constants().empty()};
    for (const Resource& texture : all.sampled_images) {
      found.resources.push_back(resource(texture, type_name(texture.type_id), 0));
    }
    for (const Resource& block : all.uniform_buffers) {
      const SPIRType& type = get_type(block.base_type_id);
      found.resources.push_back(resource(block, members(type), get_declared_struct_size(type)));
    }
    return found;
  }

 private:
  std::string type_name(std::uint32_t id) {
    return type_to_glsl(get_type(id)) + type_to_array_glsl(get_type(id));
  }

  std::string members(const SPIRType& block) {
    std::string list;
    for (std::uint32_t i = 0; i < block.member_types.size(); ++i) {
      list += fmt::format("{}{} at {}", i == 0 ? "" : ", ", type_name(block.member_types[i]),
                          type_struct_member_offset(block, i));
    }
    return list;
  }

  [[nodiscard]] ShaderResource resource(const Resource& from, std::string type,
                                        std::size_t bytes) const {
    return {from.name, std::move(type), get_decoration(from.id, spv::DecorationDescriptorSet),
            get_decoration(from.id, spv::DecorationBinding), bytes};
  }

  std::vector<ShaderVariable> variables(const Resources& list) {
    std::vector<ShaderVariable> found;
    for (const Resource& variable : list) {
      const bool shifted = get_decoration(variable.id, spv::DecorationComponent) != 0 ||
                           get_decoration(variable.id, spv::DecorationIndex) != 0;
      found.push_back({variable.name,
                       type_name(variable.type_id) + (shifted ? " with a component or index" : ""),
                       get_decoration(variable.id, spv::DecorationLocation),
                       written_.contains(variable.id)});
    }
    return found;
  }

  std::vector<std::string> built_ins(const spirv_cross::Bitset& used, spv::StorageClass storage) {
    std::vector<std::string> names;
    used.for_each_bit([&](std::uint32_t built_in) {
      names.push_back(builtin_to_glsl(static_cast<spv::BuiltIn>(built_in), storage));
    });
    return names;
  }

  [[nodiscard]] std::vector<std::string> unsupported(
      const spirv_cross::ShaderResources& all) const {
    std::vector<std::string> found;
    const auto add = [&](std::string_view kind, const Resources& list, bool only_arrays = false) {
      for (const Resource& resource : list) {
        if (only_arrays && get_type(resource.type_id).array.empty()) continue;
        found.push_back(fmt::format("the {} `{}`", kind, resource.name));
      }
    };
    add("array of textures", all.sampled_images, true);
    add("array of blocks", all.uniform_buffers, true);
    add("storage buffer", all.storage_buffers);
    add("storage image", all.storage_images);
    add("separate texture", all.separate_images);
    add("separate sampler", all.separate_samplers);
    add("subpass input", all.subpass_inputs);
    add("push constants", all.push_constant_buffers);
    for (const spv::Capability capability : get_declared_capabilities()) {
      if (std::ranges::count(core_capabilities, capability) > 0) continue;
      found.push_back(fmt::format("an optional GPU feature (SPIR-V capability {})",
                                  static_cast<int>(capability)));
    }
    return found;
  }

  std::set<std::uint32_t> written_;
};

}  // namespace

Reflection reflect(std::span<const std::uint32_t> spirv) { return Reflector(spirv).run(); }

std::string to_metal(std::span<const std::uint32_t> spirv) {
  spirv_cross::CompilerMSL compiler(spirv.data(), spirv.size());
  spirv_cross::CompilerMSL::Options options;
  options.set_msl_version(2, 2);
  options.enable_decoration_binding = true;
  compiler.set_msl_options(options);
  return compiler.compile();
}

}  // namespace touchstone::compiler
