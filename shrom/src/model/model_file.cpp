// The model's file: an archive of named arrays, which docs/formats.md lists.

#include <shrom/io/archive.hpp>
#include <shrom/io/domain_arrays.hpp>
#include <shrom/model.hpp>

#include "elastic/elastic_encoder.hpp"
#include "surrogate/kriging/run_kriging.hpp"
#include "surrogate/outcomes/record.hpp"
#include "surrogate/predictors.hpp"

namespace shrom {
namespace {

// One description of the layout serves both directions: `file(name, member)` writes the member or reads it.

class ModelWriter {
 public:
  explicit ModelWriter(const std::filesystem::path& path) : archive(path) {}

  template <class T, int Rows>
  void operator()(const std::string& name,
                  const Eigen::Matrix<T, Rows, Eigen::Dynamic, Eigen::RowMajor | Eigen::DontAlign>& matrix) {
    archive.add(name, ViewOf<T>(Eigen::Map<const MatrixOf<T>>(matrix.data(), matrix.rows(), matrix.cols())));
  }
  void operator()(const std::string& name, const nn::Parameter<float>& weights) {
    (*this)(name, MatrixF(weights.value().matrix()));
  }
  void operator()(const std::string& name, const std::vector<std::string>& texts) { archive.add(name, texts); }
  void operator()(const std::string& name, const std::vector<geometry::Complex>& series) {
    archive.add(name, std::span(reinterpret_cast<const double*>(series.data()), 2 * series.size()));
  }
  void operator()(const std::string& name, const std::map<std::string, double>& figures) {
    std::vector<std::string> names;
    std::vector<double> values;
    for (const auto& [key, value] : figures) names.push_back(key), values.push_back(value);
    archive.add(name + "_names", names);
    archive.add(name, values);
  }
  void operator()(const std::string& prefix, const geometry::Domain& domain) {
    io::add_domain(archive, domain, prefix);
  }
  void operator()(const std::string& name, const std::vector<Index>& integers) { archive.add(name, integers); }
  template <class T>
  requires std::is_arithmetic_v<T>
  void operator()(const std::string& name, T value) { archive.add_number(name, static_cast<double>(value)); }
  template <class Enum>
  void choice(const std::string& name, Enum value, std::string_view /*choices*/) {
    (*this)(name, static_cast<Index>(value));
  }
  template <class T>
  void size(const std::string& name, const std::vector<T>& items) {
    (*this)(name, items.size());
  }
  template <class T>
  bool has(const std::string& /*name*/, const std::optional<T>& section) {
    return section.has_value();
  }

  io::ArchiveWriter archive;
};

class ModelReader {
 public:
  explicit ModelReader(const std::filesystem::path& path) : archive(path), source_(path.string()) {}

  template <class T>
  void operator()(const std::string& name, MatrixOf<T>& matrix) {
    matrix = archive.matrix<T>(name);
  }
  template <class T>
  void operator()(const std::string& name, RowOf<T>& row) {
    const MatrixOf<T> matrix = archive.matrix<T>(name);
    row = as_row(std::span(matrix.data(), matrix.size()));
  }
  void operator()(const std::string& name, nn::Parameter<float>& weights) {
    const MatrixF matrix = archive.matrix<float>(name);
    check(matrix.allFinite(), name);
    weights = nn::Parameter<float>(matrix);
  }
  void operator()(const std::string& name, std::vector<std::string>& texts) { texts = archive.texts(name); }
  void operator()(const std::string& name, std::vector<geometry::Complex>& series) {
    const std::vector<double> parts = archive.numbers(name);
    check(parts.empty() || parts.size() % 4 == 2, name);
    for (std::size_t i = 0; i < parts.size(); i += 2) series.emplace_back(parts[i], parts[i + 1]);
  }
  void operator()(const std::string& name, std::map<std::string, double>& figures) {
    const std::vector<std::string> names = archive.texts(name + "_names");
    const std::vector<double> values = archive.numbers(name);
    check(names.size() == values.size(), name);
    for (std::size_t i = 0; i < names.size(); ++i) figures[names[i]] = values[i];
  }
  void operator()(const std::string& prefix, geometry::Domain& domain) { domain = io::read_domain(archive, prefix); }
  void operator()(const std::string& name, std::vector<Index>& integers) { integers = archive.indices(name); }
  template <class T>
  requires std::is_arithmetic_v<T>
  void operator()(const std::string& name, T& value) {
    constexpr double largest_count = 1e4;
    const double number = archive.number(name);
    check(std::is_floating_point_v<T> ? std::isfinite(number) : number >= 0 && number <= largest_count, name);
    value = static_cast<T>(number);
  }
  /// An enumeration has as many values as its option has `choices`, so a value that a fit can be given also loads.
  template <class Enum>
  void choice(const std::string& name, Enum& value, std::string_view choices) {
    Index position = 0;
    (*this)(name, position);
    check(position < std::ssize(split(choices, '|')), name);
    value = static_cast<Enum>(position);
  }
  template <class T>
  void size(const std::string& name, std::vector<T>& items) {
    std::size_t count = 0;
    (*this)(name, count);
    items.resize(count);
  }
  template <class T>
  bool has(const std::string& name, std::optional<T>& section) {
    if (archive.has(name)) section.emplace();
    return section.has_value();
  }

  void check(bool sound, std::string_view part) const {
    require(sound, source_, ": the model is damaged: its ", part, " does not fit the rest");
  }

  [[nodiscard]] const std::string& source() const { return source_; }

  const io::Archive archive;

 private:
  std::string source_;
};

void transfer_network(auto& file, const std::string& name, auto& network) {
  file.choice(name + "/activation", network.activation, autodiff::activation_names);
  file(name + "/shortcut", network.shortcut);
  file.size(name + "/layers", network.layers);
  for (std::size_t i = 0; i < network.layers.size(); ++i) {
    file(text(name, "/weights", i), network.layers[i].weights);
    file(text(name, "/bias", i), network.layers[i].bias);
    if (network.activation == nn::Activation::prelu) file(text(name, "/leak", i), network.layers[i].leak);
  }
}

void transfer_chart(auto& file, const std::string& name, auto& chart) {
  file.choice(name + "/kind", chart.kind, chart_names);
  file(name + "/input_points", chart.input_points);
  file(name + "/input_mean", chart.input_mean);
  file(name + "/input_scale", chart.input_scale);
  file(name + "/output_mean", chart.output_mean);
  file(name + "/output_scale", chart.output_scale);
}

void transfer_model(auto& file, auto& model, double format) {
  if (format >= 2) {
    file("representation/has_holes", model.representation.has_holes);
    file("representation/tunes_connectors", model.representation.tunes_connectors);
    file("representation/of_single_bodies", model.representation.of_single_bodies);
    file("representation/cosine_spacing", model.representation.cosine_spacing);
  }
  if (file.has("held_out", model.held_out_hashes)) file("held_out", *model.held_out_hashes);
  file("representation/has_gaps", model.representation.has_gaps);
  file("representation/corpus_pixel", model.representation.corpus_pixel);
  file("representation/least_area", model.representation.least_area);
  file("representation/reference", model.representation.reference);
  transfer_chart(file, "chart", model.codec.chart);
  if (!model.options.elastic) transfer_network(file, "encoder", model.codec.encoder);
  transfer_network(file, "decoder", model.codec.decoder);
  file("landmarks/features", model.landmarks.features);
  file("landmarks/mean", model.landmarks.pca.mean);
  file("landmarks/axes", model.landmarks.pca.axes);
  file("landmarks/variances", model.landmarks.pca.variances);
  file("latent_low", model.latent_low);
  file("latent_high", model.latent_high);
  file("typical_size", model.typical_size);
  file("", model.domain);
  file("representation/", model.representation.constraints);
  file("summary/figures", model.summary.figures);
  file("summary/history", model.summary.history);
  file("summary/remarks", model.summary.remarks);
  if (file.has("bridge/layers", model.bridge)) {
    transfer_chart(file, "bridge/chart", model.bridge->chart);
    transfer_network(file, "bridge", model.bridge->network);
    if (file.has("bridge/trust", model.bridge->trust)) file("bridge/trust", *model.bridge->trust);
  }
  if (!file.has("map/names", model.parameter_map)) return;
  auto& map = *model.parameter_map;
  file("map/names", map.names);
  file("map/low", map.low);
  file("map/high", map.high);
  file("map/settings", map.settings);
  file("map/reach", map.reach);
  transfer_chart(file, "map/chart", map.chart);
  transfer_network(file, "map/shape", map.shape);
  transfer_network(file, "map/pose", map.pose);
  file("map/pose_mean", map.pose_mean);
  file("map/pose_scale", map.pose_scale);
  transfer_network(file, "map/error", map.error);
  file("map/error_factor", map.error_factor);
}

bool fits(const nn::Mlp<float>& network, Index inputs, Index outputs) {
  const auto is = [](const nn::Parameter<float>& p, Index rows, Index cols) {
    return p.value().rows == rows && p.value().cols == cols;
  };
  Index width = inputs;
  for (const nn::Layer<float>& layer : network.layers) {
    const Index next = layer.weights.value().cols;
    const bool leaks = network.activation == nn::Activation::prelu && &layer != &network.layers.back();
    if (!is(layer.weights, width, next) || !is(layer.bias, 1, next) || (leaks && !is(layer.leak, 1, 1))) return false;
    width = next;
  }
  return !network.layers.empty() && width == outputs &&
         (is(network.shortcut, 0, 0) || is(network.shortcut, inputs, outputs));
}

/// Fills in what a chart takes from the representation, and says whether its own parts fit that.
bool complete(Chart<float>& chart, const Representation& representation) {
  const Chart<float> blank(chart.kind, representation, 1);
  chart.curve_width = blank.curve_width;
  chart.width = blank.width;
  chart.on_sphere = blank.on_sphere;
  chart.by_length = blank.by_length;
  chart.gap_unit = blank.gap_unit;
  const Index scaled = chart.kind == ChartKind::plain ? 0 : 1;
  return chart.kind == blank.kind && chart.input_points > 0 && chart.input_points <= representation.options.points &&
         chart.input_mean.size() == scaled * chart.input_width() && chart.output_mean.size() == scaled * chart.width &&
         chart.output_scale.size() == scaled * chart.width;
}

/// The checksums catch damage by accident. This catches a file that was put together wrongly.
void complete_and_check(Model& model, const ModelReader& file) {
  const Index width = model.representation.width();
  const Index dim = model.options.dim;
  Codec& codec = model.codec;
  file.check(complete(codec.chart, model.representation), "chart");
  file.check(model.options.elastic || fits(codec.encoder, codec.chart.input_width(), dim), "encoder");
  file.check(fits(codec.decoder, dim, width), "decoder");
  file.check(model.latent_low.size() == dim && model.latent_high.size() == dim, "latent box");
  const Landmarks& marks = model.landmarks;
  file.check(marks.features.rows() > 0 && marks.features.cols() == width && marks.pca.mean.size() == width &&
                 marks.pca.axes.rows() == width && marks.pca.axes.cols() >= dim,
             "set of landmarks");
  if (auto& bridge = model.bridge) {
    file.check(complete(bridge->chart, model.representation) &&
                   (fits(bridge->network, bridge->input_width(true), width) ||
                    fits(bridge->network, bridge->input_width(false), width)) &&
                   (!bridge->trust ||
                    (bridge->trust->rows() == 3 && bridge->trust->cols() == std::ssize(Bridge::uncertainties) &&
                     (bridge->trust->array() >= 0 && bridge->trust->array() <= 1).all())),
               "bridge");
  }
  if (auto& map = model.parameter_map) {
    const auto inputs = std::ssize(map->names);
    file.check(complete(map->chart, model.representation) && map->low.size() == inputs && map->high.size() == inputs &&
                   map->settings.cols() == inputs && map->settings.rows() > 0 && fits(map->shape, inputs, width) &&
                   fits(map->pose, inputs, ParameterMap::pose_columns) && fits(map->error, inputs, 1) &&
                   map->pose_mean.size() == map->pose.outputs() && map->pose_scale.size() == map->pose.outputs(),
               "parameter map");
  }
}

/// The file holds the landmarks' codes. The rest of the encoder follows from their features and the options.
std::shared_ptr<const ElasticEncoder> read_elastic_encoder(const Model& model, const ModelReader& file) {
  const FitOptions& options = model.options;
  const MatrixF& landmarks = model.landmarks.features;
  MatrixF codes = file.archive.matrix<float>("landmarks/codes");
  file.check(codes.rows() == landmarks.rows() && codes.cols() == options.dim && codes.allFinite(),
             "set of landmark codes");
  file.check(model.representation.on_sphere() && options.min_dist <= options.spread, "elastic metric");
  const Index curve_width = model.representation.curve_width();
  ElasticCurves curves = with_place([&] { return file.source() + ": the model is damaged"; },
                                    [&] { return ElasticCurves(landmarks.leftCols(curve_width)); });
  return std::make_shared<ElasticEncoder>(std::move(curves), std::move(codes), curve_width, options);
}

}  // namespace

void Model::save(const std::filesystem::path& path) const {
  ModelWriter file(path);
  file("format_version", model_format);
  file.archive.add_text("options", spell_options(options));
  transfer_model(file, *this, model_format);
  if (codec.elastic) file("landmarks/codes", codec.elastic->codes());
  if (kriging) add_kriging(file.archive, *kriging);
  if (outcomes) add_outcomes(file.archive, *outcomes);
  file.archive.commit();
}

bool Model::is_file(const std::filesystem::path& path) {
  if (io::extension_of(path) == ".shrom") return true;
  std::error_code absent;
  if (!is_regular_file(path, absent)) return false;
  try {
    const io::Archive archive(path);
    return archive.has("format_version") && archive.has("options");
  } catch (const InputError&) {
    return false;
  }
}

Model Model::load(const std::filesystem::path& path) {
  ModelReader file(path);
  require(file.archive.has("format_version") && file.archive.has("options"), path.string(),
          ": this is no SHROM model; a fit makes one");
  const double format = file.archive.number("format_version");
  require(format <= model_format, path.string(), ": the model has format version ", format,
          ", which is newer than this release reads (", model_format, "); upgrade SHROM");
  Model model;
  const std::string settings = file.archive.text("options");
  model.options = with_place([&] { return path.string(); }, [&] { return parse_options(settings); });
  model.representation.options = model.options.representation;
  file.check(model.representation.options.points > 0, "number of points");
  model.representation.tunes_connectors = false;  // Unless the file says otherwise.
  transfer_model(file, model, format);
  model.outcomes = read_outcomes(file.archive);
  complete_and_check(model, file);
  if (model.options.elastic) model.codec.elastic = read_elastic_encoder(model, file);
  model.kriging = with_place([&] { return path.string(); }, [&] { return read_kriging(file.archive); });
  model.parameters = find_parameters(model);
  return model;
}

}  // namespace shrom
