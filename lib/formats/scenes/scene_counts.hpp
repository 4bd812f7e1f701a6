// Totals what a scene file asks for, so that a few bytes cannot take gigabytes or minutes.
// docs/reference/scene-files.md states the limits.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "formats/json/field.hpp"
#include "touchstone/scene_objects.hpp"

namespace touchstone {

class Model;          // model.hpp
struct ModelData;     // model.hpp
class ModelInstance;  // model_instance.hpp

/// An object's or a part's name. Its length is limited, since each of its draws has a copy.
std::string_view read_draw_name(const Field& field);

/// Without those of the models that are mounted on it.
std::size_t count_muzzles(const Model& model);

/// Call each function before memory is taken. Past a limit, it throws Error at `field`.
class SceneCounts {
 public:
  /// Textures are made only while their total is at most `texel_bytes_at_once`.
  SceneCounts(const Limits& limits, std::uint64_t texel_bytes_at_once)
      : limits_(limits), texel_bytes_at_once_(texel_bytes_at_once) {}

  /// Of a shape or the like, which a count makes out of nothing.
  void add_generated(const Field& field, std::uint64_t triangles);
  /// These two return whether to make the textures, as TextureOptions::admit does. The first has no
  /// place for its Error.
  bool admit_texels(std::uint64_t bytes);
  bool admit_pattern(const Field& field, std::uint64_t bytes);
  void add_objects(const Field& field, std::uint64_t objects);
  /// `copies` of an object that has `levels`, at least one.
  void add_meshes(const Field& field, std::span<const Level> levels, std::uint64_t copies = 1);
  /// Without the models that are mounted on it.
  void add_model(const Field& field, const ModelData& model);
  /// With those of its mounts.
  void add_flashes(const Field& field, ModelInstance& instance);

  [[nodiscard]] std::uint64_t objects() const { return objects_; }
  /// Whether any texture was only counted, and has a stand-in.
  [[nodiscard]] bool has_stand_ins() const { return texel_bytes_ > texel_bytes_at_once_; }

 private:
  void add_triangles(const Field& field, std::uint64_t triangles);

  Limits limits_;
  std::uint64_t texel_bytes_at_once_;
  std::uint64_t triangles_ = 0;
  std::uint64_t generated_ = 0;
  std::uint64_t texel_bytes_ = 0;
  std::uint64_t pattern_bytes_ = 0;
  std::uint64_t objects_ = 0;
};

}  // namespace touchstone
