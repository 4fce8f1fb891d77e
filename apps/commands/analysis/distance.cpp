#include <shrom/comparison.hpp>
#include <shrom/io/npy.hpp>
#include <shrom/io/table.hpp>

#include "cli/inputs.hpp"
#include "commands/commands.hpp"
#include "commands/summaries.hpp"

namespace shrom::cli {
namespace {

using geometry::Align;

void write_distances(const std::filesystem::path& path, const MatrixF& distances, const Shapes& from,
                     const Shapes& to) {
  if (io::extension_of(path) == ".npy") return io::write_npy(path, MatrixViewF(distances));
  io::CsvWriter csv(path);
  csv.cell("shape");
  for (Index j = 0; j < to.size(); ++j) csv.cell(to.name(j));
  csv.end_row();
  for (Index i = 0; i < from.size(); ++i) {
    csv.cell(from.name(i));
    for (const float distance : row_span(distances, i)) csv.cell(std::round(distance * 1e8) / 1e8);
    csv.end_row();
  }
  csv.commit();
}

/// The mean distance, how much alignment took off it, and how often the nearest shape has the same label.
void report_distances(Call& call, const MatrixF& distances, const Curves& from, const Curves& to, const Shapes& rows,
                      const Shapes& columns, Align mode) {
  const bool square = &from == &to;
  const Index pairs = distances.size() - (square ? distances.rows() : 0);
  if (pairs == 0) return;
  double sum = 0.0;
  double saved = 0.0;
  Index right = 0;
  const bool labelled = !rows.label.empty() && !columns.label.empty();
  for (Index i = 0; i < distances.rows(); ++i) {
    Index nearest = -1;
    const RowF unaligned =
        mode == Align::none
            ? RowF()
            : RowF(geometry::shape_distances(from.features.values.row(i), to.features.values, Align::none, {1}));
    for (Index j = 0; j < distances.cols(); ++j) {
      if (square && i == j) continue;
      sum += distances(i, j);
      if (nearest < 0 || distances(i, j) < distances(i, nearest)) nearest = j;
      if (mode == Align::none) continue;
      if (unaligned[j] > 0) saved += 1 - distances(i, j) / unaligned[j];
    }
    right += labelled && rows.label[i] == columns.label[nearest] ? 1 : 0;
  }
  call.json.set("distance_mean", sum / pairs).set("shortening", saved / pairs);
  call.say(text("Mean distance ", brief(sum / pairs), " rad",
                mode == Align::none
                    ? ", without alignment."
                    : text("; alignment takes ", brief(100 * saved / pairs), "% off a distance on average.")));
  if (!labelled) return;
  const double accuracy = static_cast<double>(right) / static_cast<double>(distances.rows());
  call.json.set("nearest_label_accuracy", accuracy);
  call.say(text("The nearest other shape has the same label for ", brief(100 * accuracy), "%."));
}

void run_distance(Call& call) {
  Inputs inputs;
  DistanceOptions options;
  std::string others;
  std::string mean_file;
  std::string path_file;
  Index path_shapes = 9;
  const auto paths = call.parse(
      {{"Options",
        {call.output_option("the matrix of distances: .npy or .csv", true),
         option("to", others, "INPUT", "the shapes of the columns, if not the same as the rows"),
         option("mean", mean_file, "OUT", "write the Karcher mean; without --align, shapes are turned if they need it"),
         option("path", path_file, "OUT", "write the geodesic from the first shape to the last"),
         option("path-shapes", path_shapes, {2, 100'000}, "the outlines along it, both ends included")}},
       {"The curves", options_of(options)},
       inputs.options()},
      1);
  const std::filesystem::path output = call.output();
  require_usage(!output.empty() || !mean_file.empty() || !path_file.empty(),
                "name an output with -o, --mean or --path");
  require_usage(output.empty() || io::extension_of(output) == ".npy" || io::extension_of(output) == ".csv",
                "the distances go to a .npy or .csv file");
  require_usage(options.curves.points % 2 == 0, "--points must be even");
  const Align mode = options.align;
  if (!output.empty()) io::check_writable(output);
  for (const std::string& file : {mean_file, path_file}) {
    if (!file.empty()) io::check_shapes_output(file);
  }
  const Shapes shapes = inputs.read(call, paths);
  const Shapes other_shapes = inputs.read_if_named(call, others);
  const Shapes& columns = others.empty() ? shapes : other_shapes;
  if (!output.empty()) check_distance_count(shapes.size(), columns.size());
  const Curves curves(shapes, options.curves, call.execution());
  call.json.set("shapes", shapes.size());

  if (!output.empty()) {
    std::optional<Curves> other_curves;
    if (!others.empty()) other_curves.emplace(columns, options.curves, call.execution());
    const MatrixF distances = other_curves ? curves.distances_to(*other_curves, mode, call.execution())
                                           : curves.distances(mode, call.execution());
    write_distances(output, distances, shapes, columns);
    report_distances(call, distances, curves, other_curves ? *other_curves : curves, shapes, columns, mode);
    call.json.set("output", output.string());
    call.say(text("Wrote ", distances.rows(), " x ", distances.cols(), " distances to ", output.string(), "."));
  }
  const auto write = [&](const std::string& file, const char* what, const Shapes& outlines) {
    io::write_shapes(file, outlines);
    call.json.set(what, file);
    call.say(text("Wrote the ", what, " to ", file, "."));
  };
  if (!mean_file.empty()) {
    const Align for_mean = call.given("align") ? mode : curves.needed_alignment();
    call.json.set("mean_align", name_of(for_mean));
    call.say(text("The mean is of ", shapes.size(), " shapes, ", alignment_in_words(for_mean), "."));
    write(mean_file, "mean", curves.mean(for_mean, call.execution()));
  }
  if (!path_file.empty()) write(path_file, "path", curves.path(0, shapes.size() - 1, path_shapes, mode));
}

}  // namespace

const Command distance_command{
    "distance", "INPUT... -o D.npy [--align none|rigid|elastic]", "measure how far apart shapes are, with no model",
    "Writes the angle between the SRVFs of every two shapes, in radians, in input order. Position and size never\n"
    "count. Several bodies are joined into one curve first.",
    run_distance};

}  // namespace shrom::cli
