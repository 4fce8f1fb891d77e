#include "rows.hpp"

#include <shrom/core/error.hpp>

#include <algorithm>
#include <cmath>
#include <map>

namespace shrom::io {
namespace {

constexpr std::size_t max_columns = 100'000;

/// Each name, then its synonyms in order of preference, as bare_name() writes them.
const std::vector<std::vector<std::string_view>>& synonyms() {
  static const std::vector<std::vector<std::string_view>> all = {
      {"shape", "shapeid", "id", "name", "file", "filename", "image", "imageid", "outline", "specimen", "sample",
       "cell", "cellid", "roi", "frame", "frameid", "frameindex", "framenumber"},
      {"body", "bodyid", "contour", "contourid", "part", "ring", "loop"},
      {"x", "xcoord", "xcoordinate", "xpos", "posx", "positionx", "xposition", "px", "xpx", "xmm", "xum", "xc"},
      {"y", "ycoord", "ycoordinate", "ypos", "posy", "positiony", "yposition", "py", "ypx", "ymm", "yum", "yc"},
      {"time", "t", "times", "timestamp", "timems", "timeus", "ts", "tms", "tus", "seconds"},
      {"frame", "frameid", "frameindex", "framenumber", "slice"},
      {"label", "labels", "class", "category", "group"},
      {"sequence", "sequenceid", "seq", "shot", "track", "trackid", "series"},
      {"point", "pointid", "pointindex", "vertex", "vertexindex", "order"}};
  return all;
}

/// A column's name in lower case, without its unit, spaces and punctuation: "Time (s)" gives "time".
std::string bare_name(std::string_view name) {
  std::string bare = lower_case(name.substr(0, name.find_first_of("([/", 1)));
  std::erase_if(bare, [](char c) { return std::string_view(" _-.#%").find(c) != std::string_view::npos; });
  return bare;
}

bool is_known_name(std::string_view cell) {
  const std::string bare = bare_name(cell);
  return bare == "z1" ||
         std::ranges::any_of(synonyms(), [&](const auto& row) { return std::ranges::count(row, bare); });
}

bool is_unit(std::string_view cell) {
  static constexpr std::string_view units[] = {"",   "-",  "s",  "ms",  "us",  "µs", "m",     "cm",    "mm",
                                               "um", "µm", "nm", "deg", "rad", "px", "pixel", "pixels"};
  return cell.starts_with('[') || cell.starts_with('(') || std::ranges::count(units, cell) > 0;
}

/// A row near the top of the file.
struct SampleRow {
  std::vector<std::string> cells;
  Index line;
  bool comment;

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
  for (std::size_t cells = 0, data = 0; data < 40 && cells < max_columns && rows.next();) {
    SampleRow row{{rows.cells.begin(), rows.cells.end()}, rows.line, rows.comment};
    cells += row.cells.size();
    if (row.comment) {
      row.cells[0] = trim(std::string_view(row.cells[0]).substr(row.cells[0].starts_with("//") ? 2 : 1));
      if (separator == ' ' && row.cells[0].empty()) row.cells.erase(row.cells.begin());
    } else {
      const bool has_numbers = row.count(is_number) > 0;
      data += has_numbers || sample.rows.size() > 200 ? 1 : 0;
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
  const Index lines = std::ranges::count(best.rows, false, &SampleRow::comment);
  // One name above rows that are each one number: commas in those are decimal.
  const auto is_value = [](const SampleRow& row) { return !row.comment && is_number(row.cells[0]); };
  const auto first = std::ranges::find_if(best.rows, is_value);
  const bool one_column = first != best.rows.begin() && first != best.rows.end() &&
                          std::all_of(first, best.rows.end(), is_value) && first[-1].count(is_known_name) == 1;
  best.width = 1;
  best.support = one_column ? lines : 0;
  for (const char separator : {'\t', ';', ',', '|', ' '}) {
    if (text.substr(0, 1 << 16).find(separator) == std::string_view::npos) continue;
    Sample sample = sample_rows(text, separator);
    if (sample.width > 1 && sample.support > best.support && 4 * sample.support > lines) best = std::move(sample);
  }
  return best;
}

/// Of the rows without numbers above the data, the one with the most known names, then with the most cells.
const SampleRow* find_header(const Sample& sample) {
  const SampleRow* header = nullptr;
  std::pair<Index, Index> best{0, 0};
  bool in_data = false;
  for (const SampleRow& row : sample.rows) {
    const Index width = static_cast<Index>(sample.width);
    if (row.count(is_number) > 0) {
      in_data |= !row.comment && row.cells.size() >= sample.width && 2 * row.filled() > width;
      continue;
    }
    const std::pair score{row.count(is_known_name), row.filled()};
    const bool exact = sample.separator == ' ' || row.comment;
    const bool fits =
        exact ? std::ssize(row.cells) == width : row.filled() >= std::min<Index>(2, width) || score.first > 0;
    const bool plausible = in_data ? score.first >= 2 && header == nullptr : !row.comment || score.first > 0;
    if ((fits || (score.first >= 2 && !row.comment)) && plausible && score > best) {
      header = &row;
      best = score;
    }
  }
  return header;
}

}  // namespace

const char* RowSplitter::take_quoted(const char* quote) {
  const std::string_view inside = rest_.substr(quote + 1 - rest_.data());
  std::size_t close = inside.find('"');
  bool escapes = false;
  for (; close != std::string_view::npos && inside.substr(close).starts_with("\"\""); escapes = true) {
    close = inside.find('"', close + 2);
  }
  open_quote |= close == std::string_view::npos;
  if (close == std::string_view::npos) return nullptr;
  const char* const end = inside.data() + inside.size();
  const char* after = inside.data() + close + 1;
  while (separator_ != ' ' && after != end && *after == ' ') ++after;
  if (after != end && *after != separator_ && !is_blank(*after)) return nullptr;  // As in: "big" cell.

  std::string_view cell = inside.substr(0, close);
  next_line_ += std::ranges::count(cell, '\n');
  if (escapes) {
    std::string& plain = unescaped_.emplace_back();
    for (std::size_t i = 0; i < cell.size(); i += cell[i] == '"' ? 2 : 1) plain += cell[i];
    cell = plain;
  }
  cells.push_back(cell);
  return after;
}

void RowSplitter::split_line() {
  const char* at = rest_.data();
  const char* const end = at + rest_.size();
  const char separator = separator_;
  const char also = separator == ' ' ? '\t' : separator;
  const auto at_line_end = [&] { return at == end || *at == '\n' || *at == '\r'; };
  for (;; ++at) {
    while (at != end && (*at == ' ' || (*at == '\t' && separator != '\t'))) ++at;
    if (separator == ' ' && (at_line_end() || (*at == '#' && !cells.empty()))) {
      while (!at_line_end()) ++at;
      break;
    }
    const char* const start = at;
    if (cells.empty() && at != end) comment = *at == '#' || *at == '%' || (*at == '/' && end - at > 1 && at[1] == '/');
    const char* const after_quote = at != end && *at == '"' && !comment ? take_quoted(at) : nullptr;
    if (after_quote != nullptr) at = after_quote;
    while (!at_line_end() && *at != separator && *at != also) ++at;
    if (after_quote == nullptr) cells.push_back(trim({start, at}));
    if (at_line_end()) break;
    require(cells.size() < max_columns, "line ", line, " is past the limit of ", max_columns, " columns");
  }
  if (at != end && *at == '\r') {
    const char* const feed = std::find_if(at, std::min(at + 2, end - 1), [](char c) { return c != '\r'; });
    if (*feed == '\n') at = feed;  // Also CR CR LF, which is what text mode makes of CR LF.
  }
  rest_ = {at == end ? at : at + 1, end};
}

bool RowSplitter::next() {
  for (after_gap = false; !rest_.empty(); after_gap = true) {
    cells.clear();
    if (!unescaped_.empty()) unescaped_.clear();
    comment = open_quote = false;
    line = next_line_++;
    split_line();
    if (std::ranges::any_of(cells, [](std::string_view cell) { return !cell.empty(); })) return true;
  }
  return false;
}

RowReader::RowReader(std::string_view text, const TableOptions& options) : rows_({}, 0) {
  text = text_content(text);
  char separator = options.separator;
  if (text.size() > 5 && lower_case(text.substr(0, 4)) == "sep=") {  // Excel's hint.
    if (separator == 0) separator = text[4];
    text.remove_prefix(5);
  }
  const Sample sample = separator != 0 ? sample_rows(text, separator) : best_sample(text);
  rows_ = RowSplitter(text, sample.separator);

  if (const SampleRow* header = find_header(sample)) {
    has_header = true;
    std::ranges::transform(header->cells, std::back_inserter(names), cell_text);
    lines_before_data_ = header->line;
    const SampleRow* below = header + 1;
    if (header != &sample.rows.back() && below->count(is_unit) == std::ssize(below->cells)) {
      lines_before_data_ = below->line;
    }
    // R writes no name above its row names, which it quotes.
    const bool row_names = names.size() + 1 == sample.width && text.starts_with('"') && sample.separator != ',';
    if (row_names) names.insert(names.begin(), "");
  } else {
    names.resize(sample.width);
    for (const SampleRow& row : sample.rows) {
      if (!row.comment && row.count(is_number) > (row.cells.size() == sample.width ? 0 : row.filled() - 1)) break;
      lines_before_data_ = row.line;  // A title.
    }
  }

  for (const SampleRow& row : sample.rows) {
    if (row.comment || row.line <= lines_before_data_) continue;
    for (const std::string& cell : row.cells) marks.learn(cell);
  }
  if (options.decimal != 0) marks = {.point = options.decimal == '.', .comma = options.decimal == ','};
}

bool RowReader::next() {
  std::vector<std::string_view>& row = rows_.cells;
  for (after_gap_ = false; rows_.next();) {
    after_gap_ |= rows_.after_gap;
    if (rows_.line <= lines_before_data_) continue;
    // "#12,0.5,0.7" is a row whose name begins with the comment sign.
    if (rows_.comment && !(has_header && row.size() == names.size() && row.size() > 1 && row[0].size() > 1 &&
                           row[0].find(' ') == std::string_view::npos && !is_number(row[0].substr(1)))) {
      continue;
    }
    if (has_header && row[0] == names[0] && std::ranges::equal(row, names)) continue;  // Files were joined.
    require(!rows_.open_quote, "line ", line(), ": a quote is opened and never closed");
    while (row.size() > names.size() && row.back().empty()) row.pop_back();
    require(row.size() <= names.size(), "line ", line(), " has ", row.size(), " cells, and the table has ",
            names.size(), " columns; quote cells that hold the separator, or name it with --separator");
    row.resize(names.size());
    return true;
  }
  return false;
}

std::optional<Index> find_column(std::span<const std::string> names, std::string_view name) {
  std::optional<Index> found;
  const auto search = [&](const auto& matches) {
    for (Index c = 0; c < std::ssize(names); ++c) {
      if (!matches(names[c])) continue;
      if (found) refuse("columns ", *found + 1, " and ", c + 1, " could both be ", excerpt(name), "; rename one");
      found = c;
    }
    return found.has_value();
  };
  const std::string bare = bare_name(name);
  if (search([&](const std::string& other) { return other == name; })) return found;
  if (search([&](const std::string& other) { return lower_case(other) == lower_case(name); })) return found;
  if (search([&](const std::string& other) { return bare_name(other) == bare; })) return found;
  for (const auto& row : synonyms()) {
    if (row[0] != (bare == "id" ? "shape" : bare)) continue;
    for (const std::string_view synonym : row) {
      // T is a temperature.
      if (search([&](const std::string& other) {
            return bare_name(other) == synonym && !(synonym == "t" && other[0] == 'T');
          }))
        return found;
    }
  }
  return found;
}

bool is_missing(std::string_view cell) {
  static constexpr std::string_view words[] = {"", "na", "n/a", "#n/a", "nan", "-nan", "null", "none", "-", "?"};
  return cell.size() <= 4 && std::ranges::count(words, lower_case(cell)) > 0;
}

double cell_number(std::string_view cell, DecimalMarks marks, Missing missing) {
  const std::optional<double> value = parse_number(trim(cell), marks);
  if (value && std::isfinite(*value)) return *value;
  if (missing == Missing::allowed && is_missing(cell)) return NAN;
  require(!cell.empty(), "the number is missing");
  require(!value, excerpt(cell), " is not a finite number");
  require(!is_number(cell), excerpt(cell), " may have a decimal mark or a mark between thousands; ",
          "settle it with --decimal comma or --decimal point");
  refuse(excerpt(cell), " is not a number");
}

bool needs_apostrophe(std::string_view text) {
  const std::string_view bare = text.substr(std::min(text.find_first_not_of("' "), text.size()));
  if (bare.empty() || std::string_view("=+-@\t\r").find(bare[0]) == std::string_view::npos) return false;
  return bare[0] != '-' || bare.find_first_not_of("0123456789.", 1) != std::string_view::npos;
}

std::string cell_text(std::string_view cell) {
  if (!is_utf8(cell)) refuse(excerpt(cell), " is not UTF-8; save the file as UTF-8 (\"CSV UTF-8\" in a spreadsheet)");
  return std::string(cell.substr(cell.starts_with('\'') && needs_apostrophe(cell) ? 1 : 0));
}

std::string column_place(std::span<const std::string> names, Index column) {
  return names[column].empty() ? text("column ", column + 1) : text("column ", names[column]);
}

}  // namespace shrom::io
