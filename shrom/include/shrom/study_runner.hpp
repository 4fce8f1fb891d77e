#pragma once

#include <shrom/fit.hpp>
#include <shrom/study_scores.hpp>
#include <shrom/study_table.hpp>

namespace shrom {

struct StudyOptions {
  /// Each row is trained with the seeds 0, 1, ... More gives a surer spread, and takes longer in proportion.
  Index seeds = 3;
  /// The share of shapes that is scored and never trained on. More gives surer scores, and less to learn from.
  double test_share = 0.2;
  /// Options of the fit for every row, as parse_options reads them. A row's own prevail.
  std::string settings;
  /// The same for the recipes paper, plain and geometric alone.
  std::string paper_settings;
  /// How each model is scored.
  EvalOptions evaluation{.baselines = false};
};

[[nodiscard]] std::vector<Option> options_of(StudyOptions& options);

/// Trains and scores the rows of some studies. Each run leaves one small file in a folder, named after all that decides
/// its result. So rows that several studies share are trained once, a killed study goes on where it stopped, and any
/// number of processes can fill the same folder.
class StudyRunner {
 public:
  /// Borrows `shapes`, which may be empty if every row brings its own. Without `films`, interpolation is scored on the
  /// longest held-out sequences. Throws InputError if a setting or measure will not do, before anything is trained.
  StudyRunner(std::vector<Study> studies, const Shapes& shapes, Films films, StudyOptions options,
              std::filesystem::path folder);

  /// The number of distinct runs.
  [[nodiscard]] Index size() const { return std::ssize(runs_); }
  /// The runs that have no result yet. Run r belongs to shard r % shards.
  [[nodiscard]] std::vector<Index> missing() const;

  /// Does the missing runs of one shard, counted from 0, and returns their number.
  Index run(Index shard = 0, Index shards = 1, const Execution& execution = {});

  /// Throws InputError if a run is missing.
  [[nodiscard]] std::vector<StudyTable> collect() const;

 private:
  struct Run {
    Arm arm;
    FitOptions options;
    std::set<std::string> measures;
    std::filesystem::path file;
  };

  [[nodiscard]] FitOptions options_for(const Arm& arm, Index seed) const;
  void split_corpus(const Execution& execution);
  [[nodiscard]] Model train(const Run& run, const Shapes& shapes, FitOptions options, std::string_view part,
                            const Execution& execution);
  [[nodiscard]] Figures score_by_topology(const Run& run, const Execution& execution);
  [[nodiscard]] Figures train_and_score(const Run& run, const Execution& execution);

  std::vector<Study> studies_;
  const Shapes& shapes_;
  StudyOptions options_;
  std::filesystem::path folder_;
  std::vector<Run> runs_;
  std::vector<std::size_t> run_of_;  ///< For each study, row and seed in turn.
  Shapes training_;
  TestSet test_;
  GraphCache graphs_;
};

}  // namespace shrom
