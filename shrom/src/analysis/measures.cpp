#include <shrom/measures.hpp>

#include <cmath>

namespace shrom {
namespace {

constexpr Measure all_measures[] = {
    {"Reconstruction", "reconstruction_mse", "0", "", "mean squared error of the curve's features"},
    {"Reconstruction", "geodesic_mean", "0", "", "angle to the original's features, in radians"},
    {"Reconstruction", "hausdorff_mean", "0", "", "worst gap between the outlines, over sqrt(area)"},
    {"Reconstruction", "chamfer_mean", "0", "", "mean gap between the outlines, over sqrt(area)"},
    {"Reconstruction", "iou_median", "1", "", "intersection over union"},
    {"Reconstruction", "iou_mean", "1", "", "the same, averaged"},
    {"Reconstruction", "solidity_error", "0", "", "mean error of area over convex hull"},
    {"Reconstruction", "bodies_right", "1", "", "share with the right number of bodies and holes"},
    {"Neighbourhoods", "knn_overlap", "1", "", "nearest shapes that stay nearest in the latent"},
    {"Neighbourhoods", "trustworthiness", "1", "0.5", "1 less a penalty for false latent neighbours"},
    {"Neighbourhoods", "spearman", "1", "0", "rank correlation of latent and shape distances"},
    {"Clusters", "ari", "1", "0", "k-means in the latent against in shape space"},
    {"Clusters", "ari_fine", "1", "0", "the same with twice as many clusters"},
    {"Clusters", "silhouette", "1", "0", "separation of the latent's clusters"},
    {"Clusters", "label_ari", "1", "0", "k-means in the latent against the labels"},
    {"Latent geometry", "n_eff", "", "", "directions that the decoder uses, from 1 to d"},
    {"Latent geometry", "isometry_defect", "0", "", "how unevenly the decoder stretches directions"},
    {"Latent geometry", "anisotropy", "", "", "largest over smallest variance of the codes"},
    {"Decoded lattice", "valid_frac", "1", "", "nodes that are simple without untangling"},
    {"Decoded lattice", "step_cv", "0", "", "variation of the step between adjacent nodes"},
    {"Decoded lattice", "occupancy", "1", "", "nodes whose cell holds a code"},
    {"Decoded lattice", "lattice_solidity_sd", "", "", "variety of the nodes; 0 if all look alike"},
    {"Connectivity", "components", "", "", "pieces of the latent's 15-neighbour graph"},
    {"Connectivity", "largest_component", "", "", "share of the shapes in the largest"},
    {"Connectivity", "mixed_components", "", "", "pieces with both one body and several"},
    {"Connectivity", "topological_purity", "", "", "shapes of their piece's commoner class"},
    {"Connectivity", "neighbour_distance", "", "", "mean latent distance to those neighbours"},
    {"Shapes", "solidity", "", "", "mean area over convex hull; 1 is convex"},
    {"Shapes", "shape_silhouette", "1", "0", "separation of the clusters in shape space"},
    {"Shapes", "outline_dimension", "", "", "from the ten nearest outlines, without fine detail"},
    {"Shapes", "correlation_dimension", "", "", "from how the count of pairs grows with distance"},
    {"Shapes", "twonn_dimension", "", "", "from the two nearest neighbours"},
    {"Shapes", "levina_bickel_dimension", "", "", "from the ten nearest"},
    {"Shapes", "pca_dimension", "", "", "principal components for 95% of the variance"},
    {"Shapes", "shape_occupancy", "1", "", "evenness of 20 clusters in shape space"},
    {"Shapes", "parameter_entropy", "1", "", "evenness of the least evenly sampled parameter"},
};

}  // namespace

std::span<const Measure> measures() { return all_measures; }

double figure(const Figures& figures, std::string_view name) {
  const auto found = figures.find(std::string(name));
  return found == figures.end() ? NAN : found->second;
}

}  // namespace shrom
