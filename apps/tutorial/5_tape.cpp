// Step 5. A tape remembers a computation, and runs it backwards for the gradient.

#include <shrom/autodiff/operations.hpp>

#include "figure.hpp"

using namespace shrom;
using namespace shrom::tutorial;

struct Result {
  double loss;
  double slope;
};

/// The squared error of a single neuron, silu(w x), on four examples, and its derivative by w.
static Result neuron(double w) {
  autodiff::Tape<double> tape;
  tape.clear(true);
  const autodiff::Parameter<double> weight(Matrix::Constant(1, 1, w));
  const auto x = tape.constant(Matrix{{-2.0}, {-1.0}, {1.0}, {2.0}});
  const auto wanted = tape.constant(Matrix{{0.5}, {0.0}, {0.7}, {1.8}});

  // Each operation computes its value now, and notes how to hand a gradient back to its arguments.
  const auto answer = activate(affine(x, weight), {autodiff::Activation::silu});
  const auto loss = sum(squared_distances(answer, wanted));
  tape.backward(loss);
  return {loss.value(0, 0), gradient_of(tape, weight)(0, 0)};
}

static Figure step() {
  Outline landscape;
  for (int i = -100; i <= 100; ++i) landscape.emplace_back(i / 50.0, neuron(i / 50.0).loss);
  const Box box{{-2, 0}, {2, std::ceil(geometry::bounds(landscape).high.y())}};

  Figure figure(2, 280);
  figure.plot("the loss, and the slopes that the tape gives", box, "w");
  figure.line(landscape, grey);
  for (const double w : {-1.5, -0.5, 0.5, 1.5}) {
    const Result here = neuron(w);
    const double difference = (neuron(w + 1e-6).loss - neuron(w - 1e-6).loss) / 2e-6;
    claim(std::abs(here.slope - difference) < 1e-6,
          text("w = ", w, ": tape ", here.slope, ", difference ", difference));
    figure.line(Outline{{w - 0.25, here.loss - 0.25 * here.slope}, {w + 0.25, here.loss + 0.25 * here.slope}}, orange);
    figure.dot({w, here.loss}, orange, 3);
  }

  figure.plot("learning: small steps down the slope", box, "w");
  figure.line(landscape, grey);
  double w = -1.8;
  for (int i = 0; i <= 30; ++i, w -= 0.03 * neuron(w).slope) figure.dot({w, neuron(w).loss}, shade(i / 30.0), 3);
  claim(std::abs(neuron(w).slope) < 0.05, text("Descent ends at w = ", w, "."));
  return figure;
}

int main(int argc, char** argv) { return run_step(argc, argv, step); }
