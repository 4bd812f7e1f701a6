// Files, threads and memory, where Windows has rules of its own.
#include <gtest/gtest.h>

#include <atomic>
#include <future>
#include <string>
#include <thread>
#include <vector>

#include "core/file_identity.hpp"
#include "core/files.hpp"
#include "core/platform/process.hpp"
#include "core/platform/windows/win32.hpp"
#include "core/thread_pool.hpp"

// These have members that are called near, far and small, which windows.h defines away.
#include "touchstone/camera.hpp"
#include "touchstone/enhancements.hpp"
#include "touchstone/error.hpp"
#include "touchstone/image_io.hpp"

namespace touchstone {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<fs::path>;

std::string text_of(const fs::path& file) { return std::string(as_text(read_file(file).span())); }

template <typename Action>
std::string error_of(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

class Files : public testing::Test {
 protected:
  Files() { write_file(file, "old"); }
  ~Files() override { fs::remove_all(folder); }

  [[nodiscard]] Names names() const { return {fs::directory_iterator(folder), {}}; }

  const fs::path folder =
      fs::temp_directory_path() / (L"Жук 𠮷" + std::to_wstring(platform::process_id()));
  const fs::path file = folder / L"Été.txt";
};

TEST(Paths, NarrowStringsAreUtf8) {
  EXPECT_EQ(fs::path("Жук 𠮷").native(), L"Жук 𠮷");
  EXPECT_EQ(fs::path(L"Жук 𠮷").string(), "Жук 𠮷");
  EXPECT_EQ(fs::path("caf\xE9.png").native(), L"caf\uFFFD.png");
}

TEST_F(Files, AReaderKeepsTheOldFileWhileItIsReplaced) {
  {
    const InputFile reader(file);
    write_file(file, "newer");
    std::string old(reader.size(), ' ');
    reader.read(0, std::as_writable_bytes(std::span(old)));
    EXPECT_EQ(old, "old");
    EXPECT_EQ(text_of(file), "newer");
  }
  EXPECT_EQ(names(), Names{file});
}

HANDLE lock(const fs::path& file) {
  return CreateFileW(file.c_str(), GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_WRITE, nullptr,
                     OPEN_EXISTING, 0, nullptr);
}

TEST_F(Files, ALockedFileIsLeftWholeAndTheCauseIsNamed) {
  HANDLE viewer = lock(file);
  EXPECT_EQ(error_of([&] { write_file(file, "new"); }),
            file.string() + ": cannot write: another program has it open");
  CloseHandle(viewer);
  EXPECT_EQ(text_of(file), "old");
  EXPECT_EQ(names(), Names{file});
}

TEST_F(Files, ABriefLockIsWaitedFor) {
  HANDLE scanner = lock(file);
  auto writing = std::async(std::launch::async, [&] { write_file(file, "new"); });
  while (names().size() < 2) Sleep(1);
  CloseHandle(scanner);
  writing.get();
  EXPECT_EQ(text_of(file), "new");
}

TEST_F(Files, ANameInAnotherCaseIsTheSameFile) {
  const fs::path other = folder / L"éTÉ.TXT";
  write_file(other, "new");
  EXPECT_EQ(text_of(file), "new");
  EXPECT_EQ(names(), Names{file});
  EXPECT_EQ(file_identity(other), file_identity(file));
}

TEST_F(Files, RivalWritersLeaveOneWholeFile) {
  constexpr std::size_t size = 100'000;
  const auto rewrite = [&](char letter) {
    for (int i = 0; i < 20; ++i) write_file(file, std::string(size, letter));
  };
  auto rival = std::async(std::launch::async, rewrite, 'a');
  rewrite('b');
  rival.get();
  const std::string text = text_of(file);
  EXPECT_EQ(text, std::string(size, text.at(0)));
  EXPECT_EQ(names(), Names{file});
}

TEST_F(Files, AReadOnlyFileIsKept) {
  SetFileAttributesW(file.c_str(), FILE_ATTRIBUTE_READONLY);
  EXPECT_EQ(error_of([&] { write_file(file, "new"); }),
            file.string() + ": cannot write: Permission denied");
  SetFileAttributesW(file.c_str(), FILE_ATTRIBUTE_NORMAL);
  EXPECT_EQ(text_of(file), "old");
}

TEST_F(Files, BytesAreNotTranslated) {
  const std::string bytes("a\n\r\n\x1A\0b", 7);
  write_file(folder / "new/folders/file", bytes);
  EXPECT_EQ(text_of(folder / "new/folders/file"), bytes);
}

TEST_F(Files, FoldersAndDevicesAreNotFiles) {
  EXPECT_TRUE(error_of([&] { read_file(folder); }).ends_with("found a folder"));
  EXPECT_TRUE(error_of([&] { write_file(folder, ""); }).ends_with("Is a directory"));
  EXPECT_TRUE(error_of([] { read_file("NUL"); }).ends_with("found a device, pipe or socket"));
  EXPECT_EQ(error_of([] { write_file("NUL", "nothing"); }), "");
}

TEST_F(Files, AnInputCannotNameAnotherMachine) {
  EXPECT_EQ(path_named_in("C:/a/b.obj", R"(\\host\share\c.png)").generic_string(),
            "C:/host/share/c.png");
}

TEST_F(Files, TimesTellWritesWithinASecondApart) {
  for (int i = 0; i < 3; ++i) {
    const fs::file_time_type before = platform::time_written(file);
    Sleep(40);
    ASSERT_TRUE(platform::touch(file));
    EXPECT_GT(platform::time_written(file), before);
  }
}

// Helpers go to sleep at about the time that they are told to stop.
TEST(Threads, NoWakeUpIsLost) {
  for (int turn = 0; turn < 300; ++turn) {
    ThreadPool pool(3);
    std::atomic<int> done = 0;
    pool.for_each(3, [&](std::size_t /*index*/, int /*worker*/) { ++done; });
    for (int polls = 0; polls < 250 + turn; ++polls) std::this_thread::yield();
    ASSERT_EQ(done, 3);
  }
}

TEST(LargeMemory, BlocksAreAlignedAndUsedAgain) {
  constexpr std::size_t size = 3 * platform::huge_page;
  const auto address = reinterpret_cast<std::uintptr_t>(make_large_array<char>(size).get());
  EXPECT_EQ(address % platform::cache_line, 0U);
  const LargeArray<char> again = make_large_array<char>(size);
  EXPECT_EQ(reinterpret_cast<std::uintptr_t>(again.get()), address);
  EXPECT_EQ(platform::block_size(again.get()), size);
}

}  // namespace
}  // namespace touchstone
