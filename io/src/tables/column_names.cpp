#include <shrom/core/error.hpp>

#include "tables/rows.hpp"

#include <algorithm>

namespace shrom::io {
namespace {

/// Each name, then its synonyms in order of preference, as bare_name() writes them.
constexpr std::string_view synonyms[] = {
    ("shape shapeid id name file filename image imageid outline specimen sample object objectid cell cellid roi "
     "frame frameid frameindex framenumber"),
    "body bodyid contour contourid part ring loop",
    "x xcoord xcoordinate xpos posx positionx xposition xpx xmm xum xc vertexx points:0 points0",
    "y ycoord ycoordinate ypos posy positiony yposition ypx ymm yum yc vertexy points:1 points1",
    "z points:2 points2",
    "time t times timestamp timems timeus tms tus seconds",
    "frame frameid frameindex framenumber slice",
    "label labels class category group",
    "sequence sequenceid seq shot track trackid series",
    "point pointid pointindex vertex vertexindex"};

/// A column's name in lower case, without its unit, spaces and punctuation: "Time (s)" gives "time".
std::string bare_name(std::string_view name) {
  std::string bare = lower_case(name.substr(0, name.find_first_of("([/", 1)));
  std::erase_if(bare, [](char c) { return std::string_view(" _-.#%").find(c) != std::string_view::npos; });
  return bare;
}

/// Where the word stands in a list with spaces between its words, or npos.
std::size_t word_position(std::string_view list, std::string_view word) {
  if (word.empty()) return std::string_view::npos;
  for (std::size_t at = list.find(word); at != std::string_view::npos; at = list.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' ')) return at;
  }
  return std::string_view::npos;
}

/// How well a column's name matches the wanted one: the lower the better, and npos for not at all.
std::size_t mismatch(std::string_view column, std::string_view wanted) {
  if (column == wanted) return 0;
  if (lower_case(column) == lower_case(wanted)) return 1;
  const std::string bare = bare_name(column);
  if (bare == bare_name(wanted)) return 2;
  if (bare == "t" && column.starts_with('T')) return std::string_view::npos;  // A temperature.
  for (const std::string_view list : synonyms) {
    if (word_position(list, wanted == "id" ? "shape" : wanted) != 0) continue;
    const std::size_t at = word_position(list, bare);
    return at == std::string_view::npos ? at : 3 + at;
  }
  return std::string_view::npos;
}

}  // namespace

bool is_known_name(std::string_view cell) {
  const std::string bare = bare_name(cell);
  const auto lists_it = [&](std::string_view list) { return word_position(list, bare) != std::string_view::npos; };
  return bare == "z1" || std::ranges::any_of(synonyms, lists_it);
}

std::vector<Index> find_columns(std::span<const std::string> names, std::string_view name) {
  std::vector<Index> found;
  for (Index c = 0; c < std::ssize(names); ++c) {
    if (mismatch(names[c], name) != std::string_view::npos) found.push_back(c);
  }
  std::ranges::stable_sort(found, {}, [&](Index c) { return mismatch(names[c], name); });
  return found;
}

std::optional<Index> find_column(std::span<const std::string> names, std::string_view name) {
  const std::vector<Index> found = find_columns(names, name);
  if (found.empty()) return std::nullopt;
  if (found.size() > 1 && mismatch(names[found[0]], name) == mismatch(names[found[1]], name)) {
    refuse("columns ", found[0] + 1, " and ", found[1] + 1, " could both be ", excerpt(name), "; rename one");
  }
  return found[0];
}

std::string column_place(std::span<const std::string> names, Index column) {
  return names[column].empty() ? text("column ", column + 1) : text("column ", names[column]);
}

}  // namespace shrom::io
