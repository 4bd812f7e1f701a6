#include "harness/suite/wildcards.hpp"

#include <fnmatch.h>
#include <gtest/gtest.h>

#include <random>
#include <string>
#include <vector>

namespace touchstone::wildcards_test {

std::string some_of(const std::vector<std::string>& pieces, std::mt19937& random) {
  std::string text;
  for (auto count = random() % 5; count > 0; --count) text += pieces[random() % pieces.size()];
  return text;
}

TEST(Wildcards, MatchAsFnmatchDoes) {
  const std::vector<std::string> letters{"a", "b", "1", "/", "-", "]", "[", "*", "!", "\xC3"};
  const std::vector<std::string> signs{"a",       "b",    "/",     "*",    "*",     "?",
                                       "[",       "]",    "\\*",   "\\",   "\xC3",  "[ab]",
                                       "[!a]",    "[^]]", "[a-c]", "[]-]", "[\\]]", "[[:digit:]b]",
                                       "[0-\xFF]"};
  std::mt19937 random(1);
  int matches = 0;
  for (int i = 0; i < 50'000; ++i) {
    const std::string pattern = some_of(signs, random);
    const std::string name = some_of(letters, random);
    const bool expected = fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
    ASSERT_EQ(matches_wildcards(pattern, name), expected) << pattern << " on " << name;
    matches += expected ? 1 : 0;
  }
  EXPECT_GT(matches, 1000);
}

}  // namespace touchstone::wildcards_test
