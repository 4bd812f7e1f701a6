// Reads and writes the programs of a frame file's draws, and what they are given.
#pragma once

#include <map>
#include <string>
#include <tuple>

#include "formats/frames/stored_arrays.hpp"
#include "formats/state_fields.hpp"
#include "touchstone/program_draw.hpp"
#include "touchstone/shader_compiler.hpp"

namespace touchstone {

/// Compiles or reads each file once.
class ProgramReader {
 public:
  ProgramReader(StoredArrays& stored, const TextureFinder& find_texture, ShaderCacheFolder cache)
      : stored_(stored), find_texture_(find_texture), cache_(std::move(cache)) {}

  /// A file's name, or {"file", "name", "entry_point", "uniforms", "uniform_words", "textures"}.
  BoundProgram read(const Field& field, ShaderStage stage);
  /// A list with a list for each vertex, or a stored array.
  Buffer<float> read_varyings(const Field& field, const BoundProgram& program);
  Attribute read_attribute(const Field& field);

 private:
  const ProgramRef& load(const Field& field, ShaderStage stage);
  [[nodiscard]] SampledTexture read_texture(const Field& field) const;

  StoredArrays& stored_;
  const TextureFinder& find_texture_;
  ShaderCacheFolder cache_;
  std::map<std::tuple<std::string_view, ShaderStage, std::string_view, std::string_view>,
           ProgramRef>
      programs_;
};

/// `file` holds its SPIR-V, and `uniform_words` is the array of its uniforms.
Json write_program(const BoundProgram& bound, const std::string& file, const Json& uniform_words,
                   const TextureNamer& name_texture);

}  // namespace touchstone
