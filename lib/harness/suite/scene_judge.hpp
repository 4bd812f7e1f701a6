// Loads, draws and judges one scene of a suite.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "harness/judge.hpp"
#include "touchstone/suite.hpp"

namespace touchstone {

/// What a case has to work with.
struct Allowance {
  Device& software;
  int threads = 1;
  std::optional<std::uint64_t> memory_bytes{};  ///< None if it runs alone.
};

/// Thrown, before the memory is taken, for a scene that does not fit its allowance. It is no
/// std::exception, so that no loader takes it for a fault of the file.
struct NeedsMemory {
  std::uint64_t bytes = 0;  ///< An estimate, above the allowance.
};

/// Threads may share it.
class SceneJudge {
 public:
  /// Makes the GPU device, if `options` has one.
  explicit SceneJudge(const SuiteOptions& options);

  /// A scene that cannot be loaded or drawn gives CaseStatus::error. Throws NeedsMemory.
  Judgment judge(const SceneFile& scene, const Allowance& allowance);

 private:
  /// What is kept of a trace. Any other scene has its draws.
  enum class Contents : bool { picture, draws };

  Input load(const SceneFile& scene, Contents contents, const Allowance& allowance,
             Provenance& provenance);
  Judgment judge_trace(const GoldenCase& golden_case, const SceneFile& scene,
                       const Allowance& allowance, Provenance& provenance);
  Judgment judge_input(const GoldenCase& golden_case, const std::filesystem::path& file,
                       const Input& input, const Allowance& allowance);
  Judgment judge_gpu(const GoldenCase& golden_case, const Input& input, const Image& reference,
                     int threads);
  [[nodiscard]] Judgment judge_shot(const GoldenCase& golden_case, const Input& input,
                                    const Image& reference, int threads,
                                    const Evidence& evidence) const;
  [[nodiscard]] VerifyOptions verify_options(const Input& input, int threads) const;
  Rendering draw_on_gpu(const Frame& frame);

  const SuiteOptions& options_;
  std::string suite_name_;
  Provenance run_;
  FileStates file_states_;
  std::unique_ptr<Device> gpu_;
  std::mutex gpu_mutex_;
  std::string gpu_name_;
  std::string gpu_absence_;
};

}  // namespace touchstone
