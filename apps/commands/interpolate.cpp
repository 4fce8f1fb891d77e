#include <shrom/io/svg.hpp>
#include <shrom/io/table.hpp>
#include <shrom/protocols.hpp>

#include "cli/inputs.hpp"
#include "cli/outputs.hpp"
#include "commands/commands.hpp"
#include "commands/summaries.hpp"

namespace shrom::cli {
namespace {

void check_schemes(Call& call, const Model* model, const Shapes& observed, const Shapes& truth,
                   const ProtocolOptions& protocol, InterpolationOptions options) {
  const std::vector<std::string_view> names = split(scheme_names, '|');
  const Scheme asked = options.scheme;
  std::vector<std::vector<std::string>> table{
      {"scheme", "regime", "frames", "geodesic", "Hausdorff", "Chamfer", "IoU"}};
  Json schemes;
  for (std::size_t s = 0; s < names.size(); ++s) {
    options.scheme = static_cast<Scheme>(s);
    if (call.given("scheme") && options.scheme != asked) continue;
    // Without a model, the default scheme is the plain one.
    if (!call.given("scheme") && model == nullptr && (needs_model(options.scheme) || options.scheme == Scheme::corpus))
      continue;
    const auto errors = run_protocol(model, observed, truth, protocol, options, call.execution());
    Json regimes;
    for (std::size_t r = 0; r < errors.size(); ++r) {
      const PathErrors& e = errors[r];
      regimes.set(regime_names[r], Json()
                                       .set("frames", e.frames)
                                       .set("geodesic", e.geodesic)
                                       .set("hausdorff", e.hausdorff)
                                       .set("chamfer", e.chamfer)
                                       .set("iou", e.iou));
      if (e.frames == 0) continue;
      table.push_back({std::string(r == 0 ? names[s] : ""), regime_names[r], text(e.frames), brief(e.geodesic),
                       brief(e.hausdorff), brief(e.chamfer), brief(e.iou)});
    }
    schemes.set(names[s], regimes);
  }
  call.json.set("schemes", schemes);
  call.say("Mean errors at the withheld frames; geodesic in radians, Hausdorff and Chamfer in the shapes' units.");
  call.say(tabulate(table));
}

void run_interpolate(Call& call) {
  Outputs outputs;
  Inputs inputs;
  InterpolationOptions options;
  ProtocolOptions protocol;
  Index factor = 0;
  std::string times_file;
  std::string truth_file;
  std::string animation_file;
  std::string strip_file;
  Option upsample_option = option("upsample", factor, {1, 1e8}, "cut each interval between two frames into N");
  Option check = choice("check", protocol.protocol, "held-out|leave-one-out|adjacent",
                        "withhold frames, and score every scheme on them");
  upsample_option.get = check.get = nullptr;
  const auto paths = call.parse(
      {{"The frames to make",
        {Outputs::file_option(call, "the outlines", true), upsample_option,
         option("times", times_file, "FILE",
                "a table with a column time, and sequence if the times differ between them")}},
       {"The path", options_of(options)},
       {"Pictures of the first sequence",
        {option("animation", animation_file, "OUT", "also write it as an animated SVG"),
         option("strip", strip_file, "OUT", "also write it as a film strip, in SVG")}},
       {"How far to trust it",
        {check, option("every", protocol.every, {2}, "frames from anchor to anchor, for held-out"),
         option("boundary-anchors", protocol.boundary_anchors,
                "also anchor both sides of each topology change, as the paper does"),
         option("truth", truth_file, "FILE", "score against these frames, a noise-free twin of the sequence")}},
       inputs.options(),
       outputs.options()},
      1);
  const bool checking = call.given("check");
  require_usage((factor > 0) + !times_file.empty() + checking == 1, "give one of --upsample, --times and --check");
  require_usage(checking == call.output().empty(), checking ? "--check writes no file" : "name the output with -o");
  if (!checking) outputs.check(call);
  for (const std::string& file : {animation_file, strip_file}) {
    require_usage(file.empty() || !checking, "--check writes no file");
    if (!file.empty()) check_figure_output(file);
  }
  const std::optional<Model> loaded = Model::is_file(paths[0]) ? std::optional(Model::load(paths[0])) : std::nullopt;
  const Model* const model = loaded ? &*loaded : nullptr;
  require_usage(!loaded || paths.size() > 1, "name a film after the model");
  const Shapes observed = inputs.read(call, std::span(paths).subspan(loaded ? 1 : 0));

  if (checking) {
    const std::array<std::filesystem::path, 1> truth{truth_file};
    return check_schemes(call, model, observed, truth_file.empty() ? observed : inputs.read(call, truth), protocol,
                         options);
  }
  const Moments moments =
      factor > 0 ? upsample(observed, factor) : read_moments(times_file, observed, inputs.table_format());
  const Shapes frames = interpolate(model, observed, moments, options, call.execution());
  outputs.deliver(call, frames);
  if (animation_file.empty() && strip_file.empty()) return;
  const report::Film film = film_to_draw(call, io::stem_of(call.output()), frames, observed);
  if (!animation_file.empty()) io::write_file(animation_file, animation_figure(film));
  if (!strip_file.empty()) io::write_file(strip_file, report::strip_figure({&film, 1}));
}

}  // namespace

const Command interpolate_command{
    "interpolate", "[MODEL] FILM... (-o OUT (--upsample N | --times times.csv) | --check held-out)",
    "supply the states between observed frames",
    "Takes frames at any times, in one sequence or several, and returns outlines at the times asked for, in the\n"
    "frames' own coordinates. The default scheme tracks the bodies, gives each group of them a path through the\n"
    "observed frames, and crosses pinch-off and coalescence. A model adds what it has learned from other films.",
    run_interpolate};

}  // namespace shrom::cli
