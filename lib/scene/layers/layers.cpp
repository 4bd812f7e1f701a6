#include "scene/layers/layers.hpp"

#include <algorithm>
#include <optional>
#include <utility>
#include <variant>

#include "scene/layers/joining.hpp"
#include "scene/meshes/single_pass.hpp"
#include "scene/objects/figures.hpp"
#include "scene/objects/sprites.hpp"
#include "scene/objects/stars.hpp"

namespace touchstone::pipeline {
namespace {

// An object that is to be drawn. Making its batches changes nothing that another job reads.
struct Job {
  std::variant<Instance, const SpriteSet*, MovingField, const LineObject*, const Ball*> subject;
  std::size_t triangles = 0;  // Roughly, and at most.
  bool sorts_alone = false;
  std::vector<DrawBatch> batches{};
};

struct JobMaker {
  const Stage& stage;
  SceneReport& report;
  std::vector<Job>& jobs;

  void add(Job job) const {
    stage.counter.add_drawn(job.triangles);
    jobs.push_back(std::move(job));
  }

  void operator()(MeshObject& object) const {
    const bool sorts_alone = object.flags.sorted || stage.layer == Layer::overlay;
    for_each_copy(object, CopyOrder::last_to_first, [&](MeshObject& one) {
      std::optional<Instance> instance = select(one, stage, report);
      if (!instance) return;
      instance->object = &object;
      add({*instance, instance->mesh->geometry().triangles, sorts_alone});
      if (!object.copies.empty()) stage.counter.add_copy(*instance->mesh, sorts_alone);
    });
  }
  void operator()(const SpriteSet& set) const {
    if (set.scale != 0) add({&set, 2 * set.sprites.size()});
  }
  void operator()(StarField& field) const {
    add({advance(field, stage.view.camera()), 2 * field.stars.size()});
  }
  void operator()(const LineObject& lines) const {
    if (lines.scale != 0) add({&lines, 2 * lines.segments.size()});
  }
  void operator()(const Ball& ball) const { add({&ball, 30}); }
};

// Makes the batches of some jobs in a row.
class BatchMaker {
 public:
  BatchMaker(const Stage& stage, Worker& worker) : stage_(stage), worker_(worker) {}

  void make(std::span<Job> jobs) {
    for (Job& job : jobs) {
      std::visit([&](const auto& subject) { make(subject, job); }, job.subject);
    }
    finish_joining();
    worker_.scratch.start_frame();
    if (!stage_.scene.single_pass) return;
    for (Job& job : jobs) {
      if (std::holds_alternative<const SpriteSet*>(job.subject)) continue;
      for (DrawBatch& batch : job.batches) fold_second_pass(batch, stage_, worker_.arena);
    }
  }

 private:
  void make(const Instance& instance, Job& job) {
    const bool is_copy = !instance.object->copies.empty();
    worker_.meshes.begin(instance, stage_, is_copy ? worker_.scratch : worker_.arena);
    const std::span<const Group> groups = instance.mesh->groups();
    for (std::size_t i = 0; i < groups.size(); ++i) {
      const Material& material = groups[i].material;
      const bool blended =
          !is_opaque(material) || stage_.is_see_through(instance.object->name, material.first);
      worker_.meshes.add_batches(i, material, job.sorts_alone || blended,
                                 is_copy ? unjoined_ : job.batches);
      for (const DrawBatch& batch : unjoined_) join(batch, {&job, instance.object, &groups[i]});
      unjoined_.clear();
    }
  }
  void make(const SpriteSet* set, Job& job) const {
    job.batches = sprite_batches(*set, stage_, worker_.arena);
  }
  void make(const MovingField& field, Job& job) const {
    add(star_batch(field, stage_, worker_.arena), job);
  }
  template <typename Figure>
  void make(const Figure* figure, Job& job) const {
    add(figure_batch(*figure, stage_, worker_.meshes, worker_.arena), job);
  }
  static void add(std::optional<DrawBatch> batch, Job& job) {
    if (batch) job.batches.push_back(std::move(*batch));
  }

  // Where a copy's batch comes from.
  struct Origin {
    Job* job = nullptr;
    const MeshObject* object = nullptr;
    const Group* group = nullptr;
  };

  // Batches are joined only where that leaves every triangle in its place in the frame's order.
  void join(const DrawBatch& batch, const Origin& origin) {
    const Group& group = *origin.group;
    const bool keeps_order = batch.sorted ? !origin.job->sorts_alone : !group.material.second;
    if (!keeps_order || origin.object != first_.object || origin.group != first_.group) {
      finish_joining();
      first_ = origin;
    }
    joiner_.add(batch);
  }
  void finish_joining() {
    if (first_.job != nullptr) first_.job->batches.push_back(joiner_.take(worker_.arena));
  }

  const Stage& stage_;
  Worker& worker_;
  BatchJoiner joiner_;
  std::vector<DrawBatch> unjoined_;
  Origin first_;  // Of what the joiner holds.
};

std::vector<Job> make_jobs(std::span<const SceneObject> objects, const Stage& stage,
                           SceneReport& report) {
  std::size_t most = objects.size();
  for (const SceneObject& any : objects) {
    if (const MeshObject* mesh = as_mesh(any)) most += mesh->copies.size();
  }
  std::vector<Job> jobs;
  jobs.reserve(most);
  for (std::size_t i = objects.size(); i-- > 0;) {
    std::visit(
        [&](const auto& object) {
          if (!object->hidden) JobMaker{stage, report, jobs}(*object);
        },
        objects[i]);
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

// Writes only the depth of a sorted batch's fragments of alpha 1.
DrawBatch solid_depth(const DrawBatch& sorted) {
  std::vector<IndexRun> runs;
  for (const IndexRun& run : sorted.runs) {
    if (!runs.empty() && runs.back().primitive == run.primitive &&
        runs.back().first + runs.back().count == run.first) {
      runs.back().count += run.count;
    } else {
      runs.push_back(run);
    }
  }
  DrawBatch batch{{sorted.passes.front()}, sorted.indices, std::move(runs)};
  State& state = batch.passes.front().state;
  state.alpha_test = AlphaTest{.reference = 255};
  state.depth_write = true;
  state.color_mask = {false, false, false, false};
  return batch;
}

void paint(Job& job, Painter& painter, LimitCounter& counter, std::vector<DrawBatch>& deferred) {
  std::vector<DrawBatch> batches = std::move(job.batches);
  for (const DrawBatch& batch : batches) {
    if (batch.sorted) counter.add_sorted(batch.indices.size() / 3);
  }
  if (job.sorts_alone) {
    painter.draw_sorted(batches);
    return;
  }
  for (DrawBatch& batch : batches) {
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
  std::vector<Job> jobs = make_jobs(objects, stage, report);
  const std::vector<std::span<Job>> shares = share_out(jobs);
  std::vector<DrawBatch> deferred;
  // A few shares at a time, so that batches are painted while they are still in the cache.
  const std::size_t wave_size = 8 * workshop.workers.size();
  for (std::size_t first = 0; first < shares.size(); first += wave_size) {
    const auto wave = std::span(shares).subspan(first, std::min(wave_size, shares.size() - first));
    workshop.pool.for_each(wave.size(), [&](std::size_t share, int worker) {
      BatchMaker(stage, workshop.workers[worker]).make(wave[share]);
    });
    for (const std::span<Job> share : wave) {
      for (Job& job : share) paint(job, painter, stage.counter, deferred);
    }
  }
  for (const DrawBatch& batch : deferred) {
    if (batch.solid_at_full_alpha && stage.layer == Layer::world) painter.draw(solid_depth(batch));
  }
  painter.draw_sorted(deferred);
}

}  // namespace touchstone::pipeline
