#include "formats/gltf/gltf_primitive_source.hpp"

#include <memory>
#include <utility>
#include <vector>

#include "core/files.hpp"
#include "core/thread_pool.hpp"
#include "formats/gltf/gltf_compression.hpp"

namespace touchstone::gltf {
namespace {

template <typename Number>
Accessor accessor_of(std::vector<Number> numbers, ElementType type) {
  const auto owner = std::make_shared<const std::vector<Number>>(std::move(numbers));
  return {type, owner->size() / type.components, {owner, bytes_of(*owner)}, type.bytes()};
}

}  // namespace

PrimitiveSource::PrimitiveSource(const Field& json, File& file, Accessors& accessors)
    : json_(json), file_(&file), accessors_(&accessors) {
  if (const auto mode = json.find("mode")) {
    mode_ = static_cast<Mode>(mode->integer(0, static_cast<int>(Mode::fan)));
  }
  if (!find_reference(file.accessors.at(json["attributes"]["POSITION"]), "bufferView")) {
    draco_ = find_extension(json, "KHR_draco_mesh_compression");
  }
}

void PrimitiveSource::decompress(std::span<PrimitiveSource* const> sources, int threads,
                                 ModelBudget& budget) {
  std::vector<std::pair<PrimitiveSource*, Bytes>> jobs;
  for (PrimitiveSource* source : sources) {
    if (!source->draco_) continue;
    jobs.emplace_back(source, source->file_->view((*source->draco_)["bufferView"]));
    // Its accessors, which have no bytes, say how much will come out.
    const Accessor* indices = source->indices();
    budget.count_memory(indices != nullptr ? indices->count : 0, sizeof(std::uint32_t));
    budget.count_memory(source->positions().count,
                        source->json_["attributes"].members().size() * sizeof(Color));
  }
  ThreadPool(threads).for_each(jobs.size(), [&](std::size_t i, int /*worker*/) {
    const auto& [source, bytes] = jobs[i];
    source->take(decode_draco(*source->draco_, bytes));
  });
}

void PrimitiveSource::take(DracoGeometry geometry) {
  mode_ = geometry.triangles ? Mode::triangles : Mode::points;
  if (geometry.triangles) {
    decoded_indices_ = accessor_of(*std::move(geometry.triangles), {ComponentType::uint32});
  }
  for (const auto& [name, id] : (*draco_)["attributes"].members()) {
    const std::optional<Field> reference = json_["attributes"].find(name);
    if (!reference || id.kind() == Field::Kind::null) continue;
    const auto found = geometry.attributes.find(id.integer<std::uint32_t>());
    if (found == geometry.attributes.end())
      id.expected("the id of one of the compressed attributes");
    DracoAttribute attribute = found->second;
    if (attribute.whole) {
      const ElementType declared = ElementType::of(file_->accessors.at(*reference));
      for (float& number : attribute.numbers) number = declared.meaning_of(number);
    }
    decoded_attributes_[name] =
        accessor_of(std::move(attribute.numbers), {.components = attribute.components});
  }
}

const Accessor* PrimitiveSource::indices() const {
  if (decoded_indices_) return &*decoded_indices_;
  const std::optional<Field> reference = find_reference(json_, "indices");
  return reference ? &accessors_->get(*reference, {"indices", {1}}) : nullptr;
}

const Accessor* PrimitiveSource::attribute(const AccessorUse& use) const {
  const auto decoded = decoded_attributes_.find(use.role);
  if (decoded == decoded_attributes_.end()) return attribute_in(json_["attributes"], use);
  use.check(decoded->second, *draco_);
  return &decoded->second;
}

const Accessor* PrimitiveSource::attribute_in(const Field& target, const AccessorUse& use) const {
  const std::optional<Field> reference = find_reference(target, use.role);
  return reference ? &accessors_->get(*reference, use) : nullptr;
}

}  // namespace touchstone::gltf
