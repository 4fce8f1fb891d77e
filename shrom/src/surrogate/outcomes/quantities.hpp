#pragma once

// The quantities of a campaign by name, and their predictors.
//
// Many exist only in some runs: a break-up time in those that break, a satellite's volume in those that have one. Such
// a quantity has a gate, a yes/no outcome with a chance of its own, and its number is kriged from the runs that pass
// it.

#include <shrom/io/columns.hpp>
#include <shrom/outcomes.hpp>

#include "surrogate/outcomes/predictors.hpp"

#pragma GCC visibility push(hidden)
namespace shrom {

struct Quantity {
  enum class Kind { number, count, answer };

  std::string name;
  Row values;  ///< In each run.
  Kind kind = Kind::number;
  std::string gate;     ///< The outcome that it needs. Its own name if that is only that it is there; empty for none.
  double absent = NAN;  ///< Its value where the gate says no.

  /// From its least value in the runs to its greatest.
  [[nodiscard]] double range() const {
    return values.maxCoeff<Eigen::PropagateNumbers>() - values.minCoeff<Eigen::PropagateNumbers>();
  }
};

/// All that some run has, with the main drop's at the given time: first the answers, then the other quantities of a
/// run.
[[nodiscard]] std::vector<Quantity> quantities_of(const Outcomes& outcomes, double time);
/// By its name in any letter case. Throws InputError, with the names.
[[nodiscard]] const Quantity& find_quantity(std::span<const Quantity> quantities, std::string_view name);

/// The outcomes that make a run of the second, third and fourth of outcome_names.
inline constexpr std::array regime_outcomes{"breaks", "has_satellites", "rebounds"};

/// What is believed of one quantity at one setting.
struct QuantityBelief {
  double gate_chance;
  NumberBelief number;  ///< If the gate says yes.
};

/// A value, and a band that is to hold nine runs in ten.
struct BandedValue {
  double value;
  double low;
  double high;
};

class QuantityPredictor {
 public:
  /// Fits each quantity's number, and each gate once.
  QuantityPredictor(const Outcomes& outcomes, std::vector<Quantity> quantities, int threads);

  [[nodiscard]] const std::vector<Quantity>& quantities() const { return quantities_; }
  /// For each quantity.
  [[nodiscard]] std::vector<QuantityBelief> operator()(const Row& setting) const;
  /// Of the function behind one quantity: for an answer, that whose sign it is. Nothing if the runs give none.
  [[nodiscard]] std::optional<JointBelief> jointly(Index quantity, const MatrixView& settings) const;
  /// The columns of all quantities, with a row for each setting.
  [[nodiscard]] io::Columns table(const MatrixView& settings, const Execution& execution) const;

 private:
  ParameterSpace space_;
  std::vector<Quantity> quantities_;
  std::vector<std::optional<NumberPredictor>> numbers_;
  std::vector<std::optional<OutcomeClassifier>> gates_;  // At the first quantity that has each.
  std::vector<Index> gate_holder_;                       // That quantity, for each.
};

/// The number where its gate says yes.
[[nodiscard]] BandedValue band_if_present(const Quantity& quantity, const NumberBelief& number);
/// The quantity: absent where that is more likely than not.
[[nodiscard]] BandedValue band_of(const Quantity& quantity, const QuantityBelief& belief);

/// The name of a quantity's column, beside those of the parameters.
[[nodiscard]] std::string column_name_of(const Quantity& quantity, const ParameterSpace& space);

}  // namespace shrom
#pragma GCC visibility pop
