#include <shrom/core/error.hpp>
#include <shrom/core/parallel.hpp>
#include <shrom/core/random.hpp>
#include <shrom/eval/permanova.hpp>

#include <algorithm>
#include <map>
#include <utility>

namespace shrom::eval {
namespace {

using Members = std::vector<std::vector<Index>>;  // The rows of each stratum.

/// The rows of each stratum that has any.
Members members_of_strata(std::span<const Index> strata) {
  Members members(std::ranges::max(strata) + 1);
  for (Index i = 0; i < std::ssize(strata); ++i) members[strata[i]].push_back(i);
  std::erase_if(members, [](const std::vector<Index>& rows) { return rows.empty(); });
  return members;
}

Matrix centred_in_strata(const MatrixView& data, const Members& strata) {
  Matrix centred = data;
  for (const std::vector<Index>& rows : strata) {
    // Taking one row out first leaves rows that are all equal exactly zero.
    for (const Index i : rows) centred.row(i) -= data.row(rows[0]);
    Row mean = Row::Zero(data.cols());
    for (const Index i : rows) mean += centred.row(i) / static_cast<double>(rows.size());
    for (const Index i : rows) centred.row(i) -= mean;
  }
  return centred;
}

/// How many of the rows are in each group that has any of them.
std::map<Index, double> tally_of_groups(std::span<const Index> rows, std::span<const Index> groups) {
  std::map<Index, double> tally;
  for (const Index i : rows) ++tally[groups[i]];
  return tally;
}

/// The sum of squares that groups explain, by least squares on strata and groups.
///
/// Let S hold the sum of each group's centred rows. The groups' effects E solve C E = S, where
/// C = sum over strata of diag(n) - n n' / sum(n), and n counts the stratum's rows in each group. They explain
/// trace(S' E). No shuffle within strata changes C, so it is factored once, as L L'. Then the sum is |L^-1 S|^2.
class ExplainedSquares {
 public:
  ExplainedSquares(std::span<const Index> groups, const Members& strata)
      : count_(std::ranges::max(groups) + 1), factor_(Matrix::Zero(count_, count_)) {
    for (const std::vector<Index>& rows : strata) {
      const std::map<Index, double> tally = tally_of_groups(rows, groups);
      for (const auto& [a, in_a] : tally) {
        factor_(a, a) += in_a;
        for (const auto& [b, in_b] : tally) factor_(a, b) -= in_a * in_b / static_cast<double>(rows.size());
      }
    }
    factorise();
    if (strata.size() == 1) sizes_ = tally_of_groups(strata[0], groups);
  }

  [[nodiscard]] Index freedom() const { return (factor_.diagonal().array() > 0).count(); }

  [[nodiscard]] double operator()(const Matrix& centred, std::span<const Index> groups) const {
    Matrix sums = Matrix::Zero(count_, centred.cols());
    for (Index i = 0; i < centred.rows(); ++i) sums.row(groups[i]) += centred.row(i);
    double explained = 0.0;
    // In a single stratum it is the familiar sum of n |mean|^2, which is far quicker for many groups.
    for (const auto& [group, size] : sizes_) explained += sums.row(group).squaredNorm() / size;
    for (Index a = 0; a < count_ && sizes_.empty(); ++a) {
      if (factor_(a, a) == 0.0) continue;
      for (Index b = 0; b < a; ++b) {
        if (factor_(a, b) != 0.0) sums.row(a) -= factor_(a, b) * sums.row(b);
      }
      sums.row(a) /= factor_(a, a);
      explained += sums.row(a).squaredNorm();
    }
    return explained;
  }

 private:
  /// Cholesky's method, in the lower triangle. Only differences between groups can be known, so the last of each set of
  /// groups that strata link has no pivot, and its column is left zero.
  void factorise() {
    constexpr double least_pivot = 1e-7;  // Above rounding, and below what a chain of a million strata leaves.
    for (Index b = 0; b < count_; ++b) {
      for (Index a = b; a < count_; ++a) factor_(a, b) -= factor_.row(a).head(b).dot(factor_.row(b).head(b));
      const double pivot = factor_(b, b);
      factor_.col(b) *= pivot > least_pivot ? 1 / std::sqrt(pivot) : 0.0;
    }
  }

  Index count_;                    // One more than the highest group.
  Matrix factor_;                  // L.
  std::map<Index, double> sizes_;  // Of the groups, if there is a single stratum.
};

std::vector<Index> shuffled_in_strata(std::span<const Index> groups, const Members& strata, core::Random random) {
  std::vector<Index> shuffled(groups.size());
  std::vector<Index> order;
  for (const std::vector<Index>& rows : strata) {
    order = rows;
    random.shuffle(order);
    for (std::size_t k = 0; k < rows.size(); ++k) shuffled[rows[k]] = groups[order[k]];
  }
  return shuffled;
}

/// The chance that a shuffle splits the rows just as they are split. Groups that are as large as each other in every
/// stratum may swap names.
double chance_of_same_split(std::span<const Index> groups, const Members& strata) {
  using Profile = std::vector<std::pair<std::size_t, double>>;  // A group's strata, and its size in each.
  std::map<Index, Profile> profiles;
  double log_chance = 0.0;
  for (std::size_t s = 0; s < strata.size(); ++s) {
    double left = static_cast<double>(strata[s].size());
    for (const auto& [group, size] : tally_of_groups(strata[s], groups)) {
      profiles[group].emplace_back(s, size);
      for (Index own = std::lround(size); own > 0; --own) log_chance += std::log(static_cast<double>(own) / left--);
    }
  }
  std::map<Profile, double> alike;
  for (const auto& [group, profile] : profiles) log_chance += std::log(++alike[profile]);
  return std::exp(log_chance);
}

}  // namespace

Permanova permanova(const MatrixView& data, std::span<const Index> groups, std::span<const Index> strata,
                    const PermanovaOptions& options, const Execution& execution) {
  require(data.rows() > 0 && std::ssize(groups) == data.rows() && std::ssize(strata) == data.rows(),
          "a permutation test needs a group and a stratum for each row, got ", groups.size(), " and ", strata.size(),
          " for ", data.rows());
  require(std::ranges::min(groups) >= 0 && std::ranges::min(strata) >= 0, "groups and strata count from 0");
  require(data.allFinite(), "a permutation test needs finite numbers");
  const Members members = members_of_strata(strata);
  const Matrix centred = centred_in_strata(data, members);
  const ExplainedSquares explained_by(groups, members);
  const double total = centred.squaredNorm();
  const double explained = std::min(total, explained_by(centred, groups));

  Permanova result{.group_freedom = explained_by.freedom()};
  result.residual_freedom = data.rows() - std::ssize(members) - result.group_freedom;
  if (total == 0.0) return result;
  result.r_squared = explained / total;
  if (result.group_freedom == 0 || result.residual_freedom == 0) return result;
  result.f = (explained / result.group_freedom) / ((total - explained) / result.residual_freedom);
  if (options.permutations <= 0) return result;

  // No shuffle changes the total, so F rises with the explained sum. Equal splits may differ by rounding.
  constexpr double rounding = 1e-10;
  std::vector<std::uint8_t> reaches(options.permutations);
  core::parallel_blocks(options.permutations, 1, execution, "permutations", [&](Index k, Index /*end*/) {
    const std::vector<Index> shuffled =
        shuffled_in_strata(groups, members, core::Random(options.seed, "permutation", k));
    reaches[k] = explained_by(centred, shuffled) >= explained - rounding * total ? 1 : 0;
  });
  const auto tries = static_cast<double>(options.permutations + 1);
  result.p = static_cast<double>(std::ranges::count(reaches, 1) + 1) / tries;
  result.least_p = std::max(1 / tries, chance_of_same_split(groups, members));
  return result;
}

std::vector<double> holm_adjusted(std::span<const double> p) {
  std::vector<Index> order = core::iota(std::ssize(p));
  std::erase_if(order, [&](Index i) { return std::isnan(p[i]); });
  std::ranges::sort(order, {}, [&](Index i) { return p[i]; });
  std::vector<double> adjusted(p.begin(), p.end());
  double highest = 0.0;
  for (std::size_t k = 0; k < order.size(); ++k) {
    highest = std::max(highest, static_cast<double>(order.size() - k) * p[order[k]]);
    adjusted[order[k]] = std::min(1.0, highest);
  }
  return adjusted;
}

}  // namespace shrom::eval
