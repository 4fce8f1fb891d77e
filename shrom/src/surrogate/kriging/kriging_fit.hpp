#pragma once

#include <shrom/model.hpp>

#include "surrogate/kriging/run_kriging.hpp"
#include "training/corpus.hpp"

#pragma GCC visibility push(hidden)
namespace shrom {

/// The runs that a fit has kept, and how well each was predicted from the others.
struct KrigingFit {
  std::shared_ptr<RunKriging> kriging;  ///< Null if the corpus has too few runs.
  Shapes predicted;                     ///< Frames of runs that were left out in turn ...
  Shapes truth;                         ///< ... and the true ones.
  std::vector<double> errors;
  std::vector<double> held_out_errors;  ///< Those of the frames that the network is not trained on.
  Index held_out_runs = 0;
  std::vector<std::string> doubts;  ///< Remarks on what kriging could not take in.
};

/// Learns from all runs, held out or not. The corpus must still have its outlines.
[[nodiscard]] KrigingFit fit_kriging(const Corpus& corpus, const FitOptions& options, const Execution& execution);

/// Gives the model the runs, lets kriging predict unless the network has clearly done better, and says so.
void adopt_kriging(KrigingFit fit, Model& model, Summary& summary, int threads);

}  // namespace shrom
#pragma GCC visibility pop
