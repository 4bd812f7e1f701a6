// Draws a batch with a fragment program. Each primitive is walked in stamps, which take the depth
// and stencil tests at once if nothing forbids that. What is left fills blocks, and each block is
// shaded and then written, stamp by stamp, in order.
#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "software/program_kernel.cpp"
#include <hwy/foreach_target.h>  // Must come before the other Highway headers.
#include <hwy/highway.h>

#include "software/kernels/color_writes-inl.hpp"
#include "software/kernels/coverage-inl.hpp"
#include "software/kernels/entry_points-inl.hpp"
#include "software/kernels/inputs-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::software::HWY_NAMESPACE {
namespace {

// When a fragment takes the depth and stencil tests.
enum class Testing : std::uint8_t {
  early,
  late,
  twice,  // Late, but one that would fail the depth test already is not shaded.
};

// What a draw's state and program come to together.
struct Plan {
  explicit Plan(const Workspace& work) {
    const Pipeline& pipeline = *work.batch.pipeline;
    const State& state = *pipeline.state;
    const Ports& ports = work.block->ports;
    to_coverage = state.alpha_to_coverage && work.tile.samples > 1;
    sample_mask = work.tile.samples > 1 ? state.sample_mask : 1;
    rejects = ports.discarded != nullptr || pipeline.resolved.alpha_test || to_coverage;
    shades = rejects || ports.depth != nullptr || pipeline.resolved.shades || pipeline.observed;
    uses_depth = pipeline.resolved.uses_depth;
    writes_depth = state.depth_write;
    needs_quads = ports.needs_quads;
    is_simple = work.tile.samples == 1 && !pipeline.resolved.uses_stencil && !state.counted &&
                !pipeline.observed &&
                work.tile.attachments[depth_attachment].format == TexelFormat::depth32f;
    if (ports.tests_early || !(rejects || ports.depth != nullptr || pipeline.observed)) return;
    // Writes that are still to come can only make these comparisons harder to pass.
    const bool stays_hidden = !state.depth_write || state.depth_test != Compare::not_equal;
    testing = stays_hidden && state.depth_test != Compare::always && ports.depth == nullptr &&
                      !pipeline.resolved.uses_stencil && !pipeline.observed
                  ? Testing::twice
                  : Testing::late;
  }

  Testing testing = Testing::early;
  unsigned sample_mask;
  bool to_coverage;
  bool rejects;  // Whether outputs decide which samples are kept.
  bool shades;
  bool uses_depth;
  bool writes_depth;
  bool needs_quads;
  bool is_simple;  // Whether it has one sample and, before shading, at most a plain depth test.
};

HWY_INLINE Ints stored_depth(const Tile& tile, Ints depth) {
  if (tile.attachments[depth_attachment].format != TexelFormat::depth16) return depth;
  const Words bits = as_words(depth);
  return as_ints(Codec::encode(TexelFormat::depth16, {bits, bits, bits, bits})[0]);
}

HWY_INLINE IntMask test_stamp(Workspace& work, const DepthStencilTests& tests, IntMask live,
                              Ints depth, int pixel, int sample) {
  const Pipeline& pipeline = *work.batch.pipeline;
  Tile::Plane& depths = work.tile.attachments[depth_attachment].first[sample];
  Tile::Plane& stencils = work.tile.attachments[stencil_attachment].first[sample];
  Pixels pixels{depth, depth, depth};
  if (pipeline.resolved.uses_depth) pixels.depth = load_stamp(depths, pixel);
  if (pipeline.resolved.uses_stencil) pixels.stencil = load_stamp(stencils, pixel);
  live = tests(live, depth, pixels);
  if (pipeline.state->depth_write) store_stamp(pixels.depth, depths, pixel);
  if (pipeline.resolved.uses_stencil) store_stamp(pixels.stencil, stencils, pixel);
  return live;
}

// The steps that may take a fragment's samples from it, from the last to the first. Each has a bit
// in block.survivors, above those of the samples.
constexpr int passes_alpha_test = 1 << max_samples;
constexpr int is_not_discarded = passes_alpha_test << 1;

void find_survivors(Workspace& work, const Plan& plan) {
  Block& block = *work.block;
  const Ports& ports = block.ports;
  AlphaTester test(*work.batch.pipeline);
  const Floats samples = splat(static_cast<float>(work.tile.samples));
  for (std::ptrdiff_t at = 0; at < block.size; at += lanes) {
    const Words alpha = hn::Load(du, ports.colors[0][3] + at);
    Ints kept = splat(passes_alpha_test - 1);
    if (plan.to_coverage) {
      kept = (splat(1) << hn::NearestInt(Codec::saturate(as_float(alpha)) * samples)) - splat(1);
    }
    kept = select(test.passes(as_ints(Codec::to_steps(alpha, 255))),
                  kept | splat(passes_alpha_test), hn::Zero(di));
    kept = kept | splat(is_not_discarded);
    if (ports.discarded != nullptr) {
      kept = hn::AndNot(as_ints(hn::Load(du, ports.discarded + at)), kept);
    }
    store(as_words(kept), block.survivors[at]);
  }
}

// Narrows each stamp's live lanes by the program's outputs, and by the tests if they are late.
HWY_NOINLINE void sift_stamps(Workspace& work, const Plan& plan) {
  Block& block = *work.block;
  FragmentFates& fates = work.fates;
  const int samples = work.tile.samples;
  if (plan.rejects) find_survivors(work, plan);
  for (int index = 0; index < block.stamp_count; ++index) {
    Stamp& stamp = block.stamps[index];
    Unpacker unpack(stamp);
    const DepthStencilTests tests(work, stamp.faces_back);
    const Ints survivors = plan.rejects ? as_ints(unpack(block.survivors.data())) : splat(-1);
    const auto has = [&](int bit) TOUCHSTONE_INLINED { return hn::TestBit(survivors, splat(bit)); };
    for (int sample = 0; sample < samples; ++sample) {
      if (stamp.live[sample] == 0) continue;
      IntMask live = load_mask(stamp.live[sample]);
      live = narrow(live, has(is_not_discarded), fates.discarded);
      live = narrow(live, has(passes_alpha_test), fates.rejected_by_alpha);
      live = narrow(live, has(1 << sample), fates.uncovered);
      if (plan.testing != Testing::early) {
        std::int32_t& depths = block.depths[std::size_t{lanes} * (index * samples + sample)];
        if (block.ports.depth != nullptr) {
          const Floats given = as_float(unpack(block.ports.depth));
          store(stored_depth(work.tile, bits_of(Codec::saturate(given))), depths);
        }
        live = test_stamp(work, tests, live, load(depths), stamp.pixel, sample);
      }
      stamp.live[sample] = static_cast<std::uint16_t>(mask_bits(live));
    }
  }
}

// A bit for each sample that is live in the first stamp.
HWY_NOINLINE std::uint8_t live_samples(const Workspace& work) {
  unsigned samples = 0;
  for (int sample = 0; sample < work.tile.samples; ++sample) {
    samples |= work.block->stamps[0].live[sample] != 0 ? 1U << sample : 0;
  }
  return static_cast<std::uint8_t>(samples);
}

// The lane of the observed pixel.
int observed_lane(const Workspace& work) {
  const Box& pixel = work.batch.clip;
  return pixel.left % 2 + pixel.top % 2 * stamp_width;
}

HWY_NOINLINE void observe_outputs(Workspace& work, const Plan& plan) {
  Block& block = *work.block;
  block.observed.shaded = true;
  block.observed.passed = live_samples(work);
  if (plan.testing == Testing::early) return;
  const int lane = std::countr_zero(block.observed.covered) * lanes + observed_lane(work);
  block.observed.depth = std::bit_cast<float>(block.depths[lane]);
}

// Shades the block, writes it and empties it.
HWY_NOINLINE void finish_block(Workspace& work, const Plan& plan) {
  Block& block = *work.block;
  const Pipeline& pipeline = *work.batch.pipeline;
  if (block.size == 0) return;
  block.evaluator.run(block.size, *pipeline.shader->sampler);
  if (plan.rejects || plan.testing != Testing::early) sift_stamps(work, plan);
  if (pipeline.observed) observe_outputs(work, plan);
  for (std::size_t target = 0; target < max_color_targets; ++target) {
    if (pipeline.resolved.write_mask != 0 && block.ports.has_color[target] &&
        work.tile.attachments[target].first != nullptr) {
      write_color(work, target);
    }
  }
  block.size = block.stamp_count = 0;
}

// Takes one primitive into the block. It copies what its loop needs, since any store to the tile
// might otherwise change that, for all the compiler knows.
template <typename Shape, typename Edges, bool is_simple>
class Walker {
 public:
  HWY_INLINE Walker(Workspace& work, const Plan& plan, int triangle, const Surface& surface)
      : edges_(surface),
        depth_(work.batch, OneTriangle{triangle}),
        depth_test_(work.batch.pipeline->depth_test),
        work_(work),
        block_(*work.block),
        plan_(plan),
        faces_back_(faces_back(work.batch, triangle)),
        size_(block_.size),
        stamp_count_(block_.stamp_count) {}

  // Goes on from `next` until the primitive ends or the block is full. Returns whether it ended.
  HWY_INLINE bool run(const Shape& shape, PixelPosition& next) {
    const Box box = shape.box();
    auto covers = shape.coverage();
    const auto within = [](Ints value, int first, int end) TOUCHSTONE_INLINED {
      return hn::And(value > splat(first - 1), value < splat(end));
    };
    for (int y = next.y, start = next.x; y < box.bottom; y += 2, start = 0) {
      const Ints rows = stamp_y() + splat(y);
      const IntMask in_rows = within(rows, box.top, box.bottom);
      const auto [left, right] = shape.columns(y);
      for (int x = std::max(left & ~1, start); x < right; x += stamp_width) {
        if (HWY_UNLIKELY(size_ > block_capacity - lanes)) {
          next = {x, y};
          finish();
          return false;
        }
        const Ints columns = stamp_x() + splat(x);
        add_stamp(covers, y * tile_pitch + tile_margin + x, columns, rows,
                  hn::And(in_rows, within(columns, box.left, box.right)));
      }
    }
    finish();
    return true;
  }

 private:
  [[nodiscard]] int samples() const { return is_simple ? 1 : work_.tile.samples; }

  HWY_INLINE void finish() const {
    block_.size = size_;
    block_.stamp_count = stamp_count_;
    FragmentFates& fates = work_.fates;
    fates.rejected_by_depth |= failed_ != 0;
    if (passed_ == 0 || plan_.testing != Testing::early) return;
    (work_.batch.pipeline->resolved.write_mask != 0 || plan_.writes_depth ? fates.wrote
                                                                          : fates.masked) = true;
  }

  // Returns those of the `live` lanes that go on.
  HWY_INLINE IntMask test_sample(IntMask live, const EdgeValues& edges, int pixel, int sample) {
    Ints depth = hn::Zero(di);
    if (!is_simple || plan_.uses_depth) depth = depth_(edges);
    if constexpr (!is_simple) {
      depth = stored_depth(work_.tile, depth);
      if (HWY_UNLIKELY(work_.batch.pipeline->observed)) observe_sample(live, depth, sample);
      if (plan_.testing == Testing::early) {
        return test_stamp(work_, DepthStencilTests(work_, faces_back_), live, depth, pixel, sample);
      }
    }
    if (plan_.testing != Testing::early) {
      store(depth, block_.depths[std::size_t{lanes} * (stamp_count_ * samples() + sample)]);
    }
    if (plan_.uses_depth && plan_.testing != Testing::late) {
      Tile::Plane& plane =
          is_simple ? work_.tile.depth : work_.tile.attachments[depth_attachment].first[sample];
      const Ints held = load_stamp(plane, pixel);
      const unsigned before = mask_bits(live);
      live = hn::And(live, depth_test_(depth, held));
      failed_ |= before ^ mask_bits(live);
      if (plan_.writes_depth && plan_.testing == Testing::early) {
        store_stamp(select(live, depth, held), plane, pixel);
      }
    }
    passed_ |= mask_bits(live);
    return live;
  }

  HWY_INLINE void observe_sample(IntMask live, Ints depth, int sample) const {
    ObservedFragment& observed = block_.observed;
    if (hn::AllFalse(di, live)) return;
    if (observed.covered == 0) {
      observed.depth = hn::ExtractLane(as_float(depth), observed_lane(work_));
    }
    observed.covered |= 1U << sample;
  }

  template <typename Covers>
  HWY_INLINE void add_stamp(const Covers& covers, int pixel, Ints columns, Ints rows,
                            IntMask in_box) {
    Stamp& stamp = block_.stamps[stamp_count_];
    Ints records = columns | hn::ShiftLeft<8>(rows);
    IntMask any = hn::FirstN(di, 0);
    for (int sample = 0; sample < samples(); ++sample) {
      const SampleOffset offset = is_simple ? SampleOffset{} : sample_offsets(samples())[sample];
      Places at{to_steps(columns) + splat(offset.x), to_steps(rows) + splat(offset.y)};
      EdgeValues edges = edges_(at);
      const IntMask covered = covers(edges, at);
      records = select(covered, records | splat(1 << 16 << sample), records);
      IntMask live = hn::FirstN(di, 0);
      if (is_simple || (plan_.sample_mask >> sample & 1) != 0) {
        live = test_sample(hn::And(covered, in_box), edges, pixel, sample);
      }
      any = sample == 0 ? live : hn::Or(any, live);
      stamp.live[sample] = static_cast<std::uint16_t>(mask_bits(live));
    }
    if (!plan_.shades) return;

    unsigned packed = mask_bits(hn::MaskFromVec(in_quad_order(hn::VecFromMask(di, any))));
    if (plan_.needs_quads) packed = whole_quads(packed);
    stamp.pixel = static_cast<std::uint16_t>(pixel);
    stamp.first = static_cast<std::uint16_t>(size_);
    stamp.packed = static_cast<std::uint16_t>(packed);
    stamp.faces_back = faces_back_;
    store(hn::Compress(in_quad_order(records), load_mask(stamp.packed)), block_.records[size_]);
    size_ += static_cast<int>(hwy::PopCount(packed));
    stamp_count_ += packed != 0 ? 1 : 0;
  }

  Edges edges_;
  DepthPlane depth_;
  Test depth_test_;
  Workspace& work_;
  Block& block_;
  Plan plan_;
  bool faces_back_;
  int size_;
  int stamp_count_;
  // Not 0 if any fragment has passed, or failed, the depth test that is made here.
  unsigned passed_ = 0;
  unsigned failed_ = 0;
};

template <typename Shape, typename Edges, bool is_simple>
HWY_NOINLINE bool walk(Workspace& work, const Plan& plan, int triangle, const Surface& surface,
                       const Shape& shape, PixelPosition& next) {
  return Walker<Shape, Edges, is_simple>(work, plan, triangle, surface).run(shape, next);
}

template <typename Shape, typename Edges>
HWY_INLINE void draw_primitive(Workspace& work, const Plan& plan, int triangle,
                               const Surface& surface) {
  const Shape shape(work, triangle, surface);
  if (shape.box().empty()) return;
  const Block& block = *work.block;
  const auto walk_on = plan.is_simple ? walk<Shape, Edges, true> : walk<Shape, Edges, false>;
  for (PixelPosition next{0, shape.box().top & ~1};; finish_block(work, plan)) {
    const int first = block.size;
    const bool has_ended = walk_on(work, plan, triangle, surface, shape, next);
    if (block.size > first) fill_inputs<Edges>(work, triangle, surface, {first, block.size});
    if (has_ended) return;
  }
}

}  // namespace

void draw_with_program(Workspace& work) {
  const Pipeline& pipeline = *work.batch.pipeline;
  if (!work.block) work.block = std::make_shared<Block>(pipeline.shader->simd);
  Block& block = *work.block;
  block.start(*pipeline.shader);
  const Plan plan(work);
  if (plan.testing != Testing::early) {
    const std::size_t room = block.stamps.size() * work.tile.samples * lanes;
    block.depths.resize(std::max(block.depths.size(), room));
  }
  for (int triangle = 0; triangle < work.batch.count; ++triangle) {
    const Surface surface(work, triangle);
    if (surface.area == 0) continue;
    if (pipeline.figure == Figure::line) {
      draw_primitive<LineShape, IntegerEdges<true>>(work, plan, triangle, surface);
    } else if (surface.is_narrow()) {
      draw_primitive<TriangleShape, IntegerEdges<false>>(work, plan, triangle, surface);
    } else {
      draw_primitive<TriangleShape, DoubleEdges>(work, plan, triangle, surface);
    }
  }
  finish_block(work, plan);
}

}  // namespace touchstone::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
