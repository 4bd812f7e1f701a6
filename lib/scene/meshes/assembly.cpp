#include "scene/meshes/assembly.hpp"

#include <algorithm>
#include <cstring>

namespace touchstone::pipeline {
namespace {

std::uint32_t narrow(std::size_t count) { return static_cast<std::uint32_t>(count); }

}  // namespace

bool Assembly::assemble(const PlacedGroup& group, Arena& arena, DrawBatch& batch) {
  group_ = group;
  indices_.clear();
  runs_.clear();
  cuts_.clear();
  collected_count_ = 0;
  if (batch.sorted) {
    add_sorted();
  } else {
    collected_.resize(std::max(collected_.size(), 3 * group.geometry->triangles));
    if (group.geometry->only_triangles && !group.portal_clipped) {
      add_triangles();
    } else {
      add_polygons();
    }
    join({narrow(indices_.size()), narrow(collected_count_), Primitive::triangles, 0});
  }
  if (runs_.empty()) return false;

  const auto indices = arena.allocate<std::uint32_t>(indices_.size() + collected_count_);
  std::copy_n(collected_.begin(), collected_count_,
              std::copy(indices_.begin(), indices_.end(), indices.begin()));
  batch.indices = arena.share(indices);
  batch.runs = arena.copy<IndexRun>(runs_);
  return true;
}

Assembly::Fate Assembly::fate_of(std::size_t face) const {
  if (group_.kept[face] == 0) return Fate::dropped;
  if (group_.outcodes.empty()) return Fate::whole;
  Outcode shared = 0xFF;
  Outcode any = 0;
  for (const std::uint32_t corner : group_.geometry->corners_of(group_.geometry->faces[face])) {
    shared &= group_.outcodes[corner];
    any |= group_.outcodes[corner];
  }
  if (shared != 0) return Fate::dropped;
  return any != 0 ? Fate::clipped : Fate::whole;
}

float Assembly::key_of(const Face& face) const {
  const float* z = group_.positions->column(2);
  float sum = 0;
  for (const std::uint32_t corner : group_.geometry->corners_of(face)) sum += z[corner];
  return sum < 0 ? 0 : sort_key(sum / static_cast<float>(face.count) + face.bias);
}

void Assembly::add_sorted() {
  const std::vector<Face>& faces = group_.geometry->faces;
  for (std::size_t i = 0; i < faces.size(); ++i) {
    const Fate fate = fate_of(i);
    if (fate == Fate::dropped) continue;
    const IndexRun run = add_alone(faces[i], fate);
    if (run.count != 0) runs_.push_back({run.first, run.count, run.primitive, key_of(faces[i])});
  }
}

// What add_polygons does, for the usual mesh. Culling is a poor guess for the branch predictor, so
// every triangle is copied, and the next overwrites it if it was culled.
void Assembly::add_triangles() {
  const std::vector<Face>& faces = group_.geometry->faces;
  const std::span<const Outcode> codes = group_.outcodes;
  const std::span<const std::uint8_t> kept = group_.kept.first(faces.size());
  const std::uint32_t* corners = group_.geometry->corners.data();
  std::uint32_t* out = collected_.data();
  for (std::size_t i = 0; i < kept.size(); ++i, corners += 3) {
    if (!codes.empty() && (codes[corners[0]] | codes[corners[1]] | codes[corners[2]]) != 0) {
      if ((codes[corners[0]] & codes[corners[1]] & codes[corners[2]]) == 0 && kept[i] != 0) {
        join(add_alone(faces[i], Fate::clipped));
      }
      continue;
    }
    std::memcpy(out, corners, 3 * sizeof *corners);
    out += std::size_t{3} * kept[i];
  }
  collected_count_ = out - collected_.data();
}

void Assembly::add_polygons() {
  const std::vector<Face>& faces = group_.geometry->faces;
  for (std::size_t i = 0; i < faces.size(); ++i) {
    const Fate fate = fate_of(i);
    if (fate == Fate::dropped) continue;
    if (fate == Fate::clipped || group_.portal_clipped || !has_area(faces[i].kind)) {
      join(add_alone(faces[i], fate));
    } else if (faces[i].count >= 3) {
      i = collect_from(i);
    }
  }
}

std::size_t Assembly::collect_from(std::size_t first) {
  const GroupGeometry& geometry = *group_.geometry;
  const PolygonKind kind = geometry.faces[first].kind;
  const bool is_strip = kind == PolygonKind::strip_even || kind == PolygonKind::strip_odd;
  bool odd = kind == PolygonKind::strip_odd;
  std::uint32_t older = geometry.corners[geometry.faces[first].first];
  std::uint32_t newer = geometry.corners[geometry.faces[first].first + 1];
  for (std::size_t i = first;; ++i) {
    const auto corners = geometry.corners_of(geometry.faces[i]);
    for (std::size_t k = 2; k < corners.size(); ++k) {
      collected_[collected_count_++] = odd ? newer : older;
      collected_[collected_count_++] = odd ? older : newer;
      collected_[collected_count_++] = corners[k];
      if (is_strip) {
        older = newer;
        odd = !odd;
      }
      newer = corners[k];
    }
    if (!geometry.faces[i].continues || i + 1 == geometry.faces.size() ||
        !has_area(geometry.faces[i + 1].kind) || fate_of(i + 1) != Fate::whole) {
      return i;
    }
  }
}

IndexRun Assembly::add_alone(const Face& face, Fate fate) {
  const std::size_t first = indices_.size();
  const auto corners = group_.geometry->corners_of(face);
  Primitive primitive = Primitive::triangles;
  if (has_area(face.kind)) {
    for (std::size_t i = 2; i < corners.size(); ++i) {
      add_primitive(std::array{corners[0], corners[i - 1], corners[i]}, fate);
    }
  } else {
    primitive = face.kind == PolygonKind::lines ? Primitive::lines : Primitive::points;
    const std::size_t step = face.kind == PolygonKind::lines ? 2 : 1;
    for (std::size_t i = 0; i + step <= corners.size(); i += step) {
      add_primitive(corners.subspan(i, step), fate);
    }
  }
  return {narrow(first), narrow(indices_.size() - first), primitive, 0};
}

void Assembly::add_primitive(std::span<const std::uint32_t> corners, Fate fate) {
  if (fate == Fate::clipped) {
    add_clipped(corners);
  } else {
    for (const std::uint32_t corner : corners) indices_.push_back(corner);
  }
}

void Assembly::add_clipped(std::span<const std::uint32_t> corners) {
  std::array<std::uint32_t, 3> sources{corners[0], corners[0], corners[0]};
  std::array<Vec3, 3> points{};
  for (std::size_t i = 0; i < corners.size(); ++i) {
    sources[i] = corners[i];
    points[i] = (*group_.positions)[corners[i]];
  }
  const auto outline = group_.clipper->clip(std::span(points).first(corners.size()));
  if (outline.empty()) return;

  const auto number = [&](const ClippedCorner& vertex) {
    if (vertex.corner != ClippedCorner::made_by_cut) return corners[vertex.corner];
    cuts_.push_back(
        {point_of(vertex),
         sources,
         {static_cast<float>(vertex.weights[0]), static_cast<float>(vertex.weights[1])}});
    return narrow(group_.positions->size() + cuts_.size() - 1);
  };
  if (corners.size() < 3) {
    for (const ClippedCorner& end : outline.first(corners.size())) indices_.push_back(number(end));
    return;
  }
  const std::uint32_t hub = number(outline[0]);
  std::uint32_t previous = number(outline[1]);
  for (const ClippedCorner& vertex : outline.subspan(2)) {
    const std::uint32_t next = number(vertex);
    indices_.insert(indices_.end(), {hub, previous, next});
    previous = next;
  }
}

void Assembly::join(const IndexRun& run) {
  if (run.count == 0) return;
  if (!runs_.empty() && runs_.back().primitive == run.primitive) {
    runs_.back().count += run.count;
  } else {
    runs_.push_back(run);
  }
}

}  // namespace touchstone::pipeline
