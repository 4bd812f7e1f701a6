// The instructions on whole vectors and matrices. Every sum runs from left to right.
#include <spirv/unified1/GLSL.std.450.h>

#include <spirv/unified1/spirv.hpp>

#include "program/spirv/instructions.hpp"
#include "program/spirv/terms.hpp"

namespace touchstone::program::spirv {
namespace {

using Vector = std::vector<Real>;

/// A vector is one column.
struct Matrix {
  Vector values;
  std::size_t rows;

  [[nodiscard]] std::size_t columns() const { return values.size() / rows; }
  [[nodiscard]] Real at(std::size_t row, std::size_t column) const {
    return values[column * rows + row];
  }
};

Matrix matrix_of(State& state, Id id) {
  const Type& type = *state.object(id).type;
  if (type.kind != Type::Kind::scalar && type.kind != Type::Kind::vector &&
      type.kind != Type::Kind::matrix) {
    damaged("a scalar, vector or matrix", '%' + std::to_string(id));
  }
  state.spend(type.scalars * type.scalars);
  Matrix matrix{{}, type.kind == Type::Kind::matrix ? type.element->count : type.scalars};
  for (const Value value : state.scalars(id)) matrix.values.push_back({&state.builder, value});
  return matrix;
}

template <typename Function>
Scalars generate(std::size_t count, const Function& function) {
  Scalars values;
  for (std::size_t i = 0; i < count; ++i) values.push_back(function(i).value);
  return values;
}

Scalars scalars_of(const Vector& vector) {
  return generate(vector.size(), [&](std::size_t i) { return vector[i]; });
}

Matrix transposed(const Matrix& m) {
  Matrix result{{}, m.columns()};
  for (std::size_t i = 0; i < m.values.size(); ++i) {
    result.values.push_back(m.at(i / result.rows, i % result.rows));
  }
  return result;
}

Scalars product(const Matrix& a, const Matrix& b) {
  expect_scalars(a.columns(), b.rows);
  return generate(a.rows * b.columns(), [&](std::size_t i) {
    Real sum = a.at(i % a.rows, 0) * b.at(0, i / a.rows);
    for (std::size_t k = 1; k < b.rows; ++k) sum = sum + a.at(i % a.rows, k) * b.at(k, i / a.rows);
    return sum;
  });
}

Real dot(const Vector& a, const Vector& b) {
  return {a[0].builder, product({a, 1}, {b, b.size()})[0]};
}

Matrix without(const Matrix& m, std::size_t row, std::size_t column) {
  Matrix rest{{}, m.rows - 1};
  for (std::size_t i = 0; i < m.values.size(); ++i) {
    if (i % m.rows != row && i / m.rows != column) rest.values.push_back(m.values[i]);
  }
  return rest;
}

/// Expanded down the first column. It calls itself at most three deep.
Real determinant(const Matrix& m) {
  expect_scalars(m.rows * m.rows, m.values.size());
  if (m.rows == 1) return m.values[0];
  Real sum = m.at(0, 0) * determinant(without(m, 0, 0));
  for (std::size_t row = 1; row < m.rows; ++row) {
    const Real term = m.at(row, 0) * determinant(without(m, row, 0));
    sum = row % 2 == 0 ? sum + term : sum - term;
  }
  return sum;
}

Scalars inverse(const Matrix& m) {
  if (m.rows == 1) damaged("a matrix", "a scalar");
  const Real scale = 1 / determinant(m);
  return generate(m.values.size(), [&](std::size_t i) {
    const Real minor = determinant(without(m, i / m.rows, i % m.rows));
    return ((i / m.rows + i % m.rows) % 2 == 0 ? minor : -minor) * scale;
  });
}

Real length(const Vector& a) { return a.size() == 1 ? abs(a[0]) : sqrt(dot(a, a)); }

Scalars refract(const Vector& incident, const Vector& normal, Real eta) {
  const Real d = dot(normal, incident);
  const Real k = 1 - eta * eta * (1 - d * d);
  return generate(incident.size(), [&](std::size_t i) {
    return select(k < 0, k.with(0), eta * incident[i] - (eta * d + sqrt(k)) * normal[i]);
  });
}

/// How numbers share a word, the first in its lowest bits.
struct Packing {
  enum class Kind : std::uint8_t { unsigned_fraction, signed_fraction, half };

  Kind kind;
  Word count;

  [[nodiscard]] Word bits() const { return 32 / count; }
  [[nodiscard]] Word mask() const { return (1U << bits()) - 1; }
  [[nodiscard]] bool is_signed() const { return kind == Kind::signed_fraction; }
  [[nodiscard]] float one() const { return static_cast<float>(is_signed() ? mask() / 2 : mask()); }

  [[nodiscard]] Scalars pack(const Vector& x) const {
    expect_scalars(count, x.size());
    Bits word{x[0].builder, no_lanes};
    for (Word i = 0; i < count; ++i) {
      const Real scaled = clamp(x[i], is_signed() ? -1 : 0, 1) * one();
      const Bits field =
          kind == Kind::half ? x[i].to(Op::to_half) : scaled.then(Op::round_even).to(Op::to_signed);
      word = word | ((field & mask()) << (i * bits()));
    }
    return {word.value};
  }

  [[nodiscard]] Scalars unpack(Bits word) const {
    return generate(count, [&](std::size_t i) {
      const Bits top = word << (32 - static_cast<Word>(i + 1) * bits());
      const Bits by = word.with(32 - bits());
      if (kind == Kind::half) return (top >> by).then(Op::from_half).real();
      const Bits field = is_signed() ? shift_signed(top, by) : top >> by;
      return clamp(field.then(Op::from_signed).real() / one(), -1, 1);
    });
  }
};

std::optional<Scalars> packing(State& state, const Instruction& in) {
  using Kind = Packing::Kind;
  constexpr std::array<std::tuple<Word, Word, Packing>, 5> packings{{
      {GLSLstd450PackSnorm4x8, GLSLstd450UnpackSnorm4x8, {Kind::signed_fraction, 4}},
      {GLSLstd450PackUnorm4x8, GLSLstd450UnpackUnorm4x8, {Kind::unsigned_fraction, 4}},
      {GLSLstd450PackSnorm2x16, GLSLstd450UnpackSnorm2x16, {Kind::signed_fraction, 2}},
      {GLSLstd450PackUnorm2x16, GLSLstd450UnpackUnorm2x16, {Kind::unsigned_fraction, 2}},
      {GLSLstd450PackHalf2x16, GLSLstd450UnpackHalf2x16, {Kind::half, 2}},
  }};
  for (const auto& [pack, unpack, how] : packings) {
    if (in[4] == pack) return how.pack(matrix_of(state, in[5]).values);
    if (in[4] == unpack) return how.unpack({&state.builder, state.scalar(in[5])});
  }
  return std::nullopt;
}

}  // namespace

std::optional<Scalars> linear_algebra(State& state, const Instruction& in) {
  const auto operand = [&](std::size_t i) { return matrix_of(state, in[3 + i]); };
  switch (in.opcode()) {
    case spv::OpTranspose:
      return scalars_of(transposed(operand(0)).values);
    case spv::OpDot:
    case spv::OpVectorTimesMatrix:
      return product(transposed(operand(0)), operand(1));
    case spv::OpMatrixTimesVector:
    case spv::OpMatrixTimesMatrix:
      return product(operand(0), operand(1));
    case spv::OpOuterProduct:
      return product(operand(0), transposed(operand(1)));
    default:
      return std::nullopt;
  }
}

std::optional<Scalars> glsl_on_vectors(State& state, const Instruction& in) {
  Matrix first = matrix_of(state, in[5]);
  Vector& a = first.values;
  const auto like_first = [&](std::size_t word) {
    Vector vector = matrix_of(state, in[word]).values;
    expect_scalars(a.size(), vector.size());
    return vector;
  };
  switch (in[4]) {
    case GLSLstd450Determinant:
      return Scalars{determinant(first).value};
    case GLSLstd450MatrixInverse:
      return inverse(first);
    case GLSLstd450Length:
      return Scalars{length(a).value};
    case GLSLstd450Distance: {
      const Vector b = like_first(6);
      for (std::size_t i = 0; i < a.size(); ++i) a[i] = a[i] - b[i];
      return Scalars{length(a).value};
    }
    case GLSLstd450Normalize: {
      const Real scale = 1 / length(a);
      return generate(a.size(), [&](std::size_t i) { return a[i] * scale; });
    }
    case GLSLstd450Cross: {
      const Vector b = like_first(6);
      expect_scalars(3, a.size());
      return generate(3, [&](std::size_t i) {
        return a[(i + 1) % 3] * b[(i + 2) % 3] - b[(i + 1) % 3] * a[(i + 2) % 3];
      });
    }
    case GLSLstd450FaceForward: {
      const Bits faces = dot(like_first(7), like_first(6)) < 0;
      return generate(a.size(), [&](std::size_t i) { return select(faces, a[i], -a[i]); });
    }
    case GLSLstd450Reflect: {
      const Vector normal = like_first(6);
      const Real twice = 2 * dot(normal, a);
      return generate(a.size(), [&](std::size_t i) { return a[i] - twice * normal[i]; });
    }
    case GLSLstd450Refract:
      return refract(a, like_first(6), {&state.builder, state.scalar(in[7])});
    default:
      return packing(state, in);
  }
}

}  // namespace touchstone::program::spirv
