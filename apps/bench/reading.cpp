#include "benchmarks.hpp"
#include "cli/inputs.hpp"

namespace shrom::cli {
namespace {

void run_read(Call& call) {
  Inputs inputs;
  const auto paths = call.parse({inputs.options()}, 1, 1);
  const Index shapes = inputs.read(call, paths).size();  // Brings the files into the system's cache.
  double seconds = HUGE_VAL;
  for (int round = 0; round < 3; ++round) {
    seconds = std::min(seconds, seconds_of([&] { static_cast<void>(inputs.read(call, paths)); }));
  }
  call.json.set("shapes", shapes).set("seconds", seconds).set("seconds_a_shape", seconds / shapes);
  if (is_regular_file(paths[0])) call.json.set("megabytes_a_second", 1e-6 * file_size(paths[0]) / seconds);
  conclude(call);
}

}  // namespace

const Command read_command{"read", "INPUT", "time the reading of a file or folder",
                           "The best of three rounds. For camera frames, apps/bench/peers/frames.py is the peer.",
                           run_read};

}  // namespace shrom::cli
