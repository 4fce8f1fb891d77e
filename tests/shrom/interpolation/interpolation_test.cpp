// The plain path, on films whose every moment is known.

#include <shrom/geometry/distances.hpp>
#include <shrom/geometry/level_set.hpp>
#include <shrom/geometry/nesting.hpp>
#include <shrom/geometry/overlap.hpp>
#include <shrom/geometry/walls.hpp>
#include <shrom/shrom.hpp>

#include "support/catch.hpp"
#include "support/films.hpp"

using namespace shrom;
using geometry::Outline;
using geometry::Point;

namespace {

using Drawn = std::function<Shape(double)>;

Shapes at_times(const Shapes& film, std::vector<double> times) { return interpolate(film, {std::move(times)}); }

double hausdorff(ShapeView a, ShapeView b) { return geometry::outline_distances(a, b).hausdorff; }

/// The least IoU with the truth, halfway between the frames from `first` to `last`.
double worst_halfway(const Drawn& truth, int frames, int first, int last) {
  double worst = 1.0;
  for (int k = first; k < last; ++k)
    worst = std::min(worst, iou(at_times(film_of(frames, truth), {k + 0.5})[0], truth(k + 0.5)));
  return worst;
}

Shape turned(Shape shape, double angle) {
  geometry::transform(shape.points, {0, 0}, 1.0, angle, {0, 0});
  return shape;
}

/// Two blobs that draw apart, and part at about time 2.6.
Shape dividing(double t) {
  MatrixF field(81, 201);
  for (Index y = 0; y < field.rows(); ++y) {
    for (Index x = 0; x < field.cols(); ++x) {
      const auto blob_at = [&](double centre) {
        return std::exp(-(Point(x - 100, y - 40) - Point(centre, 0)).squaredNorm() / 600);
      };
      field(y, x) = static_cast<float>(blob_at(16 + 5 * t) + blob_at(-16 - 5 * t));
    }
  }
  Shape shape = geometry::trace_level(field, 0.5F);
  geometry::transform(shape.points, {100, 40}, 1.0, 0.0, {0, 0});
  return shape;
}

/// A cap of unit area on the wall y = 0, which spreads.
Shape spreading(double t) {
  const double angle = 2.4 - 0.35 * t;
  const double radius = 1 / std::sqrt(angle - std::sin(angle) * std::cos(angle));
  return clip(Shape(ellipse(radius, radius, {0, -radius * std::cos(angle)})), {{0, 0}, {1, 0}});
}

double asymmetry(ShapeView shape) {
  Shape image(shape);
  for (Point& point : image.points) point.y() = -point.y();
  return 1 - iou(shape, image);
}

}  // namespace

TEST_CASE("an observed frame comes back as it is, and is left continuously with all its detail", "[interpolation]") {
  const Shapes film = film_of(4, [](double t) {
    const Outline gear =
        polar([&](double a) { return 10 + t * std::cos(2 * a) + 0.2 * std::cos(150 * a); }, {3 * t, 0}, 3000);
    return shape_of({gear, Outline{{40, t}, {41, t}, {40, 1 + t}}, disc({3 * t, 0}, 2)});
  });
  const Shapes path = at_times(film, {1, 1 + 1e-4, 2 - 1e-4});
  CHECK(std::ranges::equal(path[0].all_points(), film[1].all_points()));
  for (const Index k : {1, 2}) {
    CHECK(path[k].bodies() == 3);
    CHECK(hausdorff(path[k], film[k]) < 2e-3);
  }
}

TEST_CASE("the frames around an interval bend its path", "[interpolation]") {
  const Drawn thrown = [](double t) { return shape_of({disc({3 * t, 8 * t - t * t}, 1)}); };
  CHECK(worst_halfway(thrown, 9, 2, 6) > 0.99);  // A straight path has 0.73.
  CHECK(worst_halfway(thrown, 9, 0, 8) > 0.85);
  const Drawn oscillating = [](double t) {
    const double stretch = std::exp(0.3 * std::sin(1.4 * t));
    return shape_of({ellipse(stretch, 1 / stretch)});
  };
  CHECK(worst_halfway(oscillating, 12, 2, 9) > 0.965);  // A straight blend has 0.92.
  CHECK(worst_halfway([](double t) { return turned(Shape(ellipse(5, 1)), 0.7 * t); }, 6, 0, 5) > 0.98);
}

TEST_CASE("a drop that stops or bounces does not overshoot", "[interpolation]") {
  const double moment = GENERATE(4.0, 4.1, 4.5, 4.9);
  const double rebound = GENERATE(0.0, 0.7);
  const auto height = [&](double t) { return t < moment ? 2 * (moment - t) : 2 * rebound * (t - moment); };
  const Shapes film = film_of(10, [&](double t) { return shape_of({disc({t, height(t)}, 1)}); });
  const Shapes path = interpolate(film, upsample(film, 10));
  for (Index i = 0; i < path.size(); ++i) {
    INFO("time " << path.time[i] << ", contact at " << moment << ", rebound " << rebound);
    CHECK(centroid(path[i]).y() > -0.01);
    // The frames leave open in which of the two intervals beside frame 4 the collision lies.
    const double tolerance = std::abs(path.time[i] - 4) < 1 ? 0.15 : 0.12;
    if (path.time[i] < 4 || path.time[i] > 5) CHECK_THAT(centroid(path[i]).y(), near(height(path.time[i]), tolerance));
  }
}

TEST_CASE("a distant bubble does not disturb the others", "[interpolation]") {
  const Shapes alone = at_times(film_of(6, dividing), {1.3, 2.5});
  const Shapes beside = at_times(film_of(6,
                                         [](double t) {
                                           Shape frame = dividing(t);
                                           if (t >= 2) frame.add_body(disc({900, 50 * t * t}, 9));
                                           return frame;
                                         }),
                                 {1.3, 2.5});
  for (const Index i : {0, 1}) {
    CHECK(std::ranges::equal(alone[i].all_points(), beside[i].all_points().first(alone[i].all_points().size())));
  }
}

TEST_CASE("a drop divides without a jump, and as symmetrically as its frames about any axis", "[interpolation]") {
  const double angle = GENERATE(0.0, 0.4);
  const Shapes film = film_of(6, [&](double t) { return turned(dividing(t), angle); });
  REQUIRE(film[2].bodies() < film[3].bodies());
  const Shapes path = interpolate(film, upsample(film, 40));
  for (Index i = 1; i < path.size(); ++i) {
    INFO("time " << path.time[i]);
    CHECK(iou(path[i], path[i - 1]) > 0.98);
    CHECK(asymmetry(turned(Shape(path[i]), -angle)) < 2e-3);
    if (i % 10 == 0) CHECK(iou(path[i], turned(dividing(path.time[i]), angle)) > 0.96);
  }
}

TEST_CASE("a drop on a wall stays on it, whether the wall is named, remembered or only seen", "[interpolation]") {
  const int known = GENERATE(0, 1, 2);
  Shapes film = film_of(5, [&](double t) {
    Shape cap = spreading(t);
    for (std::size_t i = 0; known == 2 && i < cap.points.size(); ++i) {
      cap.contact.push_back(cap.points[i].y() + cap.points[(i + 1) % cap.points.size()].y() == 0.0 ? 1 : 0);
    }
    return cap;
  });
  if (known == 1) film.walls = {{{5, 0}, {-1, 0}}};
  const Shapes path = interpolate(film, upsample(film, 7));
  const geometry::Line wall{{0, 0}, {1, 0}};
  for (Index i = 0; i < path.size(); ++i) {
    const Shape truth = spreading(path.time[i]);
    CHECK_THAT(geometry::bounds(path[i].all_points()).low.y(), near(0, 1e-9));
    CHECK_THAT(wetting(path[i], wall, 1e-9).length, near(wetting(truth, wall, 1e-9).length, 0.04));
    CHECK(iou(path[i], truth) > 0.985);
    if (known == 2) CHECK(std::ranges::count(path[i].contact_of(0), 1) > 0);
  }
}

TEST_CASE("each bubble of a spray comes back in its place", "[interpolation]") {
  const Drawn spray = [](double t) {
    Shape frame;
    for (int i = 0; i < 100; ++i) {
      const int row = i / 10;
      frame.add_body(disc({10 * (i % 10) + std::sin(i + t / 2), 10 * row + 4 * t}, 1 + 0.1 * (i * 7 % 13)));
    }
    return frame;
  };
  CHECK(at_times(film_of(5, spray), {2.5})[0].bodies() == 100);
  CHECK(worst_halfway(spray, 5, 1, 3) > 0.98);
}

TEST_CASE("a drop flies out of view at its size, a bubble that is gone dwindles, and empty frames stay empty",
          "[interpolation]") {
  Shapes film = film_of(8, [](double t) {
    Shape frame;
    if (t < 4) frame.add_body(disc({5 + 10 * t, 5}, 2));
    if (t < 2) frame.add_body(disc({20, 30}, 4));
    return frame;
  });
  film.frame_bounds = geometry::Box{{0, 0}, {40, 40}};
  const Shapes path = at_times(film, {3.2, 3.5, 3.9, 5, 6.5, 1.1, 1.5, 1.9});
  const double drop = area(Shape(disc({0, 0}, 2)));
  const std::vector<double> drops{1, 0.5, 0, 0, 0, 5, 3, 1};
  for (Index i = 0; i < path.size(); ++i) CHECK_THAT(area(path[i]) / drop, near(drops[i], 0.02));
}

TEST_CASE("a frame that the camera dropped is filled in", "[interpolation]") {
  const Shapes film = film_of(5, [](double t) { return t == 2 ? Shape() : shape_of({disc({t, 0}, 1)}); });
  CHECK(iou(at_times(film, {2})[0], Shape(disc({2, 0}, 1))) > 0.99);
}

TEST_CASE("a still object does not spin when rotation is removed", "[interpolation]") {
  // A trace of a third harmonic, now on one end and now on the other, turns the ellipse about in its template.
  const Drawn still = [](double t) {
    const double lean = std::fmod(t, 2) == 0 ? 0.01 : -0.01;
    return shape_of({polar([&](double a) { return 1 + 0.4 * std::cos(2 * a) + lean * std::cos(3 * a); })});
  };
  const Shapes film = film_of(8, still);
  const Model model = fit(film, parse_options("recipe=pod remove-rotation=on holdout=0 map-effort=0"));
  const std::vector<Pose> poses = model.encode(film).poses;
  REQUIRE(std::abs(std::remainder(poses[0].angle - poses[1].angle, 2 * std::numbers::pi)) > 3);
  const auto scheme = GENERATE(Scheme::corpus, Scheme::great_circle, Scheme::spline);
  const Shapes path = interpolate(model, film, upsample(film, 4), {scheme});
  for (Index i = 0; i < path.size(); ++i) CHECK(iou(path[i], film[0]) > 0.95);
}

TEST_CASE("the bridge learns from one long film, and earns no weight where there is nothing to learn",
          "[interpolation]") {
  const FitOptions options = parse_options("recipe=pod points=48 map-effort=0 bridge-effort=0.5");
  // The beat is too quick for the plain path between far frames, but its phase shows in the shape.
  const Drawn beating = [](double t) { return shape_of({blob(std::cos(0.3 * t), std::sin(0.3 * t))}); };
  const Model taught = fit(film_of(500, beating), options);
  const std::map<std::string, double>& figures = taught.summary.figures;
  CHECK(figures.at("in_between_error") < 0.8 * figures.at("in_between_plain_error"));
  const Shapes sparse = film_of(4, [&](double t) { return beating(1000 + 7 * t); });
  const auto error = [&](Scheme scheme) {
    return 1 - iou(interpolate(taught, sparse, {{1.5}}, {scheme})[0], beating(1010.5));
  };
  CHECK(error(Scheme::corpus) < 0.7 * error(Scheme::plain));

  const Model idle = fit(film_of(500, [](double t) { return shape_of({blob(t / 500, 0.5, {t, 0})}); }), options);
  CHECK(idle.summary.figures.at("bridge_weight") == 0);
  CHECK((interpolate(idle, sparse, {{0.5}}).points == interpolate(sparse, {{0.5}}).points));
}

TEST_CASE("a scheme that goes through a latent asks for a model", "[interpolation]") {
  CHECK_THROWS_WITH(interpolate(film_of(3, spreading), {{0.5}}, {Scheme::spline}), mentions("needs a model"));
}
