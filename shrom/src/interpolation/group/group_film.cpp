// The default scheme: tracks a film, and puts each new frame together from the paths of its groups.

#include <shrom/core/parallel.hpp>
#include <shrom/core/statistics.hpp>
#include <shrom/geometry/walls.hpp>

#include "interpolation/bridge/bridge_route.hpp"
#include "interpolation/film.hpp"
#include "interpolation/group/group_path.hpp"

#include <numbers>

namespace shrom {
namespace {

using geometry::Group;
using geometry::Point;
using geometry::Tracks;

/// A group's part of a new frame.
struct Piece {
  Shape shape;
  Point pivot;  // About which it may be scaled.
};

class GroupFilm {
 public:
  GroupFilm(const FilmTask& task, const Model* model)
      : task_(task),
        film_(task.observed),
        model_(model != nullptr && model->bridge ? model : nullptr),
        tracks_(track(film_, task.frames, task.times, task.execution.threads)) {
    if (task.conserve) wanted_amount_ = mean_amount();
  }

  /// Fills in the listed moments, which all lie in one interval or beyond it.
  void fill(Index interval, std::span<const Index> moments, std::vector<Shape>& frames) const {
    const double start = tracks_.times[interval];
    std::vector<Index> open;
    std::vector<double> fractions;
    for (const Index moment : moments) {
      constexpr double rounding = 1e-9;  // Of an interval. A moment so near to a frame is that frame.
      const double fraction = (task_.moments[moment] - start) / (tracks_.times[interval + 1] - start);
      const double nearer = fraction < 0.5 ? 0.0 : 1.0;
      const bool is_observed = std::abs(fraction - nearer) <= rounding;
      if (is_observed && !task_.conserve) {
        frames[moment] = Shape(film_[tracks_.shapes[interval + std::lround(nearer)]]);
        continue;
      }
      open.push_back(moment);
      fractions.push_back(is_observed ? nearer : fraction);
    }
    if (open.empty()) return;

    const Index first = tracks_.first_group[interval];
    std::vector<std::vector<Piece>> pieces(tracks_.first_group[interval + 1] - first);
    core::parallel_for(std::ssize(pieces), task_.execution.threads,
                       [&](Index g) { pieces[g] = pieces_of(tracks_.groups[first + g], fractions); });
    for (std::size_t k = 0; k < open.size(); ++k) {
      if (task_.conserve) conserve(pieces, k);
      for (const std::vector<Piece>& of_group : pieces) frames[open[k]].add_bodies(of_group[k].shape);
    }
  }

 private:
  [[nodiscard]] double mean_amount() const {
    std::vector<double> logs;
    for (Index k = 0; k < tracks_.frames(); ++k) {
      std::vector<Index> bodies = core::iota(tracks_.first_body[k + 1] - tracks_.first_body[k]);
      for (Index& body : bodies) body += tracks_.first_body[k];
      if (!bodies.empty()) logs.push_back(std::log(task_.gauge(tracks_.outlines(film_, bodies)).amount));
    }
    return std::exp(core::mean(logs));
  }

  /// Scales all pieces of one frame alike, each where it is.
  void conserve(std::vector<std::vector<Piece>>& pieces, std::size_t k) const {
    double total = 0.0;
    for (const auto& of_group : pieces)
      total += std::pow(task_.gauge(of_group[k].shape).amount, task_.gauge.dimension());
    const double scale = wanted_amount_ / std::pow(total, 1 / task_.gauge.dimension());
    for (auto& of_group : pieces) {
      Piece& piece = of_group[k];
      geometry::transform(piece.shape.points, piece.pivot, scale, 0.0, piece.pivot);
    }
  }

  /// One piece for each fraction of the group's interval.
  [[nodiscard]] std::vector<Piece> pieces_of(const Group& group, std::span<const double> fractions) const {
    std::vector<Piece> pieces(fractions.size());
    const auto is_within = [](double fraction) { return fraction > 0.0 && fraction < 1.0; };
    const bool goes_on = !group.before.empty() && !group.after.empty();
    for (std::size_t k = 0; k < fractions.size(); ++k) {
      if (!is_within(fractions[k])) pieces[k] = extrapolated(group, fractions[k]);
      if (is_within(fractions[k]) && !goes_on) pieces[k] = fading(group, fractions[k]);
    }
    if (!goes_on || std::ranges::none_of(fractions, is_within)) return pieces;

    const Keyframes keyframes = keyframes_around(film_, tracks_, group.before, group.after);
    const std::optional<BridgeRoute> route = route_between(keyframes);
    const GroupPath path(film_, keyframes, task_.gauge, route ? Proposal(std::cref(*route)) : Proposal());
    const double weight =
        route ? model_->bridge->weight(path.uncertainty(), keyframes.known_sides()) * route->familiarity() : 0.0;
    constexpr Index frames_a_task = 16;
    core::parallel_blocks(std::ssize(fractions), frames_a_task, task_.execution.threads, [&](Index begin, Index end) {
      for (Index k = begin; k < end; ++k) {
        if (!is_within(fractions[k])) continue;
        pieces[k].shape = path(fractions[k], weight);
        if (task_.conserve) pieces[k].pivot = path.confinement().pivot(task_.gauge(pieces[k].shape).centre);
      }
    });
    return pieces;
  }

  [[nodiscard]] std::optional<BridgeRoute> route_between(const Keyframes& keyframes) const {
    if (model_ == nullptr || (model_->bridge->trust && model_->bridge->trust->isZero())) return std::nullopt;
    const Representation& representation = model_->representation;
    if (!suits_one_curve(representation, keyframes.start()) || !suits_one_curve(representation, keyframes.end())) {
      return std::nullopt;
    }
    return BridgeRoute(*model_->bridge, representation, keyframes, film_.pixel_size.value_or(0.0));
  }

  /// The bodies as they were seen, and whether a wall or the apparatus holds them.
  [[nodiscard]] std::pair<Piece, bool> as_seen(std::span<const Index> bodies) const {
    if (bodies.empty()) return {};
    const Shape shape = tracks_.outlines(film_, bodies);
    const Confinement confinement(film_, {{shape, shape}, {0.0, 1.0}});
    const bool attached = std::ranges::any_of(bodies, [&](Index body) { return tracks_.bodies[body].attached; });
    const Point centre = task_.gauge(shape).centre;
    return {{shape, attached || task_.conserve ? confinement.pivot(centre) : centre}, attached};
  }

  /// At or beyond an end of the interval: that frame's bodies, which go on straight.
  [[nodiscard]] Piece extrapolated(const Group& group, double fraction) const {
    auto [piece, attached] = as_seen(fraction <= 0.0 ? group.before : group.after);
    const Point flight = attached ? Point(0, 0) : Point((fraction <= 0.0 ? fraction : fraction - 1) * group.shift);
    for (Point& point : piece.shape.points) point += flight;
    piece.pivot += flight;
    return std::move(piece);
  }

  /// A body that is in only one of the frames. It flies out of view if it is heading there, and else it dwindles.
  [[nodiscard]] Piece fading(const Group& group, double fraction) const {
    const bool vanishes = group.after.empty();
    auto [piece, attached] = as_seen(vanishes ? group.before : group.after);
    const double away = vanishes ? fraction : 1 - fraction;
    const Point flight = attached ? Point(0, 0) : Point(vanishes ? group.shift : -group.shift);

    const geometry::Box box = geometry::bounds(piece.shape.points);
    const std::optional<geometry::Box>& view = film_.frame_bounds;
    const bool leaves = view && view->squared_distance({box.low + flight, box.high + flight}) > 0.0;
    // When it went is not known, so it is whole for the first quarter and gone for the last.
    const double gone = leaves ? 0.0 : std::clamp(2 * away - 0.5, 0.0, 1.0);
    if (gone == 1.0) return {{}, piece.pivot};
    const double scale = std::cos(std::numbers::pi / 2 * gone);
    geometry::transform(piece.shape.points, piece.pivot, scale, 0.0, piece.pivot + away * flight);
    piece.pivot += away * flight;
    if (view && !view->holds(geometry::bounds(piece.shape.points))) {
      for (const geometry::Line& side : sides_of(*view)) piece.shape = clip(piece.shape, side);
    }
    return std::move(piece);
  }

  const FilmTask& task_;
  const Shapes& film_;
  const Model* model_;  // Null unless it has a bridge.
  Tracks tracks_;
  double wanted_amount_ = 0.0;
};

}  // namespace

std::vector<Shape> fill_by_groups(const FilmTask& task, const Model* model) {
  const GroupFilm film(task, model);
  std::map<Index, std::vector<Index>> by_interval;
  for (Index m = 0; m < std::ssize(task.moments); ++m)
    by_interval[core::interval_of(task.times, task.moments[m])].push_back(m);
  const std::vector<std::pair<Index, std::vector<Index>>> intervals(by_interval.begin(), by_interval.end());
  std::vector<Shape> frames(task.moments.size());
  core::parallel_blocks(std::ssize(intervals), 1, task.execution, "interpolating",
                        [&](Index i, Index /*end*/) { film.fill(intervals[i].first, intervals[i].second, frames); });
  return frames;
}

}  // namespace shrom
