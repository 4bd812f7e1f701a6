// 4x4 matrices. Results are worked out in doubles, in a fixed order, and then rounded.
#pragma once

#include <array>

#include "gl/context/types.hpp"

namespace touchstone::gl {

/// By columns.
using Matrix = std::array<float, 16>;

inline constexpr Matrix identity_matrix{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

Matrix product(const Matrix& a, const Matrix& b);
Vec4 product(const Matrix& matrix, const Vec4& column);
Matrix transposed(const Matrix& matrix);
/// The identity if it has none.
Matrix inverse(const Matrix& matrix);
/// The plane that holds the points of `plane` once `matrix` has moved them.
Vec4 transformed_plane(const Matrix& matrix, const Vec4& plane);

}  // namespace touchstone::gl
