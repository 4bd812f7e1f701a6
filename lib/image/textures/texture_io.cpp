// Carries out a TexturePlan: from the cache where it can, and otherwise on threads.
#include "touchstone/texture_io.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/file_watch.hpp"
#include "core/float_environment.hpp"
#include "core/thread_pool.hpp"
#include "image/blocks/blocks.hpp"
#include "image/textures/texture_cache.hpp"
#include "image/textures/texture_plan.hpp"
#include "touchstone/names.hpp"

namespace touchstone {
namespace {

namespace fs = std::filesystem;

Chain make_chain(const Recipe& recipe, const ChainOptions& options) {
  if (recipe.role == Role::material) return material_chain(recipe.sources, options);
  const PictureSource& source = *recipe.sources[0].source;
  if (recipe.role == Role::normal) return normal_chain(source, options);
  return color_chain(source, recipe.mips,
                     recipe.role == Role::emissive ? Mips::linear_light : Mips::box, options);
}

void compress(Chain& chain, Role role, ThreadPool& pool) {
  if (const auto* normals = std::get_if<std::vector<Image16>>(&chain)) {
    chain = encode_bc5(*normals, &pool);
  } else if (const auto* levels = std::get_if<std::vector<Image>>(&chain)) {
    using enum bc7::ErrorMeasure;
    chain = encode_bc7(*levels, role == Role::material ? linear : perceptual, &pool);
  }
}

TextureRef make_texture(Chain chain, ThreadPool& pool) {
  if (auto* levels = std::get_if<std::vector<Image>>(&chain)) {
    return Texture::from_levels(std::move(*levels));
  }
  if (const auto* normals = std::get_if<std::vector<Image16>>(&chain))
    chain = encode_rg16(*normals);
  const auto blocks = std::make_shared<BlockChain>(std::get<BlockChain>(std::move(chain)));
  return Texture::from_levels(decode_levels(*blocks, &pool), blocks);
}

class TextureLoader {
 public:
  TextureLoader(std::span<const TextureFiles> batch, const TextureOptions& options)
      : options_(options),
        plan_(batch, options),
        pool_(options.threads),
        chains_(plan_.recipes().size()),
        must_make_(chains_.size(), !options.compress),
        sets_(batch.size()) {}

  std::vector<TextureSet> load() {
    for (std::size_t i = 0; i < sets_.size(); ++i) sets_[i].warnings = plan_.sets()[i].warnings;
    std::vector<TextureRef> textures(chains_.size());
    if (!options_.admit || options_.admit(plan_.texel_bytes())) {
      const std::vector<Miss> misses = options_.compress ? read_cache() : std::vector<Miss>();
      make_chains();
      for (const Miss& miss : misses) write_cache(miss);
      for_each_recipe([&](std::size_t i, ThreadPool& share) {
        textures[i] = make_texture(std::move(chains_[i]), share);
      });
    } else {
      std::ranges::generate(textures, [] { return Texture::create(Image({1, 1}, opaque_white)); });
    }
    constexpr std::array by_role{&TextureSet::color, &TextureSet::normal, &TextureSet::material,
                                 &TextureSet::emissive};
    for (std::size_t i = 0; i < sets_.size(); ++i) {
      for_each_role(i, [&](std::size_t role, std::size_t recipe) {
        sets_[i].*by_role[role] = textures[recipe];
      });
    }
    return std::move(sets_);
  }

 private:
  struct Miss {
    std::size_t set;
    CacheFile file;
  };

  template <typename Visit>
  void for_each_role(std::size_t set, Visit visit) const {
    for (std::size_t role = 0; role < role_count; ++role) {
      if (const auto recipe = plan_.sets()[set].recipes[role]) visit(role, *recipe);
    }
  }

  // Threads that outnumber the recipes are shared out to split their rows.
  template <typename Work>
  void for_each_recipe(Work work) {
    pool_.for_each(chains_.size(), [&](std::size_t i, int) {
      ThreadPool share(std::max(pool_.threads() / static_cast<int>(chains_.size()), 1));
      work(i, share);
    });
  }

  void make_chains() {
    const std::vector<Recipe>& recipes = plan_.recipes();
    for_each_recipe([&](std::size_t i, ThreadPool& share) {
      if (must_make_[i]) chains_[i] = make_chain(recipes[i], {options_.size_limit, &share});
    });
    pool_.for_each(recipes.size(), [&](std::size_t i, int) {
      if (const auto normals = recipes[i].normals)
        copy_normal_lengths(chains_[*normals], chains_[i]);
    });
    if (!options_.compress) return;
    for (std::size_t i = 0; i < recipes.size(); ++i) compress(chains_[i], recipes[i].role, pool_);
  }

  [[nodiscard]] CacheFile cache_file(std::size_t set) const {
    std::string name;
    CacheKeyBuilder key;
    key.add(texture_cache.version).add(options_.size_limit);
    for_each_role(set, [&](std::size_t role, std::size_t index) {
      const Recipe& recipe = plan_.recipes()[index];
      key.add(role).add(recipe.mips ? static_cast<int>(*recipe.mips) + 1 : 0);
      for (const ChannelSource& channel : recipe.sources) {
        key.add(channel.source != nullptr ? channel.source->bytes()
                                          : std::span<const std::uint8_t>());
        key.add(Rgba8{0, 1, 2, 3}.*channel.channel);
        if (channel.source == nullptr) continue;
        if (!name.empty()) name += '\n';
        std::error_code ignored;
        name += fs::absolute(channel.source->name(), ignored).string();
      }
      // One picture may be needed with two chains at once.
      if (recipe.mips) name.append("\n").append(name_of(*recipe.mips));
    });
    return {options_.cache_folder, name, texture_cache, key.key()};
  }

  // Takes the chains of one set from a payload, if they are the ones that it needs.
  bool take_cached(std::size_t set, const std::optional<Buffer<std::uint8_t>>& payload) {
    const std::optional<CachedChains> cached = payload ? read_chains(*payload) : std::nullopt;
    if (!cached) return false;
    bool usable = true;
    for_each_role(set, [&](std::size_t role, std::size_t recipe) {
      usable = usable && !(*cached)[role].levels.empty();
      if (usable) chains_[recipe] = (*cached)[role];
    });
    return usable;
  }

  std::vector<Miss> read_cache() {
    std::vector<Miss> misses;
    for (std::size_t set = 0; set < sets_.size(); ++set) {
      if (plan_.sets()[set].recipes == SetPlan().recipes) continue;
      CacheFile file = cache_file(set);
      if (take_cached(set, file.load())) continue;
      for_each_role(set, [&](std::size_t, std::size_t recipe) { must_make_[recipe] = true; });
      misses.push_back({set, std::move(file)});
    }
    return misses;
  }

  void write_cache(const Miss& miss) {
    CachedChains cached;
    for_each_role(miss.set, [&](std::size_t role, std::size_t recipe) {
      cached[role] = std::get<BlockChain>(chains_[recipe]);
    });
    if (auto warning = miss.file.store(write_chains(cached))) {
      sets_[miss.set].warnings.push_back(*std::move(warning));
    }
  }

  const TextureOptions& options_;
  TexturePlan plan_;
  ThreadPool pool_;
  std::vector<Chain> chains_;  // By recipe, as is the next.
  std::vector<bool> must_make_;
  std::vector<TextureSet> sets_;
};

}  // namespace

TextureFiles find_texture_files(const fs::path& name) {
  std::error_code ignored;
  const bool whole_name = fs::is_regular_file(name, ignored);
  const fs::path stem = whole_name ? fs::path(name).replace_extension() : name;
  std::vector<std::string> extensions{".ktx2", ".dds", ".png", ".KTX2", ".DDS", ".PNG"};
  if (whole_name) extensions.push_back(name.extension().string());
  const auto find = [&](std::string_view suffix) -> std::optional<PictureFile> {
    for (const std::string& extension : extensions) {
      const fs::path path = fs::path(stem).concat(suffix).concat(extension);
      if (fs::is_regular_file(path, ignored)) return PictureFile{path};
      FileWatch::note(path);
    }
    return std::nullopt;
  };
  TextureFiles files{.color = whole_name ? PictureFile{name} : find(""),
                     .normal = find("_normal"),
                     .emissive = find("_emissive"),
                     .orm = find("_orm"),
                     .occlusion = find("_occlusion"),
                     .roughness = find("_roughness"),
                     .metallic = find("_metallic"),
                     .maps_must_fit = true};
  if (!files.color) {
    throw Error(fmt::format("{}: found no such file, nor one that adds .ktx2, .dds or .png",
                            name.string()));
  }
  return files;
}

std::vector<TextureSet> load_textures(std::span<const TextureFiles> batch,
                                      const TextureOptions& options) {
  const FloatEnvironment environment;
  return TextureLoader(batch, options).load();
}

TextureRef load_texture(const fs::path& path, std::optional<Mips> mips,
                        const TextureOptions& options) {
  const TextureFiles files{.color = PictureFile{path}, .mips = mips};
  return load_textures({&files, 1}, options).front().color;
}

}  // namespace touchstone
