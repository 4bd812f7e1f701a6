#include "image/textures/texture_plan.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/file_identity.hpp"
#include "core/files.hpp"
#include "core/mips.hpp"

namespace touchstone {
namespace {

std::size_t level_count(const PictureSource& source, std::optional<Mips> mips = std::nullopt) {
  const std::size_t full = full_level_count(source.size());
  if (mips) return *mips == Mips::none ? 1 : full;
  return source.chain_length().value_or(full);
}

// Why a map cannot be used, if it cannot. `picture` is given if the map has to fit it.
std::optional<std::string> misfit(const PictureSource& map, Role role, const PictureSource* picture,
                                  std::optional<Mips> mips) {
  if (map.block_format() && (map.block_format() == BlockFormat::bc5) != (role == Role::normal)) {
    return role == Role::normal ? "expected BC5 or uncompressed normals, found other blocks"
                                : "expected three channels, found BC5";
  }
  if (picture == nullptr) return std::nullopt;
  if (map.size() != picture->size()) {
    return fmt::format("expected the picture's {}x{}, found {}x{}", picture->size().width,
                       picture->size().height, map.size().width, map.size().height);
  }
  if (level_count(map) < level_count(*picture, mips)) {
    return fmt::format("expected the picture's {} levels, found {}", level_count(*picture, mips),
                       level_count(map));
  }
  return std::nullopt;
}

const PictureSource& first_source(const Recipe& recipe) {
  return *std::ranges::find_if(recipe.sources, [](ChannelSource channel) {
            return channel.source != nullptr;
          })->source;
}

std::uint64_t decoded_bytes(const Recipe& recipe, int size_limit) {
  Size size = recipe.size();
  while (std::max(size.width, size.height) > size_limit) size = halved(size);
  std::uint64_t texels = size.area();
  for (std::size_t i = level_count(first_source(recipe), recipe.mips); i > 1 && size.area() > 1;
       --i) {
    size = halved(size);
    texels += size.area();
  }
  return texels * sizeof(Rgba8);
}

}  // namespace

TexturePlan::TexturePlan(std::span<const TextureFiles> batch, const TextureOptions& options)
    : options_(options) {
  if (options.size_limit < 1) {
    throw Error(
        fmt::format("texture size limit: expected at least 1, found {}", options.size_limit));
  }
  for (const TextureFiles& files : batch) sets_.push_back(plan_set(files));
}

const PictureSource* TexturePlan::open(const std::optional<PictureFile>& file) {
  if (!file) return nullptr;
  const Buffer<std::uint8_t> given = file->bytes.value_or(Buffer<std::uint8_t>());
  const std::tuple identity{(file->bytes ? file->path : file_identity(file->path)).string(),
                            given.data(), given.size()};
  if (!sources_.contains(identity)) {
    if (!file->bytes && options_.on_picture_file) options_.on_picture_file(file->path);
    sources_.try_emplace(identity, file->path.string(), file->bytes ? given : read_file(file->path),
                         options_.limits);
  }
  const PictureSource& source = sources_.at(identity);
  source.check_portable();
  return &source;
}

SetPlan TexturePlan::plan_set(const TextureFiles& files) {
  SetPlan set;
  const PictureSource* picture = open(files.color);
  const auto open_map = [&](const std::optional<PictureFile>& file, Role role) {
    const PictureSource* map = open(file);
    if (map == nullptr) return map;
    const auto reason = misfit(*map, role, files.maps_must_fit ? picture : nullptr, files.mips);
    if (reason) set.warnings.push_back(fmt::format("{}: {}; it is left out", map->name(), *reason));
    return reason ? nullptr : map;
  };
  const auto plan = [&](const Recipe& recipe) {
    auto& index = set.recipes[static_cast<std::size_t>(recipe.role)];
    if (recipe.size().area() > 0) index = add(recipe);
    return index;
  };

  MaterialSources channels = packed_material(open_map(files.orm, Role::material));
  if (channels[0].source == nullptr) {
    channels = packed_material(open_map(files.metal_roughness, Role::material));
    channels[0] = {open_map(files.occlusion, Role::material)};
  }
  if (channels[1].source == nullptr) {
    channels[1] = {open_map(files.roughness, Role::material)};
    channels[2] = {open_map(files.metallic, Role::material)};
  }
  plan({.role = Role::color, .sources = {{{picture}}}, .mips = files.mips});
  const auto normals = plan({Role::normal, {{{open_map(files.normal, Role::normal)}}}});
  plan({.role = Role::material, .sources = channels, .normals = normals});
  plan({Role::emissive, {{{open_map(files.emissive, Role::emissive)}}}});
  return set;
}

std::size_t TexturePlan::add(const Recipe& recipe) {
  const MaterialSources& from = recipe.sources;
  std::vector<std::size_t>& alike =
      by_sources_[{from[0].source, from[1].source, from[2].source, recipe.normals}];
  for (const std::size_t index : alike) {
    if (recipes_[index] == recipe) return index;
  }
  texel_bytes_ += decoded_bytes(recipe, options_.size_limit);
  if (texel_bytes_ > options_.limits.texel_bytes) {
    throw Error(fmt::format(
        "{}: expected at most {} bytes of texels (the limit `texel_bytes`), found {} with this one",
        first_source(recipe).name(), options_.limits.texel_bytes, texel_bytes_));
  }
  alike.push_back(recipes_.size());
  recipes_.push_back(recipe);
  return alike.back();
}

}  // namespace touchstone
