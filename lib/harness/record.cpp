#include "harness/record.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/files.hpp"
#include "formats/content_hash.hpp"
#include "formats/state_fields.hpp"
#include "harness/folder_scan.hpp"
#include "harness/verify/wording.hpp"
#include "touchstone/image_io.hpp"

namespace touchstone {
namespace {

namespace fs = std::filesystem;

constexpr int record_version = 1;
constexpr std::string_view record_suffix = ".result.json";

void check_relative(std::string_view what, const std::string& text) {
  const fs::path path(text);
  const bool strays = std::ranges::any_of(
      path, [](const fs::path& part) { return part.empty() || part == "." || part == ".."; });
  if (text.empty() || path.is_absolute() || strays || text.find('\0') != std::string::npos) {
    throw Error(fmt::format(R"(expected {} to be a relative path without "." or "..", found "{}")",
                            what, text));
  }
}

std::string base64(std::span<const std::uint8_t> bytes) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text((bytes.size() + 2) / 3 * 4, '=');
  for (std::size_t in = 0, out = 0; in < bytes.size(); in += 3, out += 4) {
    const std::size_t count = std::min<std::size_t>(3, bytes.size() - in);
    std::uint32_t group = 0;
    for (std::size_t i = 0; i < count; ++i) group |= bytes[in + i] << (16 - 8 * i);
    for (std::size_t i = 0; i <= count; ++i) text[out + i] = digits[group >> (18 - 6 * i) & 63];
  }
  return text;
}

std::string shell_word(const std::string& text) {
  constexpr std::string_view plain =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-+./";
  if (!text.empty() && text.find_first_not_of(plain) == std::string::npos) return text;
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? R"('\'')" : std::string(1, letter);
  return word + '\'';
}

// Writes `image`, or for an empty one removes the file. Returns the hash of what is there.
std::string replace_picture(const fs::path& file, const Image& image) {
  if (image.empty()) {
    std::error_code ignored;
    fs::remove(file, ignored);
    return "";
  }
  const std::vector<std::uint8_t> bytes = encode_png(image);
  write_file(file, bytes);
  return content_hash(bytes);
}

bool holds(const fs::path& file, std::string_view text) {
  std::error_code ignored;
  return fs::file_size(file, ignored) == text.size() && as_text(read_file(file).span()) == text;
}

std::string result_text(const Judgment& judgment) {
  const Record& record = judgment.record;
  Json object = describe_record(record);
  object.add("version", record_version);
  object.add("golden_folder", record.golden_case.folders.golden.string());
  if (judgment.difference) object.add("difference", Json::raw(to_json(*judgment.difference)));
  if (judgment.unproven) object.add("unproven", judgment.unproven);
  Json pictures = Json::object();
  for (const auto& [role, planes] : record.pictures) pictures.add(role, planes);
  return object.add("pictures", pictures).text() + '\n';
}

std::vector<std::string> read_texts(const Field& list) {
  std::vector<std::string> texts;
  for (const Field& text : list.elements()) texts.emplace_back(text.text());
  return texts;
}

// The name comes from the file's path, which holds any bytes, and the record says only how many
// folders deep it goes. Above those is the device's folder, and above that the folder of results.
GoldenCase locate(const fs::path& file, const Field& root) {
  const auto folders = std::ranges::count(root["name"].text(), '/') +
                       std::ranges::count(root["device"].text(), '/') + 1;
  GoldenCase found{without_suffix(file.filename().string(), record_suffix).value_or(""),
                   std::string(root["device"].text()),
                   {root["golden_folder"].text(), file.parent_path()}};
  fs::path& out = found.folders.out;
  std::string tail = found.name;
  for (int i = 0; i < folders; ++i, out = out.parent_path()) {
    tail.insert(0, out.filename().string() + '/');
  }
  found.name = tail.substr(std::min(tail.size(), found.device.size() + 1));
  if (!tail.starts_with(found.device + '/') || valid_utf8(found.name) != root["name"].text()) {
    root.fail(fmt::format("expected this result at {}/{}{} in the folder that was given",
                          found.device, root["name"].text(), record_suffix));
  }
  if (out.empty()) out = ".";
  return found;
}

std::string full_message(const Record& record) {
  std::string message = record.summary;
  if (record.actual_hash.empty()) return message;
  const CaseFiles files(record.golden_case);
  if (record.refusal.empty() && !record.golden_hash.empty()) {
    message += "\ngolden:  " + files.golden.string();
  }
  message += "\nactual:  " + files.actual.string();
  if (record.pictures.contains("expected")) message += "\ndiff:    " + files.diff.string();
  if (record.approvable()) message += "\napprove: " + approve_command(record.golden_case);
  return message;
}

}  // namespace

CaseFiles::CaseFiles(const GoldenCase& golden_case) {
  const auto& [name, device, folders] = golden_case;
  check_relative("a case's name", name);
  check_relative("a device's name", device);
  golden = find_png(folders.golden, name);
  const std::string stem = (folders.out / device / name).string();
  result = stem + std::string(record_suffix);
  actual = stem + ".actual.png";
  diff = stem + ".diff.png";
}

Planes to_planes(const Image& image) {
  if (std::ranges::all_of(image.pixels(), [](Rgba8 pixel) { return pixel.a == 255; })) {
    return {base64(encode_png(image))};
  }
  Image color = image;
  Image alpha = image;
  for (Rgba8& pixel : color.pixels()) pixel.a = 255;
  for (Rgba8& pixel : alpha.pixels()) pixel = {pixel.a, pixel.a, pixel.a, 255};
  return {base64(encode_png(color)), base64(encode_png(alpha))};
}

Json describe_record(const Record& record) {
  Json object = Json::object({{"name", record.golden_case.name},
                              {"device", record.golden_case.device},
                              {"status", record.status},
                              {"seconds", record.seconds}});
  if (!record.summary.empty()) object.add("summary", record.summary);
  if (!record.warnings.empty()) object.add("warnings", record.warnings);
  if (!record.failed()) return object;
  return object.add("refusal", record.refusal)
      .add("golden_hash", record.golden_hash)
      .add("actual_hash", record.actual_hash)
      .add("worst", record.worst)
      .add("history", record.history)
      .add("blame", describe_blame(record.blame));
}

CaseResult save_judgment(Judgment judgment) {
  Record& record = judgment.record;
  const CaseFiles files(record.golden_case);
  record.actual_hash = replace_picture(files.actual, judgment.actual);
  replace_picture(files.diff, judgment.diff);
  CaseResult result = to_result(record);
  result.difference = judgment.difference;
  result.unproven = judgment.unproven;

  // Replacing a file can cost many times what a small scene does. With its time in hundredths,
  // such a scene's result is the same from run to run, and need not be written again.
  record.seconds = std::floor(record.seconds * 100) / 100;
  const std::string text = result_text(judgment);
  if (!holds(files.result, text)) write_file(files.result, text);
  return result;
}

Record load_record(const fs::path& file) {
  const JsonDocument document =
      JsonDocument::load(file, {.json_bytes = std::numeric_limits<std::uint32_t>::max()});
  const Field root = document.root();
  read_version(root, "version", record_version);
  Record record{locate(file, root), root["status"].choice<CaseStatus>(), root["seconds"].number()};
  root.read("summary", record.summary, &Field::text);
  root.read("warnings", record.warnings, read_texts);
  if (!record.failed()) return record;

  record.refusal = root["refusal"].text();
  record.golden_hash = root["golden_hash"].text();
  record.actual_hash = root["actual_hash"].text();
  record.history = root["history"].text();
  for (const Field& axis : root["worst"].elements()) record.worst.push_back(axis.integer(0));
  for (const Field& draw : root["blame"].elements()) {
    record.blame.push_back({draw["draw"].integer<std::size_t>(), std::string(draw["name"].text()),
                            draw["pixels"].integer<std::uint64_t>()});
  }
  for (const Member& picture : root["pictures"].members()) {
    record.pictures.emplace(picture.key, read_texts(picture.value));
  }
  return record;
}

std::vector<fs::path> find_records(const fs::path& folder) {
  std::vector<fs::path> files;
  for (const std::string& name : list_files(folder)) {
    if (without_suffix(name, record_suffix)) files.push_back(folder / name);
  }
  return files;
}

std::string approve_command(const GoldenCase& golden_case) {
  const auto& [name, device, folders] = golden_case;
  const GoldenFolders usual;
  std::string command = "touchstone approve";
  if (folders.golden != usual.golden) command += " --golden " + shell_word(folders.golden.string());
  if (folders.out != usual.out) command += " --out " + shell_word(folders.out.string());
  return command + (name.starts_with('-') ? " -- " : " ") + shell_word(name);
}

CaseResult to_result(const Record& record) {
  return {.name = record.golden_case.name,
          .device = record.golden_case.device,
          .status = record.status,
          .message = full_message(record),
          .warnings = record.warnings,
          .seconds = record.seconds};
}

std::string to_json(const CaseResult& result) {
  const Json difference = result.difference ? Json::raw(to_json(*result.difference)) : Json();
  return Json::object({{"name", result.name},
                       {"device", result.device},
                       {"status", result.status},
                       {"message", result.message},
                       {"warnings", result.warnings},
                       {"difference", difference},
                       {"unproven", result.unproven},
                       {"seconds", result.seconds}})
      .text();
}

}  // namespace touchstone
