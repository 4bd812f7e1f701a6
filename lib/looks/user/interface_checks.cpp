#include "looks/user/interface_checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "compiler/compiler.hpp"
#include "touchstone/error.hpp"

namespace touchstone::looks {
namespace {

using Variables = std::span<const compiler::ShaderVariable>;

template <typename... Arguments>
[[noreturn]] void misfit(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw Error(fmt::format(format, std::forward<Arguments>(arguments)...));
}

const compiler::ShaderVariable* at_location(Variables variables, std::uint32_t location) {
  const auto found = std::ranges::find(variables, location, &compiler::ShaderVariable::location);
  return found != variables.end() ? &*found : nullptr;
}

// Each of `given` must have the location and type of one of `allowed`.
void check_among(std::string_view role, Variables given, Variables allowed,
                 std::string_view where = "") {
  for (const compiler::ShaderVariable& variable : given) {
    const compiler::ShaderVariable* match = at_location(allowed, variable.location);
    if (match != nullptr && match->type == variable.type) continue;
    misfit("{} `{}` at location {}: expected {}{}, found {}", role, variable.name,
           variable.location, match != nullptr ? match->type : "nothing", where, variable.type);
  }
}

void check_outputs(const compiler::Reflection& given, const compiler::Reflection& built_in,
                   ShaderStage stage) {
  for (const std::string& name : given.built_in_outputs) {
    if (std::ranges::count(built_in.built_in_outputs, name) == 0)
      misfit("it may not write {}", name);
  }
  for (const std::string& name : built_in.built_in_outputs) {
    if (std::ranges::count(given.built_in_outputs, name) == 0) misfit("it never writes {}", name);
  }
  for (const compiler::ShaderVariable& wanted : built_in.outputs) {
    const compiler::ShaderVariable* output = at_location(given.outputs, wanted.location);
    if (output != nullptr) check_among("output", {output, 1}, built_in.outputs);
    if (output == nullptr || !output->written) {
      misfit("it never writes the {} output at location {}", wanted.type, wanted.location);
    }
  }
  if (stage == ShaderStage::fragment) check_among("output", given.outputs, built_in.outputs);
}

std::string describe(const compiler::ShaderResource& resource) {
  if (resource.block_bytes == 0) return resource.type;
  return fmt::format("a uniform block of {} bytes", resource.block_bytes);
}

void check_resources(const compiler::Reflection& given, const compiler::Reflection& built_in) {
  if (!given.unsupported.empty()) misfit("it may not use {}", given.unsupported.front());
  for (const compiler::ShaderResource& resource : given.resources) {
    const auto match =
        std::ranges::find_if(built_in.resources, [&](const compiler::ShaderResource& other) {
          return other.set == resource.set && other.binding == resource.binding;
        });
    const bool found = match != built_in.resources.end();
    if (found && (resource.block_bytes > 0 ? resource.block_bytes <= match->block_bytes
                                           : resource.type == match->type)) {
      continue;
    }
    misfit("`{}` at set {}, binding {}: expected {}, found {}", resource.name, resource.set,
           resource.binding, found ? describe(*match) : "nothing", describe(resource));
  }
}

void check_stage(const compiler::Reflection& given, const compiler::Reflection& built_in,
                 ShaderStage stage) {
  check_among("input", given.inputs, built_in.inputs);
  check_outputs(given, built_in, stage);
  check_resources(given, built_in);
  if (given.has_specialization_constants && !built_in.has_specialization_constants) {
    misfit("it may not have specialization constants");
  }
}

// Lets each 2D texture that `given` declares as an array be one.
void allow_arrays(const compiler::Reflection& given, compiler::Reflection& built_in) {
  for (compiler::ShaderResource& wanted : built_in.resources) {
    if (!wanted.type.starts_with("sampler2D")) continue;
    const std::string array = std::string(wanted.type).insert(std::strlen("sampler2D"), "Array");
    for (const compiler::ShaderResource& resource : given.resources) {
      if (resource.binding == wanted.binding && resource.type == array) wanted.type = array;
    }
  }
}

}  // namespace

void check_variant(const compiler::Reflection& given, compiler::Reflection built_in) {
  allow_arrays(given, built_in);
  check_resources(given, built_in);
}

void check_effect(const compiler::Reflection& effect) {
  const compiler::ShaderResource block{"", "vec4 at 0, vec4 at 16", 3, 0, 32};
  compiler::Reflection allowed;
  allowed.inputs = {{"", "vec2", 0}};
  allowed.outputs = {{"", "vec4", 0}};
  allowed.resources = {{"", "sampler2D", 2, 0}, {"", "sampler2D", 2, 1}, block};

  for (const std::string& name : effect.built_in_inputs) {
    if (name != "gl_FragCoord") misfit("it may not read {}", name);
  }
  check_stage(effect, allowed, ShaderStage::fragment);
  if (effect.inputs.empty()) misfit("it lacks the vec2 input at location 0");
  for (const compiler::ShaderResource& resource : effect.resources) {
    if (resource.block_bytes > 0 && resource.type != block.type) {
      misfit("the uniform block `{}`: expected exactly two vec4, found {}", resource.name,
             resource.type);
    }
  }
}

void check_replacement(BuiltInShader shader, std::span<const compiler::Reflection> given,
                       std::span<const compiler::Reflection> built_in) {
  std::array wanted{built_in[0], built_in[1]};
  // What the scene's stages pass between them is their own business. Effects read the screen's.
  if (shader == BuiltInShader::scene) {
    wanted[0].outputs = wanted[1].inputs = given[1].inputs;
    allow_arrays(given[1], wanted[1]);
  }
  for (const ShaderStage stage : {ShaderStage::vertex, ShaderStage::fragment}) {
    try {
      const auto index = static_cast<std::size_t>(stage);
      // Where both fail, what the two stages disagree on says more than the other rules do.
      if (stage == ShaderStage::fragment) {
        check_among("input", given[1].inputs, given[0].outputs, ", as its vertex stage gives");
      }
      check_stage(given[index], wanted.at(index), stage);
    } catch (const Error& error) {
      misfit("the {} stage: {}", name_of(stage), error.what());
    }
  }
}

}  // namespace touchstone::looks
