// The program `touchstone_bench`: times frames against llvmpipe, or saves them as frame files.
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "contest.hpp"
#include "core/thread_pool.hpp"
#include "llvmpipe/context.hpp"
#include "support/programs/written.hpp"
#include "table.hpp"
#include "touchstone/frame_file.hpp"
#include "touchstone/input.hpp"
#include "workloads/workloads.hpp"

namespace touchstone::bench {
namespace {

struct Request {
  std::vector<std::string> cases{"standard"};
  std::vector<int> sides{1920, 1080};
  std::uint32_t seed = 1;
  int mixtures = 24;
  std::string folder{};
  Rules rules{.device = {.threads = available_cores()}};

  [[nodiscard]] Size size() const { return {sides[0], sides[1]}; }
};

struct Case {
  std::string name;
  std::function<Frame()> make;
  std::function<trial::Commands()> commands{};  // What the frame is made of, if it has programs.
};

Case generated(const Workload& workload, const Request& request) {
  return {workload.name, [workload, &request] {
            // Variants such as "layers+fog" share their geometry.
            const std::string family = workload.name.substr(0, workload.name.find('+'));
            Stage stage(request.size(), Random(request.seed, family));
            workload.draw(stage);
            return stage.frame.finish();
          }};
}

Case of_commands(std::string name, const std::function<trial::Commands()>& commands) {
  return {std::move(name), [commands] { return commands().frame(); }, commands};
}

Case loaded(const std::string& file, const Request& request) {
  return {std::filesystem::path(file).filename().string(), [file, &request] {
            if (file.ends_with(".frame.json")) return load_frame(file);
            return load_input(file, {.size = request.size()}).frame;
          }};
}

std::vector<Case> select_cases(const Request& request) {
  const std::vector<std::pair<std::string, std::vector<Workload>>> groups{
      {"standard", standard_workloads()},
      {"wide", wide_workloads()},
      {"states", state_workloads(Random(request.seed, "states"), request.mixtures)}};
  std::vector<Case> cases;
  for (const std::string& name : request.cases) {
    const std::size_t before = cases.size();
    for (const auto& [group, workloads] : groups) {
      for (const Workload& workload : workloads) {
        if (name == group || name == workload.name) cases.push_back(generated(workload, request));
      }
    }
    for (const trial::WrittenProgram& program : trial::written_programs()) {
      const std::string own_name = "program-" + std::string(program.name);
      if (name != "programs" && name != own_name) continue;
      cases.push_back(of_commands(own_name, [&] { return program.commands(request.size()); }));
    }
    if (name == "small-programs") {
      cases.push_back(of_commands(name, [&] { return small_program_draws(request.size()); }));
    }
    for (const int statements : {50, 500}) {
      if (name != fmt::format("{}-statements", statements)) continue;
      cases.push_back(of_commands(
          name, [&request, statements] { return long_program_draw(request.size(), statements); }));
    }
    if (cases.size() == before) cases.push_back(loaded(name, request));
  }
  return cases;
}

void save(const Request& request) {
  const std::filesystem::path folder = request.folder;
  std::filesystem::create_directories(folder);
  for (const Case& each : select_cases(request)) {
    const std::filesystem::path file = folder / (each.name + ".frame.json");
    save_frame(each.make(), file);
    fmt::print("{}\n", file.string());
  }
}

bool measure(const Request& request) {
  const Rules& rules = request.rules;
  fmt::print("{}x{}, seed {}, {} threads, {}, {}\n", request.size().width, request.size().height,
             request.seed, rules.device.threads, make_software_device(rules.device)->info().name,
             rules.with_peer ? Context({rules.device.threads}).description() : "no peer");
  Table table;
  for (const Case& each : select_cases(request)) {
    table.add(each.name,
              each.commands ? contest(each.commands(), rules) : contest(each.make(), rules));
  }
  return table.finish();
}

void add_options(CLI::App& app, Request& request) {
  Rules& rules = request.rules;
  app.option_defaults()->always_capture_default();
  app.add_option("cases", request.cases,
                 "standard, wide, states, programs, small-programs, one of their members, "
                 "50-statements, 500-statements, or a frame, scene or model file");
  app.add_option("--size", request.sides, "WxH; a frame file keeps its own")
      ->delimiter('x')
      ->expected(2)
      ->allow_extra_args(false);
  app.add_option("--seed", request.seed, "Of the generated frames");
  app.add_option("--mixtures", request.mixtures, "Random combinations among `states`");
  app.add_option("--threads", rules.device.threads, "For both rasterizers")
      ->check(CLI::PositiveNumber);
  app.add_option("--simd", rules.device.simd, "The software device's target");
  app.add_option("--rounds", rules.rounds, "Of three frames each")->check(CLI::PositiveNumber);
  app.add_flag("--cpu-time", rules.cpu_time, "Count CPU time, for a machine that is not idle");
  app.add_flag("!--no-peer", rules.with_peer, "Leave llvmpipe out, for a profiler");
  app.add_option("--save", request.folder, "Write the cases to this folder, and time nothing");
}

}  // namespace
}  // namespace touchstone::bench

int main(int argc, char** argv) try {
  using namespace touchstone::bench;
  CLI::App app("Times the software device and llvmpipe on the same frames, in turn.");
  Request request;
  add_options(app, request);
  CLI11_PARSE(app, argc, argv);
  if (request.folder.empty()) return measure(request) ? 0 : 1;
  save(request);
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "touchstone_bench: {}\n", error.what());
  return 2;
}
