#include <shrom/clustering.hpp>
#include <shrom/comparison.hpp>
#include <shrom/core/statistics.hpp>
#include <shrom/eval/embedding.hpp>
#include <shrom/evaluation.hpp>
#include <shrom/geometry/overlap.hpp>
#include <shrom/reconstruction.hpp>
#include <shrom/shape_classes.hpp>

#include "shrom/splitting_drops.hpp"
#include "support/catch.hpp"

using namespace shrom;

TEST_CASE("an evaluation gives every measure, and those agree with the public calls", "[evaluation]") {
  const Model& model = splitting_drops_model();
  const Shapes& shapes = splitting_drops();
  const Evaluation result = evaluate(model, shapes);
  for (const Measure& measure : measures()) {
    INFO(measure.name);
    const Figures& figures = measure.group == "Shapes" ? result.corpus : result.model;
    CHECK(std::isfinite(figure(figures, measure.name)) == (measure.name != "label_ari"));
  }
  CHECK(result.remarks.empty());
  const Codes codes = model.encode(shapes);
  CHECK(result.model.at("knn_overlap") == eval::knn_overlap(model.representation.to_features(shapes).values, codes.z));
  CHECK_THAT(result.model.at("iou_median"), near(core::median(ious(model.decode(codes), shapes)), 1e-6));
  CHECK_THAT(result.corpus.at("entropy_u"), near(0.98, 0.02));
  CHECK(result.model == evaluate(model, shapes, {.baselines = false}, {.threads = 1}).model);
}

TEST_CASE("the baselines of an evaluation are the principal components of the training shapes", "[evaluation]") {
  const Shapes training = blobs(200);
  const Shapes others = blobs(60, 1);
  const Model model =
      fit(training, parse_options(text("recipe=pod holdout=0 representation=", GENERATE("srvf", "fourier"))));
  const Evaluation result = evaluate(model, others, {.neighbours = 5});
  CHECK(result.pod == result.model);
  const Baseline xy = fit_baseline(training, core::iota(200), model.representation, FeatureKind::xy, 2);
  CHECK_THAT(result.pca_xy.at("iou_mean"),
             near(core::mean(reconstruct(xy.representation, xy.codec, others).iou), 1e-3));
  // Orthonormal axes are an isometry.
  CHECK_THAT(result.pca_xy.at("n_eff"), near(2, 1e-5));
  CHECK(result.pca_xy.at("isometry_defect") < 1e-3);
  CHECK(result.model.at("valid_frac") == 1.0);
  CHECK(result.chance.at("knn_overlap") == 5.0 / 59);
}

TEST_CASE("an evaluation says when it samples, passes over empty frames, and takes a single shape", "[evaluation]") {
  Shapes shapes = blobs(90);
  shapes.add(Shape());
  const Evaluation result =
      evaluate(splitting_drops_model(), shapes, {.neighbours = 5, .sample = 30, .max_shapes = 50});
  CHECK((result.shapes == 50 && result.sampled == 30));
  REQUIRE(result.remarks.size() == 3);
  CHECK_THAT(result.remarks[2], mentions("seeded sample of 30"));
  const Evaluation one = evaluate(splitting_drops_model(), blobs(1));
  CHECK(one.model.at("iou_median") > 0.5);
  CHECK(std::isnan(one.model.at("knn_overlap")));
  CHECK_THROWS_WITH(evaluate(splitting_drops_model(), Shapes()), mentions("no shape"));
}

TEST_CASE("perturbed classes keep each Fourier coefficient within a tenth of the base's", "[evaluation]") {
  Shapes base;
  base.add(Shape(ellipse(2, 2, {5, 7}, 2000)));
  const Shapes circles = perturbed_classes(base, {.per_class = 300, .random_start = true, .random_rotation = true});
  std::vector<double> radii;
  for (Index i = 0; i < circles.size(); ++i) {
    radii.push_back(std::sqrt(area(circles[i]) / std::numbers::pi));
    REQUIRE((centroid(circles[i]) - geometry::Point(5, 7)).norm() < 1e-6);
  }
  CHECK_THAT(std::ranges::min(radii), near(1.81, 0.011));
  CHECK_THAT(std::ranges::max(radii), near(2.19, 0.011));
  CHECK_THROWS_WITH(perturbed_classes(splitting_drops()), mentions("one body"));
}

TEST_CASE("clustering recovers five classes and their number, with representatives and worst members", "[evaluation]") {
  Shapes shapes = perturbed_classes(emulsion_drops(), {.per_class = 40, .random_start = true, .random_rotation = true});
  const Model model = fit(shapes, parse_options("recipe=pod dim=6 remove-rotation=on points=64"));
  shapes.add(Shape());
  shapes.label.emplace_back();
  const ClusterOptions options =
      GENERATE(ClusterOptions{}, ClusterOptions{.space = ClusterIn::shape},
               ClusterOptions{.method = ClusterMethod::dbscan, .eps = {0.07}, .min_samples = {4}});
  const Clusters found = cluster(model, shapes, options);
  CHECK(found.label_ari > 0.95);
  REQUIRE(found.sizes.size() == 5);
  CHECK(found.labels.back() == eval::noise);
  const Codes centres = model.encode(found.representatives);
  const MatrixF codes = model.encode(shapes).z;
  for (Index i = 0; i < 200; i += 7) {
    if (found.labels[i] == eval::noise) continue;
    CHECK(found.distances[i] <= found.distances[found.worst[found.labels[i]]]);
    Index nearest = 0;
    (centres.z.rowwise() - codes.row(i)).rowwise().norm().minCoeff(&nearest);
    CHECK(nearest == found.labels[i]);
  }
}

TEST_CASE("with its start kept, an outline that starts anywhere draws a ring in the latent", "[evaluation]") {
  Shapes bases;
  for (const double width : {1.0, 0.2}) bases.add(Shape(ellipse(1, width)));
  const Shapes shapes = perturbed_classes(bases, {.per_class = 100, .perturbation = 0.02, .random_start = true});
  const Model model = fit(shapes, parse_options("recipe=pod representation=fourier seam=given"));
  const Clusters rings = cluster(model, shapes, {.method = ClusterMethod::rings, .k = 2});
  CHECK(rings.label_ari > 0.95);
  CHECK(rings.memberships.cols() == 2);
  CHECK(cluster(model, shapes, {.k = 2}).label_ari < 0.1);
  CHECK_THROWS_WITH(cluster(model, shapes, {.k = 201}), mentions("201 clusters of 200"));
  CHECK_THROWS_WITH(cluster(model, shapes, {.eps = {1}}), mentions("dbscan"));
}

TEST_CASE("a geodesic between shapes runs from one to the other, and their mean lies between", "[evaluation]") {
  Shapes shapes;
  shapes.add(Shape(ellipse(2, 1)));
  shapes.add(Shape(ellipse(1, 2, {10, 0})));
  const Curves curves(shapes);
  const Shapes path = curves.path(0, 1, 3, geometry::Align::none);
  CHECK(iou(path[0], shapes[0]) > 0.995);
  CHECK(iou(path[2], shapes[1]) > 0.995);
  CHECK(iou(path[1], Shape(ellipse(std::sqrt(2), std::sqrt(2), {5, 0}))) > 0.95);
  // Aligned, the two are the same shape, and their mean lies as one of them does.
  const Shapes mean = curves.mean(geometry::Align::elastic);
  CHECK(std::max(iou(mean[0], Shape(ellipse(2, 1, {5, 0}))), iou(mean[0], Shape(ellipse(1, 2, {5, 0})))) > 0.99);
}

TEST_CASE("an evaluation says to believe an estimate of dimension that is right, with or without noise",
          "[evaluation]") {
  const double noise = GENERATE(0.0, 0.002);
  Shapes shapes = blobs(300);  // They have two parameters.
  core::Random random(0, "test noise");
  for (geometry::Point& point : shapes.points) point *= 1 + noise * random.normal();
  const Evaluation result = evaluate(fit(shapes, parse_options("recipe=pod holdout=0")), shapes);
  CHECK_THAT(result.corpus.at("outline_dimension"), near(2, 0.2));
  CHECK((result.corpus.at("levina_bickel_dimension") > 5) == (noise > 0));
  CHECK_THAT(result.dimension_verdict,
             mentions("outline_dimension: about 2 ") && mentions(noise > 0 ? "count noise" : "little noise"));
}
