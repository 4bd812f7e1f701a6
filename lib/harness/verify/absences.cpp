// Finds points and lines that a shot lacks, where no single pixel is bound to show them.
#include <algorithm>
#include <cmath>
#include <limits>

#include "harness/verify/findings.hpp"

namespace touchstone::bounds {
namespace {

// A pixel that may show a point or line, and how it compares with the bounds it would then have.
using Witness = StrayPixel;

// Consecutive witnesses, of which a correct GPU lights at least one.
struct Group {
  std::uint32_t step;
  std::size_t first;
  std::size_t count;
};

class Witnesses {
 public:
  explicit Witnesses(const Plan& plan) : plan_(plan) {
    plan.for_each_thin([&](const Step& step) { gather(step); });
  }

  void examine(const Image& shot, TileWorkers& workers) {
    std::vector<const std::vector<Call>*> tiles;
    tiles.reserve(calls_.size());
    for (const auto& entry : calls_) tiles.push_back(&entry.second);
    workers.for_each(tiles.size(), [&](std::size_t index, int, Tile& tile) {
      examine(*tiles[index], shot, tile);
    });
  }

  // The likeliest witness of each group in which none is lit.
  [[nodiscard]] std::vector<StrayPixel> absences() const {
    std::vector<StrayPixel> strays;
    for (const Group& group : groups_) {
      const auto members = std::span(witnesses_).subspan(group.first, group.count);
      if (std::ranges::all_of(members, &Witness::excess)) strays.push_back(members.front());
    }
    return strays;
  }

 private:
  struct Call {
    std::size_t witness;
    std::uint32_t step;
  };

  void gather(const Step& step) {
    const auto& draw = std::get<Draw>(plan_.frame().commands()[step.command]);
    const Box clip = clip_box(plan_.frame().size(), draw.state.scissor);
    const std::optional<Outline> outline = plan_.outliner().outline(draw, step.primitive);
    if (!outline || intersect(outline->box, clip).empty()) return;
    const auto is_exact = [](const Side& side) { return side.sure == side.possible; };
    if (std::ranges::all_of(outline->sides, is_exact)) return;
    const auto ends = primitive_vertices(draw, step.primitive);
    const Vertex& a = draw.vertices[ends[0]];
    const Vertex& b = draw.vertices[ends[1]];
    if (draw.primitive == Primitive::points) {
      add_group(step, *outline, clip, outline->box, a.x, a.y);
    } else {
      gather_line(step, *outline, clip, a, b);
    }
  }

  // Every line rule lights a pixel in each column, or for a steep line each row, between its ends.
  void gather_line(const Step& step, const Outline& outline, const Box& clip, const Vertex& a,
                   const Vertex& b) {
    const bool steep = std::abs(b.x - a.x) < std::abs(b.y - a.y);
    const auto along = steep ? &Vertex::y : &Vertex::x;
    const auto across = steep ? &Vertex::x : &Vertex::y;
    const Profile& profile = plan_.profile();
    const double margin = 0.5 + (2 + profile.snap_error) / (1 << profile.subpixel_bits);
    const double start = std::max<double>(std::min(a.*along, b.*along) + margin, 0);
    const double end =
        std::min<double>(std::max(a.*along, b.*along) - margin, steep ? clip.bottom : clip.right);
    const double slope = (double{b.*across} - a.*across) / (double{b.*along} - a.*along);
    for (auto i = static_cast<int>(std::ceil(start)); i <= end; ++i) {
      const double center = a.*across + (i - double{a.*along}) * slope;
      const int j = static_cast<int>(std::floor(center));
      if (steep) {
        add_group(step, outline, clip, {j - 2, i, j + 4, i + 1}, center, i);
      } else {
        add_group(step, outline, clip, {i, j - 2, i + 1, j + 4}, i, center);
      }
    }
  }

  // Makes a group of the pixels of `area` that the outline may cover, the nearest to (x, y) first;
  // unless one is sure, cannot be seen, or already stands for another primitive.
  void add_group(const Step& step, const Outline& outline, const Box& clip, const Box& area,
                 double x, double y) {
    constexpr std::size_t most = 4;
    std::array<Witness, most> members;
    std::size_t count = 0;
    for (int row = area.top; row < area.bottom; ++row) {
      for (int column = area.left; column < area.right; ++column) {
        const Coverage coverage = outline.at(column, row);
        if (coverage == Coverage::none) continue;
        if (coverage == Coverage::sure || count == most || !clip.contains(column, row)) return;
        if (claimed(column, row)) return;
        members[count++] = {.x = column, .y = row, .command = step.command};
      }
    }
    if (count == 0) return;
    const auto group = std::span(members).first(count);
    std::swap(group.front(), *std::ranges::min_element(group, {}, [&](const Witness& witness) {
                return std::abs(witness.x - x) + std::abs(witness.y - y);
              }));
    groups_.push_back({step.number, witnesses_.size(), count});
    for (const Witness& witness : group) {
      claimed(witness.x, witness.y) = true;
      calls_[plan_.tile_at(witness.x, witness.y)].push_back({witnesses_.size(), step.number});
      witnesses_.push_back(witness);
    }
  }

  std::vector<bool>::reference claimed(int x, int y) {
    const Size size = plan_.frame().size();
    if (claims_.empty()) claims_.resize(size.area());
    return claims_[Size{size.width, y}.area() + x];
  }

  void examine(std::span<const Call> calls, const Image& shot, Tile& tile) {
    const Witness& first = witnesses_[calls.front().witness];
    tile.place(plan_.tile_box(plan_.tile_at(first.x, first.y)));
    tile.want_nothing();
    tile.has_witnesses = true;
    tile.witness.fill(std::numeric_limits<std::uint32_t>::max());
    for (const Call& call : calls) {
      const Witness& witness = witnesses_[call.witness];
      tile.want(witness.x, witness.y);
      tile.witness[slot_of(witness.x, witness.y)] = call.step;
    }
    plan_.work_out(tile);
    for (const Call& call : calls) {
      Witness& witness = witnesses_[call.witness];
      witness.found = shot.at(witness.x, witness.y);
      witness.bounds = plan_.reported(tile.at(witness.x, witness.y));
      witness.excess = most_of(excess_of(witness.found, witness.bounds));
    }
  }

  const Plan& plan_;
  std::vector<Witness> witnesses_;
  std::vector<Group> groups_;
  std::map<std::size_t, std::vector<Call>> calls_;  // By tile.
  std::vector<bool> claims_;
};

}  // namespace

void find_absences(const Plan& plan, const Image& shot, TileWorkers& workers, Findings& findings) {
  Witnesses witnesses(plan);
  witnesses.examine(shot, workers);
  findings.add(witnesses.absences());
}

}  // namespace touchstone::bounds
