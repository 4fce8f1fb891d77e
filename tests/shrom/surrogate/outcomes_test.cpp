#include <shrom/sweep.hpp>

#include "shrom/c/both_sides.hpp"
#include "support/shedding_runs.hpp"
#include "surrogate/outcomes/censored_process.hpp"

using namespace shrom;

namespace {

const Outcomes& shedding_outcomes() {
  static const Outcomes outcomes = record_outcomes(shedding_runs(30)).value();
  return outcomes;
}

template <class Options>
Options outcome_options(std::string_view settings) {
  Options options;
  set_options(options_of(options), settings);
  return options;
}

Sweep shedding_sweep(std::string_view settings, int threads = 0) {
  return sweep(shedding_outcomes(), outcome_options<SweepOptions>(settings), {threads});
}

io::Columns shedding_design(std::string_view settings) {
  return design(shedding_outcomes(), outcome_options<DesignOptions>(settings));
}

/// Positive where there is a satellite.
double past_boundary(const io::Columns& table, Index row) {
  return table.numbers("size")[row] + table.numbers("Speed")[row] - 2;
}

}  // namespace

TEST_CASE("a function known only by its signs crosses zero between them", "[outcomes]") {
  const CensoredProcess process = CensoredProcess::fit(
      {Matrix{{-1.5}, {-1.0}, {-0.5}, {0.5}, {1.0}, {1.5}}, Row::Constant(6, NAN), Row{{-1, -1, -1, 1, 1, 1}}});
  const Matrix asked{{0.0}, {1.2}};
  const NormalBelief right = process(row_span(asked, 1));
  const JointBelief both = process.jointly(asked);

  CHECK(std::abs(process(row_span(asked, 0)).mean) < 1e-9);
  CHECK(right.mean > 1.5 * right.deviation);
  CHECK(std::abs(both.mean[1] - right.mean) < 1e-9);
  CHECK(std::abs(std::sqrt(both.covariance(1, 1)) - right.deviation) < 1e-6);
}

TEST_CASE("a sweep finds a known boundary and a known speed", "[outcomes]") {
  const Sweep found = shedding_sweep("nodes=9 fix=ink=Thick fix=time=0.25");

  REQUIRE(found.map.rows() == 81);
  CHECK(found.held == std::vector<std::string>{"ink=thick"});
  for (Index i = 0; i < found.map.rows(); ++i) {
    const double past = past_boundary(found.map, i);
    const double speed = found.map.numbers("Speed")[i] / 2;
    if (std::abs(past) > 0.25) CHECK(found.map.texts("outcome")[i] == (past > 0 ? "satellites" : "one drop"));
    CHECK(std::abs(found.map.numbers("predicted_speed")[i] - speed) < 0.02);
    CHECK(std::abs(found.map.numbers("x")[i] - 0.25 * speed) < 0.01);
  }
  CHECK(shedding_sweep("nodes=3 over=ink,size").map.texts("ink")[1] == "thin");
}

TEST_CASE("suggested runs lie along the boundary, at every thread count", "[outcomes]") {
  const io::Columns runs = shedding_sweep("nodes=2 suggest=4", 1).suggestions;

  REQUIRE(runs.rows() == 4);
  for (Index i = 0; i < runs.rows(); ++i) CHECK(std::abs(past_boundary(runs, i)) < 0.25);
  CHECK(runs.numbers("size") == shedding_sweep("nodes=2 suggest=4", 3).suggestions.numbers("size"));
}

TEST_CASE("designed settings meet their wants", "[outcomes]") {
  const io::Columns found = shedding_design("want=satellites=0 want=max_spread=2.4 want=speed=max count=2");

  REQUIRE(found.rows() == 2);
  CHECK(found.texts("ink")[0] == "thin");
  CHECK(found.numbers("Speed")[0] > 1.4);
  for (Index i = 0; i < found.rows(); ++i) {
    CHECK(past_boundary(found, i) < 0);
    CHECK(std::abs((2 + found.numbers("size")[i]) / 2.4 - 1) < 0.02);
    CHECK(found.numbers("chance")[i] > 0.9);
  }
  CHECK(shedding_design("want=outcome=satellites want=satellites=0 count=1").numbers("chance")[0] == 0.0);
  CHECK(shedding_design("fix=size=0.5,Speed=1.2,ink=thin want=speed>=1").rows() == 1);
}

TEST_CASE("wants and bounds that cannot be read are refused by name", "[outcomes]") {
  CHECK_THROWS_WITH(shedding_design("want=colour=1"), mentions("max_spread"));
  CHECK_THROWS_WITH(shedding_design("want=speed<1"), mentions("Q<=X"));
  CHECK_THROWS_WITH(shedding_design("want=speed<=1 want=speed>=2"), mentions("contradicts"));
  CHECK_THROWS_WITH(shedding_sweep("fix=ink=red"), mentions("thick"));
  CHECK_THROWS_WITH(shedding_sweep("over=size fix=size=0.5"), mentions("only one value"));
}

TEST_CASE("outcomes are scored on runs that they were not learned from", "[outcomes]") {
  const Figures unseen = score_outcomes(shedding_outcomes(), shedding_runs(20, 1));

  CHECK(figure(unseen, "outcome_runs") == 20);
  CHECK(figure(unseen, "outcome_has_satellites_right") >= 0.85);
  CHECK(figure(unseen, "outcome_speed_error") < 0.05 * figure(unseen, "outcome_speed_plain"));
  CHECK(figure(cross_validate(shedding_outcomes()), "outcome_known_runs") == 24);
  CHECK(score_outcomes(shedding_outcomes(), shedding_runs(30)).empty());
  CHECK_FALSE(record_outcomes(shedding_runs(4)));
}

TEST_CASE("a stored model sweeps in C as a fresh one does in C++", "[outcomes]") {
  const ScratchFolder folder;
  splitting_drops_model().save(folder / "model.shrom");
  OwnedModel model;
  succeeds(shrom_model_load((folder / "model.shrom").c_str(), &model.handle));
  OwnedTable map;
  OwnedTable settings;
  succeeds(shrom_sweep(model, "nodes=4", nullptr, &map.handle, nullptr));
  succeeds(shrom_design_for_wants(model, "want=area=max count=2", nullptr, &settings.handle));

  const double* const areas = shrom_table_numbers(map, "area");
  CHECK(std::vector(areas, areas + 4) == sweep(outcomes_of(splitting_drops_model()), {.nodes = 4}).map.numbers("area"));
  CHECK(shrom_table_rows(settings) == 2);
}
