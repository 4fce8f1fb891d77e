// Each link begins as a group, and each body without one as a group by itself. Two groups are then joined if a body of
// one, moved on to the next frame, meets a body of the other, and the two together keep their area better than apart.

#include "tracking/groups.hpp"

#include <shrom/geometry/joins.hpp>

#include <algorithm>
#include <cassert>
#include <numeric>

namespace shrom::geometry {
namespace {

/// A change in the logarithm of the area that is more than noise and deformation make.
constexpr double clear_growth = 0.15;
/// The least share of a body that must lie within another, or be accounted for by it, for the two to be joined.
constexpr double fair_share = 0.25;

/// How a small body lies to a larger one.
struct Meeting {
  double covered = 0.0;   // The share of the small one that lies within the other.
  double gap = HUGE_VAL;  // Between their outlines.
};

/// Judged at some points of the small body, once it has moved by `shift`.
Meeting meet(OutlineView small, const Point& centre, const Point& shift, OutlineView large) {
  constexpr Index samples = 16;    // The share that is covered only has to be told roughly.
  constexpr double inwards = 0.7;  // Half of a disc lies within this part of its radius.
  Meeting meeting;
  for (Index k = 0; k < samples; ++k) {
    const Point& point = small[k * std::ssize(small) / samples];
    if (contains(large, centre + inwards * (point - centre) + shift)) meeting.covered += 1.0 / samples;
  }
  if (meeting.covered > 0.0) return {meeting.covered, 0.0};
  for (Index k = 0; k < samples; ++k) {
    const Point point = small[k * std::ssize(small) / samples] + shift;
    for (const Point& corner : large) meeting.gap = std::min(meeting.gap, (corner - point).squaredNorm());
  }
  return {0.0, std::sqrt(meeting.gap)};
}

/// A body of the earlier frame and one of the later that may be of one liquid.
struct Tie {
  Index before;     // The body of the earlier frame.
  Index after;      // The body of the later frame.
  Meeting meeting;  // How the smaller of them lies to the larger.
};

class Grouper {
 public:
  Grouper(const Shapes& shapes, const Tracks& film, const Links& links, Index frame)
      : shapes_(shapes),
        film_(film),
        links_(links),
        frame_(frame),
        begin_(film.first_body[frame]),
        middle_(film.first_body[frame + 1]),
        end_(film.first_body[frame + 2]),
        interval_(film.times[frame + 1] - film.times[frame]),
        sets_(end_ - begin_) {
    for (Index body = begin_; body < end_; ++body) {
      const bool is_before = body < middle_;
      sets_[body - begin_] = {.parent = body - begin_,
                              .area_before = is_before ? area(body) : 0.0,
                              .area_after = is_before ? 0.0 : area(body)};
    }
    for (Index i = begin_; i < middle_; ++i) {
      if (links.next[i] != unassigned) join(i, links.next[i]);
    }
  }

  std::vector<Group> groups() {
    join_convincing_ties();
    return list_groups();
  }

 private:
  /// The ties are tried from the greatest overlap to the widest gap.
  void join_convincing_ties() {
    std::vector<Tie> ties = find_ties();
    std::ranges::stable_sort(ties, {}, [&](const Tie& tie) {
      return tie.meeting.gap - tie.meeting.covered * std::min(area(tie.before), area(tie.after));
    });
    // One join may leave a group with too much area, which makes another convincing.
    for (int round = 0; round < 2; ++round) {
      for (const Tie& tie : ties) {
        if (set_of(tie.before) != set_of(tie.after) && is_convincing(tie)) join(tie.before, tie.after);
      }
    }
  }

  std::vector<Group> list_groups() {
    std::vector<Group> groups;
    std::vector<Index> group_of(sets_.size(), unassigned);
    for (Index body = begin_; body < end_; ++body) {
      Index& g = group_of[set_of(body)];
      if (g == unassigned) {
        g = std::ssize(groups);
        groups.push_back({.frame = frame_, .shift = expected_shift(body)});
      }
      std::vector<Index>& side = body < middle_ ? groups[g].before : groups[g].after;
      side.push_back(body);
    }
    for (Group& group : groups) {
      if (!group.before.empty() && !group.after.empty()) group.shift = centre_of(group.after) - centre_of(group.before);
    }
    return groups;
  }

  /// A node of a union-find structure. Joined bodies lead to one root, which holds their areas.
  struct Set {
    Index parent;        // Counted from begin_. A root is its own parent.
    double area_before;  // Of the set's bodies in the earlier frame.
    double area_after;   // Of those in the later frame.

    /// Whether it has bodies in only one of the frames.
    [[nodiscard]] bool is_loose() const { return area_before == 0.0 || area_after == 0.0; }
  };

  [[nodiscard]] double area(Index body) const { return film_.bodies[body].moments.area; }
  [[nodiscard]] OutlineView outline(Index body) const {
    return shapes_[film_.shapes[film_.bodies[body].frame]].body(film_.bodies[body].contours.outline);
  }

  [[nodiscard]] Point centre_of(std::span<const Index> bodies) const {
    Point moment = Point::Zero();
    double total = 0.0;
    for (const Index body : bodies) {
      moment += area(body) * film_.bodies[body].moments.centre;
      total += area(body);
    }
    return moment / total;
  }

  Index set_of(Index body) {
    Index set = body - begin_;
    while (sets_[set].parent != set) set = sets_[set].parent;
    sets_[body - begin_].parent = set;  // The next search is then a single step.
    return set;
  }

  void join(Index a, Index b) {
    assert(set_of(a) != set_of(b));
    const Index kept = set_of(a);
    Set& other = sets_[set_of(b)];
    sets_[kept].area_before += other.area_before;
    sets_[kept].area_after += other.area_after;
    other.parent = kept;
  }

  [[nodiscard]] Index partner(Index body) const { return body < middle_ ? links_.next[body] : links_.previous[body]; }

  /// How far the body moves in this interval: as it does on its other side, or else as those around it do.
  [[nodiscard]] Point guessed_shift(Index body) const {
    const Index beyond = body < middle_ ? links_.previous[body] : links_.next[body];
    if (beyond != unassigned) return interval_ * velocity_between(film_, body, beyond);
    return interval_ * (body < middle_ ? links_.flow_after[body] : links_.flow_before[body]);
  }

  [[nodiscard]] Point expected_shift(Index body) const {
    return partner(body) == unassigned ? guessed_shift(body) : interval_ * velocity_between(film_, body, partner(body));
  }

  /// Whether the body has no link, or one to a body of clearly another size.
  [[nodiscard]] bool is_unexplained(Index body) const {
    return partner(body) == unassigned || std::abs(std::log(area(body) / area(partner(body)))) > clear_growth;
  }

  /// The closest meeting of the two, for the ways in which they may have moved.
  [[nodiscard]] Tie tie_between(Index before, Index after) const {
    const bool before_is_small = area(before) < area(after);
    const Index small = before_is_small ? before : after;
    const Index large = before_is_small ? after : before;
    Tie tie{before, after};
    for (const Point& shift : {expected_shift(small), guessed_shift(small), expected_shift(large)}) {
      const Meeting meeting = meet(outline(small), film_.bodies[small].moments.centre,
                                   before_is_small ? shift : Point(-shift), outline(large));
      if (meeting.gap - meeting.covered < tie.meeting.gap - tie.meeting.covered) tie.meeting = meeting;
    }
    return tie;
  }

  [[nodiscard]] std::vector<Tie> find_ties() const {
    constexpr Index most_ties = 6;  // For each body: as many as can touch it among discs of its size.
    std::vector<std::pair<Index, Index>> pairs;
    for (const bool forward : {true, false}) {
      const BodyTree others = tree_of_boxes(film_, forward ? frame_ + 1 : frame_);
      const Index first = forward ? begin_ : middle_;
      const Index end = forward ? middle_ : end_;
      for (Index body = first; body < end; ++body) {
        if (!is_unexplained(body)) continue;
        const Point shift = (forward ? 1 : -1) * guessed_shift(body);
        const Box& box = film_.bodies[body].box;
        for (const Index k : others.nearest({box.low + shift, box.high + shift}, most_ties)) {
          const Index other = k + (forward ? middle_ : begin_);
          if (other != partner(body)) pairs.emplace_back(std::minmax(body, other));
        }
      }
    }
    std::ranges::sort(pairs);
    pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
    std::vector<Tie> ties;
    ties.reserve(pairs.size());
    for (const auto& [before, after] : pairs) ties.push_back(tie_between(before, after));
    return ties;
  }

  bool is_convincing(const Tie& tie) {
    const Set& a = sets_[set_of(tie.before)];
    const Set& b = sets_[set_of(tie.after)];
    const double smaller = std::min(area(tie.before), area(tie.after));
    const Index large = area(tie.before) < area(tie.after) ? tie.after : tie.before;
    const Index small = large == tie.after ? tie.before : tie.after;
    constexpr double as_area = 1;
    constexpr double as_volume = 1.5;  // The volume of a ball goes with this power of the area of its outline.
    // The share of the smaller body that joining accounts for: of its area, or of its volume as a ball. With g the
    // growth of a set, it is (|g(a)| + |g(b)| - |g(a) + g(b)|) / (2 smaller).
    const auto explained_in = [&](double power) {
      const auto growth = [&](const Set& set) {
        return std::pow(set.area_after, power) - std::pow(set.area_before, power);
      };
      return (std::abs(growth(a)) + std::abs(growth(b)) - std::abs(growth(a) + growth(b))) /
             (2 * std::pow(smaller, power));
    };
    const double explained = explained_in(as_area);
    const double covered = tie.meeting.covered;
    if (!a.is_loose() && !b.is_loose()) return covered > fair_share && explained > fair_share;
    if (covered >= fair_share) return true;
    // A satellite need not overlap its drop, if it could have got there.
    if (!sets_[set_of(small)].is_loose()) return false;
    const double stride = std::max(expected_shift(large).norm(), guessed_shift(small).norm());
    const double reach = radius_of(film_.bodies[small]) + stride / 2;
    return tie.meeting.gap < reach && std::max(explained, explained_in(as_volume)) > fair_share;
  }

  const Shapes& shapes_;   // The outlines.
  const Tracks& film_;     // The bodies.
  const Links& links_;     // Their links, one to one.
  Index frame_;            // The earlier of the two frames.
  Index begin_;            // The first body of that frame.
  Index middle_;           // The first body of the later frame.
  Index end_;              // One past its last.
  double interval_;        // The time between the two.
  std::vector<Set> sets_;  // One for each body from begin_ on.
};

}  // namespace

std::vector<Group> find_groups(const Shapes& shapes, const Tracks& film, const Links& links, Index frame) {
  return Grouper(shapes, film, links, frame).groups();
}

}  // namespace shrom::geometry
