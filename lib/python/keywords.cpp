#include "python/keywords.hpp"

#include <algorithm>

#include "core/letter_case.hpp"
#include "formats/json/field.hpp"

namespace touchstone::python {
namespace {

// Of "-o,--output", "--no-shaders" or "SHOT".
std::string keyword_of(std::string_view names) {
  names.remove_prefix(names.rfind(',') + 1);
  std::string keyword = lowercase(std::string(names.substr(names.find_first_not_of('-'))));
  std::ranges::replace(keyword, '-', '_');
  return keyword;
}

class KeywordArguments final : public Arguments {
 public:
  void flag(const std::string& names, const std::string& /*help*/, bool& target) override {
    readers_[keyword_of(names)] = [&target](std::string_view word) {
      target = word == "True";
      if (!target && word != "False") {
        throw Error(fmt::format("expected True or False, found \"{}\"", word));
      }
    };
  }

  void read(const std::string& keyword, const std::vector<std::string>& words) const {
    const auto reader = readers_.find(keyword);
    if (reader == readers_.end()) {
      std::vector<std::string_view> valid;
      valid.reserve(readers_.size());
      for (const auto& known : readers_) valid.push_back(known.first);
      throw Error(fmt::format("unknown option \"{}\": {}", keyword, suggest_name(keyword, valid)));
    }
    try {
      for (const std::string& word : words) reader->second(word);
    } catch (const Error& error) {
      throw Error(keyword + ": " + error.what());
    }
  }

 private:
  void add_reader(const Argument& argument, bool /*many*/,
                  std::function<void(std::string_view)> read) override {
    // The input comes as a Source, since it may be no file.
    if (argument.names != "INPUT") readers_[keyword_of(argument.names)] = std::move(read);
  }

  std::map<std::string, std::function<void(std::string_view)>> readers_;
};

}  // namespace

void read_keywords(const Keywords& keywords, const std::function<void(Arguments&)>& declare) {
  KeywordArguments arguments;
  declare(arguments);
  for (const auto& [keyword, words] : keywords) arguments.read(keyword, words);
}

}  // namespace touchstone::python
