// Layout qualifiers, and the declarations that are nothing else.
#include <algorithm>
#include <array>

#include "glsl/refuse.hpp"
#include "glsl/syntax/parser.hpp"

namespace touchstone::glsl {
namespace {

// In the order of Topology.
constexpr std::array<std::string_view, 7> topologies{
    "points",     "lines",         "lines_adjacency", "triangles", "triangles_adjacency",
    "line_strip", "triangle_strip"};

}  // namespace

void Parser::layout(Layout& into) {
  expect("(");
  do {
    std::string name(new_name());
    for (char& c : name) {
      if (c >= 'A' && c <= 'Z' && !language_.version.es) c = static_cast<char>(c - 'A' + 'a');
    }
    layout_word(name, into);
  } while (accept(","));
  expect(")");
}

void Parser::layout_word(const std::string& name, Layout& into) {
  const auto number = [&](std::optional<int>& value) {
    expect("=");
    if (peek().kind != Token::Kind::number || peek(1).text.find_first_of(",)") != 0) {
      expected("a plain number");
    }
    value = constant_integer();
    if (*value < 0) refuse("`{}` cannot be negative", name);
  };
  const bool blocks = language_.has({140, 300}, Extension::uniform_buffer_object);
  const bool coordinates = language_.has({150, never}, Extension::fragment_coord_conventions);
  const bool locations = language_.has({330, 300}, Extension::explicit_attrib_location);
  const auto topology = std::ranges::find(topologies, name);
  if (locations && name == "location") {
    number(into.location);
  } else if (locations && name == "index" && !language_.version.es) {
    number(into.index);
  } else if (blocks && (name == "std140" || name == "shared" || name == "packed")) {
    into.has_packing = true;  // All three are laid out as std140.
  } else if (blocks && (name == "row_major" || name == "column_major")) {
    into.row_major = name == "row_major";
  } else if (coordinates && name == "origin_upper_left") {
    into.coordinates.upper_left = true;
  } else if (coordinates && name == "pixel_center_integer") {
    into.coordinates.integer_centers = true;
  } else if (language_.stage == ShaderStage::geometry && name == "max_vertices") {
    number(into.max_vertices);
    program::Limit{capacity::emitted_vertices, "vertices"}.check(*into.max_vertices);
  } else if (language_.stage == ShaderStage::geometry && topology != topologies.end()) {
    if (into.topology) refuse("a layout names only one primitive");
    into.topology = static_cast<Topology>(topology - topologies.begin());
  } else {
    refuse("there is no layout `{}` here", name);
  }
}

/// Such as `layout(triangles) in;`.
void Parser::default_layout(const Qualifiers& given) {
  const Layout& layout = given.layout;
  const std::string_view storage = given.storage;
  const bool of_blocks = layout.has_packing || layout.row_major;
  const bool of_geometry = layout.topology || layout.max_vertices;
  if (!at_top() || layout.location || layout.index || layout.coordinates != CoordinateLayout{} ||
      of_blocks == of_geometry || of_blocks != (storage == "uniform")) {
    expected("a type");
  }
  GeometryLayout& geometry = shader_.geometry;
  const bool is_strip = layout.topology >= Topology::line_strip;
  if (storage == "uniform") {
    row_major_ = layout.row_major.value_or(row_major_);
  } else if (storage == "in" && !is_strip && !layout.max_vertices) {
    agree(geometry.input, layout.topology, "the input primitive");
    for (Variable& variable : shader_.variables) size_input(variable);
  } else if (storage == "out" && (is_strip || layout.topology <= Topology::points)) {
    agree(geometry.output, layout.topology, "the output primitive");
    agree(geometry.max_vertices, layout.max_vertices, "max_vertices");
  } else {
    refuse("this layout does not suit `{}`", storage);
  }
}

/// An input of a geometry shader has an element for each vertex of the primitive.
void Parser::size_input(Variable& variable) {
  if (language_.stage != ShaderStage::geometry || variable.storage != Storage::input ||
      variable.name == "gl_PrimitiveIDIn") {
    return;
  }
  if (!variable.type.is_array()) refuse("the input `{}` must be an array", variable.name);
  if (shader_.geometry.input) {
    set_vertex_count(variable, corners_of(*shader_.geometry.input));
  } else if (variable.type.length > 0) {
    agree(input_length_, {variable.type.length}, "the length of the inputs");
  }
}

}  // namespace touchstone::glsl
