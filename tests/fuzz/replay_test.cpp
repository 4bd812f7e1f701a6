// Replays the fuzzers' seeds, and the inputs that once found bugs.
#include <gtest/gtest.h>

#include "core/files.hpp"
#include "fuzz/targets/targets.hpp"
#include "support/files.hpp"
#include "support/pixels.hpp"

namespace touchstone::fuzz::replay_test {

class Inputs : public testing::TestWithParam<Target> {};

// A file is to be refused if its name starts with "bad-", and otherwise accepted.
TEST_P(Inputs, AreAcceptedOrRefusedCleanly) {
  int count = 0;
  for (const auto& file : std::filesystem::directory_iterator(
           std::filesystem::path("tests/fuzz/inputs") / GetParam().name)) {
    const std::string contents = contents_of(file);
    const std::string error = error_of([&] { GetParam().run(bytes_of(contents)); });
    EXPECT_EQ(error != "(no error)", file.path().filename().string().starts_with("bad-"))
        << file.path() << ": " << error;
    ++count;
  }
  EXPECT_GT(count, 0);
}

INSTANTIATE_TEST_SUITE_P(Fuzz, Inputs, testing::ValuesIn(targets),
                         [](const auto& test) { return std::string(test.param.name); });

}  // namespace touchstone::fuzz::replay_test
