#include <shrom/io/table.hpp>
#include <shrom/study_runner.hpp>

#include "shrom/splitting_drops.hpp"
#include "support/catch.hpp"

using namespace shrom;

namespace {

StudyRunner small_study(const ScratchFolder& folder, const Shapes& shapes = splitting_drops()) {
  Study study = grid_study("lambda=0,0.05");
  study.measures = {"iou_mean", "ari", "predict_r2", "interp_piecewise_10", "interp_corpus_10_hardest", "rings_ari"};
  study.arms.push_back({.label = "by topology", .per_topology = true});
  return {{study}, shapes, {}, {.seeds = 2, .settings = text(brief_fit, " steps=30")}, folder.path()};
}

std::string csv_of(const StudyRunner& runner) {
  const ScratchFolder folder;
  write_study_csv(folder / "results.csv", runner.collect());
  return content_of(folder / "results.csv");
}

}  // namespace

TEST_CASE("a study gives the same results whole, in shards, and after an interruption", "[study][slow]") {
  const ScratchFolder whole;
  StudyRunner runner = small_study(whole);
  CHECK(runner.run() == 6);
  CHECK(runner.run() == 0);
  const std::string expected = csv_of(runner);
  // Every measure has a value but the one that needs labels.
  CHECK(io::Table(expected, "results").numbers(5).size() == 3 * 5);

  const ScratchFolder shared;
  for (const Index shard : {3, 1, 0}) small_study(shared).run(shard, 4, {.threads = static_cast<int>(shard)});
  CHECK_THROWS_WITH(small_study(shared).collect(), mentions("1 of 6 runs have no result"));
  CHECK_THROWS_AS(
      small_study(shared).run(2, 4, {.progress = [](const Progress& progress) { return progress.done == 0; }}),
      Cancelled);
  CHECK(small_study(shared).run(2, 4) == 1);
  CHECK(csv_of(small_study(shared)) == expected);

  Shapes moved = splitting_drops();
  moved.points[5].x() += 1e-3;
  CHECK(small_study(shared, moved).missing().size() == 6);
}

TEST_CASE("a difference is significant beyond two pooled sample standard deviations", "[study]") {
  const auto seeds = [](double mean, double sd) {
    return std::vector<Figures>{{{"ari", mean - sd}}, {{"ari", mean}}, {{"ari", mean + sd}}};
  };
  // The first two rows are the paper's Table 3, which it puts 13.2 apart.
  const Study study{"test", "Test", {"ari", "predict_r2"}, {{"plain"}, {"a|b"}, {"close"}}};
  const StudyTable table = summarise(study, {seeds(0.063, 0.059), seeds(0.781, 0.049), seeds(0.17, 0.059)});
  CHECK_THAT(table.estimates[1][0].pooled_sds, near(13.2, 0.05));
  CHECK_FALSE(table.estimates[2][0].significant());
  CHECK_THAT(to_markdown({&table, 1}),
             mentions("| a\\|b | 0.781 ± 0.049 (**+13.2**) |\n| close | 0.170 ± 0.059 (+1.8) |\n"));
}

TEST_CASE("a grid is every combination of its values", "[study]") {
  const Study study = grid_study("dim=2,5,8 widths=8,8/16");
  REQUIRE(study.arms.size() == 6);
  CHECK(study.arms[2].settings == "dim=5 widths=8,8");
  CHECK_THROWS_WITH(grid_study("dim=2,x"), mentions("dim"));
  CHECK_THROWS_WITH(grid_study("colour=red"), mentions("colour"));
  CHECK_THROWS_WITH(grid_study(" "), mentions("empty"));
}

TEST_CASE("the built-in studies are valid, have the default as a row, and share their runs", "[study]") {
  const ScratchFolder folder;
  Index rows = 0;
  for (const Study& study : built_in_studies()) {
    rows += std::ssize(study.arms);
    CHECK(study.arms.back().settings.starts_with("recipe=default"));
  }
  CHECK(StudyRunner(built_in_studies(), splitting_drops(), {}, {.seeds = 1}, folder.path()).size() < 0.6 * rows);
  CHECK_THROWS_WITH(StudyRunner(built_in_studies(), Shapes(), {}, {}, folder.path()), mentions("needs shapes"));
  CHECK_THROWS_WITH(check_study_measure("overlap"), mentions("no measure 'overlap'"));
  CHECK_THROWS_WITH(check_study_measure("interp_piecewise_1"), mentions("interp_piecewise_1"));
}
