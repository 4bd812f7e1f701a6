#include "core/files.hpp"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>

#include "support/files.hpp"
#include "support/pixels.hpp"

namespace touchstone::files_test {

namespace fs = std::filesystem;
using testing::HasSubstr;

TEST(Files, OnlyRegularFilesWithinTheLimitAreRead) {
  const TemporaryFolder folder;
  write_file(folder / "a", "12345");
  ASSERT_EQ(::mkfifo((folder / "pipe").c_str(), 0600), 0);
  EXPECT_EQ(as_text(read_file(folder / "a", {.bytes = 5}).span()), "12345");
  EXPECT_THAT(error_of([&] {
                read_file(folder / "a", {4, "json_bytes"});
              }),
              HasSubstr("a: expected at most 4 bytes (the limit `json_bytes`), found 5"));
  EXPECT_THAT(error_of([&] { read_file(folder / "b"); }), HasSubstr("b: cannot open: No such"));
  EXPECT_THAT(error_of([&] { read_file(folder.path()); }), HasSubstr("found a folder"));
  EXPECT_THAT(error_of([&] { read_file(folder / "pipe"); }), HasSubstr("expected a regular file"));
}

TEST(Files, ARangeIsCheckedWithoutOverflow) {
  const TemporaryFolder folder;
  write_file(folder / "a", "12345");
  const InputFile file(folder / "a");
  EXPECT_EQ(error_of([&] { file.check_range(1, 2, 2); }), "(no error)");
  EXPECT_THAT(error_of([&] { file.check_range(2, 2, 2); }), HasSubstr("a file of 5 bytes"));
  EXPECT_THAT(error_of([&] { file.check_range(0, 1ULL << 59, 32); }), HasSubstr("a file of 5"));
  EXPECT_THAT(error_of([&] { file.check_range(~0ULL, 1); }), HasSubstr("a file of 5"));
}

TEST(Files, ANameInAFileStartsFromItsFolder) {
  EXPECT_EQ(path_named_in("a/b.json", "c\\d.png"), "a/c/d.png");
  EXPECT_EQ(path_named_in("b.json", "d.png"), "d.png");
  EXPECT_EQ(path_named_in("a/b.json", "/d.png"), "/d.png");
  EXPECT_THAT(error_of([] { path_named_in("b.json", "scheme://d.png"); }), HasSubstr("a URL"));
  EXPECT_THAT(error_of([] { path_named_in("b.json", ""); }), HasSubstr("empty"));
}

TEST(Files, WritingKeepsLinksAndPermissions) {
  const TemporaryFolder folder;
  fs::create_symlink("new/target", folder / "link");
  write_file(folder / "link", "first");
  fs::permissions(folder / "new/target", fs::perms(0662));
  write_file(folder / "link", "second");
  EXPECT_TRUE(fs::is_symlink(folder / "link"));
  EXPECT_EQ(contents_of(folder / "new/target"), "second");
  EXPECT_EQ(fs::status(folder / "new/target").permissions(), fs::perms(0662));

  fs::create_symlink("loop", folder / "loop");
  EXPECT_THAT(error_of([&] { write_file(folder / "loop", ""); }), HasSubstr("symbolic links"));
  EXPECT_THAT(error_of([&] { write_file(folder / "new", ""); }), HasSubstr("Is a directory"));
}

TEST(Files, PipesAndOpenDescriptorsAreWrittenInPlace) {
  const TemporaryFolder folder;
  ASSERT_EQ(::mkfifo((folder / "pipe").c_str(), 0600), 0);
  const int pipe = ::open((folder / "pipe").c_str(), O_RDONLY | O_NONBLOCK);
  write_file(folder / "pipe", "abc");
  std::string received(3, ' ');
  EXPECT_EQ(::read(pipe, received.data(), 3), 3);
  EXPECT_EQ(received, "abc");
  ::close(pipe);

  const int log = ::open((folder / "log").c_str(), O_WRONLY | O_CREAT, 0600);
  write_file("/dev/fd/" + std::to_string(log), "one ");
  write_file("/dev/fd/" + std::to_string(log), "two");
  ::close(log);
  EXPECT_EQ(contents_of(folder / "log"), "one two");
}

TEST(Files, AFailedWriteLeavesTheOldFileAndNothingElse) {
  const TemporaryFolder folder;
  write_file(folder / "a", "old");
  rlimit usual{};
  ::getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit tight{100, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  ::setrlimit(RLIMIT_FSIZE, &tight);
  const std::string error = error_of([&] { write_file(folder / "a", std::string(1000, 'x')); });
  ::setrlimit(RLIMIT_FSIZE, &usual);
  std::ignore = std::signal(SIGXFSZ, handler);

  EXPECT_THAT(error, HasSubstr("a: cannot write: File too large"));
  EXPECT_EQ(contents_of(folder / "a"), "old");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
}

}  // namespace touchstone::files_test
