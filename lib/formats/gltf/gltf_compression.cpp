#include "formats/gltf/gltf_compression.hpp"

#include <stdexcept>

#include "core/module.hpp"

namespace touchstone::gltf {
namespace {

template <typename Decode>
auto with_codecs(const Field& extension, Decode decode) {
  try {
    static const void* const module =
        load_module({"mesh_codecs", "TOUCHSTONE_MESH_CODECS", TOUCHSTONE_MESH_CODECS});
    return decode(*static_cast<const MeshCodecs*>(module));
  } catch (const std::runtime_error& error) {
    extension.fail(error.what());
  }
}

}  // namespace

std::optional<Field> find_meshopt(const Field& object) {
  const std::optional<Field> extension = find_extension(object, "EXT_meshopt_compression");
  return extension ? extension : find_extension(object, "KHR_meshopt_compression");
}

Bytes decode_meshopt(const Field& extension, const Bytes& bytes, ModelBudget& budget) {
  MeshoptStream stream{.bytes = bytes.span(),
                       .count = extension["count"].integer<std::uint32_t>(),
                       .stride = extension["byteStride"].integer<std::size_t>(2, 256),
                       .mode = static_cast<MeshoptMode>(
                           extension["mode"].one_of({"ATTRIBUTES", "TRIANGLES", "INDICES"}))};
  if (const auto filter = extension.find("filter")) {
    stream.filter = static_cast<MeshoptFilter>(
        filter->one_of({"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"}));
  }
  extension.blame([&] { budget.count_memory(stream.count, stream.stride); });
  return with_codecs(extension,
                     [&](const MeshCodecs& codecs) { return codecs.decode_meshopt(stream); });
}

DracoGeometry decode_draco(const Field& extension, const Bytes& bytes) {
  return with_codecs(extension,
                     [&](const MeshCodecs& codecs) { return codecs.decode_draco(bytes.span()); });
}

}  // namespace touchstone::gltf
