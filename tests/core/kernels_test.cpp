#include <shrom/core/padded.hpp>

#include "support/samples.hpp"
#include "support/variants.hpp"

using namespace shrom;
using namespace shrom::core;

TEMPLATE_TEST_CASE("products and transposes equal Eigen's at every size", "[core]", float, double) {
  with_every_kernel_variant([] {
    for (const Index m : {1, 7, 8, 77}) {
      for (const Index n : {2, 40, 64, 150}) {
        const auto a = random_matrix<TestType>(m, 19, 1);
        const Padded<TestType> b(random_matrix<TestType>(19, n, 2));
        Padded<TestType> c(m, n);
        multiply<TestType>(a, b.block(), c.block());
        CHECK((c.block().matrix() - a.lazyProduct(b.block().matrix())).norm() < 1e-3);

        Padded<TestType> turned(n, m);
        kernels_of<TestType>().transpose(c.block().data, padded(n), m, n, turned.block().data, padded(m));
        CHECK(turned.block().matrix() == c.block().matrix().transpose());
        kernels_of<TestType>().add_transposed(c.block().data, padded(n), m, n, turned.block().data, padded(m));
        CHECK(turned.block().matrix() == 2 * c.block().matrix().transpose());
      }
    }
  });
}

TEST_CASE("a row's product has the same bits alone as among others", "[core]") {
  with_every_kernel_variant([] {
    const auto a = random_matrix<float>(32, 100, 1);
    const Padded<float> b(random_matrix<float>(100, 130, 2));
    Padded<float> all(32, 130);
    Padded<float> one(1, 130);
    multiply<float>(a, b.block(), all.block());
    multiply<float>(a.middleRows(5, 1), b.block(), one.block());
    CHECK(one.block().matrix() == all.block().matrix().row(5));
  });
}

TEST_CASE("SiLU is exact to rounding, and dropout keeps the mean", "[core]") {
  with_every_kernel_variant([] {
    const Index n = 40000;
    const RowF x = RowF::LinSpaced(n, -100, 100);
    RowF y = x;
    RowF slope(n);
    kernels().f32.silu(y.data(), {}, slope.data(), n);
    const Row wide = x.cast<double>();
    const Row truth = wide.array() / (1 + (-wide.array()).exp());
    CHECK(((y.cast<double>() - truth).array().abs() / (truth.array().abs() + 1e-20)).maxCoeff() < 1e-6);

    y.setOnes();
    kernels().f32.rectify(y.data(), 0, {.key = 7, .threshold = 1U << 30}, slope.data(), n);
    CHECK_THAT(y.mean(), near(1.0, 0.01));
    CHECK_THAT(static_cast<double>((y.array() == 0).count()) / n, near(0.25, 0.01));
    CHECK(slope == y);
  });
}
