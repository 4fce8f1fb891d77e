#include <shrom/io/file.hpp>
#include <shrom/study_runner.hpp>

#include "cli/inputs.hpp"
#include "commands/commands.hpp"
#include "report/charts.hpp"

namespace shrom::cli {
namespace {

/// The built-in studies of those names. "all" is every one that runs on the given shapes.
std::vector<Study> named_studies(std::string_view names) {
  const std::vector<Study> known = built_in_studies();
  std::string choices = "all";
  for (const Study& study : known) choices += "|" + study.name;
  std::vector<Study> chosen;
  for (const std::string_view name : split(names, ',')) {
    const Index position = parse_choice(name, choices);
    if (position > 0) chosen.push_back(known[position - 1]);
    if (position == 0)
      std::ranges::copy_if(known, std::back_inserter(chosen),
                           [](const Study& study) { return !study.arms[0].classes; });
  }
  return chosen;
}

struct ShardChoice {
  Index index = 0;
  Index count = 1;

  [[nodiscard]] Option as_option() {
    return {"shard", "I/N", "do only the I-th of N shares of the runs, for I from 0 to N - 1 or from 1 to N", nullptr,
            [this](std::string_view word) {
              const std::vector<std::string_view> parts = split(word, '/');
              require(parts.size() == 2, "it takes the form I/N, as in 2/8");
              option("shard", count, {1, 1e6}, "").set(parts[1]);
              option("shard", index, {0, static_cast<double>(count)}, "").set(parts[0]);
              index %= count;
            }};
  }
};

void report_tables(Call& call, const std::vector<StudyTable>& tables) {
  const std::string page = to_markdown(tables);
  io::write_file(call.output() / "results.md", page);
  write_study_csv(call.output() / "results.csv", tables);
  std::vector<Json> studies;
  std::map<std::string, Index> seen;
  for (const StudyTable& table : tables) {
    const std::string& name = table.study.name;
    const Index repeat = ++seen[name];
    const std::filesystem::path chart = call.output() / (repeat > 1 ? text(name, '-', repeat, ".svg") : name + ".svg");
    call.will_write(chart);
    io::write_file(chart, report::study_chart(table));
    std::vector<Json> rows(table.estimates.size());
    for (std::size_t r = 0; r < rows.size(); ++r) {
      const Arm& arm = table.study.arms[r];
      rows[r]
          .set("row", arm.label)
          .set("settings", arm.settings)
          .set("reference", table.study.arms[arm.reference].label);
      for (std::size_t m = 0; m < table.study.measures.size(); ++m) {
        const Estimate& estimate = table.estimates[r][m];
        rows[r].set(table.study.measures[m], Json()
                                                 .set("mean", estimate.mean)
                                                 .set("sd", estimate.sd)
                                                 .set("pooled_sds", estimate.pooled_sds)
                                                 .set("significant", estimate.significant()));
      }
    }
    studies.emplace_back().set("name", table.study.name).set("seeds", table.seeds).set("rows", rows);
  }
  call.json.set("studies", studies);
  call.say(page);
  call.notice(text("Wrote results.md, results.csv and a bar chart of each study in ", call.output().string(), "."));
}

void run_study(Call& call) {
  StudyOptions options;
  Inputs inputs;
  std::vector<Study> studies;
  std::string measures;
  std::string films;
  std::string truth;
  ShardChoice shard;
  bool collect = false;
  Option output = call.output_option("the folder for the runs and the results");
  output.form = "DIR";
  OptionGroup what{
      "The study",
      {output,
       {"study", "NAME,...", "built-in studies; without this or --grid, the ablation", nullptr,
        [&](std::string_view names) { std::ranges::move(named_studies(names), std::back_inserter(studies)); }},
       {"grid", "'NAME=A,B ...'", "every combination of these options of `shrom fit`", nullptr,
        [&](std::string_view grid) { studies.push_back(grid_study(grid)); }},
       option("measures", measures, "NAME,...", "the columns, in place of the study's own"),
       option("films", films, "INPUT", "sequences to interpolate in; none: the longest held-out ones"),
       option("truth", truth, "INPUT", "the same frames without noise, to score against")}};
  std::ranges::move(options_of(options), std::back_inserter(what.options));
  OptionGroup scoring{"Scoring", options_of(options.evaluation)};
  std::erase_if(scoring.options, [](const Option& entry) { return entry.name == "baselines" || entry.name == "seed"; });
  const auto paths = call.parse(
      {what,
       {"On several machines",
        {shard.as_option(), option("collect", collect, "train nothing, and print the tables of finished runs")}},
       scoring,
       inputs.options()},
      0, std::numeric_limits<std::size_t>::max());
  require_usage(!collect || !call.given("shard"), "--collect takes the runs of all shards, so it has no --shard");
  for (const char* name : {"results.md", "results.csv"}) call.will_write(call.output() / name);
  if (studies.empty()) studies = named_studies("ablation");
  if (!measures.empty()) {
    const std::vector<std::string_view> names = split(measures, ',');
    for (Study& study : studies) study.measures.assign(names.begin(), names.end());
  }
  const Shapes shapes = paths.empty() ? Shapes() : inputs.read(call, paths);
  StudyRunner runner(studies, shapes, {inputs.read_if_named(call, films), inputs.read_if_named(call, truth)}, options,
                     call.output() / "runs");

  Index trained = 0;
  if (!collect) {
    call.notice(text(runner.size(), " runs in all, ", runner.missing().size(), " of them still to do."));
    try {
      trained = runner.run(shard.index, shard.count, call.execution());
    } catch (const Cancelled&) {
      throw Cancelled("stopped; the same command goes on from here");
    }
  }
  call.json.set("runs", runner.size()).set("trained", trained).set("output", call.output().string());
  if (!call.given("shard")) return report_tables(call, runner.collect());
  const std::size_t missing = runner.missing().size();
  call.json.set("missing", missing);
  call.say(text("This shard is done. ",
                missing > 0 ? text(missing, " runs of other shards are left. Once they are done, the") : "The",
                " same command with --collect in place of --shard prints the tables."));
}

}  // namespace

const Command study_command{
    "study", "INPUT... -o DIR [--study NAME,...] [--grid 'NAME=A,B ...'] [--shard I/N | --collect]",
    "compare configurations over several seeds",
    "Trains every row with three seeds, scores it on held-out shapes, and prints mean and standard deviation with the\n"
    "paper's two-pooled-sd verdict, also as DIR/results.md and DIR/results.csv. After a kill, the same command goes "
    "on.\n"
    "Studies: ablation, dimension, interpolation, anchors, baselines, metric, min-dist, connectivity, variants,\n"
    "cleaning; all, for those ten; and rings, which makes its own shapes. The paper's full schedule takes hours a run\n"
    "on a large corpus: --set-paper 'steps=6000 rate=1e-3' shortens it.",
    run_study};

}  // namespace shrom::cli
