#include <shrom/shrom.hpp>

#include "support/cores.hpp"
#include "support/files.hpp"
#include "support/samples.hpp"
#include "support/variants.hpp"
#include "training/corpus.hpp"

using namespace shrom;

namespace {

FitOptions quick_fit(const std::string& more = "") {
  return parse_options("steps=60 batch=64 widths=32,16 points=48 " + more);
}

}  // namespace

TEST_CASE("a family of two parameters is learned, with every set of kernels", "[fit]") {
  const Shapes shapes = blobs(300);
  with_every_kernel_variant([&] {
    const std::map<std::string, double> figures = fit(shapes, quick_fit("steps=400")).summary.figures;
    CHECK(figures.at("iou_median") > 0.98);
    CHECK(figures.at("held_out") == 30);
  });
}

TEST_CASE("the same seed gives the same bytes on any number of threads, also when rows tie", "[fit]") {
  const Shapes distinct = blobs(30);
  Shapes shapes;
  for (Index i = 0; i < 270; ++i) shapes.add(distinct[i % 30]);
  const ScratchFolder folder;
  const auto bytes = [&](int threads, const std::string& more) {
    fit(shapes, quick_fit(more), {.execution = {threads}}).save(folder / "model.shrom");
    return content_of(folder / "model.shrom");
  };
  const std::string recipe = GENERATE("recipe=default", "recipe=paper");
  const PretendedCores cores(16);
  const std::string one = bytes(1, recipe);
  CHECK((bytes(3, recipe) == one));
  CHECK((bytes(16, recipe) == one));
  CHECK((bytes(1, recipe + " seed=1") != one));
}

TEST_CASE("a fit that may use up its shapes gives the model of one that may not", "[fit]") {
  Shapes shapes = blobs(400);
  shapes.parameter_names = {"number"};
  shapes.parameters = Row::LinSpaced(400, 0, 399).transpose();
  const FitOptions options = quick_fit(text("map-effort=0.02 ", GENERATE("max-shapes=200", "holdout=0 keep-best=off")));
  const ScratchFolder folder;
  fit(shapes, options).save(folder / "kept.shrom");
  fit(std::move(shapes), options).save(folder / "used.shrom");
  CHECK((content_of(folder / "used.shrom") == content_of(folder / "kept.shrom")));
}

TEST_CASE("every recipe lowers its loss, and its saved model answers as it did", "[fit]") {
  const std::string recipe = GENERATE("default", "paper", "plain", "geometric", "pod", "fourier");
  INFO(recipe);
  const Shapes shapes = blobs(100);
  const Model model = fit(shapes, quick_fit("steps=300 rate=2e-3 remove-rotation=on recipe=" + recipe));
  const Matrix& history = model.summary.history;
  if (recipe != "pod") CHECK(history(history.rows() - 1, 1) < history(0, 1));
  if (recipe == "geometric") CHECK(history(0, 3) < 1);  // A penalty that starts huge flattens the decoder.
  if (recipe == "paper") CHECK(history(history.rows() - 1, 2) > 0);

  const ScratchFolder folder;
  model.save(folder / "model.shrom");
  const Model loaded = Model::load(folder / "model.shrom");
  const Codes codes = model.encode(shapes);
  write_codes(folder / "codes.csv", codes);
  CHECK(loaded.encode(shapes).z == codes.z);
  CHECK((loaded.decode(read_codes(folder / "codes.csv", loaded)).points == model.decode(codes).points));
}

TEST_CASE("a shape's code depends on nothing but the shape, and little on noise", "[fit]") {
  const Model model = fit(blobs(100), quick_fit());
  Shapes shapes = blobs(100, 1);
  const Codes codes = model.encode(shapes);
  CHECK(model.encode(shapes.select(std::vector<Index>(100, 41))).z == codes.z.row(41).replicate(100, 1));
  Workspace workspace;
  RowF alone(2);
  model.encode(shapes[41], row_span(alone, 0), workspace);
  CHECK(alone == codes.z.row(41));

  core::Random random(0, "noise");
  for (geometry::Point& point : shapes.points) point.x() += 1e-3 * random.normal();
  CHECK((model.encode(shapes).z - codes.z).cwiseAbs().maxCoeff() < 0.05);
}

TEST_CASE("any latent decodes to finite outlines, also far outside the corpus", "[fit]") {
  const Shapes shapes = blobs(60);
  const Model model = fit(shapes, quick_fit(GENERATE("dim=1", "dim=2", "dim=32")));
  Codes codes = model.grid(4, 3);
  codes.z *= 10;
  const Shapes far = model.decode(codes);
  for (Index i = 0; i < 12; ++i) CHECK(std::isfinite(perimeter(far[i])));
}

TEST_CASE("awkward corpora give finite codes and say what is awkward", "[fit]") {
  Shapes shapes;
  std::string remark;
  SECTION("fewer shapes than neighbours") {
    shapes = blobs(4);
    remark = "clamped";
  }
  SECTION("one shape, many times") {
    for (int i = 0; i < 20; ++i) shapes.add(Shape(blob(0, 0)));
    remark = "clamped";
  }
  SECTION("two far groups, and a star") {
    for (int i = 0; i < 200; ++i) shapes.add(Shape(i % 2 == 0 ? ellipse(5 + 0.001 * i, 1) : ellipse(1, 5 + 0.001 * i)));
    shapes.add(Shape(polar([](double t) { return 1 + 0.6 * std::cos(7 * t); })));
    remark = "pieces";
  }
  const Model model = fit(shapes, quick_fit());
  CHECK(model.encode(shapes).z.allFinite());
  CHECK_THAT(joined(model.summary.remarks, "\n"), mentions(remark));
}

TEST_CASE("bad shapes and options are refused with place and cause", "[fit]") {
  CHECK_THROWS_WITH(fit(blobs(GENERATE(0, 1, 2))), mentions("too few shapes"));
  CHECK_THROWS_WITH(quick_fit("neighbours=1"), mentions("neighbours: it must be at least 2"));
  Shapes shapes = blobs(10);
  shapes.source = "drops.npz";
  shapes.points[3 * 200 + 7].x() = NAN;
  CHECK_THROWS_WITH(fit(shapes), mentions("drops.npz: shape 3: point 7"));
}

TEST_CASE("a bounded corpus and graph are reported, and still learned from", "[fit]") {
  const Model model = fit(blobs(600), quick_fit("steps=400 max-shapes=300 graph-size=100"));
  CHECK(model.summary.figures.at("graph_shapes") == 100);
  CHECK_THAT(joined(model.summary.remarks, "\n"), mentions("sample of 300") && mentions("sample of 100"));
  CHECK(model.summary.figures.at("iou_median") > 0.98);
}

TEST_CASE("a split keeps shots and blocks of time together", "[fit]") {
  Shapes shapes = blobs(400);
  for (int i = 0; i < 400; ++i) shapes.time.push_back(i);
  const Split by_time = split_shapes(shapes, core::iota(400), 0.1, 0);
  REQUIRE(by_time.held_out.size() == 40);
  for (const Index i : by_time.held_out) CHECK(std::ranges::binary_search(by_time.held_out, i / 10 * 10));
  for (int i = 0; i < 400; ++i) shapes.sequence.push_back(std::to_string(i % 20));
  const Split by_shot = split_shapes(shapes, core::iota(400), 0.1, 0);
  for (const Index i : by_shot.held_out) CHECK(std::ranges::binary_search(by_shot.held_out, i % 20));
}

TEST_CASE("real bubbles and cells come back better than by PCA on x, y", "[.real]") {
  const auto path = real_data(GENERATE("bubbles/2023-09-20.npz", "cells/cells.txt"));
  const std::map<std::string, double> figures = fit(io::read_shapes(path)).summary.figures;
  CHECK(figures.at("iou_mean") > figures.at("pca_xy_iou_mean"));
  // The median of 65 cells is too noisy to tell.
  if (path.extension() == ".npz") CHECK(figures.at("iou_median") > figures.at("pca_xy_iou_median"));
}
