#pragma once

#include <shrom/io/columns.hpp>

#include "cli/command.hpp"

namespace shrom::cli {

/// Prints the first rows for people, and gives all of them to --json under `key`.
void report_table(Call& call, const std::string& key, const io::Columns& results);

}  // namespace shrom::cli
