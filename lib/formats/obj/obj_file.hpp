// An OBJ file's vertices and elements, as it has them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "formats/models/model_budget.hpp"
#include "touchstone/space.hpp"
#include "touchstone/vertex.hpp"

namespace touchstone {

/// Indices that count from 0.
struct ObjCorner {
  static constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();

  std::uint32_t position = none;  ///< Always there.
  std::uint32_t uv = none;
  std::uint32_t normal = none;
};

/// A face, a polyline or a list of points.
struct ObjElement {
  std::uint32_t first = 0;  ///< Among the corners.
  std::uint32_t count = 0;
  std::uint32_t line = 0;
};

/// What the statements before an element say of it.
struct ObjStyle {
  Topology topology = Topology::triangles;
  std::uint32_t object = 0;
  std::uint32_t material = 0;
  std::uint32_t smoothing_group = 0;  ///< 0 is flat.

  friend bool operator==(const ObjStyle&, const ObjStyle&) = default;
};

/// Elements in a row that have one style.
struct ObjSection {
  ObjStyle style{};
  std::uint32_t first = 0;  ///< Among the elements.
  std::uint32_t count = 0;
};

/// Each index of a corner is of a value that is there, and finite.
struct ObjFile {
  Vec3 origin{};  ///< From which the positions are measured.
  std::vector<Vec3> positions{};
  std::vector<Vec3> colors{};  ///< None, or one for each position; white is 1.
  std::vector<Vec3> normals{};
  std::vector<Uv> uv{};  ///< As written: v runs up.
  std::vector<ObjCorner> corners{};
  std::vector<ObjElement> elements{};
  std::vector<ObjSection> sections{};
  std::vector<std::string> objects{};    ///< Named by `o`, or by `g` until the first `o`.
  std::vector<std::string> materials{};  ///< The first is that of elements before any `usemtl`.
  std::vector<std::string> libraries{};  ///< The arguments of each `mtllib`.
  std::vector<std::string> warnings{};

  [[nodiscard]] std::span<const ObjElement> elements_of(const ObjSection& section) const {
    return std::span(elements).subspan(section.first, section.count);
  }
  [[nodiscard]] std::span<ObjCorner> corners_of(const ObjElement& element) {
    return std::span(corners).subspan(element.first, element.count);
  }
};

ObjFile read_obj_file(const std::filesystem::path& file, ModelBudget& budget);

}  // namespace touchstone
