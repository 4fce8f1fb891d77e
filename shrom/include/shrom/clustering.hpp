#pragma once

#include <shrom/eval/dbscan.hpp>
#include <shrom/eval/kmeans.hpp>
#include <shrom/io/columns.hpp>
#include <shrom/model.hpp>

namespace shrom {

enum class ClusterMethod { kmeans, dbscan, rings };
enum class ClusterIn { latent, shape };

struct ClusterOptions {
  /// Rings are ellipses in the plane of the most variance.
  ClusterMethod method = ClusterMethod::kmeans;
  /// Whether the codes are clustered, or the features themselves.
  ClusterIn space = ClusterIn::latent;
  /// The number of clusters of k-means or rings. With 0, it is chosen from the data.
  Index k = 0;
  /// The largest number that k-means may choose. More tries finer partitions, and takes longer.
  Index max_k = 12;
  /// DBSCAN's radius. More merges clusters. Several values or none make a sweep, whose steadiest result is kept.
  std::vector<double> eps;
  /// The shapes within that radius that make a core. More leaves more as noise. If empty, 5, 10 and 20 are tried.
  std::vector<Index> min_samples;
  /// Of the starts.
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
