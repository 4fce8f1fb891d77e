#pragma once

#include <shrom/io/table.hpp>

#include <list>

#pragma GCC visibility push(hidden)
namespace shrom::io {

inline constexpr std::size_t max_columns = 100'000;

/// Cuts text into rows of cells, at a separator that is known. Passes over empty rows.
class RowSplitter {
 public:
  RowSplitter(std::string_view text, char separator) : rest_(text), separator_(separator) {}

  /// Moves to the next row, and says whether there is one.
  bool next();

  /// Trimmed and unquoted. Valid until the next row.
  std::vector<std::string_view> cells;
  Index line = 0;
  bool after_gap = false;   ///< An empty row came before this one.
  bool comment = false;     ///< The row begins with a comment sign, which is still in its first cell.
  bool open_quote = false;  ///< A quote in this row is never closed.

 private:
  void split_line();
  const char* take_quoted(const char* quote);

  std::string_view rest_;
  char separator_;
  Index next_line_ = 1;
  std::list<std::string> unescaped_;
};

/// Goes through the data rows of a table, whose separator, header and decimal mark it works out from the first rows.
/// Its messages leave the file's name to the caller.
class RowReader {
 public:
  RowReader(std::string_view text, const TableOptions& options);

  /// Moves to the next row, and says whether there is one.
  bool next();

  /// At least one for each name.
  [[nodiscard]] std::span<const std::string_view> cells() const { return rows_.cells; }
  [[nodiscard]] Index line() const { return rows_.line; }
  /// Whether an empty row, or the header once more, lies between the last row and this one.
  [[nodiscard]] bool after_gap() const { return after_gap_; }
  /// Whether it is the header, as where files were joined.
  [[nodiscard]] bool after_header() const { return after_header_; }

  std::vector<std::string> names;  ///< One for each column; all empty if there is no header.
  bool has_header = false;
  DecimalMarks marks;

 private:
  [[nodiscard]] bool is_comment() const;
  [[nodiscard]] bool is_header_again() const;

  RowSplitter rows_;
  bool is_spaced_ = false;        // Whether spaces separate the cells.
  std::vector<bool> is_numeric_;  // For each column.
  Index lines_before_data_ = 0;
  bool after_gap_ = false;
  bool after_header_ = false;
  bool at_total_ = false;
};

/// Whether the cell is the name of a column that some reader looks for.
[[nodiscard]] bool is_known_name(std::string_view cell);

/// As Table::find.
[[nodiscard]] std::optional<Index> find_column(std::span<const std::string> names, std::string_view name);

/// All columns under the name or its synonyms, in order of preference.
[[nodiscard]] std::vector<Index> find_columns(std::span<const std::string> names, std::string_view name);

/// The mark that the options name, if any.
[[nodiscard]] inline DecimalMarks decimal_marks(const TableOptions& options) {
  return {.point = options.decimal == '.', .comma = options.decimal == ','};
}

/// Whether the cell says that a value is missing.
[[nodiscard]] bool is_missing(std::string_view cell);

/// The cell's finite value. Throws InputError with the cause.
[[nodiscard]] double cell_number(std::string_view cell, DecimalMarks marks, Missing missing);

/// The cell's text, without the apostrophe that CsvWriter puts before a formula. Throws InputError unless it is UTF-8.
[[nodiscard]] std::string cell_text(std::string_view cell);

/// Whether a spreadsheet would run the text, or it could be taken for such a text behind its apostrophe.
[[nodiscard]] bool needs_apostrophe(std::string_view text);

/// "column NAME", or its position from 1.
[[nodiscard]] std::string column_place(std::span<const std::string> names, Index column);

}  // namespace shrom::io
#pragma GCC visibility pop
