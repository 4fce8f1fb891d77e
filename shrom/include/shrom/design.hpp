#pragma once

#include <shrom/io/columns.hpp>
#include <shrom/prediction.hpp>

namespace shrom {

/// Limits on one parameter. Equal ones fix it.
struct Bound {
  std::string name;
  double low;
  double high;
  std::string category = {};  ///< In place of the numbers, the name at which a category is fixed.

  /// The limits, with an open end stopped at the sampled range. Throws InputError if they are out of order.
  [[nodiscard]] Range within(Range sampled) const;
};

/// The options `fix` and `bound`.
[[nodiscard]] std::vector<Option> options_of(std::vector<Bound>& bounds);

struct DesignOptions {
  std::vector<Bound> bounds;  ///< The other parameters range over what the corpus sampled.
  Index count = 5;            ///< The most settings to return.
  Index starts = 96;          ///< Of the search. More find more of the distinct settings, and take longer.
  Index steps = 120;          ///< Of descent from each start.
  bool any_size = false;      ///< Match the shape alone, for a target in other units.
  Index seed = 0;             ///< Of the starts.
  /// In place of a target: Q=X, Q<=X, Q>=X, Q=max, Q=min or outcome=NAME, for the quantities of docs/sweeps.md.
  std::vector<std::string> wants = {};
  double tolerance = 0.02;  ///< The part of X by which Q=X may be missed. More raises the chance that it holds.
};

[[nodiscard]] std::vector<Option> options_of(DesignOptions& options);

/// Settings, best first. No two are alike: they differ by a tenth of its range in some parameter.
struct Design {
  Matrix parameters;        ///< One setting a row; the columns are the parameter map's names.
  std::vector<double> iou;  ///< Of the predicted shape with the target, centroids aligned.
  Prediction prediction;
};

/// Searches for settings whose predicted shape is the target, by gradient descent from many starts.
/// `pixel` is that of the target's image, if known. Throws InputError for a bound that names no parameter.
[[nodiscard]] Design design(const Model& model, ShapeView target, const DesignOptions& options = {},
                            const Execution& execution = {}, double pixel = 0.0);

struct Designs {
  io::Columns settings;  ///< A row a setting: target, rank, each parameter, iou, error_bound and outside.
  Shapes outlines;       ///< What each is predicted to give, named TARGET-RANK.
};

/// The same for each of several targets. One that no setting comes close to gets a notice.
[[nodiscard]] Designs design(const Model& model, const Shapes& targets, const DesignOptions& options = {},
                             const Execution& execution = {});

/// Distinct settings that are likeliest to meet `options.wants`, best first. A row a setting: rank, each parameter,
/// chance, and the wanted quantities as in a Sweep. Throws InputError for a want or a bound that cannot be read.
[[nodiscard]] io::Columns design(const Outcomes& outcomes, const DesignOptions& options,
                                 const Execution& execution = {});

}  // namespace shrom
