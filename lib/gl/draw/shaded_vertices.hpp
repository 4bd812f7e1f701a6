// What a draw's vertex program gives, for the chapters that hand it back to the program.
#pragma once

#include <optional>
#include <vector>

#include "gl/draw/primitives.hpp"
#include "gl/draw/shading.hpp"
#include "program/interface.hpp"

namespace touchstone::gl {

class ShadedVertices {
 public:
  ShadedVertices(Context& c, const ShadingRequest& request, const VertexSource& source,
                 const PrimitiveList& primitives, std::uint32_t instances = 1);

  /// Where a scalar is among each vertex's outputs, if the program writes it.
  [[nodiscard]] std::optional<std::size_t> find(program::BuiltIn built_in, int location,
                                                int component) const;
  /// The outputs for the corner at `place` in the list of primitives.
  [[nodiscard]] std::span<const program::Word> outputs(std::size_t place,
                                                       std::uint32_t instance = 0) const;

 private:
  ProgramRef program_;
  std::vector<std::uint32_t> indices_;
  std::size_t per_instance_ = 0;
  std::vector<program::Word> words_;
};

}  // namespace touchstone::gl
