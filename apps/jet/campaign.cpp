#include "campaign.hpp"

#include <shrom/core/parallel.hpp>
#include <shrom/core/random.hpp>

#include "profile.hpp"

namespace shrom::jet {
namespace {

using geometry::Point;
using geometry::Shapes;

/// Single precision is ample, and halves the file.
Point rounded_to_float(const Point& point) {
  // Volatile, since GCC 12 takes a pair of conversions there and back for none.
  const volatile auto x = static_cast<float>(point.x());
  const volatile auto y = static_cast<float>(point.y());
  return {static_cast<double>(x), static_cast<double>(y)};
}

/// Calls make(i, shapes) to append the outlines of each of `count` items in parallel, and joins them in order.
template <class Make>
Shapes in_order(Index count, const Execution& execution, std::string_view stage, const Make& make) {
  constexpr Index round = 512;
  Shapes all;
  for (Index first = 0; first < count; first += round) {
    execution.report(stage, first, count);
    std::vector<Shapes> parts(std::min(round, count - first));
    core::parallel_for(std::ssize(parts), execution.threads, [&](Index k) { make(first + k, parts[k]); });
    for (const Shapes& part : parts) {
      for (Index i = 0; i < part.size(); ++i) all.add(part[i]);
    }
    if (first == 0) all.points.reserve(all.points.size() * count / parts.size() * 9 / 8);
  }
  execution.report(stage, count, count);
  return all;
}

}  // namespace

std::vector<Shot> plan_campaign(const CampaignOptions& options) {
  const Index each = options.delay >= 0.0 ? 1 : options.frames_per_shot;
  std::vector<Shot> shots((options.frames + each - 1) / each);
  for (Index s = 0; s < std::ssize(shots); ++s) {
    core::Random random(options.seed, "shot", s);
    for (std::size_t p = 0; p < lowest.size(); ++p) shots[s].waveform[p] = random.uniform(lowest[p], highest[p]);
    for (Index f = 0; f < std::min(each, options.frames - s * each); ++f) {
      const auto frame = static_cast<double>(f);
      const double part = options.filmed ? frame / static_cast<double>(std::max<Index>(1, each - 1))
                                         : (frame + random.uniform()) / static_cast<double>(each);
      shots[s].times.push_back(options.delay >= 0.0 ? options.delay : part * options.duration);
    }
  }
  return shots;
}

Shapes simulate(std::span<const Shot> shots, double ohnesorge, const Execution& execution) {
  Shapes shapes = in_order(std::ssize(shots), execution, "simulating", [&](Index s, Shapes& frames) {
    Jet jet = eject(shots[s].waveform, ohnesorge);
    double steps = 0;  // The solver keeps its own pace, so a frame does not depend on which others are taken.
    for (const double time : shots[s].times) {
      const double moment = time / capillary_microseconds;
      for (; (steps + 1) * Jet::time_step <= moment; ++steps) jet.step();
      geometry::Shape frame = silhouette(jet, moment - steps * Jet::time_step);
      for (Point& point : frame.points) point = rounded_to_float(point * nozzle_micrometres);
      frames.add(frame);
    }
  });
  shapes.parameter_names.assign(parameter_names.begin(), parameter_names.end());
  shapes.parameters.resize(shapes.size(), parameter_names.size());
  for (std::size_t s = 0; s < shots.size(); ++s) {
    for (const double time : shots[s].times) {
      shapes.parameters.row(std::ssize(shapes.time)) = as_row(std::span<const double>(shots[s].waveform));
      shapes.sequence.push_back(std::to_string(s));
      shapes.time.push_back(time);
    }
  }
  shapes.axis = {{0.0, 0.0}, {1.0, 0.0}};
  return shapes;
}

Shapes photograph(const Shapes& truth, const Camera& camera, Index seed, int threads) {
  Shapes seen = in_order(truth.size(), {threads}, "photographing", [&](Index i, Shapes& frames) {
    core::Random random(seed, "camera", i);
    geometry::Shape frame;
    for (Index b = 0; b < truth[i].bodies(); ++b) {
      const geometry::OutlineView body = truth[i].body(b);
      geometry::resample(body,
                         std::clamp<Index>(std::lround(geometry::perimeter(body) / (2 * camera.pixel)), 8, 20'000),
                         frame.points);
      frame.end_body();
    }
    for (Point& point : frame.points) {
      for (double& coordinate : point) {
        const double pixels = coordinate / camera.pixel + camera.noise * random.normal();
        coordinate = camera.pixel * (camera.round ? std::round(pixels) : pixels);
      }
      point = rounded_to_float(point);
    }
    frames.add(frame);
  });
  static_cast<geometry::Attributes&>(seen) = truth;
  seen.axis = truth.axis;
  seen.pixel_size = camera.pixel;
  return seen;
}

}  // namespace shrom::jet
