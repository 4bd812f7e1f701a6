// What a program takes and gives: its inputs, outputs, uniforms and textures.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "touchstone/program.hpp"

namespace touchstone::program {

/// The bits of a float, an integer or a mask. A mask is all ones for true and zero for false.
using Word = std::uint32_t;

enum class Scalar : std::uint8_t { real, signed_integer, unsigned_integer, boolean };

enum class BuiltIn : std::uint8_t {
  none,
  vertex_index,
  instance_index,
  position,
  point_size,
  clip_distance,
  frag_coord,
  front_facing,  ///< A mask.
  point_coord,
  helper_invocation,  ///< A mask.
  frag_depth,
  discarded,        ///< Our own output: the mask of the lanes that met a `discard`.
  primitive_index,  ///< An input of the geometry and fragment stages.
  layer,
  starts_strip,  ///< Our own output for each vertex that the geometry stage emits: a mask.
  emitted,       ///< And for how many it has emitted, which may be more than it has room for.
};

enum class Interpolation : std::uint8_t { perspective, no_perspective, flat };

/// One scalar of an input or output.
struct Port {
  std::string name;  ///< Of its variable; empty if the module has no names.
  BuiltIn built_in = BuiltIn::none;
  std::uint32_t location = 0;     ///< 0 for a built-in.
  std::uint32_t component = 0;    ///< Within the location, or within the built-in.
  std::uint32_t blend_index = 0;  ///< 1 for the second color of dual-source blending.
  Scalar type = Scalar::real;
  Interpolation interpolation = Interpolation::perspective;
  bool centroid = false;
  std::uint32_t vertex = 0;  ///< For an input of the geometry stage: which of its primitive's.
};

/// Where Vulkan would look for a resource.
struct Binding {
  std::uint32_t set = 0;
  std::uint32_t binding = 0;
};

/// A scalar, vector or matrix in a block, or an array of them. Places and strides count words.
struct Uniform {
  std::string name;  ///< Such as "lights[2].color", without the block's name.
  Scalar type = Scalar::real;
  std::uint32_t rows = 1;
  std::uint32_t columns = 1;
  std::uint32_t elements = 1;
  std::uint32_t first = 0;  ///< Among the words of all blocks.
  std::uint32_t row_stride = 1;
  std::uint32_t column_stride = 0;
  std::uint32_t element_stride = 0;
};

/// A uniform block or the push constants. Its words lie as they do in Vulkan's buffer.
struct UniformBlock {
  std::string name;                ///< Of its type.
  std::optional<Binding> binding;  ///< None for push constants.
  std::uint32_t first = 0;         ///< Among the words of all blocks.
  std::uint32_t words = 0;
  std::vector<Uniform> members;
};

enum class Dimension : std::uint8_t { line, plane, volume, cube };

/// A texture, a sampler, or both under one name. An array has one for each element.
struct Resource {
  enum class Kind : std::uint8_t { texture, sampler, both };

  std::string name;
  Binding binding;
  std::uint32_t element = 0;
  Kind kind = Kind::both;
  Dimension shape = Dimension::plane;
  Scalar type = Scalar::real;
  bool layered = false;
  bool multisampled = false;
};

/// The outputs of a geometry program are those of each vertex that it may emit, of which the last
/// is `starts_strip`, and then `emitted`.
struct GeometryLayout {
  std::uint32_t corners_taken = 0;  ///< 1, 2 or 3; with adjacency, 4 or 6.
  std::uint32_t corners_given = 0;  ///< Of each primitive in its strips.
  std::uint32_t most_vertices = 0;
  std::uint32_t outputs_each = 0;
};

struct Interface {
  ShaderStage stage = ShaderStage::vertex;
  std::vector<Port> inputs;
  std::vector<Port> outputs;
  std::vector<UniformBlock> blocks;
  std::uint32_t uniform_words = 0;  ///< Of all blocks together.
  std::vector<Resource> resources;
  bool early_fragment_tests = false;
  GeometryLayout geometry;

  /// By its name, or by "Block.name" where two blocks share one. Null if there is none.
  [[nodiscard]] const Uniform* find_uniform(std::string_view name) const;
};

}  // namespace touchstone::program
