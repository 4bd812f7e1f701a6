// Where a glTF primitive's indices and attributes are: in accessors, or compressed with Draco.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string_view>

#include "formats/gltf/gltf_accessor.hpp"
#include "formats/gltf/mesh_codecs.hpp"

namespace touchstone::gltf {

/// In the order of glTF's numbers.
enum class Mode : std::uint8_t { points, lines, line_loop, line_strip, triangles, strip, fan };

class PrimitiveSource {
 public:
  /// `json` has a POSITION attribute.
  PrimitiveSource(const Field& json, File& file, Accessors& accessors);

  /// Decodes, in parallel, those that are compressed. Call it before all else.
  static void decompress(std::span<PrimitiveSource* const> sources, int threads,
                         ModelBudget& budget);

  [[nodiscard]] const Field& json() const { return json_; }
  [[nodiscard]] Mode mode() const { return mode_; }
  [[nodiscard]] const Accessor& positions() const { return *attribute({"POSITION", {3}}); }
  /// Null if the vertices are taken in order.
  [[nodiscard]] const Accessor* indices() const;
  /// The one whose name is the role of `use`, or null.
  [[nodiscard]] const Accessor* attribute(const AccessorUse& use) const;
  /// The same in one of the primitive's morph targets.
  [[nodiscard]] const Accessor* attribute_in(const Field& target, const AccessorUse& use) const;

 private:
  void take(DracoGeometry geometry);

  Field json_;
  File* file_;
  Accessors* accessors_;
  Mode mode_ = Mode::triangles;
  std::optional<Field> draco_;  ///< Its extension, unless there are plain accessors too.
  std::map<std::string_view, Accessor> decoded_attributes_;
  std::optional<Accessor> decoded_indices_;
};

}  // namespace touchstone::gltf
