#include "analysis/groups/grouping.hpp"

#include <shrom/core/random.hpp>
#include <shrom/eval/partitions.hpp>
#include <shrom/geometry/clean.hpp>
#include <shrom/io/attribute_columns.hpp>
#include <shrom/io/text.hpp>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>

namespace shrom {
namespace {

using GroupNames = std::vector<std::string>;

bool lacks_value(const io::Column& column, Index i) {
  const auto* texts = std::get_if<io::Column::Texts>(&column.values);
  return texts != nullptr ? (*texts)[i].empty() : !std::isfinite(std::get<io::Column::Numbers>(column.values)[i]);
}

/// A column's values in some rows, as classes.
struct Classes {
  GroupNames names;
  std::vector<Index> of_row;
};

Classes classes_of_texts(const io::Column::Texts& texts, std::span<const Index> rows) {
  std::map<std::string, Index> numbers;
  Classes classes;
  for (const Index i : rows) {
    if (numbers.emplace(texts[i], 0).second) classes.names.push_back(texts[i]);
  }
  io::sort_naturally(classes.names);
  for (Index c = 0; c < std::ssize(classes.names); ++c) numbers[classes.names[c]] = c;
  for (const Index i : rows) classes.of_row.push_back(numbers[texts[i]]);
  return classes;
}

/// Short names, unless two classes would then share one.
GroupNames names_of_ranges(std::span<const Range> ranges) {
  const auto spelled_by = [&](const auto& spell) {
    GroupNames names;
    names.reserve(ranges.size());
    for (const Range& range : ranges)
      names.push_back(range.low == range.high ? spell(range.low) : text(spell(range.low), " to ", spell(range.high)));
    return names;
  };
  GroupNames names = spelled_by([](double value) { return text(value); });
  return std::ranges::adjacent_find(names) == names.end() ? names : spelled_by(io::number_text);
}

/// At most `bins` classes of about equal size, which never part equal values. With 0, a class for each value.
Classes classes_of_numbers(const io::Column::Numbers& numbers, std::span<const Index> rows, Index bins) {
  std::map<double, Index> counts;
  for (const Index i : rows) ++counts[numbers[i]];
  std::vector<Range> ranges;
  Index below = 0;
  Index last_bin = -1;
  for (const auto& [value, count] : counts) {
    // The middle of a run of equal values decides for all of it.
    const Index bin = bins > 0 ? (2 * below + count) * bins / (2 * std::ssize(rows)) : below;
    if (bin != last_bin) ranges.push_back({value, value});
    ranges.back().high = value;
    last_bin = bin;
    below += count;
  }
  Classes classes{names_of_ranges(ranges)};
  for (const Index i : rows)
    classes.of_row.push_back(std::ranges::lower_bound(ranges, numbers[i], {}, &Range::high) - ranges.begin());
  return classes;
}

Classes classes_of_column(const io::Column& column, std::span<const Index> rows, Index bins) {
  const auto* texts = std::get_if<io::Column::Texts>(&column.values);
  if (texts == nullptr) return classes_of_numbers(std::get<io::Column::Numbers>(column.values), rows, bins);
  require(bins == 0, "option `bins` cuts a column of numbers, and ", column.name, " holds text");
  return classes_of_texts(*texts, rows);
}

Classes groups_in_column(const io::Column& column, std::span<const Index> rows, Index bins,
                         const Execution& execution) {
  constexpr std::size_t most_levels = 12;  // More values than an experiment has settings are a continuum.
  constexpr Index quarters = 4;
  Classes groups = classes_of_column(column, rows, bins);
  const bool holds_numbers = std::holds_alternative<io::Column::Numbers>(column.values);
  if (bins > 0 || !holds_numbers || groups.names.size() <= most_levels) return groups;
  execution.tell({"binned", text(column.name, " has ", groups.names.size(),
                                 " values, so it is cut into quarters; option `bins` sets how many classes")});
  return classes_of_column(column, rows, quarters);
}

/// The number of each row's sequence, or -1 if it is shuffled by itself.
std::vector<Index> sequences_to_keep(const Shapes& shapes, const Grouping& grouping, const CompareOptions& options,
                                     const Execution& execution) {
  std::vector<Index> kept(grouping.rows.size(), -1);
  if (!options.sequences) return kept;
  if (!shapes.sequence.empty() && grouping.column != "sequence") {
    const std::vector<Index> numbers = eval::number_labels(shapes.sequence);
    for (std::size_t k = 0; k < kept.size(); ++k) {
      if (!shapes.sequence[grouping.rows[k]].empty()) kept[k] = numbers[grouping.rows[k]];
    }
  } else if (options.batch.empty() && !(shapes.sequence.empty() && shapes.time.empty())) {
    execution.tell(
        {"frames-shuffled",
         text(shapes.sequence.empty() ? "The shapes have times but no sequences" : "Each group is one sequence",
              ", so frames are shuffled singly. If neighbouring frames are alike, p is too small.")});
  }
  return kept;
}

}  // namespace

std::vector<std::vector<Index>> Grouping::members() const {
  std::vector<std::vector<Index>> all(names.size());
  for (Index k = 0; k < std::ssize(belongings); ++k) all[belongings[k].group].push_back(k);
  return all;
}

Grouping group_shapes(const Shapes& shapes, const CompareOptions& options, const Execution& execution) {
  constexpr std::size_t most_groups = 1000;  // The test keeps a number for each two.
  require(!options.by.empty(), "name the column of the groups, as in option `by=label`");
  const auto column_of = [&](const char* option_name, const std::string& name) {
    return with_place([&] { return text("option `", option_name, "=", name, "`"); },
                      [&] { return io::attribute_column(shapes, name); });
  };
  const io::Column by = column_of("by", options.by);
  const std::optional<io::Column> batch =
      options.batch.empty() ? std::nullopt : std::optional(column_of("batch", options.batch));
  require(!batch || batch->name != by.name, "option `batch` and option `by` both name ", by.name);

  Grouping grouping{by.name, {}, core::iota(shapes.size())};
  const auto leave_out = [&](const std::string& lacking, const auto& lacks) {
    std::vector<Index> out;
    std::ranges::copy_if(grouping.rows, std::back_inserter(out), lacks);
    std::erase_if(grouping.rows, lacks);
    require(!grouping.rows.empty(), shapes.heading(), "no shape that could be compared has a ", lacking);
    execution.tell_of(out, "not-compared", text("Shapes without a ", lacking, " are left out: ", out.size()));
  };
  leave_out("body", [&](Index i) { return !geometry::has_body(shapes[i]); });
  leave_out("value of " + by.name, [&](Index i) { return lacks_value(by, i); });
  if (batch) leave_out("value of " + batch->name, [&](Index i) { return lacks_value(*batch, i); });

  Classes groups = groups_in_column(by, grouping.rows, options.bins, execution);
  require(groups.names.size() > 1, shapes.heading(), "a comparison needs two groups, and by ", by.name,
          " there is only ", io::excerpt(groups.names[0]));
  require(groups.names.size() <= most_groups, shapes.heading(), "by ", by.name, " there are ", groups.names.size(),
          " groups, and the limit is ", most_groups);
  const std::vector<Index> batches =
      batch ? classes_of_column(*batch, grouping.rows, 0).of_row : std::vector<Index>(grouping.rows.size(), -1);
  const std::vector<Index> sequences = sequences_to_keep(shapes, grouping, options, execution);
  grouping.names = std::move(groups.names);
  for (std::size_t k = 0; k < grouping.rows.size(); ++k)
    grouping.belongings.push_back({groups.of_row[k], batches[k], sequences[k]});
  return grouping;
}

}  // namespace shrom
