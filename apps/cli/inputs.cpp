#include "inputs.hpp"

namespace shrom::cli {

OptionGroup Inputs::options() { return {"Reading", {}}; }

geometry::Shapes Inputs::read(Call& call, std::span<const std::filesystem::path> paths) {
  options_.execution = call.execution();
  options_.notice = [&](const std::string& line) { call.notice(line); };
  return io::read_shapes(paths, options_);
}

}  // namespace shrom::cli
