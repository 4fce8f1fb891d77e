#pragma once

// What a model keeps of the runs that it was fitted on, for predictors that go by whole runs.

#include <shrom/geometry/shapes.hpp>

namespace shrom {

/// The parameters of a campaign, and the way to inputs of a spread of about 1, which a Gaussian process reads.
/// A setting is a row with a number for each parameter; for a category that is the position of its name.
struct ParameterSpace {
  struct Parameter {
    std::string name;
    std::vector<std::string> categories;  ///< Empty unless its values are names.
    bool logarithmic = false;             ///< Whether the shapes follow its logarithm more simply than itself.
    double low = 0.0;                     ///< The sampled range.
    double high = 0.0;

    /// The value at a part of the way through the sampled range, evenly in the logarithm if it goes by that.
    [[nodiscard]] double at(double part) const;
    /// The reverse.
    [[nodiscard]] double part_of(double value) const;
    /// A number, or the name of a category in any letter case. Throws InputError, with the names if it has any.
    [[nodiscard]] double parse(std::string_view word) const;
    /// The names of a category at these positions.
    [[nodiscard]] std::vector<std::string> names_of(std::span<const double> positions) const;
  };
  std::vector<Parameter> parameters;

  [[nodiscard]] Index size() const { return std::ssize(parameters); }
  [[nodiscard]] std::vector<std::string> names() const;
  [[nodiscard]] bool has_time() const { return !parameters.empty() && parameters.back().name == "time"; }
  /// The position of a parameter, by its name in any letter case. Throws InputError, with the names.
  [[nodiscard]] Index find(std::string_view name) const;
  /// A column for each number that varies, and one for each name of a category. One setting a row.
  [[nodiscard]] Matrix to_inputs(const MatrixView& settings) const;
};

/// The runs of a corpus: its sequences, or else its shapes of equal parameters.
struct Runs {
  ParameterSpace space;
  Matrix settings;                         ///< One run a row.
  std::vector<std::vector<Index>> frames;  ///< The shapes of each run, in order of time.
  std::vector<std::string> remarks;        ///< On the runs and parameters that were left out.
};

/// Finds the runs among the listed shapes. A parameter that changes within most runs is left out, and so is any other
/// run in which one changes or is missing. A column of text with a few names, one for each run, is a category. Positive
/// parameters that span over a factor of five are taken to go by their logarithm, if the runs are spread more evenly in
/// that.
[[nodiscard]] Runs find_runs(const geometry::Shapes& shapes, std::span<const Index> rows);

/// Keeps only the listed runs, and narrows the sampled ranges to theirs.
void keep_runs(Runs& runs, std::span<const Index> kept);

/// Lets each positive parameter go by its logarithm, or by itself, whichever makes the runs' outputs more likely.
/// `gram` is their nn::centred_gram, and they count as `independent_outputs`, as in nn::fit_covariance.
void choose_logarithms(ParameterSpace& space, const MatrixView& settings, const MatrixView& gram,
                       double independent_outputs = 1.0);

}  // namespace shrom
