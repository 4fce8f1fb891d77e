#include <shrom/codes.hpp>
#include <shrom/core/statistics.hpp>
#include <shrom/geometry/shape_space.hpp>
#include <shrom/io/npy.hpp>
#include <shrom/model.hpp>

#include "cli/inputs.hpp"
#include "commands/commands.hpp"

namespace shrom::cli {
namespace {

/// One row a shape; NaN for an empty frame.
MatrixF features_of(const Model& model, const Shapes& shapes, std::span<const Index> filled, bool spectrum,
                    const Execution& execution) {
  MatrixF features = model.representation.to_features(shapes, filled, execution).values;
  if (spectrum)
    features = geometry::srvf_spectrum(features.leftCols(model.representation.curve_width()), execution.threads);
  if (features.rows() == shapes.size()) return features;
  MatrixF all = MatrixF::Constant(shapes.size(), features.cols(), std::numeric_limits<float>::quiet_NaN());
  for (Index k = 0; k < features.rows(); ++k) all.row(filled[k]) = features.row(k);
  return all;
}

void run_encode(Call& call) {
  Inputs inputs;
  std::string features_file;
  bool spectrum = false;
  EncodeOptions options;
  const auto paths = call.parse(
      {{"Options",
        {call.output_option("the codes, as CSV"),
         option("features", features_file, "OUT", "also write each shape's features, one a row, as .npy"),
         option("spectrum", spectrum, "make those the magnitudes of the SRVF's Fourier transform, for retrieval"),
         options_of(options)[0]}},
       inputs.options()},
      2);
  io::check_writable(call.output());
  if (!features_file.empty()) io::check_writable(features_file);
  const Model model = Model::load(paths[0]);
  require_usage(!spectrum || !features_file.empty(), "--spectrum goes with --features");
  require(!spectrum || model.representation.options.kind == FeatureKind::srvf, "--spectrum needs a model of SRVFs");
  const Shapes shapes = inputs.read(call, std::span(paths).subspan(1));
  const Codes codes = model.encode(shapes, call.execution(), options);

  std::vector<Index> filled;
  std::vector<double> distances;
  for (Index i = 0; i < shapes.size(); ++i) {
    if (codes.is_empty(i)) continue;
    filled.push_back(i);
    distances.push_back(codes.distances[i]);
  }
  require(!filled.empty(), shapes.source, ": no shape has a body");
  if (!features_file.empty())
    io::write_npy(features_file, MatrixViewF(features_of(model, shapes, filled, spectrum, call.execution())));
  write_codes(call.output(), codes, shapes, call.execution().threads);

  const Index empty = shapes.size() - std::ssize(filled);
  const double distance = core::median(distances);
  call.json.set("shapes", shapes.size()).set("empty", empty).set("dim", model.dimension());
  call.json.set("distance_median", distance).set("output", call.output().string());
  call.json.set("with_bodies_left_out", call.noticed("bodies-left-out"));
  call.json.set("with_holes_left_out", call.noticed("holes-left-out"));
  call.say(text("Wrote ", shapes.size(), " codes to ", call.output().string(),
                empty > 0 ? text(", ", empty, " of them empty") : "",
                ". Median distance from the corpus: ", brief(distance), " rad."));
}

}  // namespace

const Command encode_command{
    "encode", "MODEL INPUT... -o codes.csv [--features F.npy]", "give each shape its place in the latent",
    "Writes one row for each shape, in order: shape, z1..zd, the pose (x, y, size, angle), the distance in\n"
    "radians to the nearest of the corpus shapes that the model keeps, and how many bodies and holes the code leaves\n"
    "out. Its label, sequence, time and parameters follow. Nothing is screened out.",
    run_encode};

}  // namespace shrom::cli
