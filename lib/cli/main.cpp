// The touchstone program.
#include <array>

#include "cli/command.hpp"
#include "cli/program.hpp"

int main(int count, char** words) {
  using namespace touchstone::cli;  // NOLINT(google-build-using-namespace)
  const std::array commands{
      make_render_command(),   //
      make_run_command(),      //
      make_test_command(),     //
      make_report_command(),   //
      make_approve_command(),  //
      make_diff_command(),     //
      make_verify_command(),   //
      make_explain_command(),  //
      make_capture_command(),  //
      make_bench_command(),    //
      make_devices_command(),  //
      make_shader_command(),   //
  };
  return static_cast<int>(run_program(commands, {words, words + count}));
}
