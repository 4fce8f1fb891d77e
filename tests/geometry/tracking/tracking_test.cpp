#include <shrom/geometry/tracking.hpp>

#include "support/catch.hpp"
#include "support/films.hpp"
#include "tracking/assignment.hpp"

using namespace shrom;
using namespace shrom::geometry;

namespace {

Tracks tracks_of(const Shapes& film) { return track(film, core::iota(film.size())); }

/// Whether each track keeps to one position in its frames' lists of contours.
bool keeps_contours(const Tracks& tracks) {
  return std::ranges::all_of(tracks.bodies, [&](const Body& body) {
    return body.contours.outline == tracks.bodies[tracks.tracks[body.track][0]].contours.outline;
  });
}

std::vector<EventKind> kinds_of(const Tracks& tracks) {
  std::vector<EventKind> kinds;
  for (const Event& event : tracks.events) kinds.push_back(event.kind);
  return kinds;
}

double least_cost_by_trial(const std::vector<std::vector<Offer>>& offers, std::size_t row, unsigned taken) {
  if (row == offers.size()) return 0.0;
  double least = least_cost_by_trial(offers, row + 1, taken);
  for (const auto& [column, cost] : offers[row]) {
    if ((taken >> column & 1) == 0)
      least = std::min(least, cost + least_cost_by_trial(offers, row + 1, taken | 1U << column));
  }
  return least;
}

}  // namespace

TEST_CASE("the assignment costs what the best of all does", "[tracking]") {
  core::Random random(0, "assignment");
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<std::vector<Offer>> offers(6);
    for (std::vector<Offer>& row : offers) {
      for (const Index column : random.sample(5, 3)) row.push_back({column, random.uniform(-3, 1)});
    }
    const std::vector<Index> taken = assign_least_cost(offers, 5);
    double cost = 0.0;
    for (std::size_t row = 0; row < offers.size(); ++row) {
      if (taken[row] == unassigned) continue;
      REQUIRE(std::ranges::count(taken, taken[row]) == 1);
      cost += std::ranges::find(offers[row], taken[row], &Offer::column)->cost;
    }
    REQUIRE_THAT(cost, near(least_cost_by_trial(offers, 0, 0), 1e-9));
  }
}

TEST_CASE("like drops that pass keep their tracks, and so do drops that bounce", "[tracking]") {
  const Tracks passing = tracks_of(film_of(8, [](double t) {
    return shape_of({disc({6 * (t - 3.5), 1.2}, 1), disc({-6 * (t - 3.5), -1.2}, 1)});
  }));
  CHECK(passing.tracks.size() == 2);
  CHECK(keeps_contours(passing));

  const Tracks bouncing = tracks_of(film_of(12, [](double t) {
    const double apart = 1.1 + 0.8 * std::abs(t - 5.4);
    return shape_of({disc({-apart, 0}, 1), disc({apart, 0}, 1)});
  }));
  CHECK(keeps_contours(bouncing));
  CHECK(bouncing.events.empty());
}

TEST_CASE("two drops merge, and played backwards one splits", "[tracking]") {
  const bool backwards = GENERATE(false, true);
  const Tracks tracks = tracks_of(film_of(8, [&](double t) {
    if (backwards) t = 7 - t;
    return t < 4 ? shape_of({disc({0, 0}, 2), disc({8 - 1.5 * t, 0}, 1)}) : shape_of({disc({0.4, 0}, std::cbrt(9))});
  }));
  REQUIRE(kinds_of(tracks) == std::vector{backwards ? EventKind::split : EventKind::merge});
  const Event& event = tracks.events[0];
  CHECK(event.frame == 3);
  CHECK((backwards ? event.to : event.from) == std::vector<Index>{0, 1});
  CHECK((backwards ? event.from : event.to) == std::vector<Index>{0});
}

TEST_CASE("a drop that leaves the view is not the one that enters it", "[tracking]") {
  Shapes film = film_of(8, [](double t) { return shape_of({disc({std::fmod(5 + 10 * t, 40), 5}, 2)}); });
  film.frame_bounds = Box{{0, 0}, {40, 10}};
  const Tracks tracks = tracks_of(film);
  CHECK(tracks.tracks.size() == 2);
  CHECK(kinds_of(tracks) == std::vector{EventKind::vanish, EventKind::appear});
}

TEST_CASE("a short flicker keeps its track, and a long absence does not", "[tracking]") {
  const int missed = GENERATE(1, 2, 4);
  const Tracks tracks = tracks_of(film_of(12, [&](double t) {
    const bool is_missed = t >= 4 && t < 4 + missed;
    return is_missed ? shape_of({disc({0, 0}, 3)}) : shape_of({disc({0, 0}, 3), disc({20 + t, 0}, 1)});
  }));
  CHECK(tracks.tracks.size() == (missed <= longest_flicker ? 2 : 3));
  CHECK(tracks.events.size() == (missed <= longest_flicker ? 0 : 2));
}

TEST_CASE("a drop attaches to a wall and detaches, and its bubble is no body", "[tracking]") {
  Shapes film = film_of(7, [](double t) {
    const Point centre(0, 1 + std::max(0.0, std::abs(t - 3) - 1));
    return shape_of({disc(centre, 1), disc(centre, 0.4)});
  });
  film.walls = {{{0, 0}, {1, 0}}};
  const Tracks tracks = tracks_of(film);
  CHECK(tracks.tracks.size() == 1);
  CHECK(tracks.bodies[0].contours.holes == std::vector<Index>{1});
  CHECK_THAT(tracks.bodies[0].moments.area, near(0.84 * std::numbers::pi, 0.01));
  CHECK(kinds_of(tracks) == std::vector{EventKind::attach, EventKind::detach});
}

TEST_CASE("a spray that moves further than its spacing is followed", "[tracking]") {
  core::Random random(0, "spray");
  Matrix drops(400, 5);  // Place, velocity and radius.
  for (Index i = 0; i < drops.rows(); ++i) {
    const Index row = i / 20;
    drops.row(i) << 10 * (i % 20) + random.uniform(-2, 2), 10 * row + random.uniform(-2, 2),
        12 + random.uniform(-0.1, 0.1), random.uniform(-0.1, 0.1), random.uniform(0.7, 2);
  }
  const Tracks tracks = tracks_of(film_of(6, [&](double t) {
    Shape frame;
    for (const auto drop : drops.rowwise()) frame.add_body(disc(drop.head(2) + t * drop.segment(2, 2), drop[4]));
    return frame;
  }));
  CHECK(tracks.tracks.size() == 400);
  CHECK(keeps_contours(tracks));
}

TEST_CASE("frames out of order are refused", "[tracking]") {
  const Shapes film = film_of(3, [](double) { return shape_of({disc({0, 0}, 1)}); });
  CHECK_THROWS_WITH(track(film, std::vector<Index>{0, 2, 1}), mentions("shape 1: its time 1 is not after"));
}
