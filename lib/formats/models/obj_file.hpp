// An OBJ file's vertices and elements. tinyobjloader reads the numbers and indices; we check them
// first, and keep the names, since it would misread or drop what is unusual without a word.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "formats/models/asset.hpp"
#include "formats/models/tinyobjloader.hpp"

namespace touchstone {

/// A face, a polyline or a list of points.
struct ObjElement {
  Topology topology = Topology::triangles;
  std::uint32_t line = 0;
  std::uint32_t first = 0;  ///< Among the corners.
  std::uint32_t count = 0;
  std::uint32_t object = 0;
  std::uint32_t material = 0;
  std::uint32_t smoothing_group = 0;  ///< 0 is flat.
};

/// In every corner the position's index is valid, and the others are valid or -1.
struct ObjFile {
  Vec3 origin{};  ///< From which the positions are measured.
  std::vector<Vec3> positions{};
  std::vector<Vec3> colors{};  ///< None, or one for each position; white is 1.
  std::vector<Vec3> normals{};
  std::vector<Uv> uv{};  ///< As written: v runs up.
  std::vector<tinyobj::index_t> corners{};
  std::vector<ObjElement> elements{};
  std::vector<std::string> objects{};    ///< Named by `o`, or by `g` until the first `o`.
  std::vector<std::string> materials{};  ///< The first, with no name, is the default.
  std::vector<std::string> libraries{};  ///< The arguments of each `mtllib`.
  std::vector<std::string> warnings{};
};

ObjFile read_obj_file(const std::filesystem::path& file, ModelBudget& budget);

}  // namespace touchstone
