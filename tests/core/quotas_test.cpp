// Control groups, laid out in a folder as each kind of container shows them.
#include "core/quotas.hpp"

#include <gtest/gtest.h>

#include "core/files.hpp"
#include "support/files.hpp"

namespace touchstone::quotas_test {

class ControlGroups : public testing::Test {
 protected:
  void process(std::string_view groups, std::string_view mounts) {
    write_file(root_ / "proc/self/cgroup", groups);
    write_file(root_ / "proc/self/mountinfo",
               "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n" + std::string(mounts));
  }
  void set(const std::string& file, std::string_view text) {
    write_file(root_ / ("sys/fs/cgroup/" + file), text);
  }
  [[nodiscard]] Quotas quotas() const { return read_quotas(root_.path()); }

  static constexpr std::string_view version_2 =
      "30 22 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw,nsdelegate\n";

 private:
  TemporaryFolder root_;
};

TEST_F(ControlGroups, AShareOfACoreRoundsUp) {
  process("0::/\n", version_2);
  for (const auto& [text, cores] :
       {std::pair{"200000 100000\n", 2}, {"250000 100000\n", 3}, {"1000 100000\n", 1}}) {
    set("cpu.max", text);
    EXPECT_EQ(quotas().cores, cores) << text;
  }
}

TEST_F(ControlGroups, TheTightestGroupAboveTheProcessCounts) {
  process("0::/pods/a:b/job\n", version_2);
  set("pods/cpu.max", "300000 100000\n");
  set("pods/a:b/cpu.max", "max 100000\n");
  set("pods/a:b/job/cpu.max", "400000 50000\n");
  set("pods/other/cpu.max", "100000 100000\n");
  set("pods/memory.max", "8000000000\n");
  set("pods/a:b/memory.max", "5000000000\n");
  set("pods/a:b/job/memory.max", "max\n");
  EXPECT_EQ(quotas().cores, 3);
  EXPECT_EQ(quotas().memory_bytes, 5'000'000'000);
}

TEST_F(ControlGroups, Version1MayMountTheContainersOwnGroup) {
  process("5:cpuset:/x\n4:memory:/docker/a\\x2db\n3:cpu,cpuacct:/docker/a\\x2db/job\n0::/\n",
          "31 22 0:27 /docker/a\\134x2db /sys/fs/cgroup/cpu\\040time ro - cgroup c rw,cpu,cpuacct\n"
          "32 22 0:28 /docker/a\\134x2db /sys/fs/cgroup/memory ro - cgroup c rw,memory\n");
  set("cpu time/cpu.cfs_quota_us", "-1\n");
  set("cpu time/cpu.cfs_period_us", "100000\n");
  set("memory/memory.limit_in_bytes", "9223372036854771712\n");
  EXPECT_EQ(quotas().cores, std::nullopt);
  EXPECT_EQ(quotas().memory_bytes, std::nullopt);

  set("cpu time/job/cpu.cfs_quota_us", "150000\n");
  set("cpu time/job/cpu.cfs_period_us", "100000\n");
  set("memory/memory.limit_in_bytes", "536870912\n");
  EXPECT_EQ(quotas().cores, 2);
  EXPECT_EQ(quotas().memory_bytes, 1 << 29);
}

TEST_F(ControlGroups, WhatIsMissingDamagedOrAnothersSetsNoQuota) {
  EXPECT_EQ(quotas().cores, std::nullopt);
  process("0::/\n", version_2);
  for (const char* text : {"", "max 100000", "0 0", "100000 0", "100000", "two cores"}) {
    set("cpu.max", text);
    EXPECT_EQ(quotas().cores, std::nullopt) << text;
  }
  set("cpu.max", "100000 100000");
  process("0::/mine\n", "30 22 0:26 /theirs /sys/fs/cgroup rw - cgroup2 cgroup2 rw\n");
  EXPECT_EQ(quotas().cores, std::nullopt);
}

}  // namespace touchstone::quotas_test
