// Plain scalars, as a type of lanes for arithmetic-inl.hpp.
#pragma once

#include <bit>
#include <cmath>

#include "program/interface.hpp"

namespace touchstone::program {

struct OneLane {
  using Floats = float;
  using Words = Word;
  using Mask = bool;

  static float floats(float value) { return value; }
  static Word words(Word value) { return value; }
  static float as_floats(Word bits) { return std::bit_cast<float>(bits); }
  static Word as_words(float value) { return std::bit_cast<Word>(value); }
  static std::int32_t as_signed(Word bits) { return static_cast<std::int32_t>(bits); }
  template <typename T>
  static T select(bool mask, T yes, T no) {
    return mask ? yes : no;
  }
  static float lesser(float a, float b) { return a < b ? a : b; }
  static float greater(float a, float b) { return b < a ? a : b; }
  static bool is_number(float x) { return !std::isnan(x); }
  static bool less_equal(float a, float b) { return a <= b; }
  static bool less_signed(Word a, Word b) { return as_signed(a) < as_signed(b); }
  static bool equal(Word a, Word b) { return a == b; }
  static Word to_words(bool mask) { return mask ? ~0U : 0; }
  static float square_root(float x) { return std::sqrt(x); }
  static float floor(float x) { return std::floor(x); }
  static float round_even(float x) { return std::nearbyint(x); }
  static float from_signed(Word x) { return static_cast<float>(as_signed(x)); }
  static Word to_signed(float x) { return static_cast<Word>(static_cast<std::int32_t>(x)); }
  static Word shift_right_signed(Word x, Word by) { return static_cast<Word>(as_signed(x) >> by); }
  static Word divide(Word a, Word b) { return a / b; }
  static float look_up(const float* table, Word index) { return table[index]; }
};

}  // namespace touchstone::program
