#include <shrom/codes.hpp>
#include <shrom/fit.hpp>
#include <shrom/io/table.hpp>

#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/samples.hpp"

#include <cmath>
#include <numbers>

using namespace shrom;

TEST_CASE("sampled codes keep to the corpus's families, in their proportions, and are new", "[codes]") {
  // A ring of three quarters of the shapes about an empty middle, in which the others lie close together.
  Shapes shapes;
  core::Random random(0, "test ring");
  for (int i = 0; i < 400; ++i) {
    const double radius = i < 300 ? random.uniform(0.45, 0.5) : random.uniform(0, 0.05);
    const double angle = random.uniform(0, 2 * std::numbers::pi);
    shapes.add(Shape(blob(radius * std::cos(angle), radius * std::sin(angle))));
  }
  const Model model = fit(shapes, parse_options("recipe=pod holdout=0"));
  const MatrixF corpus = model.encode(shapes).z;
  const float size = corpus.topRows(300).rowwise().norm().mean();

  const MatrixF drawn = sample_codes(model, 2000).z;
  double in_ring = 0.0;
  float farthest = 0.0F;
  float closest = size;
  for (Index i = 0; i < drawn.rows(); ++i) {
    Index nearest = 0;
    const float distance = (corpus.rowwise() - drawn.row(i)).rowwise().norm().minCoeff(&nearest);
    in_ring += nearest < 300 ? 1 : 0;
    farthest = std::max(farthest, distance);
    closest = std::min(closest, distance);
  }
  CHECK_THAT(in_ring / 2000, near(0.75, 0.04));
  CHECK(farthest < 0.15 * size);  // The gap is over 0.7 of that size wide.
  CHECK(closest > 0);
  CHECK_THAT(drawn.squaredNorm() / 2000 / (corpus.squaredNorm() / 400), near(1, 0.06));

  CHECK(sample_codes(model, 10, 0, {.threads = 1}).z == drawn.topRows(10));
  CHECK(sample_codes(model, 10, 1).z != drawn.topRows(10));
  CHECK_THROWS_WITH(sample_codes(model, 0), mentions("not 0"));
}

TEST_CASE("a file of codes keeps the attributes, and none is taken for a code or a pose", "[codes]") {
  Shapes shapes = blobs(20);
  const Model model = fit(shapes, parse_options("recipe=pod holdout=0"));
  shapes.label.assign(20, "=1,5;\"a\"");
  shapes.time.assign(20, 0.25);
  shapes.parameter_names = {"Angle", "z3", "z_3 (mm)", "V1"};
  shapes.parameters = Matrix::Constant(20, 4, 70);
  Codes codes = model.encode(shapes);
  if (GENERATE(false, true)) codes.poses.clear();

  const ScratchFolder folder;
  write_codes(folder / "codes.csv", codes, shapes);
  CHECK_THAT(content_of(folder / "codes.csv"), mentions(",label,time,input_Angle,input_z3,z_3 (mm),V1\n"));
  const io::Table table = io::read_table(folder / "codes.csv");
  CHECK(table.texts(*table.find("label")) == shapes.label);
  CHECK(table.numbers(*table.find("time")) == shapes.time);
  CHECK((model.decode(read_codes(folder / "codes.csv", model)).points == model.decode(codes).points));
  CHECK_THROWS_WITH(write_codes(folder / "codes.csv", model.grid(2, 2), shapes), mentions("4 codes cannot have 20"));
}
