#include "jobs/arguments.hpp"

#include <algorithm>

namespace touchstone {
namespace {

// Reads two numbers with one of `separators` between them.
template <typename Number>
void parse_pair(std::string_view text, std::string_view separators, std::string_view form,
                Number& first, Number& second) {
  const std::size_t at = text.find_first_of(separators);
  if (at == std::string_view::npos) {
    throw Error(fmt::format("expected {}, found \"{}\"", form, text));
  }
  parse(text.substr(0, at), first);
  parse(text.substr(at + 1), second);
}

}  // namespace

bool OutputFile::would_replace(const std::filesystem::path& other) const {
  std::error_code ignored;
  return !path.empty() && (path == other || equivalent(path, other, ignored));
}

void OutputFile::must_spare(const std::filesystem::path& other, std::string_view what) const {
  if (would_replace(other)) {
    throw Error(fmt::format("{}: expected another file, since this is {}", path.string(), what));
  }
}

void parse(std::string_view text, std::string& target) { target = text; }

void parse(std::string_view text, std::filesystem::path& target) {
  if (text.empty()) throw Error("expected a path, found nothing");
  target = text;
}

void parse(std::string_view text, OutputFile& target) {
  parse(text == "-" ? "/dev/stdout" : text, target.path);
}

void parse(std::string_view text, Size& target) {
  parse_pair(text, "xX", "a size such as 640x480", target.width, target.height);
}

void parse(std::string_view text, Rect& target) {
  if (std::ranges::count(text, ',') != 3) {
    throw Error(fmt::format("expected X,Y,WIDTH,HEIGHT, such as 0,0,120,16, found \"{}\"", text));
  }
  for (int* number : {&target.x, &target.y, &target.width, &target.height}) {
    const std::string_view digits = text.substr(0, text.find(','));
    parse(digits, *number);
    text.remove_prefix(std::min(digits.size() + 1, text.size()));
  }
}

void parse(std::string_view text, Shard& target) {
  parse_pair(text, "/", "a shard such as 1/4", target.index, target.count);
}

void parse(std::string_view text, ViewAngles& target) {
  if (const std::optional<NamedView> name = from_name<NamedView>(text)) {
    target = angles_of(*name);
    return;
  }
  parse_pair(text, ",", "YAW,PITCH such as 30,20, or front, right, back, left, top or bottom",
             target.yaw, target.pitch);
}

void parse(std::string_view text, Rgba8& target) {
  std::optional<Rgba8> color = parse_color(text);
  // A shell takes an unquoted # for a comment.
  if (!color) color = parse_color(fmt::format("#{}", text));
  if (text == "transparent") color = Rgba8{};
  if (text == "black") color = opaque_black;
  if (text == "white") color = opaque_white;
  if (!color) {
    throw Error(fmt::format(
        "expected #rrggbb, #rrggbbaa, black, white or transparent, found \"{}\"", text));
  }
  target = *color;
}

}  // namespace touchstone
