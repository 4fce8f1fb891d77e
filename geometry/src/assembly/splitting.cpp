#include <shrom/geometry/assembly.hpp>
#include <shrom/geometry/splitting.hpp>
#include <shrom/geometry/srvf.hpp>

#include <algorithm>
#include <utility>

namespace shrom::geometry {
namespace {

/// i % n, without a division on the first two laps.
Index on_loop(Index i, Index n) { return i < n ? i : i < 2 * n ? i - n : i % n; }

/// Of a gap fraction in single precision.
constexpr double gap_rounding = 1e-4;

bool is_all_gap(double gap) { return std::abs(gap - 1) < gap_rounding; }

}  // namespace

/// The leg around a step, if it is as a shape's own features have it: steps that are all connector, between at most one
/// mixed step and one without any gap on each side. A network never answers so.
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
}

void Splitter::find_legs(std::span<const double> gaps) {
  legs_.clear();
  const Index n = std::ssize(gaps);
  if (n == 0) return;
  const auto gap = [&](Index i) { return gaps[on_loop(i, n)]; };
  const Index origin = std::ranges::min_element(gaps) - gaps.begin();  // No leg runs across it.
  Index free_from = origin;
  for (Index i = origin + 1; i < origin + n; ++i) {
    // A decoder blurs, so only what is mostly gap counts. A gap of less than one step can be believed only when the
    // steps on both sides have none at all, as in a shape's own features.
    const auto is_none = [&](Index j) { return gap(j) == 0.0; };
    const bool sharp = gap(i) > 1e-6 && is_none(i - 1) && (is_none(i + 1) || is_none(i + 2));
    if (gap(i) <= 0.5 && !sharp) continue;
    if (const std::optional<Leg> exact = exact_leg(gaps, i)) {
      legs_.push_back(*exact);
      i = free_from = exact->first + exact->count;
      continue;
    }
    Index first = i;
    Index last = i;
    while (last + 1 < origin + n && gap(last + 1) > 0.5) ++last;
    // Then the leg's skirts, out to where they fade, or else to the lowest point before the next leg.
    constexpr double faded = 0.04;
    if (sharp && !is_none(i + 1)) last = i + 1;
    while (first > free_from && gap(first - 1) >= faded) --first;
    Index lowest = last;
    while (last + 1 < origin + n && gap(last + 1) >= faded && gap(last + 1) <= 0.5) {
      if (gap(++last) < gap(lowest)) lowest = last;
    }
    if (gap(last + 1) > 0.5) last = lowest;
    legs_.push_back({.first = first, .count = last + 1 - first});
    free_from = last + 1;
    i = last;
  }
}

/// Keeps the pairs of legs that best retrace each other, nested like brackets, and forgets the other legs.
void Splitter::pair_legs(std::span<const Point> steps) {
  const Index count = std::ssize(legs_);
  if (count == 0) return;
  const Index n = std::ssize(steps);
  steps_.assign(steps.begin(), steps.end());
  integrate_closed(steps_);
  const double length = perimeter(steps_);
  for (Leg& leg : legs_) {
    leg.start = steps_[leg.first % n];
    leg.end = steps_[(leg.first + leg.count) % n];
  }

  // gain(i, j) is the best total for the legs from i up to j, and choice(i, j) the partner of leg i in it.
  gains_.assign((count + 1) * (count + 1), 0.0);
  choices_.assign(gains_.size(), -1);
  const auto at = [&](Index i, Index j) { return i * (count + 1) + j; };
  for (Index i = count - 1; i >= 0; --i) {
    const Leg& out = legs_[i];
    for (Index j = i + 1; j <= count; ++j) gains_[at(i, j)] = gains_[at(i + 1, j)];
    for (Index k = i + 1; k < count; ++k) {
      const Leg& back = legs_[k];
      const double miss = (out.start - back.end).norm() + (out.end - back.start).norm();
      const double gain = (out.end - out.start).norm() + (back.end - back.start).norm() + 0.05 * length - miss;
      for (Index j = k + 1; j <= count; ++j) {
        const double total = gain + gains_[at(i + 1, k)] + gains_[at(k + 1, j)];
        if (total <= gains_[at(i, j)]) continue;
        gains_[at(i, j)] = total;
        choices_[at(i, j)] = k;
      }
    }
  }
  pair_range(0, count);

  for (Index l = count - 1; l >= 0; --l) {
    if (legs_[l].partner >= 0) continue;
    legs_.erase(legs_.begin() + l);
    for (Leg& leg : legs_) leg.partner -= leg.partner > l ? 1 : 0;
  }
}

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
  // The connector's own step is read from the samples that are most purely connector.
  Point rate = Point::Zero();
  double purity = 0.0;
  double mass = 0.0;
  double squares = 0.0;
  for (Index i = leg.first; i < end; ++i) {
    const double gap = std::min(1.0, gaps[on_loop(i, n)]);
    const double weight = leg.is_exact && !is_all_gap(gap) ? 0.0 : (gap * gap) * (gap * gap) * (gap * gap);
    rate += weight * steps_[on_loop(i, n)];
    purity += weight;
    squares += weight * gap;
    mass += gap;
  }
  rate /= purity;
  // A long leg that the decoder is unsure of is taken out whole, or it would leave spikes on the bodies.
  const double plateau = mass >= 2.0 ? squares / purity : 1.0;
  double taken = 0.0;
  leg.middle = leg.first;
  for (Index i = leg.first; i < end; ++i) {
    const double gap = std::min(1.0, gaps[on_loop(i, n)] / plateau);
    if (taken + gap / 2 < mass / plateau / 2) leg.middle = i + 1;
    taken += gap;
    solid_[on_loop(i, n)] = 1 - gap;
    // Where the step is all connector, it is the connector that bends or changes speed, and not the outline.
    const Point part = gap > 0.9 && !leg.is_exact ? Point(gap * steps_[on_loop(i, n)]) : Point(gap * rate);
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
      if (solid < 0.3) continue;  // Too little outline to make an edge of.
      shape.points.push_back(std::exchange(step, Point::Zero()));
      solid = 0.0;
    }
    if (shape.points.size() == stretch) shape.points.emplace_back(Point::Zero());
    shape.points.back() += step;
    legs_[next].body = shape.bodies();
    legs_[next].vertex = std::ssize(shape.points) - first;
    leg = legs_[next].partner;
  } while (leg != after_leg);
  shape.end_body();
  integrate_closed(shape.body(shape.bodies() - 1));
}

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

  // A body of fewer than three points is the ghost of one.
  Index kept = 0;
  for (Index b = 0, begin = 0; b < shape.bodies(); ++b) {
    const Index end = shape.offsets[b + 1];
    if (end - begin >= 3) {
      const Index to = shape.offsets[kept];
      for (Index i = begin; i < end; ++i) shape.points[to + i - begin] = shape.points[i];
      shape.offsets[++kept] = to + end - begin;
    }
    begin = end;
  }
  if (kept == 0) shape.offsets[++kept] = std::ssize(shape.points);
  shape.offsets.resize(kept + 1);
  shape.points.resize(shape.offsets.back());
}

}  // namespace shrom::geometry
