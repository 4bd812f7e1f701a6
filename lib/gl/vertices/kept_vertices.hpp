// What a run of commands such as glColor and glVertex comes to, as a display list keeps it.
#pragma once

#include <cstring>
#include <vector>

#include "gl/vertices/attributes.hpp"

namespace touchstone::gl {

inline bool same_bits(const Vec4& a, const Vec4& b) { return std::memcmp(&a, &b, sizeof a) == 0; }

struct KeptVertices {
  struct Column {
    Attribute attribute;
    GLenum type;                 ///< As for set_typed_value.
    Vec4 last;                   ///< The value that the run leaves current.
    std::vector<Vec4> values{};  ///< One for each vertex or, unless it is `varying`, one for all.
  };

  /// Takes a value as set_typed_value does. It returns false, having done nothing, if earlier
  /// vertices lack the attribute: they then take what is current when the list is called.
  bool add(Attribute attribute, const Vec4& value, GLenum type);
  /// A run to follow this one, which has the attributes that this one sets from its start.
  [[nodiscard]] KeptVertices sequel() const;

  std::vector<Column> columns;
  std::size_t count = 0;
  AttributeSet varying = 0;
  AttributeSet homogeneous = 0;  ///< Those whose fourth component is not always 1.
};

}  // namespace touchstone::gl
