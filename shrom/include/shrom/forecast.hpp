#pragma once

#include <shrom/interpolation.hpp>
#include <shrom/io/columns.hpp>

namespace shrom {

struct Forecast {
  /// For each begun run in turn, a shape at each of its times. Each has its sequence, its time, and the parameters
  /// error_bound and outside, as those of predict() do.
  Shapes shapes;
  std::vector<double> errors;  ///< Nine times in ten, 1 - IoU with the true shape, centroids aligned, is below this.
  /// Whether the time lies beyond those of the corpus, where the last state is held, or the run is unlike the corpus's.
  std::vector<bool> outside;
  Index runs = 0;  ///< How many runs the bound rests on.
  /// A row for each begun run: its sequence, each parameter that its frames suggest, and NAME_low and NAME_high,
  /// between which the true one lies nine times in ten.
  io::Columns parameters;
};

/// Continues each sequence of `begun` from its frames so far, and from any of the model's parameters that it has.
/// Its times count as the corpus's did. Without moments, it goes on at its own pace to the end of the corpus's films.
/// A time within the given frames is answered from those.
/// Throws InputError if the model keeps no films, or the frames have no times or lie outside those of the corpus.
[[nodiscard]] Forecast forecast(const Model& model, const Shapes& begun, const Moments& moments = {},
                                const Execution& execution = {});

}  // namespace shrom
