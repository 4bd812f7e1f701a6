#include "gl/vertices/kept_vertices.hpp"

#include <algorithm>

namespace touchstone::gl {

bool KeptVertices::add(Attribute attribute, const Vec4& value, GLenum type) {
  const auto found = std::ranges::find(columns, attribute, &Column::attribute);
  if (found != columns.end()) {
    found->type = type;
    found->last = value;
  } else if (count == 0) {
    columns.push_back({attribute, type, value});
  } else {
    return false;
  }
  if (attribute != Attribute::position) return true;
  varying |= bit(Attribute::position);
  for (Column& column : columns) {
    const AttributeSet own = bit(column.attribute);
    if ((varying & own) == 0 && count != 0 && !same_bits(column.values[0], column.last)) {
      varying |= own;
      column.values.resize(count, Vec4(column.values[0]));
    }
    if ((varying & own) != 0 || count == 0) column.values.push_back(column.last);
    if (column.last[3] != 1) homogeneous |= own;
  }
  ++count;
  return true;
}

KeptVertices KeptVertices::sequel() const {
  KeptVertices next;
  for (const Column& column : columns) {
    if (column.attribute != Attribute::position)
      next.add(column.attribute, column.last, column.type);
  }
  return next;
}

}  // namespace touchstone::gl
