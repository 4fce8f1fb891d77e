#include <shrom/core/statistics.hpp>
#include <shrom/geometry/crossings.hpp>
#include <shrom/geometry/revolution.hpp>
#include <shrom/reconstruction.hpp>

#include "jet/campaign.hpp"
#include "jet/profile.hpp"
#include "support/catch.hpp"

#include <numbers>

using namespace shrom;
using namespace shrom::jet;

TEST_CASE("simulated coordinates are single-precision numbers, which halves their files", "[jet]") {
  const geometry::Shapes shapes =
      jet::simulate(jet::plan_campaign({.frames = 2, .frames_per_shot = 2, .duration = 10}));
  for (const geometry::Point& point : shapes.points) {
    REQUIRE((std::bit_cast<std::uint64_t>(point.x()) & 0x1fffffff) == 0);
  }
}

TEST_CASE("volume and momentum are conserved through pinch-off and coalescence", "[jet]") {
  Jet jet = eject({-65, 12, -15, 26, 12, 15, 6, 6}, 0.3);
  const double volume = jet.volume();
  const double momentum = jet.momentum();
  std::size_t most_bodies = 1;
  for (int step = 0; step < 4000; ++step) {
    jet.step();
    most_bodies = std::max(most_bodies, jet.bodies().size());
    if (step % 100 != 0) continue;
    const geometry::Shape shape = silhouette(jet);
    REQUIRE_THAT(geometry::revolved_volume(shape, {1, 0}).amount / volume, near(1.0, 0.01));
    for (Index b = 0; b < shape.bodies(); ++b) REQUIRE(geometry::is_simple(shape.body(b)));
  }
  CHECK(most_bodies > jet.bodies().size());
  CHECK_THAT(jet.volume() / volume, near(1.0, 1e-12));
  CHECK_THAT(jet.momentum() / momentum, near(1.0, 1e-10));
}

TEST_CASE("a ripple on a long cylinder grows at the Rayleigh-Plateau rate", "[jet]") {
  // For a slender jet of unit radius, s^2 + 3 Oh k^2 s = k^2 (1 - k^2) / 2.
  const double ohnesorge = GENERATE(0.05, 0.3);
  const double k = GENERATE(0.4, 0.7);
  const double drag = 1.5 * ohnesorge * k * k;
  const double rate = std::sqrt(k * k * (1 - k * k) / 2 + drag * drag) - drag;
  constexpr double ripple = 1e-4;
  constexpr int cells = 2000;
  Chain cylinder;
  for (int i = 0; i <= cells; ++i) {
    // The growing mode, as a displacement of equal cells. The middle is far from the ends, which retract.
    const double rest = 0.12 * (i - cells / 2.0);
    const double shift = -2 * ripple / k * std::sin(k * rest);
    cylinder.x.push_back(rest + shift);
    cylinder.u.push_back(rate * shift);
  }
  cylinder.volume.assign(cells, 0.12 * std::numbers::pi);
  Jet jet(ohnesorge, {cylinder});
  for (int step = 0; step < 600; ++step) jet.step();
  const Chain& chain = jet.bodies().at(0);
  const auto middle = static_cast<int>(std::ranges::upper_bound(chain.x, 0.05) - chain.x.begin()) - 1;
  CHECK_THAT(std::log((chain.radius(middle) - 1) / ripple) / (600 * Jet::time_step) / rate, near(1.0, 0.02));
}

TEST_CASE("a campaign has the paper's mix, and is a smooth function of the waveform", "[jet]") {
  std::vector<Shot> shots = plan_campaign({.frames = 800, .frames_per_shot = 20});
  const Shapes frames = simulate(shots);
  const auto several = std::ranges::count_if(core::iota(800), [&](Index i) { return frames[i].bodies() > 1; });
  CHECK_THAT(static_cast<double>(several) / 800, near(0.45, 0.1));
  for (Shot& shot : shots) shot.waveform[0] += 0.05;
  CHECK(core::quantile(ious(simulate(shots), frames, true), 0.25) > 0.98);
}

TEST_CASE("a frame does not depend on which others are taken", "[jet]") {
  Shot shot = plan_campaign({.frames = 30}).at(0);
  const Shape among(simulate(std::span(&shot, 1))[20]);
  shot.times = {shot.times[20]};
  CHECK((simulate(std::span(&shot, 1)).points == among.points));
}
