#pragma once

#include <shrom/io/file.hpp>
#include <shrom/io/text.hpp>

#include <optional>
#include <string>
#include <vector>

namespace shrom::io {

/// Settles what a file leaves in doubt. Zero means: as the file shows.
struct TableOptions {
  char separator = 0;  ///< One of , ; | and tab; or a space, for any run of spaces and tabs.
  char decimal = 0;    ///< '.' or ','.
};

/// Whether a number may be missing: an empty cell, "NA", "nan" and the like. It is then NaN.
enum class Missing { refused, allowed };

/// A table as people save it: separated by commas, semicolons, tabs, bars or spaces; with either decimal mark, quotes,
/// a byte order mark and any line ending; with titles, comments, a row of units and empty rows. Columns count from 0.
/// Throws InputError, naming file, line and column.
class Table {
 public:
  /// `source` names the text in messages.
  Table(std::string_view text, std::string source, const TableOptions& options = {});

  [[nodiscard]] Index rows() const { return std::ssize(lines_); }
  [[nodiscard]] Index columns() const { return std::ssize(names_); }
  /// As in the header, and all empty if there is none.
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  [[nodiscard]] bool has_header() const { return has_header_; }
  /// The column of exactly that name; or else in another letter case or with a unit, as in "Time (s)"; or else under a
  /// usual synonym. Throws if two columns match equally well.
  [[nodiscard]] std::optional<Index> find(std::string_view name) const;

  [[nodiscard]] std::vector<double> numbers(Index column, Missing missing = Missing::refused) const;
  [[nodiscard]] std::vector<std::string> texts(Index column) const;
  /// "SOURCE: line N", to begin a message with.
  [[nodiscard]] std::string place(Index row) const;

 private:
  [[nodiscard]] std::string_view cell(Index row, Index column) const;

  std::string source_;
  std::vector<std::string> names_;
  bool has_header_ = false;
  DecimalMarks marks_;
  std::string cells_;  // One after another, row by row.
  std::vector<std::size_t> cell_ends_{0};
  std::vector<Index> lines_;
};

[[nodiscard]] Table read_table(const std::filesystem::path& path, const TableOptions& options = {});

/// Rows of CSV that Table reads back as they were. Text that a spreadsheet would run as a formula gets an apostrophe in
/// front.
class CsvRows {
 public:
  void cell(std::string_view text);
  /// In the shortest digits that read back the same. NaN leaves the cell empty.
  void cell(double value);
  void cell(Index value);
  /// The cells of another's unfinished row.
  void cells(const CsvRows& other) { text_ += other.text_; }
  void end_row();

  [[nodiscard]] std::string_view text() const { return text_; }
  void clear() { text_.clear(); }

 private:
  std::string text_;  // With a comma after each cell.
};

/// Writes such rows to a file, which appears on commit(), whole. Throws Error.
class CsvWriter : public CsvRows {
 public:
  /// Refuses a name that promises another format.
  explicit CsvWriter(const std::filesystem::path& path);

  void end_row();
  /// Appends the rows that make(i, rows) adds, for each i below `count`. They are made in parallel, `block` at a time.
  void add_rows(Index count, Index block, int threads, const std::function<void(Index, CsvRows&)>& make);
  void commit() { file_.commit(); }

 private:
  OutputFile file_;
};

}  // namespace shrom::io
