#include <shrom/geometry/completion.hpp>
#include <shrom/interpolation.hpp>
#include <shrom/prediction.hpp>

#include "shrom/splitting_drops.hpp"
#include "support/catch.hpp"
#include "support/profiles.hpp"

namespace symmetry_test {

using namespace shrom;
using geometry::Line;
using geometry::Point;

/// The furthest that a point's mirror image lies from all points of its shape.
double worst_mirror_miss(const Shapes& shapes, const Line& mirror) {
  double worst = 0.0;
  for (Index i = 0; i < shapes.size(); ++i) {
    for (const Point& point : shapes[i].all_points()) {
      const auto miss = [&](const Point& other) { return (other - mirror.reflect(point)).norm(); };
      worst = std::max(worst, miss(std::ranges::min(shapes[i].all_points(), {}, miss)));
    }
  }
  return worst;
}

TEST_CASE("decoded, predicted and interpolated shapes are symmetric, and keep out of walls", "[symmetry]") {
  const std::string lines = GENERATE("axis=y=0 wall=x=0", "axis=y=0 mirror=x=0", "mirror=x=0 wall=y=0");
  const geometry::Domain domain = domain_of(lines + " length-unit=mm");
  Shapes corpus = half_jets(10, 8);
  complete(corpus, domain);
  const ScratchFolder folder;
  fit(corpus, parse_options(brief_fit)).save(folder / "jets.shrom");
  const Model model = Model::load(folder / "jets.shrom");
  const Shapes film = corpus.select(core::iota(4));

  const std::pair<const char*, Shapes> results[] = {
      {"decoded", model.decode(model.encode(corpus))},
      {"predicted", predict(model, Matrix{{1.25, 0.5}, {1.75, 6.2}}).shapes},
      {"interpolated", interpolate(model, film, upsample(film, 3))},
      {"interpolated without a model", interpolate(film, upsample(film, 3))},
      {"along a spline", interpolate(model, film, upsample(film, 3), {.scheme = Scheme::spline})}};
  for (const auto& [name, shapes] : results) {
    INFO(lines << ", " << name);
    CHECK(shapes.length_unit == "mm");
    CHECK(shapes.axis == domain.axis);
    CHECK(spell_lines(shapes.mirrors) == spell_lines(domain.mirrors));
    CHECK(spell_lines(shapes.walls) == spell_lines(domain.walls));
    for (Index i = 0; i < shapes.size(); ++i) REQUIRE(area(shapes[i]) > 1);
    if (domain.axis) CHECK(worst_mirror_miss(shapes, *domain.axis) < 1e-5);
    for (const Line& mirror : domain.mirrors) CHECK(worst_mirror_miss(shapes, mirror) < 1e-5);
    for (const Line& wall : corpus.walls) CHECK(reach_of(shapes.points, wall).right < 1e-9);
  }
}

}  // namespace symmetry_test
