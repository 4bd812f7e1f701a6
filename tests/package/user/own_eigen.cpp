// usage: own_eigen SCENES GOLDEN
// Runs golden tests inside a program that has its own Eigen, compiled with its own flags.
#include <Eigen/Geometry>
#include <iostream>
#include <touchstone/report.hpp>
#include <touchstone/suite.hpp>
#include <touchstone/vulkan_device.hpp>

// Brings in copies of Eigen's functions, which the linker would prefer to the library's if they had
// the same names.
template <typename Real>
Eigen::Vector3<Real> use_eigen(const Eigen::Matrix3<Real>& turn, const Eigen::Vector3<Real>& axis) {
  const Eigen::Quaternion<Real> quaternion(turn * turn.transpose().inverse());
  return (quaternion.normalized().toRotationMatrix() * axis.normalized()).cross(axis);
}
template Eigen::Vector3f use_eigen(const Eigen::Matrix3f&, const Eigen::Vector3f&);
template Eigen::Vector3d use_eigen(const Eigen::Matrix3d&, const Eigen::Vector3d&);

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const touchstone::SuiteResult result =
      touchstone::run_suite({.selection = {.folder = argv[1]}, .folders = {.golden = argv[2]}});
  for (const touchstone::CaseResult& each : result.cases) {
    if (each.failed()) std::cout << each.name << ": " << each.message << '\n';
  }
  const touchstone::Tally tally = touchstone::tally(result.cases);
  std::cout << tally.passed << " passed, " << tally.failed << " failed; "
            << touchstone::vulkan_devices().size() << " GPUs\n";
  return tally.passed > 0 && tally.failed == 0 ? 0 : 1;
}
