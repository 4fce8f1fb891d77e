#pragma once

#include <shrom/chart.hpp>
#include <shrom/knn/vp_tree.hpp>
#include <shrom/nn/mlp.hpp>
#include <shrom/nn/schedule.hpp>
#include <shrom/screening.hpp>

namespace shrom {

/// A topology class.
enum class Bodies { any, one, several };

/// Everything that decides a model's bytes, besides the corpus. As it stands, the default recipe.
/// options.cpp and `shrom fit --help` say what each member does.
struct FitOptions {
  std::string recipe = "default";  ///< Only a name; call recipe() to get its settings.
  Index dim = 2;
  Index seed = 0;
  double holdout = 0.1;
  Index max_shapes = 400'000;
  Bodies bodies = Bodies::any;
  ScreeningOptions screening;
  RepresentationOptions representation{.points = 0};

  bool pod = false;
  ChartKind chart = ChartKind::outline;
  OutlineWeights outline;
  std::vector<Index> widths{128, 128, 64};
  std::vector<Index> decoder_widths;
  nn::Activation activation = nn::Activation::silu;
  bool shortcut = true;
  double dropout = 0.0;

  double lambda = 0.05;
  Index neighbours = 50;
  knn::Distance distance;
  Index graph_size = 30'000;
  double min_dist = 0.03;
  double spread = 0.3;
  Index negatives = 5;
  double repulsion = 1.0;
  double isometry = 0.0;
  double rarity = 0.0;

  Index steps = 0;
  std::vector<Index> epochs;
  std::vector<double> ramp{1.0};
  Index patience = 0;
  double improvement = 1e-6;
  bool keep_best = true;
  Index batch = 256;
  double rate = 3e-3;
  nn::Schedule schedule = nn::Schedule::cosine;
  bool nadam = false;
  double weight_decay = 0.0;

  Index landmarks = 3000;
  double map_effort = 1.0;
  double bridge_effort = 1.0;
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
