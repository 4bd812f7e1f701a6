#include "bounds/verify/witnesses.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

namespace touchstone::bounds {
namespace {

// A position on the target, in pixels.
struct Place {
  double x = 0;
  double y = 0;
};

double distance(Place a, Place b) { return std::abs(a.x - b.x) + std::abs(a.y - b.y); }

// A point or a line that may cover some pixel.
struct Segment {
  Step step;
  Outline outline;
  Box clip;
  Place from;
  Place to;

  // By how many pixels it is taller than wide. It is steep if this is positive.
  [[nodiscard]] double steepness() const {
    return std::abs(to.y - from.y) - std::abs(to.x - from.x);
  }
};

// Where a line passes the middle of a column of pixels or, if it is steep, of a row.
struct Crossing {
  Place place;
  bool steep;

  // It holds every pixel of that column or row which the line may light.
  [[nodiscard]] Box area() const {
    const auto x = static_cast<int>(std::floor(place.x));
    const auto y = static_cast<int>(std::floor(place.y));
    return steep ? Box{x - 2, y, x + 4, y + 1} : Box{x, y - 2, x + 1, y + 4};
  }

  // How far `end` is from the nearer center on either side of the crossing, along both axes.
  [[nodiscard]] double distance_to(Place end) const {
    return std::min(distance(end, {std::floor(place.x), std::floor(place.y)}),
                    distance(end, {std::ceil(place.x), std::ceil(place.y)}));
  }
};

// Adds the pixels of `area` that the segment may cover. False if they cannot be a group: one is
// sure, and so has bounds that say enough, or one is cut off, and so may be the one that was lit.
bool add_witnesses(const Segment& segment, const Box& area, std::vector<Witness>& group) {
  for (int y = area.top; y < area.bottom; ++y) {
    for (int x = area.left; x < area.right; ++x) {
      const Coverage coverage = segment.outline.at(x, y);
      if (coverage == Coverage::none) continue;
      if (coverage == Coverage::sure || !segment.clip.contains(x, y)) return false;
      group.push_back(
          {{x, y}, segment.step.number, static_cast<std::uint32_t>(segment.step.command)});
    }
  }
  return true;
}

void put_likeliest_first(std::span<Witness> group, Place place) {
  std::swap(group.front(), *std::ranges::min_element(group, {}, [&](const Witness& witness) {
              return distance({1.0 * witness.pixel.x, 1.0 * witness.pixel.y}, place);
            }));
}

// Every line rule lights a pixel at each crossing that is over half a pixel from both ends. Nearer
// the ends they differ: a parallelogram lights the crossing for the segment that holds it, and the
// diamond-exit rule for the one that leaves the diamond around the pixel's center, if any does. So
// the segments of a curve, which may all be shorter than a pixel, are followed from one to the
// next, and several crossings make one group.
class Walker {
 public:
  using Visit = std::function<void(std::span<const Witness>)>;

  Walker(const Profile& profile, const Visit& visit)
      : visit_(visit), slack_((2 + profile.snap_error) / (1 << profile.subpixel_bits)) {}

  void add_point(const Segment& point) { add_group(point, point.outline.box, point.from); }

  void add_line(const Segment& line) {
    if (previous_ && distance(previous_->to, line.from) > slack_) previous_.reset();
    if (!previous_) open_.reset();
    bool has_groups = false;
    for_each_crossing(line, 0.5 + slack_, 0.5 + slack_, [&](const Crossing& crossing) {
      add_group(line, crossing.area(), crossing.place);
      has_groups = true;
    });
    if (has_groups) {
      previous_.reset();
      return;
    }
    if (open_) follow(line);
    // Snapping may make a short diagonal steep or not, and it may cross only a row or a column.
    const bool is_doubtful = line.steepness() != 0 && std::abs(line.steepness()) <= slack_ &&
                             distance(line.from, line.to) < 2;
    for_each_crossing(line, previous_ ? 0 : slack_, 0, [&](const Crossing& crossing) {
      if (!open_ && !is_doubtful) open(line, crossing);
    });
    previous_ = line;
  }

 private:
  static constexpr int crossings_in_group = 3;

  // A crossing whose diamond the curve has not yet left.
  struct OpenCrossing {
    Crossing crossing;
    int segments = 0;  // How many have been in it.
  };

  // Those that lie over `after` from the line's start, and at least `before` from its end.
  template <typename Action>
  static void for_each_crossing(const Segment& line, double after, double before, Action action) {
    const bool steep = line.steepness() > 0;
    const auto along = steep ? &Place::y : &Place::x;
    const auto across = steep ? &Place::x : &Place::y;
    const double from = line.from.*along;
    const double length = line.to.*along - from;
    const double first = std::max(std::min(from, line.to.*along), 0.0);
    const double last = std::min<double>(std::max(from, line.to.*along),
                                         steep ? line.clip.bottom : line.clip.right);
    for (auto i = static_cast<int>(std::ceil(first)); i <= last; ++i) {
      if (std::abs(i - from) <= after || std::abs(i - line.to.*along) < before) continue;
      Crossing crossing{{}, steep};
      crossing.place.*along = i;
      crossing.place.*across =
          line.from.*across + (i - from) / length * (line.to.*across - line.from.*across);
      action(crossing);
    }
  }

  void add_group(const Segment& segment, const Box& area, Place place) {
    group_.clear();
    if (!add_witnesses(segment, area, group_) || group_.empty()) return;
    put_likeliest_first(group_, place);
    visit_(group_);
  }

  void open(const Segment& line, const Crossing& crossing) {
    open_ = OpenCrossing{crossing};
    open_witnesses_.clear();
    if (previous_ && distance(crossing.place, line.from) <= 2 * slack_ &&
        !add_witnesses(*previous_, crossing.area(), open_witnesses_)) {
      return open_.reset();
    }
    follow(line);
  }

  // The segments that may light the open crossing are the first two in its diamond, and the last.
  void follow(const Segment& line) {
    const Crossing crossing = open_->crossing;
    const bool leaves = crossing.distance_to(line.to) > 0.5 + slack_;
    if ((++open_->segments <= 2 || leaves) &&
        !add_witnesses(line, crossing.area(), open_witnesses_)) {
      return open_.reset();
    }
    if (!leaves) return;
    open_.reset();
    if (open_witnesses_.empty()) return;
    put_likeliest_first(open_witnesses_, crossing.place);
    pooled_.insert(pooled_.end(), open_witnesses_.begin(), open_witnesses_.end());
    if (++pooled_crossings_ < crossings_in_group) return;
    visit_(pooled_);
    pooled_.clear();
    pooled_crossings_ = 0;
  }

  const Visit& visit_;
  double slack_;  // How many pixels a GPU's ends may be from ours.
  std::vector<Witness> group_;
  std::optional<Segment> previous_;  // If it is short, and ends where the next begins.
  std::optional<OpenCrossing> open_;
  std::vector<Witness> open_witnesses_;
  std::vector<Witness> pooled_;  // Of the crossings that the curve has left.
  int pooled_crossings_ = 0;
};

void walk(const Plan& plan, const Outliner& outliner, const StepGroup& group, Walker& walker) {
  const auto* draw = std::get_if<Draw>(&plan.frame().commands()[group.command]);
  if (draw == nullptr || !is_thin(draw->primitive)) return;

  const Box clip = clip_box(plan.frame().size(), draw->state.scissor);
  for (std::uint32_t i = 0; i < group.count; ++i) {
    const std::optional<Outline> outline = outliner.outline(*draw, group[i].primitive);
    if (!outline || intersect(outline->box, clip).empty() || outline->is_exact() ||
        outline->may_vanish) {
      continue;
    }
    const auto end = [&, ends = primitive_vertices(*draw, group[i].primitive)](int which) {
      const Vertex& vertex = draw->vertices[ends[which]];
      return Place{vertex.x + plan.deviation().shift_x, vertex.y + plan.deviation().shift_y};
    };
    const Segment segment{group[i], *outline, clip, end(0), end(1)};
    if (draw->primitive == Primitive::points) {
      walker.add_point(segment);
    } else {
      walker.add_line(segment);
    }
  }
}

}  // namespace

void for_each_witness_group(const Plan& plan, FillRule rule, const Walker::Visit& visit) {
  const Outliner outliner = plan.outliner(rule);
  Walker walker(plan.profile(), visit);
  for (const PassPlan& pass : plan.passes()) {
    for (const StepGroup& group : pass.bins().groups()) walk(plan, outliner, group, walker);
  }
}

}  // namespace touchstone::bounds
