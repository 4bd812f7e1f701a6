#include "scene/layers.hpp"

#include <algorithm>
#include <optional>
#include <utility>
#include <variant>

#include "scene/figures.hpp"
#include "scene/single_pass.hpp"
#include "scene/sprites.hpp"
#include "scene/stars.hpp"

namespace touchstone::pipeline {
namespace {

// An object that is to be drawn. Making its batches changes nothing that another job reads.
struct Job {
  std::variant<Instance, const SpriteSet*, MovingField, const LineObject*, const Ball*> subject;
  std::size_t triangles = 0;  // Roughly, and at most.
  bool sorts_alone = false;
  std::vector<Batch> batches{};
};

struct JobMaker {
  const Stage& stage;
  SceneReport& report;

  std::optional<Job> operator()(MeshObject& object) const {
    const std::optional<Instance> instance = select(object, stage, report);
    if (!instance) return std::nullopt;
    return Job{*instance, instance->mesh->geometry().triangles,
               object.flags.sorted || stage.layer == Layer::overlay};
  }
  std::optional<Job> operator()(const SpriteSet& set) const {
    if (set.scale == 0) return std::nullopt;
    return Job{&set, 2 * set.sprites.size()};
  }
  std::optional<Job> operator()(StarField& field) const {
    return Job{advance(field, stage.view.camera()), 2 * field.stars.size()};
  }
  std::optional<Job> operator()(const LineObject& lines) const {
    if (lines.scale == 0) return std::nullopt;
    return Job{&lines, 2 * lines.segments.size()};
  }
  std::optional<Job> operator()(const Ball& ball) const { return Job{&ball, 30}; }
};

struct BatchMaker {
  const Stage& stage;
  Worker& worker;
  Job& job;

  void add(std::optional<Batch> batch) const {
    if (!batch) return;
    if (stage.scene.single_pass) fold_second_pass(*batch, stage, worker.arena);
    job.batches.push_back(std::move(*batch));
  }

  void operator()(const Instance& instance) const {
    worker.meshes.begin(instance, stage, worker.arena);
    const std::span<const Group> groups = instance.mesh->groups();
    for (std::size_t i = 0; i < groups.size(); ++i) {
      const Material& material = groups[i].material;
      const bool blended =
          !is_opaque(material) || stage.is_see_through(instance.object->name, material.first);
      add(worker.meshes.batch(i, material, job.sorts_alone || blended));
    }
  }
  void operator()(const SpriteSet* set) const {
    job.batches = sprite_batches(*set, stage, worker.arena);
  }
  void operator()(const MovingField& field) const { add(star_batch(field, stage, worker.arena)); }
  template <typename Figure>
  void operator()(const Figure* figure) const {
    add(figure_batch(*figure, stage, worker.meshes, worker.arena));
  }
};

std::vector<Job> make_jobs(std::span<const SceneObject> objects, const JobMaker& maker) {
  std::vector<Job> jobs;
  jobs.reserve(objects.size());
  for (std::size_t i = objects.size(); i-- > 0;) {
    std::optional<Job> job = std::visit(
        [&](const auto& object) { return object->hidden ? std::nullopt : maker(*object); },
        objects[i]);
    if (!job) continue;
    maker.stage.tally.add_drawn(job->triangles);
    jobs.push_back(std::move(*job));
  }
  return jobs;
}

// Stretches of jobs, each worth waking a thread for.
std::vector<std::span<Job>> share_out(std::span<Job> jobs) {
  constexpr std::size_t cost_of_a_job = 100;  // In triangles.
  constexpr std::size_t least_share = 8000;
  std::vector<std::span<Job>> shares;
  for (std::size_t first = 0, end = 0; first < jobs.size(); first = end) {
    for (std::size_t cost = 0; end < jobs.size() && cost < least_share; ++end) {
      cost += cost_of_a_job + jobs[end].triangles;
    }
    shares.push_back(jobs.subspan(first, end - first));
  }
  return shares;
}

void paint(Job& job, Painter& painter, Tally& tally, std::vector<Batch>& deferred) {
  std::vector<Batch> batches = std::move(job.batches);
  for (const Batch& batch : batches) {
    if (batch.sorted) tally.add_sorted(batch.indices.size() / 3);
  }
  if (job.sorts_alone) {
    painter.draw_sorted(batches);
    return;
  }
  for (Batch& batch : batches) {
    if (batch.sorted) {
      deferred.push_back(std::move(batch));
    } else {
      painter.draw(std::move(batch));
    }
  }
}

}  // namespace

void draw_layer(std::span<const SceneObject> objects, const Stage& stage, Workshop& workshop,
                Painter& painter, SceneReport& report) {
  std::vector<Job> jobs = make_jobs(objects, {stage, report});
  const std::vector<std::span<Job>> shares = share_out(jobs);
  std::vector<Batch> deferred;
  // A few shares at a time, so that batches are painted while they are still in the cache.
  const std::size_t wave_size = 8 * workshop.workers.size();
  for (std::size_t first = 0; first < shares.size(); first += wave_size) {
    const auto wave = std::span(shares).subspan(first, std::min(wave_size, shares.size() - first));
    workshop.pool.for_each(wave.size(), [&](std::size_t share, int worker) {
      for (Job& job : wave[share]) {
        std::visit(BatchMaker{stage, workshop.workers[worker], job}, job.subject);
      }
    });
    for (const std::span<Job> share : wave) {
      for (Job& job : share) paint(job, painter, stage.tally, deferred);
    }
  }
  painter.draw_sorted(deferred);
}

}  // namespace touchstone::pipeline
