#include "program/spirv/state.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <spirv/unified1/spirv.hpp>

#include "program/limits.hpp"

namespace touchstone::program::spirv {
namespace {

/// A layout decoration, in words.
std::uint32_t layout(const Module& module, Id type, Word which, Word member = whole) {
  const std::optional<Word> bytes = module.decoration(type, which, member);
  if (!bytes || *bytes % 4 != 0) {
    damaged(fmt::format("offsets and strides of whole words in %{}", type),
            bytes ? std::to_string(*bytes) : "none");
  }
  limits::uniform_words.check(*bytes / 4);
  return *bytes / 4;
}

}  // namespace

void expect_scalars(std::size_t expected, std::size_t found) {
  if (expected != found) damaged(fmt::format("{} scalars", expected), std::to_string(found));
}

void State::spend(std::uint64_t steps) { limits::reading.check(spent_ += steps); }

void State::enter(const std::map<Id, std::uint32_t>& kept) {
  limits::nesting.check(calls_.size());
  calls_.push_back({cells.size()});
  for (const auto& [id, size] : kept) calls_.back().kept[id] = {add_cells(size), size};
}

void State::leave() {
  cells.resize(calls_.back().first_cell);
  calls_.pop_back();
}

bool State::is_relaxed(Id id) const {
  return module.decoration(id, spv::DecorationRelaxedPrecision).has_value();
}

void State::define(Id id, Object object) {
  expect_scalars(object.type->scalars, object.scalars.size());
  if ((object.type->kind == Type::Kind::pointer) != (object.place.type != nullptr)) {
    unsupported("a pointer that is chosen or stored");
  }
  spend(4 + object.scalars.size() + object.offsets.size());
  if (is_relaxed(id)) {
    for (const Value value : object.scalars) builder.relax(value);
  }
  Call& call = calls_.back();
  if (const auto kept = call.kept.find(id); kept != call.kept.end()) {
    expect_scalars(kept->second.second, object.scalars.size());
    write_cells(kept->second.first, object.scalars, mask);
  }
  call.results.insert_or_assign(id, Result{std::move(object), call.block});
}

Object State::object(Id id) {
  for (const Call* call : {&calls_.back(), &calls_.front()}) {
    const auto found = call->results.find(id);
    if (found == call->results.end()) continue;
    Object object = found->second.object;
    spend(1 + object.scalars.size() + object.offsets.size());
    const auto kept = call->kept.find(id);
    if (kept != call->kept.end() && found->second.block != call->block) {
      object.scalars = read_cells(kept->second.first, kept->second.second);
    }
    return object;
  }
  damaged("a value that has been defined", fmt::format("%{}", id));
}

Scalars State::scalars(Id id, std::optional<std::size_t> count) {
  Object found = object(id);
  if (found.place.type != nullptr) unsupported("a pointer that is chosen or stored");
  if (found.scalars.empty()) damaged("a value", fmt::format("%{}, which is void", id));
  if (count) expect_scalars(*count, found.scalars.size());
  return std::move(found.scalars);
}

Object State::pointer(Id id) {
  Object found = object(id);
  if (found.place.type == nullptr) damaged("a pointer", fmt::format("%{}", id));
  return found;
}

std::uint32_t State::add_cells(std::size_t count) {
  limits::variable_scalars.check(cells.size() + count);
  spend(1 + count);
  cells.resize(cells.size() + count, no_lanes);
  return static_cast<std::uint32_t>(cells.size() - count);
}

Scalars State::read_cells(std::size_t first, std::size_t count) {
  spend(count);
  Scalars values;
  for (std::size_t i = 0; i < count; ++i) values.push_back(builder.within(mask, cells[first + i]));
  return values;
}

void State::write_cells(std::size_t first, const Scalars& values, Value lanes) {
  spend(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    cells[first + i] = builder.select(lanes, values[i], cells[first + i]);
  }
}

Place State::part_of(const Place& place, Word index) const {
  const Type& type = *place.type;
  Place part = place;
  part.type = &type.part(index);
  if (place.space != Place::Space::uniforms) {
    part.first += type.start_of(index);
  } else if (type.kind == Type::Kind::structure) {
    part = {part.type, place.space,
            place.first + layout(module, type.id, spv::DecorationOffset, index)};
    if (module.decoration(type.id, spv::DecorationMatrixStride, index)) {
      part.column_stride = layout(module, type.id, spv::DecorationMatrixStride, index);
      if (module.decoration(type.id, spv::DecorationRowMajor, index)) {
        std::swap(part.column_stride, part.row_stride);
      }
    }
  } else if (type.kind == Type::Kind::array) {
    part.first += std::uint64_t{index} * layout(module, type.id, spv::DecorationArrayStride);
  } else {
    part.first +=
        index * (type.kind == Type::Kind::matrix ? place.column_stride : place.row_stride);
  }
  return part;
}

Object State::access(const Instruction& chain) {
  Object result = pointer(chain[3]);
  result.type = &module.type(chain[1]);
  Place& place = result.place;
  for (std::size_t i = 4; i < chain.size(); ++i) {
    const Value index = scalar(chain[i]);
    const Word last = place.type->count - 1;
    const std::optional<Word> known = builder.known(index);
    if (place.type->kind == Type::Kind::structure) {
      place = part_of(place, known.value_or(whole));
    } else if (known || last == 0) {
      place = part_of(place, std::min(known.value_or(0), last));
    } else {
      const auto stride = static_cast<Word>(part_of(place, 1).first - place.first);
      const Value end = builder.constant(last);
      const Value inside =
          builder.select(builder.emit(Op::less_unsigned, {index, end}), index, end);
      const Value step = builder.emit(Op::multiply_words, {inside, builder.constant(stride)});
      result.scalars[0] = builder.emit(Op::add_words, {result.scalars[0], step});
      if (result.offsets.empty()) result.offsets = {0};
      const std::size_t before = result.offsets.size();
      spend(before * last);
      for (std::size_t k = 0; k < before * last; ++k) {
        result.offsets.push_back(result.offsets[k] + stride);
      }
      place = part_of(place, 0);
    }
  }
  return result;
}

Scalars State::load(const Object& pointer) {
  const Place& place = pointer.place;
  if (place.space == Place::Space::uniforms) return load_uniforms(pointer);
  const std::size_t count = place.type->scalars;
  const auto read = [&](std::size_t offset) {
    if (place.space == Place::Space::cells) return read_cells(place.first + offset, count);
    spend(count);
    const Value* const first = read_only.data() + place.first + offset;
    return Scalars(first, first + count);
  };
  Scalars values = read(0);
  for (const std::uint32_t offset : pointer.offsets) {
    if (offset == 0) continue;
    const Value here =
        builder.emit(Op::equal_words, {pointer.scalars[0], builder.constant(offset)});
    const Scalars others = read(offset);
    for (std::size_t i = 0; i < count; ++i) values[i] = builder.select(here, others[i], values[i]);
  }
  return values;
}

Scalars State::load_uniforms(const Object& pointer) {
  Scalars values;
  for (std::vector<Place> waiting{pointer.place}; !waiting.empty();) {
    const Place place = waiting.back();
    waiting.pop_back();
    spend(1);
    for (Word i = place.type->count; i-- > 0;) waiting.push_back(part_of(place, i));
    if (place.type->count > 0) continue;
    const auto word = static_cast<Word>(place.first);
    values.push_back(pointer.offsets.empty() ? builder.emit(Op::uniform, {}, word)
                                             : builder.emit(Op::uniform_at, pointer.scalars, word));
  }
  return values;
}

void State::store(const Object& pointer, const Scalars& values) {
  const Place& place = pointer.place;
  if (place.space != Place::Space::cells) damaged("a variable to write", "one that is read-only");
  expect_scalars(place.type->scalars, values.size());
  if (pointer.offsets.empty()) write_cells(place.first, values, mask);
  for (const std::uint32_t offset : pointer.offsets) {
    const Value here =
        builder.emit(Op::equal_words, {pointer.scalars[0], builder.constant(offset)});
    write_cells(place.first + offset, values, builder.emit(Op::bit_and, {mask, here}));
  }
}

}  // namespace touchstone::program::spirv
