#include "page_data.hpp"

#include <shrom/geometry/assembly.hpp>
#include <shrom/geometry/crossings.hpp>
#include <shrom/geometry/separation.hpp>
#include <shrom/geometry/splitting.hpp>
#include <shrom/geometry/symmetry.hpp>
#include <shrom/interpolation.hpp>
#include <shrom/io/svg.hpp>

#include "packing.hpp"
#include "shape_figures.hpp"

namespace shrom::report {
namespace {

using cli::Json;

// Base64 adds a third to each.
constexpr Index dot_bytes = 2'500'000;
constexpr Index outline_bytes = 1'900'000;
constexpr Index film_bytes = 600'000;

constexpr Index most_films = 12;
constexpr Index film_frames = 240;

template <class M>
Json packed_matrix(const M& matrix) {
  const MatrixOf<typename M::Scalar>& dense = matrix;
  return packed<typename M::Scalar>({dense.data(), static_cast<std::size_t>(dense.size())});
}

Json network_data(const nn::Mlp<float>& network) {
  std::vector<Json> layers;
  for (const nn::Layer<float>& layer : network.layers) {
    const auto leak = layer.leak.value();
    layers.emplace_back().set("weights", packed_matrix(layer.weights.value().matrix()));
    layers.back().set("bias", packed_matrix(layer.bias.value().matrix())).set("leak", leak.rows > 0 ? *leak.data : 0);
  }
  Json data;
  data.set("layers", layers).set("silu", network.activation == nn::Activation::silu);
  if (network.shortcut.value().rows > 0) data.set("shortcut", packed_matrix(network.shortcut.value().matrix()));
  return data;
}

/// A network whose output stands for features.
Json decoder_data(const nn::Mlp<float>& network, const Chart<float>& chart) {
  Json data = network_data(network);
  if (chart.output_scale.size() > 0) {
    data.set("scale", packed_matrix(chart.output_scale)).set("mean", packed_matrix(chart.output_mean));
  }
  return data.set("writesSteps", chart.kind == ChartKind::outline);
}

/// The constants of splitting.js.
Json splitting_data() {
  using geometry::Splitter;
  Json data;
  data.set("mostlyGap", Splitter::mostly_gap).set("leastSharpGap", Splitter::least_sharp_gap);
  data.set("fadedGap", Splitter::faded_gap).set("pairingBonus", Splitter::pairing_bonus);
  data.set("purityPower", Splitter::purity_power).set("longLeg", Splitter::long_leg);
  data.set("nearlyAllGap", Splitter::nearly_all_gap).set("shortestEdge", Splitter::shortest_edge);
  data.set("leastPoints", Splitter::least_points);
  return data.set("gapKnee", geometry::gap_knee).set("longestConnector", geometry::longest_connector);
}

/// The constants of separation.js.
Json separation_data() {
  using geometry::Separator;
  Json data;
  data.set("firstAmount", Separator::first_amount).set("halvings", Separator::halvings);
  return data.set("mostShrinking", Separator::most_shrinking).set("mostPush", Separator::most_push);
}

std::vector<Json> lines_data(std::span<const geometry::Line> lines) {
  const auto pair = [](const geometry::Point& point) { return std::vector{point.x(), point.y()}; };
  std::vector<Json> data;
  for (const geometry::Line& line : lines)
    data.emplace_back().set("origin", pair(line.origin)).set("direction", pair(line.direction));
  return data;
}

Json constraints_data(const geometry::Domain& constraints) {
  using geometry::Symmetriser;
  Json data;
  data.set("axes", constraints.axis ? lines_data({&*constraints.axis, 1}) : std::vector<Json>());
  data.set("mirrors", lines_data(constraints.mirrors)).set("walls", lines_data(constraints.walls));
  data.set("nearLine", Representation::near_line).set("leastRadius", Symmetriser::least_radius);
  return data.set("deepest", Symmetriser::deepest)
      .set("ripple", Symmetriser::ripple)
      .set("flatSlope", Symmetriser::flat_slope);
}

Json representation_data(const Representation& representation) {
  const RepresentationOptions& options = representation.options;
  Json data;
  data.set("kind", std::array{"srvf", "xy", "fourier"}[static_cast<int>(options.kind)]).set("points", options.points);
  data.set("curveWidth", representation.curve_width()).set("gapUnit", representation.gap_unit());
  data.set("untangle", options.untangle).set("hasHoles", representation.has_holes);
  data.set("splitting", splitting_data()).set("separation", separation_data());
  data.set("constraints", constraints_data(representation.constraints));
  data.set("mostRoundsAPoint", static_cast<Index>(geometry::Untangler::most_rounds_a_point));
  return data.set("sizeByLength", options.size_by == SizeBy::length).set("leastArea", representation.least_area);
}

std::string caption_of(const Shapes& shapes, Index i) {
  std::string caption = shapes.name(i);
  if (!shapes.label.empty() && !shapes.label[i].empty()) caption += " \u00b7 " + shapes.label[i];
  if (!shapes.sequence.empty() && !shapes.sequence[i].empty()) caption += " \u00b7 sequence " + shapes.sequence[i];
  if (!shapes.time.empty() && std::isfinite(shapes.time[i]))
    caption += text(" \u00b7 t = ", shapes.time[i], shapes.time_unit.empty() ? "" : " ", shapes.time_unit);
  return caption;
}

Json colouring_data(const Colouring& colouring, std::span<const Index> rows) {
  std::vector<std::uint8_t> keys;
  for (const Index i : rows) keys.push_back(colouring.keys[i]);
  std::vector<std::string> colours;
  for (Index key = 0; key < colouring.key_count(); ++key) colours.push_back(colouring.colour(key));
  Json data;
  data.set("name", colouring.name).set("keys", packed<std::uint8_t>(keys)).set("colours", colours);
  data.set("missing", colouring.colour(Colouring::missing)).set("categories", colouring.categories);
  return data.set("low", colouring.low).set("high", colouring.high);
}

/// The first dots, which are spread evenly, come with their outlines. The others are a random sample of the rest.
Json map_data(const Atlas& atlas) {
  const Shapes& shapes = atlas.shapes();
  const Index row_bytes = 2 * atlas.places.cols() + std::ssize(atlas.colourings);
  const Index dots = std::min(shapes.size(), dot_bytes / row_bytes);
  OutlinePack outlines;
  std::vector<std::string> captions;
  std::vector<Index> rows = atlas.spread;
  for (Index written = 0; std::ssize(captions) < dots && outlines.bytes() + written < outline_bytes;) {
    outlines.add(shapes[rows[captions.size()]]);
    written += std::ssize(captions.emplace_back(caption_of(shapes, rows[captions.size()])));
  }
  core::Random(0, "dots").shuffle(std::span(rows).subspan(captions.size()));
  rows.resize(dots);

  const Matrix places = select_rows(atlas.places, rows).cast<double>();
  const Row origin = places.colwise().minCoeff();
  const Row step = ((places.colwise().maxCoeff() - origin) / UINT16_MAX).cwiseMax(1e-30);
  const Matrix steps = ((places.rowwise() - origin).array().rowwise() / step.array()).round();
  std::vector<Json> colourings;
  for (const Colouring& colouring : atlas.colourings) colourings.push_back(colouring_data(colouring, rows));
  Json data;
  data.set("steps", packed_matrix(steps.transpose().cast<std::uint16_t>())).set("origin", origin).set("step", step);
  data.set("low", atlas.low).set("high", atlas.high).set("reach", atlas.reach).set("total", shapes.size());
  data.set("colourings", colourings).set("outlines", outlines.json()).set("captions", captions);
  return data.set("aspect", typical_aspect(shapes));
}

std::vector<Json> films_data(const Model& model, const Shapes& shapes, const Execution& execution) {
  const Execution quietly{execution.threads};
  std::vector<Json> films;
  Index bytes = 0;
  for (const std::vector<Index>& rows : playable_sequences(shapes)) {
    if (std::ssize(films) == most_films || bytes > film_bytes) break;
    execution.report("films", std::ssize(films), most_films);
    std::vector<Index> anchors = evenly_chosen(std::ssize(rows), 2 * film_frames);
    const std::vector<double> positions(anchors.begin(), anchors.end());
    for (Index& k : anchors) k = rows[k];
    Shapes observed = shapes.select(anchors);
    if (observed.time.empty()) observed.time = positions;
    const Moments moments = upsample(observed, std::max<Index>(1, film_frames / (observed.size() - 1)));
    const Film film = first_film(shapes.sequence.empty() ? "" : shapes.sequence[rows[0]],
                                 interpolate(model, observed, moments, {}, quietly), observed);
    OutlinePack outlines;
    for (Index i = 0; i < film.frames.size(); ++i) outlines.add(film.frames[i]);
    const MatrixF codes = model.encode(film.frames, quietly).z;
    bytes += outlines.bytes() + 4 * codes.size() + 12 * codes.rows();
    films.emplace_back().set("name", film.name).set("times", packed<double>(film.frames.time));
    films.back().set("observed", film.observed).set("outlines", outlines.json()).set("codes", packed_matrix(codes));
  }
  return films;
}

Json parameters_data(const Atlas& atlas, const ParameterMap& map) {
  const Shapes known = predictable(atlas);
  std::vector<Index> shown = core::Random(0, "examples").sample(known.size(), 100);
  core::Random(0, "examples' order").shuffle(shown);
  OutlinePack outlines;
  std::vector<Json> examples;
  for (const Index i : shown) {
    outlines.add(known[i]);
    examples.emplace_back().set("caption", caption_of(known, i)).set("values", row_span(known.parameters, i));
  }
  Json data;
  data.set("names", map.names)
      .set("low", map.low)
      .set("high", map.high)
      .set("shape", decoder_data(map.shape, map.chart));
  data.set("lowInput", Row(map.to_inputs(map.low).cast<double>()));
  data.set("highInput", Row(map.to_inputs(map.high).cast<double>()));
  data.set("pose", network_data(map.pose).set("scale", map.pose_scale).set("mean", map.pose_mean));
  data.set("error", network_data(map.error)).set("errorFactor", map.error_factor);
  data.set("settings", packed_matrix(map.settings)).set("reach", map.reach);
  data.set("isSketch", atlas.model.summary.figures.contains("predict_runs"));
  return data.set("examples", examples).set("outlines", outlines.json());
}

}  // namespace

std::vector<std::vector<Index>> playable_sequences(const Shapes& shapes) {
  if (shapes.time.empty() && shapes.sequence.empty()) return {};
  std::vector<std::vector<Index>> sequences = shapes.sequences();
  for (std::vector<Index>& rows : sequences) std::erase_if(rows, [&](Index i) { return shapes[i].bodies() == 0; });
  const auto out_of_order = [&](Index a, Index b) {
    return !shapes.time.empty() && !(shapes.time[a] < shapes.time[b]);
  };
  std::erase_if(sequences, [&](const std::vector<Index>& rows) {
    return rows.size() < 2 || std::ranges::adjacent_find(rows, out_of_order) != rows.end();
  });
  std::stable_partition(sequences.begin(), sequences.end(), [&](const std::vector<Index>& rows) {
    return std::ranges::any_of(rows, [&](Index i) { return shapes[i].bodies() != shapes[rows[0]].bodies(); });
  });
  return sequences;
}

Shapes predictable(const Atlas& atlas) {
  if (!atlas.model.parameter_map) return {};
  const std::vector<std::string>& wanted = atlas.model.parameter_map->names;
  const std::vector<std::string> names = parameter_names_with_time(atlas.judged);
  const Matrix all = parameters_with_time(atlas.judged);
  Matrix values(all.rows(), wanted.size());
  for (Index p = 0; p < values.cols(); ++p) {
    const auto found = std::ranges::find(names, wanted[p]);
    if (found == names.end()) return {};
    values.col(p) = all.col(found - names.begin());
  }
  std::vector<Index> rows = core::iota(values.rows());
  std::erase_if(rows, [&](Index i) { return !values.row(i).allFinite(); });
  Shapes known = atlas.judged.select(rows);
  known.parameters = select_rows(values, rows);
  known.parameter_names = wanted;
  return known;
}

Json page_data(const Atlas& atlas, const Shapes& sequences, const Execution& execution) {
  const Model& model = atlas.model;
  Json data;
  data.set("dimension", model.dimension()).set("typicalSize", model.typical_size);
  data.set("yDown", atlas.given.y_points_down()).set("representation", representation_data(model.representation));
  data.set("decoder", decoder_data(model.codec.decoder, model.codec.chart)).set("map", map_data(atlas));
  geometry::Domain domain = model.domain;
  domain.take_over(atlas.given);
  data.set("lengthUnit", domain.length_unit).set("timeUnit", domain.time_unit);
  data.set("films", films_data(model, sequences, execution));
  if (model.parameter_map) data.set("parameters", parameters_data(atlas, *model.parameter_map));
  return data;
}

}  // namespace shrom::report
