#include <shrom/core/error.hpp>
#include <shrom/io/columns.hpp>
#include <shrom/io/table.hpp>

#include <algorithm>
#include <cmath>

namespace shrom::io {
namespace {

template <class Values>
const Values& values_of(const Columns& table, std::string_view name, const char* kind) {
  for (const Column& column : table) {
    const Values* values = std::get_if<Values>(&column.values);
    if (values != nullptr && column.name == name) return *values;
  }
  refuse("the table has no column of ", kind, " named '", name, "'");
}

void add_cell(CsvRows& row, const std::string& words) { row.cell(words); }

/// A count is written in full, although 1e+05 would be shorter.
void add_cell(CsvRows& row, double number) {
  constexpr double largest_count = 1e15;
  if (number == std::round(number) && std::abs(number) < largest_count) return row.cell(static_cast<Index>(number));
  row.cell(number);
}

}  // namespace

Index Columns::rows() const {
  return empty() ? 0 : std::visit([](const auto& values) { return std::ssize(values); }, front().values);
}

const Column::Numbers& Columns::numbers(std::string_view name) const {
  return values_of<Column::Numbers>(*this, name, "numbers");
}

const Column::Texts& Columns::texts(std::string_view name) const {
  return values_of<Column::Texts>(*this, name, "text");
}

void write_csv(const std::filesystem::path& path, const Columns& table, int threads) {
  constexpr Index rows_a_task = 256;
  CsvWriter csv(path);
  for (const Column& column : table) csv.cell(column.name);
  csv.end_row();
  csv.add_rows(table.rows(), rows_a_task, threads, [&](Index i, CsvRows& row) {
    for (const Column& column : table) std::visit([&](const auto& values) { add_cell(row, values[i]); }, column.values);
    row.end_row();
  });
  csv.commit();
}

}  // namespace shrom::io
