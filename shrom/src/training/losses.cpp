#include "training/losses.hpp"

namespace shrom {
namespace {

/// The loss of two codes, and its derivative by their squared distance s. Their affinity in Equation 6 is
/// q = 1 / (1 + odds), with odds = a s^b.
template <class T>
struct PairLoss {
  T value;
  T slope;
};

/// For the ends of an edge: -log q = log(1 + odds).
template <class T>
PairLoss<T> attraction_at(T squared, T a, T b) {
  const T odds = a * std::pow(squared, b);
  const T by_odds = 1 / (1 + odds);
  return {std::log(1 + odds), by_odds * b * odds / squared};
}

/// For a non-edge: -weight log(1 - q) = weight log(1 + 1 / odds).
template <class T>
PairLoss<T> repulsion_at(T squared, T a, T b, T weight) {
  constexpr T least_odds = T(1e-4);  // Keeps the loss finite where two codes coincide.
  const T odds = a * std::pow(squared, b);
  const T padded = odds + least_odds;
  const T by_odds = -weight / (padded * (1 + padded));
  return {weight * std::log(1 + 1 / padded), by_odds * b * odds / squared};
}

template <class T>
T squared_code_distance(Var<T> z, Index one, Index other) {
  constexpr T least_square = T(1e-8);  // The slopes divide by the result.
  T squared = least_square;
  for (Index j = 0; j < z.cols(); ++j) {
    const T difference = z.value(one, j) - z.value(other, j);
    squared += difference * difference;
  }
  return squared;
}

/// The row of either end of any edge but `own`.
Index draw_negative(Index own, Index edges, core::Random& random) {
  const Index draw = random.below(2 * (edges - 1));
  const Index edge = draw / 2 < own ? draw / 2 : draw / 2 + 1;
  const bool is_tail = draw % 2 == 1;
  return is_tail ? edges + edge : edge;
}

}  // namespace

template <class T>
Var<T> outline_loss(const Chart<T>& chart, Var<T> output, Var<T> truth, const OutlineWeights& weights) {
  const Var<T> losses = output.tape->matrix(output.rows(), 1, output.has_gradient());
  const core::Block<T> slopes = truth.value;  // The kernel writes the loss's derivatives over the truth.

  core::kernels_of<T>().compare_outlines(
      {.predicted = output.value.data,
       .factors = chart.output_scale.data(),
       .offsets = chart.output_mean.data(),
       .truth = slopes.data,
       .rows = slopes.rows,
       .columns = slopes.cols,
       .stride = slopes.stride(),
       .points = chart.curve_width / 2,
       .slide = static_cast<T>(weights.slide * weights.slide),
       .steps = static_cast<T>(weights.steps / 16),  // The steps of a square of unit area are 4 long.
       .gaps = static_cast<T>(weights.gaps),
       .losses = losses.value.data,
       .scratch = core::thread_scratch<T>(3 * core::row_padding * slopes.stride())});
  output.tape->record(losses, [=] {
    const auto add_scaled = core::kernels_of<T>().add_scaled;
    for (Index i = 0; i < slopes.rows; ++i)
      add_scaled(losses.gradient(i, 0), slopes.row(i), output.gradient.row(i), slopes.stride());
  });
  return losses;
}

template <class T>
Var<T> graph_loss(Var<T> z, const GraphLossOptions& options, core::Random& random) {
  /// Two rows, and the derivative of their loss by their squared distance.
  struct Pair {
    Index other;
    T slope;
  };
  const Index edges = z.rows() / 2;
  const Index per_edge = 1 + (edges > 1 ? options.negatives : 0);
  const auto a = static_cast<T>(options.affinity.a);
  const auto b = static_cast<T>(options.affinity.b);
  const auto repulsion = static_cast<T>(options.repulsion / static_cast<double>(std::max<Index>(1, options.negatives)));
  const Var<T> losses = z.tape->matrix(edges, 1, z.has_gradient());
  const std::span<Pair> pairs = z.tape->template scratch<Pair>(edges * per_edge);

  for (Index head = 0; head < edges; ++head) {
    T loss = 0;
    for (Index k = 0; k < per_edge; ++k) {
      const bool is_edge = k == 0;
      const Index other = is_edge ? head + edges : draw_negative(head, edges, random);
      const T squared = squared_code_distance(z, head, other);
      const PairLoss<T> pair = is_edge ? attraction_at(squared, a, b) : repulsion_at(squared, a, b, repulsion);
      loss += pair.value;
      pairs[head * per_edge + k] = {other, pair.slope};
    }
    losses.value(head, 0) = loss;
  }

  z.tape->record(losses, [=] {
    for (Index head = 0; head < edges; ++head) {
      for (const auto& [other, slope] : pairs.subspan(head * per_edge, per_edge)) {
        for (Index j = 0; j < z.cols(); ++j) {
          const T pull = 2 * losses.gradient(head, 0) * slope * (z.value(head, j) - z.value(other, j));
          z.gradient(head, j) += pull;
          z.gradient(other, j) -= pull;
        }
      }
    }
  });
  return losses;
}

template <class T>
Var<T> isometry_loss(std::span<const Var<T>> tangents) {
  // With G = J'J and c = tr(G) / d, |G - cI|^2 = |G|^2 - tr(G)^2 / d.
  Var<T> trace;
  Var<T> squares;
  for (std::size_t i = 0; i < tangents.size(); ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      const Var<T> entry = row_dots(tangents[i], tangents[j]);
      const Var<T> square = multiply(entry, entry);
      if (i == 0) {
        squares = square;
        trace = entry;
      } else if (i == j) {
        squares = add(squares, square);
        trace = add(trace, entry);
      } else {
        squares = combine(1, squares, 2, square);  // G is symmetric, so this entry stands for two.
      }
    }
  }
  return combine(1, squares, T(-1) / static_cast<T>(tangents.size()), multiply(trace, trace));
}

template Var<float> outline_loss(const Chart<float>&, Var<float>, Var<float>, const OutlineWeights&);
template Var<double> outline_loss(const Chart<double>&, Var<double>, Var<double>, const OutlineWeights&);
template Var<float> graph_loss(Var<float>, const GraphLossOptions&, core::Random&);
template Var<double> graph_loss(Var<double>, const GraphLossOptions&, core::Random&);
template Var<float> isometry_loss(std::span<const Var<float>>);
template Var<double> isometry_loss(std::span<const Var<double>>);

}  // namespace shrom
