// Submits a model and all that is attached to it, in order.
#include "touchstone/model_instance.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/float_environment.hpp"
#include "model/instance/effect_images.hpp"
#include "model/instance/hull.hpp"
#include "model/instance/model_lights.hpp"
#include "model/instance/plumes.hpp"
#include "model/instance/posing.hpp"
#include "model/placing.hpp"

namespace touchstone {
namespace {

// Each refuses the key and fill lights that the backdrop makes for the other.
constexpr std::uint32_t single_light_mask = 0x03;
constexpr std::uint32_t compound_light_mask = 0x18;
constexpr Vec3 default_flash_size{60, 60, 600};

// What an instance is drawn with, once its host has had its say.
struct Resolved {
  std::string name;
  Place place;
  float scale;
  Cloak cloak;
  bool lights;
  bool full_detail;
};

// An attachment on a part that is shown. `ordinal` counts its kind over all parts.
struct Fitting {
  const Attachment& attachment;
  std::size_t ordinal;
  Place place;
};

void check_range(const ModelInstance& instance, std::string_view key, float value, float least,
                 float most) {
  if (value >= least && value <= most) return;
  throw Error(fmt::format("model \"{}\": {}: expected a number from {} to {}, found {}",
                          instance.name, key, least, most, value));
}

class Submission {
 public:
  Submission(ModelInstance& instance, Resolved resolved, Scene& scene, const Moment& moment,
             Layer layer)
      : instance_(instance),
        data_(instance.model().data()),
        self_(std::move(resolved)),
        scene_(scene),
        moment_(moment),
        layer_(layer),
        posed_(instance),
        places_(posed_.places(self_.place, self_.scale)) {
    check_range(instance, "scale", self_.scale, 0, std::numeric_limits<float>::max());
    check_range(instance, "throttle", instance.throttle, -1, 1);
    check_range(instance, "engines_intact", instance.engines_intact, 0, 1);
    check_range(instance, "cloak", self_.cloak.strength, 0, 1);
  }

  [[nodiscard]] bool under_a_pixel() const {
    if (self_.full_detail || posed_.uses_rig()) return false;  // A rig may move parts anywhere.
    const float pixels = Projection(scene_.camera, moment_.size).scale().x;
    return pixels * instance_.model().radius() * self_.scale * instance_.visibility <
           apparent_distance(scene_.camera, self_.place.position);
  }

  void add_all() {
    for (std::size_t i = 0; i < data_.parts.size(); ++i) add_part(i);
    if (lights_on()) for_each(AttachmentKind::light, &Submission::add_light);
    if (instance_.shown.glows && !cloaked()) for_each(AttachmentKind::glow, &Submission::add_glow);
    for_each(AttachmentKind::muzzle, &Submission::add_flashes);
    if (instance_.shown.mounts) for_each(AttachmentKind::mount, &Submission::add_mount);
  }

 private:
  [[nodiscard]] bool cloaked() const { return self_.cloak.strength > 0; }
  [[nodiscard]] bool lights_on() const { return self_.lights && !cloaked(); }

  [[nodiscard]] std::string name_of(std::string_view piece) const {
    return self_.name.empty() ? std::string(piece) : fmt::format("{}/{}", self_.name, piece);
  }
  [[nodiscard]] std::string name_of(std::string_view kind, std::size_t ordinal) const {
    return name_of(fmt::format("{} {}", kind, ordinal));
  }

  void for_each(AttachmentKind kind, void (Submission::*add)(const Fitting&)) {
    std::size_t ordinal = 0;
    for (std::size_t i = 0; i < data_.parts.size(); ++i) {
      for (const Attachment& attachment : posed_.parts()[i].attachments) {
        if (attachment.kind != kind) continue;
        if (!instance_.parts()[i].hidden) {
          (this->*add)({attachment, ordinal, within(places_[i], attachment.place, self_.scale)});
        }
        ++ordinal;
      }
    }
  }

  void add_part(std::size_t index) {
    const Part& part = posed_.parts()[index];
    PartState& state = instance_.parts()[index];
    if (state.hidden || part.levels.empty()) return;

    MeshObject hull = part_object(part, state, places_[index], self_.scale);
    hull.name = name_of(part_name(part, index));
    hull.color = with_alpha(instance_.color, 1);
    hull.light_mask = data_.compound ? compound_light_mask : single_light_mask;
    hull.flags.baked_colors = lights_on() && !part.levels[0].mesh->data().baked_colors.empty();
    hull.flags.finest = hull.flags.unbounded = self_.full_detail;
    if (cloaked()) {
      scene_.add(shimmer_over(hull, self_.cloak.shimmer, shimmer_texture(data_.textures)), layer_);
      make_see_through(hull, self_.cloak.strength);
    }
    const auto object = std::make_shared<MeshObject>(std::move(hull));
    scene_.add(object, layer_);
    state.submitted = object;
  }

  void add_light(const Fitting& fitting) {
    const Attachment& light = fitting.attachment;
    // Only the low 32 bits of the tick count, and this sum cannot overflow.
    const std::uint32_t tick = static_cast<std::uint32_t>(moment_.tick) +
                               static_cast<std::uint32_t>(instance_.tick_offset);
    const PlacedLight placed{fitting.place.position, self_.scale, blink_level(light.blink, tick)};
    if (placed.level <= 0) return;
    if (const auto point = point_light(light, placed, data_.bake_lights)) {
      scene_.lights.push_back(*point);
    }
    if (auto sprites = light_sprites(light, placed, scene_.camera, data_.textures)) {
      scene_.add(*std::move(sprites), layer_).name = name_of("light", fitting.ordinal);
    }
  }

  void add_glow(const Fitting& fitting) {
    const Attachment& glow = fitting.attachment;
    const float burn =
        glow_burn(glow, instance_.throttle * instance_.engines_intact, moment_.random);
    if (burn <= 0) return;
    const Vec3 size = Vec3{glow.size.x, glow.size.y, glow.size.z * burn} * self_.scale;
    scene_.add(glow_plume(glow.id, fitting.place, size, scene_.camera, data_.textures), layer_)
        .name = name_of("glow", fitting.ordinal);
  }

  void add_flashes(const Fitting& muzzle) {
    for (const Flash& flash : instance_.flashes) {
      const float scale = flash_scale(flash, moment_.tick);
      if (scale <= 0 || flash.muzzle.value_or(muzzle.ordinal) != muzzle.ordinal) continue;
      const Vec3 size = flash.size ? *flash.size * self_.scale
                                   : default_flash_size * distance_unit(scene_.camera);
      scene_.add(flash_plume(muzzle.place, size * scale, data_.textures), Layer::world).name =
          name_of("flash", muzzle.ordinal);
      if (flash.casts_light) {
        if (!flash_hue_) flash_hue_ = flash_hue(data_.textures);
        scene_.lights.push_back(flash_light(muzzle.place.position, size.z, scale, *flash_hue_));
      }
    }
  }

  void add_mount(const Fitting& fitting) {
    ModelInstance& mount = instance_.mounts()[fitting.ordinal];
    Resolved resolved{mount.name.empty() ? name_of("mount", fitting.ordinal) : name_of(mount.name),
                      within(fitting.place, mount.place, self_.scale),
                      self_.scale * mount.scale,
                      cloaked() ? self_.cloak : mount.cloak,
                      self_.lights && mount.shown.lights,
                      self_.full_detail || mount.full_detail};
    Submission submission(mount, std::move(resolved), scene_, moment_, layer_);
    if (!submission.under_a_pixel()) submission.add_all();
  }

  ModelInstance& instance_;
  const ModelData& data_;
  Resolved self_;
  Scene& scene_;
  const Moment& moment_;
  Layer layer_;
  PosedParts posed_;
  std::vector<Place> places_;
  std::optional<Rgb> flash_hue_;
};

}  // namespace

ModelInstance::ModelInstance(ModelRef model) : model_(std::move(model)) {
  if (!model_) throw Error("expected a model to make an instance of, found null");
  pivots_.resize(model_->pivots().size());
  for (const Part& part : model_->parts()) {
    parts_.push_back({.hidden = part.damaged});
    for (const Attachment& attachment : part.attachments) {
      if (attachment.kind == AttachmentKind::mount) mounts_.emplace_back(attachment.model);
    }
  }
}

void ModelInstance::submit(Scene& scene, const Moment& moment, Layer layer) {
  const FloatEnvironment environment;
  Submission submission(*this, {name, place, scale, cloak, shown.lights, full_detail}, scene,
                        moment, layer);
  if (!submission.under_a_pixel()) submission.add_all();
}

}  // namespace touchstone
