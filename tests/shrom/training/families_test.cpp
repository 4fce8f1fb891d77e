// Families of shapes other than drops: what a fit makes of them, and what it says of itself.

#include <shrom/core/statistics.hpp>
#include <shrom/geometry/cosine_spacing.hpp>
#include <shrom/shrom.hpp>

#include "support/files.hpp"
#include "support/samples.hpp"

#include <numbers>

namespace {

using shrom::geometry::Outline;
using shrom::geometry::Point;

/// Half the thickness of a NACA four-digit section with a closed tail.
double naca_half_thickness(double thickness, double x) {
  return 5 * thickness * (0.2969 * std::sqrt(x) - x * (0.126 + x * (0.3516 - x * (0.2843 - 0.1036 * x))));
}

Outline naca_section(double thickness, double camber) {
  constexpr int points = 240;
  Outline outline(points);
  for (int i = 0; i < points; ++i) {
    const double x = (1 + std::cos(2 * std::numbers::pi * i / points)) / 2;
    outline[i] = {x, 4 * camber * x * (1 - x) + (2 * i < points ? 1 : -1) * naca_half_thickness(thickness, x)};
  }
  return outline;
}

/// The distance between the two places where the outline crosses the upright line at x.
double thickness_at(shrom::geometry::OutlineView outline, double x) {
  double thickness = 0.0;
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const Point& a = outline[i];
    const Point& b = outline[(i + 1) % outline.size()];
    if ((a.x() < x) != (b.x() < x))
      thickness += (b.x() < a.x() ? 1 : -1) * std::lerp(a.y(), b.y(), (x - a.x()) / (b.x() - a.x()));
  }
  return thickness;
}

/// Round shapes with `waves` harmonics, each of a random height. If `turned`, each has a random phase too.
shrom::Shapes wavy_cells(int count, int waves, bool turned) {
  constexpr int points = 96;
  shrom::core::Random random(0, "wavy cells");
  shrom::Shapes shapes;
  for (int k = 0; k < count; ++k) {
    std::vector<double> radii(points, 1.0);
    for (int wave = 2; wave < 2 + waves; ++wave) {
      const double height = random.uniform(-0.12, 0.12);
      const double phase = turned ? random.uniform(0, 2 * std::numbers::pi) : 0.0;
      for (int i = 0; i < points; ++i) radii[i] += height * std::cos(2 * std::numbers::pi * wave * i / points + phase);
    }
    Outline outline(points);
    for (int i = 0; i < points; ++i) {
      const double angle = 2 * std::numbers::pi * i / points;
      outline[i] = radii[i] * Point(std::cos(angle), std::sin(angle));
    }
    shapes.add(shrom::Shape(outline));
  }
  return shapes;
}

std::string remarks_of(const shrom::Model& model) { return shrom::joined(model.summary.remarks, "\n"); }

}  // namespace

TEST_CASE("the chord is the longest span of an outline", "[families]") {
  const shrom::Shapes cells = wavy_cells(20, 4, true);
  for (shrom::Index k = 0; k < cells.size(); ++k) {
    Point longest = Point::Zero();
    for (const Point& a : cells[k].all_points()) {
      for (const Point& b : cells[k].all_points()) longest = (a - b).norm() > longest.norm() ? Point(a - b) : longest;
    }
    CHECK(std::abs(shrom::geometry::chord_direction(cells[k].body(0)).dot(longest.normalized())) > 1 - 1e-12);
  }
}

TEST_CASE("airfoils keep their nose and their trailing edge, also in a stored model", "[families]") {
  shrom::core::Random random(0, "sections");
  shrom::Shapes sections;
  for (int k = 0; k < 60; ++k)
    sections.add(shrom::Shape(naca_section(random.uniform(0.06, 0.2), random.uniform(0, 0.06))));
  const ScratchFolder scratch;
  fit(sections, shrom::parse_options("dim=4 steps=200 widths=16")).save(scratch / "sections.shrom");
  const shrom::Model model = shrom::Model::load(scratch / "sections.shrom");

  shrom::Shapes unseen;
  unseen.add(shrom::Shape(naca_section(0.12, 0.02)));
  const shrom::Shapes back = model.decode(model.encode(unseen));
  for (const double x : {0.003, 0.02, 0.3, 0.99, 0.997})
    CHECK(std::abs(thickness_at(back[0].body(0), x) - 2 * naca_half_thickness(0.12, x)) < (x < 0.01 ? 1e-3 : 3e-4));
}

TEST_CASE("turned copies are learned from only if the shapes have no direction", "[families]") {
  const shrom::FitOptions options = shrom::parse_options("dim=6 steps=60 widths=16 points=64");
  const shrom::Model any_way = fit(wavy_cells(200, 5, true), options);
  CHECK_THAT(remarks_of(any_way), mentions("turned copies"));
  CHECK(any_way.summary.figures.at("iou_mean") > any_way.summary.figures.at("pca_xy_iou_mean") - 0.01);
  CHECK_THAT(remarks_of(fit(wavy_cells(200, 5, false), options)), !mentions("turned copies"));
}

TEST_CASE("the summary tells a tie with PCA from a loss, and foresees a larger latent", "[families]") {
  const shrom::Shapes cells = wavy_cells(300, 6, false);
  const std::string as_pca = "recipe=pod representation=xy points=64 ";
  const shrom::Model tie = fit(cells, shrom::parse_options(as_pca + "dim=2"));
  CHECK_THAT(remarks_of(tie), mentions("ties with PCA"));
  const shrom::Model larger = fit(cells, shrom::parse_options(as_pca + "dim=4"));
  CHECK(std::abs(tie.summary.figures.at("iou_mean_at_2x_dim") - larger.summary.figures.at("iou_mean")) < 1e-3);
  const shrom::Model untrained = fit(cells, shrom::parse_options("dim=6 steps=5 shortcut=off widths=16 points=64"));
  CHECK_THAT(remarks_of(untrained), mentions("loses to PCA"));
}

TEST_CASE("dim=auto finds how many numbers a family has", "[families]") {
  const int waves = GENERATE(2, 4);
  const shrom::Model model =
      fit(wavy_cells(200, waves, false), shrom::parse_options("dim=Auto steps=40 widths=16 points=64"));
  CHECK(model.dimension() == waves);
  CHECK(model.options.dim == waves);
}
