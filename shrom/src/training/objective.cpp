#include "training/objective.hpp"

#include <shrom/knn/components.hpp>
#include <shrom/trainer.hpp>

namespace shrom {
namespace {

/// The samples of one shard, in the tape's memory.
template <class T>
struct ShardSamples {
  std::span<Index> rows;  ///< Of the features. If they are edges, all heads and then all tails.
  Var<T> rarity;          ///< A column with the weight of each sample's reconstruction.
  bool are_edges;
  bool alternates;  ///< Whether only every other shard draws from the graph.
};

/// Draws `count` edges if they are wanted and the shard is one of the graph's, and else as many shapes.
template <class T>
ShardSamples<T> draw_samples(const Objective<T>& objective, Tape<T>& tape, core::Random& random, Index shard,
                             Index count, bool wants_edges) {
  // Edges reach only the shapes in the graph. If that is a sample, every other shard draws from all shapes.
  const ShapeGraph* const graph = objective.graph;
  const FitOptions& options = objective.options;
  const Index shapes = objective.features.rows();
  const bool graph_is_sample = graph != nullptr && std::ssize(graph->rows) < shapes;
  const bool alternates = graph_is_sample && options.batch >= 2 * shard_rows;
  const bool in_graph = graph != nullptr && (!alternates || shard % 2 == 0);
  const bool edges = in_graph && wants_edges;

  const std::span<Index> drawn = tape.template scratch<Index>(edges ? 2 * count : count);
  const Var<T> rarity = tape.matrix(count, 1);
  for (Index i = 0; i < count; ++i) {
    if (edges) {
      std::tie(drawn[i], drawn[count + i]) = graph->edges.draw(random);
    } else {
      drawn[i] = random.below(in_graph ? std::ssize(graph->rows) : shapes);
    }
    rarity.value(i, 0) = in_graph && options.rarity > 0.0 ? std::pow(graph->reach[drawn[i]], options.rarity) : 1.0;
  }
  if (in_graph && graph_is_sample) {
    for (Index& vertex : drawn) vertex = graph->rows[vertex];
  }
  return {drawn, rarity, edges, alternates};
}

/// The part of a batch that lies in the even shards. Their graph term stands for that of the others too.
double even_share(Index batch) {
  const Index pairs = batch / (2 * shard_rows);
  const Index rest = batch % (2 * shard_rows);
  return static_cast<double>(pairs * shard_rows + std::min(rest, shard_rows)) / static_cast<double>(batch);
}

/// Equation 9 at some of the codes, scaled up to stand for all of them.
template <class T>
Var<T> sampled_isometry_loss(const CodecOf<T>& codec, Var<T> codes) {
  constexpr Index one_in = 8;  // The paper takes 32 codes of a batch of 256.
  const Var<T> points = rows(codes, 0, (codes.rows() + one_in - 1) / one_in);
  const std::span<Var<T>> tangents = codes.tape->template scratch<Var<T>>(codes.cols());
  for (Index j = 0; j < codes.cols(); ++j) tangents[j] = codec.decode(along(points, j)).tangent;
  return scale(isometry_loss<T>(tangents), static_cast<T>(codes.rows()) / static_cast<T>(points.rows()));
}

}  // namespace

ShapeGraph build_graph(const MatrixViewF& features, const FitOptions& options, const Execution& execution) {
  const Index size = options.graph_size > 0 ? std::max<Index>(2, options.graph_size) : features.rows();
  std::vector<Index> rows = core::Random(0, "graph").sample(features.rows(), size);
  const bool all = std::ssize(rows) == features.rows();
  const MatrixF sample = all ? MatrixF() : select_rows(features, rows);
  const knn::Neighbours neighbours =
      knn::nearest_neighbours(all ? features : MatrixViewF(sample), options.neighbours, options.distance, execution);
  const std::vector<knn::Edge> edges = knn::fuzzy_graph(neighbours, execution.threads);

  constexpr float least_distance = 1e-6F;  // Keeps the mean positive if all shapes are copies.
  const RowF last = neighbours.distances.rightCols(1).transpose().array() + least_distance;
  const RowF reach = last / static_cast<float>(last.cast<double>().mean());
  const Index pieces = std::ranges::max(knn::connected_components(std::ssize(rows), edges)) + 1;
  return {std::move(rows), knn::EdgeSampler(edges), {reach.begin(), reach.end()}, pieces};
}

std::vector<double> term_weights(const FitOptions& options, double ramp) {
  std::vector<double> weights(term_count);
  weights[reconstruction_term] = 1.0;
  weights[graph_term] = options.lambda * ramp;
  weights[isometry_term] = options.isometry;
  return weights;
}

template <class T>
void Objective<T>::operator()(Tape<T>& tape, core::Random& random, Index shard, Index count,
                              std::span<const double> weights, std::span<Var<T>> terms) const {
  const ShardSamples<T> samples = draw_samples(*this, tape, random, shard, count, weights[graph_term] > 0.0);
  const nn::Dropout dropout{options.dropout, &random};
  const Var<T> z = codec.encoder(gather(tape, inputs, samples.rows), dropout);
  const Var<T> codes = rows(z, 0, count);  // One for each sample: of edges, the heads.

  const Var<T> errors =
      codec.chart.loss(codec.decoder(codes, dropout), features, samples.rows.first(count), options.outline);
  terms[reconstruction_term] = options.rarity > 0.0 ? multiply(errors, samples.rarity) : errors;
  if (samples.are_edges) {
    const Var<T> losses = graph_loss(z, graph_options, random);
    terms[graph_term] = samples.alternates ? scale(losses, static_cast<T>(1 / even_share(options.batch))) : losses;
  }
  if (weights[isometry_term] > 0.0) terms[isometry_term] = sampled_isometry_loss(codec, codes);
}

template struct Objective<float>;
template struct Objective<double>;

}  // namespace shrom
