// The built-in functions that are one instruction. prelude.cpp has those that are written in GLSL.
#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <array>
#include <spirv/unified1/spirv.hpp>

#include "glsl/syntax/typing.hpp"

namespace touchstone::glsl {
namespace {

/// `signature` has a letter for the result and for each parameter:
///
///     f i u b   float, int, uint, bool      2 3 4 vec2, vec3, vec4
///     F I U B   n of them, from 1 to 4      R     vecm
///     M         n columns of m rows         T     its transpose       S   n by n
///
/// After a leading v, n is at least 2. Of two rows that fit, the first is taken.
struct BuiltIn {
  std::string_view name;
  std::string_view signature;
  Instruction instruction;
  Since since{};
  Extension extension = Extension::none;
};

constexpr Instruction each(GLSLstd450 opcode) { return {opcode, true, true}; }
constexpr Instruction each(spv::Op opcode) { return {opcode, false, true}; }
constexpr Instruction whole(GLSLstd450 opcode) { return {opcode, true, false}; }
constexpr Instruction whole(spv::Op opcode) { return {opcode, false, false}; }

/// These came with GLSL 130, but Mesa has them in every desktop version, and programs rely on it.
constexpr Since as_in_mesa{110, 300};
constexpr Since glsl_300_es{never, 300};
constexpr Since by_extension{never, never};
constexpr Extension packing = Extension::shading_language_packing;

constexpr auto built_ins = std::to_array<BuiltIn>({
    {"abs", "II", each(GLSLstd450SAbs), as_in_mesa},
    {"abs", "FF", each(GLSLstd450FAbs)},
    {"acos", "FF", each(GLSLstd450Acos)},
    {"acosh", "FF", each(GLSLstd450Acosh), glsl_130},
    {"all", "vbB", whole(spv::OpAll)},
    {"any", "vbB", whole(spv::OpAny)},
    {"asin", "FF", each(GLSLstd450Asin)},
    {"asinh", "FF", each(GLSLstd450Asinh), glsl_130},
    {"atan", "FF", each(GLSLstd450Atan)},
    {"atan", "FFF", each(GLSLstd450Atan2)},
    {"atanh", "FF", each(GLSLstd450Atanh), glsl_130},
    {"ceil", "FF", each(GLSLstd450Ceil)},
    {"clamp", "IIII IIii", each(GLSLstd450SClamp), as_in_mesa},
    {"clamp", "UUUU UUuu", each(GLSLstd450UClamp), glsl_130},
    {"clamp", "FFFF FFff", each(GLSLstd450FClamp)},
    {"cos", "FF", each(GLSLstd450Cos)},
    {"cosh", "FF", each(GLSLstd450Cosh), glsl_130},
    {"cross", "333", whole(GLSLstd450Cross)},
    {"degrees", "FF", each(GLSLstd450Degrees)},
    {"determinant", "fS", whole(GLSLstd450Determinant), {150, 300}},
    {"distance", "fFF", whole(GLSLstd450Distance)},
    {"dot", "fff", each(spv::OpFMul)},
    {"dot", "fFF", whole(spv::OpDot)},
    {"equal", "vBII vBUU", each(spv::OpIEqual)},
    {"equal", "vBFF", each(spv::OpFOrdEqual)},
    {"equal", "vBBB", each(spv::OpLogicalEqual)},
    {"exp", "FF", each(GLSLstd450Exp)},
    {"exp2", "FF", each(GLSLstd450Exp2)},
    {"faceforward", "FFFF", whole(GLSLstd450FaceForward)},
    {"floatBitsToInt", "IF", each(spv::OpBitcast), {330, 300}, Extension::shader_bit_encoding},
    {"floatBitsToUint", "UF", each(spv::OpBitcast), {330, 300}, Extension::shader_bit_encoding},
    {"floor", "FF", each(GLSLstd450Floor)},
    {"fract", "FF", each(GLSLstd450Fract)},
    {"greaterThan", "vBII", each(spv::OpSGreaterThan)},
    {"greaterThan", "vBUU", each(spv::OpUGreaterThan)},
    {"greaterThan", "vBFF", each(spv::OpFOrdGreaterThan)},
    {"greaterThanEqual", "vBII", each(spv::OpSGreaterThanEqual)},
    {"greaterThanEqual", "vBUU", each(spv::OpUGreaterThanEqual)},
    {"greaterThanEqual", "vBFF", each(spv::OpFOrdGreaterThanEqual)},
    {"intBitsToFloat", "FI", each(spv::OpBitcast), {330, 300}, Extension::shader_bit_encoding},
    {"inverse", "SS", whole(GLSLstd450MatrixInverse), {140, 300}},
    {"inversesqrt", "FF", each(GLSLstd450InverseSqrt)},
    {"isinf", "BF", each(spv::OpIsInf), glsl_130},
    {"isnan", "BF", each(spv::OpIsNan), glsl_130},
    {"length", "fF", whole(GLSLstd450Length)},
    {"lessThan", "vBII", each(spv::OpSLessThan)},
    {"lessThan", "vBUU", each(spv::OpULessThan)},
    {"lessThan", "vBFF", each(spv::OpFOrdLessThan)},
    {"lessThanEqual", "vBII", each(spv::OpSLessThanEqual)},
    {"lessThanEqual", "vBUU", each(spv::OpULessThanEqual)},
    {"lessThanEqual", "vBFF", each(spv::OpFOrdLessThanEqual)},
    {"log", "FF", each(GLSLstd450Log)},
    {"log2", "FF", each(GLSLstd450Log2)},
    {"matrixCompMult", "MMM", each(spv::OpFMul)},
    {"max", "III IIi", each(GLSLstd450SMax), as_in_mesa},
    {"max", "UUU UUu", each(GLSLstd450UMax), glsl_130},
    {"max", "FFF FFf", each(GLSLstd450FMax)},
    {"min", "III IIi", each(GLSLstd450SMin), as_in_mesa},
    {"min", "UUU UUu", each(GLSLstd450UMin), glsl_130},
    {"min", "FFF FFf", each(GLSLstd450FMin)},
    {"mix", "FFFF FFFf", each(GLSLstd450FMix)},
    {"mix", "FFFB", each(spv::OpSelect), glsl_130},
    {"mod", "FFF FFf", each(spv::OpFMod)},
    {"normalize", "FF", whole(GLSLstd450Normalize)},
    {"not", "vBB", each(spv::OpLogicalNot)},
    {"notEqual", "vBII vBUU", each(spv::OpINotEqual)},
    {"notEqual", "vBFF", each(spv::OpFUnordNotEqual)},
    {"notEqual", "vBBB", each(spv::OpLogicalNotEqual)},
    {"outerProduct", "MRF", whole(spv::OpOuterProduct), glsl_120},
    {"packHalf2x16", "u2", whole(GLSLstd450PackHalf2x16), glsl_300_es, packing},
    {"packSnorm2x16", "u2", whole(GLSLstd450PackSnorm2x16), glsl_300_es, packing},
    {"packSnorm4x8", "u4", whole(GLSLstd450PackSnorm4x8), by_extension, packing},
    {"packUnorm2x16", "u2", whole(GLSLstd450PackUnorm2x16), glsl_300_es, packing},
    {"packUnorm4x8", "u4", whole(GLSLstd450PackUnorm4x8), by_extension, packing},
    {"pow", "FFF", each(GLSLstd450Pow)},
    {"radians", "FF", each(GLSLstd450Radians)},
    {"reflect", "FFF", whole(GLSLstd450Reflect)},
    {"refract", "FFFf", whole(GLSLstd450Refract)},
    {"round", "FF", each(GLSLstd450Round), glsl_130},
    {"roundEven", "FF", each(GLSLstd450RoundEven), glsl_130},
    {"sign", "II", each(GLSLstd450SSign), as_in_mesa},
    {"sign", "FF", each(GLSLstd450FSign)},
    {"sin", "FF", each(GLSLstd450Sin)},
    {"sinh", "FF", each(GLSLstd450Sinh), glsl_130},
    {"smoothstep", "FFFF FffF", each(GLSLstd450SmoothStep)},
    {"sqrt", "FF", each(GLSLstd450Sqrt)},
    {"step", "FFF FfF", each(GLSLstd450Step)},
    {"tan", "FF", each(GLSLstd450Tan)},
    {"tanh", "FF", each(GLSLstd450Tanh), glsl_130},
    {"transpose", "TM", whole(spv::OpTranspose), glsl_120},
    {"trunc", "FF", each(GLSLstd450Trunc), glsl_130},
    {"uintBitsToFloat", "FU", each(spv::OpBitcast), {330, 300}, Extension::shader_bit_encoding},
    {"unpackHalf2x16", "2u", whole(GLSLstd450UnpackHalf2x16), glsl_300_es, packing},
    {"unpackSnorm2x16", "2u", whole(GLSLstd450UnpackSnorm2x16), glsl_300_es, packing},
    {"unpackSnorm4x8", "4u", whole(GLSLstd450UnpackSnorm4x8), by_extension, packing},
    {"unpackUnorm2x16", "2u", whole(GLSLstd450UnpackUnorm2x16), glsl_300_es, packing},
    {"unpackUnorm4x8", "4u", whole(GLSLstd450UnpackUnorm4x8), by_extension, packing},
});
static_assert(std::ranges::is_sorted(built_ins, {}, &BuiltIn::name));

constexpr auto derivatives = std::to_array<BuiltIn>({
    {"dFdx", "FF", each(spv::OpDPdx)},
    {"dFdy", "FF", each(spv::OpDPdy)},
    {"fwidth", "FF", each(spv::OpFwidth)},
});

std::span<const BuiltIn> rows_named(std::span<const BuiltIn> rows, std::string_view name) {
  return {std::ranges::lower_bound(rows, name, {}, &BuiltIn::name),
          std::ranges::upper_bound(rows, name, {}, &BuiltIn::name)};
}

std::span<const BuiltIn> rows_named(const Language& language, std::string_view name) {
  if (language.stage == ShaderStage::fragment &&
      language.has({110, 300}, Extension::standard_derivatives)) {
    const auto found = rows_named(derivatives, name);
    if (!found.empty()) return found;
  }
  return rows_named(built_ins, name);
}

Type type_of(char letter, int n, int m) {
  if (letter >= '2' && letter <= '4') return {Base::real, letter - '0'};
  if (letter == 'R') return {Base::real, m};
  if (letter == 'M') return {Base::real, m, n};
  if (letter == 'T') return {Base::real, n, m};
  if (letter == 'S') return {Base::real, n, n};
  const std::size_t index = std::string_view("biufBIUF").find(letter);
  return {static_cast<Base>(1 + index % 4), index < 4 ? 1 : n};
}

/// The type of the result, if `arguments` fit.
std::optional<Type> match(const Language& language, std::string_view signature,
                          Expressions& arguments) {
  const bool matrices = signature.find_first_of("MS") != std::string::npos;
  const bool vectors = signature.starts_with('v');
  if (vectors) signature.remove_prefix(1);
  std::array<Type, 3> wanted;
  const std::size_t count = signature.size() - 1;
  for (int n = matrices || vectors ? 2 : 1; n <= 4; ++n) {
    for (int m = matrices ? 2 : 4; m <= 4; ++m) {
      for (std::size_t i = 0; i < count; ++i) wanted.at(i) = type_of(signature[i + 1], n, m);
      if (fit(language, arguments, std::span(wanted).first(count))) {
        return type_of(signature[0], n, m);
      }
    }
  }
  return std::nullopt;
}

}  // namespace

bool is_built_in_function(const Language& language, std::string_view name) {
  const auto exists = [&](const BuiltIn& row) { return language.has(row.since, row.extension); };
  return std::ranges::any_of(rows_named(language, name), exists) ||
         is_texture_function(language, name);
}

std::optional<Expression> built_in_call(const Language& language, std::string_view name,
                                        Expressions& arguments) {
  for (const BuiltIn& row : rows_named(language, name)) {
    if (!language.has(row.since, row.extension)) continue;
    for (std::size_t at = 0, end = 0; end != std::string::npos; at = end + 1) {
      end = row.signature.find(' ', at);
      const auto result = match(language, row.signature.substr(at, end - at), arguments);
      if (!result) continue;
      // mix(x, y, a) is select(a, y, x).
      if (!row.instruction.extended && row.instruction.opcode == spv::OpSelect) {
        std::swap(arguments[0], arguments[2]);
      }
      Expression call = apply(row.instruction, *result, std::move(arguments));
      if (call.constant && std::ranges::count(derivatives, name, &BuiltIn::name) > 0) {
        return literal(*result, Words(result->rows));
      }
      return call;
    }
  }
  return texture_call(language, name, arguments);
}

}  // namespace touchstone::glsl
