#include "llvmpipe/buffers.hpp"

#include <algorithm>
#include <array>

#include "program/program.hpp"

namespace touchstone::bench {
namespace {

GLuint start_vertex_array(std::span<const std::uint32_t> indices) {
  GLuint layout = 0;
  glCreateVertexArrays(1, &layout);
  glBindVertexArray(layout);
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, create_buffer(std::as_bytes(indices)));
  return layout;
}

}  // namespace

GLuint create_buffer(std::span<const std::byte> bytes) {
  GLuint buffer = 0;
  glCreateBuffers(1, &buffer);
  glNamedBufferData(buffer, static_cast<GLsizeiptr>(bytes.size()), bytes.data(), GL_STATIC_DRAW);
  return buffer;
}

GLuint upload_geometry(const Batches& batches) {
  const GLuint layout = start_vertex_array(batches.indices);
  glBindBuffer(GL_ARRAY_BUFFER, create_buffer(std::as_bytes(std::span(batches.vertices))));
  const auto attribute = [](GLuint index, GLint count, GLenum type, std::size_t start) {
    glEnableVertexAttribArray(index);
    glVertexAttribPointer(index, count, type, type != GL_FLOAT, sizeof(GlVertex), offset(start));
  };
  attribute(0, 4, GL_FLOAT, offsetof(GlVertex, position));
  attribute(1, 4, GL_UNSIGNED_BYTE, offsetof(GlVertex, color));
  attribute(2, 4, GL_UNSIGNED_BYTE, offsetof(GlVertex, specular));
  attribute(3, 2, GL_FLOAT, offsetof(GlVertex, uv));
  attribute(4, 2, GL_FLOAT, offsetof(GlVertex, uv2));
  return layout;
}

GLuint upload_geometry(const ProgramDraw& draw) {
  // In the order of AttributeType.
  constexpr std::array<GLenum, 9> types{GL_FLOAT,          GL_HALF_FLOAT,    GL_DOUBLE,
                                        GL_BYTE,           GL_UNSIGNED_BYTE, GL_SHORT,
                                        GL_UNSIGNED_SHORT, GL_INT,           GL_UNSIGNED_INT};
  const GLuint layout = start_vertex_array(draw.indices.value_or(Buffer<std::uint32_t>()).span());
  for (const Attribute& each : draw.attributes) {
    const auto takes_integers = [&](const program::Port& port) {
      return port.built_in == program::BuiltIn::none && port.location == each.location &&
             port.type != program::Scalar::real;
    };
    const GLenum type = types.at(static_cast<std::size_t>(each.type));
    const auto stride = static_cast<GLsizei>(each.stride);
    glBindBuffer(GL_ARRAY_BUFFER, create_buffer(std::as_bytes(each.bytes.span())));
    glEnableVertexAttribArray(each.location);
    glVertexAttribDivisor(each.location, each.divisor);
    if (std::ranges::any_of(draw.vertex.program()->interface.inputs, takes_integers)) {
      glVertexAttribIPointer(each.location, each.components, type, stride, nullptr);
    } else {
      glVertexAttribPointer(each.location, each.components, type, each.normalized, stride, nullptr);
    }
  }
  return layout;
}

}  // namespace touchstone::bench
