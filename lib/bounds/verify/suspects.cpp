#include "bounds/verify/suspects.hpp"

#include <algorithm>
#include <deque>

#include "bounds/trail.hpp"

namespace touchstone::bounds {
namespace {

constexpr int most_places = 16;  // On one pixel's trail.
constexpr double faint_change = 4.0 / 255;

// Of the reads of each target, the middle one.
std::vector<TargetRead> typical_reads(std::span<const TargetRead> reads) {
  std::vector<TargetRead> typical;
  for (const TargetRead& read : reads) {
    if (std::ranges::count(typical, read.target, &TargetRead::target) > 0) continue;
    std::vector<TargetRead> same;
    std::ranges::copy_if(reads, std::back_inserter(same),
                         [&](const TargetRead& other) { return other.target == read.target; });
    typical.push_back(same[same.size() / 2]);
  }
  return typical;
}

class Search {
 public:
  Search(const Plan& plan, FillRule rule, std::int32_t channels, Tile& tile)
      : plan_(plan), rule_(rule), channels_(channels), tile_(tile) {}

  Suspects from(Pixel pixel) && {
    leads_.push_back({shown_pixel(plan_, pixel), {Link::shown, 0}});
    for (int places = 0; !leads_.empty() && places < most_places; ++places) {
      const Lead lead = leads_.front();
      leads_.pop_front();
      visit(lead);
    }
    return std::move(suspects_);
  }

 private:
  // A pixel of some target, and how whatever shows in it reaches the picture.
  struct Lead {
    TargetPixel place;
    Suspicion way;
  };

  void note(std::size_t command, Link link, const Lead& lead) {
    const Suspicion suspicion{std::max(link, lead.way.link), lead.way.distance};
    Suspicion& known = suspects_.try_emplace(command, suspicion).first->second;
    known = std::min(known, suspicion);
  }

  [[nodiscard]] std::int32_t written(std::size_t command) const {
    return written_channels(plan_.frame().commands()[command]);
  }

  void visit(const Lead& lead) {
    const Detail detail = plan_.earlier_passes().empty() ? Detail::outcomes : Detail::fragments;
    const std::vector<Contribution> all = contributions_to(plan_, rule_, lead.place, detail, tile_);
    for (const Contribution& each : all) {
      if (lead.way.distance == 0 && (written(each.command) & channels_) == 0) continue;
      const Link link = !each.replaces && each.change < faint_change ? Link::faint : Link::shown;
      note(each.command, link, lead);
      follow_reads(each, lead.place, {std::max(link, lead.way.link), lead.way.distance + 1});
    }
    const std::size_t first_shown = all.empty() || !all.front().replaces ? 0 : all.front().command;
    for (const Reach& reach : reaching(plan_, rule_, lead.place)) {
      if (std::ranges::count(all, reach.command, &Contribution::command) > 0) continue;
      const bool is_overdrawn = reach.command < first_shown && written(reach.command) != 0;
      const Link covering = is_overdrawn ? Link::overdrawn : Link::hidden;
      note(reach.command, reach.coverage == Coverage::none ? Link::near : covering, lead);
    }
  }

  void follow_reads(const Contribution& reader, const TargetPixel& place, Suspicion way) {
    const std::optional<TargetPixel> whole = passed_on(reader, plan_, place);
    for (const TargetRead& read : typical_reads(reader.report.reads)) {
      if (whole && whole->target == read.target) continue;
      leads_.push_back(
          {middle_of(read, reader.command), {std::max(way.link, Link::aside), way.distance}});
    }
    if (whole)
      leads_.insert(way.link == Link::shown ? leads_.begin() : leads_.end(), {*whole, way});
  }

  const Plan& plan_;
  FillRule rule_;
  std::int32_t channels_;
  Tile& tile_;
  std::deque<Lead> leads_;
  Suspects suspects_;
};

}  // namespace

Suspects suspects_at(const Plan& plan, FillRule rule, Pixel pixel, std::int32_t channels,
                     Tile& tile) {
  return Search(plan, rule, channels, tile).from(pixel);
}

}  // namespace touchstone::bounds
