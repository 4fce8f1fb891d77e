#include <shrom/io/file.hpp>
#include <shrom/io/svg.hpp>

#include "cli/inputs.hpp"
#include "commands/commands.hpp"
#include "commands/summaries.hpp"
#include "report/latent_figures.hpp"
#include "report/shape_figures.hpp"

namespace shrom::cli {
namespace {

/// The arguments of one call, and a way to draw each kind of figure from them.
struct FigureCall {
  Call& call;
  Inputs inputs;
  std::span<const std::filesystem::path> paths;

  std::vector<Index> axes{1, 2};
  std::string colour;
  Index clusters = 0;
  bool lattice = true;
  std::vector<Index> grid{18, 12};
  Index count = 0;
  std::string names;
  std::string observed;
  bool centre = false;
  report::StripOptions strip;

  std::vector<Option> options() {
    const auto time = [](const char* name, std::optional<double>& value, const char* help) {
      return Option{name, "T", help, nullptr, [&value](std::string_view word) { value = parse_number(word); }};
    };
    return {option("axes", axes, {1, 256}, "map, lattice: the two coordinates to show"),
            option("colour", colour, "NAME", "map: label, cluster, bodies, time or a parameter"),
            option("clusters", clusters, {0, report::Colouring::most_categories},
                   "map: K of k-means; 0: chosen from the data"),
            option("lattice", lattice, "map: draw decoded outlines over the dots"),
            grid_option(grid, 100, "lattice: its nodes"),
            option("count", count, {0, 500}, "sweeps, strip, overlay: steps, times or pairs; 0: 9, 8 and 24"),
            option("names", names, "A,B,...", "strip, overlay: in place of the files' names"),
            option("observed", observed, "INPUT", "strip: mark the times of these frames"),
            option("truth", strip.truth, "strip: the first film is the truth, and lies behind the others"),
            time("from", strip.from, "strip: the first time"),
            time("to", strip.to, "strip: the last time"),
            option("centre", centre, "overlay: bring each pair's centroids together")};
  }

  [[nodiscard]] report::Axes axes_of(const Model& model) const {
    require_usage(axes.size() == 2 && axes[0] != axes[1], "--axes takes two different coordinates, as in 1,3");
    require(!call.given("axes") || std::ranges::max(axes) <= model.dimension(), "the model has no coordinate ",
            std::ranges::max(axes), "; its dimension is ", model.dimension());
    return {axes[0] - 1, axes[1] - 1};
  }

  /// As in the shapes that are given, or else in the model's corpus.
  bool y_down(const Model& model) {
    return paths.size() > 1 ? inputs.read(call, paths.subspan(1)).y_points_down() : model.y_points_down();
  }

  [[nodiscard]] std::string name_of(std::size_t file) const {
    const std::vector<std::string_view> given = split(names, ',');
    require_usage(given.empty() || given.size() == paths.size(), "--names needs one name for each of the ",
                  paths.size(), " files");
    return given.empty() ? io::stem_of(paths[file]) : std::string(io::trim(given[file]));
  }

  std::string draw_map() {
    require_usage(paths.size() >= 2, "a map needs MODEL INPUT...");
    const Model model = Model::load(paths[0]);
    const report::Axes shown = axes_of(model);
    const Shapes shapes = inputs.read(call, paths.subspan(1));
    const report::Atlas atlas(model, shapes, clusters, call.execution());
    std::vector<std::string> known;
    for (const report::Colouring& colouring : atlas.colourings) {
      if (colour.empty() || colouring.name == colour) return map_figure(atlas, colouring, shown, lattice);
      known.push_back(colouring.name);
    }
    refuse("cannot colour by ", io::excerpt(colour), ": these shapes differ in ", joined(known, ", "));
  }

  std::string draw_lattice() {
    const Model model = Model::load(paths[0]);
    return report::lattice_figure(model, axes_of(model), grid[0], grid[1], y_down(model));
  }

  std::string draw_sweeps() {
    const Model model = Model::load(paths[0]);
    return report::sweeps_figure(model, count > 0 ? count : 9, y_down(model));
  }

  std::string draw_strip() {
    const Shapes seen = inputs.read_if_named(call, observed);
    std::vector<report::Film> films;
    for (std::size_t f = 0; f < paths.size(); ++f) {
      films.push_back(film_to_draw(call, name_of(f), inputs.read(call, paths.subspan(f, 1)), seen));
    }
    if (count > 0) strip.frames = count;
    return strip_figure(films, strip);
  }

  std::string draw_overlay() {
    require_usage(paths.size() == 2, "an overlay needs TRUE PREDICTED");
    const Shapes real = inputs.read(call, paths.first(1));
    Shapes other = inputs.read(call, paths.last(1));
    require(real.size() == other.size(), paths[0].string(), " has ", real.size(), " shapes and ", paths[1].string(),
            " has ", other.size(), "; an overlay needs as many of each");
    // The same names in another order pair by name.
    std::map<std::string_view, Index> position;
    for (Index i = 0; i < std::ssize(other.id); ++i) position[other.id[i]] = i;
    std::vector<Index> order;
    for (const std::string& id : real.id) {
      if (const auto found = position.extract(id)) order.push_back(found.mapped());
    }
    if (std::ssize(order) == real.size()) other = other.select(order);
    if (centre) other = report::centred_on(std::move(other), real);
    return report::overlay_figure(real, other, {name_of(0), name_of(1)}, count > 0 ? count : 24);
  }
};

void run_figure(Call& call) {
  FigureCall figure{call};
  OptionGroup group{"Options, each for the kinds that it names", figure.options()};
  group.options.insert(group.options.begin(), call.output_option("the figure, as NAME.svg"));
  const auto paths = call.parse({group, figure.inputs.options()}, 2);
  const std::string kind = io::lower_case(paths[0].string());
  const std::map<std::string, std::string (FigureCall::*)()> kinds{{"map", &FigureCall::draw_map},
                                                                   {"lattice", &FigureCall::draw_lattice},
                                                                   {"sweeps", &FigureCall::draw_sweeps},
                                                                   {"strip", &FigureCall::draw_strip},
                                                                   {"overlay", &FigureCall::draw_overlay}};
  require_usage(kinds.contains(kind), "the kind is map, lattice, sweeps, strip or overlay, not ", io::excerpt(kind));
  for (const Option& entry : figure.options()) {
    const bool belongs = split(entry.help, ':')[0].find(kind) != std::string_view::npos;
    require_usage(belongs || !call.given(entry.name), "--", entry.name, " does not go with ", kind);
  }
  check_figure_output(call.output());
  figure.paths = std::span(paths).subspan(1);
  io::write_file(call.output(), (figure.*kinds.at(kind))());
  call.json.set("kind", kind).set("output", call.output().string());
  call.say(text("Wrote the ", kind, " to ", call.output().string(), "."));
}

}  // namespace

const Command figure_command{
    "figure", "KIND FILE... -o figure.svg", "draw a figure for a paper or a slide",
    "  map MODEL INPUT...        the corpus in the latent, with the decoded lattice over it\n"
    "  lattice MODEL [INPUT...]  decoded outlines over two coordinates; INPUT only tells which way y points\n"
    "  sweeps MODEL [INPUT...]   decoded outlines along each coordinate\n"
    "  strip FILM...             films side by side, at the same times\n"
    "  overlay TRUE PREDICTED    each shape of one file over the same shape of the other",
    run_figure};

}  // namespace shrom::cli
