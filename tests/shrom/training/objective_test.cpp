#include "training/objective.hpp"

#include <shrom/autodiff/gradient_check.hpp>

#include "support/catch.hpp"
#include "support/samples.hpp"

using namespace shrom;

TEST_CASE("the whole loss has the gradient that finite differences give", "[objective]") {
  FitOptions options;
  options.chart = GENERATE(ChartKind::plain, ChartKind::standard, ChartKind::outline);
  options.activation = GENERATE(nn::Activation::silu, nn::Activation::prelu);
  options.dropout = 0.1;
  options.rarity = 1.0;
  options.neighbours = 4;
  const Representation representation{{.points = 16}};
  const MatrixF features = representation.to_features(blobs(12)).values;
  const ShapeGraph graph = build_graph(features, options, {});

  CodecOf<double> codec{Chart<double>(options.chart, representation, 2)};
  codec.chart.standardise(features);
  const Index inputs = codec.chart.input_width();
  codec.encoder = {std::vector<Index>{inputs, 5, 2}, options.activation, core::Random(0, "encoder")};
  codec.decoder = {std::vector<Index>{2, 5, codec.chart.width}, options.activation, core::Random(0, "decoder")};
  codec.decoder.shortcut = nn::Parameter<double>(random_matrix(2, codec.chart.width));
  Matrix charted(12, inputs);
  for (Index i = 0; i < 12; ++i) codec.chart.to_input(row_span(features, i), row_span(charted, i));
  const MatrixF narrow = charted.cast<float>();
  const Objective<double> objective{codec, options, narrow, features, &graph};

  std::vector<nn::Parameter<double>*> parameters = codec.encoder.parameters();
  for (auto* parameter : codec.decoder.parameters()) parameters.push_back(parameter);
  for (std::size_t term = 0; term < term_count; ++term) {
    INFO("term " << term);
    const auto loss = [&](Tape<double>& tape, std::span<const Var<double>> /*inputs*/) {
      core::Random random(1, "batch");
      std::array<Var<double>, term_count> terms;
      objective(tape, random, 0, 6, std::vector(term_count, 1.0), terms);
      return terms[term];
    };
    const autodiff::GradientCheck check = autodiff::check_gradient(loss, {}, parameters, 1e-7);
    CHECK(check.largest > 0);
    CHECK(check.error < 1e-5);
  }
}

TEST_CASE("the graph loss is the cross-entropy of the affinity", "[objective]") {
  // Both edges are 1 long, and the other edge's ends are both sqrt(4.25) from a head. With a = b = 1, q = 1 / (1 +
  // d^2).
  Tape<double> tape;
  core::Random random(0, "negatives");
  const Var<double> z = tape.constant(Matrix{{0, 0, 0.5}, {0, 2, 0}, {0, 0, -0.5}, {0, 2, 1}});
  const Var<double> losses = graph_loss(z, {.affinity = {1, 1}, .repulsion = 3}, random);
  CHECK_THAT(losses.value(0, 0), near(-std::log(0.5) - 3 * std::log(1 - 1 / 5.25), 1e-4));
}

TEST_CASE("the graph loss has a finite gradient where codes coincide", "[objective]") {
  Tape<float> tape;
  core::Random random(0, "negatives");
  const Var<float> z = tape.variable(MatrixF::Ones(8, 2));
  const Var<float> losses = graph_loss(z, {knn::fit_affinity(0.01, 1.0)}, random);
  tape.backward(losses);
  CHECK(losses.value.matrix().allFinite());
  CHECK(z.gradient.matrix().allFinite());
}

TEST_CASE("the isometry penalty is the distance of J'J from a multiple of the identity", "[objective]") {
  // J'J = (4, 2; 2, 2), so c = 3.
  Tape<double> tape;
  const std::array tangents{tape.constant(Matrix{{2, 0, 0}}), tape.constant(Matrix{{1, 1, 0}})};
  CHECK(isometry_loss<double>(tangents).value(0, 0) == 10);
}

TEST_CASE("the outline loss is about the area between two outlines", "[objective]") {
  // Two ellipses of one area, with axes s and 1 / s times the circle's, differ from it by 4 (s - 1) / pi of that area.
  const Representation representation{{}, false};
  Shapes shapes;
  shapes.add(Shape(ellipse(1, 1)));
  shapes.add(Shape(ellipse(1.1, 1 / 1.1)));
  const MatrixF features = representation.to_features(shapes).values;
  Chart<double> chart(ChartKind::outline, representation, 2);
  chart.standardise(features);
  Tape<double> tape;
  const Var<double> output = tape.matrix(1, chart.width);
  chart.to_output(row_span(features, 1), output.value.span(0));
  const Var<double> loss = chart.loss(output, features, std::array<Index, 1>{0}, {.slide = 0, .steps = 0});
  CHECK_THAT(loss.value(0, 0), near(4 * std::log(1.1) / std::numbers::pi, 0.005));
}
