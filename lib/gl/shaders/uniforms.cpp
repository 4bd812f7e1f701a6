// The values of a program's own uniforms.
#include <algorithm>
#include <bit>
#include <charconv>
#include <cstring>

#include "gl/context/context.hpp"
#include "gl/context/numbers.hpp"
#include "gl/shaders/objects.hpp"

namespace touchstone::gl {
namespace {

using glsl::Base;
using glsl::Word;

/// A uniform, from the element that a location names.
struct Elements {
  const glsl::Type& type;
  std::span<Word> words;
};

Elements elements_at(Executable& program, GLint location) {
  require(location >= 0 && location < std::ssize(program.uniform_at), GL_INVALID_OPERATION,
          "no uniform has this location");
  const ActiveUniform& one = program.uniforms[program.uniform_at[location]];
  const int skipped = (location - one.first_location) * one.type.columns;
  return {one.type, std::span(program.values.words)
                        .subspan(one.first_word + skipped * slot_words,
                                 (one.type.slots() - skipped) * slot_words)};
}

bool takes(Base base, GLenum type) {
  if (base == Base::boolean) return true;
  return type == (base == Base::real               ? GL_FLOAT
                  : base == Base::unsigned_integer ? GL_UNSIGNED_INT
                                                   : GL_INT);
}

void set(Context& c, GLint location, GLsizei count, const Numbers& given, bool transpose) {
  Executable* const program = current_executable(c);
  require(program != nullptr, GL_INVALID_OPERATION, "no program is in use");
  require(count >= 0, GL_INVALID_VALUE, "the count is negative");
  if (location == -1) return;
  const auto [type, words] = elements_at(*program, location);
  const bool matrix = given.rows > 1;
  require(takes(type.base, given.type) && type.rows == (matrix ? given.rows : given.size) &&
              type.columns == (matrix ? given.size : 1),
          GL_INVALID_OPERATION, "the uniform has another type");
  require(count <= 1 || type.is_array(), GL_INVALID_OPERATION, "the uniform is no array");
  const std::size_t rows = type.rows;
  const std::size_t columns = type.columns;
  const std::size_t slots = std::min(words.size() / slot_words, count * columns);
  for (std::size_t i = 0; type.base == Base::sampler && i < slots; ++i) {
    require(given[i] >= 0 && given[i] < max_combined_texture_units, GL_INVALID_VALUE,
            "there is no such texture unit");
  }
  program->uniforms[program->uniform_at[location]].is_set = true;
  for (std::size_t slot = 0; slot < slots; ++slot) {
    for (std::size_t row = 0; row < rows; ++row) {
      const std::size_t column = slot % columns;
      const std::size_t from =
          transpose ? (slot - column) * rows + row * columns + column : slot * rows + row;
      Word& word = words[slot * slot_words + row];
      std::memcpy(&word, static_cast<const Word*>(given.data) + from, sizeof(word));
      if (type.base == Base::boolean) word = given[from] != 0;
    }
  }
}

GLint location_of(const Executable& program, std::string_view name) {
  const std::optional<int> index = take_index(name);
  const auto found = std::ranges::find(program.uniforms, name, &ActiveUniform::name);
  if (found == program.uniforms.end() || found->first_location < 0 ||
      (index && *index >= found->type.length)) {
    return -1;
  }
  return found->first_location + index.value_or(0);
}

}  // namespace

std::optional<int> take_index(std::string_view& name) {
  const std::size_t open = name.rfind('[');
  if (open == std::string::npos || !name.ends_with(']')) return std::nullopt;
  int index = -1;
  std::from_chars(&name[open + 1], &name.back(), index);
  if (index < 0 || name.substr(open) != '[' + std::to_string(index) + ']') return std::nullopt;
  name = name.substr(0, open);
  return index;
}

void glUniform(Context& c, GLint location, GLsizei count, const Numbers& value) {
  set(c, location, count, value, false);
}

void glUniformMatrix(Context& c, GLint location, GLsizei count, GLboolean transpose,
                     const Numbers& value) {
  set(c, location, count, value, transpose != GL_FALSE);
}

void glGetUniform(Context& c, GLuint program, GLint location, const Results& params) {
  const auto [type, words] = elements_at(linked_program(c, program), location);
  std::vector<double> numbers;
  for (int i = 0; i < type.rows * type.columns; ++i) {
    const Word word = words[i / type.rows * slot_words + i % type.rows];
    numbers.push_back(type.base == Base::real      ? double{std::bit_cast<float>(word)}
                      : type.base == Base::integer ? static_cast<int>(word)
                                                   : static_cast<double>(word));
  }
  params.set(numbers);
}

GLint glGetUniformLocation(Context& c, GLuint program, const GLchar* name) {
  return found_or_not(
      c, [&] { return location_of(linked_program(c, program), name != nullptr ? name : ""); });
}

}  // namespace touchstone::gl
