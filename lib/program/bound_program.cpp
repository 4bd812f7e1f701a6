// Gives a program's uniforms and textures their values, by name.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <limits>

#include "core/float_environment.hpp"
#include "core/state_fields.hpp"
#include "program/program.hpp"
#include "touchstone/error.hpp"
#include "touchstone/names.hpp"

namespace touchstone {
namespace {

using program::Dimension;
using program::Resource;
using program::Scalar;
using program::Uniform;
using program::Word;

const ProgramRef& given(const ProgramRef& program) {
  if (!program) throw Error("expected a program, found none");
  return program;
}

[[noreturn]] void refuse(const Program& program, std::string_view name, std::string_view cause) {
  throw Error(fmt::format("{}: `{}`: {}", program.name, name, cause));
}

[[noreturn]] void refuse_name(const Program& program, std::string_view name, std::string_view what,
                              std::vector<std::string_view> known) {
  constexpr std::size_t most_listed = 24;
  known.erase(std::unique(known.begin(), known.end()), known.end());
  if (known.size() > most_listed) {
    known.resize(most_listed);
    known.emplace_back("...");
  }
  refuse(program, name,
         known.empty() ? fmt::format("the program has no {}", what)
                       : fmt::format("expected one of its {}: {}", what, fmt::join(known, ", ")));
}

struct Element {
  std::string_view array;
  std::uint32_t index = 0;
};

// "bones[3]" is element 3 of "bones", and "bones" its element 0.
Element element_of(std::string_view name) {
  const std::size_t open = name.rfind('[');
  if (open == std::string_view::npos || !name.ends_with(']')) return {name};
  Element element{name.substr(0, open)};
  const auto [end, error] = std::from_chars(&name[open + 1], &name.back(), element.index);
  return error == std::errc() && end == &name.back() ? element : Element{name};
}

// Throws Error for a number that the type cannot hold.
Word to_word(double value, Scalar type) {
  if (type == Scalar::real) {
    if (std::isfinite(value) && std::isinf(static_cast<float>(value))) {
      throw Error(fmt::format("expected a number that a float holds, found {}", value));
    }
    return std::bit_cast<Word>(static_cast<float>(value));
  }
  const double least = type == Scalar::signed_integer ? -0x1p31 : 0;
  if (!(value >= least && value < least + 0x1p32) || value != std::floor(value)) {
    throw Error(fmt::format("expected a whole number from {} to {}, found {}", least,
                            least + 0x1p32 - 1, value));
  }
  return static_cast<Word>(static_cast<std::int64_t>(value));
}

void store(const Uniform& uniform, std::uint32_t element, std::span<const double> values,
           std::span<Word> words) {
  if (element >= uniform.elements) {
    throw Error(fmt::format("expected an index below {}, found {}", uniform.elements, element));
  }
  const std::size_t each = std::size_t{uniform.rows} * uniform.columns;
  const std::size_t room = uniform.elements - element;
  if (values.empty() || values.size() % each != 0 || values.size() / each > room) {
    throw Error(fmt::format("expected {} number{}{}, found {}", each, each == 1 ? "" : "s",
                            room > 1 ? fmt::format(" for each of up to {} elements", room) : "",
                            values.size()));
  }
  for (std::size_t i = 0; i < values.size(); ++i) {
    words[uniform.first + (element + i / each) * uniform.element_stride +
          i % each / uniform.rows * uniform.column_stride + i % uniform.rows * uniform.row_stride] =
        to_word(values[i], uniform.type);
  }
}

void check_shape(const Resource& resource, const Texture& texture) {
  const std::size_t layers = texture.parts().empty() ? 1 : texture.parts().front().size();
  TextureShape expected = resource.layered ? TextureShape::array : TextureShape::plane;
  if (resource.shape == Dimension::volume) expected = TextureShape::volume;
  if (resource.shape == Dimension::cube) expected = TextureShape::cube;
  if (resource.shape == Dimension::line) throw Error("a 1D texture is not supported; use a 2D one");
  if (texture.shape() != expected) {
    throw Error(fmt::format("expected the shape {}, found {}", name_of(expected),
                            name_of(texture.shape())));
  }
  if (expected == TextureShape::cube && !resource.layered && layers != 6) {
    throw Error(fmt::format("expected 6 faces, found {}", layers));
  }
  if (resource.multisampled != (texture.samples() > 1)) {
    throw Error(fmt::format("expected {}, found {}",
                            resource.multisampled ? "several samples" : "one sample",
                            texture.samples()));
  }
}

void check_format(const Resource& resource, TexelFormat format) {
  std::string_view expected = "one that is not of integers";
  bool fits = !is_integer(format) && format != TexelFormat::stencil8;
  if (resource.type != Scalar::real) {
    const bool is_signed = resource.type == Scalar::signed_integer;
    const TexelFormat wanted = is_signed ? TexelFormat::rgba32i : TexelFormat::rgba32u;
    expected = name_of(wanted);
    fits = format == wanted;
  }
  if (!fits) throw Error(fmt::format("format: expected {}, found {}", expected, name_of(format)));
}

void check_texture(const Program& program, const Resource& resource, const SampledTexture& given) {
  try {
    check_sampling(given.sampling);
    if (!given.texture || resource.kind == Resource::Kind::sampler) return;
    check_shape(resource, *given.texture);
    check_format(resource, given.texture->format());
  } catch (const Error& error) {
    refuse(program, resource.name, error.what());
  }
}

}  // namespace

BoundProgram::BoundProgram(const ProgramRef& program)
    : BoundProgram(program, std::vector<Word>(given(program)->interface.uniform_words),
                   std::vector<SampledTexture>(given(program)->interface.resources.size())) {}

BoundProgram::BoundProgram(ProgramRef program, Buffer<std::uint32_t> uniforms,
                           Buffer<SampledTexture> textures) {
  const program::Interface& interface = given(program)->interface;
  if (uniforms.size() != interface.uniform_words || textures.size() != interface.resources.size()) {
    throw Error(fmt::format("{}: expected {} words of uniforms and {} textures, found {} and {}",
                            program->name, interface.uniform_words, interface.resources.size(),
                            uniforms.size(), textures.size()));
  }
  for (std::size_t i = 0; i < textures.size(); ++i) {
    check_texture(*program, interface.resources[i], textures[i]);
  }
  values_ = std::make_shared<const Values>(
      Values{std::move(program), std::move(uniforms), std::move(textures)});
}

BoundProgram& BoundProgram::set(std::string_view name, std::span<const double> values) {
  const FloatEnvironment environment;
  const Program& owner = *given(values_ ? program() : nullptr);
  // In an array of arrays, "grid[1]" is itself the name of an array.
  const Uniform* uniform = owner.interface.find_uniform(name);
  const Element element = uniform != nullptr ? Element{name} : element_of(name);
  if (uniform == nullptr) uniform = owner.interface.find_uniform(element.array);
  if (uniform == nullptr) {
    std::vector<std::string_view> known;
    for (const program::UniformBlock& block : owner.interface.blocks) {
      for (const Uniform& member : block.members) known.emplace_back(member.name);
    }
    refuse_name(owner, name, "uniforms", std::move(known));
  }
  std::vector<Word> words(uniforms().begin(), uniforms().end());
  try {
    store(*uniform, element.index, values, words);
  } catch (const Error& error) {
    refuse(owner, name, error.what());
  }
  values_ = std::make_shared<const Values>(Values{program(), std::move(words), textures()});
  return *this;
}

BoundProgram& BoundProgram::set(std::string_view name, std::span<const float> values) {
  const FloatEnvironment environment;
  return set(name, std::span<const double>(std::vector<double>(values.begin(), values.end())));
}

BoundProgram& BoundProgram::set_texture(std::string_view name, TextureRef texture,
                                        const Sampling& sampling) {
  const Program& owner = *given(values_ ? program() : nullptr);
  const std::vector<Resource>& resources = owner.interface.resources;
  const Element element = element_of(name);
  const auto found = std::find_if(resources.begin(), resources.end(), [&](const Resource& each) {
    return each.name == element.array && each.element == element.index;
  });
  if (found == resources.end()) {
    std::vector<std::string_view> known(resources.size());
    std::ranges::transform(resources, known.begin(), &Resource::name);
    refuse_name(owner, name, "textures", std::move(known));
  }
  std::vector<SampledTexture> all(textures().begin(), textures().end());
  SampledTexture& changed = all[found - resources.begin()] = {std::move(texture), sampling};
  check_texture(owner, *found, changed);
  values_ = std::make_shared<const Values>(Values{program(), uniforms(), std::move(all)});
  return *this;
}

bool BoundProgram::operator==(const BoundProgram& other) const {
  return values_ == other.values_ || (values_ && other.values_ && program() == other.program() &&
                                      std::ranges::equal(uniforms(), other.uniforms()) &&
                                      std::ranges::equal(textures(), other.textures()));
}

}  // namespace touchstone
