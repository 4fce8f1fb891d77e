#include "elastic/elastic_fit.hpp"

#include <shrom/core/pca.hpp>
#include <shrom/knn/components.hpp>
#include <shrom/knn/layout.hpp>

#include "elastic/elastic_decoder.hpp"
#include "elastic/elastic_encoder.hpp"

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

namespace shrom {
namespace {

/// The fuzzy graph, with each weight squared. A plain shape is a fairly near neighbour of many intricate ones, and all
/// those weak edges together would pull it away from its own kind.
std::vector<knn::Edge> elastic_graph(const ElasticCurves& curves, const Fitting& fitting) {
  const Index k = std::min(fitting.options.neighbours, most_elastic_neighbours);
  std::vector<knn::Edge> edges =
      knn::fuzzy_graph(elastic_neighbours(curves, k, fitting.execution), fitting.execution.threads);
  for (knn::Edge& edge : edges) edge.weight *= edge.weight;
  return edges;
}

/// The principal components of the curves' chords, which give the map its overall arrangement.
MatrixF rough_map(const ElasticCurves& curves, Index dimension, int threads) {
  const Index components = std::min(dimension, curves.chords.cols());
  MatrixF places = MatrixF::Zero(curves.size(), dimension);
  places.leftCols(components) =
      core::project(core::fit_pca(curves.chords, components, threads), curves.chords, threads);
  return places;
}

void summarise_elastic_graph(Index size, std::span<const knn::Edge> edges, Summary& summary) {
  const Index pieces = std::ranges::max(knn::connected_components(size, edges)) + 1;
  summary.figures["graph_shapes"] = static_cast<double>(size);
  summary.figures["graph_pieces"] = static_cast<double>(pieces);
  summary.remarks.emplace_back(
      "near codes mean a small elastic distance, and long distances in the latent mean little");
  if (static_cast<double>(size) < summary.figures["trained_on"]) {
    summary.remarks.push_back(
        text("the map is laid out for a sample of ", size, " shapes, the landmarks, and others are placed among them"));
  }
}

}  // namespace

Codec fit_elastic_codec(const MatrixViewF& landmarks, const Representation& representation, Fitting& fitting) {
  const FitOptions& options = fitting.options;
  const Execution& execution = fitting.execution;
  require(landmarks.rows() >= 2, "option `metric=elastic` needs two shapes or more to lay out, not ", landmarks.rows(),
          "; raise option `landmarks` or option `max-shapes`");
  ElasticCurves curves(landmarks.leftCols(representation.curve_width()), execution.threads);
  const std::vector<knn::Edge> edges = elastic_graph(curves, fitting);
  summarise_elastic_graph(curves.size(), edges, fitting.summary);
  MatrixF codes =
      knn::lay_out(edges, rough_map(curves, options.dim, execution.threads), elastic_layout(options), execution);

  Codec codec{Chart<float>(options.chart, representation, options.dim)};
  fit_elastic_decoder(codec, codes, landmarks, fitting);
  codec.elastic =
      std::make_shared<ElasticEncoder>(std::move(curves), std::move(codes), representation.curve_width(), options);
  return codec;
}

}  // namespace shrom
