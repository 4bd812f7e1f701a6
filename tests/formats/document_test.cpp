// Frame files that are held in memory. The Python package's tests try the rest.
#include "touchstone/document.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cstring>

#include "touchstone/input.hpp"

namespace touchstone::document_test {

using testing::HasSubstr;
using testing::ThrowsMessage;

// A draw of `count` vertices, from `offset` on in a file that has room for just one there.
Document with_a_vertex_at(std::size_t offset, int count = 1) {
  const Vertex vertex{.x = 3};
  std::vector<std::byte> bytes(offset + sizeof vertex);
  std::memcpy(&bytes[offset], &vertex, sizeof vertex);
  return {fmt::format(R"({{"frame": 1, "size": [4, 4], "draws": [{{"primitive": "points",
                          "vertices": {{"file": "v", "offset": {}, "count": {}}}}}]}})",
                      offset, count),
          {{"v", std::move(bytes)}}};
}

const Vertex* first_vertex(const Input& input) {
  return std::get<Draw>(input.frame.commands()[0]).vertices.data();
}

TEST(Document, AFrameSharesItsArrays) {
  const Document document = with_a_vertex_at(4);
  const Input input = load_input(document, "held", {});
  EXPECT_EQ(static_cast<const void*>(first_vertex(input)), document.files.at("v").data() + 4);
}

TEST(Document, AnArrayNeedsNoAlignment) {
  const Input input = load_input(with_a_vertex_at(1), "held", {});
  EXPECT_EQ(reinterpret_cast<std::uintptr_t>(first_vertex(input)) % alignof(Vertex), 0U);
  EXPECT_EQ(first_vertex(input)->x, 3);
}

TEST(Document, AnArrayPastItsFileIsRefused) {
  EXPECT_THAT([] { load_input(with_a_vertex_at(0, 2), "held", {}); },
              ThrowsMessage<Error>(
                  HasSubstr("held: draws[0].vertices.file: expected at least 64 bytes, found 32")));
}

}  // namespace touchstone::document_test
