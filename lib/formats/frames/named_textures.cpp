#include "formats/frames/named_textures.hpp"

#include <fmt/core.h>

#include "core/mips.hpp"
#include "formats/frames/command_fields.hpp"
#include "formats/texture_fields.hpp"
#include "touchstone/image_io.hpp"
#include "touchstone/stacks.hpp"

namespace touchstone {

namespace {

TextureRef read_marked(const Field& field, const Texture& texture) {
  field.check_keys({"marked", "errors", "bits", "resolve"});
  TextureMarks marks;
  if (const auto errors = field.find("errors")) {
    for (const Field& level : errors->elements(0, texture.levels().size())) {
      Image& image = marks.errors.emplace_back();
      if (level.kind() == Field::Kind::null) continue;
      image = level.blame([&] { return load_image(level.file_path()); });
    }
  }
  if (const auto bits = field.find("bits")) {
    std::ranges::transform(bits->elements(4), marks.bits.begin(),
                           [](const Field& each) { return each.integer<std::uint8_t>(); });
  }
  field.read("resolve", marks.resolve, &Field::choice<Resolve>);
  return field.blame([&] { return Texture::marked(texture, std::move(marks)); });
}

}  // namespace

NamedTextures::NamedTextures(const Field& root, const TextureOptions& options, StoredArrays& stored,
                             std::vector<std::string>& warnings) {
  const Size size = read_size(root["size"]);
  std::vector<std::string_view> picture_names;
  std::vector<Field> pictures;
  std::vector<Member> stacks;
  std::vector<Member> marked;
  const std::optional<Field> field = root.find("textures");
  for (Member member : field ? field->members() : std::vector<Member>()) {
    const auto has = [&](std::string_view key) {
      return member.value.is_object() && member.value.find(key);
    };
    if (has("marked")) member.value = marked.emplace_back(member).value["marked"];
    if (has("target")) {
      textures_.emplace(member.key, read_target(member.value, size));
    } else if (has("texels")) {
      textures_.emplace(member.key, read_texels(member.value, stored));
    } else if (has("shape")) {
      stacks.push_back(member);
    } else {
      picture_names.push_back(member.key);
      pictures.push_back(member.value);
    }
    names_.push_back(member.key);
  }
  const std::vector<TextureRef> loaded = read_textures(pictures, options, warnings);
  for (std::size_t i = 0; i < loaded.size(); ++i) textures_.emplace(picture_names[i], loaded[i]);
  for (const Member& member : marked) {
    const auto found = textures_.find(member.key);
    if (found == textures_.end()) member.value["marked"].expected("a picture or a target");
    found->second = read_marked(member.value, *found->second);
  }
  main_pass_.color = main_target(root, main_color_name, Texture::color_target(size));
  main_pass_.depth = main_target(root, main_depth_name, Texture::depth_target(size));
  for (const Member& stack : stacks) textures_.emplace(stack.key, read_stack(stack.value));
}

TextureRef NamedTextures::operator()(const Field& name) const {
  if (const auto found = textures_.find(name.text()); found != textures_.end())
    return found->second;
  if (std::ranges::count(names_, name.text()) != 0) name.expected("a picture or a target");
  name.fail(fmt::format(R"("{}" is not a name in "textures": {})", name.text(),
                        suggest_name(name.text(), names_)));
}

// A file may declare one of the picture's targets itself, so as to give it mips or 16-bit depth.
TextureRef NamedTextures::main_target(const Field& root, std::string_view name, TextureRef usual) {
  const TextureRef& named = textures_.emplace(name, usual).first->second;
  if (!named->is_target()) return usual;
  if (named->kind() != usual->kind() || named->size() != usual->size() || named->samples() != 1 ||
      (is_color(usual->format()) && named->format() != usual->format())) {
    root["textures"][name].fail("expected the kind and size of the picture's own target");
  }
  return named;
}

TextureRef NamedTextures::read_texels(const Field& field, StoredArrays& stored) {
  field.check_keys({"format", "size", "texels"});
  const auto format = field["format"].choice<TexelFormat>();
  Size size = read_size(field["size"]);
  std::vector<Texels> levels;
  for (const Field& level : field["texels"].elements(1, full_level_count(size))) {
    const std::uint64_t words = size.area() * texel_words(format);
    texel_bytes_ += words * sizeof(std::uint32_t);
    if (texel_bytes_ > field.limits().texel_bytes) {
      level.fail(fmt::format("the textures pass the limit `texel_bytes`, which is {}",
                             field.limits().texel_bytes));
    }
    if (level.is_array()) {
      const std::vector<float> channels =
          read_list(level, [](const Field& channel) { return channel.finite_float(); });
      levels.push_back(level.blame([&] { return make_texels(format, size, channels); }));
    } else {
      if (array_length(level) != words) level["count"].expected(fmt::format("{} words", words));
      levels.push_back({format, size, stored.read<std::uint32_t>(level)});
    }
    size = halved(size);
  }
  return field.blame([&] { return Texture::from_texels(std::move(levels)); });
}

TextureRef NamedTextures::read_stack(const Field& field) const {
  field.check_keys({"shape", "layers", "parts"});
  const auto shape = field["shape"].choice<TextureShape>();
  const auto read_layers = [&](const Field& names) { return read_list(names, std::cref(*this)); };
  const std::optional<Field> parts = field.find("parts");
  if (parts && field.find("layers")) field.fail(R"(expected "layers" or "parts", found both)");
  return field.blame([&] {
    return parts ? Texture::stack(shape, read_list(*parts, read_layers))
                 : stack_layers(shape, read_layers(field["layers"]));
  });
}

}  // namespace touchstone
