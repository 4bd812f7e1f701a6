#include "core/state_fields.hpp"

#include <fmt/core.h>

#include <string>

#include "touchstone/error.hpp"
#include "touchstone/names.hpp"

namespace touchstone {
namespace {

// The keys that lead to a value. Text is made of them only for an error.
struct KeyPath {
  const KeyPath* parent;
  std::string_view key;

  [[nodiscard]] std::string text() const {
    return parent != nullptr ? fmt::format("{}.{}", parent->text(), key) : std::string(key);
  }
  [[noreturn]] void fail(std::string_view expected, std::string_view found) const {
    throw Error(fmt::format("{}: expected {}, found {}", text(), expected, found));
  }
};

[[noreturn]] void fail_range(const KeyPath& path, FloatRange valid, float found) {
  path.fail(valid.most == FloatRange{}.most ? "a finite number"
                                            : fmt::format("{} to {}", valid.least, valid.most),
            fmt::format("{}", found));
}

void check_fixed_texture(const Texture& texture, const KeyPath& path) {
  if (texture.kind() == TextureKind::depth_target || texture.kind() == TextureKind::stack) {
    path.fail("a picture or a color target", texture.is_target() ? "a depth target" : "a stack");
  }
  if (texture.format() != TexelFormat::rgba8 || texture.samples() != 1) {
    path.fail("one sample of rgba8, since only programs read others",
              fmt::format("{} of {}", texture.samples(), name_of(texture.format())));
  }
}

template <typename Group>
void check_group(const Group& group, const KeyPath* parent);

template <typename Value>
void check_value(const Value& value, const FieldRules& rules, const KeyPath& path) {
  if constexpr (is_optional<Value>) {
    if (value) check_value(*value, rules, path);
  } else if constexpr (StateGroup<Value>) {
    check_group(value, &path);
  } else if constexpr (std::is_same_v<Value, float>) {
    if (!(value >= rules.valid.least && value <= rules.valid.most)) {
      fail_range(path, rules.valid, value);
    }
  } else if constexpr (std::is_enum_v<Value>) {
    if (static_cast<std::size_t>(value) >= enum_names(value).size()) {
      path.fail("one of its named values", std::to_string(static_cast<int>(value)));
    }
  } else if constexpr (std::is_same_v<Value, Addressing>) {
    check_value(value.u, rules, path);
    check_value(value.v, rules, path);
  } else if constexpr (std::is_same_v<Value, TextureRef>) {
    if (rules.required && !value) path.fail("a texture", "none");
    if (value) check_fixed_texture(*value, path);
  }
}

template <typename Group>
void check_group(const Group& group, const KeyPath* parent) {
  for_each_field<Group>([&](const auto& each) {
    check_value(group.*each.member, each.rules, {parent, each.key});
  });
  if constexpr (std::is_same_v<Group, Filter>) {
    if (group.max_level < group.min_level) {
      KeyPath{parent, "max_level"}.fail(fmt::format("at least min_level, {}", group.min_level),
                                        fmt::format("{}", group.max_level));
    }
  }
}

}  // namespace

[[gnu::flatten]] StateSet StateSet::used_by(const State& state) {
  static const State defaults;
  StateSet used;
  std::uint64_t bit = 1;
  for_each_field<State>([&](const auto& each) {
    if (state.*each.member != defaults.*each.member) used.bits_ |= bit;
    bit <<= 1;
  });
  return used;
}

void check_state(const State& state) { check_group(state, nullptr); }

void check_sampling(const Sampling& sampling) {
  const auto check = [](std::string_view key, const auto& value, FieldRules rules = {}) {
    check_value(value, rules, {nullptr, key});
  };
  check("filter", sampling.filter);
  check("address", sampling.address);
  check("address", sampling.address_w);
  for (const float channel : sampling.border) check("border", channel);
  check("compare", sampling.compare);
  check("anisotropy", static_cast<float>(sampling.anisotropy), {.valid = {1, 16}});
  for (const Swizzle channel : sampling.swizzle) check("swizzle", channel);
}

}  // namespace touchstone
