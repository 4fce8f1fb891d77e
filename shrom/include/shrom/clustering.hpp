#pragma once

#include <shrom/eval/dbscan.hpp>
#include <shrom/eval/kmeans.hpp>
#include <shrom/io/columns.hpp>
#include <shrom/model.hpp>

namespace shrom {

enum class ClusterMethod { kmeans, dbscan, rings };
enum class ClusterIn { latent, shape };

/// clustering.cpp and `shrom cluster --help` say what each does.
struct ClusterOptions {
  ClusterMethod method = ClusterMethod::kmeans;
  ClusterIn space = ClusterIn::latent;
  Index k = 0;
  Index max_k = 12;
  std::vector<double> eps;
  std::vector<Index> min_samples;
  Index seed = 0;
};

[[nodiscard]] std::vector<Option> options_of(ClusterOptions& options);

/// One setting of DBSCAN's sweep.
struct SweepEntry {
  double eps;
  Index min_samples;
  Index clusters;
  double noise_share;
  double label_ari;
  bool chosen;
};

struct Clusters {
  // One entry a shape.
  std::vector<Index> labels;      ///< From 0; eval::noise for noise and for an empty frame.
  std::vector<double> distances;  ///< From the cluster's centre or ring; NaN without a cluster.
  Matrix memberships;             ///< In each ring. Empty for the other methods.

  // One entry a cluster.
  std::vector<Index> sizes;
  std::vector<Index> worst;  ///< The member with the greatest distance.
  /// The decoded centres of k-means. The middle of a ring, or of a cluster of any form, may be empty, so the other
  /// methods decode the member with the least distance.
  Shapes representatives;

  MatrixF points;  ///< What was clustered: the code or features of each shape that has a body.

  double silhouette = NAN;          ///< Without noise, and on a sample of at most 5,000.
  double label_ari = NAN;           ///< Against the shapes' own labels, if they have any.
  std::vector<double> silhouettes;  ///< For k = 2, 3, ..., if k-means had to choose.
  std::vector<SweepEntry> sweep;
};

/// Throws InputError if there is no shape, or the options do not suit the method or the model.
[[nodiscard]] Clusters cluster(const Model& model, const Shapes& shapes, const ClusterOptions& options = {},
                               const Execution& execution = {});

/// A row for each of the clustered shapes: shape, cluster, distance, and membership0, membership1, ... of any rings.
[[nodiscard]] io::Columns to_columns(const Clusters& clusters, const Shapes& shapes);

/// Where features are clustered: SRVFs on the sphere, and all others as they are.
[[nodiscard]] eval::Space shape_space(const Representation& representation);

/// Features as points of that space. Gap fractions lengthen an SRVF's row, which is scaled back.
[[nodiscard]] MatrixF in_shape_space(const Representation& representation, MatrixF features);

/// The adjusted Rand index of a partition against the labels of those shapes that have one; NaN with fewer than two
/// different labels.
[[nodiscard]] double label_ari(std::span<const std::string> names, std::span<const Index> labels);

/// The positions of the shapes that have a body. Throws InputError if there are none.
[[nodiscard]] std::vector<Index> occupied_frames(const Shapes& shapes);

}  // namespace shrom
