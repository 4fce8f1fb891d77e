#include "surrogate/kriging/run_films.hpp"

#include <shrom/core/parallel.hpp>
#include <shrom/core/random.hpp>
#include <shrom/core/statistics.hpp>

#include <algorithm>

namespace shrom {
namespace {

/// Rows in which each entry counts for about as much as the nodes that it moves. The position counts for no more than
/// the shape does, lest a drop's flight hide all else.
struct Weighting {
  RowF factors;
  float position_discount = 0.0F;  // The part of the columns' mean that is taken off each of them.

  Weighting(const FieldCodec& codec, const MatrixF& sample) : factors(RowF::Ones(codec.width())) {
    const auto nodes = static_cast<float>(codec.rows() * FieldCodec::columns);
    factors.head(FieldCodec::columns).setConstant(std::sqrt(static_cast<float>(codec.rows())));
    factors[FieldCodec::middle_entry] = std::sqrt(nodes);
    factors[FieldCodec::half_width_entry] = std::sqrt(nodes) / 2;

    const MatrixF centred = sample.rowwise() - sample.colwise().mean();
    const float position = std::sqrt(nodes) * centred.leftCols(FieldCodec::columns).rowwise().mean().norm();
    position_discount = 1.0F;
    const float shape = (*this)(centred).norm();
    position_discount = position > shape ? 1 - shape / position : 0.0F;
  }

  /// As a matrix it is symmetric, so it serves for rows and for axes alike.
  [[nodiscard]] MatrixF operator()(MatrixF rows) const {
    for (auto row : rows.rowwise()) {
      row.head(FieldCodec::columns).array() -= position_discount * row.head(FieldCodec::columns).mean();
      row.array() *= factors.array();
    }
    return rows;
  }
};

MatrixF find_score_axes(const RunFilms& films, int threads) {
  constexpr Index sample_size = 400;
  constexpr Index most_scores = 24;  // They hold 99% of the variance of films that break up and merge.
  const MatrixF sample = select_rows(films.fields, core::Random(0, "fields").sample(films.fields.rows(), sample_size));
  const Weighting weigh(films.codec, sample);
  const core::Pca pca = core::fit_pca(weigh(sample), std::min(most_scores, sample.rows() - 1), threads);
  return weigh(pca.axes.transpose()).transpose();
}

bool conserves_amount(const RunFilms& films) {
  constexpr double usual_drift = 0.03;  // A solver, or tracing, loses and gains so much of what is in truth conserved.
  constexpr double most_drift = 0.1;    // If any run changes more, as by evaporating, then a predicted one may too.
  std::vector<double> drifts;
  for (Index r = 0; r < films.runs(); ++r) {
    const auto [least, most] =
        std::minmax_element(&films.log_amounts[films.first[r]], films.log_amounts.data() + films.first[r + 1]);
    drifts.push_back(*most - *least);
  }
  return core::median(drifts) <= usual_drift && std::ranges::max(drifts) <= most_drift;
}

}  // namespace

RunFilms::Moment RunFilms::at(Index run, double time) const {
  const Index last = first[run + 1] - 1;
  const double within = std::clamp(time, times[first[run]], times[last]);
  const double overshoot = end > start ? std::abs(time - within) / (end - start) : 0.0;
  const Index after = std::lower_bound(&times[first[run]], &times[last], within) - times.data();
  if (after == first[run]) return {after, after, 0.0, overshoot};
  return {after - 1, after, (within - times[after - 1]) / (times[after] - times[after - 1]), overshoot};
}

double RunFilms::log_amount_at(Index run, double time) const {
  const Moment moment = at(run, time);
  return std::lerp(log_amounts[moment.before], log_amounts[moment.after], moment.part);
}

geometry::Shape RunFilms::shape_of(Index frame) const {
  return codec.decode(row_span(fields, frame), std::exp(log_amounts[frame]));
}

bool RunFilms::cover(double time) const {
  constexpr double slack = 0.01;
  Index going = 0;
  for (Index r = 0; r < runs(); ++r) going += at(r, time).overshoot <= slack ? 1 : 0;
  return going >= 2;
}

void RunFilms::finish() {
  start = std::ranges::min(times);
  end = std::ranges::max(times);
  conserves = conserves_amount(*this);
}

RunFilms encode_runs(const geometry::Shapes& shapes, std::span<const std::vector<Index>> runs,
                     const Execution& execution) {
  constexpr Index frames_a_task = 8;
  RunFilms films;
  std::vector<Index> rows;
  for (const std::vector<Index>& run : runs) {
    rows.insert(rows.end(), run.begin(), run.end());
    films.first.push_back(std::ssize(rows));
    for (const Index i : run) films.times.push_back(shapes.time.empty() ? 0.0 : shapes.time[i]);
  }
  films.codec = FieldCodec::fit(shapes, rows);
  films.fields.setZero(std::ssize(rows), films.codec.width());
  films.log_amounts.resize(rows.size());
  core::parallel_blocks(std::ssize(rows), frames_a_task, execution, "level sets", [&](Index begin, Index end) {
    for (Index k = begin; k < end; ++k) {
      const double amount = films.codec.encode(shapes[rows[k]], row_span(films.fields, k));
      require(amount > 0.0, shapes.place(rows[k]), ": it encloses nothing");
      films.log_amounts[k] = std::log(amount);
    }
  });
  films.to_scores = find_score_axes(films, execution.threads);
  films.scores = (films.fields * films.to_scores).cast<double>();
  films.finish();
  return films;
}

}  // namespace shrom
