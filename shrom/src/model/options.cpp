#include <shrom/io/text.hpp>
#include <shrom/options.hpp>

namespace shrom {
namespace {

/// Sections 4.3 and 4.4 of the first paper.
FitOptions paper_recipe() {
  FitOptions o;
  o.max_shapes = 0;
  o.representation = {
      .assembly = Assembly::paper, .seam = Seam::extreme, .size_by = SizeBy::length, .smooth = 0.0, .untangle = false};
  o.chart = ChartKind::plain;
  o.widths = {160, 40, 10};
  o.activation = nn::Activation::relu;
  o.shortcut = false;
  o.dropout = 0.1;
  o.lambda = 1e-2;
  o.graph_size = 0;
  o.min_dist = 0.01;
  o.spread = 1.0;
  o.epochs = {4000, 200, 200, 200, 200, 200, 3000};
  o.ramp = {0, 1e-5, 1e-4, 1e-3, 1e-2, 1e-1, 1};
  o.patience = 150;
  o.keep_best = false;
  o.rate = 1e-4;
  o.schedule = nn::Schedule::constant;
  o.weight_decay = 0.0;
  return o;
}

/// Table 1 of the second paper.
FitOptions fourier_recipe() {
  FitOptions o;
  o.representation.kind = FeatureKind::fourier;
  o.chart = ChartKind::plain;
  o.widths = {50, 100, 250, 250, 100, 10, 2};
  o.activation = nn::Activation::prelu;
  o.shortcut = false;
  o.lambda = 0.0;
  o.epochs = {30};
  o.keep_best = false;
  o.batch = 32;
  o.rate = 2e-3;
  o.schedule = nn::Schedule::stepped;
  o.nadam = true;
  o.weight_decay = 0.0;
  return o;
}

Option dimension_option(Index& dim) {
  const Option number = option("dim", dim, {1, 256}, "the dimension of the latent; auto: as small as does well");
  const auto set = [&dim, number](std::string_view word) {
    if (io::lower_case(word) != "auto") return number.set(word);
    dim = FitOptions::auto_dim;
  };
  return {number.name, "N|auto", number.help,
          [&dim, number] { return dim == FitOptions::auto_dim ? "auto" : number.get(); }, set};
}

std::vector<Option> network_options(FitOptions& o) {
  return {
      option("pod", o.pod, "use principal components in place of the networks"),
      choice("chart", o.chart, chart_names, "what the networks see: features, standardised features, or the curve"),
      option("slide-weight", o.outline.slide, {0, 1e3}, "outline loss: sliding along the outline, against leaving it"),
      option("step-weight", o.outline.steps, {0, 1e3}, "outline loss: the squared error of the steps"),
      option("gap-weight", o.outline.gaps, {0, 1e3}, "outline loss: the squared error of the gap fractions"),
      option("widths", o.widths, {1, 8192}, "the encoder's hidden layers"),
      option("decoder-widths", o.decoder_widths, {1, 8192}, "the decoder's; none: the encoder's, mirrored"),
      choice("activation", o.activation, autodiff::activation_names, "after each hidden layer"),
      option("shortcut", o.shortcut, "add a linear path around each network, which starts as PCA"),
      option("dropout", o.dropout, {0, 0.9}, "the share of hidden units dropped in training"),
  };
}

/// One option sets two members, since the elastic distance is one between curves and no metric of the neighbour search.
Option metric_option(FitOptions& o) {
  const Option plain = choice("metric", o.distance.metric, "euclidean|cosine|geodesic|minkowski", "");
  const std::string form = plain.form + "|elastic";
  return {plain.name, form, "of the graph; elastic also makes the codes, whatever a shape's rotation",
          [&o, plain] { return o.elastic ? "elastic" : plain.get(); },
          [&o, plain, form](std::string_view word) {
            o.elastic = split(form, '|')[parse_choice(word, form)] == "elastic";
            if (!o.elastic) plain.set(word);
          }};
}

std::vector<Option> objective_options(FitOptions& o) {
  return {
      option("lambda", o.lambda, {0, 1e6}, "the weight of the graph term; more orders the map, less sharpens outlines"),
      option("neighbours", o.neighbours, {2, 1000}, "k of the graph, which counts the shape itself"),
      metric_option(o),
      option("minkowski-p", o.distance.p, {1, 8}, "the exponent of that metric"),
      option("graph-size", o.graph_size, {0}, "the most shapes in the graph; 0: all"),
      option("min-dist", o.min_dist, {0, 100}, "how closely neighbours may pack in the latent"),
      option("spread", o.spread, {1e-3, 100}, "the scale of the latent's affinity"),
      option("negatives", o.negatives, {0, 100}, "non-edges drawn for each edge"),
      option("repulsion", o.repulsion, {0, 1e3}, "their weight"),
      option("isometry", o.isometry, {0, 1e6}, "the weight of the penalty on the decoder's Jacobian"),
      option("rarity", o.rarity, {0, 4}, "weigh each shape by this power of the distance to its k-th neighbour"),
  };
}

std::vector<Option> training_options(FitOptions& o) {
  return {
      option("steps", o.steps, {0, 1e9}, "all steps, shared among the phases; 0: by option `epochs`, or by the corpus"),
      option("epochs", o.epochs, {1, 1e6}, "of each phase"),
      option("ramp", o.ramp, {0, 1e6}, "the factor on lambda in each phase"),
      option("patience", o.patience, {0}, "stalled epochs that end the first and last phase; 0: never"),
      option("improvement", o.improvement, {0}, "a fall in the loss of less than this is a stall"),
      option("keep-best", o.keep_best, "end with the weights that did best on shapes set aside for the purpose"),
      option("batch", o.batch, {2, 65536}, "shapes or edges a step"),
      option("rate", o.rate, {1e-12}, "the learning rate"),
      choice("schedule", o.schedule, "constant|cosine|stepped", "of the learning rate"),
      option("nadam", o.nadam, "use NAdam in place of Adam"),
      option("weight-decay", o.weight_decay, {0, 100}, "decoupled, as in AdamW"),
      option("landmarks", o.landmarks, {1, 100'000}, "the most shapes that the model keeps of the corpus"),
      choice("predictor", o.predictor, "best|network|kriging", "what predicts shapes from parameters"),
      option("map-effort", o.map_effort, {0, 1000}, "scales the training of parameters -> shape; 0: none"),
      option("bridge-effort", o.bridge_effort, {0, 1000}, "scales the training of in-between frames; 0: none"),
  };
}

}  // namespace

std::vector<Option> options_of(RepresentationOptions& o) {
  return {
      choice("representation", o.kind, "srvf|xy|fourier", "the features of a shape"),
      choice("assembly", o.assembly, "continuous|paper", "how several bodies become one curve"),
      choice("seam", o.seam, "phase|extreme|given",
             "where a curve starts: by its first harmonic, at its right end, or as given"),
      choice("size-by", o.size_by, "area|length", "what a decoded shape is scaled to"),
      option("points", o.points, {0, 2048}, "samples along a curve; 0: as many as the shapes need, from 160 on"),
      option("harmonics", o.harmonics, {1, 256}, "the highest harmonic of Fourier features"),
      option("smooth", o.smooth, {0, 1000}, "the sigma that pixel data is smoothed by, in pixels"),
      option("smooth-pixel", o.pixel, {0}, "the pixel for that, in the data's units; 0: found from the data"),
      option("remove-rotation", o.remove_rotation, "take rotation out of the code, and return it in the pose"),
      option("untangle", o.untangle, "undo the self-crossings and overlaps of decoded bodies"),
  };
}

FitOptions recipe(std::string_view name) {
  const std::string_view known = split(recipe_names, '|')[parse_choice(name, recipe_names)];
  FitOptions o;
  if (known == "paper" || known == "plain" || known == "geometric") o = paper_recipe();
  if (known == "plain" || known == "geometric") o.lambda = 0.0;
  if (known == "geometric") o.isometry = 1e-3;
  if (known == "fourier") o = fourier_recipe();
  o.pod = known == "pod";
  o.recipe = known;
  return o;
}

std::vector<Option> options_of(FitOptions& o) {
  std::vector<Option> all{
      {"recipe", recipe_names, "a set of values for all the options below", [&o] { return o.recipe; },
       [&o](std::string_view name) { o = recipe(name); }},
      dimension_option(o.dim),
      option("seed", o.seed, {0}, "the same seed gives the same model"),
      option("holdout", o.holdout, {0, 0.5}, "the share of shapes that is scored and never trained on"),
      option("max-shapes", o.max_shapes, {0}, "the most shapes to train on; 0: all"),
      choice("bodies", o.bodies, "any|one|several", "learn from one topology class alone"),
  };
  for (const auto& group : {options_of(o.screening), options_of(o.representation), network_options(o),
                            objective_options(o), training_options(o)}) {
    all.insert(all.end(), group.begin(), group.end());
  }
  return all;
}

std::string spell_options(FitOptions options) {
  std::string lines;
  for (const Option& entry : options_of(options)) lines += entry.name + "=" + entry.get() + "\n";
  return lines;
}

FitOptions parse_options(std::string_view settings, FitOptions options) {
  set_options(options_of(options), settings);
  return options;
}

void validate(const FitOptions& options) {
  (void)parse_options(spell_options(options));  // Each option checks its range when it is set.
  require(!options.ramp.empty(), "ramp needs a factor for at least one phase");
  require(options.epochs.empty() || options.epochs.size() == options.ramp.size(), "epochs has ", options.epochs.size(),
          " phases and ramp has ", options.ramp.size(), "; give one number a phase, or shorten the whole with steps");
  require(options.min_dist <= options.spread, "min-dist (", options.min_dist, ") must not exceed spread (",
          options.spread, ")");
  require(!options.elastic || options.representation.kind == FeatureKind::srvf,
          "option `metric=elastic` compares SRVFs, and so needs option `representation=srvf`");
  require(!options.elastic || !options.pod, "option `metric=elastic` cannot go with option `pod`, which has no graph");
  const Index points = options.representation.points;
  require(points == 0 || (points >= 16 && points % 2 == 0), "points must be even and at least 16, not ", points);
  require(options.widths.size() <= 64 && options.decoder_widths.size() <= 64,
          "a network may have 64 hidden layers at most");
}

}  // namespace shrom
