#include <shrom/core/error.hpp>

#include "tables/rows.hpp"

#include <algorithm>

namespace shrom::io {

const char* RowSplitter::take_quoted(const char* quote) {
  std::string_view inside = rest_.substr(quote + 1 - rest_.data());
  if (comment) inside = inside.substr(0, inside.find_first_of("\r\n"));  // A stray quote in it must not swallow rows.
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
    const char* const after_quote = at != end && *at == '"' ? take_quoted(at) : nullptr;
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

}  // namespace shrom::io
