#include "formats/scenes/scene_counts.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/script/scene_script.hpp"
#include "touchstone/model_instance.hpp"

namespace touchstone {
namespace {

constexpr std::size_t longest_name = 256;
// A glow or flash has a mesh of its own.
constexpr std::uint64_t objects_in_an_attachment = 4;

void spend(std::uint64_t& total, std::uint64_t more, std::uint64_t limit,
           std::string_view limit_name) {
  total += more;
  if (total > limit) {
    throw Error(fmt::format("the scene passes the limit `{}`: expected at most {}, found {}",
                            limit_name, limit, total));
  }
}

void spend_a_tenth(const Field& field, std::uint64_t& total, std::uint64_t more,
                   std::uint64_t limit, std::string_view limit_name, std::string_view what) {
  total += more;
  if (total > limit / 10) {
    field.fail(
        fmt::format("the scene passes a tenth of the limit `{}`: expected at most {} {}, found {}",
                    limit_name, limit / 10, what, total));
  }
}

std::uint64_t groups_in(std::span<const Level> levels) {
  std::uint64_t groups = 0;
  for (const Level& level : levels) groups += std::max<std::size_t>(level.mesh->groups().size(), 1);
  return std::max<std::uint64_t>(groups, 1);
}

}  // namespace

std::string_view read_draw_name(const Field& field) {
  if (field.text().size() > longest_name) {
    field.expected(fmt::format("a name of at most {} bytes", longest_name));
  }
  return field.text();
}

std::size_t count_muzzles(const Model& model) {
  std::size_t muzzles = 0;
  for (const Part& part : model.parts()) {
    muzzles += std::ranges::count(part.attachments, AttachmentKind::muzzle, &Attachment::kind);
  }
  return muzzles;
}

void SceneCounts::add_triangles(const Field& field, std::uint64_t triangles) {
  field.blame([&] { spend(triangles_, triangles, limits_.triangles, "triangles"); });
}

void SceneCounts::add_generated(const Field& field, std::uint64_t triangles) {
  spend_a_tenth(field, generated_, triangles, limits_.triangles, "triangles",
                "generated triangles");
}

bool SceneCounts::admit_texels(std::uint64_t bytes) {
  spend(texel_bytes_, bytes, limits_.texel_bytes, "texel_bytes");
  return !has_stand_ins();
}

bool SceneCounts::admit_pattern(const Field& field, std::uint64_t bytes) {
  spend_a_tenth(field, pattern_bytes_, bytes, limits_.texel_bytes, "texel_bytes",
                "bytes of patterns");
  return field.blame([&] { return admit_texels(bytes); });
}

void SceneCounts::add_objects(const Field& field, std::uint64_t objects) {
  spend_a_tenth(field, objects_, objects, limits_.draws, "draws", "objects");
}

void SceneCounts::add_meshes(const Field& field, std::span<const Level> levels,
                             std::uint64_t copies) {
  add_objects(field, copies);  // First, so that the products cannot overflow.
  add_objects(field, copies * (groups_in(levels) - 1));
  // The pipeline counts again, once it knows the levels.
  add_triangles(field, copies * triangle_cost(levels.back()));
}

void SceneCounts::add_model(const Field& field, const ModelData& model) {
  std::uint64_t lights = 0;
  for (const Part& part : model.parts) {
    add_objects(field, groups_in(part.levels) + objects_in_an_attachment * part.attachments.size());
    if (!part.levels.empty()) add_triangles(field, triangle_cost(part.levels.front()));
    lights += std::ranges::count_if(part.attachments, [](const Attachment& attachment) {
      return attachment.kind == AttachmentKind::light && attachment.range > 0;
    });
  }
  if (!model.bake_lights || lights == 0) return;
  for (const Part& part : model.parts) {
    for (const Level& level : part.levels)
      add_generated(field, triangle_cost(level) * light_rounds(lights));
  }
}

void SceneCounts::add_flashes(const Field& field, ModelInstance& instance) {
  const std::uint64_t muzzles = count_muzzles(instance.model());
  for (const Flash& flash : instance.flashes) {
    add_objects(field, objects_in_an_attachment * (flash.muzzle ? 1 : muzzles));
  }
  for (ModelInstance& mount : instance.mounts()) add_flashes(field, mount);
}

}  // namespace touchstone
