#include <shrom/losses.hpp>

namespace shrom {
namespace {

/// Makes `losses` a function of x whose derivative, row by row, has been left in `slopes`.
template <class T>
void record_slopes(Var<T> losses, Var<T> x, core::Block<T> slopes) {
  x.tape->record(losses, [=] {
    const auto add_scaled = core::kernels_of<T>().add_scaled;
    for (Index i = 0; i < x.rows(); ++i)
      add_scaled(losses.gradient(i, 0), slopes.row(i), x.gradient.row(i), slopes.stride());
  });
}

}  // namespace

template <class T>
Var<T> outline_loss(Var<T> predicted, Var<T> truth, Index points, const OutlineWeights& weights) {
  Tape<T>& tape = *predicted.tape;
  const Var<T> losses = tape.matrix(predicted.rows(), 1, predicted.has_gradient());
  const core::Block<T> slopes = tape.matrix(predicted.rows(), predicted.cols()).value;
  const std::span<T> drift = tape.template scratch<T>(2 * points);
  const std::span<T> errors = tape.template scratch<T>(points);
  const T per_point = T(1) / static_cast<T>(points);
  const auto slide = static_cast<T>(weights.slide * weights.slide);
  const auto step_weight = static_cast<T>(weights.steps / 16);  // The steps of a square of unit area are 4 long.
  const auto gap_weight = static_cast<T>(weights.gaps);
  const auto subtract_mean = [&](T* pairs) {
    T x = 0;
    T y = 0;
    for (Index i = 0; i < points; ++i) x += pairs[2 * i], y += pairs[2 * i + 1];
    for (Index i = 0; i < points; ++i) pairs[2 * i] -= x * per_point, pairs[2 * i + 1] -= y * per_point;
  };

  for (Index row = 0; row < predicted.rows(); ++row) {
    const T* const v = truth.value.row(row);
    const T* const w = predicted.value.row(row);
    T* const d = drift.data();
    T* const slope = slopes.row(row);

    // How far the middle of each predicted step lies from the true one, once the curve is closed and centred.
    for (Index i = 0; i < 2 * points; ++i) d[i] = (w[i] - v[i]) * per_point;
    subtract_mean(d);
    T x = 0;
    T y = 0;
    for (Index i = 0; i < points; ++i) {
      x += d[2 * i], y += d[2 * i + 1];
      d[2 * i] = x - d[2 * i] / 2, d[2 * i + 1] = y - d[2 * i + 1] / 2;
    }
    subtract_mean(d);

    // The cross product is the area swept between the two outlines. Sliding along the outline sweeps none, and
    // counts only a little. Then d becomes the derivative by itself.
    for (Index i = 0; i < points; ++i) {
      const T across = v[2 * i] * d[2 * i + 1] - v[2 * i + 1] * d[2 * i];
      const T along = v[2 * i] * d[2 * i] + v[2 * i + 1] * d[2 * i + 1];
      errors[i] = std::sqrt(across * across + slide * along * along + T(1e-4));
      const T scale = per_point / errors[i];
      d[2 * i] = scale * (slide * along * v[2 * i] - across * v[2 * i + 1]);
      d[2 * i + 1] = scale * (slide * along * v[2 * i + 1] + across * v[2 * i]);
    }

    // The adjoints of the three linear maps above, last first.
    subtract_mean(d);
    x = y = 0;
    T total = 0;
    for (Index i = points - 1; i >= 0; --i) {
      x += d[2 * i], y += d[2 * i + 1];
      d[2 * i] = x - d[2 * i] / 2, d[2 * i + 1] = y - d[2 * i + 1] / 2;
      total += errors[i];
    }
    subtract_mean(d);

    const Index gaps = predicted.cols() - 2 * points;
    const auto squared_distance = core::kernels_of<T>().squared_distance;
    total += step_weight * squared_distance(w, v, 2 * points) +
             gap_weight * squared_distance(w + 2 * points, v + 2 * points, gaps);
    losses.value(row, 0) = total * per_point;
    for (Index i = 0; i < 2 * points; ++i) slope[i] = per_point * (d[i] + 2 * step_weight * (w[i] - v[i]));
    for (Index i = 2 * points; i < predicted.cols(); ++i) slope[i] = per_point * 2 * gap_weight * (w[i] - v[i]);
  }
  record_slopes(losses, predicted, slopes);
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
      Index other = head + edges;
      if (k > 0) {  // Either end of any other edge.
        const Index draw = random.below(2 * (edges - 1));
        other = draw / 2 + (draw / 2 >= head ? 1 : 0) + (draw % 2) * edges;
      }
      // The small constants keep the gradient finite where two codes coincide.
      T squared = T(1e-8);
      for (Index j = 0; j < z.cols(); ++j)
        squared += (z.value(head, j) - z.value(other, j)) * (z.value(head, j) - z.value(other, j));
      const T odds = a * std::pow(squared, b);  // (1 - q) / q, for the q of Equation 6.
      const T far = odds + T(1e-4);
      loss += k == 0 ? std::log(1 + odds) : repulsion * std::log(1 + 1 / far);
      const T by_odds = k == 0 ? 1 / (1 + odds) : -repulsion / (far * (1 + far));
      pairs[head * per_edge + k] = {other, by_odds * b * odds / squared};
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
      squares = i == 0 ? multiply(entry, entry) : combine(1, squares, i == j ? 1 : 2, multiply(entry, entry));
      if (i == j) trace = i == 0 ? entry : combine(1, trace, 1, entry);
    }
  }
  return combine(1, squares, T(-1) / static_cast<T>(tangents.size()), multiply(trace, trace));
}

template Var<float> outline_loss(Var<float>, Var<float>, Index, const OutlineWeights&);
template Var<double> outline_loss(Var<double>, Var<double>, Index, const OutlineWeights&);
template Var<float> graph_loss(Var<float>, const GraphLossOptions&, core::Random&);
template Var<double> graph_loss(Var<double>, const GraphLossOptions&, core::Random&);
template Var<float> isometry_loss(std::span<const Var<float>>);
template Var<double> isometry_loss(std::span<const Var<double>>);

}  // namespace shrom
