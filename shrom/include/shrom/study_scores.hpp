#pragma once

#include <shrom/evaluation.hpp>

#include <set>

namespace shrom {

/// Sequences to interpolate in.
struct Films {
  Shapes observed;  ///< May be empty.
  Shapes truth;     ///< The same frames without noise, or empty.
};

/// What the models of a study are scored on.
struct TestSet {
  Shapes shapes;
  Films films;
};

/// Throws InputError unless study_scores knows a measure of that name. docs/studies.md lists them.
void check_study_measure(const std::string& name);

/// The figures of evaluate(), and those of `wanted` that go beyond them: NaN where the shapes do not allow one.
[[nodiscard]] Figures study_scores(const Model& model, const TestSet& test, const std::set<std::string>& wanted,
                                   const EvalOptions& options, const Execution& execution = {});

}  // namespace shrom
