#include "analysis/measurement/run_summary.hpp"

#include <algorithm>
#include <numeric>

namespace shrom {
namespace {

/// The bodies of a frame, largest first, without the specks: those of under a twentieth of the largest's diameter.
std::vector<Index> bodies_that_count(const MeasuredFilm& film, Index frame) {
  constexpr double speck = 0.05;
  std::vector<Index> bodies;
  for (Index b = film.tracks.first_body[frame]; b < film.tracks.first_body[frame + 1]; ++b) bodies.push_back(b);
  std::ranges::stable_sort(bodies, std::greater(), [&](Index b) { return film.bodies[b].amount(); });
  if (bodies.empty()) return bodies;
  const double least = speck * film.bodies[bodies[0]].diameter;
  std::erase_if(bodies, [&](Index b) { return film.bodies[b].diameter < least; });
  return bodies;
}

/// The free bodies but for the main drop and its images in the mirrors. The main drop is the largest free one, unless
/// that is small beside a body on a wall.
std::vector<Index> satellites_among(const MeasuredFilm& film, std::vector<Index> bodies,
                                    const geometry::Domain& domain) {
  constexpr double least_main = 0.25;  // Of the largest body's amount.
  const double largest = film.bodies[bodies[0]].amount();
  std::erase_if(bodies, [&](Index b) { return film.tracks.bodies[b].attached; });
  if (bodies.empty() || film.bodies[bodies[0]].amount() < least_main * largest) return bodies;

  const BodyMeasures& main = film.bodies[bodies[0]];
  geometry::Outline images{main.centre};
  for (const geometry::Line& mirror : domain.mirrors) {
    for (const geometry::Point& image : geometry::Outline(images)) images.push_back(mirror.reflect(image));
  }
  std::erase_if(bodies, [&](Index b) {
    const auto is_there = [&](const geometry::Point& image) {
      return (film.bodies[b].centre - image).norm() < main.diameter / 20;
    };
    return std::ranges::any_of(images, is_there);
  });
  return bodies;
}

double summed_amount(const MeasuredFilm& film, std::span<const Index> bodies) {
  double sum = 0.0;
  for (const Index b : bodies) sum += film.bodies[b].amount();
  return sum;
}

double breakup_time(const MeasuredFilm& film) {
  for (const geometry::Event& event : film.tracks.events) {
    if (event.kind != geometry::EventKind::split) continue;
    const auto comes_of_it = [&](Index b) { return std::ranges::count(event.to, film.tracks.bodies[b].track) > 0; };
    if (std::ranges::count_if(bodies_that_count(film, event.frame + 1), comes_of_it) >= 2)
      return time_of(event, film.tracks);
  }
  return NAN;
}

}  // namespace

double time_of(const geometry::Event& event, const geometry::Tracks& tracks) {
  return std::midpoint(tracks.times[event.frame], tracks.times[event.frame + 1]);
}

RunSummary summarise_run(const MeasuredFilm& film, const geometry::Domain& domain) {
  RunSummary run{breakup_time(film)};
  double first_amount = NAN;
  for (Index frame = 0; frame < film.tracks.frames(); ++frame) {
    const std::vector<Index> bodies = bodies_that_count(film, frame);
    if (bodies.empty()) continue;
    const std::vector<Index> satellites = satellites_among(film, bodies, domain);
    double amount = 0.0;
    for (Index b = film.tracks.first_body[frame]; b < film.tracks.first_body[frame + 1]; ++b)
      amount += film.bodies[b].amount();
    run.final_satellites = static_cast<double>(satellites.size());
    run.satellites = std::max(run.satellites, run.final_satellites);
    run.satellite_share = std::max(run.satellite_share, summed_amount(film, satellites) / amount);
    run.max_spread = std::fmax(run.max_spread, film.bodies[bodies[0]].spread);

    if (std::isnan(first_amount)) first_amount = amount;
    const double drift = amount / first_amount - 1;
    if (std::isnan(run.drift) || std::abs(drift) > std::abs(run.drift)) run.drift = drift;
  }
  return run;
}

}  // namespace shrom
