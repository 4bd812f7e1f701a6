// Fills a program's inputs for packed fragments, of which a vector holds those of many triangles.
#if defined(TOUCHSTONE_SOFTWARE_PACKED_INPUTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TOUCHSTONE_SOFTWARE_PACKED_INPUTS_INL
#undef TOUCHSTONE_SOFTWARE_PACKED_INPUTS_INL
#else
#define TOUCHSTONE_SOFTWARE_PACKED_INPUTS_INL
#endif

#include <hwy/cache_control.h>

#include "software/block.hpp"
#include "software/kernels/fragment-inl.hpp"
#include "software/kernels/texels-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::software::HWY_NAMESPACE {

/// Where the varyings of the batch's corners are. Making one starts to fetch them.
struct CornerVaryings {
  CornerVaryings(const Batch& batch, std::size_t each) : count(each) {
    const int padded = each == 0 ? 0 : (batch.count + lanes - 1) & -lanes;
    for (int triangle = 0; triangle < padded; ++triangle) {
      const Job& job = *batch.job[triangle];
      const float* const all = job.draw->varyings.data();
#pragma GCC unroll 3
      for (int k = 0; k < 3; ++k) {
        at[k][triangle] = all + (batch.vertex[k][triangle] - job.vertices) * each;
        hwy::Prefetch(at[k][triangle]);
      }
    }
  }

  PerCorner<Column<const float*>> at;
  std::size_t count;
};

/// Fills block.varyings.
HWY_NOINLINE inline void set_up_varyings(Workspace& work, const CornerVaryings& corners) {
  std::vector<Interpolant<float>>& varyings = work.block->varyings;
  const std::size_t count = corners.count;
  if (varyings.size() < count) varyings.resize(count);
  const int triangles = work.batch.count;
  for (std::size_t index = 0; count < 4 && index < count; ++index) {
    for (int triangle = 0; triangle < triangles; ++triangle) {
      const float first = corners.at[0][triangle][index];
      varyings[index].first[triangle] = first;
      varyings[index].to_second[triangle] = corners.at[1][triangle][index] - first;
      varyings[index].to_third[triangle] = corners.at[2][triangle][index] - first;
    }
  }
  for (std::size_t next = 0; count >= 4 && next < count; next += 4) {
    const std::size_t index = std::min(next, count - 4);
    Interpolant<float>* const four = &varyings[index];
    for (int first = 0; first < triangles; first += lanes) {
      const auto corner = [&](int k) TOUCHSTONE_INLINED {
        return load_transposed([&](int lane) { return corners.at[k][first + lane] + index; });
      };
      auto at_first = corner(0);
      auto at_second = corner(1);
      auto at_third = corner(2);
#pragma GCC unroll 4
      for (int i = 0; i < 4; ++i) {
        store(as_float(at_first[i]), four[i].first[first]);
        store(as_float(at_second[i]) - as_float(at_first[i]), four[i].to_second[first]);
        store(as_float(at_third[i]) - as_float(at_first[i]), four[i].to_third[first]);
      }
    }
  }
}

/// Adds the leading ones of `count` records to the block, until it is full. Returns how many.
HWY_NOINLINE inline int add_packed(Workspace& work, const std::int32_t* records, int count) {
  Block& block = *work.block;
  const Batch& batch = work.batch;
  const int start = block.size;
  const int last = std::min(count - 1, block_capacity - lanes - start);
  auto& [weights1, weights2] = block.weights[0];
  int end = 0;
  for (; end <= last; end += served_from(&records[end])) {
    RecordedTriangles read(records[end]);
    const Ints places = load(records[end]);
    store(select(has_flag(places, record_helper), splat(spare_pixel), record_pixel(places)),
          block.pixels[start + end]);
    Shares shares(edges_at(batch, read, places), read_rhw(batch, read));
    auto weights = shares.weights(splat(1.0F) / shares.total(batch, read));
    store(weights[0], weights1[end]);
    store(weights[1], weights2[end]);
  }
  const std::span<const Ports::Varying> varyings = block.ports.varyings;
  const Interpolant<float>* const columns = block.varyings.data();
  Word* const front_facing = block.ports.front_facing;
  for (int at = 0; at < end; at += served_from(&records[at])) {
    RecordedTriangles read(records[at]);
    const Floats weight1 = load(weights1[at]);
    const Floats weight2 = load(weights2[at]);
    for (const auto [to, index, weighting] : varyings) {
      const Floats value = weighting == Weighting::flat
                               ? read(columns[index].first)
                               : FloatPlane(columns[index], read)(weight1, weight2);
      store(as_words(value), to[start + at]);
    }
    if (front_facing == nullptr) continue;
    const IntMask front = hn::Not(has_flag(read(batch.flags), Entry::faces_back));
    store(as_words(hn::VecFromMask(di, front)), front_facing[start + at]);
  }
  block.size += std::min(end, count);
  return block.size - start;
}

}  // namespace touchstone::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
