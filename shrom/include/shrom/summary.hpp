#pragma once

#include <shrom/core/matrix.hpp>

#include <map>
#include <string>
#include <vector>

namespace shrom {

/// What a fit found out.
struct Summary {
  std::map<std::string, double> figures;  ///< By the names that `shrom info --json` prints.
  Matrix history;  ///< A row an epoch: the step, each term of the loss, and the validation loss or NaN.
  std::vector<std::string> remarks;  ///< Whatever was bounded, clamped or left out.
};

}  // namespace shrom
