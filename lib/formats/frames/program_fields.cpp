#include "formats/frames/program_fields.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "core/files.hpp"
#include "core/swizzle_letters.hpp"
#include "program/program.hpp"

namespace touchstone {
namespace {

// A number or a boolean, or lists of those to any depth, such as a matrix's columns.
void append_numbers(const Field& field, std::vector<double>& numbers) {
  for (std::vector waiting{field}; !waiting.empty();) {
    const Field next = waiting.back();
    waiting.pop_back();
    if (next.is_array()) {
      const std::vector<Field> elements = next.elements();
      waiting.insert(waiting.end(), elements.rbegin(), elements.rend());
    } else {
      numbers.push_back(next.is_boolean() ? static_cast<double>(next.boolean()) : next.number());
    }
  }
}

std::array<Swizzle, 4> read_swizzle(const Field& field) {
  const auto swizzle = parse_swizzle(field.text());
  if (!swizzle) field.expected(R"(four of the letters "rgba01")");
  return *swizzle;
}

Sampling read_sampling(const Field& field) {
  Sampling sampling;
  field.read("filter", sampling.filter, read_filter);
  if (const auto address = field.find("address")) {
    const std::vector<Field> axes =
        address->is_array() ? address->elements(2, 3) : std::vector(3, *address);
    sampling.address = {axes[0].choice<Address>(), axes[1].choice<Address>()};
    if (axes.size() == 3) sampling.address_w = axes[2].choice<Address>();
  }
  if (const auto border = field.find("border")) {
    std::ranges::transform(border->elements(4), sampling.border.begin(), &Field::finite_float);
  }
  field.read("compare", sampling.compare, &Field::choice<Compare>);
  field.read("anisotropy", sampling.anisotropy,
             [](const Field& taps) { return taps.integer(1, 16); });
  field.read("seamless", sampling.seamless, &Field::boolean);
  field.read("srgb", sampling.srgb, &Field::boolean);
  field.read("swizzle", sampling.swizzle, read_swizzle);
  return sampling;
}

Json write_texture(const SampledTexture& given, const TextureNamer& name_texture) {
  const auto& [texture, sampling] = given;
  const Sampling usual;
  if (texture && sampling == usual) return name_texture(texture);
  Json object = Json::object();
  if (texture) object.add("texture", name_texture(texture));
  if (sampling.filter != usual.filter) object.add("filter", write_filter(sampling.filter));
  if (sampling.address != usual.address || sampling.address_w != usual.address_w) {
    object.add("address",
               Json::array({sampling.address.u, sampling.address.v, sampling.address_w}));
  }
  if (sampling.border != usual.border) {
    object.add("border", std::vector(sampling.border.begin(), sampling.border.end()));
  }
  if (sampling.compare != usual.compare) object.add("compare", sampling.compare);
  if (sampling.anisotropy != usual.anisotropy) object.add("anisotropy", sampling.anisotropy);
  if (!sampling.seamless) object.add("seamless", false);
  if (sampling.srgb) object.add("srgb", true);
  if (sampling.swizzle != usual.swizzle) {
    std::string letters;
    for (const Swizzle channel : sampling.swizzle) letters += name_of(channel);
    object.add("swizzle", letters);
  }
  return object;
}

std::optional<Field> find_in(const Field& field, std::string_view key) {
  return field.is_object() ? field.find(key) : std::nullopt;
}

}  // namespace

const ProgramRef& ProgramReader::load(const Field& field, ShaderStage stage) {
  const Field file = field.is_object() ? field["file"] : field;
  const auto text_of = [&](std::string_view key) {
    const std::optional<Field> value = find_in(field, key);
    return value ? value->text() : std::string_view();
  };
  const std::string_view name = text_of("name");
  const std::string_view entry_point = text_of("entry_point");
  ProgramRef& program = programs_[{file.text(), stage, name, entry_point}];
  if (!program) {
    program = file.blame([&] {
      SpirvOptions options{std::string(name), stage, std::string(entry_point)};
      const Buffer<std::byte>* held = file.held_file();
      if (held == nullptr) return load_program(file.file_path(), options, cache_);
      if (name.empty()) options.name = file.text();
      return decode_program(bytes_of(held->span()), options, cache_);
    });
  }
  return program;
}

SampledTexture ProgramReader::read_texture(const Field& field) const {
  if (!field.is_object()) return {find_texture_(field)};
  field.check_keys({"texture", "filter", "address", "border", "compare", "anisotropy", "seamless",
                    "srgb", "swizzle"});
  SampledTexture given{.sampling = read_sampling(field)};
  field.read("texture", given.texture, find_texture_);
  return given;
}

BoundProgram ProgramReader::read(const Field& field, ShaderStage stage) {
  if (!field.is_object()) return BoundProgram(load(field, stage));
  field.check_keys({"file", "name", "entry_point", "uniforms", "uniform_words", "textures"});
  const ProgramRef& program = load(field, stage);
  const program::Interface& interface = program->interface;
  Buffer<std::uint32_t> words = std::vector<std::uint32_t>(interface.uniform_words);
  if (const auto given = field.find("uniform_words")) {
    if (array_length(*given) != words.size())
      given->expected(fmt::format("{} words", words.size()));
    words = stored_.read(
        *given, +[](const Field& word) { return word.integer<std::uint32_t>(); });
  }
  std::vector<SampledTexture> in_order(interface.resources.size());
  const std::optional<Field> textures = field.find("textures");
  if (textures && textures->is_array()) {
    in_order = read_list(*textures, [&](const Field& each) { return read_texture(each); });
  }
  BoundProgram bound =
      field.blame([&] { return BoundProgram(program, words, std::move(in_order)); });

  const auto members_of = [](const std::optional<Field>& object) {
    return object && !object->is_array() ? object->members() : std::vector<Member>();
  };
  for (const Member& member : members_of(textures)) {
    const SampledTexture given = read_texture(member.value);
    member.value.blame([&] { bound.set_texture(member.key, given.texture, given.sampling); });
  }
  const std::optional<Field> uniforms = field.find("uniforms");
  for (const Member& member : uniforms ? uniforms->members() : std::vector<Member>()) {
    std::vector<double> numbers;
    append_numbers(member.value, numbers);
    member.value.blame([&] { bound.set(member.key, std::span<const double>(numbers)); });
  }
  return bound;
}

Buffer<float> ProgramReader::read_varyings(const Field& field, const BoundProgram& program) {
  if (!program) field.fail("expected none, since the draw has no program");
  if (!field.is_array())
    return stored_.read(
        field, +[](const Field& each) { return each.finite_float(); });
  const Program& owner = *program.program();
  std::vector<float> varyings;
  for (const Field& vertex : field.elements()) {
    const std::vector<Field> values = vertex.elements(owner.varyings.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
      const program::Scalar type = owner.interface.inputs[owner.varyings[i]].type;
      if (type == program::Scalar::real) {
        varyings.push_back(values[i].finite_float());
      } else if (type == program::Scalar::signed_integer) {
        varyings.push_back(std::bit_cast<float>(values[i].integer<std::int32_t>()));
      } else {
        varyings.push_back(std::bit_cast<float>(values[i].integer<std::uint32_t>()));
      }
    }
  }
  return varyings;
}

Attribute ProgramReader::read_attribute(const Field& field) {
  const Field values = field["values"];
  Attribute attribute{.location = field["location"].integer<std::uint32_t>()};
  field.read("divisor", attribute.divisor,
             [](const Field& each) { return each.integer<std::uint32_t>(); });
  if (!values.is_array()) {
    field.check_keys(
        {"location", "values", "divisor", "components", "type", "normalized", "stride"});
    attribute.components = field["components"].integer(1, 4);
    field.read("type", attribute.type, &Field::choice<AttributeType>);
    field.read("normalized", attribute.normalized, &Field::boolean);
    attribute.stride = field["stride"].integer<std::uint32_t>();
    attribute.bytes = stored_.read(
        values, +[](const Field& each) { return each.integer<std::uint8_t>(); });
    return attribute;
  }
  // Doubles hold floats and 32-bit integers alike.
  field.check_keys({"location", "values", "divisor"});
  const auto numbers = std::make_shared<std::vector<double>>();
  const std::vector<Field> elements = values.elements();
  const std::size_t each =
      elements.empty() || !elements[0].is_array() ? 1 : elements[0].elements(1, 4).size();
  for (const Field& element : elements) {
    for (const Field& value :
         each > 1 || element.is_array() ? element.elements(each) : std::vector{element}) {
      numbers->push_back(value.number());
    }
  }
  attribute.bytes = {numbers, bytes_of(*numbers)};
  attribute.type = AttributeType::float64;
  attribute.components = static_cast<int>(each);
  attribute.stride = each * sizeof(double);
  return attribute;
}

Json write_program(const BoundProgram& bound, const std::string& file, const Json& uniform_words,
                   const TextureNamer& name_texture) {
  const Program& program = *bound.program();
  Json object = Json::object({{"file", file}, {"name", program.name}});
  if (!program.entry_point.empty()) object.add("entry_point", program.entry_point);
  if (!bound.uniforms().empty()) object.add("uniform_words", uniform_words);
  Json textures = Json::array();
  for (const SampledTexture& each : bound.textures())
    textures.push(write_texture(each, name_texture));
  if (!bound.textures().empty()) object.add("textures", textures);
  return object;
}

}  // namespace touchstone
