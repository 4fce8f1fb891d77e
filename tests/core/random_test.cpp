#include <shrom/core/random.hpp>
#include <shrom/core/statistics.hpp>

#include "support/catch.hpp"

#include <algorithm>
#include <functional>

using namespace shrom;
using namespace shrom::core;

// The expected values come from a separate implementation of SplitMix64 with the same keying, in Python.
TEST_CASE("random streams are the same on every platform", "[core]") {
  Random random(7, "golden", 3, 1);
  CHECK(random.bits() == 0x44d7d9f973970b2c);
  CHECK(random.below(1000) == 136);
  std::vector<Index> order = iota(6);
  random.shuffle(order);
  CHECK(order == std::vector<Index>{1, 4, 3, 0, 2, 5});
}

TEST_CASE("normal draws have mean 0 and deviation 1, and samples are distinct", "[core]") {
  Random random(0, "normal");
  std::vector<double> draws(20000);
  for (double& draw : draws) draw = random.normal();
  CHECK_THAT(mean(draws), near(0.0, 0.03));
  CHECK_THAT(standard_deviation(draws), near(1.0, 0.03));
  const std::vector<Index> sample = random.sample(50, 40);
  CHECK(sample.size() == 40);
  CHECK(std::ranges::adjacent_find(sample, std::greater_equal<>()) == sample.end());
}
