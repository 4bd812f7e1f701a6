// Variables, uniforms and their parts.
#include <spirv/unified1/GLSL.std.450.h>

#include <numeric>

#include "glsl/spirv/emitter.hpp"

namespace touchstone::glsl {
namespace {

using Kind = Expression::Kind;

/// Whether it is a variable, or a part of one that is more than a component.
bool is_stored(const Expression& expression) {
  if (expression.kind == Kind::variable) return !expression.constant;
  return expression.kind == Kind::part && !expression.operands[0].type.is_vector() &&
         is_stored(expression.operands[0]);
}

}  // namespace

Emitter::Place Emitter::place_of(const Variable& declared) {
  const Global* const global =
      declared.storage == Storage::local || declared.storage == Storage::constant
          ? nullptr
          : stage_.find(declared.name);
  const Variable& variable = global != nullptr ? *global : declared;
  if (const auto found = places_.find(&variable); found != places_.end()) return found->second;
  const Type type = variable.sized_type();
  const auto storage =
      variable.storage == Storage::local ? spv::StorageClassFunction : spv::StorageClassPrivate;
  const Result start =
      variable.value.empty() ? code_.zero(type) : code_.constant(type, variable.value);
  return places_[&variable] = {type, code_.variable(storage, code_.type(type), start.id), storage};
}

Emitter::Place Emitter::temporary(const Type& type) {
  return {type, code_.variable(spv::StorageClassFunction, code_.type(type), code_.zero(type).id)};
}

/// Of a variable, or a part of one.
Emitter::Place Emitter::locate(const Expression& expression) {
  if (expression.kind == Kind::variable) return place_of(*expression.variable);
  const Place whole = locate(expression.operands[0]);
  return part(whole, value(expression.operands[1]));
}

/// An index out of range stands for the last, as in the library, and so on a GPU too.
Result Emitter::bounded(const Result& index, int count) {
  if (code_.known(index.id)) return index;
  return code_.add_extended(GLSLstd450UMin, int_type, {index.id, code_.integer(count - 1).id});
}

Emitter::Offset Emitter::advanced(Offset offset, const Result& index, int stride) {
  if (const std::optional<int> known = code_.known(index.id)) {
    offset.known += *known * stride;
  } else if (stride != 0) {
    const Id step = code_.add(spv::OpIMul, int_type, {index.id, code_.integer(stride).id}).id;
    offset.computed =
        offset.computed == 0 ? step : code_.add(spv::OpIAdd, int_type, {offset.computed, step}).id;
  }
  return offset;
}

Result Emitter::total(const Offset& offset) {
  const Result known = code_.integer(offset.known);
  if (offset.computed == 0) return known;
  return code_.add(spv::OpIAdd, int_type, {offset.computed, known.id});
}

Emitter::Place Emitter::part(Place whole, const Result& any_index) {
  const Type type = whole.type;
  if (whole.pointer == 0 && type.is_matrix() && type.row_major) {
    const Place copy = temporary(type);
    store(copy, load(whole));
    whole = copy;
  }
  const Result index = bounded(any_index, type.parts());
  const bool is_field = type.structure != nullptr && !type.is_array();
  const int field = is_field ? *code_.known(index.id) : 0;
  whole.type = type.part(field);
  if (whole.pointer != 0) {
    whole.pointer =
        code_.add(spv::OpAccessChain, code_.pointer(whole.storage, code_.type(whole.type)),
                  {whole.pointer, index.id});
  } else if (!is_field) {
    whole.slot = advanced(whole.slot, index, whole.type.slots());
    whole.sampler = advanced(whole.sampler, index, whole.type.samplers());
  } else {
    whole.slot.known += type.structure->fields[field].first_word / 4;
    whole.component = type.structure->fields[field].first_word % 4;
    for (int i = 0; i < field; ++i) whole.sampler.known += type.part(i).samplers();
  }
  return whole;
}

Result Emitter::load(const Place& place) {
  if (place.pointer == 0) return load_uniform(place);
  return code_.add(spv::OpLoad, place.type, {place.pointer});
}

Result Emitter::load_uniform(const Place& place) {
  const Type& type = place.type;
  if (type.base == Base::sampler && !type.is_array()) return {total(place.sampler).id, type};
  if (type.is_matrix() && type.row_major) {
    Place rows = place;
    rows.type = {Base::real, type.columns, type.rows};
    return code_.add(spv::OpTranspose, type, {load(rows).id});
  }
  if (!type.is_scalar() && !type.is_vector()) {
    Words parts;
    for (int i = 0; i < type.parts(); ++i) parts.push_back(load(part(place, code_.integer(i))).id);
    return code_.add(spv::OpCompositeConstruct, type, std::move(parts));
  }
  const Type slot_type{Base::unsigned_integer, 4};
  const auto [first_slot, buffer] = *std::prev(uniform_buffers_.upper_bound(place.slot.known));
  const Offset slot{place.slot.known - first_slot, place.slot.computed};
  const Id pointer =
      code_.add(spv::OpAccessChain, code_.pointer(spv::StorageClassUniform, code_.type(slot_type)),
                {buffer, code_.integer(0).id, total(slot).id});
  Result words = code_.add(spv::OpLoad, slot_type, {pointer});
  Words components(type.rows);
  std::iota(components.begin(), components.end(), place.component);
  if (type.rows < 4) words = swizzle(words, components);
  return type.base == Base::real ? code_.add(spv::OpBitcast, type, {words.id})
                                 : convert(words, type.base);
}

void Emitter::store(const Place& place, const Result& value) {
  code_.add(spv::OpStore, {place.pointer, value.id});
}

Result Emitter::read_part(const Expression& expression) {
  const Expression& whole = expression.operands[0];
  const Expression& index = expression.operands[1];
  if (is_stored(expression)) return load(locate(expression));
  if (index.kind == Kind::literal) return part(value(whole), static_cast<int>(index.words[0]));
  if (!whole.type.is_vector()) {
    const Place copy = whole.kind == Kind::variable ? locate(whole) : temporary(whole.type);
    if (whole.kind != Kind::variable) store(copy, value(whole));
    return load(part(copy, value(index)));
  }
  const Result vector = value(whole);
  return code_.add(spv::OpVectorExtractDynamic, expression.type,
                   {vector.id, bounded(value(index), whole.type.rows).id});
}

Emitter::Target Emitter::target(const Expression& expression) {
  // Swizzles of swizzles come to one list of components.
  const bool indexes =
      expression.kind == Kind::part && expression.operands[0].kind == Kind::swizzle;
  const Expression* vector = indexes ? &expression.operands[0] : &expression;
  if (vector->kind != Kind::swizzle) return {expression.type, {locate(expression)}};
  Words components = vector->words;
  while ((vector = &vector->operands[0])->kind == Kind::swizzle) {
    for (Word& component : components) component = vector->words[component];
  }
  const Place whole = locate(*vector);
  Target made{expression.type, {}};
  if (indexes) {
    const auto count = static_cast<int>(components.size());
    const Result choices = code_.constant({Base::integer, count}, components);
    const Result index = bounded(value(expression.operands[1]), count);
    made.places = {
        part(whole, code_.add(spv::OpVectorExtractDynamic, int_type, {choices.id, index.id}))};
    return made;
  }
  for (const Word one : components)
    made.places.push_back(part(whole, code_.integer(static_cast<int>(one))));
  return made;
}

Result Emitter::load(const Target& target) {
  Results parts;
  for (const Place& place : target.places) parts.push_back(load(place));
  return parts.size() == 1 ? parts[0] : compose(target.type, parts);
}

void Emitter::store(const Target& target, const Result& value) {
  const auto count = static_cast<int>(target.places.size());
  for (int i = 0; i < count; ++i) store(target.places[i], count == 1 ? value : part(value, i));
}

Result Emitter::assign(const Expression& expression) {
  const Target destination = target(expression.operands[0]);
  Result result = value(expression.operands[1]);
  Result before;
  if (expression.kind != Kind::assign) {
    before = load(destination);
    result = operate(expression, {before, result});
  }
  store(destination, result);
  return expression.kind == Kind::post_update ? before : result;
}

}  // namespace touchstone::glsl
