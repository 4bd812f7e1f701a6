// Reads a scene file's "model" and "cockpit" objects: the state of an instance.
#include "formats/scenes/model_objects.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "formats/scenes/model_fields.hpp"
#include "touchstone/model_instance.hpp"

namespace touchstone {
namespace {

constexpr std::int64_t latest_tick = std::int64_t{1} << 53;

constexpr Names<13> instance_keys{
    "color", "visibility", "full_detail", "throttle", "engines_intact", "tick_offset", "lights",
    "cloak", "flashes",    "poses",       "mounts",   "animation",      "time"};

template <std::size_t... counts>
constexpr auto joined(const Names<counts>&... lists) {
  Names<(counts + ...)> all{};
  auto at = all.begin();
  ((at = std::copy(lists.begin(), lists.end(), at)), ...);
  return all;
}

std::int64_t read_tick(const Field& field) {
  return field.integer<std::int64_t>(-latest_tick, latest_tick);
}

Cloak read_cloak(const Field& object) {
  object.check_keys({"strength", "shimmer"});
  Cloak cloak{read_share(object["strength"])};
  object.read("shimmer", cloak.shimmer, read_rgb);
  return cloak;
}

Flash read_flash(const Field& object, const Model& model) {
  object.check_keys({"muzzle", "tick", "duration", "size", "light"});
  const std::size_t muzzles = count_muzzles(model);
  if (muzzles == 0) object.fail("the model has no muzzle");
  Flash flash;
  object.read("muzzle", flash.muzzle,
              [&](const Field& muzzle) { return muzzle.integer<std::size_t>(0, muzzles - 1); });
  object.read("tick", flash.tick, read_tick);
  object.read("duration", flash.duration, [](const Field& ticks) { return ticks.integer(0); });
  object.read("size", flash.size, read_vec3);
  object.read("light", flash.casts_light, &Field::boolean);
  return flash;
}

// The index among the model's parts, and then its pivots, of what `field` names.
std::size_t read_posed_index(const Field& field, const Model& model) {
  if (field.is_number()) return read_part_index(field, model.parts());
  std::vector<std::string_view> names;
  for (const Part& part : model.parts()) names.push_back(part.name);
  names.insert(names.end(), model.pivots().begin(), model.pivots().end());
  return field.one_of(names);
}

void read_part_pose(const Field& object, ModelInstance& instance) {
  object.check_keys({"part", "hidden"}, pose_keys);
  const std::size_t index = read_posed_index(object["part"], instance.model());
  if (index < instance.parts().size()) {
    PartState& state = instance.parts()[index];
    state.pose = read_place(object);
    object.read("hidden", state.hidden, &Field::boolean);
    return;
  }
  if (const auto hidden = object.find("hidden"); hidden && hidden->boolean()) {
    hidden->fail("a pivot has no mesh to hide; hide the parts under it");
  }
  instance.pivots()[index - instance.parts().size()] = read_place(object);
}

std::optional<Playback> read_playback(const Field& object, const Model& model,
                                      SceneScript& script) {
  std::optional<Playback> playback;
  if (object.find("animation") || object.find("time")) {
    playback.emplace();
    object.read("animation", playback->animation, [](const Field& field) {
      return field.is_number() ? std::to_string(field.integer(0)) : std::string(field.text());
    });
    object.read("time", playback->time, &Field::number);
  }
  if (!model.animations().empty()) {
    script.has_animations = true;
    playback = overridden(playback, script);
  }
  if (playback) object.blame([&] { return model.animation(*playback); });
  return playback;
}

void read_instance_state(const Field& object, ModelInstance& instance, SceneScript& script) {
  const Placement placement = read_placement(object);
  instance.place = {placement.position, placement.orientation};
  instance.scale = placement.scale;
  object.read("color", instance.color, read_rgb);
  object.read("visibility", instance.visibility, &Field::positive_float);
  object.read("full_detail", instance.full_detail, &Field::boolean);
  object.read("throttle", instance.throttle,
              [](const Field& field) { return field.float_in(-1, 1); });
  object.read("engines_intact", instance.engines_intact, read_share);
  object.read("tick_offset", instance.tick_offset, read_tick);
  object.read("lights", instance.shown.lights, &Field::boolean);
  object.read("cloak", instance.cloak, read_cloak);
  for (const Field& flash : object.elements_of("flashes")) {
    instance.flashes.push_back(read_flash(flash, instance.model()));
  }
  instance.playback = read_playback(object, instance.model(), script);
  for (const Field& pose : object.elements_of("poses")) read_part_pose(pose, instance);
  const std::vector<Field> mounts = object.elements_of("mounts");
  if (mounts.size() > instance.mounts().size()) {
    object["mounts"].expected(fmt::format("a list of 0 to {}", instance.mounts().size()));
  }
  for (std::size_t i = 0; i < mounts.size(); ++i) {
    mounts[i].check_keys({"scale"}, joined(pose_keys, instance_keys));
    read_instance_state(mounts[i], instance.mounts()[i], script);
  }
}

ModelInstance read_instance(const Field& object, SceneReader& reader) {
  ModelInstance instance(read_model_definition(object, reader));
  instance.name = reader.name(object);
  read_instance_state(object, instance, reader.script());
  reader.counts().add_flashes(object, instance);
  return instance;
}

Submit unless_hidden(const Field& object, Submit submit) {
  const std::optional<Field> hidden = object.find("hidden");
  if (hidden && hidden->boolean()) return [](Scene& /*scene*/, const PoseContext& /*context*/) {};
  return submit;
}

std::optional<Backing> read_backing(const Field& field, SceneReader& reader) {
  if (field.is_boolean()) return field.boolean() ? std::optional(Backing{}) : std::nullopt;
  field.check_keys({"pixels", "texture"});
  Backing backing;
  field.read("pixels", backing.pixels, read_sides);
  if (const auto texture = field.find("texture")) backing.texture = reader.texture(*texture);
  return backing;
}

}  // namespace

Submit read_model_object(const Field& object, Layer layer, SceneReader& reader) {
  object.check_keys({"tick", "seed", "flicker"},
                    joined(object_keys, model_definition_keys, instance_keys));
  std::int64_t tick = 0;
  std::uint32_t seed = 1;
  bool flicker = true;
  object.read("tick", tick, read_tick);
  object.read("seed", seed, [](const Field& field) { return field.integer<std::uint32_t>(); });
  object.read("flicker", flicker, &Field::boolean);
  return unless_hidden(object, [=, instance = read_instance(object, reader)](
                                   Scene& scene, const PoseContext& context) mutable {
    Random random(seed);
    instance.submit(scene, {context.size, tick, flicker ? &random : nullptr}, layer);
  });
}

Submit read_cockpit_object(const Field& object, Layer /*layer*/, SceneReader& reader) {
  object.check_keys({"backing", "color", "poses", "animation", "time"},
                    joined(object_keys, model_definition_keys));
  std::optional<Backing> backing = Backing{};
  if (const auto field = object.find("backing")) backing = read_backing(*field, reader);
  return unless_hidden(object, [backing, cockpit = read_instance(object, reader)](
                                   Scene& scene, const PoseContext& context) mutable {
    submit_cockpit(cockpit, scene, {context.size}, backing);
  });
}

}  // namespace touchstone
