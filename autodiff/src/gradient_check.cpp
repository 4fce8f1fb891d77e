#include <shrom/autodiff/gradient_check.hpp>

namespace shrom::autodiff {

GradientCheck check_gradient(const Differentiable& f, std::vector<Matrix> inputs,
                             std::span<Parameter<double>* const> parameters, double step) {
  const auto run = [&](Tape<double>& tape, std::vector<Var<double>>& variables) {
    tape.clear(true);
    variables.clear();
    for (const Matrix& input : inputs) variables.push_back(tape.variable(input));
    return f(tape, variables);
  };
  Tape<double> exact;
  std::vector<Var<double>> variables;
  exact.backward(run(exact, variables));

  Tape<double> probe;
  std::vector<Var<double>> probed;
  GradientCheck check;
  // set(i, j, value) changes one element of the matrix that `gradient` belongs to.
  const auto compare = [&](const Matrix& gradient, const Matrix& values, const auto& set) {
    for (Index i = 0; i < values.rows(); ++i) {
      for (Index j = 0; j < values.cols(); ++j) {
        double difference = 0.0;
        for (const double sign : {1.0, -1.0}) {
          set(i, j, values(i, j) + sign * step);
          difference += sign * run(probe, probed).value.matrix().sum() / (2 * step);
        }
        set(i, j, values(i, j));
        const double error = std::abs(difference - gradient(i, j));
        check.error = std::isfinite(error) ? std::max(check.error, error) : HUGE_VAL;
        check.largest = std::max(check.largest, std::abs(difference));
      }
    }
  };
  for (std::size_t v = 0; v < inputs.size(); ++v) {
    compare(variables[v].gradient.matrix(), Matrix(inputs[v]),
            [&](Index i, Index j, double x) { inputs[v](i, j) = x; });
  }
  for (Parameter<double>* parameter : parameters) {
    compare(gradient_of(exact, *parameter), parameter->value().matrix(),
            [&](Index i, Index j, double x) { parameter->value()(i, j) = x; });
  }
  if (check.largest > 0.0) check.error /= check.largest;
  return check;
}

}  // namespace shrom::autodiff
