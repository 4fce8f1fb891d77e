#include "benchmarks.hpp"

int main(int argc, char** argv) {
  using namespace shrom::cli;
  const std::vector<Command> commands{train_step_command, neighbours_command, encoder_command,   outline_command,
                                      interfaces_command, read_command,       measures_command,  elastic_command,
                                      break_up_command,   in_between_command, waveforms_command, outcomes_command,
                                      suggested_command,  wants_command,      bounds_command,    labels_command};
  return run_program("shrom-bench", "Measures SHROM's speed and accuracy. Each benchmark prints one line of JSON.",
                     commands, argc, argv);
}
