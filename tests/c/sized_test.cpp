// Reading and filling a struct that has grown since its caller was built.
#include "c/sized.hpp"

#include <gmock/gmock.h>

#include <array>

#include "support/pixels.hpp"

namespace touchstone::c {

struct Earlier {
  std::size_t struct_size;
  std::uint32_t first, second;
};

struct Grown {
  std::size_t struct_size;
  std::uint32_t first, second;
  std::uint64_t later;
};

TOUCHSTONE_FIRST_ENDED_WITH(Grown, second);

namespace {

using testing::HasSubstr;

class GrownStruct : public testing::Test {
 protected:
  Grown* as_grown() { return reinterpret_cast<Grown*>(earlier_.data()); }

  std::array<Earlier, 3> earlier_{
      {{sizeof(Earlier), 1, 2}, {sizeof(Earlier), 3, 4}, {sizeof(Earlier), 5, 6}}};
};

TEST_F(GrownStruct, HasZeroInTheMembersThatTheCallerLacks) {
  const Grown grown = read_struct("a", as_grown());
  EXPECT_EQ(grown.second, 2);
  EXPECT_EQ(grown.later, 0);
}

TEST_F(GrownStruct, IsReadFromAnArrayAtTheCallersStride) {
  const std::vector<Grown> grown = read_structs("a", as_grown(), 3);
  EXPECT_EQ(grown.at(1).first, 3);
  EXPECT_EQ(grown.at(1).later, 0);
  EXPECT_EQ(grown.at(2).second, 6);
  earlier_[1].struct_size = sizeof(Grown);
  EXPECT_THAT(error_of([&] { read_structs("a", as_grown(), 3); }),
              HasSubstr("a[1].struct_size: expected 16, found 24"));
}

TEST_F(GrownStruct, IsFilledOnlyAsFarAsTheCallersReaches) {
  OutputStruct("a", as_grown()).fill({0, 7, 8, 9});
  EXPECT_EQ(earlier_[0].struct_size, sizeof(Earlier));
  EXPECT_EQ(earlier_[0].second, 8);
  EXPECT_EQ(earlier_[1].struct_size, sizeof(Earlier));
}

TEST_F(GrownStruct, IsRefusedAtASizeThatItNeverHad) {
  for (const std::size_t size : {0, 8, 12, 20, 32}) {
    earlier_[0].struct_size = size;
    EXPECT_THAT(error_of([&] { read_struct("a", as_grown()); }),
                HasSubstr("a.struct_size: expected 24"))
        << size;
  }
}

}  // namespace
}  // namespace touchstone::c
