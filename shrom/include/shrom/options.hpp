#pragma once

#include <shrom/chart.hpp>
#include <shrom/knn/vp_tree.hpp>
#include <shrom/nn/mlp.hpp>
#include <shrom/nn/schedule.hpp>
#include <shrom/screening.hpp>

namespace shrom {

/// What answers for parameters: whichever does better, or one of the two.
enum class Predictor { best, network, kriging };

/// A topology class.
enum class Bodies { any, one, several };

/// Everything that decides a model's bytes, besides the corpus. As it stands, the default recipe.
struct FitOptions {
  /// Only a name; call recipe() to get its settings.
  std::string recipe = "default";
  /// The dimension of the latent. More reconstructs better; two can be drawn as a map.
  Index dim = 2;
  /// As `dim`, it lets the fit choose.
  static constexpr Index auto_dim = -1;
  /// The same seed gives the same model.
  Index seed = 0;
  /// The share of shapes that is scored and never trained on. More gives surer scores, and less to learn from.
  double holdout = 0.1;
  /// The most shapes to train on, or 0 for all. More takes more memory.
  Index max_shapes = 400'000;
  /// Learns from one topology class alone.
  Bodies bodies = Bodies::any;
  /// Which shapes are rejected first.
  ScreeningOptions screening;
  /// How a shape becomes features.
  RepresentationOptions representation{.points = 0};

  /// Uses principal components in place of the networks.
  bool pod = false;
  /// What the networks read and write.
  ChartKind chart = ChartKind::outline;
  /// The parts of the reconstruction loss in the outline chart.
  OutlineWeights outline;
  /// The encoder's hidden layers. Wider ones hold more kinds of shape, and are slower.
  std::vector<Index> widths{128, 128, 64};
  /// The decoder's hidden layers. If empty, they mirror the encoder's.
  std::vector<Index> decoder_widths;
  /// Follows each hidden layer.
  nn::Activation activation = nn::Activation::silu;
  /// Adds a linear path around each network, which starts as PCA.
  bool shortcut = true;
  /// The share of hidden units that are dropped in training. More fits the corpus less closely.
  double dropout = 0.0;

  /// The weight of the graph term. More orders the map, and less sharpens the outlines.
  double lambda = 0.05;
  /// The k of the graph, which counts the shape itself. More favours the overall arrangement over the local one.
  Index neighbours = 50;
  /// The metric by which neighbours are found.
  knn::Distance distance;
  /// Builds the graph and the codes on elastic distance in its place, and removes rotation. See docs/elastic.md.
  bool elastic = false;
  /// The most shapes in the graph, or 0 for all. More makes the search for neighbours longer.
  Index graph_size = 30'000;
  /// How closely neighbours may pack in the latent. More spreads clusters out.
  double min_dist = 0.03;
  /// The distance over which the latent's affinity falls off. More makes the whole map larger.
  double spread = 0.3;
  /// The non-edges that are drawn for each edge. More makes the repulsion less noisy, and no stronger.
  Index negatives = 5;
  /// The weight of those non-edges together. More pushes unlike shapes further apart.
  double repulsion = 1.0;
  /// The weight of the penalty on the decoder's Jacobian. More makes it stretch all directions alike.
  double isometry = 0.0;
  /// Weighs each shape by this power of the distance to its k-th neighbour. More favours rare shapes.
  double rarity = 0.0;

  /// All steps, shared among the phases. More fits more closely. With 0, `epochs` decides, or else the corpus's size.
  Index steps = 0;
  /// The length of each phase. If `steps` is set, only their proportions count.
  std::vector<Index> epochs;
  /// The factor on `lambda` in each phase. Its length is the number of phases.
  std::vector<double> ramp{1.0};
  /// The stalled epochs that end the first and the last phase, or 0 for never. More waits longer.
  Index patience = 0;
  /// A fall in the loss of less than this is a stall. More stops sooner.
  double improvement = 1e-6;
  /// Ends with the weights that did best on shapes that are set aside for the purpose.
  bool keep_best = true;
  /// The shapes or edges of one step. More gives steadier and slower steps.
  Index batch = 256;
  /// The learning rate. More learns faster, until training diverges.
  double rate = 3e-3;
  /// How the learning rate changes during training.
  nn::Schedule schedule = nn::Schedule::cosine;
  /// Uses NAdam in place of Adam.
  bool nadam = false;
  /// Decoupled, as in AdamW. More keeps the weights smaller.
  double weight_decay = 0.0;

  /// The most shapes that the model keeps of the corpus. More gives truer distances to it, and a larger file.
  Index landmarks = 3000;
  /// Multiplies the steps of training the map from parameters to shape. With 0, none is learned.
  double map_effort = 1.0;
  /// Multiplies the steps of training for in-between frames. With 0, they are not learned.
  double bridge_effort = 1.0;
  Predictor predictor = Predictor::best;  ///< Kriging suits a few dozen runs, and the network some hundreds or more.
};

inline constexpr const char* recipe_names = "default|paper|plain|geometric|pod|fourier";

/// The settings of a recipe. Throws InputError if there is none of that name.
[[nodiscard]] FitOptions recipe(std::string_view name);

/// The options by name, bound to `options`. Setting the first, `recipe`, resets all the others.
[[nodiscard]] std::vector<Option> options_of(FitOptions& options);

/// Every option as "name=value", one a line.
[[nodiscard]] std::string spell_options(FitOptions options);

/// `options`, changed by "name=value" pairs between spaces or line ends. A recipe is applied first, wherever it stands.
[[nodiscard]] FitOptions parse_options(std::string_view settings, FitOptions options = {});

/// Throws InputError if an option is out of range, or two contradict each other.
void validate(const FitOptions& options);

}  // namespace shrom
