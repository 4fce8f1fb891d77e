#include <shrom/codes.hpp>
#include <shrom/io/shapes_file.hpp>
#include <shrom/io/svg.hpp>
#include <shrom/model.hpp>

#include "cli/inputs.hpp"
#include "cli/outputs.hpp"
#include "commands/commands.hpp"
#include "commands/summaries.hpp"

#include <algorithm>
#include <array>

namespace shrom::cli {
namespace {

void run_decode(Call& call) {
  Outputs outputs;
  std::vector<Index> grid;
  Index sample = 0;
  Index seed = 0;
  io::TableOptions format;
  const auto paths =
      call.parse({{"Options",
                   {Outputs::file_option(call, "the outlines"),
                    grid_option(grid, 1000, "decode a lattice over the latent in place of codes"),
                    option("sample", sample, {1, 1'000'000}, "decode so many new codes, drawn where the corpus's lie"),
                    option("seed", seed, {0}, "of that sample")}},
                  table_options(format),
                  outputs.options()},
                 1, 2);
  const bool reads_codes = paths.size() == 2;
  require_usage(std::ranges::count(std::array{reads_codes, !grid.empty(), sample > 0}, true) == 1,
                "give either a file of codes or --grid or --sample");
  require_usage(sample > 0 || !call.given("seed"), "--seed goes with --sample");
  outputs.check(call);
  const Model model = Model::load(paths[0]);
  const Codes codes = reads_codes  ? read_codes(paths[1], model, format)
                      : sample > 0 ? sample_codes(model, sample, seed, call.execution())
                                   : model.grid(grid[0], grid[1]);
  Shapes shapes = model.decode(codes, call.execution());
  call.json.set("outside", call.noticed("far-codes"));
  if (reads_codes) return outputs.deliver(call, shapes);

  shapes.parameters = codes.z.cast<double>();
  for (Index j = 1; j <= model.dimension(); ++j) shapes.parameter_names.push_back(text("z", j));
  if (grid.empty() || io::extension_of(call.output()) != ".svg") return outputs.deliver(call, shapes);
  for (const auto z : codes.z.rowwise()) shapes.id.push_back(brief(z[0]) + (z.size() > 1 ? ", " + brief(z[1]) : ""));
  io::write_sheet(call.output(), shapes, grid[0]);
  call.json.set("shapes", shapes.size()).set("output", call.output().string());
  call.say(text("Wrote a lattice of ", shapes.size(), " shapes to ", call.output().string(), "."));
}

}  // namespace

const Command decode_command{
    "decode", "MODEL (codes.csv | --grid 18x12 | --sample N) -o OUT", "turn points of the latent into outlines",
    "With the pose columns that `encode` writes, outlines come back where and as large as they were. With z1..zd\n"
    "alone, they have the corpus's typical size and lie at the origin. So do those of --grid and --sample.",
    run_decode};

}  // namespace shrom::cli
