#include "training/objective.hpp"

#include <shrom/knn/components.hpp>

namespace shrom {

ShapeGraph build_graph(const MatrixViewF& features, const FitOptions& options, const Execution& execution) {
  const Index size = options.graph_size > 0 ? std::max<Index>(2, options.graph_size) : features.rows();
  std::vector<Index> rows = core::Random(0, "graph").sample(features.rows(), size);
  const bool all = std::ssize(rows) == features.rows();
  const MatrixF sample = all ? MatrixF() : select_rows(features, rows);
  const knn::Neighbours neighbours =
      knn::nearest_neighbours(all ? features : MatrixViewF(sample), options.neighbours, options.distance, execution);
  const std::vector<knn::Edge> edges = knn::fuzzy_graph(neighbours, execution.threads);

  const RowF last = neighbours.distances.rightCols(1).transpose().array() + 1e-6F;
  const RowF reach = last / static_cast<float>(last.cast<double>().mean());
  const Index pieces = std::ranges::max(knn::connected_components(std::ssize(rows), edges)) + 1;
  return {std::move(rows), knn::EdgeSampler(edges), {reach.begin(), reach.end()}, pieces};
}

template <class T>
void Objective<T>::operator()(Tape<T>& tape, core::Random& random, Index shard, Index count,
                              std::span<const double> weights, std::span<Var<T>> terms) const {
  // Edges reach only the shapes in the graph. If that is a sample, every other shard draws from all shapes.
  const bool alternate = graph != nullptr && std::ssize(graph->rows) < features.rows() && options.batch >= 64;
  const bool in_graph = graph != nullptr && (!alternate || shard % 2 == 0);
  const bool edges = in_graph && weights[graph_term] > 0.0;
  const std::span<Index> drawn = tape.template scratch<Index>(edges ? 2 * count : count);
  const Var<T> rarity = tape.matrix(count, 1);
  for (Index i = 0; i < count; ++i) {
    if (edges) {
      std::tie(drawn[i], drawn[count + i]) = graph->edges.draw(random);
    } else {
      drawn[i] = random.below(in_graph ? std::ssize(graph->rows) : features.rows());
    }
    rarity.value(i, 0) = in_graph && options.rarity > 0.0 ? std::pow(graph->reach[drawn[i]], options.rarity) : 1.0;
  }
  if (in_graph && std::ssize(graph->rows) < features.rows()) {
    for (Index& vertex : drawn) vertex = graph->rows[vertex];
  }

  const nn::Dropout dropout{options.dropout, &random};
  const Var<T> z = codec.encoder(gather(tape, inputs, drawn), dropout);
  const Var<T> heads = rows(z, 0, count);
  terms[reconstruction] =
      codec.chart.loss(codec.decoder(heads, dropout), features, drawn.first(count), options.outline);
  if (options.rarity > 0.0) terms[reconstruction] = multiply(terms[reconstruction], rarity);
  if (edges) {
    const Var<T> losses = graph_loss(z, graph_options, random);
    terms[graph_term] = alternate ? combine(1, losses, 1, losses) : losses;
  }
  if (weights[isometry] > 0.0) {
    // At an eighth of the codes: the paper's 32 of a batch of 256.
    const Var<T> points = rows(z, 0, (count + 7) / 8);
    const std::span<Var<T>> tangents = tape.template scratch<Var<T>>(z.cols());
    for (Index j = 0; j < z.cols(); ++j) tangents[j] = codec.decode(along(points, j)).tangent;
    const Var<T> losses = isometry_loss<T>(tangents);
    terms[isometry] = combine(static_cast<T>(count) / static_cast<T>(points.rows()), losses, 0, losses);
  }
}

template struct Objective<float>;
template struct Objective<double>;

}  // namespace shrom
