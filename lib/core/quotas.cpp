#include "core/quotas.hpp"

#include <algorithm>
#include <charconv>
#include <fstream>
#include <iterator>
#include <limits>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

namespace touchstone {
namespace {

namespace fs = std::filesystem;

// A line of /proc/self/cgroup: the group that the process is in, for some controllers.
struct Membership {
  std::string controllers;  // Such as "cpu,cpuacct"; empty for version 2.
  fs::path group;
};

// A line of /proc/self/mountinfo that shows a group, and those below it, as a folder.
struct Mount {
  std::string options;  // They include the controllers; empty for version 2.
  fs::path group;
  fs::path folder;
};

std::vector<Membership> read_memberships(const fs::path& file) {
  std::vector<Membership> memberships;
  std::ifstream stream(file);
  for (std::string number, controllers, group; std::getline(stream, number, ':') &&
                                               std::getline(stream, controllers, ':') &&
                                               std::getline(stream, group);) {
    memberships.push_back({controllers, group});
  }
  return memberships;
}

// The kernel writes a space or a backslash as a backslash and three octal digits.
fs::path unescaped(std::string path) {
  for (auto at = path.find('\\'); at < path.size(); at = path.find('\\', at + 1)) {
    const std::string digits = path.substr(at + 1, 3);
    unsigned char letter = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), letter, 8);
    path.replace(at, 4, 1, static_cast<char>(letter));
  }
  return path;
}

// A line is "ID PARENT DEVICE GROUP FOLDER ... - TYPE SOURCE OPTIONS".
std::vector<Mount> read_mounts(const fs::path& file) {
  std::vector<Mount> mounts;
  std::ifstream stream(file);
  for (std::string line; std::getline(stream, line);) {
    if (line.find(" - cgroup") == std::string::npos) continue;
    std::istringstream spaced(line);
    const std::vector<std::string> words(std::istream_iterator<std::string>(spaced), {});
    if (words.size() < 5) continue;
    const bool version_2 = line.find(" - cgroup2 ") != std::string::npos;
    mounts.push_back({version_2 ? "" : words.back(), unescaped(words[3]), unescaped(words[4])});
  }
  return mounts;
}

bool shows(const Mount& mount, const Membership& membership) {
  return ("," + mount.options + ",").find("," + membership.controllers + ",") != std::string::npos;
}

// The positive numbers that a file starts with. "No quota" is written "max" or "-1".
std::vector<std::uint64_t> numbers_in(const fs::path& file) {
  std::vector<std::uint64_t> numbers;
  std::ifstream stream(file);
  stream.imbue(std::locale::classic());
  for (std::int64_t number = 0; stream >> number && number > 0;) numbers.push_back(number);
  return numbers;
}

template <typename Number>
void tighten(std::optional<Number>& quota, std::uint64_t value) {
  const Number most = quota.value_or(std::numeric_limits<Number>::max());
  quota = static_cast<Number>(std::min<std::uint64_t>(value, most));
}

void add_group(const fs::path& folder, Quotas& quotas) {
  std::vector<std::uint64_t> time;  // The microseconds allowed in each period, then the period.
  for (const char* name : {"cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"}) {
    std::ranges::copy(numbers_in(folder / name), std::back_inserter(time));
  }
  if (time.size() == 2) tighten(quotas.cores, (time[0] + time[1] - 1) / time[1]);

  constexpr std::uint64_t unlimited = std::uint64_t{1} << 62;  // Version 1 has just under 2^63.
  for (const char* name : {"memory.max", "memory.limit_in_bytes"}) {
    for (const std::uint64_t bytes : numbers_in(folder / name)) {
      if (bytes < unlimited) tighten(quotas.memory_bytes, bytes);
    }
  }
}

bool has_quotas(const Membership& membership) {
  const std::string list = "," + membership.controllers + ",";
  return list == ",," || list.find(",cpu,") != std::string::npos ||
         list.find(",memory,") != std::string::npos;
}

}  // namespace

Quotas read_quotas(const fs::path& root) {
  Quotas quotas;
  const std::vector<Mount> mounts = read_mounts(root / "proc/self/mountinfo");
  for (const Membership& membership : read_memberships(root / "proc/self/cgroup")) {
    if (!has_quotas(membership)) continue;
    for (const Mount& mount : mounts) {
      const fs::path steps = membership.group.lexically_relative(mount.group);
      if (!shows(mount, membership) || steps.empty() || *steps.begin() == "..") continue;
      fs::path folder = root / mount.folder.relative_path();
      add_group(folder, quotas);
      for (const fs::path& step : steps) {
        if (step != ".") add_group(folder /= step, quotas);
      }
    }
  }
  return quotas;
}

}  // namespace touchstone
