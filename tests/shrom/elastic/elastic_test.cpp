#include <shrom/geometry/shape_space.hpp>
#include <shrom/geometry/srvf.hpp>
#include <shrom/shrom.hpp>

#include "elastic/elastic_search.hpp"
#include "elastic/turning.hpp"
#include "support/catch.hpp"
#include "support/cores.hpp"
#include "support/files.hpp"
#include "support/samples.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <string>
#include <vector>

using namespace shrom;

namespace {

constexpr Index flower_kinds = 3;

/// Shape i has 3, 4 or 5 uneven petals, by i % flower_kinds, and is turned at random.
Shapes flowers(Index count, std::uint64_t seed) {
  core::Random random(seed, "test flowers");
  Shapes shapes;
  for (Index i = 0; i < count; ++i) {
    const auto petals = static_cast<double>(3 + i % flower_kinds);
    const double depth = random.uniform(0.25, 0.35);
    const double skew = random.uniform(0.1, 0.4);
    const double phase = random.uniform(0, 2 * std::numbers::pi);
    Shape flower(polar([&](double t) { return 1 + depth * std::cos(petals * t + skew * std::sin(t + phase)); }));
    geometry::transform(flower.points, {0, 0}, 1.0, random.uniform(0, 2 * std::numbers::pi), {0, 0});
    shapes.add(flower);
  }
  return shapes;
}

FitOptions quick_elastic(const std::string& more = "") {
  return parse_options("metric=elastic steps=300 batch=32 widths=32,32 points=64 holdout=0 neighbours=5 " + more);
}

const Shapes& known_flowers() {
  static const Shapes shapes = flowers(18, 0);
  return shapes;
}

const Model& flower_model() {
  static const Model model = fit(known_flowers(), quick_elastic());
  return model;
}

}  // namespace

TEST_CASE("the elastic search finds the nearest curve that brute force does", "[elastic]") {
  const Representation representation{.options = {.points = 64}, .has_gaps = false};
  const ElasticCurves curves(representation.to_features(blobs(60)).values);
  const knn::Neighbours found = elastic_neighbours(curves, 3, {});
  const MatrixF truth = geometry::shape_distances(curves.fine.topRows(6), curves.fine, geometry::Align::elastic);
  for (Index i = 0; i < truth.rows(); ++i) {
    RowF others = truth.row(i);
    others[i] = HUGE_VALF;
    Index nearest = 0;
    CHECK(found.distances(i, 1) == others.minCoeff(&nearest));
    CHECK(found.indices(i, 1) == nearest);
    CHECK(found.indices(i, 0) == i);
  }
}

TEST_CASE("a turned and restarted curve is brought back, with its gap fractions", "[elastic]") {
  const auto features_of = [](double angle, Index start) {
    geometry::Outline outline = blob(0.7, 0.9);
    const Index points = std::ssize(outline);
    geometry::transform(outline, {0, 0}, 1.0, angle, {0, 0});
    std::rotate(outline.begin(), outline.begin() + start, outline.end());
    RowF features = RowF::Zero(3 * points);
    geometry::to_srvf(outline, row_span(features, 0));
    features[2 * points + 100 - start] = 1;
    return features;
  };
  const double angle = GENERATE(0.8, -2.5);
  const RowF wanted = features_of(0, 0);
  RowF turned = features_of(angle, 37);
  CHECK(std::abs(turn_to_agree(row_span(turned, 0), row_span(wanted, 0), 2 * wanted.size() / 3) + angle) < 1e-5);
  CHECK((turned - wanted).norm() < 1e-4);
}

TEST_CASE("a new shape's elastic code lies among its kind, and decodes to it as it is turned", "[elastic]") {
  const Model& model = flower_model();
  const Shapes fresh = flowers(6, 1);
  const Codes known = model.encode(known_flowers());
  const Codes codes = model.encode(fresh);
  const knn::Neighbours nearest = knn::VpTree(known.z).search(codes.z, 1);
  const std::vector<double> overlaps = ious(model.decode(codes), fresh);
  for (Index i = 0; i < fresh.size(); ++i) {
    CHECK(nearest.indices(i, 0) % flower_kinds == i % flower_kinds);
    CHECK(overlaps[i] > 0.85);  // A disc has under 0.7.
    CHECK(known.distances[i] == 0.0);
    CHECK(codes.distances[i] > 0.01);
  }
}

TEST_CASE("an elastic code stays when its shape is turned, scaled, restarted and respaced", "[elastic]") {
  const Model& model = flower_model();
  Shapes given = flowers(3, 1);
  given.add(known_flowers()[0]);
  Shapes changed;
  for (Index i = 0; i < given.size(); ++i) {
    const geometry::OutlineView points = given[i].body(0);
    geometry::Outline outline;
    for (Index k = 0; k < std::ssize(points); ++k) {
      outline.push_back(points[k]);
      if (k < 70) outline.emplace_back(0.3 * points[k] + 0.7 * points[k + 1]);
    }
    std::rotate(outline.begin(), outline.begin() + 53, outline.end());
    geometry::transform(outline, {0, 0}, 37.0, 2.1, {5, -80});
    changed.add(Shape(outline));
  }
  const float extent = (model.latent_high - model.latent_low).norm();
  CHECK((model.encode(changed).z - model.encode(given).z).norm() < 1e-4 * extent);
}

TEST_CASE("every way to an elastic code gives the same one, also from the saved model", "[elastic]") {
  const Model& model = flower_model();
  const ScratchFolder folder;
  model.save(folder / "model.shrom");
  const Shapes fresh = flowers(2, 2);
  const Codes codes = model.encode(fresh);
  CHECK(Model::load(folder / "model.shrom").encode(fresh).z == codes.z);
  CHECK(reconstruct(model.representation, model.codec, fresh).codes == codes.z);
  CHECK(encode(model.codec, model.representation.to_features(fresh).values) == codes.z);

  Workspace workspace;
  RowF code(model.dimension());
  CHECK(model.encode(fresh[1], row_span(code, 0), workspace).angle == codes.poses[1].angle);
  CHECK(code == codes.z.row(1));
}

TEST_CASE("an elastic fit gives the same bytes on other threads, after a stop, and when shapes tie", "[elastic]") {
  Shapes shapes = flowers(8, 0);
  for (int copy = 0; copy < 3; ++copy) shapes.add(known_flowers()[0]);
  const FitOptions options = quick_elastic("steps=100 batch=64 landmarks=10 dim=3");
  const ScratchFolder folder;
  const auto bytes = [&](const FitControl& control) {
    fit(shapes, options, control).save(folder / "model.shrom");
    return content_of(folder / "model.shrom");
  };
  const PretendedCores cores(4);
  const auto stop = [](const Progress& progress) { return progress.stage != "decoder"; };
  CHECK_THROWS_AS(bytes({.execution = {4, stop}, .checkpoint = folder / "checkpoint"}), Cancelled);
  CHECK((bytes({.execution = {3}, .checkpoint = folder / "checkpoint"}) == bytes({.execution = {1}})));
}

TEST_CASE("what cannot go with the elastic metric is refused", "[elastic]") {
  const Shapes& shapes = known_flowers();
  for (const char* other : {"pod=on", "representation=xy", "landmarks=1"}) {
    CHECK_THROWS_AS(fit(shapes, quick_elastic(other)), InputError);
  }
  CHECK_THROWS_AS(fit(shapes, {}, {.start = &flower_model()}), InputError);
  CHECK_THROWS_AS(interpolate(flower_model(), shapes, upsample(shapes, 2), {.scheme = Scheme::spline}), InputError);
  CHECK_FALSE(quick_elastic("metric=cosine").elastic);
}

TEST_CASE("an elastic model whose landmarks are damaged does not load", "[elastic]") {
  Model model = flower_model();
  MatrixF& landmarks = model.landmarks.features;
  SECTION("one is missing") { landmarks.conservativeResize(landmarks.rows() - 1, Eigen::NoChange); }
  SECTION("one has no length") { landmarks.row(2).setZero(); }
  SECTION("one is not finite") { landmarks(2, 5) = NAN; }
  const ScratchFolder folder;
  model.save(folder / "model.shrom");
  CHECK_THROWS_AS(Model::load(folder / "model.shrom"), InputError);
}
