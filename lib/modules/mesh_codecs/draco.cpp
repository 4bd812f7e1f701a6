// Decodes a Draco mesh or cloud of points.
#include <draco/attributes/attribute_octahedron_transform.h>
#include <draco/attributes/attribute_quantization_transform.h>
#include <draco/compression/decode.h>

#include <stdexcept>
#include <string>

#include "modules/mesh_codecs/codecs.hpp"

namespace touchstone {
namespace {

[[noreturn]] void refuse(const std::string& cause) {
  throw std::runtime_error("the Draco data is damaged: " + cause);
}

float steps_in(int bits, int spare) {
  if (bits < 1 || bits > 30) refuse("it has " + std::to_string(bits) + " bits to a number");
  return static_cast<float>((1 << bits) - spare);
}

void dequantize(const draco::AttributeQuantizationTransform& grid, DracoAttribute& attribute) {
  const float step = grid.range() / steps_in(grid.quantization_bits(), 1);
  for (std::size_t i = 0; i < attribute.numbers.size(); ++i) {
    float& number = attribute.numbers[i];
    number = number * step + grid.min_values().at(i % attribute.components);
  }
}

DracoAttribute unfold_normals(int bits, std::span<const float> pairs) {
  const float step = 2 / steps_in(bits, 2);
  DracoAttribute normals{3};
  normals.numbers.reserve(pairs.size() / 2 * 3);
  for (std::size_t i = 0; i + 1 < pairs.size(); i += 2) {
    // Draco has +x in the middle.
    const Vec3 direction = octahedral_direction(pairs[i] * step - 1, pairs[i + 1] * step - 1);
    normals.numbers.insert(normals.numbers.end(), {direction.z, direction.x, direction.y});
  }
  return normals;
}

DracoAttribute read_attribute(const draco::PointAttribute& source, std::uint32_t points) {
  const auto components = static_cast<std::int8_t>(source.num_components());
  if (components < 1) refuse("an attribute has no components");
  DracoAttribute attribute{components, std::vector<float>(std::size_t{points} * components)};
  for (std::uint32_t point = 0; point < points; ++point) {
    const draco::AttributeValueIndex value = source.mapped_index(draco::PointIndex(point));
    if (value.value() >= source.size() ||
        !source.ConvertValue(value, components,
                             &attribute.numbers[std::size_t{point} * components])) {
      refuse("a vertex has no value");
    }
  }
  if (draco::AttributeOctahedronTransform folded; folded.InitFromAttribute(source)) {
    return unfold_normals(folded.quantization_bits(), attribute.numbers);
  }
  if (draco::AttributeQuantizationTransform grid; grid.InitFromAttribute(source)) {
    dequantize(grid, attribute);
  } else {
    attribute.whole = draco::IsDataTypeIntegral(source.data_type()) && !source.normalized();
  }
  return attribute;
}

}  // namespace

DracoGeometry decode_draco(std::span<const std::uint8_t> bytes) {
  draco::DecoderBuffer buffer;
  buffer.Init(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  draco::Decoder decoder;
  for (int type = 0; type < draco::GeometryAttribute::NAMED_ATTRIBUTES_COUNT; ++type) {
    decoder.SetSkipAttributeTransform(static_cast<draco::GeometryAttribute::Type>(type));
  }
  const auto decoded = decoder.DecodePointCloudFromBuffer(&buffer);
  if (!decoded.ok()) refuse(decoded.status().error_msg_string());

  const draco::PointCloud& cloud = *decoded.value();
  DracoGeometry geometry;
  for (int i = 0; i < cloud.num_attributes(); ++i) {
    const draco::PointAttribute& attribute = *cloud.attribute(i);
    geometry.attributes[attribute.unique_id()] = read_attribute(attribute, cloud.num_points());
  }
  if (const auto* mesh = dynamic_cast<const draco::Mesh*>(&cloud)) {
    std::vector<std::uint32_t>& triangles = geometry.triangles.emplace();
    triangles.reserve(std::size_t{3} * mesh->num_faces());
    for (draco::FaceIndex face(0); face < mesh->num_faces(); ++face) {
      for (const draco::PointIndex& corner : mesh->face(face)) triangles.push_back(corner.value());
    }
  }
  return geometry;
}

}  // namespace touchstone
