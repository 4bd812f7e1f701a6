#include "formats/json/field.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/files.hpp"
#include "core/invariant.hpp"
#include "core/letter_case.hpp"
#include "formats/json/json_tape.hpp"

namespace touchstone {
namespace {

// Longer text is cut short in messages.
constexpr std::size_t longest_quote = 60;

constexpr Names<6> kind_names{"null", "true or false", "a number", "text", "a list", "an object"};

// Levenshtein's distance, whatever the case.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replace =
          diagonal + (lower_letter(letter) == lower_letter(b[j - 1]) ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replace, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

std::string quote(std::string_view text) {
  if (text.size() <= longest_quote) return fmt::format("\"{}\"", text);
  std::size_t length = longest_quote;
  while (length > 0 && (text[length] & 0xC0) == 0x80) --length;  // Keeps UTF-8 letters whole.
  return fmt::format("\"{}...\"", text.substr(0, length));
}

bool has(Field::Keys names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

}  // namespace

std::string suggest_name(std::string_view name, Field::Keys names) {
  if (names.empty()) return "there are none to choose from";
  const auto distance = [name](std::string_view other) {
    return edit_distance(name.substr(0, longest_quote), other.substr(0, longest_quote));
  };
  std::string text =
      fmt::format("the nearest is {}; valid are", quote(std::ranges::min(names, {}, distance)));
  constexpr std::size_t most_listed = 40;
  for (std::size_t i = 0; i < std::min(names.size(), most_listed); ++i) {
    text += fmt::format("{} {}", i == 0 ? "" : ",", names[i]);
  }
  return names.size() > most_listed ? text + ", ..." : text;
}

std::string JsonTape::path(std::uint32_t index) const {
  std::string steps;
  for (std::uint32_t parent = 0; parent != index;) {
    const bool keyed = nodes[parent].kind == Field::Kind::object;
    const std::uint32_t key_nodes = keyed ? 1 : 0;
    std::uint32_t child = parent + 1 + key_nodes;
    std::size_t position = 0;
    for (; nodes[child].next <= index; child = nodes[child].next + key_nodes) ++position;
    steps += keyed ? fmt::format("{}{}", parent == 0 ? "" : ".", text(child - 1))
                   : fmt::format("[{}]", position);
    parent = child;
  }
  return steps;
}

std::string JsonTape::place(std::uint32_t index) const {
  return index == 0 ? file.string() + ": " : fmt::format("{}: {}: ", file.string(), path(index));
}

const std::filesystem::path& Field::file() const { return tape_->file; }
std::string Field::path() const { return tape_->path(index_); }
const Limits& Field::limits() const { return tape_->limits; }
Field::Kind Field::kind() const { return tape_->nodes[index_].kind; }

void Field::fail(std::string_view message) const {
  throw Error(tape_->place(index_).append(message));
}

void Field::expected(std::string_view what) const {
  fail(fmt::format("expected {}, found {}", what, describe()));
}

void Field::rethrow_here(const Error& error) const {
  if (std::string_view(error.what()).starts_with(tape_->place(0))) throw Error(error);
  fail(error.what());
}

std::string Field::describe() const {
  const JsonTape::Node& node = tape_->nodes[index_];
  switch (node.kind) {
    case Kind::boolean:
      return node.number != 0 ? "true" : "false";
    case Kind::number:
      return fmt::format("{}", node.number);
    case Kind::string:
      return quote(text());
    case Kind::array:
      return fmt::format("a list of {}", node.count);
    case Kind::null:
    case Kind::object:
      return std::string(kind_names.at(static_cast<std::size_t>(node.kind)));
  }
  unreachable();
}

void Field::require(Kind kind) const {
  if (this->kind() != kind) expected(kind_names.at(static_cast<std::size_t>(kind)));
}

bool Field::boolean() const {
  require(Kind::boolean);
  return tape_->nodes[index_].number != 0;
}

double Field::number() const {
  require(Kind::number);
  return tape_->nodes[index_].number;
}

float Field::finite_float() const {
  // Halfway between the largest float and 2^128, from where rounding gives infinity.
  constexpr double overflow = 0x1.ffffffp127;
  const double value = number();
  if (std::abs(value) >= overflow) expected("a number that fits a 32-bit float");
  return static_cast<float>(value);
}

float Field::positive_float() const {
  const float value = finite_float();
  if (value <= 0) expected("a number above 0");
  return value;
}

float Field::float_in(float least, float most) const {
  const float value = finite_float();
  if (value < least || value > most) expected(fmt::format("a number from {} to {}", least, most));
  return value;
}

double Field::whole_number(double least, double most) const {
  constexpr double exact = 0x1p53;
  least = std::max(least, -exact);
  most = std::min(most, exact);
  const bool whole = is_number() && number() == std::floor(number());
  if (!whole || number() < least || number() > most) {
    expected(fmt::format("a whole number from {} to {}", least, most));
  }
  return number();
}

std::string_view Field::text() const {
  require(Kind::string);
  return tape_->text(index_);
}

std::filesystem::path Field::file_path() const {
  return blame([this] { return path_named_in(file(), text()); });
}

const Buffer<std::byte>* Field::held_file() const {
  if (tape_->held == nullptr) return nullptr;
  const auto found = tape_->held->files.find(text());
  return found != tape_->held->files.end() ? &found->second : nullptr;
}

std::size_t Field::one_of(Keys names) const {
  const auto found = std::ranges::find(names, text());
  if (found == names.end()) {
    fail(fmt::format("unknown name {}: {}", describe(), suggest_name(text(), names)));
  }
  return found - names.begin();
}

std::vector<Field> Field::elements() const {
  require(Kind::array);
  const std::vector<JsonTape::Node>& nodes = tape_->nodes;
  std::vector<Field> fields;
  fields.reserve(nodes[index_].count);
  for (std::uint32_t i = index_ + 1; i < nodes[index_].next; i = nodes[i].next) {
    fields.push_back({tape_, i});
  }
  return fields;
}

std::vector<Field> Field::elements(std::size_t count) const { return elements(count, count); }

std::vector<Field> Field::elements(std::size_t least, std::size_t most) const {
  const JsonTape::Node& node = tape_->nodes[index_];
  if (!is_array() || node.count < least || node.count > most) {
    expected(least == most ? fmt::format("a list of {}", least)
                           : fmt::format("a list of {} to {}", least, most));
  }
  return elements();
}

std::vector<Member> Field::members() const {
  require(Kind::object);
  const std::vector<JsonTape::Node>& nodes = tape_->nodes;
  std::vector<Member> found;
  found.reserve(nodes[index_].count);
  for (std::uint32_t key = index_ + 1; key < nodes[index_].next; key = nodes[key + 1].next) {
    found.push_back({tape_->text(key), {tape_, key + 1}});
  }
  return found;
}

std::optional<Field> Field::find(std::string_view key) const {
  require(Kind::object);
  const std::vector<JsonTape::Node>& nodes = tape_->nodes;
  for (std::uint32_t i = index_ + 1; i < nodes[index_].next; i = nodes[i + 1].next) {
    if (tape_->text(i) == key && nodes[i + 1].kind != Kind::null) return Field(tape_, i + 1);
  }
  return std::nullopt;
}

std::vector<Field> Field::elements_of(std::string_view key) const {
  const std::optional<Field> list = find(key);
  return list ? list->elements() : std::vector<Field>();
}

Field Field::operator[](std::string_view key) const {
  const std::optional<Field> member = find(key);
  if (!member) fail(fmt::format("expected the key \"{}\", found none", key));
  return *member;
}

void Field::check_keys(std::initializer_list<std::string_view> keys, Keys more_keys) const {
  for (const auto& [key, value] : members()) {
    if (has(keys, key) || has(more_keys, key) || (index_ == 0 && key == "$schema")) continue;
    std::vector<std::string_view> valid(keys);
    valid.insert(valid.end(), more_keys.begin(), more_keys.end());
    value.fail(fmt::format("unknown key {}: {}", quote(key), suggest_name(key, valid)));
  }
}

}  // namespace touchstone
