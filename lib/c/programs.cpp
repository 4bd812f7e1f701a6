// The C functions for programs, and the values that they are given.
#include <algorithm>

#include "c/handles.hpp"
#include "c/sized.hpp"
#include "c/state.hpp"
#include "touchstone/shader_compiler.hpp"

using namespace touchstone;
using namespace touchstone::c;

namespace {

ProgramRef read_source(const TouchstoneProgramSource& source) {
  const SpirvOptions options{text_or(source.name, source.path != nullptr ? "" : "program"),
                             to_enum<ShaderStage>("source.stage", source.stage),
                             text_or(source.entry_point, "")};
  const std::array<const void*, 3> given{source.path, source.glsl, source.spirv};
  if (std::ranges::count(given, nullptr) != 2) {
    throw Error("source: expected just one of path, glsl and spirv");
  }
  if (source.path != nullptr) return load_program(source.path, options);
  if (source.glsl != nullptr) return program_from_glsl({options.name, source.glsl}, options.stage);
  return program_from_spirv({static_cast<const std::uint8_t*>(source.spirv), source.spirv_size},
                            options);
}

template <typename Action>
void change(TouchstoneProgram* handle, const Action& action) {
  const auto found = find(handle);
  const std::scoped_lock turn(found->turn);
  action(found->bound);
}

template <typename Number>
void set_numbers(TouchstoneProgram* program, const char* name, const Number* values, size_t count) {
  constexpr size_t more_than_any_block = size_t{1} << 20;
  check_at_most("count", count, more_than_any_block);
  change(program, [&](BoundProgram& bound) {
    bound.set(required("name", name), std::span(required("values", values), count));
  });
}

}  // namespace

TouchstoneStatus touchstone_program_create(const TouchstoneProgramSource* source,
                                           TouchstoneProgram** program) {
  return call(__func__, [&] {
    create(program, [&] { return BoundProgram(read_source(read_struct("source", source))); });
  });
}

TouchstoneStatus touchstone_program_varying_count(const TouchstoneProgram* program, size_t* count) {
  return call(__func__, [&] {
    const auto found = find(program);
    const std::scoped_lock turn(found->turn);
    *required("count", count) = varying_count(*found->bound.program());
  });
}

TouchstoneStatus touchstone_program_set_floats(TouchstoneProgram* program, const char* name,
                                               const float* values, size_t count) {
  return call(__func__, [&] { set_numbers(program, name, values, count); });
}

TouchstoneStatus touchstone_program_set_doubles(TouchstoneProgram* program, const char* name,
                                                const double* values, size_t count) {
  return call(__func__, [&] { set_numbers(program, name, values, count); });
}

TouchstoneStatus touchstone_program_set_texture(TouchstoneProgram* program, const char* name,
                                                const TouchstoneTexture* texture,
                                                const TouchstoneSampling* sampling) {
  return call(__func__, [&] {
    change(program, [&](BoundProgram& bound) {
      bound.set_texture(required("name", name), texture_or_none("texture", texture),
                        to_sampling(read_options("sampling", sampling)));
    });
  });
}
