#include "formats/texture_fields.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "core/files.hpp"
#include "core/mips.hpp"
#include "core/thread_pool.hpp"
#include "formats/frames/stored_arrays.hpp"
#include "formats/state_fields.hpp"
#include "touchstone/texture_io.hpp"

namespace touchstone {
namespace {

// The most levels that a texture of max_side has.
constexpr std::size_t most_levels = 15;

struct RawTexels {
  std::uint64_t offset;
  Size size;
  bool bgra;
  std::optional<Buffer<std::byte>> held{};  ///< The texels, if the document holds their file.
};

// One file to read: a whole texture, or one of its supplied levels.
struct Source {
  Field field;
  std::filesystem::path file;
  std::optional<Mips> mips;
  std::optional<RawTexels> raw{};
  bool is_level = false;
  TextureRef texture{};
};

Source read_source(const Field& field, std::optional<Mips> mips) {
  if (field.is_string()) return {field, field.file_path(), mips};
  Source source{field, field["file"].file_path(), mips};
  if (field.find("offset") || field.find("size") || field.find("format")) {
    RawTexels raw{0, read_size(field["size"]), field["format"].one_of({"rgba8", "bgra8"}) == 1};
    if (const auto offset = field.find("offset")) raw.offset = offset->integer<std::uint64_t>();
    raw.held = held_bytes(field["file"], raw.offset, raw.size.area() * sizeof(Rgba8));
    if (!raw.held) {
      field.blame([&] { InputFile(source.file).check_range(raw.offset, raw.size.area(), 4); });
    }
    source.raw = raw;
  }
  return source;
}

void add_sources(const Field& entry, std::vector<Source>& sources) {
  if (const auto levels = entry.find("levels")) {
    entry.check_keys({"levels"});
    for (const Field& level : levels->elements(1, most_levels)) {
      if (level.is_object()) level.check_keys({"file", "offset", "size", "format"});
      sources.emplace_back(read_source(level, Mips::none)).is_level = true;
    }
    return;
  }
  entry.check_keys({"file", "mips", "levels", "offset", "size", "format"});
  std::optional<Mips> mips;
  entry.read("mips", mips, read_mips);
  sources.push_back(read_source(entry, mips));
}

void take_texels(const Source& source, std::uint64_t bytes, Limits& left) {
  if (bytes > left.texel_bytes) {
    source.field.fail(fmt::format("the textures pass the limit `texel_bytes`, which is {}",
                                  source.field.limits().texel_bytes));
  }
  left.texel_bytes -= bytes;
}

// What is left of `limits` once the raw texels have been counted.
Limits after_raw_texels(std::span<const Source> sources, const Limits& limits) {
  Limits left = limits;
  for (const Source& source : sources) {
    if (!source.raw) continue;
    std::uint64_t bytes = source.raw->size.area() * sizeof(Rgba8);
    for (Size size = source.raw->size; source.mips != Mips::none && size.area() > 1;) {
      size = halved(size);
      bytes += size.area() * sizeof(Rgba8);
    }
    take_texels(source, bytes, left);
  }
  return left;
}

// Loads either the supplied levels or the whole textures.
void load_picture_files(std::span<Source> sources, bool levels, TextureOptions& options,
                        std::vector<std::string>& warnings) {
  const auto is_wanted = [levels](const Source& source) {
    return !source.raw && source.is_level == levels;
  };
  std::vector<TextureFiles> batch;
  for (const Source& source : sources) {
    if (is_wanted(source))
      batch.push_back({.color = PictureFile{source.file}, .mips = source.mips});
  }
  std::vector<TextureSet> loaded;
  try {
    const TextureOptions as_they_are{.limits = options.limits,
                                     .threads = options.threads,
                                     .on_picture_file = options.on_picture_file,
                                     .admit = options.admit};
    loaded = load_textures(batch, levels ? as_they_are : options);
  } catch (const Error& error) {
    // Its message starts with the file at fault.
    const std::string_view message = error.what();
    const auto culprit = std::ranges::find_if(sources, [message](const Source& source) {
      return message.starts_with(source.file.string() + ": ");
    });
    (culprit == sources.end() ? sources.front() : *culprit).field.fail(message);
  }
  auto next = loaded.begin();
  std::set<TextureRef> in_a_chain;
  for (Source& source : sources) {
    if (!is_wanted(source)) continue;
    warnings.insert(warnings.end(), next->warnings.begin(), next->warnings.end());
    source.texture = std::move((next++)->color);
    // A file is loaded once, but copied into each chain that has it as a level.
    if (!levels) continue;
    const std::uint64_t bytes = source.texture->texel_bytes();
    take_texels(source, bytes, options.limits);
    if (!in_a_chain.insert(source.texture).second)
      source.field.blame([&] { options.admit(bytes); });
  }
}

TextureRef load_raw(const Source& source, const RawTexels& raw) {
  Image image = Image::uninitialized(raw.size);
  const std::span bytes = std::as_writable_bytes(image.pixels());
  if (raw.held) {
    std::ranges::copy(*raw.held, bytes.begin());
  } else {
    InputFile(source.file).read(raw.offset, bytes);
  }
  if (raw.bgra) {
    for (Rgba8& texel : image.pixels()) std::swap(texel.r, texel.b);
  }
  return Texture::create(std::move(image), source.mips.value_or(Mips::box));
}

void load_raw_files(std::span<Source> sources, int threads) {
  if (std::ranges::none_of(sources, [](const Source& source) { return source.raw.has_value(); })) {
    return;
  }
  ThreadPool(threads).for_each(sources.size(), [sources](std::size_t index, int /*worker*/) {
    Source& source = sources[index];
    if (source.raw) source.field.blame([&] { source.texture = load_raw(source, *source.raw); });
  });
}

TextureRef join_levels(std::span<Source> sources) {
  std::vector<Image> levels;
  for (Source& source : sources) levels.push_back(std::exchange(source.texture, {})->levels()[0]);
  return Texture::from_levels(std::move(levels));
}

}  // namespace

std::optional<Mips> read_mips(const Field& field) {
  if (!field.is_boolean()) return field.choice<Mips>();
  return field.boolean() ? std::nullopt : std::optional(Mips::none);
}

std::vector<TextureRef> read_textures(std::span<const Field> entries, TextureOptions options,
                                      std::vector<std::string>& warnings) {
  if (entries.empty()) return {};
  std::vector<Source> sources;
  for (const Field& entry : entries) add_sources(entry, sources);
  options.limits = after_raw_texels(sources, entries.front().limits());
  bool admitted = true;
  options.admit = [&admitted, given = options.admit](std::uint64_t bytes) {
    if (given && !given(bytes)) admitted = false;
    return admitted;
  };
  entries.front().blame(
      [&] { options.admit(entries.front().limits().texel_bytes - options.limits.texel_bytes); });
  for (const bool levels : {true, false}) load_picture_files(sources, levels, options, warnings);

  std::vector<TextureRef> textures;
  if (!admitted) {
    while (textures.size() < entries.size()) {
      textures.push_back(Texture::create(Image({1, 1}, opaque_white)));
    }
    return textures;
  }
  load_raw_files(sources, options.threads);
  std::span<Source> rest = sources;
  for (const Field& entry : entries) {
    const std::optional<Field> levels = entry.find("levels");
    const std::span<Source> own = rest.first(levels ? levels->elements().size() : 1);
    textures.push_back(levels ? levels->blame([own] { return join_levels(own); }) : own[0].texture);
    rest = rest.subspan(own.size());
  }
  return textures;
}

}  // namespace touchstone
