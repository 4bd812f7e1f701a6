#include "harness/results/record.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/file_identity.hpp"
#include "core/files.hpp"
#include "core/opaque.hpp"
#include "core/platform/file_system.hpp"
#include "core/platform/text.hpp"
#include "core/thread_pool.hpp"
#include "formats/content_hash.hpp"
#include "formats/state_fields.hpp"
#include "harness/progress.hpp"
#include "harness/suite/folder_scan.hpp"
#include "harness/verify/wording.hpp"
#include "touchstone/image_io.hpp"
#include "touchstone/report.hpp"

namespace touchstone {
namespace {

namespace fs = std::filesystem;

constexpr int record_version = 1;
constexpr std::string_view record_suffix = ".result.json";

void check_relative(std::string_view what, const std::string& text) {
  const fs::path path(text);
  const bool strays = std::ranges::any_of(
      path, [](const fs::path& part) { return part.empty() || part == "." || part == ".."; });
  if (text.empty() || path.has_root_path() || strays || text.find('\0') != std::string::npos ||
      path.lexically_normal().generic_string() != text) {
    throw Error(fmt::format(
        R"(expected {} to be a relative path with single slashes and no "." or "..", found "{}")",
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
  object.add("golden_folder", describe_path(record.golden_case.folders.golden));
  object.add("made_from", describe_provenance(record.provenance));
  if (!record.failed()) {
    object.add("golden_hash", record.golden_hash).add("actual_hash", record.actual_hash);
  }
  if (record.shot_state) object.add("shot_state", *record.shot_state);
  if (record.actual_pixels > 0) object.add("actual_pixels", record.actual_pixels);
  if (judgment.difference) object.add("difference", Json::raw(to_json(*judgment.difference)));
  if (judgment.verdict) object.add("unproven", judgment.verdict->unproven);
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
                   {read_path(root["golden_folder"]), file.parent_path()}};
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

// A run's relative paths start from its own working folder, which may not be this one.
void read_place(const Field& made_from, Record& record) {
  Provenance& run = record.provenance = read_provenance(made_from);
  record.in_place = file_identity(record.golden_case.folders.out) == run.out;
  if (!record.in_place || run.working_folder == fs::current_path()) return;
  for (fs::path* folder : {&record.golden_case.folders.golden, &run.scenes, &run.shots}) {
    if (!folder->empty()) *folder = (run.working_folder / *folder).lexically_normal();
  }
}

std::vector<int> read_pixel(const Field& list) {
  return read_list(list, [](const Field& axis) { return axis.integer(0); });
}

std::string full_message(const Record& record) {
  std::string message = record.summary;
  if (!record.failed() || record.actual_hash.empty()) return message;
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
  const auto& [name, device, folders, gpu, program] = golden_case;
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
  Image alpha = image;
  for (Rgba8& pixel : alpha.pixels()) pixel = {pixel.a, pixel.a, pixel.a, 255};
  return {base64(encode_png(made_opaque(image))), base64(encode_png(alpha))};
}

Json describe_record(const Record& record) {
  Json object = Json::object({{"name", record.golden_case.name},
                              {"device", record.golden_case.device},
                              {"suite", record.suite},
                              {"status", record.status},
                              {"seconds", record.seconds}});
  if (!record.summary.empty()) object.add("summary", record.summary);
  if (!record.warnings.empty()) object.add("warnings", record.warnings);
  if (!record.golden_case.gpu.empty()) object.add("gpu", record.golden_case.gpu);
  if (record.ignored > 0) object.add("ignored", record.ignored);
  if (!record.failed()) return object;
  if (record.supersample > 1) {
    object.add("supersample", record.supersample).add("sample", record.sample);
  }
  return object.add("refusal", record.refusal)
      .add("golden_hash", record.golden_hash)
      .add("actual_hash", record.actual_hash)
      .add("worst", record.worst)
      .add("history", record.history)
      .add("blame", describe_blame(record.blame));
}

Provenance begin_run(const fs::path& out) {
  remove_report(out);
  std::error_code unwritable;  // Writing a result will say why.
  fs::create_directories(out, unwritable);
  return {fs::current_path(), file_identity(fs::current_path() / out)};
}

CaseResult save_judgment(Judgment judgment) {
  Record& record = judgment.record;
  const CaseFiles files(record.golden_case);
  const GoldenFolders& folders = record.golden_case.folders;
  if (record.provenance.scenes.empty()) {  // It is a run by itself.
    record.suite = suite_name(folders.golden);
    record.provenance = begin_run(folders.out);
    if (!judgment.actual.empty()) {
      record.provenance.program = program_states(record.golden_case.program);
    }
  }
  if (judgment.difference) record.ignored = judgment.difference->ignored;
  record.actual_pixels = judgment.actual.size().area();
  record.actual_hash = replace_picture(files.actual, judgment.actual);
  replace_picture(files.diff, judgment.diff);
  CaseResult result = to_result(record);
  result.difference = judgment.difference;
  if (judgment.verdict) result.unproven = judgment.verdict->unproven;

  // Replacing a file can cost many times what a small scene does. With its time in hundredths,
  // such a scene's result is the same from run to run, and need not be written again.
  record.seconds = std::floor(record.seconds * 100) / 100;
  const std::string text = result_text(judgment);
  if (!holds(files.result, text) || !platform::touch(files.result)) write_file(files.result, text);
  return result;
}

CaseResult record_error(const GoldenCase& golden_case, const std::string& cause) {
  return save_judgment(
      {{.golden_case = golden_case, .status = CaseStatus::error, .summary = cause}});
}

Record load_record(const fs::path& file) {
  const JsonDocument document =
      JsonDocument::load(file, {.json_bytes = std::numeric_limits<std::uint32_t>::max()});
  const Field root = document.root();
  read_version(root, "version", record_version);
  Record record{locate(file, root), root["status"].choice<CaseStatus>(), root["seconds"].number()};
  root.read("summary", record.summary, &Field::text);
  root.read("warnings", record.warnings, read_texts);
  const auto read_count = [](const Field& count) { return count.integer<std::uint64_t>(); };
  root.read("gpu", record.golden_case.gpu, &Field::text);
  root.read("ignored", record.ignored, read_count);
  root.read("golden_hash", record.golden_hash, &Field::text);
  root.read("actual_hash", record.actual_hash, &Field::text);
  if (const auto state = root.find("shot_state")) record.shot_state = state->text();
  root.read("actual_pixels", record.actual_pixels, read_count);
  root.read("suite", record.suite, &Field::text);
  if (record.suite.empty()) record.suite = suite_name(record.golden_case.folders.golden);
  if (const auto made_from = root.find("made_from")) read_place(*made_from, record);
  if (record.in_place) record.written = platform::time_written(file);
  if (!record.failed()) return record;

  record.refusal = root["refusal"].text();
  record.history = root["history"].text();
  record.worst = read_pixel(root["worst"]);
  root.read("sample", record.sample, read_pixel);
  root.read("supersample", record.supersample, [](const Field& side) { return side.integer(1); });
  for (const Field& draw : root["blame"].elements()) {
    record.blame.push_back({draw["draw"].integer<std::size_t>(), std::string(draw["name"].text()),
                            draw["pixels"].integer<std::uint64_t>()});
    draw.read("kind", record.blame.back().kind, &Field::choice<CommandKind>);
    draw.read("pass", record.blame.back().pass, [](const Field& pass) {
      return EarlierPass{pass["index"].integer<std::size_t>(), std::string(pass["name"].text())};
    });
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

std::vector<Record> load_outlines(std::span<const fs::path> files,
                                  const ResultsObserver& observer) {
  std::vector<Record> records(files.size());
  Progress progress(observer, files.size());
  ThreadPool().for_each(files.size(), [&](std::size_t index, int /*worker*/) {
    records[index] = load_record(files[index]);
    for (auto& [role, planes] : records[index].pictures) planes = Planes();
    progress.step();
  });
  return records;
}

std::string find_change(const Record& record, const fs::path& scenes, FileStates& states) {
  const Provenance& run = record.provenance;
  std::vector<std::pair<fs::path, std::string>> files;
  for (const auto& [name, then] : run.files) files.emplace_back(scenes / name, then);
  // Results that were moved, or outlive their build, have no shots or program to compare with.
  if (std::error_code ignored;
      record.in_place && record.shot_state && fs::is_directory(run.shots, ignored)) {
    files.emplace_back(find_png(run.shots, record.golden_case.name), *record.shot_state);
  }
  for (const auto& [file, then] : files) {
    const std::string now = states.of(file);
    if (now == then) continue;
    const char* change = now.empty() ? "gone" : then.empty() ? "appeared" : "changed";
    return fmt::format("{} has {} since the run", file.string(), change);
  }
  if (!record.in_place) return "";
  for (const auto& [file, then] : run.program) {
    const std::string now = states.of(file);
    if (!now.empty() && now != then) return file + " has changed since the run";
  }
  return "";
}

std::string suite_name(const fs::path& folder) {
  const fs::path whole = (fs::current_path() / folder / "").lexically_normal().parent_path();
  const fs::path from_here = whole.lexically_relative(fs::current_path());
  // It is empty for a folder on another drive.
  const bool is_inside = !from_here.empty() && from_here != "." && *from_here.begin() != "..";
  return (is_inside ? from_here : whole.filename()).generic_string();
}

std::string approve_command(const GoldenCase& golden_case) {
  const auto& [name, device, folders, gpu, program] = golden_case;
  const GoldenFolders usual;
  using platform::shell_word;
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
          .seconds = record.seconds,
          .suite = record.suite,
          .gpu = record.golden_case.gpu,
          .ignored = record.ignored};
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
                       {"seconds", result.seconds},
                       {"suite", result.suite},
                       {"gpu", result.gpu.empty() ? Json() : result.gpu},
                       {"ignored", result.ignored}})
      .text();
}

}  // namespace touchstone
