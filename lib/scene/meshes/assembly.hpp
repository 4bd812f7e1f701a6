// Turns a group's surviving polygons into indices, sending those that cross a plane to the clipper.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "scene/layers/arena.hpp"
#include "scene/layers/batch.hpp"
#include "scene/meshes/clipper.hpp"
#include "scene/meshes/geometry.hpp"
#include "scene/view.hpp"

namespace touchstone::pipeline {

/// A vertex that the clipper made. The first is numbered after the group's own.
struct Cut {
  Vec3 position;  ///< In the camera's frame.
  std::array<std::uint32_t, 3> corners;
  std::array<float, 2> weights;  ///< Of the second and third.

  /// Exact where the three corners agree.
  template <typename Value>
  [[nodiscard]] Value blend(const Columns<Value>& values) const {
    const Value first = values[corners[0]];
    return first + (values[corners[1]] - first) * weights[0] +
           (values[corners[2]] - first) * weights[1];
  }
};

struct PlacedGroup {
  const GroupGeometry* geometry = nullptr;
  std::span<const std::uint8_t> kept{};      ///< 1 for each face that survived culling.
  const Columns<Vec3>* positions = nullptr;  ///< In the camera's frame.
  std::span<const Outcode> outcodes{};       ///< None if the object crosses no plane.
  bool portal_clipped = false;
  Clipper* clipper = nullptr;
};

/// Reused from group to group, for its memory.
class Assembly {
 public:
  /// Sets the batch's indices and runs, or returns false if nothing is left. If the batch is
  /// sorted, each polygon is a run. Otherwise lines, points and polygons that may need clipping
  /// come first, and then the rest, with their fans and strips joined.
  bool assemble(const PlacedGroup& group, Arena& arena, DrawBatch& batch);

  [[nodiscard]] std::span<const Cut> cuts() const { return cuts_; }

 private:
  enum class Fate : std::uint8_t { dropped, whole, clipped };

  [[nodiscard]] Fate fate_of(std::size_t face) const;
  [[nodiscard]] float key_of(const Face& face) const;

  void add_sorted();
  void add_triangles();
  void add_polygons();
  /// Returns the last face that joined.
  std::size_t collect_from(std::size_t first);

  /// Returns its run, which may be empty.
  IndexRun add_alone(const Face& face, Fate fate);
  void add_primitive(std::span<const std::uint32_t> corners, Fate fate);
  void add_clipped(std::span<const std::uint32_t> corners);
  void join(const IndexRun& run);

  PlacedGroup group_;
  std::vector<std::uint32_t> indices_;
  std::vector<IndexRun> runs_;
  std::vector<Cut> cuts_;
  std::vector<std::uint32_t> collected_;  // Only grows.
  std::size_t collected_count_ = 0;
};

}  // namespace touchstone::pipeline
