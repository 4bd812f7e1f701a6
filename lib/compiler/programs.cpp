// Makes programs of users' GLSL and SPIR-V.
#include "compiler/compiler.hpp"
#include "core/files.hpp"
#include "program/limits.hpp"
#include "program/program.hpp"

namespace touchstone {

ProgramRef program_from_glsl(const ShaderSource& source, ShaderStage stage,
                             const ShaderCacheFolder& cache) {
  const std::vector<CompiledShader> compiled =
      compiler::run({{source.name}, "program", {{.stage = stage, .parts = {source}}}}, cache);
  return program::trusted_program(compiled.front().spirv, {source.name, stage});
}

ProgramRef program_from_spirv(std::span<const std::uint8_t> spirv, const SpirvOptions& options,
                              const ShaderCacheFolder& cache) {
  // The reader goes first, since it bounds the module's size and depth.
  auto read = std::make_shared<const Program>(
      program::read_program(spirv, {options.name, options.stage, options.entry_point}));
  try {
    compiler::validate(read->spirv, cache);
  } catch (const Error& error) {
    throw Error(options.name + ": " + error.what());
  }
  return read;
}

ProgramRef decode_program(std::span<const std::uint8_t> bytes, const SpirvOptions& options,
                          const ShaderCacheFolder& cache) {
  constexpr std::string_view spirv_signature = "\x03\x02\x23\x07";
  const std::string_view text = as_text(bytes);
  if (text.starts_with(spirv_signature)) return program_from_spirv(bytes, options, cache);
  if (!options.entry_point.empty() && options.entry_point != "main") {
    throw Error(options.name + ": expected no entry point but `main`, since this is GLSL");
  }
  return program_from_glsl({options.name, std::string(text)}, options.stage, cache);
}

ProgramRef load_program(const std::filesystem::path& file, SpirvOptions options,
                        const ShaderCacheFolder& cache) {
  const Buffer<std::uint8_t> bytes =
      read_file(file, {program::limits::module_bytes.most, "size of a shader"});
  if (options.name.empty()) options.name = file.string();
  return decode_program(bytes.span(), options, cache);
}

}  // namespace touchstone
