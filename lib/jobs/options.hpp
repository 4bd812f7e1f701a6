// The options that several commands share, and the Python package with them.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <span>

#include "jobs/arguments.hpp"
#include "touchstone/input.hpp"
#include "touchstone/software_device.hpp"
#include "touchstone/verify.hpp"

namespace touchstone {

/// Hears of an input's warnings as soon as it is loaded.
using Warn = std::function<void(std::span<const std::string>)>;

struct DeviceArguments;

/// INPUT, and the options that shape a scene or model.
struct InputArguments {
  std::filesystem::path file{};
  InputOptions options{};
  /// A caller that holds the input in memory puts its own function here.
  std::function<Input(const std::filesystem::path&, const InputOptions&)> loader =
      [](const auto& name, const auto& given) { return load_input(name, given); };

  void declare(Arguments& arguments);
  /// Throws Error if `output` is the input. Loading will, if it is one of the input's pictures.
  void spare_from(const OutputFile& output);
  [[nodiscard]] Input load() const { return loader(file, options); }
  /// The same, with its look and shaders made into passes.
  [[nodiscard]] Input load_plain() const;
  /// The same as load(), for a picture to look at: it need not be judged, and may lack textures.
  [[nodiscard]] Input load_for(const DeviceArguments& device) const;
};

/// `opengl` is the machine's own driver, which replays traces and is no Device.
enum class DeviceChoice : std::uint8_t { software, vulkan, opengl };

constexpr Names<3> enum_names(DeviceChoice /*tag*/) { return {"software", "vulkan", "opengl"}; }

struct DeviceArguments {
  DeviceChoice kind = DeviceChoice::software;
  SoftwareOptions software{};
  std::string gpu{};
  bool required = false;

  void declare(Arguments& arguments);
  /// Throws Error if a GPU is named but would not be used.
  void check() const;
  [[nodiscard]] std::unique_ptr<Device> make() const;
};

/// How bounds judge a GPU's picture.
struct BoundsArguments {
  std::filesystem::path profile{};
  std::optional<int> subpixel_bits{};
  std::optional<double> max_unproven{};

  void declare(Arguments& arguments);
  /// All but --max-unproven.
  void declare_profile(Arguments& arguments);
  [[nodiscard]] bool given() const { return !profile.empty() || subpixel_bits || max_unproven; }
  /// `options`, changed by those that were given.
  [[nodiscard]] VerifyOptions over(VerifyOptions options) const;
};

/// --up and --orthographic.
void declare_view_style(Arguments& arguments, View& view);
void declare_threads(Arguments& arguments, int& threads);
/// --threads and --simd.
void declare_software(Arguments& arguments, SoftwareOptions& software);
/// --threshold and --max-pixels.
void declare_tolerance(Arguments& arguments, Tolerance& tolerance);
void declare_folders(Arguments& arguments, GoldenFolders& folders);

}  // namespace touchstone
