#pragma once

#include <shrom/measures.hpp>

#include "cli/command.hpp"

namespace shrom::cli {

/// Prints the figures of shrom/outcomes.hpp as a table, if there are any.
void print_outcome_scores(Call& call, const Figures& figures);

}  // namespace shrom::cli
