// Turns a chunk's jobs into entries, leaves out those that can draw nothing, and lists the rest
// under the rows of tiles that they touch.
#if defined(TOUCHSTONE_SOFTWARE_BINNING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TOUCHSTONE_SOFTWARE_BINNING_INL
#undef TOUCHSTONE_SOFTWARE_BINNING_INL
#else
#define TOUCHSTONE_SOFTWARE_BINNING_INL
#endif

#include <algorithm>
#include <numeric>

#include "core/line_pixels.hpp"
#include "core/primitives.hpp"
#include "software/kernels/bands-inl.hpp"
#include "software/kernels/corners-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::software::HWY_NAMESPACE {

class Binner {
 public:
  explicit Binner(Chunk& chunk)
      : touched_{splat(max_side), splat(max_side), splat(0), splat(0)}, chunk_(chunk) {}

  void run() {
    for (std::size_t index = 0; index < chunk_.jobs.size(); ++index) {
      const Job& job = chunk_.jobs[index];
      if (pipeline_ != &chunk_.pipelines[job.pipeline]) flush();
      pipeline_ = &chunk_.pipelines[job.pipeline];
      if (job.draw == nullptr) {
        add_whole_box(static_cast<std::uint16_t>(index));
      } else {
        add_draw(job, static_cast<std::int32_t>(index));
      }
    }
    flush();
    for (Band& band : chunk_.bands) finish(band);
    const auto least = [](Ints each)
                           TOUCHSTONE_INLINED { return hn::GetLane(hn::MinOfLanes(di, each)); };
    const auto most = [](Ints each)
                          TOUCHSTONE_INLINED { return hn::GetLane(hn::MaxOfLanes(di, each)); };
    chunk_.touched = unite(chunk_.touched, {least(touched_.left), least(touched_.top),
                                            most(touched_.right), most(touched_.bottom)});
  }

 private:
  static constexpr int capacity = 256;
  using Staged = Padded<std::int32_t, capacity>;

  [[nodiscard]] int entries_each() const { return pipeline_->figure == Figure::point ? 2 : 1; }

  // A clear or a copy.
  void add_whole_box(std::uint16_t job) {
    const Box& box = pipeline_->clip;
    if (box.empty()) return;
    chunk_.touched = unite(chunk_.touched, box);
    chunk_.entries[entry_count_] = {.vertices = {}, .job = job, .flags = 0};
    for (int row = box.top / tile_height; row <= (box.bottom - 1) / tile_height; ++row) {
      refer(chunk_.bands[row], entry_count_, box.left / tile_width, (box.right - 1) / tile_width);
    }
    ++entry_count_;
  }

  void add_draw(const Job& job, std::int32_t index) {
    const int each = entries_each();
    const std::uint32_t end = job.first_primitive + job.primitive_count;
    for (std::uint32_t first = job.first_primitive; first < end;) {
      const auto taken = std::min<std::uint32_t>(end - first, (capacity - count_) / each);
      upcoming_ = {};
      std::fill_n(&base_[count_], taken * each, job.vertices);
      if (pipeline_->figure != Figure::triangle) {
        stage_thin(*job.draw, index, first, taken);
      } else {
        stage_triangles(*job.draw, index, first, taken);
      }
      first += taken;
      count_ += static_cast<int>(taken) * each;
      if (count_ == capacity) flush();
    }
  }

  void stage_triangles(const Draw& draw, std::int32_t job, std::size_t first, std::size_t count) {
    std::fill_n(&tag_[count_], count, job);
    std::uint32_t* corners = &corners_[std::size_t{3} * count_];
    if (draw.primitive != Primitive::triangles) {
      for (std::size_t i = 0; i < count; ++i) {
        std::ranges::copy(primitive_vertices(draw, first + i), corners + 3 * i);
      }
    } else if (draw.indices) {
      std::copy_n(draw.indices->data() + 3 * first, 3 * count, corners);
      upcoming_ = draw.indices->span().subspan(3 * (first + count));
    } else {
      std::iota(corners, corners + 3 * count, static_cast<std::uint32_t>(3 * first));
    }
  }

  void stage_thin(const Draw& draw, std::int32_t job, std::size_t first, std::size_t count) {
    const int halves = entries_each();
    std::size_t slot = count_;
    for (std::size_t i = 0; i < count; ++i) {
      const auto ends = primitive_vertices(draw, first + i);
      const bool back = pipeline_->needs_facing && is_marked_back(draw, ends);
      for (int half = 0; half < halves; ++half, ++slot) {
        tag_[slot] = job | ((back ? Entry::faces_back : 0) | half * Entry::lower_half) << 16;
        std::ranges::copy(ends, &corners_[3 * slot]);
      }
    }
  }

  void flush() {
    // Lanes past the end repeat the last triangle, so that their loads are safe.
    for (int i = count_; i < capacity && i % lanes != 0; ++i) {
      base_[i] = base_[i - 1];
      tag_[i] = tag_[i - 1];
      std::copy_n(&corners_[std::size_t{3} * (i - 1)], 3, &corners_[std::size_t{3} * i]);
    }
    if (count_ == 0) return;
    // Three short loops, since the processor overlaps the turns of a long one poorly.
    snap_corners();
    write_entries();
    list_entries();
    count_ = 0;
  }

  struct Figures {
    Corners corners;
    std::array<Ints, 3> vertices;
    Ints flags;
  };

  // Returns the lanes in which they changed places.
  template <int a, int b>
  static HWY_INLINE IntMask sort_pair(Figures& t) {
    auto& [x, y] = t.corners;
    const IntMask later = y[a] - hn::VecFromMask(di, x[a] > x[b]) > y[b];
    const auto exchange = [later](std::array<Ints, 3>& values) TOUCHSTONE_INLINED {
      const Ints first = values[a];
      values[a] = select(later, values[b], first);
      values[b] = select(later, first, values[b]);
    };
    exchange(x);
    exchange(t.vertices);
    const Ints upper = hn::Min(y[a], y[b]);
    y[b] = hn::Max(y[a], y[b]);
    y[a] = upper;
    return later;
  }

  // Marks the triangles that face back, and returns those that are not culled.
  HWY_INLINE IntMask face(Figures& t) const {
    const State& state = *pipeline_->state;
    const bool needs_facing = pipeline_->needs_facing;
    if (state.cull == Cull::none && !needs_facing) return hn::FirstN(di, lanes);
    const Floats area = areas_of(t.corners).rounded;
    const auto winds = [&](bool clockwise) TOUCHSTONE_INLINED {
      return hn::RebindMask(di, (clockwise ? area : hn::Neg(area)) > hn::Zero(df));
    };
    if (needs_facing) {
      t.flags = hn::IfThenElseZero(winds(state.front_face != Winding::clockwise),
                                   splat(Entry::faces_back));
    }
    return state.cull == Cull::none ? hn::FirstN(di, lanes) : winds(state.cull != Cull::clockwise);
  }

  // Puts the corners as Entry has them, and returns the pixels that may be covered.
  HWY_INLINE Boxes arrange(Figures& t, const Box& clip) const {
    switch (pipeline_->figure) {
      case Figure::triangle:
        sort_pair<0, 1>(t);
        sort_pair<1, 2>(t);
        sort_pair<0, 1>(t);
        if (pipeline_->radius == 0) break;
        return boxes_around(t.corners, 2, pipeline_->radius, clip);
      case Figure::line:
        t.flags = t.flags | hn::IfThenElseZero(sort_pair<0, 1>(t), splat(Entry::reversed));
        t.vertices[2] = t.vertices[0];
        return boxes_around(t.corners, 1, pipeline_->radius, clip);
      case Figure::point:
        spread_point(t.corners, t.flags, pipeline_->radius);
        break;
    }
    return pixel_boxes(t.corners, clip);
  }

  template <typename BaseOf>
  HWY_INLINE void snap_corners(int first, const BaseOf& base_of) {
    // The bits of floats without their signs sort as integers do, with NaN above all.
    const Ints unsigned_bits = splat(0x7FFFFFFF);
    Ints farthest = hn::Zero(di);
    Ints deepest = hn::Zero(di);
#pragma GCC unroll 3
    for (int k = 0; k < 3; ++k) {
      const std::uint32_t* indices = &corners_[std::size_t{3} * first + k];
      auto words = load_transposed([&](int lane) TOUCHSTONE_INLINED {
        return base_of(lane) + indices[std::ptrdiff_t{3} * lane];
      });
      farthest = hn::Max(farthest, hn::Max(words[0] & unsigned_bits, words[1] & unsigned_bits));
      deepest = hn::Max(deepest, words[2] & unsigned_bits);
      store(snap(as_float(words[0])), x_[k][first]);
      store(snap(as_float(words[1])), y_[k][first]);
    }
    const IntMask drawable =
        hn::AndNot(farthest > bits_of(splat(coordinate_limit)), deepest < bits_of(hn::Inf(df)));
    store(hn::VecFromMask(di, drawable), kept_[first]);
  }

  // Fills x_ and y_, and kept_ with the entries that are not dropped.
  HWY_NOINLINE void snap_corners() {
    for (int first = 0, count = count_; first < count; first += lanes) {
      const Vertex* const* bases = &base_[first];
      if (((tag_[first] ^ tag_[first + lanes - 1]) & 0xFFFF) == 0) {
        snap_corners(first, [base = *bases](int) { return base; });
      } else {
        snap_corners(first, [bases](int lane) { return bases[lane]; });
      }
    }
  }

  // Some vertices of the next staging arrive while this one is worked on.
  HWY_INLINE void fetch_upcoming(std::size_t first) const {
    constexpr std::size_t corners = std::size_t{3} * lanes;
    if (first + corners > upcoming_.size()) return;
    const Vertex* const vertices = base_[count_ - 1];
#pragma GCC unroll 10
    for (std::size_t i = 0; i < corners; i += 5)
      TOUCHSTONE_PREFETCH(vertices + upcoming_[first + i]);
  }

  // Narrows kept_, and fills the arrays after it.
  HWY_NOINLINE void write_entries() {
    constexpr int column_bits = std::countr_zero(unsigned{tile_width});
    constexpr int row_bits = std::countr_zero(unsigned{tile_height});
    const Box clip = pipeline_->clip;
    Entry* const entries = chunk_.entries.get();
    std::size_t dropped = 0;
    for (int first = 0, end = count_; first < end; first += lanes) {
      fetch_upcoming(std::size_t{3} * first);
      const int count = std::min(lanes, end - first);
      IntMask kept = hn::And(hn::FirstN(di, count), hn::MaskFromVec(load(kept_[first])));
      dropped += count - hn::CountTrue(di, kept);
      const Ints tag = load(tag_[first]);
      Figures t{{{load(x_[0][first]), load(x_[1][first]), load(x_[2][first])},
                 {load(y_[0][first]), load(y_[1][first]), load(y_[2][first])}},
                {tag, tag, tag},
                hn::ShiftRight<16>(tag)};
      if (pipeline_->figure == Figure::triangle) kept = hn::And(kept, face(t));
      store(hn::Zero(di), kept_[first]);
      if (hn::AllFalse(di, kept)) continue;
      hn::LoadInterleaved3(di,
                           reinterpret_cast<const std::int32_t*>(&corners_[std::size_t{3} * first]),
                           t.vertices[0], t.vertices[1], t.vertices[2]);
      Boxes boxes = arrange(t, clip);
      kept = hn::And(kept, hn::And(boxes.left < boxes.right, boxes.top < boxes.bottom));
      touched_.left = select(kept, hn::Min(touched_.left, boxes.left), touched_.left);
      touched_.top = select(kept, hn::Min(touched_.top, boxes.top), touched_.top);
      touched_.right = hn::Max(touched_.right, hn::IfThenElseZero(kept, boxes.right));
      touched_.bottom = hn::Max(touched_.bottom, hn::IfThenElseZero(kept, boxes.bottom));

      hn::StoreInterleaved4(t.vertices[0], t.vertices[1], t.vertices[2],
                            (tag & splat(0xFFFF)) | hn::ShiftLeft<16>(t.flags), di,
                            reinterpret_cast<std::int32_t*>(entries + entry_count_));
      store(hn::VecFromMask(di, kept), kept_[first]);
      store(hn::Or3(splat(static_cast<int>(entry_count_)) + lane_numbers(),
                    hn::ShiftLeft<16>(hn::ShiftRight<column_bits>(boxes.left)),
                    hn::ShiftLeft<24>(hn::ShiftRight<column_bits>(boxes.right - splat(1)))),
            references_[first]);
      store(hn::ShiftRight<row_bits>(boxes.top), first_rows_[first]);
      store(hn::ShiftRight<row_bits>(boxes.bottom - splat(1)), last_rows_[first]);
      entry_count_ += count;
    }
    chunk_.dropped += dropped / entries_each();
  }

  HWY_NOINLINE void list_entries() {
    for (int first = 0, end = count_; first < end; first += lanes) {
      const IntMask kept = hn::MaskFromVec(load(kept_[first]));
      unsigned left = mask_bits(kept);
      if (left == 0) continue;
      const Ints first_rows = load(first_rows_[first]);
      const Ints last_rows = load(last_rows_[first]);
      const auto none = [&](IntMask which)
                            TOUCHSTONE_INLINED { return hn::AllFalse(di, hn::And(kept, which)); };
      const auto add_to = [&](int row, IntMask which) TOUCHSTONE_INLINED {
        Band& band = chunk_.bands[row];
        store(hn::BitCast(du, compress(load(references_[first]), mask_bits(which))),
              *next_reference(band));
        band.size += hn::CountTrue(di, which);
      };

      // Neighbors in a mesh mostly share a band or two, and go into each at once.
      int row = first_rows_[first + std::countr_zero(left)];
      if (none(hn::Or(first_rows<splat(row), last_rows> splat(row)))) {
        add_to(row, kept);
        continue;
      }
      row -= none(first_rows < splat(row)) ? 0 : 1;
      if (none(hn::Or(first_rows<splat(row), last_rows> splat(row + 1)))) {
        add_to(row, hn::And(kept, first_rows == splat(row)));
        add_to(row + 1, hn::And(kept, last_rows > splat(row)));
        continue;
      }
      for (; left != 0; left &= left - 1) list_entry(first + std::countr_zero(left));
    }
  }

  HWY_INLINE void list_entry(int staged) {
    const std::int32_t reference = references_[staged];
    const Box tiles{reference >> 16 & 255, first_rows_[staged], (reference >> 24) + 1,
                    last_rows_[staged] + 1};
    if (tiles.width() > 2 && tiles.height() > 1) {
      if (pipeline_->figure == Figure::line) return list_slanted_line(reference & 0xFFFF, tiles);
      if (pipeline_->figure == Figure::triangle) return list_slanted(staged, tiles);
    }
    for (int row = tiles.top; row < tiles.bottom; ++row) {
      Band& band = chunk_.bands[row];
      *next_reference(band) = reference;
      ++band.size;
    }
  }

  // A slanted triangle crosses few of the tiles in its box, so each row gets its own columns.
  HWY_NOINLINE void list_slanted(int staged, Box tiles) {
    // The radius brings the samples of a tile's first pixels into it.
    Outline outline{};
    for (int k = 0; k < 3; ++k) {
      outline.x[k] = (x_[k][staged] + pipeline_->radius) / double{steps_per_pixel * tile_width};
      outline.y[k] = (y_[k][staged] + pipeline_->radius) / double{steps_per_pixel * tile_height};
    }
    for (int row = tiles.top; row < tiles.bottom; ++row) {
      const Box crossed = intersect(tiles, outline.crossing(row));
      if (crossed.empty()) continue;
      refer(chunk_.bands[row], references_[staged] & 0xFFFF, crossed.left, crossed.right - 1);
    }
  }

  HWY_NOINLINE void list_slanted_line(std::uint32_t index, Box tiles) {
    const Entry& entry = chunk_.entries[index];
    const auto end = [&](bool second) {
      const Vertex& vertex = chunk_.jobs[entry.job].vertices[entry.vertices[second ? 1 : 0]];
      return LineEnd{touchstone::snap(vertex.x), touchstone::snap(vertex.y)};
    };
    const bool reversed = (entry.flags & Entry::reversed) != 0;
    const LinePixels whole(end(reversed), end(!reversed), line_thickness(*pipeline_->state));
    for (int row = tiles.top; row < tiles.bottom; ++row) {
      const Box band =
          intersect(pipeline_->clip, {0, row * tile_height, max_side, (row + 1) * tile_height});
      LinePixels line = whole;
      line.trim(band);
      const Box lit = intersect(line.bounds(), band);
      if (lit.empty()) continue;
      refer(chunk_.bands[row], index, lit.left / tile_width, (lit.right - 1) / tile_width);
    }
  }

  Boxes touched_;
  Chunk& chunk_;
  const Pipeline* pipeline_ = nullptr;
  std::uint32_t entry_count_ = 0;

  // The entries of one pipeline that wait to fill vectors.
  int count_ = 0;
  std::span<const std::uint32_t> upcoming_;  // The indices that follow the last one's.
  std::array<const Vertex*, capacity> base_;
  std::array<std::uint32_t, std::size_t{3} * capacity> corners_;
  Staged tag_;               // Entry's job and flags.
  std::array<Staged, 3> x_;  // Snapped, in the order given.
  std::array<Staged, 3> y_;
  Staged kept_;        // All ones for those that may draw something.
  Staged references_;  // As in Band.
  Staged first_rows_;  // Of tiles.
  Staged last_rows_;
};

inline void bin_chunk(Chunk& chunk) { Binner(chunk).run(); }

}  // namespace touchstone::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
