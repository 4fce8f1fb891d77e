#include <shrom/autodiff/dual.hpp>
#include <shrom/autodiff/gradient_check.hpp>

#include "support/samples.hpp"
#include "support/variants.hpp"

using namespace shrom;
using namespace shrom::autodiff;

namespace {

using V = Var<double>;

/// Checks f(x, y) for 3 x 18 inputs. Its result is weighed at random, so that no error can cancel.
void check_operation(const char* name, const std::function<V(V, V)>& f,
                     std::vector<Parameter<double>*> parameters = {}) {
  INFO(name);
  const auto weighed = [&](Tape<double>& tape, std::span<const V> inputs) {
    const V result = f(inputs[0], inputs[1]);
    return multiply(result, tape.constant(random_matrix(result.rows(), result.cols(), 9)));
  };
  const GradientCheck check = check_gradient(weighed, {random_matrix(3, 18, 1), random_matrix(3, 18, 2)}, parameters);
  CHECK(check.largest > 0.01);
  CHECK(check.error < 1e-7);
}

}  // namespace

TEST_CASE("every operation's gradient equals finite differences", "[autodiff]") {
  Parameter<double> weights(random_matrix(18, 5, 3));
  Parameter<double> bias(random_matrix(1, 5, 4));
  Parameter<double> leak(Matrix{{0.25}});
  const Row factors = random_matrix(1, 18, 5);
  with_every_kernel_variant([&] {
    check_operation("affine", [&](V x, V y) { return multiply(affine(x, weights, &bias), affine(y, weights)); },
                    {&weights, &bias});
    for (const Activation kind : {Activation::relu, Activation::silu, Activation::prelu}) {
      const Nonlinearity<double> f{kind, kind == Activation::prelu ? &leak : nullptr, {5, 1U << 30}};
      check_operation("activate", [&](V x, V /*y*/) { return activate(x, f); }, {&leak});
      check_operation("dense", [&](V x, V /*y*/) { return dense(x, weights, bias, f); }, {&weights, &bias, &leak});
      check_operation("slope", [&](V x, V y) { return multiply(activation_slope(x, f), y); }, {&leak});
    }
    const auto two_products = [&](V x, V y) {
      const V sum = affine(x, weights);
      add_product(y, weights, sum);
      return sum;
    };
    check_operation("add_product", two_products, {&weights});
    check_operation("combine", [](V x, V y) { return combine(2, x, -3, y); });
    check_operation("add", [](V x, V y) { return add(x, add(y, x)); });
    check_operation("scale", [](V x, V /*y*/) { return scale(x, -2.5); });
    check_operation("scale_columns", [&](V x, V /*y*/) { return scale_columns(x, factors, factors); });
    for (const double exponent : {-0.5, -0.25, 1.5}) {
      check_operation("power", [&](V x, V /*y*/) { return power(multiply(x, x), exponent, 0.1, 3); });
    }
    check_operation("row_dots", [](V x, V y) { return scale_rows(x, row_dots(x, y)); });
    check_operation("pair_sums", [](V x, V /*y*/) { return pair_sums(x); });
    check_operation("parts", [](V x, V y) { return beside(columns(rows(x, 1, 2), 3, 7), rows(y, 0, 2)); });
    check_operation("sum", [](V x, V y) { return sum(squared_distances(x, y)); });
    check_operation("unit_rows", [](V x, V /*y*/) { return unit_rows(x); });
  });
}

TEST_CASE("add and scale give the sum and the multiple", "[autodiff]") {
  Tape<double> tape;
  const V result = add(scale(tape.constant(Matrix{{1, 2}}), 3), tape.constant(Matrix{{10, 20}}));
  CHECK(result.value(0, 0) == 13);
  CHECK(result.value(0, 1) == 26);
}

TEST_CASE("the gradient checker finds a wrong adjoint", "[autodiff]") {
  const auto doubled_but_for_the_adjoint = [](Tape<double>& tape, std::span<const V> inputs) {
    const V y = tape.matrix(1, 1, true);
    y.value(0, 0) = 2 * inputs[0].value(0, 0);
    tape.record(y, [x = inputs[0], y] { x.gradient(0, 0) += y.gradient(0, 0); });
    return y;
  };
  CHECK_THAT(check_gradient(doubled_but_for_the_adjoint, {Matrix{{1.0}}}).error, near(0.5, 1e-6));
}

TEST_CASE("the Jacobian of normalising is the projection off the point, over its length", "[autodiff]") {
  Tape<double> tape;
  const Matrix found = jacobian<double>(
      tape, [](Dual<double> x) { return unit_rows(x); }, Row{{3, 4}});
  CHECK((found - Matrix{{0.64, -0.48}, {-0.48, 0.36}} / 5).norm() < 1e-12);
}

TEST_CASE("operands of the wrong size are refused, with the operation and both sizes", "[autodiff]") {
  using namespace shrom::autodiff;
  Tape<float> tape;
  const Var<float> x = tape.matrix(4, 3, true);
  const Var<float> y = tape.matrix(2, 40, true);
  const Parameter<float> weights(shrom::MatrixF::Zero(3, 5));
  CHECK_THROWS_WITH(combine(1, x, 1, y), "combine: the operands of 4 x 3 and 2 x 40 do not fit");
  CHECK_THROWS_WITH(multiply(x, y), mentions("multiply"));
  CHECK_THROWS_WITH(row_dots(x, y), mentions("row_dots"));
  CHECK_THROWS_WITH(scale_rows(x, y), mentions("scale_rows"));
  CHECK_THROWS_WITH(scale_columns(x, shrom::RowF(shrom::RowF::Ones(2)), shrom::RowF()), mentions("scale_columns"));
  CHECK_THROWS_WITH(squared_distances(x, y), mentions("squared_distances"));
  CHECK_THROWS_WITH(beside(x, y), mentions("beside"));
  CHECK_THROWS_WITH(pair_sums(x), mentions("pair_sums"));
  CHECK_THROWS_WITH(rows(x, 3, 2), mentions("4 rows"));
  CHECK_THROWS_WITH(columns(x, 1, 3), mentions("3 columns"));
  CHECK_THROWS_WITH(affine(y, weights), mentions("affine"));
  CHECK_THROWS_WITH(affine(x, weights, &weights), mentions("bias"));
  CHECK_THROWS_WITH(add_product(x, weights, y), mentions("add_product"));
}
