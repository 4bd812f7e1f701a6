#include "gl/fixed/transforms.hpp"

#include <bitset>
#include <cmath>

#include "core/portable_math.hpp"
#include "gl/context/chapter.hpp"

namespace touchstone::gl {
namespace {

constexpr std::size_t max_depth = 32;

struct MatrixStack {
  std::vector<Matrix> matrices{identity_matrix};
  std::bitset<max_depth> loaded{};  // Which of them began with glLoadMatrix.
};

struct MatrixStacks {
  MatrixStack modelview;
  MatrixStack projection;
  std::array<MatrixStack, max_texture_coords> texture;
  std::array<MatrixStack, program_matrices> program;
};

MatrixStack& whole_stack(Context& c, GLenum mode) {
  MatrixStacks& all = c.state<MatrixStacks>();
  if (mode == GL_TEXTURE) return all.texture[fixed_function_unit(c)];
  if (mode >= GL_MATRIX0_ARB) return all.program[mode - GL_MATRIX0_ARB];
  return mode == GL_MODELVIEW ? all.modelview : all.projection;
}

std::vector<Matrix>& stack(Context& c, GLenum mode) { return whole_stack(c, mode).matrices; }

void load(Context& c, const Matrix& matrix) {
  auto& [matrices, loaded] = whole_stack(c, c.state<TransformState>().mode);
  matrices.back() = matrix;
  loaded[matrices.size() - 1] = matrix != identity_matrix;
}

std::vector<Matrix>& current_stack(Context& c) { return stack(c, c.state<TransformState>().mode); }

void multiply(Context& c, const Matrix& by) {
  Matrix& top = current_stack(c).back();
  top = product(top, by);
}

/// Projections are worked out in floats, as other drivers do it. A program may read one back and
/// load it for a second pass, and its trace then holds their numbers, with which our depths must
/// tie.
template <typename... Doubles>
std::array<float, sizeof...(Doubles)> as_floats(Doubles... values) {
  return {static_cast<float>(values)...};
}

/// Any 16 numbers by their index.
template <typename Source>
Matrix matrix_of(const Source& numbers) {
  Matrix matrix;
  for (std::size_t i = 0; i < matrix.size(); ++i) matrix[i] = static_cast<float>(numbers[i]);
  return matrix;
}

void multiply_by_rows(Context& c, const std::array<double, 16>& rows) {
  multiply(c, transposed(matrix_of(rows)));
}

Vec4& clip_plane(Context& c, GLenum name) {
  require_enum(name - GL_CLIP_PLANE0 < glsl::capacity::clip_planes, name);
  return c.state<TransformState>().clip_planes[name - GL_CLIP_PLANE0];
}

template <GLenum mode>
Values top(Context& c) {
  return stack(c, mode).back();
}

template <GLenum mode>
Values transposed_top(Context& c) {
  return transposed(stack(c, mode).back());
}

template <GLenum mode>
Values depth(Context& c) {
  return stack(c, mode).size();
}

const Chapter transforms_chapter{{
    .flags = {flag<&TransformState::normalize>(GL_NORMALIZE),
              flag<&TransformState::rescale_normal>(GL_RESCALE_NORMAL),
              {GL_CLIP_PLANE0,
               [](Context& c, int i) -> bool& { return c.state<TransformState>().clips[i]; },
               glsl::capacity::clip_planes}},
    .values = {value<&TransformState::mode>(GL_MATRIX_MODE),
               {GL_MODELVIEW_MATRIX, top<GL_MODELVIEW>},
               {GL_PROJECTION_MATRIX, top<GL_PROJECTION>},
               {GL_TEXTURE_MATRIX, top<GL_TEXTURE>},
               {GL_TRANSPOSE_MODELVIEW_MATRIX, transposed_top<GL_MODELVIEW>},
               {GL_TRANSPOSE_PROJECTION_MATRIX, transposed_top<GL_PROJECTION>},
               {GL_TRANSPOSE_TEXTURE_MATRIX, transposed_top<GL_TEXTURE>},
               {GL_MODELVIEW_STACK_DEPTH, depth<GL_MODELVIEW>},
               {GL_PROJECTION_STACK_DEPTH, depth<GL_PROJECTION>},
               {GL_TEXTURE_STACK_DEPTH, depth<GL_TEXTURE>},
               {GL_CURRENT_MATRIX_ARB, [](Context& c) { return Values(current_stack(c).back()); }},
               {GL_TRANSPOSE_CURRENT_MATRIX_ARB,
                [](Context& c) { return Values(transposed(current_stack(c).back())); }},
               {GL_CURRENT_MATRIX_STACK_DEPTH_ARB,
                [](Context& c) { return Values(current_stack(c).size()); }},
               constant<program_matrices>(GL_MAX_PROGRAM_MATRICES_ARB),
               constant<max_depth>(GL_MAX_PROGRAM_MATRIX_STACK_DEPTH_ARB),
               constant<max_depth>(GL_MAX_MODELVIEW_STACK_DEPTH),
               constant<max_depth>(GL_MAX_PROJECTION_STACK_DEPTH),
               constant<max_depth>(GL_MAX_TEXTURE_STACK_DEPTH),
               constant<glsl::capacity::clip_planes>(GL_MAX_CLIP_PLANES)},
    .groups = {saved<TransformState>(GL_TRANSFORM_BIT)},
}};

}  // namespace

const Matrix& modelview_matrix(Context& c) { return stack(c, GL_MODELVIEW).back(); }

const Matrix& projection_matrix(Context& c) { return stack(c, GL_PROJECTION).back(); }

const Matrix& texture_matrix(Context& c, int unit) {
  return c.state<MatrixStacks>().texture[unit].matrices.back();
}

const Matrix& program_matrix(Context& c, int index) {
  return stack(c, GL_MATRIX0_ARB + index).back();
}

std::uint32_t loaded_matrices(Context& c) {
  const auto bit_if_loaded = [](const MatrixStack& each, std::uint32_t bit) {
    return each.loaded[each.matrices.size() - 1] ? bit : 0;
  };
  const MatrixStacks& all = c.state<MatrixStacks>();
  return bit_if_loaded(all.projection, 1) | bit_if_loaded(all.modelview, 2);
}

int fixed_function_unit(const Context& c) {
  require(c.active_texture < max_texture_coords, GL_INVALID_OPERATION,
          "the active texture unit has no fixed function");
  return c.active_texture;
}

void glMatrixMode(Context& c, GLenum mode) {
  require_enum(is_one_of(mode, GL_MODELVIEW, GL_PROJECTION, GL_TEXTURE) ||
                   mode - GL_MATRIX0_ARB < program_matrices,
               mode);
  c.state<TransformState>().mode = mode;
}

void glPushMatrix(Context& c) {
  auto& [matrices, loaded] = whole_stack(c, c.state<TransformState>().mode);
  require(matrices.size() < max_depth, GL_STACK_OVERFLOW, "the stack is full");
  loaded[matrices.size()] = loaded[matrices.size() - 1];
  matrices.push_back(matrices.back());
}

void glPopMatrix(Context& c) {
  std::vector<Matrix>& matrices = current_stack(c);
  require(matrices.size() > 1, GL_STACK_UNDERFLOW, "the stack has only one matrix");
  matrices.pop_back();
}

void glLoadIdentity(Context& c) { load(c, identity_matrix); }

void glLoadMatrix(Context& c, const Numbers& m) { load(c, matrix_of(m)); }

void glLoadTransposeMatrix(Context& c, const Numbers& m) { load(c, transposed(matrix_of(m))); }

void glMultMatrix(Context& c, const Numbers& m) { multiply(c, matrix_of(m)); }

void glMultTransposeMatrix(Context& c, const Numbers& m) { multiply(c, transposed(matrix_of(m))); }

void glTranslate(Context& c, const Numbers& by) {
  multiply_by_rows(c, {1, 0, 0, by[0], 0, 1, 0, by[1], 0, 0, 1, by[2], 0, 0, 0, 1});
}

void glScale(Context& c, const Numbers& by) {
  multiply_by_rows(c, {by[0], 0, 0, 0, 0, by[1], 0, 0, 0, 0, by[2], 0, 0, 0, 0, 1});
}

void glRotate(Context& c, const Numbers& given) {
  const double length = std::sqrt(given[1] * given[1] + given[2] * given[2] + given[3] * given[3]);
  if (length == 0) return;
  const double x = given[1] / length;
  const double y = given[2] / length;
  const double z = given[3] / length;
  const auto [sin, cos] = portable::sin_cos_degrees(given[0]);
  const double k = 1 - cos;
  multiply_by_rows(c, {x * x * k + cos, x * y * k - z * sin, x * z * k + y * sin, 0,  //
                       y * x * k + z * sin, y * y * k + cos, y * z * k - x * sin, 0,  //
                       z * x * k - y * sin, z * y * k + x * sin, z * z * k + cos, 0,  //
                       0, 0, 0, 1});
}

void glOrtho(Context& c, GLdouble left, GLdouble right, GLdouble bottom, GLdouble top,
             GLdouble near, GLdouble far) {
  require(left != right && bottom != top && near != far, GL_INVALID_VALUE, "the box is flat");
  const auto [l, r, b, t, n, f] = as_floats(left, right, bottom, top, near, far);
  multiply_by_rows(c, {2 / (r - l), 0, 0, -(r + l) / (r - l),   //
                       0, 2 / (t - b), 0, -(t + b) / (t - b),   //
                       0, 0, -2 / (f - n), -(f + n) / (f - n),  //
                       0, 0, 0, 1});
}

void glFrustum(Context& c, GLdouble left, GLdouble right, GLdouble bottom, GLdouble top,
               GLdouble near, GLdouble far) {
  require(left != right && bottom != top && near != far, GL_INVALID_VALUE, "the frustum is flat");
  require(near > 0 && far > 0, GL_INVALID_VALUE, "a plane is not in front of the eye");
  const auto [l, r, b, t, n, f] = as_floats(left, right, bottom, top, near, far);
  multiply_by_rows(c, {2 * n / (r - l), 0, (r + l) / (r - l), 0,          //
                       0, 2 * n / (t - b), (t + b) / (t - b), 0,          //
                       0, 0, -(f + n) / (f - n), -(2 * f * n) / (f - n),  //
                       0, 0, -1, 0});
}

void glClipPlane(Context& c, GLenum plane, const GLdouble* equation) {
  require(equation != nullptr, GL_INVALID_VALUE, "the equation is null");
  clip_plane(c, plane) =
      transformed_plane(modelview_matrix(c), Numbers{equation, GL_DOUBLE, 4, 1, true}.vec4());
}

void glGetClipPlane(Context& c, GLenum plane, GLdouble* equation) {
  Results{equation, GL_DOUBLE}.set(clip_plane(c, plane));
}

}  // namespace touchstone::gl
