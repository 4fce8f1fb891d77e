#include <shrom/geometry/assembly.hpp>
#include <shrom/geometry/splitting.hpp>
#include <shrom/geometry/srvf.hpp>

#include <algorithm>
#include <cassert>
#include <utility>

namespace shrom::geometry {
namespace {

/// i % n, without a division on the first two laps.
Index on_loop(Index i, Index n) {
  assert(i >= 0 && n > 0);
  if (i < n) return i;
  if (i < 2 * n) return i - n;
  return i % n;
}

/// How far rounding to single precision may move a gap fraction from 0 or 1.
constexpr double gap_rounding = 1e-4;

bool is_all_gap(double gap) { return std::abs(gap - 1) < gap_rounding; }

/// Whether step i begins a leg of less than a step. That can be believed only if the steps on both sides have no gap at
/// all, as in a shape's own features.
bool begins_short_leg(std::span<const double> gaps, Index i) {
  const auto gap = [&](Index j) { return gaps[on_loop(j, std::ssize(gaps))]; };
  return gap(i) > Splitter::least_sharp_gap && gap(i - 1) == 0.0 && (gap(i + 1) == 0.0 || gap(i + 2) == 0.0);
}

/// The leg around a step, among the steps from `begin` up to `end`. It is those that are mostly gap, and the slopes on
/// both sides: out to where they fade, or else to the lowest point before the next leg.
Splitter::Run blurred_leg(std::span<const double> gaps, Index inside, Index begin, Index end) {
  const auto gap = [&](Index i) { return gaps[on_loop(i, std::ssize(gaps))]; };
  const auto is_slope = [&](Index i) { return gap(i) >= Splitter::faded_gap && gap(i) <= Splitter::mostly_gap; };
  Index first = inside;
  while (first > begin && gap(first - 1) >= Splitter::faded_gap) --first;

  Index last = inside;
  while (last + 1 < end && gap(last + 1) > Splitter::mostly_gap) ++last;
  if (begins_short_leg(gaps, inside) && gap(inside + 1) != 0.0) last = inside + 1;
  Index lowest = last;
  while (last + 1 < end && is_slope(last + 1)) {
    ++last;
    if (gap(last) < gap(lowest)) lowest = last;
  }
  if (gap(last + 1) > Splitter::mostly_gap) last = lowest;
  return {.first = first, .count = last + 1 - first};
}

/// What the steps of a leg say about its connector.
struct LegProfile {
  Point rate;      ///< One step of the connector alone.
  double mass;     ///< The sum of the gap fractions: the leg's length in steps.
  double plateau;  ///< The gap fraction that stands for a step that is all connector.
};

/// The rate and the plateau are means with the weights gap^6, so they come from the steps that are most purely
/// connector.
LegProfile profile_of(Splitter::Run leg, bool is_exact, std::span<const Point> steps, std::span<const double> gaps) {
  static_assert(Splitter::purity_power == 6, "the power is written out as a product below");
  const Index n = std::ssize(gaps);
  Point weighted_steps = Point::Zero();
  double weighted_gaps = 0.0;
  double weights = 0.0;
  double mass = 0.0;
  for (Index i = leg.first; i < leg.first + leg.count; ++i) {
    const double gap = std::min(1.0, gaps[on_loop(i, n)]);
    const double weight = is_exact && !is_all_gap(gap) ? 0.0 : (gap * gap) * (gap * gap) * (gap * gap);
    weighted_steps += weight * steps[on_loop(i, n)];
    weighted_gaps += weight * gap;
    weights += weight;
    mass += gap;
  }
  // A long leg that the decoder is unsure of is taken out whole, or it would leave spikes on the bodies.
  const double plateau = mass >= Splitter::long_leg ? weighted_gaps / weights : 1.0;
  return {.rate = weighted_steps / weights, .mass = mass, .plateau = plateau};
}

/// Leaves out the bodies of under three points. If there are no others, all points become one body.
void drop_degenerate_bodies(Shape& shape) {
  Index kept = 0;
  Index begin = 0;
  for (Index b = 0; b < shape.bodies(); ++b) {
    const Index end = shape.offsets[b + 1];
    if (end - begin >= Splitter::least_points) {
      const Index to = shape.offsets[kept];
      for (Index i = begin; i < end; ++i) shape.points[to + i - begin] = shape.points[i];
      ++kept;
      shape.offsets[kept] = to + end - begin;
    }
    begin = end;
  }
  if (kept == 0) {
    kept = 1;
    shape.offsets[kept] = std::ssize(shape.points);
  }
  shape.offsets.resize(kept + 1);
  shape.points.resize(shape.offsets.back());
}

}  // namespace

/// The leg around a step, if it is as a shape's own features have it: steps that are all connector, with at most one
/// mixed step and then one without any gap on each side. A decoder's output is never so sharp.
std::optional<Splitter::Leg> Splitter::exact_leg(std::span<const double> gaps, Index inside) {
  const Index n = std::ssize(gaps);
  const auto gap = [&](Index i) { return gaps[on_loop(i + n, n)]; };
  const auto is_none = [&](Index i) { return std::abs(gap(i)) < gap_rounding; };
  const Index core = is_all_gap(gap(inside)) ? inside : inside + 1;
  Index end = core;
  while (end < core + n && is_all_gap(gap(end))) ++end;
  const Index first = is_none(core - 1) ? core : core - 1;
  if (end == core) return std::nullopt;
  if (!is_none(end)) ++end;
  if (!is_none(first - 1) || !is_none(end)) return std::nullopt;
  return Leg{.first = first, .count = end - first, .is_exact = true};
}

void Splitter::operator()(std::span<const Point> steps, std::span<const double> gaps, Shape& shape) {
  assert(gaps.empty() || gaps.size() == steps.size());
  shape.clear();
  connectors_.clear();
  find_legs(gaps);
  pair_legs(steps);
  if (legs_.empty()) {
    shape.add_body(steps);
    integrate_closed(shape.body(0));
    return;
  }
  steps_.assign(steps.begin(), steps.end());
  solid_.assign(steps.size(), 1.0);
  for (Leg& leg : legs_) take_out(leg, gaps);

  // In the order of the loop, a leg that comes before its partner leads into a new body.
  entries_.assign(1, std::ssize(legs_) - 1);
  for (Index l = 0; l < std::ssize(legs_); ++l) {
    if (legs_[l].partner > l) entries_.push_back(l);
  }
  for (const Index entry : entries_) gather_body(entry, shape);
  place_bodies(shape);
  drop_degenerate_bodies(shape);
}

void Splitter::find_legs(std::span<const double> gaps) {
  legs_.clear();
  const Index n = std::ssize(gaps);
  if (n == 0) return;
  const Index origin = std::ranges::min_element(gaps) - gaps.begin();  // No leg runs across it.
  Index free_from = origin;                                            // The first step that belongs to no earlier leg.
  for (Index i = origin + 1; i < origin + n; ++i) {
    if (gaps[on_loop(i, n)] <= mostly_gap && !begins_short_leg(gaps, i)) continue;
    if (const std::optional<Leg> exact = exact_leg(gaps, i)) {
      legs_.push_back(*exact);
      free_from = exact->first + exact->count;
      i = free_from;  // That step is known to have no gap.
    } else {
      const Run run = blurred_leg(gaps, i, free_from, origin + n);
      legs_.push_back({.first = run.first, .count = run.count});
      free_from = run.first + run.count;
      i = free_from - 1;
    }
  }
}

/// Keeps the pairs of legs that best retrace each other, nested like brackets, and forgets the other legs.
void Splitter::pair_legs(std::span<const Point> steps) {
  const Index count = std::ssize(legs_);
  if (count == 0) return;
  const Index n = std::ssize(steps);
  steps_.assign(steps.begin(), steps.end());
  integrate_closed(steps_);
  for (Leg& leg : legs_) {
    leg.start = steps_[leg.first % n];
    leg.end = steps_[(leg.first + leg.count) % n];
  }
  score_pairings(perimeter(steps_));
  pair_range(0, count);
  drop_unpaired_legs();
}

/// Fills gains_ and choices_ by dynamic programming. A pair gains the lengths of its legs and a bonus, and loses the
/// distances by which the start of each misses the end of the other.
void Splitter::score_pairings(double loop_length) {
  const Index count = std::ssize(legs_);
  gains_.assign((count + 1) * (count + 1), 0.0);
  choices_.assign(gains_.size(), -1);
  const auto at = [&](Index i, Index j) { return i * (count + 1) + j; };
  for (Index i = count - 1; i >= 0; --i) {
    const Leg& out = legs_[i];
    for (Index j = i + 1; j <= count; ++j) gains_[at(i, j)] = gains_[at(i + 1, j)];
    for (Index k = i + 1; k < count; ++k) {
      const Leg& back = legs_[k];
      const double miss = (out.start - back.end).norm() + (out.end - back.start).norm();
      const double lengths = (out.end - out.start).norm() + (back.end - back.start).norm();
      const double gain = lengths + pairing_bonus * loop_length - miss;
      for (Index j = k + 1; j <= count; ++j) {
        const double total = gain + gains_[at(i + 1, k)] + gains_[at(k + 1, j)];
        if (total <= gains_[at(i, j)]) continue;
        gains_[at(i, j)] = total;
        choices_[at(i, j)] = k;
      }
    }
  }
}

void Splitter::drop_unpaired_legs() {
  for (Index l = std::ssize(legs_) - 1; l >= 0; --l) {
    if (legs_[l].partner >= 0) continue;
    legs_.erase(legs_.begin() + l);
    for (Leg& leg : legs_) {
      if (leg.partner > l) --leg.partner;
    }
  }
  assert(legs_.size() % 2 == 0);
}

/// Reads the best pairing of the legs from `begin` up to `end` out of choices_.
void Splitter::pair_range(Index begin, Index end) {
  for (Index i = begin; i < end; ++i) {
    const Index k = choices_[i * (std::ssize(legs_) + 1) + end];
    if (k < 0) continue;
    legs_[i].partner = k;
    legs_[k].partner = i;
    pair_range(i + 1, k);
    i = k;
  }
}

/// Leaves in the leg's steps only their part that is outline.
void Splitter::take_out(Leg& leg, std::span<const double> gaps) {
  const Index n = std::ssize(gaps);
  const Index end = leg.first + leg.count;
  const auto [rate, mass, plateau] = profile_of({leg.first, leg.count}, leg.is_exact, steps_, gaps);
  double taken = 0.0;
  leg.middle = leg.first;
  for (Index i = leg.first; i < end; ++i) {
    const double gap = std::min(1.0, gaps[on_loop(i, n)] / plateau);
    const bool is_in_first_half = taken + gap / 2 < mass / plateau / 2;
    if (is_in_first_half) leg.middle = i + 1;
    taken += gap;
    solid_[on_loop(i, n)] = 1 - gap;
    // Where the step is all connector, it is the connector that bends or changes speed, and not the outline.
    const Point part = gap > nearly_all_gap && !leg.is_exact ? Point(gap * steps_[on_loop(i, n)]) : Point(gap * rate);
    steps_[on_loop(i, n)] -= part;
    leg.displacement += part;
  }
}

/// Adds the body that begins after a leg: the stretch up to the next leg, on from that one's partner, and so on.
void Splitter::gather_body(Index after_leg, Shape& shape) {
  const Index n = std::ssize(steps_);
  const Index first = std::ssize(shape.points);
  Index leg = after_leg;
  do {
    const Index next = (leg + 1) % std::ssize(legs_);
    const Index end = legs_[next].middle + (next == 0 ? n : 0);
    const auto stretch = shape.points.size();
    Point step = Point::Zero();
    double solid = 0.0;
    for (Index i = legs_[leg].middle; i < end; ++i) {
      step += steps_[on_loop(i, n)];
      solid += solid_[on_loop(i, n)];
      if (solid < shortest_edge) continue;
      shape.points.push_back(step);
      step = Point::Zero();
      solid = 0.0;
    }
    // What is left over joins the stretch's last edge.
    if (shape.points.size() == stretch) shape.points.emplace_back(Point::Zero());
    shape.points.back() += step;
    legs_[next].body = shape.bodies();
    legs_[next].vertex = std::ssize(shape.points) - first;
    leg = legs_[next].partner;
  } while (leg != after_leg);
  shape.end_body();
  integrate_closed(shape.body(shape.bodies() - 1));
}

/// Moves each body to the end of its connector, which is expanded to the gap that it stands for.
void Splitter::place_bodies(Shape& shape) {
  const double total = perimeter(shape);
  const auto vertex_of = [&](const Leg& leg) {
    const std::span<Point> body = shape.body(leg.body);
    return body[leg.vertex % std::ssize(body)];
  };
  for (Index b = 1; b < shape.bodies(); ++b) {
    const Leg& out = legs_[entries_[b]];
    const Leg& back = legs_[out.partner];
    const Point connector = (out.displacement - back.displacement) / 2;
    const double length = connector.norm();
    const Point gap = length > 0.0 && total > 0.0 ? Point(connector * (expand_gap(length, total) / length)) : connector;
    const Point shift = vertex_of(out) + gap - vertex_of(back);
    for (Point& point : shape.body(b)) point += shift;
    connectors_.push_back({{out.first, out.count}, {back.first, back.count}, out.body, b, connector, gap});
  }
}

}  // namespace shrom::geometry
