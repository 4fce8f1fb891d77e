// Inputs that once made tests/fuzz crash.

#include "io/reading.hpp"

using namespace shrom;

TEST_CASE("a comment sign is never taken for the separator", "[io]") {
  CHECK(io::Table("sep=%\n% note\nt|v\n1|2\n", "t.csv").numbers(1) == std::vector{2.0});
}
