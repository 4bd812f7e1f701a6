#include "formats/obj/obj_statements.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <string>

#include "core/files.hpp"
#include "touchstone/error.hpp"

namespace touchstone {
namespace {

std::string_view without_leading_blanks(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  return text;
}

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return without_leading_blanks(text);
}

// A line ends in LF, CRLF or CR.
class LineReader {
 public:
  explicit LineReader(const std::filesystem::path& path) : path_(path), file_(path) {
    read_more();
    if (rest_.starts_with("\xEF\xBB\xBF")) rest_.remove_prefix(3);
  }

  [[nodiscard]] bool at_end() const { return rest_.empty() && offset_ == file_.size(); }
  /// Of the line last taken.
  [[nodiscard]] std::uint32_t number() const { return number_; }

  // Valid until the next call.
  std::string_view take() {
    std::size_t length = line_length();
    // The byte after the line's end must be here too, since it may be the LF of a CRLF.
    while (length + 1 >= rest_.size() && offset_ < file_.size()) {
      read_more();
      length = line_length();
    }
    const std::string_view line = rest_.substr(0, length);
    rest_.remove_prefix(length);
    rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest_.size(), 1));
    ++number_;
    return line;
  }

 private:
  // It looks only a little way ahead for each ending, which a file may lack altogether.
  [[nodiscard]] std::size_t line_length() const {
    constexpr std::size_t stride = 256;
    for (std::size_t from = 0; from < rest_.size(); from += stride) {
      const std::string_view some = rest_.substr(from, stride);
      const std::size_t feed = some.find('\n');
      const std::size_t end = std::min(feed, some.substr(0, feed).find('\r'));
      if (end != std::string_view::npos) return from + end;
    }
    return rest_.size();
  }

  // A long line doubles what is held, so that it takes time in proportion to its length.
  void read_more() {
    constexpr std::size_t block = std::size_t{256} << 10;
    const std::size_t kept = rest_.size();
    const std::size_t more = std::min<std::uint64_t>(std::max(block, kept), file_.size() - offset_);
    text_.erase(0, text_.size() - kept).resize(kept + more);
    file_.read(offset_, std::as_writable_bytes(std::span(text_).subspan(kept)));
    offset_ += more;
    rest_ = text_;
    if (rest_.find('\0', kept) == std::string_view::npos) return;
    throw Error(
        fmt::format("{}: expected UTF-8 text, found zero bytes, as in UTF-16 or a binary file",
                    path_.string()));
  }

  const std::filesystem::path& path_;
  InputFile file_;
  std::uint64_t offset_ = 0;
  std::string text_;
  std::string_view rest_;  // The end of `text_` that has not been taken.
  std::uint32_t number_ = 0;
};

// A name may hold a '#', as in "Material #25", so after one a comment's mark has blanks round it.
// Names follow `o`, `g` and the long keywords. Microsoft's C library wrote infinity as "1.#INF".
std::string_view without_comment(std::string_view keyword, std::string_view arguments) {
  const std::size_t mark = arguments.find('#');
  if (mark == std::string_view::npos) return arguments;
  const bool in_name = keyword.size() > 3 || keyword == "o" || keyword == "g";
  const bool in_number = mark > 0 && arguments[mark - 1] == '.';
  return trimmed(arguments.substr(0, in_name || in_number ? arguments.find(" # ") : mark));
}

}  // namespace

std::string_view take_word(std::string_view& text) {
  const std::string_view word(text.begin(), std::ranges::find_if(text, is_blank));
  text = without_leading_blanks(text.substr(word.size()));
  return word;
}

std::optional<double> take_number(std::string_view& text) {
  const char* first = text.begin() + (text.starts_with('+') && !text.starts_with("+-") ? 1 : 0);
  double value = 0;
  const auto [end, error] = std::from_chars(first, text.end(), value);
  const bool whole_word = end == text.end() || is_blank(*end);
  if (error != std::errc{} || !whole_word) return std::nullopt;
  if (!(std::abs(value) <= std::numeric_limits<float>::max())) return std::nullopt;
  text = without_leading_blanks({end, text.end()});
  return value;
}

void for_each_statement(const std::filesystem::path& file,
                        const std::function<void(const Statement&)>& visit) {
  LineReader lines(file);
  std::string joined;
  while (!lines.at_end()) {
    std::string_view rest = trimmed(lines.take());
    const std::uint32_t line = lines.number();
    if (rest.empty() || rest.starts_with('#')) continue;
    if (rest.ends_with('\\')) {
      for (joined = rest; joined.ends_with('\\');) {
        joined.back() = ' ';
        joined += trimmed(lines.take());
      }
      rest = trimmed(joined);
    }
    const std::string_view keyword = take_word(rest);
    try {
      visit({keyword, without_comment(keyword, rest), line});
    } catch (const Error& error) {
      throw Error(fmt::format("{}: line {}: {}", file.string(), line, error.what()));
    }
  }
}

}  // namespace touchstone
