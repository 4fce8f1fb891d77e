#include <shrom/core/error.hpp>
#include <shrom/core/padded.hpp>
#include <shrom/core/sphere.hpp>
#include <shrom/geometry/alignment.hpp>
#include <shrom/geometry/fourier.hpp>

#include <algorithm>
#include <cassert>
#include <complex>

namespace shrom::geometry {
namespace {

using Warp = std::vector<Match>;

Index wrapped(Index i, Index n) { return (i % n + n) % n; }

/// Calls `use(i, j, p, q)` for each stretch of a warp on which both curves are constant: it takes the share p of sample
/// i of the first, and the share q of sample j of the second. p and q are given by their roots.
template <class Use>
void for_each_stretch(const Warp& warp, Index n, const Use& use) {
  Index i = wrapped(warp.front().a, n);
  Index j = wrapped(warp.front().b, n);
  for (std::size_t knot = 1; knot < warp.size(); ++knot) {
    // A step of p samples against q has p q equal parts: q in each sample of the first, and p in each of the second.
    const Index p = warp[knot].a - warp[knot - 1].a;
    const Index q = warp[knot].b - warp[knot - 1].b;
    Index a_end = q;  // The part at which sample i ends.
    Index b_end = p;  // The part at which sample j ends.
    for (Index at = 0; at < p * q;) {
      const Index end = std::min(a_end, b_end);
      const auto parts = static_cast<float>(end - at);
      use(i, j, std::sqrt(parts / static_cast<float>(q)), std::sqrt(parts / static_cast<float>(p)));
      at = end;
      if (at == a_end) {
        a_end += q;
        i = i + 1 < n ? i + 1 : 0;
      }
      if (at == b_end) {
        b_end += p;
        j = j + 1 < n ? j + 1 : 0;
      }
    }
  }
}

Complex sample_of(std::span<const float> srvf, Index i) { return {srvf[2 * i], srvf[2 * i + 1]}; }

/// The inner product of a with the warped b. Its argument is the best rotation, and its modulus the cosine after that.
Complex correlation(std::span<const float> a, std::span<const float> b, const Warp& warp) {
  Complex sum;
  for_each_stretch(warp, std::ssize(a) / 2, [&](Index i, Index j, double p, double q) {
    sum += p * q * times(sample_of(a, i), std::conj(sample_of(b, j)));
  });
  return sum;
}

/// The alignment with this warp and angle. Its distance comes from the chord, which stays accurate for curves that
/// nearly agree.
Alignment measured(std::span<const float> a, std::span<const float> b, Warp warp, double angle) {
  const Complex turn = std::polar(1.0, angle);
  double squared = 0.0;
  for_each_stretch(warp, std::ssize(a) / 2, [&](Index i, Index j, double p, double q) {
    squared += std::norm(p * sample_of(a, i) - q * times(turn, sample_of(b, j)));
  });
  return {core::angle_of_chord(std::sqrt(squared)), angle, std::move(warp)};
}

/// The warp that only moves the start point of b.
Warp shifted(Index shift, Index n) { return {{0, shift}, {n, shift + n}}; }

/// An SRVF, laid out so that its correlations with others, at every shift of its start point, are matrix products.
class Shifts {
 public:
  explicit Shifts(std::span<const float> b) : n_(std::ssize(b) / 2), parts_(3, n_ + core::padded(n_)) {
    for (Index i = 0; i < parts_.cols(); ++i)
      parts_.col(i) << b[2 * (i % n_)], b[2 * (i % n_) + 1], -b[2 * (i % n_) + 1];
  }

  /// For each row of `a`, a row of real parts in the upper half, and one of imaginary parts in the lower.
  [[nodiscard]] core::Padded<float> correlations(const MatrixViewF& a) const {
    core::Padded<float> result(2 * a.rows(), n_);
    // With a stride of 1, row k of the right factor is a coordinate of b from sample k on.
    const auto term = [&](Index coordinate, Index part) {
      return core::Factors<float>{a.data() + coordinate, a.outerStride(), 2, &parts_(part, 0), 1, n_};
    };
    const core::Factors<float> terms[2][2] = {{term(0, 0), term(1, 1)}, {term(1, 0), term(0, 2)}};
    const core::Block<float> all = result.block();
    for (const Index half : {0, 1}) {
      core::kernels().f32.gemm(
          {terms[half], 2, a.rows(), all.stride(), nullptr, 0, all.row(half * a.rows()), all.stride()});
    }
    return result;
  }

  /// The distance from `a` to b, shifted and turned.
  [[nodiscard]] float distance(std::span<const float> a, Index shift, Complex turn) const {
    const auto coordinate = [&](Index first) {
      return Eigen::Map<const RowF, 0, Eigen::InnerStride<2>>(&a[first], n_);
    };
    const auto x = parts_.row(0).segment(shift, n_);
    const auto y = parts_.row(1).segment(shift, n_);
    const auto cosine = static_cast<float>(turn.real());
    const auto sine = static_cast<float>(turn.imag());
    const float squared =
        (coordinate(0) - cosine * x + sine * y).squaredNorm() + (coordinate(1) - sine * x - cosine * y).squaredNorm();
    return static_cast<float>(core::angle_of_chord(std::sqrt(squared)));
  }

 private:
  Index n_;        // The number of samples.
  MatrixF parts_;  // The rows x, y and -y of b. Each goes twice round the curve, so that any shift is one segment.
};

/// The correlation at every shift of b's start point.
std::vector<Complex> shift_correlations(std::span<const float> a, std::span<const float> b) {
  const core::Padded<float> parts = Shifts(b).correlations(as_row(a));
  std::vector<Complex> result(a.size() / 2);
  for (Index s = 0; s < std::ssize(result); ++s) result[s] = {parts.block()(0, s), parts.block()(1, s)};
  return result;
}

void check_sizes(Index a, Index b) {
  require(a == b && a >= 6 && a % 2 == 0, "alignment needs two SRVFs of the same three points or more, got ", a,
          " and ", b, " numbers");
}

/// The tables of the dynamic programme, kept from one pass to the next.
class Warper {
 public:
  void resize(Index n) {
    if (n == n_) return;
    n_ = n;
    width_ = core::padded(2 * n / 5);  // A warp may stray a fifth of the way round, to either side.
    stride_ = width_ + 2 * core::row_padding;
    a_.resize(2 * n);
    bx_.resize(n + width_);
    by_.resize(n + width_);
    products_.assign((n + 3) * stride_, 0.0F);
    scores_.assign((n + 3) * stride_, unreachable);
    choices_.resize((n + 3) * stride_);
  }

  /// The best warp once round from `anchor`, with b turned by `angle`. An open warp may start and end anywhere in the
  /// band, which finds a good anchor for a closed one.
  Warp best(std::span<const float> a, std::span<const float> b, Match anchor, double angle, bool closed) {
    load_curves(a, b, anchor, angle);
    fill_tables(closed);
    return trace_back(anchor, closed);
  }

 private:
  static constexpr float unreachable = -1e30F;  // A score that no sum of products can raise to a real one.

  /// The column of the band that lies on the diagonal.
  [[nodiscard]] Index middle() const { return width_ / 2; }
  /// Where row 0 and column 0 lie in a table: after two rows and a margin.
  [[nodiscard]] Index origin() const { return 2 * stride_ + core::row_padding; }

  /// Copies both curves from the anchor on, with b turned and begun half a band earlier.
  void load_curves(std::span<const float> a, std::span<const float> b, Match anchor, double angle) {
    assert(std::ssize(a) == 2 * n_ && std::ssize(b) == 2 * n_);
    std::rotate_copy(a.begin(), a.begin() + 2 * wrapped(anchor.a, n_), a.end(), a_.begin());
    const Complex turn = std::polar(1.0, angle);
    Index j = wrapped(anchor.b - middle(), n_);
    for (Index at = 0; at < n_ + width_; ++at) {
      const Complex turned = times(turn, sample_of(b, j));
      bx_[at] = static_cast<float>(turned.real());
      by_[at] = static_cast<float>(turned.imag());
      j = j + 1 < n_ ? j + 1 : 0;
    }
  }

  void fill_tables(bool closed) {
    float* const scores = &scores_[origin()];
    std::fill_n(scores, width_, closed ? unreachable : 0.0F);
    scores[middle()] = 0.0F;
    core::kernels().warp_band(
        {a_.data(), bx_.data(), by_.data(), n_, width_, &products_[origin()], scores, &choices_[origin()]});
  }

  /// Follows the chosen steps from the last row to the first.
  [[nodiscard]] Warp trace_back(Match anchor, bool closed) const {
    const float* const last = &scores_[origin() + n_ * stride_];
    Index column = closed ? middle() : std::max_element(last, last + width_) - last;
    Warp warp;
    warp.reserve(n_ + 1);
    for (Index row = n_;;) {
      assert(row >= 0 && column >= 0 && column < width_);
      warp.push_back({anchor.a + row, anchor.b + row + column - middle()});
      if (row == 0) break;
      const auto [p, q] = core::warp_steps[choices_[origin() + row * stride_ + column]];
      row -= p;
      column += p - q;
    }
    std::reverse(warp.begin(), warp.end());
    return warp;
  }

  Index n_ = 0;                             // The samples of each curve.
  Index width_ = 0;                         // The columns of the band.
  Index stride_ = 0;                        // The same with both margins.
  core::LineVector<float> a_;               // The first curve, interleaved.
  core::LineVector<float> bx_;              // The x components of the second.
  core::LineVector<float> by_;              // Its y components.
  core::LineVector<float> products_;        // The inner product of each pair of samples in the band.
  core::LineVector<float> scores_;          // The best inner product up to each entry.
  core::LineVector<std::int32_t> choices_;  // The step that gives it.
};

struct Attempt {
  Warp warp;            ///< A candidate.
  Complex correlation;  ///< The inner product of the curves under it.

  /// The better attempt comes first.
  bool operator<(const Attempt& other) const { return std::norm(correlation) > std::norm(other.correlation); }
};

/// Improves on the rigid alignment by alternating between warp and rotation. Each pass is anchored halfway along the
/// one before, so that no point stays pinned.
Attempt best_warp(std::span<const float> a, std::span<const float> b, const std::vector<Complex>& at_shift,
                  Attempt best) {
  constexpr std::size_t starts = 8;     // Evenly spaced, they lie closer together than a warp can stray.
  constexpr std::size_t finalists = 3;  // The best open warp need not lead to the best closed one.
  constexpr int most_rounds = 8;        // Bounds the time for a pair that keeps gaining a little.
  constexpr double least_gain = 1e-3;  // Of what the cosine still lacks of 1. A smaller gain is not worth another pass.
  const Index n = std::ssize(a) / 2;
  thread_local Warper warper;
  warper.resize(n);
  const auto pass = [&](Match anchor, Complex before, bool closed) {
    Warp warp = warper.best(a, b, anchor, std::arg(before), closed);
    const Complex after = correlation(a, b, warp);
    return Attempt{std::move(warp), after};
  };
  const auto close = [&](const Attempt& from) { return pass(from.warp[from.warp.size() / 2], from.correlation, true); };

  std::array<Attempt, starts> attempts;
  for (Index i = 0; i < std::ssize(attempts); ++i) {
    const Index shift = (best.warp[0].b + i * n / std::ssize(attempts)) % n;
    attempts[i] = pass({0, shift}, at_shift[shift], false);
  }
  std::stable_sort(attempts.begin(), attempts.end());
  for (const Attempt& attempt : std::span(attempts).first(finalists)) best = std::min(best, close(attempt));
  for (int round = 0; round < most_rounds; ++round) {
    const Attempt next = close(best);
    const double gain = std::abs(next.correlation) - std::abs(best.correlation);
    best = std::min(best, next);
    if (gain <= least_gain * (1.0 - std::abs(best.correlation))) break;
  }
  return best;
}

}  // namespace

Alignment align(std::span<const float> a, std::span<const float> b, Align mode) {
  check_sizes(std::ssize(a), std::ssize(b));
  const Index n = std::ssize(a) / 2;
  if (mode == Align::none || std::ranges::equal(a, b)) return measured(a, b, shifted(0, n), 0.0);
  if (std::ranges::lexicographical_compare(b, a)) {  // One order for each pair makes the search symmetric.
    Alignment inverse = align(b, a, mode);
    inverse.angle = -inverse.angle;
    for (Match& match : inverse.warp) std::swap(match.a, match.b);
    return inverse;
  }
  const std::vector<Complex> at_shift = shift_correlations(a, b);
  const Index shift = std::ranges::max_element(at_shift, {}, [](Complex c) { return std::norm(c); }) - at_shift.begin();
  Attempt best{shifted(shift, n), correlation(a, b, shifted(shift, n))};
  require(std::isfinite(std::norm(best.correlation)), "cannot align an SRVF that is not finite");
  if (mode == Align::elastic) best = best_warp(a, b, at_shift, std::move(best));
  return measured(a, b, std::move(best.warp), std::arg(best.correlation));
}

RowF rigid_distances(const MatrixViewF& rows, std::span<const float> b) {
  check_sizes(rows.cols(), std::ssize(b));
  const Shifts shifts(b);
  const core::Padded<float> parts = shifts.correlations(rows);
  RowF distances(rows.rows());
  RowF norms;
  for (Index i = 0; i < rows.rows(); ++i) {
    const auto real = as_row(parts.block().span(i));
    const auto imaginary = as_row(parts.block().span(rows.rows() + i));
    norms = real.cwiseAbs2() + imaginary.cwiseAbs2();
    require(std::isfinite(norms[0]), "cannot align an SRVF that is not finite");
    const Index shift = std::ranges::find(row_span(norms, 0), norms.maxCoeff()) - row_span(norms, 0).begin();
    const Complex best(real[shift], imaginary[shift]);
    const Complex turn = best == 0.0 ? 1.0 : best / std::sqrt(std::norm(best));
    const bool same = std::ranges::equal(row_span(rows, i), b);
    distances[i] = same ? 0.0F : shifts.distance(row_span(rows, i), shift, turn);
  }
  return distances;
}

RowF aligned(std::span<const float> b, const Alignment& alignment) {
  const Complex turn = std::polar(1.0, alignment.angle);
  RowF result = RowF::Zero(std::ssize(b));
  for_each_stretch(alignment.warp, std::ssize(b) / 2, [&](Index i, Index j, double p, double q) {
    const Complex part = p * q * times(turn, sample_of(b, j));
    result[2 * i] += static_cast<float>(part.real());
    result[2 * i + 1] += static_cast<float>(part.imag());
  });
  return result.normalized();
}

}  // namespace shrom::geometry
