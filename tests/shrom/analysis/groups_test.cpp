#include <shrom/geometry/overlap.hpp>
#include <shrom/groups.hpp>

#include "support/catch.hpp"
#include "support/samples.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

using namespace shrom;

namespace {

/// Each shape, turned about the origin by an angle of up to `most` either way.
Shapes turned_at_random(Shapes shapes, double most) {
  core::Random random(0, "test turns");
  shapes.change_outlines([&](ShapeView given) {
    Shape shape(given);
    geometry::transform(shape.points, {0, 0}, 1, random.uniform(-most, most), {0, 0});
    return shape;
  });
  return shapes;
}

/// Twelve plates of four blobs. A plate's blobs are alike, and its group adds `effect` to their elongation.
template <class GroupOf>
Shapes plates_of_blobs(std::uint64_t seed, double effect, const GroupOf& group_of) {
  core::Random random(seed, "test plates");
  Shapes shapes;
  shapes.notes = {{"plate"}};
  for (int plate = 0; plate < 12; ++plate) {
    const double u = random.uniform(-0.5, 0.5);
    const double v = random.uniform(-0.5, 0.5);
    for (int k = 0; k < 4; ++k) {
      const int group = group_of(plate, k);
      const double own = u + effect * group + 0.05 * random.normal();
      shapes.add(Shape(
          polar([&](double t) { return 1 + 0.3 * own * std::cos(2 * t) + 0.2 * v * std::sin(3 * t); }, {0, 0}, 24)));
      shapes.label.push_back(text("group ", group));
      shapes.notes[0].values.push_back(text("plate ", plate));
    }
  }
  return shapes;
}

int nested_group(int plate, int /*k*/) { return plate % 2; }
int crossed_group(int /*plate*/, int k) { return k % 2; }
int partly_crossed_group(int plate, int k) { return plate < 6 ? plate % 2 : k % 2; }

CompareOptions quick_comparison(const std::string& batch) {
  return {.by = "label", .batch = batch, .permutations = 39, .curves = {.points = 16}};
}

}  // namespace

TEST_CASE("a mean turns shapes that lie any way round, and keeps a direction that they have", "[groups]") {
  Shapes shapes;
  for (int i = 0; i < 40; ++i) shapes.add(Shape(ellipse(1, 1.9 + 0.005 * i)));
  const Curves upright(turned_at_random(shapes, 0.1));
  CHECK(upright.needed_alignment() == geometry::Align::none);
  CHECK(iou(upright.mean()[0], Shape(ellipse(1, 2))) > 0.98);

  const Curves scattered(turned_at_random(shapes, std::numbers::pi));
  CHECK(scattered.needed_alignment() == geometry::Align::rigid);
  CHECK(iou(scattered.mean()[0], Shape(ellipse(2, 1))) > 0.98);

  // A drop that swings from long to flat has a direction too.
  for (int i = 0; i < 40; ++i) shapes.add(Shape(ellipse(1.9 + 0.005 * i, 1)));
  CHECK(Curves(shapes).needed_alignment() == geometry::Align::none);
}

TEST_CASE("a mean does not depend on the order of the shapes", "[groups]") {
  const Shapes shapes = turned_at_random(blobs(20), std::numbers::pi);
  std::vector<Index> order = core::iota(20);
  core::Random(0, "test order").shuffle(order);
  for (const geometry::Align mode : {geometry::Align::none, geometry::Align::rigid, geometry::Align::elastic})
    CHECK(Curves(shapes, {.points = 48}).mean_srvf(mode) ==
          Curves(shapes.select(order), {.points = 48}).mean_srvf(mode));
}

TEST_CASE("a comparison finds each group's shape, the pairs that differ, and the measure", "[groups]") {
  Shapes shapes;
  core::Random random(0, "test groups");
  for (int i = 0; i < 60; ++i) {
    const double aspect = (i % 3 == 2 ? 3 : 2) + 0.1 * random.normal();
    const double size = random.uniform(0.7, 1.3);
    shapes.add(Shape(ellipse(size * std::sqrt(aspect), size / std::sqrt(aspect))));
    shapes.label.emplace_back(1, "abc"[i % 3]);
  }
  const GroupComparison found = compare(turned_at_random(shapes, std::numbers::pi), {.by = "label"});
  CHECK(found.test.p == 0.001);
  CHECK(found.test.r_squared > 0.5);
  CHECK(found.means.label == std::vector<std::string>{"a", "b", "c"});
  const double radius = std::sqrt(area(found.means[2]) / std::numbers::pi);
  CHECK(iou(found.means[2], Shape(ellipse(radius * std::sqrt(3), radius / std::sqrt(3)))) > 0.97);
  CHECK_THAT(found.groups.numbers("aspect")[2], near(3, 0.1));
  CHECK(found.pairs.numbers("p_adjusted")[0] > 0.05);
  CHECK(found.pairs.numbers("p_adjusted")[1] < 0.01);
  const io::Column::Texts& measures = found.measures.texts("measure");
  CHECK(std::ranges::find(measures, "aspect") < std::ranges::find(measures, "length"));
  CHECK(found.measures.numbers("p")[std::ranges::find(measures, "area") - measures.begin()] > 0.05);
}

TEST_CASE("groups that do not differ are called different one time in twenty, whatever the plates", "[groups]") {
  constexpr int trials = 200;
  const auto false_findings = [&](const auto& group_of, const std::string& batch) {
    int count = 0;
    for (int trial = 0; trial < trials; ++trial) {
      CompareOptions options = quick_comparison(batch);
      options.align = geometry::Align::none;
      options.seed = trial;
      count += compare(plates_of_blobs(trial, 0, group_of), options, {.threads = 1}).test.p <= 0.05 ? 1 : 0;
    }
    return count;
  };
  // A binomial count of 200 at 5% lies from 2 to 20 but once in 600 times.
  for (const auto group_of : {nested_group, crossed_group, partly_crossed_group})
    CHECK_THAT(false_findings(group_of, "plate"), near(11, 9));
  CHECK(false_findings(nested_group, "") > 40);
}

TEST_CASE("shuffling within plates finds an effect that the plates would hide", "[groups]") {
  const Shapes shapes = plates_of_blobs(0, 0.1, crossed_group);
  const GroupComparison within = compare(shapes, quick_comparison("plate"));
  CHECK(within.shuffled == "48 single shapes within each batch");
  CHECK(within.test.p == 0.025);
  CHECK(compare(shapes, quick_comparison("")).test.p > 0.05);
}

TEST_CASE("sequences are kept together unless they are the groups", "[groups]") {
  Shapes shapes = plates_of_blobs(0, 0, nested_group);
  const double by_plates = compare(shapes, quick_comparison("plate")).test.p;
  shapes.sequence = shapes.notes[0].values;
  for (Index i = 0; i < shapes.size(); ++i) shapes.time.push_back(static_cast<double>(i % 4));
  CompareOptions options = quick_comparison("");
  CHECK(compare(shapes, options).test.p == by_plates);
  options.by = "time";
  options.bins = 2;
  const GroupComparison halves = compare(shapes, options);
  CHECK(halves.shuffled == "24 parts of sequences within each sequence");
  CHECK(halves.means.label == std::vector<std::string>{"0 to 1", "2 to 3"});

  std::vector<std::string> kinds;
  const Execution noting{.notice = [&](const Notice& notice) { kinds.push_back(notice.kind); }};
  CHECK(compare(shapes, {.by = "sequence", .permutations = 39}, noting).units == 48);
  CHECK(std::isnan(compare(shapes.select(core::iota(8)), {.by = "label"}, noting).test.p));
  CHECK_THAT(compare(shapes.select(core::iota(24)), {.by = "label"}, noting).test.least_p, near(0.1, 1e-12));
  CHECK(kinds == std::vector<std::string>{"frames-shuffled", "no-test", "weak-test"});
}

TEST_CASE("a comparison leaves out shapes without a group, and refuses what has no two groups", "[groups]") {
  Shapes shapes = plates_of_blobs(0, 0, crossed_group);
  shapes.label[3].clear();
  CHECK(compare(shapes, quick_comparison("")).shapes == 47);
  CHECK_THROWS_WITH(compare(shapes, {.by = "dose"}), mentions("only label, plate, shape"));
  CHECK_THROWS_WITH(compare(shapes, {.by = "label", .bins = 2}), mentions("holds text"));
  CHECK_THROWS_WITH(compare(shapes.select(core::iota(4)), {.by = "plate"}), mentions("two groups"));
}
