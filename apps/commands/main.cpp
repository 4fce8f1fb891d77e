#include "commands/commands.hpp"

int main(int argc, char** argv) {
  using namespace shrom::cli;
  const std::vector<Command> commands{
      demo_command,         //
      simulate_command,     //
      import_command,       //
      measure_command,      //
      fit_command,          //
      encode_command,       //
      decode_command,       //
      interpolate_command,  //
      predict_command,      //
      forecast_command,     //
      sweep_command,        //
      design_command,       //
      cluster_command,      //
      distance_command,     //
      compare_command,      //
      eval_command,         //
      report_command,       //
      figure_command,       //
      study_command,        //
      info_command,         //
  };
  return run_program("shrom", "SHROM turns closed outlines into a small latent space in which position means shape.",
                     commands, argc, argv);
}
