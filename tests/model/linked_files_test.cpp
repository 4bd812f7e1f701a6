// Finding the files that a model names.
#include "formats/models/linked_files.hpp"

#include <gmock/gmock.h>

#include "model_files.hpp"

namespace touchstone::linked_files_test {

using testing::HasSubstr;

class LinkedFiles : public ModelFiles {
 protected:
  std::filesystem::path find(std::string_view name) {
    return find_linked_file(folder_ / "model.gltf", name);
  }
};

TEST_F(LinkedFiles, FoldersAndFilesAreFoundInAnyCase) {
  const std::filesystem::path file = write("Maps/Wood.PNG", "");
  EXPECT_EQ(find(R"(maps\wood.png)"), file);
}

TEST_F(LinkedFiles, TheExactNameWinsAndATieIsRefused) {
  const std::filesystem::path lower = write("wood.png", "");
  write("WOOD.png", "");
  EXPECT_EQ(find("wood.png"), lower);
  EXPECT_THAT(error_of([&] { find("Wood.png"); }), HasSubstr("found WOOD.png and wood.png"));
}

TEST_F(LinkedFiles, APathOfTheAuthorsMachineIsSoughtBesideTheModel) {
  const std::filesystem::path file = write("wood.png", "");
  EXPECT_EQ(find(R"(C:\art\Wood.png)"), file);
  EXPECT_EQ(find("maps/stone.png"), folder_ / "maps/stone.png");
  EXPECT_TRUE(is_missing(find("maps/stone.png")));
}

// A name that is too long stops root too, which a closed folder does not.
TEST_F(LinkedFiles, APathThatCannotBeFollowedIsSoughtBesideTheModel) {
  const std::filesystem::path file = write("wood.png", "");
  EXPECT_EQ(find(std::string(300, 'a') + "/wood.png"), file);
}

}  // namespace touchstone::linked_files_test
