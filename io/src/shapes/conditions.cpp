// Selects shapes by their attributes.

#include <shrom/core/error.hpp>
#include <shrom/core/option.hpp>
#include <shrom/core/random.hpp>
#include <shrom/io/attribute_columns.hpp>
#include <shrom/io/text.hpp>

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>
#include <set>

namespace shrom::io {
namespace {

struct Condition {
  std::string_view name;
  std::string_view relation;
  std::string_view value;

  [[nodiscard]] bool is_about_equality() const { return relation == "=" || relation == "!="; }
};

using ShapeTest = std::function<bool(Index)>;

Condition parse_condition(std::string_view word) {
  // The longer of two that begin alike comes first.
  constexpr std::string_view relations[] = {"!=", "<=", ">=", "==", "=", "<", ">"};
  for (std::size_t at = 1; at < word.size(); ++at) {
    for (const std::string_view relation : relations) {
      if (!word.substr(at).starts_with(relation)) continue;
      return {trim(word.substr(0, at)), relation == "==" ? "=" : relation, trim(word.substr(at + relation.size()))};
    }
  }
  refuse("it is none of NAME=X, NAME!=X, NAME<X, NAME<=X, NAME>X and NAME>=X");
}

/// The whole value, which may have commas of its own, and each item of it as a list.
ShapeTest test_of_texts(const Condition& condition, const Column::Texts& texts) {
  std::set<std::string_view> listed{condition.value};
  for (const std::string_view item : split(condition.value, ',')) listed.insert(trim(item));
  return [&texts, listed, wanted = condition.relation == "="](Index i) { return listed.contains(texts[i]) == wanted; };
}

ShapeTest test_of_numbers(const Condition& condition, Column::Numbers numbers) {
  // A file may hold 0.1 in single precision, and a solver's 0.1 + 0.2 is meant as 0.3.
  constexpr double rounding = 1e-14;
  const bool are_floats =
      std::ranges::all_of(numbers, [](double x) { return std::isnan(x) || static_cast<float>(x) == x; });
  std::vector<double> bounds;
  for (const std::string_view item : split(condition.value, ',')) {
    const double bound = shrom::parse_number(trim(item));
    bounds.push_back(are_floats ? static_cast<float>(bound) : bound);
  }
  require(bounds.size() == 1 || (bounds.size() > 1 && condition.is_about_equality()), "it needs one number after ",
          condition.relation);
  return [numbers = std::move(numbers), bounds, relation = condition.relation](Index i) {
    const double x = numbers[i];
    const auto equals = [x](double bound) { return std::abs(x - bound) <= rounding * std::abs(x); };
    if (relation == "!=") return std::ranges::none_of(bounds, equals);
    if (std::ranges::any_of(bounds, equals)) return relation.ends_with('=');
    return (relation.starts_with('<') && x < bounds[0]) || (relation.starts_with('>') && x > bounds[0]);
  };
}

/// Sequences and shapes are often named by numbers.
Column::Numbers texts_as_numbers(const std::string& name, const Column::Texts& texts) {
  Column::Numbers numbers;
  numbers.reserve(texts.size());
  for (const std::string& entry : texts) {
    const std::optional<double> number = parse_number(entry, DecimalMarks{.point = true});
    require(number || entry.empty(), name, " holds text such as ", excerpt(entry), ", which takes only = and !=");
    numbers.push_back(number.value_or(NAN));
  }
  return numbers;
}

ShapeTest test_of_column(const Condition& condition, const Column& column) {
  const auto* texts = std::get_if<Column::Texts>(&column.values);
  if (texts == nullptr) return test_of_numbers(condition, std::get<Column::Numbers>(column.values));
  if (condition.is_about_equality()) return test_of_texts(condition, *texts);
  return test_of_numbers(condition, texts_as_numbers(column.name, *texts));
}

/// What the listed shapes have in a column, for a message.
std::string describe_values(const Column& column, std::span<const Index> rows) {
  constexpr std::size_t most_listed = 8;
  if (const auto* texts = std::get_if<Column::Texts>(&column.values)) {
    std::set<std::string> seen;
    for (const Index i : rows) {
      if (seen.size() == most_listed) return text("includes ", joined(seen, ", "));
      seen.insert(excerpt((*texts)[i]));
    }
    return text("is one of ", joined(seen, ", "));
  }
  double low = NAN;
  double high = NAN;
  for (const Index i : rows) {
    low = std::fmin(low, std::get<Column::Numbers>(column.values)[i]);
    high = std::fmax(high, std::get<Column::Numbers>(column.values)[i]);
  }
  return std::isnan(low) ? "is missing" : text("runs from ", number_text(low), " to ", number_text(high));
}

}  // namespace

std::vector<Index> shapes_where(const geometry::Shapes& shapes, std::span<const std::string> conditions) {
  std::vector<Index> rows = core::iota(shapes.size());
  const auto narrow = [&](std::string_view word) {
    const Condition condition = parse_condition(word);
    const Column column = attribute_column(shapes, condition.name);
    std::vector<Index> kept = rows;
    std::erase_if(kept, std::not_fn(test_of_column(condition, column)));
    if (kept.empty()) {
      refuse(shapes.heading(), "none of the ", rows.size(), std::ssize(rows) < shapes.size() ? " remaining" : "",
             " shapes meets it; their ", column.name, " ", describe_values(column, rows));
    }
    rows = std::move(kept);
  };
  for (const std::string& word : conditions)
    with_place([&] { return text("option `where=", word, "`"); }, [&] { narrow(word); });
  return rows;
}

}  // namespace shrom::io
