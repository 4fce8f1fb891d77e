#pragma once

#include "cli/command.hpp"

namespace shrom::cli {

// Each is defined in the file of its name.
extern const Command demo_command;
extern const Command simulate_command;
extern const Command import_command;
extern const Command measure_command;
extern const Command fit_command;
extern const Command encode_command;
extern const Command decode_command;
extern const Command interpolate_command;
extern const Command predict_command;
extern const Command forecast_command;
extern const Command sweep_command;
extern const Command design_command;
extern const Command cluster_command;
extern const Command distance_command;
extern const Command compare_command;
extern const Command eval_command;
extern const Command report_command;
extern const Command figure_command;
extern const Command study_command;
extern const Command info_command;

}  // namespace shrom::cli
