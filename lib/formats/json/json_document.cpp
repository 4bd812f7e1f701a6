// Parses JSON text into a tape.
#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <nlohmann/json.hpp>

#include "core/files.hpp"
#include "core/float_environment.hpp"
#include "formats/json/field.hpp"
#include "formats/json/json.hpp"
#include "formats/json/json_tape.hpp"

namespace touchstone {
namespace {

using Kind = Field::Kind;

// Tapes count in 32 bits.
constexpr std::uint32_t largest_index = std::numeric_limits<std::uint32_t>::max();

FileLimit length_limit(const Limits& limits) {
  return {std::min<std::uint64_t>(limits.json_bytes, largest_index - 1), "json_bytes"};
}

// Receives the events of nlohmann's parser.
class TapeWriter {
 public:
  TapeWriter(JsonTape& tape, std::string_view text, RepeatedKeys repeated)
      : tape_(tape), text_(text), repeated_(repeated) {}

  bool null() { return add_number(Kind::null, 0); }
  bool boolean(bool value) { return add_number(Kind::boolean, value ? 1 : 0); }
  bool number_integer(std::int64_t value) {
    // Only a minus sign leads here, so 0 was written "-0".
    return add_number(Kind::number, value == 0 ? -0.0 : static_cast<double>(value));
  }
  bool number_unsigned(std::uint64_t value) {
    return add_number(Kind::number, static_cast<double>(value));
  }
  bool number_float(double value, const std::string& /*text*/) {
    return add_number(Kind::number, value);
  }
  bool string(const std::string& value) {
    add(Kind::string).text = {static_cast<std::uint32_t>(tape_.strings.size()),
                              static_cast<std::uint32_t>(value.size())};
    tape_.strings += value;
    return true;
  }
  static bool binary(const nlohmann::json::binary_t& /*value*/) { return false; }
  bool key(const std::string& value) { return string(value); }
  bool start_array(std::size_t /*count*/) { return open(Kind::array); }
  bool start_object(std::size_t /*count*/) { return open(Kind::object); }
  bool end_array() {
    close();
    return true;
  }
  bool end_object() {
    const std::uint32_t object = close();
    tape_.nodes[object].count /= 2;
    settle_repeats(object);
    return true;
  }

  [[noreturn]] bool parse_error(std::size_t position, const std::string& /*token*/,
                                const nlohmann::json::exception& error) const {
    std::string_view cause = error.what();
    for (const std::string_view lead_in : {"] ", " - "}) {
      const std::size_t at = cause.find(lead_in);
      if (at != std::string_view::npos) cause.remove_prefix(at + lead_in.size());
    }
    fail_at(std::max<std::size_t>(position, 1) - 1, valid_utf8(cause.substr(0, 200)));
  }

  [[noreturn]] void fail_at(std::size_t offset, std::string_view cause) const {
    const std::string_view before = text_.substr(0, offset);
    const std::size_t line_start = before.rfind('\n') + 1;  // 0 if there is none.
    throw Error(fmt::format("{}: line {}, column {}: expected JSON in UTF-8: {}",
                            tape_.file.string(), std::ranges::count(before, '\n') + 1,
                            before.size() - line_start + 1, cause));
  }

 private:
  [[nodiscard]] std::uint32_t size() const {
    return static_cast<std::uint32_t>(tape_.nodes.size());
  }

  JsonTape::Node& add(Kind kind) {
    if (!open_.empty()) ++tape_.nodes[open_.back()].count;
    return tape_.nodes.emplace_back(JsonTape::Node{kind, size() + 1, {}});
  }

  bool add_number(Kind kind, double value) {
    add(kind).number = value;
    return true;
  }

  bool open(Kind kind) {
    JsonTape::Node& node = add(kind);
    node.next = largest_index;
    node.count = 0;
    open_.push_back(size() - 1);
    if (std::ssize(open_) > tape_.limits.json_depth) {
      throw Error(fmt::format("{}passes the limit `json_depth`: expected at most {} levels",
                              tape_.place(open_.back()), tape_.limits.json_depth));
    }
    return true;
  }

  std::uint32_t close() {
    const std::uint32_t index = open_.back();
    open_.pop_back();
    tape_.nodes[index].next = size();
    return index;
  }

  void settle_repeats(std::uint32_t object) {
    keys_.clear();
    for (std::uint32_t key = object + 1; key < size(); key = tape_.nodes[key + 1].next) {
      keys_.emplace_back(tape_.text(key), key + 1);
    }
    std::ranges::sort(keys_);
    for (std::size_t i = 0; i + 1 < keys_.size(); ++i) {
      const auto [key, value] = keys_[i];
      if (key != keys_[i + 1].first) continue;
      if (repeated_ == RepeatedKeys::refuse) {
        throw Error(fmt::format("{}the key \"{}\" is repeated", tape_.place(object), key));
      }
      tape_.nodes[value].kind = Kind::null;  // Which counts as absent.
    }
  }

  JsonTape& tape_;
  std::string_view text_;
  RepeatedKeys repeated_;
  std::vector<std::uint32_t> open_;
  std::vector<std::pair<std::string_view, std::uint32_t>> keys_;  // With their values' indices.
};

}  // namespace

JsonDocument JsonDocument::load(const std::filesystem::path& file, const Limits& limits) {
  return parse(as_text(read_file(file, length_limit(limits)).span()), file, limits);
}

JsonDocument JsonDocument::parse(std::string_view text, const std::filesystem::path& file,
                                 const Limits& limits, RepeatedKeys repeated) {
  const FloatEnvironment environment;
  if (text.size() > length_limit(limits).bytes) {
    throw Error(fmt::format("{}: passes the limit `json_bytes`", file.string()));
  }
  auto tape = std::make_shared<JsonTape>(JsonTape{file, limits});
  tape->nodes.reserve(text.size() / 5);
  TapeWriter writer(*tape, text, repeated);
  // The parser would take a NUL for the end of the text.
  if (const std::size_t nul = text.find('\0'); nul != std::string_view::npos) {
    writer.fail_at(nul, "found a NUL byte, as in a binary or UTF-16 file");
  }
  nlohmann::json::sax_parse(text, &writer, nlohmann::json::input_format_t::json, /*strict=*/true,
                            /*ignore_comments=*/true);
  JsonDocument document;
  document.tape_ = std::move(tape);
  return document;
}

JsonDocument JsonDocument::parse(const Document& held, const std::filesystem::path& file,
                                 const Limits& limits) {
  JsonDocument document = parse(held.json, file, limits);
  document.tape_->held = &held;
  return document;
}

}  // namespace touchstone
