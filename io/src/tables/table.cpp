#include <shrom/core/error.hpp>
#include <shrom/core/parallel.hpp>
#include <shrom/io/table.hpp>

#include "tables/rows.hpp"

#include <cmath>

namespace shrom::io {

Table::Table(std::string_view text, std::string source, const TableOptions& options) : source_(std::move(source)) {
  with_place([&] { return source_; },
             [&] {
               RowReader reader(text, options);
               names_ = reader.names;
               has_header_ = reader.has_header;
               marks_ = reader.marks;
               cells_.reserve(text.size());
               while (reader.next()) {
                 lines_.push_back(reader.line());
                 for (const std::string_view cell : reader.cells()) cell_ends_.push_back(cells_.append(cell).size());
               }
             });
}

std::string_view Table::cell(Index row, Index column) const {
  const Index i = row * columns() + column;
  return {cells_.data() + cell_ends_[i], cells_.data() + cell_ends_[i + 1]};
}

std::string Table::place(Index row) const { return text(source_, ": line ", lines_[row]); }

std::optional<Index> Table::find(std::string_view name) const {
  return with_place([&] { return source_; }, [&] { return find_column(names_, name); });
}

std::vector<double> Table::numbers(Index column, Missing missing) const {
  std::vector<double> values(rows());
  for (Index row = 0; row < rows(); ++row) {
    values[row] = with_place([&] { return text(place(row), ", ", column_place(names_, column)); },
                             [&] { return cell_number(cell(row, column), marks_, missing); });
  }
  return values;
}

std::vector<std::string> Table::texts(Index column) const {
  std::vector<std::string> values(rows());
  for (Index row = 0; row < rows(); ++row) {
    values[row] = with_place([&] { return place(row); }, [&] { return cell_text(cell(row, column)); });
  }
  return values;
}

Table read_table(const std::filesystem::path& path, const TableOptions& options) {
  return {read_file(path), path.string(), options};
}

CsvWriter::CsvWriter(const std::filesystem::path& path) : file_(path) {
  for (const char* other : {".npz", ".npy", ".svg", ".shrom"}) {
    require(extension_of(path) != other, path.string(), ": this output is a CSV table, so name it .csv");
  }
}

void CsvRows::cell(std::string_view text) {
  const bool quoted = text.find_first_of(",;|\"\t\r\n") != std::string_view::npos || trim(text) != text ||
                      text.find_first_of("#%/") == 0;
  if (quoted) text_ += '"';
  if (needs_apostrophe(text)) text_ += '\'';
  for (const char c : text) text_.append(c == '"' ? 2 : 1, c);
  text_ += quoted ? "\"," : ",";
}

void CsvRows::cell(double value) {
  if (!std::isnan(value)) append_number(text_, value);
  text_ += ',';
}

void CsvRows::cell(Index value) { text_.append(std::to_string(value)) += ','; }

void CsvRows::end_row() {
  if (text_.ends_with(',')) text_.pop_back();
  text_ += '\n';
}

void CsvWriter::end_row() {
  CsvRows::end_row();
  file_.write(text());
  clear();
}

void CsvWriter::add_rows(Index count, Index block, int threads, const std::function<void(Index, CsvRows&)>& make) {
  struct alignas(64) Part : CsvRows {};
  std::vector<Part> parts(32);
  const Index round = block * std::ssize(parts);
  for (Index first = 0; first < count; first += round) {
    core::parallel_blocks(std::min(round, count - first), block, threads, [&](Index begin, Index end) {
      for (Index i = begin; i < end; ++i) make(first + i, parts[begin / block]);
    });
    for (Part& part : parts) {
      file_.write(part.text());
      part.clear();
    }
  }
}

}  // namespace shrom::io
