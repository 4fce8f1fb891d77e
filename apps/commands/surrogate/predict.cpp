#include <shrom/core/statistics.hpp>
#include <shrom/io/shapes_file.hpp>
#include <shrom/prediction.hpp>

#include "cli/inputs.hpp"
#include "cli/outputs.hpp"
#include "commands/commands.hpp"
#include "commands/summaries.hpp"

namespace shrom::cli {
namespace {

void run_predict(Call& call) {
  Outputs outputs;
  std::string codes_file;
  io::TableOptions format;
  const auto paths = call.parse({{"Options",
                                  {Outputs::file_option(call, "the outlines"),
                                   option("codes", codes_file, "OUT", "also write the predicted codes, as CSV")}},
                                 table_options(format),
                                 outputs.options()},
                                2, 2);
  outputs.check(call);
  const Model model = Model::load(paths[0]);
  const Settings settings = read_settings(paths[1], model, format);
  const Prediction prediction = predict(model, settings, call.execution());
  const Shapes& shapes = prediction.shapes;
  std::vector<std::string> outside;
  for (Index i = 0; i < shapes.size(); ++i) {
    if (prediction.outside[i]) outside.push_back(shapes.name(i));
  }
  if (!codes_file.empty()) write_codes(codes_file, {.z = prediction.codes, .id = shapes.id});
  outputs.deliver(call, shapes);
  call.json.set("error_bound", prediction.errors).set("outside", outside.size()).set("outside_shapes", outside);
  call.say(text("Nine times in ten, 1 - IoU is below a row's error_bound, whose median is ",
                brief(core::median(prediction.errors)), ".",
                prediction.runs > 0 ? text(" The bound rests on ", prediction.runs, " runs.") : ""));
  if (prediction.runs > 0) call.json.set("bound_runs", prediction.runs);
}

}  // namespace

const Command predict_command{
    "predict", "MODEL parameters.csv -o OUT", "give the shape that parameters will produce",
    "The table has a column for each of the corpus's parameters, and time if the corpus had it. Each outline comes\n"
    "with its position and size, an error_bound, and the flag outside. `shrom info MODEL` has the held-out scores.",
    run_predict};

}  // namespace shrom::cli
