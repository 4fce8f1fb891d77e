#include "tables/rows.hpp"

#include <shrom/core/error.hpp>

#include <algorithm>
#include <map>
#include <utility>

namespace shrom::io {
namespace {

constexpr std::size_t sampled_rows = 100;

bool is_unit(std::string_view cell) {
  static constexpr std::string_view units[] = {"",   "-",  "s",  "ms",  "us",  "µs", "m",     "cm",    "mm",
                                               "um", "µm", "nm", "deg", "rad", "px", "pixel", "pixels"};
  return cell.starts_with('[') || cell.starts_with('(') || std::ranges::count(units, cell) > 0;
}

std::string_view without_comment_sign(std::string_view cell) { return cell.substr(cell.starts_with("//") ? 2 : 1); }

/// Such as #DIV/0!, #NAME? and #N/A.
bool is_spreadsheet_error(std::string_view cell) {
  const bool is_marked = cell.ends_with('!') || cell.ends_with('?') || cell == "#N/A";
  return cell.starts_with('#') && is_marked &&
         cell.find_first_of(" abcdefghijklmnopqrstuvwxyz") == std::string_view::npos;
}

/// A row near the top of the file.
struct SampleRow {
  std::vector<std::string> cells;
  Index line;
  bool comment;
  bool is_glued = false;  // Whether its text follows the comment sign without a space.

  [[nodiscard]] Index count(bool (*test)(std::string_view)) const { return std::ranges::count_if(cells, test); }
  [[nodiscard]] Index filled() const { return std::ssize(cells) - std::ranges::count(cells, ""); }
};

/// The first rows of the file, as one separator cuts them.
struct Sample {
  char separator;
  std::vector<SampleRow> rows;
  std::size_t width = 0;  // The commonest number of cells.
  Index support = 0;      // How many rows have that width, and look rightly cut.
};

/// Whether the cell is what a wrong separator leaves of two numbers, such as "5;2", "5 2" or "5,".
bool is_miscut(std::string_view cell) {
  return cell.find_first_not_of("0123456789+-.eE,;|\t ") == std::string_view::npos &&
         cell.find_first_of(",;|\t ") != std::string_view::npos && !is_number(cell);
}

Sample sample_rows(std::string_view text, char separator) {
  Sample sample{.separator = separator};
  std::map<std::size_t, Index> widths;
  RowSplitter rows(text, separator);
  for (std::size_t cells = 0, data = 0; data < sampled_rows && cells < max_columns && rows.next();) {
    SampleRow row{{rows.cells.begin(), rows.cells.end()}, rows.line, rows.comment};
    cells += row.cells.size();
    if (row.comment) {
      const std::string_view rest = without_comment_sign(row.cells[0]);
      row.is_glued = !rest.empty() && !is_blank(rest[0]);
      row.cells[0] = trim(without_comment_sign(row.cells[0]));
      if (separator == ' ' && row.cells[0].empty()) row.cells.erase(row.cells.begin());
    } else {
      const bool has_numbers = row.count(is_number) > 0;
      ++data;
      // Words with spaces between them are prose, unless they are known names.
      const bool prose = separator == ' ' && !has_numbers && row.count(is_known_name) < 2;
      if (!prose && row.count(is_miscut) == 0) ++widths[row.cells.size()];
    }
    sample.rows.push_back(std::move(row));
  }
  for (const auto& [width, count] : widths) {
    if (count < sample.support || (width == 1 && widths.size() > 1)) continue;
    sample.width = width;
    sample.support = count;
  }
  return sample;
}

/// The separator that cuts the most rows into the same number of cells. A line break stands for none.
Sample best_sample(std::string_view text) {
  Sample best = sample_rows(text, '\n');

  // One name above rows that are each one number: commas in those are decimal.
  const auto is_value = [](const SampleRow& row) { return !row.comment && is_number(row.cells[0]); };
  const auto first = std::ranges::find_if(best.rows, is_value);
  const bool one_column = first != best.rows.begin() && first != best.rows.end() &&
                          std::all_of(first, best.rows.end(), is_value) && first[-1].count(is_known_name) == 1;
  best.width = 1;
  best.support = one_column ? std::ssize(best.rows) : 0;
  for (const char separator : {'\t', ';', ',', '|', ' '}) {
    if (text.substr(0, 1 << 16).find(separator) == std::string_view::npos) continue;
    Sample sample = sample_rows(text, separator);
    const bool usual = 4 * sample.support > std::ranges::count(sample.rows, false, &SampleRow::comment);
    if (sample.width > 1 && usual && sample.support > best.support) best = std::move(sample);
  }
  return best;
}

/// Whether a row without numbers has the cells to be the header. R writes no name above its row names.
bool fits_as_header(const SampleRow& row, const Sample& sample, bool row_names) {
  const Index known = row.count(is_known_name);
  if (row.comment) return known > 0 && row.cells.size() == sample.width;
  if (sample.separator == ' ')
    return known >= 2 || row.cells.size() == sample.width || (row_names && row.cells.size() + 1 == sample.width);
  return known > 0 || row.filled() >= std::min<Index>(2, static_cast<Index>(sample.width));
}

/// Of the rows without numbers above the data, the one with the most known names, then with the most cells. Titles may
/// look like data, so a row with known names is taken also below them.
const SampleRow* find_header(const Sample& sample, bool row_names) {
  const SampleRow* header = nullptr;
  std::pair<Index, Index> best{0, 0};
  bool in_data = false;
  for (const SampleRow& row : sample.rows) {
    if (row.count(is_number) > 0) {
      in_data |=
          !row.comment && row.cells.size() >= sample.width && 2 * row.filled() > static_cast<Index>(sample.width);
      continue;
    }
    const std::pair score{row.count(is_known_name), row.filled()};
    if (in_data && (best.first > 0 || score.first < (header == nullptr ? 1 : 2) || score.second < 2)) continue;
    if (score > best && fits_as_header(row, sample, row_names)) {
      header = &row;
      best = score;
    }
  }
  return header;
}

}  // namespace

RowReader::RowReader(std::string_view text, const TableOptions& options) : rows_({}, 0) {
  text = text_content(text);
  char separator = options.separator;
  if (text.size() > 5 && lower_case(text.substr(0, 4)) == "sep=" &&
      text.substr(4, 1).find_first_of(",;|\t") == 0) {  // Excel's hint.
    if (separator == 0) separator = text[4];
    text.remove_prefix(5);
  }
  const Sample sample = separator != 0 ? sample_rows(text, separator) : best_sample(text);
  rows_ = RowSplitter(text, sample.separator);

  const bool row_names = text.starts_with('"') && sample.separator != ',';
  if (const SampleRow* header = find_header(sample, row_names)) {
    has_header = true;
    std::ranges::transform(header->cells, std::back_inserter(names), cell_text);
    lines_before_data_ = header->line;
    const SampleRow* below = header + 1;
    if (header != &sample.rows.back() && below->count(is_unit) == std::ssize(below->cells)) {
      lines_before_data_ = below->line;
    }
    if (row_names && names.size() + 1 == sample.width) names.insert(names.begin(), "");
  } else {
    names.resize(sample.width);
    for (const SampleRow& row : sample.rows) {
      if (!row.comment && row.count(is_number) > (row.cells.size() == sample.width ? 0 : row.filled() - 1)) break;
      if (row.comment && sample.width > 2 && row.cells.size() == sample.width &&
          row.count(is_number) + 1 >= row.filled() && row.is_glued)
        break;
      lines_before_data_ = row.line;  // A title.
    }
  }

  std::vector<Index> lead_of_numbers(names.size());
  for (const SampleRow& row : sample.rows) {
    if (row.comment || row.line <= lines_before_data_) continue;
    for (std::size_t c = 0; c < row.cells.size(); ++c) {
      marks.learn(row.cells[c]);
      if (c < names.size() && !is_missing(row.cells[c])) lead_of_numbers[c] += is_number(row.cells[c]) ? 1 : -1;
    }
  }
  for (const Index lead : lead_of_numbers) is_numeric_.push_back(lead > 0);
  is_spaced_ = sample.separator == ' ';
  if (options.decimal != 0) marks = decimal_marks(options);
}

/// A line that begins with a comment sign is a comment only if it would not make a whole row.
bool RowReader::is_comment() const {
  std::span<const std::string_view> row = rows_.cells;
  while (row.size() > names.size() && row.back().empty()) row = row.first(row.size() - 1);
  if (is_spreadsheet_error(row[0])) return false;
  const std::string_view rest = without_comment_sign(row[0]);
  if (row.size() != names.size() || rest.find_first_not_of(" #%/-=*") == std::string_view::npos) return true;
  bool has_numbers = false;
  for (std::size_t c = 1; c < row.size(); ++c) {
    if (is_numeric_[c] && !is_number(row[c]) && !is_missing(row[c]) && !is_spreadsheet_error(row[c])) return true;
    has_numbers |= is_number(row[c]);
  }
  // "#12,0.5,0.7" is a row whose name begins with the sign. Among numbers, it may as well be a row that was struck out.
  if (!is_numeric_[0] && !is_blank(rest[0])) return false;
  const bool is_remark = !is_number(trim(rest)) && (!has_numbers || (is_spaced_ && row.size() == 2));
  require(is_remark, "line ", line(), " begins with ", excerpt(row[0]),
          ", so it may be a comment or a row of data; delete the line, or put that cell in quotes");
  return true;
}

bool RowReader::is_header_again() const {
  const std::span<const std::string_view> row = rows_.cells;
  if (!has_header || row.size() != names.size() || !row[0].ends_with(names[0])) return false;
  const std::string_view first = rows_.comment ? trim(without_comment_sign(row[0])) : row[0];
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  const bool begins_alike = first.substr(first.starts_with(byte_order_mark) ? byte_order_mark.size() : 0) == names[0];
  return begins_alike && std::ranges::equal(row.subspan(1), std::span(names).subspan(1));
}

bool RowReader::next() {
  std::vector<std::string_view>& row = rows_.cells;
  for (after_gap_ = after_header_ = false; rows_.next();) {
    after_gap_ |= rows_.after_gap;
    if (rows_.line <= lines_before_data_) continue;
    if (is_header_again()) {
      after_gap_ = after_header_ = true;
      continue;
    }
    if ((rows_.comment && is_comment()) || row[0].starts_with("```")) continue;
    // A spreadsheet's last row may sum the others. Several rows of that name are a shape's.
    const bool follows_total =
        std::exchange(at_total_, has_header && row[0].size() == 5 && lower_case(row[0]) == "total");
    if (at_total_ && !follows_total && !RowSplitter(rows_).next()) return false;
    require(!rows_.open_quote, "line ", line(), ": a quote is opened and never closed");
    while (row.size() > names.size() && row.back().empty()) row.pop_back();
    require(row.size() <= names.size(), "line ", line(), " has ", row.size(), " cells, and the table has ",
            names.size(), " columns; quote cells that hold the separator, or name it with option `separator`");
    row.resize(names.size());
    return true;
  }
  return false;
}

}  // namespace shrom::io
