#include <shrom/io/crc32.hpp>
#include <shrom/io/table.hpp>
#include <shrom/study_runner.hpp>

#include "training/data/split.hpp"

#include <iomanip>

namespace shrom {
namespace {

/// Tells these shapes from others, on any machine.
std::string checksum_of(const Shapes& shapes) {
  std::uint32_t crc = 0;
  const auto add = [&](const auto& values) {
    crc = io::crc32({reinterpret_cast<const char*>(values.data()), values.size() * sizeof *values.data()}, crc);
  };
  add(shapes.points);
  add(shapes.contour_offsets);
  add(shapes.shape_offsets);
  add(shapes.time);
  add(shapes.parameters);
  for (const auto* column : {&shapes.label, &shapes.sequence}) {
    for (const std::string& name : *column) add(name + '\n');
  }
  return text(shapes.size(), " ", shapes.pixel_size.value_or(0.0), " ", crc);
}

/// Those that stand in for films.
Shapes longest_sequences(const Shapes& shapes) {
  constexpr std::size_t most_films = 8;  // Each is interpolated for every run and measure.
  if (shapes.time.empty() || shapes.sequence.empty()) return {};
  std::vector<std::vector<Index>> sequences = shapes.sequences();
  std::ranges::stable_sort(sequences, std::greater(), &std::vector<Index>::size);
  sequences.resize(std::min(sequences.size(), most_films));
  std::vector<Index> rows;
  for (const std::vector<Index>& frames : sequences) rows.insert(rows.end(), frames.begin(), frames.end());
  return shapes.select(rows);
}

template <class Options>
std::string spelled(Options options) {
  std::string words;
  for (const Option& entry : options_of(options)) words += entry.get() + " ";
  return words;
}

/// The last release that changed, beyond rounding, what these options train. Runs outlive the other upgrades.
const char* method_version(const FitOptions& options) { return options.isometry > 0.0 ? "0.2.0" : "0.1.0"; }

Figures read_figures(const std::filesystem::path& path) {
  if (!std::filesystem::exists(path)) return {};
  const io::Table table = io::read_table(path, {.separator = ',', .decimal = '.'});
  require(table.columns() == 2, path.string(), " is not the result of a run; remove it");
  const std::vector<std::string> names = table.texts(0);
  const std::vector<double> values = table.numbers(1, io::Missing::allowed);
  Figures figures;
  for (std::size_t i = 0; i < names.size(); ++i) figures[names[i]] = values[i];
  return figures;
}

void write_figures(const std::filesystem::path& path, const Figures& figures) {
  io::CsvWriter csv(path);
  csv.cell("measure");
  csv.cell("value");
  csv.end_row();
  for (const auto& [name, value] : figures) {
    csv.cell(name);
    csv.cell(std::isfinite(value) ? value : NAN);
    csv.end_row();
  }
  csv.commit();
}

}  // namespace

std::vector<Option> options_of(StudyOptions& o) {
  return {
      option("seeds", o.seeds, {1, 1000}, "each row is trained with the seeds 0, 1, ..."),
      option("test-share", o.test_share, {0.01, 0.5}, "of the shapes: scored, and never trained on"),
      option("set", o.settings, "'NAME=VALUE ...'", "options of the fit for every row; a row's own prevail"),
      option("set-paper", o.paper_settings, "'NAME=VALUE ...'",
             "the same for the recipes paper, plain and geometric alone"),
  };
}

StudyRunner::StudyRunner(std::vector<Study> studies, const Shapes& shapes, Films films, StudyOptions options,
                         std::filesystem::path folder)
    : studies_(std::move(studies)),
      shapes_(shapes),
      options_(std::move(options)),
      folder_(std::move(folder)),
      test_{{}, std::move(films)} {
  const Index true_frames = test_.films.truth.size();
  require(true_frames == 0 || true_frames == test_.films.observed.size(), "the truth has ", true_frames,
          " frames, and the films ", test_.films.observed.size());
  const std::string corpus = text(checksum_of(shapes), " ", checksum_of(test_.films.observed), " ",
                                  checksum_of(test_.films.truth), " ", options_.test_share);
  std::map<std::string, std::size_t> known;
  for (const Study& study : studies_) {
    for (const std::string& measure : study.measures) check_study_measure(measure);
    for (const Arm& arm : study.arms) {
      require(arm.classes || shapes.size() > 0, "the study ", study.name, " needs shapes");
      for (Index seed = 0; seed < options_.seeds; ++seed) {
        const FitOptions chosen =
            with_place([&] { return text(study.name, ", row ", arm.label); }, [&] { return options_for(arm, seed); });
        const std::string key = text(method_version(chosen), "\n", arm.classes ? spelled(*arm.classes) : corpus, "\n",
                                     arm.per_topology, spelled(options_.evaluation), "\n", spell_options(chosen));
        const auto [entry, is_new] = known.try_emplace(key, runs_.size());
        const std::string name =
            text(chosen.recipe, "-", std::hex, std::setw(16), std::setfill('0'), core::Random(0, key).bits(), ".csv");
        if (is_new) runs_.push_back({arm, chosen, {}, folder_ / name});
        runs_[entry->second].measures.insert(study.measures.begin(), study.measures.end());
        run_of_.push_back(entry->second);
      }
    }
  }
}

FitOptions StudyRunner::options_for(const Arm& arm, Index seed) const {
  FitOptions chosen = parse_options(options_.settings + " " + arm.settings);
  if (chosen.recipe == "paper" || chosen.recipe == "plain" || chosen.recipe == "geometric") {
    chosen = parse_options(options_.settings + " " + options_.paper_settings + " " + arm.settings);
  }
  chosen.seed = seed;
  chosen.holdout = 0.0;
  validate(chosen);
  return chosen;
}

std::vector<Index> StudyRunner::missing() const {
  std::vector<Index> numbers = core::iota(size());
  std::erase_if(numbers, [&](Index r) {
    const Figures figures = read_figures(runs_[r].file);
    return !figures.empty() &&
           std::ranges::all_of(runs_[r].measures, [&](const std::string& name) { return figures.contains(name); });
  });
  return numbers;
}

/// Holds out the shapes that every run is scored on.
void StudyRunner::split_corpus(const Execution& execution) {
  const std::vector<Index> with_area = screen(shapes_, {.screen = Strictness::off}, {}, execution).kept();
  const Split split = split_shapes(shapes_, with_area, options_.test_share, 0);
  require(!split.held_out.empty(), "there are too few shapes to hold any out");
  training_ = shapes_.select(split.train);
  test_.shapes = shapes_.select(split.held_out);
  test_.shapes = test_.shapes.select(screen(test_.shapes, {}, {}, execution).kept());
  if (test_.films.observed.size() == 0) test_.films.observed = longest_sequences(test_.shapes);
}

/// `part` tells the checkpoints of a run's several models apart.
Model StudyRunner::train(const Run& run, const Shapes& shapes, FitOptions options, std::string_view part,
                         const Execution& execution) {
  // Neither network changes the autoencoder, so one that no measure reads is not trained.
  const auto reads_bridge = [](const std::string& name) { return name.starts_with("interp_corpus"); };
  if (!run.measures.contains("predict_r2")) options.map_effort = 0.0;
  if (std::ranges::none_of(run.measures, reads_bridge)) options.bridge_effort = 0.0;
  const std::filesystem::path checkpoint = text(run.file.string(), part, ".checkpoint");
  Model model = fit(shapes, options, {.execution = execution, .checkpoint = checkpoint, .graphs = &graphs_});
  std::filesystem::remove(checkpoint);
  return model;
}

/// Each model is scored on its own class, and counts by that class's share. A film crosses between the classes, so
/// each model has to take it whole.
Figures StudyRunner::score_by_topology(const Run& run, const Execution& execution) {
  constexpr Index spare_shapes = 4;  // Beyond the dimension, so that the fit does not refuse the class as too small.
  Figures mean;
  double shapes = 0.0;
  for (const Bodies bodies : {Bodies::one, Bodies::several}) {
    const auto members = [&](const Shapes& all) { return with_bodies(all, core::iota(all.size()), bodies); };
    const TestSet own{test_.shapes.select(members(test_.shapes)), test_.films};
    if (own.shapes.size() == 0 || std::ssize(members(training_)) <= run.options.dim + spare_shapes) continue;
    FitOptions options = run.options;
    options.bodies = bodies;
    const Model model = train(run, training_, options, bodies == Bodies::one ? ".one" : ".several", execution);
    const auto count = static_cast<double>(own.shapes.size());
    for (const auto& [name, value] : study_scores(model, own, run.measures, options_.evaluation, execution)) {
      mean[name] += count * value;
    }
    shapes += count;
  }
  for (auto& entry : mean) entry.second /= shapes;
  return mean;
}

Figures StudyRunner::train_and_score(const Run& run, const Execution& execution) {
  const auto scores = [&](const Shapes& shapes, const TestSet& test) {
    const Model model = train(run, shapes, run.options, "", execution);
    return study_scores(model, test, run.measures, options_.evaluation, execution);
  };
  if (run.arm.classes) {
    // No label reaches the training, so the classes are recovered on all shapes, as in the paper.
    const TestSet all{perturbed_classes(emulsion_drops(), *run.arm.classes)};
    return scores(all.shapes, all);
  }
  if (training_.size() == 0) split_corpus(execution);
  return run.arm.per_topology ? score_by_topology(run, execution) : scores(training_, test_);
}

Index StudyRunner::run(Index shard, Index shards, const Execution& execution) {
  require(shard >= 0 && shard < shards, "there is no shard ", shard, " of ", shards);
  io::make_folder(folder_);
  std::vector<Index> numbers = missing();
  std::erase_if(numbers, [&](Index r) { return r % shards != shard; });
  constexpr Index parts = 1000;  // Of one run, in the report of progress.
  for (Index done = 0; done < std::ssize(numbers); ++done) {
    const Run& run = runs_[numbers[done]];
    io::check_writable(run.file);
    Index reached = 0;
    const Execution within{execution.threads, [&](const Progress& progress) {
                             if (progress.total > 0 && progress.stage == "autoencoder")
                               reached = (parts - 1) * progress.done / progress.total;
                             execution.report("study", done * parts + reached, std::ssize(numbers) * parts);
                             return true;
                           }};
    Figures figures = with_place([&] { return text("row ", run.arm.label, ", seed ", run.options.seed); },
                                 [&] { return train_and_score(run, within); });
    figures.merge(read_figures(run.file));
    write_figures(run.file, figures);
  }
  return std::ssize(numbers);
}

std::vector<StudyTable> StudyRunner::collect() const {
  const std::vector<Index> absent = missing();
  if (!absent.empty()) {
    refuse(absent.size(), " of ", size(), " runs have no result in ", folder_.string(), ", the first being row ",
           runs_[absent[0]].arm.label, ", seed ", runs_[absent[0]].options.seed,
           ". Finish every shard, with the same shapes and options");
  }
  std::vector<StudyTable> tables;
  auto next = run_of_.begin();
  for (const Study& study : studies_) {
    std::vector<std::vector<Figures>> rows(study.arms.size(), std::vector<Figures>(options_.seeds));
    for (std::vector<Figures>& seeds : rows) {
      for (Figures& figures : seeds) figures = read_figures(runs_[*next++].file);
    }
    tables.push_back(summarise(study, rows));
  }
  return tables;
}

}  // namespace shrom
