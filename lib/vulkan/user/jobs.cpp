#include "vulkan/user/jobs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <mutex>

#include "vulkan/user/interface_checks.hpp"

namespace touchstone {
namespace vulkan {
namespace {

using Parts = std::vector<ShaderSource>;

struct EmbeddedFile {
  std::string_view name;
  std::string_view text;
};

// The build lists the files of shaders/.
constexpr auto embedded_files = std::to_array<EmbeddedFile>({
#include "embedded_shaders.inc"
});

constexpr std::string_view color_file = "color.glsl";
constexpr std::string_view function_marker = "// user_functions";

ShaderSource embedded(std::string_view name) {
  return {std::string(name),
          std::string(std::ranges::find(embedded_files, name, &EmbeddedFile::name)->text)};
}

std::string without_spaces(std::string_view line) {
  std::string text(line);
  std::erase_if(text, [](char c) { return c == ' ' || c == '\t' || c == '\r'; });
  return text;
}

// Puts `inserted` in place of each line that starts with `marker`, spaces aside. What follows keeps
// its line numbers.
Parts spliced(const Parts& parts, std::string_view marker, const Parts& inserted) {
  const std::string wanted = without_spaces(marker);
  Parts result;
  for (const ShaderSource& part : parts) {
    result.push_back({part.name, "", part.first_line});
    std::string_view rest = part.text;
    for (int number = part.first_line; !rest.empty(); ++number) {
      const std::string_view line = rest.substr(0, std::min(rest.find('\n'), rest.size() - 1) + 1);
      rest.remove_prefix(line.size());
      if (without_spaces(line).starts_with(wanted)) {
        result.insert(result.end(), inserted.begin(), inserted.end());
        result.push_back({part.name, "", number + 1});
      } else {
        result.back().text += line;
      }
    }
  }
  return result;
}

Parts with_included(const Parts& parts, std::string_view name, const ShaderSource& source) {
  return spliced(parts, fmt::format("#include \"{}\"", name), {source});
}

// With every file that it includes but the color helpers.
Parts built_in_parts(BuiltInShader shader) {
  constexpr std::array names{"scene.glsl", "screen.glsl", "shadow.glsl"};
  Parts parts{embedded(names.at(static_cast<std::size_t>(shader)))};
  for (const EmbeddedFile& file : embedded_files) {
    if (file.name != color_file) parts = with_included(parts, file.name, embedded(file.name));
  }
  return parts;
}

std::vector<ShaderText> both_stages(const Parts& parts, const ShaderSource& color_helpers) {
  const Parts whole = with_included(parts, color_file, color_helpers);
  return {{ShaderStage::vertex, "#define VERTEX 1\n", whole},
          {ShaderStage::fragment, "#define FRAGMENT 1\n", whole}};
}

const std::vector<ShaderText>& built_in_stages(BuiltInShader shader) {
  static const auto all = [] {
    std::array<std::vector<ShaderText>, 3> stages;
    for (std::size_t i = 0; i < stages.size(); ++i) {
      stages[i] = both_stages(built_in_parts(static_cast<BuiltInShader>(i)), embedded(color_file));
    }
    return stages;
  }();
  return all.at(static_cast<std::size_t>(shader));
}

std::span<const compiler::Reflection> built_in_reflections(BuiltInShader shader) {
  static std::mutex mutex;
  static std::map<BuiltInShader, std::array<compiler::Reflection, 2>> known;
  const std::scoped_lock lock(mutex);
  if (!known.contains(shader)) {
    const std::vector<ShaderText>& stages = built_in_stages(shader);
    known.emplace(
        shader, std::array{compiler::reflection_of(stages[0]), compiler::reflection_of(stages[1])});
  }
  return known.at(shader);
}

// A check against a built-in shader holds only for that very text.
std::string kind_checked_against(std::string_view kind, BuiltInShader shader) {
  const CacheKey key = compiler::ShaderJob{{}, "", built_in_stages(shader)}.key();
  return fmt::format("{} {:x}{:x}", kind, key[0], key[1]);
}

}  // namespace

compiler::ShaderJob effect_job(const ShaderSource& effect) {
  return {{effect.name},
          "effect",
          {{.parts = {effect}}},
          [](std::span<const compiler::Reflection> stages) { check_effect(stages[0]); }};
}

compiler::ShaderJob replacement_job(const ShaderReplacement& replacement,
                                    const std::optional<ShaderSource>& color_helpers) {
  const BuiltInShader shader = replacement.replaces;
  if (replacement.source.text.size() > max_shader_bytes) {  // Splicing could hide that.
    throw Error(
        fmt::format("{}: expected at most {} bytes", replacement.source.name, max_shader_bytes));
  }
  return {{replacement.source.name},
          kind_checked_against("replacement", shader),
          both_stages({replacement.source}, color_helpers.value_or(embedded(color_file))),
          [shader](std::span<const compiler::Reflection> stages) {
            check_replacement(stages, built_in_reflections(shader));
          }};
}

ShaderText built_in_scene_fragment() {
  ShaderText text = built_in_stages(BuiltInShader::scene)[1];
  text.preamble += "#define SPECIALIZED 1\n";
  return text;
}

compiler::ShaderJob variant_job(ShaderText host, const ShaderSource* lighting,
                                const ShaderSource* surface) {
  Parts functions;
  std::vector<std::string> files;
  const auto add = [&](const ShaderSource* function, std::string_view macro) {
    if (function == nullptr) return;
    functions.push_back(*function);
    host.preamble += fmt::format("#define {} 1\n", macro);
    files.push_back(function->name);
  };
  add(lighting, "USER_LIGHTING");
  add(surface, "USER_SURFACE");

  const std::size_t parts_before = host.parts.size();
  host.parts = spliced(host.parts, function_marker, functions);
  if (host.parts.size() == parts_before) {
    throw Error(fmt::format("{}: expected a line `{}`, at which to put {}", host.parts.front().name,
                            function_marker, functions.back().name));
  }
  return {files,
          kind_checked_against("variant", BuiltInShader::scene),
          {host},
          [](std::span<const compiler::Reflection> stages) {
            check_resources(stages[0], built_in_reflections(BuiltInShader::scene)[1]);
          }};
}

}  // namespace vulkan

}  // namespace touchstone
