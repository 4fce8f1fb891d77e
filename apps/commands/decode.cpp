#include <shrom/io/shapes_file.hpp>
#include <shrom/io/svg.hpp>
#include <shrom/model.hpp>

#include "cli/inputs.hpp"
#include "cli/outputs.hpp"
#include "commands/commands.hpp"
#include "commands/summaries.hpp"

namespace shrom::cli {
namespace {

void run_decode(Call& call) {
  Outputs outputs;
  std::vector<Index> grid;
  io::TableOptions format;
  const auto paths = call.parse({{"Options",
                                  {Outputs::file_option(call, "the outlines"),
                                   grid_option(grid, 1000, "decode a lattice over the latent in place of codes")}},
                                 table_options(format),
                                 outputs.options()},
                                1, 2);
  require_usage((paths.size() == 2) == grid.empty(), "give either a file of codes or --grid");
  outputs.check(call);
  const Model model = Model::load(paths[0]);
  const Codes codes = grid.empty() ? read_codes(paths[1], model, format) : model.grid(grid[0], grid[1]);
  Shapes shapes = model.decode(codes, call.execution());
  call.json.set("outside", call.noticed("far-codes"));
  if (grid.empty()) return outputs.deliver(call, shapes);

  shapes.parameters = codes.z.cast<double>();
  for (Index j = 1; j <= model.dimension(); ++j) shapes.parameter_names.push_back(text("z", j));
  if (io::extension_of(call.output()) != ".svg") return outputs.deliver(call, shapes);
  for (const auto z : codes.z.rowwise()) shapes.id.push_back(brief(z[0]) + (z.size() > 1 ? ", " + brief(z[1]) : ""));
  io::write_sheet(call.output(), shapes, grid[0]);
  call.json.set("shapes", shapes.size()).set("output", call.output().string());
  call.say(text("Wrote a lattice of ", shapes.size(), " shapes to ", call.output().string(), "."));
}

}  // namespace

const Command decode_command{
    "decode", "MODEL (codes.csv | --grid 18x12) -o OUT", "turn points of the latent into outlines",
    "With the pose columns that `encode` writes, outlines come back where and as large as they were. With z1..zd\n"
    "alone, they have the corpus's typical size and lie at the origin.",
    run_decode};

}  // namespace shrom::cli
