#include "gl/fixed/matrix.hpp"

#include <algorithm>

namespace touchstone::gl {
namespace {

/// The signed determinant of what is left without one element's row and column.
double cofactor(const Matrix& m, std::size_t row, std::size_t column) {
  const auto at = [&](std::size_t r, std::size_t c) -> double {
    return m[(c + (c >= column ? 1 : 0)) * 4 + r + (r >= row ? 1 : 0)];
  };
  const double minor = at(0, 0) * (at(1, 1) * at(2, 2) - at(1, 2) * at(2, 1)) -
                       at(0, 1) * (at(1, 0) * at(2, 2) - at(1, 2) * at(2, 0)) +
                       at(0, 2) * (at(1, 0) * at(2, 1) - at(1, 1) * at(2, 0));
  return (row + column) % 2 == 0 ? minor : -minor;
}

}  // namespace

Vec4 product(const Matrix& m, const Vec4& column) {
  std::array<double, 4> sums{};
#pragma GCC unroll 4
  for (std::size_t k = 0; k < 4; ++k) {
#pragma GCC unroll 4
    for (std::size_t row = 0; row < 4; ++row) sums[row] += double{m[k * 4 + row]} * column[k];
  }
  return {static_cast<float>(sums[0]), static_cast<float>(sums[1]), static_cast<float>(sums[2]),
          static_cast<float>(sums[3])};
}

[[gnu::flatten]] Matrix product(const Matrix& a, const Matrix& b) {
  Matrix result;
  for (std::size_t i = 0; i < 16; i += 4) {
    std::ranges::copy(product(a, Vec4{b[i], b[i + 1], b[i + 2], b[i + 3]}), &result[i]);
  }
  return result;
}

Matrix transposed(const Matrix& matrix) {
  Matrix result;
#pragma GCC unroll 16
  for (std::size_t i = 0; i < 16; ++i) result[i] = matrix[i % 4 * 4 + i / 4];
  return result;
}

Matrix inverse(const Matrix& matrix) {
  std::array<double, 16> adjugate;
#pragma GCC unroll 16
  for (std::size_t i = 0; i < 16; ++i) adjugate[i] = cofactor(matrix, i / 4, i % 4);
  double determinant = 0;
  for (std::size_t row = 0; row < 4; ++row) determinant += matrix[row] * adjugate[row * 4];
  if (determinant == 0) return identity_matrix;
  Matrix result;
  for (std::size_t i = 0; i < 16; ++i) result[i] = static_cast<float>(adjugate[i] / determinant);
  return result;
}

Vec4 transformed_plane(const Matrix& matrix, const Vec4& plane) {
  return product(transposed(inverse(matrix)), plane);
}

}  // namespace touchstone::gl
