#include "analysis/groups/shuffle_plan.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

namespace shrom {

ShufflePlan::ShufflePlan(const Grouping& grouping, std::vector<Index> members) : members_(std::move(members)) {
  // Two batches may each have a sequence of the same name.
  std::map<Index, std::set<Index>> groups_of_batch;
  std::map<std::pair<Index, Index>, std::set<Index>> groups_of_sequence;
  for (const Index k : members_) {
    const Belonging& own = grouping.belongings[k];
    groups_of_batch[own.batch].insert(own.group);
    groups_of_sequence[{own.batch, own.sequence}].insert(own.group);
    has_batches_ |= own.batch >= 0;
  }

  constexpr Index any = -1;
  std::map<std::tuple<Kind, Index, Index, Index>, Index> unit_numbers;  // By kind, batch, sequence or shape, and group.
  std::map<std::pair<Index, Index>, Index> stratum_numbers;             // By batch and sequence.
  for (const Index k : members_) {
    const Belonging& own = grouping.belongings[k];
    Kind kind = Kind::sequence;
    Index item = own.sequence;
    std::pair stratum(own.batch, any);
    if (own.batch >= 0 && groups_of_batch[own.batch].size() == 1) {
      kind = Kind::batch;
      item = any;
      stratum = {any, any};
    } else if (own.sequence < 0) {
      kind = Kind::shape;
      item = k;
    } else if (groups_of_sequence[{own.batch, own.sequence}].size() > 1) {
      kind = Kind::part;
      stratum = {own.batch, own.sequence};
    }
    const auto [entry, is_new] = unit_numbers.try_emplace({kind, own.batch, item, own.group}, units());
    member_units_.push_back(entry->second);
    if (!is_new) continue;
    unit_groups_.push_back(own.group);
    unit_strata_.push_back(stratum_numbers.try_emplace(stratum, std::ssize(stratum_numbers)).first->second);
    unit_kinds_.push_back(kind);
  }
}

Index ShufflePlan::units_of(Index group) const { return std::ranges::count(unit_groups_, group); }

std::string ShufflePlan::in_words() const {
  const char* const within = has_batches_ ? " within each batch" : "";
  std::vector<std::string> parts;
  const auto mention = [&](Kind kind, const auto&... words) {
    if (const Index count = std::ranges::count(unit_kinds_, kind); count > 0) parts.push_back(text(count, words...));
  };
  mention(Kind::batch, " whole batches");
  mention(Kind::sequence, " whole sequences", within);
  mention(Kind::shape, " single shapes", within);
  mention(Kind::part, " parts of sequences within each sequence");
  return joined(parts, " and ");
}

eval::Permanova ShufflePlan::test(const MatrixViewF& values, const CompareOptions& options,
                                  const Execution& execution) const {
  const Matrix rows = select_rows(values, members_).cast<double>();
  Matrix means = Matrix::Zero(units(), rows.cols());
  std::vector<double> sizes(units());
  std::vector<Index> groups(members_.size());
  std::vector<Index> strata(members_.size());
  for (Index k = 0; k < rows.rows(); ++k) {
    const Index unit = member_units_[k];
    means.row(unit) += rows.row(k);
    ++sizes[unit];
    groups[k] = unit_groups_[unit];
    strata[k] = unit_strata_[unit];
  }
  for (Index unit = 0; unit < units(); ++unit) means.row(unit) /= sizes[unit];
  eval::Permanova result = eval::permanova(means, unit_groups_, unit_strata_,
                                           {options.permutations, static_cast<std::uint64_t>(options.seed)}, execution);
  // The means of large units vary little, and would make any effect look large.
  if (units() < rows.rows()) result.r_squared = eval::permanova(rows, groups, strata, {.permutations = 0}).r_squared;
  return result;
}

}  // namespace shrom
