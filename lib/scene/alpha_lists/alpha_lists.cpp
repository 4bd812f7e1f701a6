// The two lists, and the caller's state that feeds them.
#include "touchstone/alpha_lists.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "core/float_environment.hpp"
#include "scene/alpha_lists/alpha_context.hpp"
#include "scene/checks.hpp"
#include "scene/look_data.hpp"

namespace touchstone {
namespace {

using pipeline::Instance;

// What a list keeps of a submission.
struct Capture {
  MeshObject object;
  Instance instance;  // Of `object`.
  std::optional<AlphaMaterial> material;
};

struct Entry {
  std::shared_ptr<const Capture> new_object;  // Only on a submission's first entry in this list.
  std::size_t group;
  bool overridden;
};

// Who is drawing, as the helpers set it for a while.
struct Owner {
  std::optional<DetailSurface> detail{};
  bool skips_untextured = false;
};

// Gives a variable another value until the end of the scope.
template <typename Value>
class Scoped {
 public:
  Scoped(Value& variable, Value value)
      : variable_(&variable), saved_(std::exchange(variable, std::move(value))) {}
  Scoped(const Scoped&) = delete;
  Scoped& operator=(const Scoped&) = delete;
  ~Scoped() { *variable_ = std::move(saved_); }

 private:
  Value* variable_;
  Value saved_;
};

void check(const std::optional<DetailSurface>& detail) {
  if (!detail) return;
  if (!detail->texture) throw Error("detail.texture: expected a texture, found none");
  pipeline::check_finite("detail.tiling", detail->tiling);
}

bool is_textured(const Pass& pass) { return pass.texture && pass.uv != UvSource::none; }

bool is_translucent(const Surface& surface) {
  return (surface.type & surface_type::translucent) != 0;
}

Buffer<Vertex> with_alpha(const Buffer<Vertex>& vertices, float alpha, pipeline::Arena& arena) {
  const std::uint32_t bits = pipeline::pack({0, 0, 0, alpha});
  const auto out = arena.allocate<Vertex>(vertices.size());
  std::ranges::transform(vertices, out.begin(), [&](Vertex vertex) {
    vertex.color = (vertex.color & 0xFFFFFF) | bits;
    return vertex;
  });
  return arena.share(out);
}

}  // namespace

class AlphaLists::Driver {
 public:
  Driver(AlphaSettings policy, const pipeline::AlphaContext& frame)
      : settings(std::move(policy)), context(frame) {}

  void submit(const Instance& instance) {
    const Mesh& mesh = *instance.mesh;
    const RouteConditions conditions{sky, owner.detail.has_value(), opacity() < 1};
    const AlphaListCounts before = counts();
    for (std::size_t i = 0; i < mesh.groups().size(); ++i) {
      const Group& group = mesh.groups()[i];
      if (group.polygons == 0 || (owner.skips_untextured && !is_textured(group.material.first))) {
        continue;
      }
      const Route way = route(subset_mask(mesh, i), settings, conditions);
      const Entry entry{nullptr, i, way == Route::clip_list_and_now};
      if (way == Route::alpha_list) {
        append(alpha_list_, entry, instance, alpha_list_.size() == before.alpha);
      } else if (way != Route::now) {
        append(clip_list_, entry, instance, clip_list_.size() == before.clip);
      }
      if (way == Route::now || way == Route::clip_list_and_now) {
        draw(instance, i, false, owner.detail);
      }
    }
  }

  bool flush(float fullness) {
    const auto longest = static_cast<float>(std::max(clip_list_.size(), alpha_list_.size()));
    if (longest < fullness * alpha_list_capacity) return false;
    replay(std::exchange(clip_list_, {}));
    replay(std::exchange(alpha_list_, {}));
    return true;
  }

  [[nodiscard]] AlphaListCounts counts() const { return {clip_list_.size(), alpha_list_.size()}; }

  const AlphaSettings settings;
  const pipeline::AlphaContext context;
  bool sky = false;
  Owner owner;
  std::optional<AlphaMaterial> material;
  std::optional<Portal::Seen> portal_view;

 private:
  [[nodiscard]] float opacity() const { return material ? material->opacity : 1; }

  void append(std::vector<Entry>& list, Entry entry, const Instance& instance, bool is_first) {
    if (list.size() == alpha_list_capacity) {
      ++context.report.lost_entries;
      return;
    }
    if (is_first) {
      auto capture = std::make_shared<Capture>(Capture{*instance.object, instance, material});
      capture->instance.object = &capture->object;
      entry.new_object = std::move(capture);
    }
    list.push_back(std::move(entry));
  }

  void replay(const std::vector<Entry>& list) {
    Instance installed;
    for (const Entry& entry : list) {
      if (entry.new_object) {
        installed = entry.new_object->instance;
        material = entry.new_object->material;
      }
      draw(installed, entry.group, entry.overridden, std::nullopt);
    }
  }

  void draw(Instance instance, std::size_t index, bool overridden,
            const std::optional<DetailSurface>& detail) {
    if (portal_view) {
      instance.portal = portal_view;
      instance.may_cross = true;
    }
    const Group& group = instance.mesh->groups()[index];
    const SurfaceState state = surface_state(group.surface, overridden);
    const bool wraps = (subset_mask(*instance.mesh, index) & subset_bit::stippled) != 0;
    Material one_pass{.first = group.material.first, .maps = group.material.maps};
    one_pass.first.blend = state.blend;
    one_pass.first.alpha_test = state.alpha_test;
    one_pass.first.address = {wraps ? Address::wrap : Address::clamp};
    one_pass.first.tint.a *= opacity();

    pipeline::Worker& worker = context.worker;
    worker.meshes.begin(instance, context.stage, worker.arena);
    std::vector<pipeline::DrawBatch> batches;
    worker.meshes.add_batches(index, one_pass, false, batches);
    for (pipeline::DrawBatch& batch : batches) {
      Draw& pass = batch.passes.front();
      pass.state.depth_write = state.depth_write;
      float alpha = opacity();
      if (is_translucent(group.surface)) {
        alpha *= 1 - group.surface.translucency;
        pass.vertices = with_alpha(pass.vertices, alpha, worker.arena);
      }
      if (detail && detail->tiling != 0) {
        pass.state.stage2 = Stage2{.texture = detail->texture,
                                   .combine = Combine::detail,
                                   .tiling = detail->tiling,
                                   .opacity = alpha};
      }
      context.painter.draw(std::move(batch));
    }
  }

  std::vector<Entry> clip_list_;
  std::vector<Entry> alpha_list_;
};

AlphaLists::AlphaLists(const AlphaSettings& settings, const pipeline::AlphaContext& context)
    : driver_(std::make_unique<Driver>(settings, context)) {
  check(settings.details.building);
  check(settings.details.environment);
}

AlphaLists::~AlphaLists() = default;

void AlphaLists::submit(MeshObject& object) {
  const FloatEnvironment environment;
  const pipeline::AlphaContext& context = driver_->context;
  pipeline::check_named(object);
  pipeline::for_each_copy(object, pipeline::CopyOrder::first_to_last, [&](MeshObject& one) {
    if (const auto instance = select(one, context.stage, context.report)) {
      context.stage.counter.add_drawn(instance->mesh->geometry().triangles);
      if (!object.copies.empty()) context.stage.counter.add_copy(*instance->mesh, false);
      driver_->submit(*instance);
    }
    add_casters(one, context.stage, context.casters);
  });
}

bool AlphaLists::flush(float fullness) {
  const FloatEnvironment environment;
  return driver_->flush(fullness);
}

void AlphaLists::set_sky(bool drawing_sky) { driver_->sky = drawing_sky; }

void AlphaLists::set_detail(std::optional<DetailSurface> detail) {
  check(detail);
  driver_->owner.detail = std::move(detail);
}

void AlphaLists::set_material(std::optional<AlphaMaterial> material) {
  if (material && !(material->opacity >= 0 && material->opacity <= 1)) {
    throw Error(fmt::format("opacity: expected 0 to 1, found {}", material->opacity));
  }
  driver_->material = material;
}

void AlphaLists::set_portal_view(const std::shared_ptr<const Portal>& portal) {
  driver_->portal_view = portal ? std::optional(portal->seen) : std::nullopt;
}

void AlphaLists::clear_depth() { driver_->context.painter.clear({.depth = 0}); }

void AlphaLists::sky(const Steps& steps) {
  const Scoped<bool> drawing_sky(driver_->sky, true);
  steps(*this);
}

void AlphaLists::interior_cell(const Steps& steps) {
  const Scoped<Owner> owner(driver_->owner, {driver_->settings.details.environment, true});
  steps(*this);
}

void AlphaLists::building(const Steps& steps) {
  const Scoped<Owner> owner(driver_->owner, {driver_->settings.details.building});
  flush();
  steps(*this);
}

void AlphaLists::building_parts(const Steps& steps) {
  const Scoped<Owner> owner(driver_->owner, {});
  steps(*this);
}

void AlphaLists::land_cell(const Steps& steps) {
  steps(*this);
  flush(0.75F);
}

void AlphaLists::end_outdoors() {
  flush();
  clear_depth();
}

AlphaListCounts AlphaLists::counts() const { return driver_->counts(); }

std::optional<AlphaMaterial> AlphaLists::material() const { return driver_->material; }

std::vector<SceneObject> pipeline::draw_with_alpha_lists(const AlphaPolicy& policy,
                                                         const AlphaContext& context) {
  AlphaLists lists(policy.settings, context);
  if (policy.steps) policy.steps(lists);
  std::vector<SceneObject> others;
  for (const SceneObject& any : context.stage.scene.objects(Layer::world)) {
    if (MeshObject* mesh = as_mesh(any)) {
      lists.submit(*mesh);
    } else {
      others.push_back(any);
    }
  }
  lists.flush();
  return others;
}

}  // namespace touchstone
