#include "compiler/compiler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <mutex>

#include "compiler/preparation.hpp"
#include "core/files.hpp"
#include "core/float_environment.hpp"
#include "core/module.hpp"
#include "image/bytes.hpp"

namespace touchstone {
namespace compiler {
namespace {

// The version changes with the way that shaders are compiled or checked.
constexpr CacheKind shader_cache{"TSSH", 2, std::uint64_t{16} << 20};
constexpr std::string_view compiler_versions = TOUCHSTONE_COMPILER_VERSIONS;  // Empty without one.

// Calls a function of the module, one at a time. Throws Error.
template <typename Function, typename Argument>
auto call(Function CompilerModule::*function, const Argument& argument) {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  static const void* const module =
      load_module({"shader_compiler", "TOUCHSTONE_SHADER_COMPILER", has_shader_compiler()});
  const FloatEnvironment environment;  // Constants are parsed and folded.
  try {
    return (static_cast<const CompilerModule*>(module)->*function)(argument);
  } catch (const std::exception& error) {
    throw Error(error.what());
  }
}

// The payload is a u32 count of SPIR-V's bytes, those bytes, and the Metal source.
std::vector<std::uint8_t> to_payload(const CompiledShader& shader) {
  std::vector<std::uint8_t> payload;
  append_number(payload, static_cast<std::uint32_t>(bytes_of(shader.spirv).size()));
  for (const auto bytes : {bytes_of(shader.spirv), bytes_of(shader.metal)}) {
    payload.insert(payload.end(), bytes.begin(), bytes.end());
  }
  return payload;
}

std::optional<CompiledShader> from_payload(std::span<const std::uint8_t> payload) {
  constexpr std::size_t word = sizeof(std::uint32_t);
  const std::size_t bytes = payload.size() < word ? 0 : number_at<std::uint32_t>(payload, 0);
  if (bytes == 0 || bytes % word != 0 || bytes > payload.size() - word) return std::nullopt;
  CompiledShader shader{.spirv = std::vector<std::uint32_t>(bytes / word),
                        .metal = std::string(as_text(payload.subspan(word + bytes))),
                        .from_cache = true};
  std::memcpy(shader.spirv.data(), &payload[word], bytes);
  return shader;
}

std::vector<std::string> files_of(const ShaderText& text) {
  std::vector<std::string> files;
  for (const ShaderSource& part : text.parts) {
    if (std::ranges::count(files, part.name) == 0) files.push_back(part.name);
  }
  return files;
}

std::vector<CompiledShader> compile(const ShaderJob& job) {
  std::vector<CompiledShader> shaders;
  std::vector<Reflection> reflections;
  for (const ShaderText& text : job.stages) {
    try {
      shaders.push_back({call(&CompilerModule::to_spirv, prepared(text))});
    } catch (const Error& error) {
      if (job.stages.size() == 1) throw;
      throw Error(fmt::format("{} (in the {} stage)", error.what(), name_of(text.stage)));
    }
    if (job.check) reflections.push_back(call(&CompilerModule::reflect, shaders.back().spirv));
  }
  if (job.check) job.check(reflections);
  for (CompiledShader& shader : shaders) {
    if (job.metal) shader.metal = call(&CompilerModule::to_metal, shader.spirv);
  }
  return shaders;
}

}  // namespace

CacheKey ShaderJob::key() const {
  CacheKeyBuilder key;
  key.add(compiler_versions).add(TOUCHSTONE_VERSION).add(kind).add(metal ? 1U : 0U);
  for (const ShaderText& text : stages) {
    key.add(name_of(text.stage)).add(text.preamble).add(text.parts.size());
    for (const ShaderSource& part : text.parts)
      key.add(part.name).add(part.text).add(part.first_line);
  }
  return key.key();
}

std::vector<CompiledShader> run(const ShaderJob& job, const ShaderCacheFolder& cache) {
  std::vector<CacheFile> files;
  std::vector<CompiledShader> shaders;
  for (const ShaderText& text : job.stages) {
    std::string name = fmt::format("{}", fmt::join(files_of(text), ", "));
    if (job.stages.size() > 1) name += fmt::format(" ({})", name_of(text.stage));
    const auto payload = files.emplace_back(cache, name, shader_cache, job.key()).load();
    if (auto shader = payload ? from_payload(payload->span()) : std::nullopt) {
      shaders.push_back(*std::move(shader));
    }
  }
  if (shaders.size() == job.stages.size()) return shaders;

  try {
    shaders = compile(job);
  } catch (const Error& error) {
    const std::string_view message = error.what();
    const auto starts_it = [&](const std::string& file) { return message.starts_with(file + ':'); };
    if (job.files.empty() || std::ranges::any_of(job.files, starts_it)) throw;
    throw Error(fmt::format("{}: {}", fmt::join(job.files, ", "), message));
  }
  for (std::size_t i = 0; i < shaders.size(); ++i) {
    if (auto warning = files[i].store(to_payload(shaders[i]))) {
      shaders[i].warnings.push_back(*std::move(warning));
    }
  }
  return shaders;
}

Reflection reflection_of(const ShaderText& text) {
  return call(&CompilerModule::reflect, call(&CompilerModule::to_spirv, prepared(text)));
}

void validate(std::span<const std::uint32_t> spirv, const ShaderCacheFolder& cache) {
  if (!has_shader_compiler()) return;
  const CacheKey key = CacheKeyBuilder().add(compiler_versions).add(bytes_of(spirv)).key();
  const CacheFile passed(cache, fmt::format("valid {:016x}", key[0]), shader_cache, key);
  if (passed.load()) return;
  call(&CompilerModule::validate, spirv);
  static_cast<void>(passed.store({}));  // If that fails, it is only validated again.
}

}  // namespace compiler

bool has_shader_compiler() { return !compiler::compiler_versions.empty(); }

CompiledShader compile_shader(const ShaderText& text, const ShaderCacheFolder& cache) {
  try {
    return compiler::run({compiler::files_of(text), "unchecked", {text}, {}, true}, cache).front();
  } catch (const Error& error) {
    return {.diagnostic = error.what()};
  }
}

}  // namespace touchstone
