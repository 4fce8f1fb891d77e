#include <shrom/study.hpp>

namespace shrom {
namespace {

struct ArmSpec {
  std::string label;
  std::string settings;
};

/// Appends rows that are tested against the first of them, with more text on each label and on its settings.
void add_group(Study& study, std::initializer_list<ArmSpec> rows, const std::string& label = "",
               const std::string& settings = "") {
  const Index first = std::ssize(study.arms);
  for (const auto& row : rows) {
    study.arms.push_back({row.label + label, settings.empty() ? row.settings : row.settings + " " + settings, first});
  }
}

const ArmSpec paper_row{"paper", "recipe=paper"};
const ArmSpec plain_row{"plain", "recipe=plain"};
const ArmSpec geometric_row{"geometric", "recipe=geometric"};
const ArmSpec default_row{"default", "recipe=default"};

/// A row of the paper's recipe with other settings, which are its label.
ArmSpec paper_with(const std::string& settings) { return {settings, "recipe=paper " + settings}; }

Study one_group(Study study, std::initializer_list<ArmSpec> rows) {
  add_group(study, rows);
  return study;
}

Study at_two_dimensions(Study study, std::initializer_list<ArmSpec> rows) {
  for (const int dim : {2, 5}) add_group(study, rows, text(", d = ", dim), text("dim=", dim));
  return study;
}

Study variants_study() {
  Study study = one_group(
      {"variants",
       "Variants (sections 5.8 and 6.2)",
       {"reconstruction_mse", "iou_median", "knn_overlap", "ari", "n_eff", "predict_r2", "interp_piecewise_10"}},
      {paper_row,
       {"rarity weights", "recipe=paper rarity=1"},
       {"wide decoder", "recipe=paper decoder-widths=40,160,512"},
       {"one model a topology", "recipe=paper"},
       default_row});
  study.arms[3].per_topology = true;
  return study;
}

Study rings_study() {
  Study study{"rings",
              "Five classes of perturbed Fourier series (second paper)",
              {"label_ari", "dbscan_ari", "dbscan_best_ari", "rings_ari", "hollowness"}};
  for (const ClassOptions& classes : {ClassOptions{}, ClassOptions{.random_start = true},
                                      ClassOptions{.random_start = true, .random_rotation = true}}) {
    const std::size_t first = study.arms.size();
    const char* corpus = classes.random_rotation ? "; random start and rotation"
                         : classes.random_start  ? "; random start"
                                                 : "; fixed";
    const ArmSpec as_given{"fourier, start as given", "recipe=fourier seam=given"};
    if (classes.random_rotation) {
      add_group(study,
                {as_given,
                 {"fourier", "recipe=fourier"},
                 {"fourier, rotation removed", "recipe=fourier remove-rotation=on"},
                 {"default, rotation removed", "recipe=default remove-rotation=on"}},
                corpus);
    } else {
      add_group(study, {as_given, default_row}, corpus);
    }
    for (Arm& arm : std::span(study.arms).subspan(first)) arm.classes = classes;
  }
  return study;
}

/// The values of one "name=a,b" of a grid.
std::vector<std::string_view> grid_values(std::string_view name, std::string_view list) {
  FitOptions options;
  const std::vector<Option> table = options_of(options);
  const auto entry = std::ranges::find(table, name, &Option::name);
  const bool takes_list = entry != table.end() && entry->form.ends_with("...");
  const std::size_t mark = list.find_first_of(takes_list ? "/|" : "/|,");
  std::vector<std::string_view> values = split(list, mark == std::string_view::npos ? '|' : list[mark]);
  require(!values.empty(), "the grid gives no value for ", name);
  for (const std::string_view value : values) set_option(table, name, value);
  return values;
}

}  // namespace

std::vector<Study> built_in_studies() {
  const auto min_dist = [](double value) { return paper_with(text("min-dist=", value)); };
  return {
      at_two_dimensions({"ablation",
                         "Ablation of the graph term (Table 3)",
                         {"ari", "ari_fine", "knn_overlap", "iou_median", "lattice_solidity_sd", "predict_r2",
                          "interp_piecewise_120"}},
                        {plain_row, paper_row, default_row}),
      one_group({"dimension",
                 "Latent dimension (Tables 4 and 5)",
                 {"reconstruction_mse", "n_eff", "ari", "ari_fine", "predict_r2", "interp_piecewise_10",
                  "interp_piecewise_120"}},
                {paper_with("dim=2"), paper_with("dim=5"), paper_with("dim=8"), paper_with("dim=10"), default_row}),
      one_group({"interpolation",
                 "Interpolation schemes, with an anchor every 120 frames (Table 6)",
                 {"interp_piecewise_120", "interp_reference_120", "interp_monotone_120", "interp_geodesic_120",
                  "interp_spline_120", "interp_great-circle_120", "interp_corpus_120"}},
                {paper_row, plain_row, default_row}),
      one_group({"anchors",
                 "Interpolation by anchor step, and on the easiest and hardest film (Tables 7, 8 and 10)",
                 {"interp_piecewise_120", "interp_piecewise_40", "interp_piecewise_10", "interp_piecewise_2",
                  "interp_piecewise_10_easiest", "interp_piecewise_10_hardest", "interp_corpus_10"}},
                {paper_row, plain_row, geometric_row, default_row}),
      at_two_dimensions({"baselines",
                         "Linear and geometric baselines (Tables 9 and 10)",
                         {"reconstruction_mse", "iou_median", "knn_overlap", "ari", "occupancy", "predict_r2",
                          "interp_piecewise_10"}},
                        {paper_row, {"POD", "recipe=paper pod=on"}, geometric_row, default_row}),
      one_group({"metric",
                 "The graph's metric (Tables 11 and 14)",
                 {"edge_jaccard", "ari", "predict_r2", "interp_piecewise_120", "step_cv", "valid_frac", "spearman"}},
                {{"Euclidean", "recipe=paper"},
                 {"cosine", "recipe=paper metric=cosine"},
                 {"geodesic", "recipe=paper metric=geodesic"},
                 {"Minkowski, p = 3", "recipe=paper metric=minkowski minkowski-p=3"},
                 {"Minkowski, p = 1", "recipe=paper metric=minkowski minkowski-p=1"},
                 min_dist(0.8),
                 {"cosine, min-dist=0.8", "recipe=paper metric=cosine min-dist=0.8"},
                 default_row}),
      one_group({"min-dist",
                 "Regularisation strength (Table 12)",
                 {"ari", "anisotropy", "knn_overlap", "predict_r2", "interp_piecewise_120"}},
                {min_dist(0.01), min_dist(0.1), min_dist(0.3), min_dist(0.8), default_row}),
      one_group({"connectivity",
                 "Pieces of the latent (Table 13)",
                 {"components", "largest_component", "mixed_components", "topological_purity", "neighbour_distance"}},
                {plain_row, min_dist(0.01), min_dist(0.1), min_dist(0.3), min_dist(0.8), paper_with("dim=5"),
                 paper_with("dim=8"), paper_with("dim=10"), default_row}),
      variants_study(),
      one_group({"cleaning",
                 "Cleaning (section 5.3)",
                 {"valid_frac", "anisotropy", "reconstruction_mse", "ari", "predict_r2"}},
                {{"stage 1", "recipe=paper screen=strict"},
                 {"stages 1 and 2", "recipe=paper screen=strict outliers=percentile"},
                 {"stage 1, adaptive stage 2", "recipe=paper screen=strict outliers=adaptive"},
                 default_row}),
      rings_study(),
  };
}

Study grid_study(std::string_view grid) {
  Study study{
      "grid", "Grid", {"iou_median", "reconstruction_mse", "knn_overlap", "trustworthiness", "ari", "n_eff"}, {{}}};
  std::istringstream words{std::string(grid)};
  for (std::string word; words >> word;) {
    const std::size_t equals = word.find('=');
    require(equals != std::string::npos, "'", word, "' is not of the form name=value,value");
    const std::string name = word.substr(0, equals);
    require(name != "seed", "a study sets the seeds itself; give their number instead");
    const std::vector<std::string_view> values = grid_values(name, std::string_view(word).substr(equals + 1));
    require(study.arms.size() * values.size() <= 100'000, "the grid has more than 100,000 rows");
    std::vector<Arm> arms;
    for (const Arm& arm : study.arms) {
      for (const std::string_view value : values) {
        const std::string settings = text(arm.settings, arm.settings.empty() ? "" : " ", name, "=", value);
        arms.push_back({settings, settings});
      }
    }
    study.arms = std::move(arms);
  }
  require(!study.arms[0].settings.empty(), "the grid is empty");
  return study;
}

}  // namespace shrom
