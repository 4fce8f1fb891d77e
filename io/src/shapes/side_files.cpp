#include "shapes/side_files.hpp"

#include <shrom/core/random.hpp>

#include "shapes/attributes.hpp"
#include "tables/rows.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>

namespace shrom::io {
namespace {

using Cells = std::vector<std::string>;

constexpr Index no_row = -1;
constexpr Index several_rows = -2;

/// The last part of a path, as any system writes it.
std::string_view last_part(std::string_view name) { return name.substr(name.find_last_of("/\\") + 1); }

/// Finds the row of a shape. A key may have an extension or folders that the shape's name lacks, and may name the file
/// or frame that holds the shape.
class RowFinder {
 public:
  explicit RowFinder(const Cells& keys) {
    for (Index row = 0; row < std::ssize(keys); ++row) {
      const auto enter = [&](auto& rows, const std::string& key) {
        const auto [entry, is_new] = rows.try_emplace(key, row);
        if (entry->second != row) entry->second = several_rows;
      };
      enter(exact_, keys[row]);
      std::string key = keys[row];
      std::ranges::replace(key, '\\', '/');
      if (key.ends_with('/')) key.pop_back();
      key.resize(key.size() - extension_of(key).size());
      if (const auto number = parse_number(key)) enter(loose_, number_text(*number));  // "7.0" and "007".
      for (std::size_t from = 0, slash = 0; slash != std::string::npos; from = slash + 1) {
        enter(loose_, lower_case(key.substr(from)));
        slash = key.find('/', from);
      }
    }
  }

  [[nodiscard]] Index find(std::string name) const {
    for (;; name.resize(name.rfind(':'))) {
      if (const auto entry = exact_.find(name); entry != exact_.end()) return entry->second;
      const auto number = parse_number(name);
      for (const std::string& key :
           {lower_case(name), lower_case(last_part(name)), number ? number_text(*number) : name}) {
        if (const auto entry = loose_.find(key); entry != loose_.end()) return entry->second;
      }
      if (name.find(':') == std::string::npos) return no_row;
    }
  }

 private:
  std::unordered_map<std::string, Index> exact_;
  std::unordered_map<std::string, Index> loose_;
};

/// Gives each shape the row that is listed for it, and returns how many have none.
Index gather_rows(std::span<const Index> rows, std::vector<Cells>& columns) {
  for (Cells& column : columns) {
    Cells gathered;
    for (const Index row : rows) gathered.push_back(row == no_row ? "" : column[row]);
    column = std::move(gathered);
  }
  return std::ranges::count(rows, no_row);
}

std::vector<Index> rows_by_shape(const Shapes& shapes, const Cells& keys) {
  const RowFinder finder(keys);
  std::vector<Index> rows;
  for (Index i = 0; i < shapes.size(); ++i) {
    const Index row = rows.emplace_back(finder.find(shapes.name(i)));
    require(row != several_rows, "it has several rows for shape ", shapes.name(i));
    // With positions for names, a table that counts from 1 would give each shape its neighbour's row.
    require(row != no_row || !shapes.id.empty(), "it has no row for shape ", i,
            "; these shapes have no names, and are ",
            "counted from 0. Without its column of names, the table's rows are taken in order");
  }
  require(std::ranges::count(rows, no_row) < shapes.size(), "none of its rows names a shape: the first shape is ",
          excerpt(shapes.name(0)), ". Without its column of names, the table's rows are taken in order");
  return rows;
}

/// The columns whose headings say that they name runs.
std::vector<Index> run_columns(std::span<const std::string> names) {
  std::vector<Index> found;
  for (const std::string_view name : {"sequence", "run", "run_id", "case", "sim", "simulation", "folder"})
    std::ranges::copy(find_columns(names, name), std::back_inserter(found));
  return found;
}

/// How well a column serves as the key of the sequences.
struct SequenceKey {
  Index column;
  bool is_headed;           // As a column of runs.
  std::vector<Index> rows;  // For each sequence.
  Index found = 0;          // The sequences that have a row.
  Index verbatim = 0;       // Those that are spelled there as in the shapes.

  [[nodiscard]] auto merit() const { return std::tuple(found, verbatim, is_headed); }
};

std::vector<SequenceKey> possible_keys(const std::set<std::string>& sequences, std::span<const std::string> names,
                                       std::span<const Cells> columns) {
  const std::vector<Index> headed = run_columns(names);
  std::vector<SequenceKey> keys;
  for (Index c = 0; c < std::ssize(columns); ++c) {
    const RowFinder finder(columns[c]);
    SequenceKey key{c, std::ranges::count(headed, c) > 0};
    for (const std::string& sequence : sequences) {
      const Index row = key.rows.emplace_back(finder.find(sequence));
      if (row != no_row) ++key.found;
      if (row >= 0 && columns[c][row] == sequence) ++key.verbatim;
    }
    // Beside a column of runs, a count or a parameter that happens to be 1, 2, 3 is no key.
    const bool may_be_chance = !headed.empty() && std::ranges::all_of(columns[c], is_number) && key.verbatim == 0;
    const bool is_convincing = 2 * key.found >= std::ssize(sequences) && all_distinct(columns[c]) && !may_be_chance;
    if (key.found > 0 && (key.is_headed || is_convincing)) keys.push_back(std::move(key));
  }
  if (std::ranges::any_of(keys, &SequenceKey::is_headed))
    std::erase_if(keys, [&](const SequenceKey& key) { return !key.is_headed && is_number(columns[key.column][0]); });
  return keys;
}

/// The column that names the most sequences. Throws if another does as well, and gives them other rows.
std::optional<Index> find_sequence_key(const Shapes& shapes, std::span<const std::string> names,
                                       std::span<const Cells> columns) {
  std::vector<SequenceKey> keys = possible_keys({shapes.sequence.begin(), shapes.sequence.end()}, names, columns);
  if (std::ssize(columns[0]) == shapes.size() && !all_distinct(shapes.sequence)) {
    // The table may as well have a row for each shape, in order, and count those rows.
    std::erase_if(keys, [&](const SequenceKey& key) {
      return !all_distinct(columns[key.column]) || (!key.is_headed && is_number(columns[key.column][0]));
    });
  }
  if (keys.empty()) return std::nullopt;
  const SequenceKey& best = *std::ranges::max_element(keys, {}, &SequenceKey::merit);
  for (const SequenceKey& other : keys) {
    require(other.merit() < best.merit() || other.rows == best.rows, "its columns ", excerpt(names[best.column]),
            " and ", excerpt(names[other.column]), " could both name the sequences; call the one that does `run`");
  }
  return best.column;
}

/// A run's own time, such as how long it took, must not replace the times of its frames, nor its series their sequence.
void rename_run_attributes(const Shapes& shapes, std::vector<std::string>& names) {
  std::vector<Index> clashing = find_columns(names, "sequence");
  if (!shapes.time.empty()) std::ranges::copy(find_columns(names, "time"), std::back_inserter(clashing));
  for (const Index c : clashing) names[c].insert(0, "run_");
}

std::vector<Index> rows_by_sequence(const Shapes& shapes, const Cells& keys) {
  const RowFinder finder(keys);
  std::vector<Index> rows;
  for (const std::string& sequence : shapes.sequence) {
    require(rows.emplace_back(finder.find(sequence)) != several_rows, "it has several rows for sequence ", sequence);
  }
  return rows;
}

/// Whether the keys name most of the shapes, or most of the keys name a shape.
bool names_shapes(const Shapes& shapes, const Cells& keys) {
  const RowFinder finder(keys);
  std::set<Index> rows;
  for (Index i = 0; i < shapes.size(); ++i) rows.insert(finder.find(shapes.name(i)));
  rows.erase(no_row);
  return 2 * std::ssize(rows) > (shapes.id.empty() ? shapes.size() : std::min(shapes.size(), std::ssize(keys)));
}

/// Brings the rows into the order of the shapes, by whatever column is their key, and takes that column's name away.
/// Returns how many shapes have no row.
Index join_rows(const Shapes& shapes, std::vector<std::string>& names, std::vector<Cells>& columns) {
  const std::optional<Index> shape_key = find_column(names, "shape");
  const bool is_by_shape = shape_key && names_shapes(shapes, columns[*shape_key]);
  const std::optional<Index> sequence_key = is_by_shape ? std::nullopt : find_sequence_key(shapes, names, columns);
  if (sequence_key) {
    names[*sequence_key].clear();
    if (!all_distinct(shapes.sequence)) rename_run_attributes(shapes, names);
    return gather_rows(rows_by_sequence(shapes, columns[*sequence_key]), columns);
  }
  if (!shape_key) return 0;
  names[*shape_key].clear();
  return gather_rows(rows_by_shape(shapes, columns[*shape_key]), columns);
}

void add_value_lines(Shapes& shapes, std::string_view content, const SideFile& side, DecimalMarks marks) {
  Cells values;
  for (RowSplitter rows(text_content(content), '\n'); rows.next();) {
    if (!rows.comment) values.push_back(cell_text(rows.cells[0]));
  }
  std::string name = side.name;
  if (std::ssize(values) == shapes.size() + 1 && !is_number(values[0]) && std::ranges::count(values, values[0]) == 1) {
    if (name.empty()) name = values[0];
    values.erase(values.begin());
  }
  require(std::ssize(values) == shapes.size(), "it has ", values.size(), " values for ", shapes.size(), " shapes");
  if (!marks.point && !marks.comma)
    std::ranges::for_each(values, [&](const std::string& value) { marks.learn(value); });
  if (name.empty()) name = shapes.label.empty() && !is_number(values[0]) ? "label" : stem_of(side.path);
  set_attributes(shapes, {name}, {std::move(values)}, marks);
}

/// Whether the file of NAME=FILE is a table rather than lines that hold commas: it has a column NAME, or names a shape.
bool is_table(RowReader rows, const Shapes& shapes, std::string_view name) {
  if (std::ranges::count(rows.names, lower_case(name), lower_case) > 0) return true;
  const std::vector<Index> key = find_columns(rows.names, "shape");
  if (key.empty()) return false;
  Cells keys;
  try {
    while (rows.next()) keys.emplace_back(rows.cells()[key[0]]);
  } catch (const InputError&) {  // Lines need not have equal numbers of commas.
    return false;
  }
  const RowFinder finder(keys);
  return std::ranges::any_of(core::iota(shapes.size()), [&](Index i) { return finder.find(shapes.name(i)) != no_row; });
}

void add_side_text(Shapes& shapes, std::string_view content, const SideFile& side, const ReadOptions& options) {
  RowReader rows(content, options.text);
  std::vector<std::string> names = rows.names;
  // Cut at its decimal commas, a list of numbers looks like a table without a header.
  const bool is_list =
      names.size() == 1 || (!rows.has_header && content.find_first_of(";\t") == std::string_view::npos &&
                            is_number(trim(content.substr(0, content.find('\n')))));
  if (is_list || (!side.name.empty() && !is_table(rows, shapes, side.name)))
    return add_value_lines(shapes, content, side, decimal_marks(options.text));
  require(rows.has_header,
          "it needs a header that names its columns; for one value a line, write option `table=NAME=FILE`");

  std::vector<Cells> columns(names.size());
  while (rows.next()) {
    for (std::size_t c = 0; c < columns.size(); ++c) {
      columns[c].push_back(
          with_place([&] { return text("line ", rows.line()); }, [&] { return cell_text(rows.cells()[c]); }));
    }
  }
  if (const Index missing = join_rows(shapes, names, columns); missing > 0)
    options.execution.tell({"missing-rows", text(side.path.string(), " has no row for ", missing, " shapes"), missing});
  require(std::ssize(columns[0]) == shapes.size(), "it has ", columns[0].size(), " rows below its header for ",
          shapes.size(), " shapes, and no column that names their shapes",
          shapes.sequence.empty() ? "" : text(" or sequences, such as ", excerpt(shapes.sequence[0])));
  if (side.name.empty()) return set_attributes(shapes, names, std::move(columns), rows.marks);

  // NAME=FILE takes the column of that name, or else the only one besides the shapes' names.
  const std::optional<Index> named = find_column(names, side.name);
  require(named || names.size() == 2, "it is a table without a column ", excerpt(side.name),
          "; give it as option `table=FILE` to take all its columns");
  set_attributes(shapes, {side.name}, {std::move(columns[named.value_or(names[0].empty() ? 1 : 0)])}, rows.marks);
}

}  // namespace

void add_side_file(Shapes& shapes, const SideFile& side, const ReadOptions& options) {
  const std::string content = read_file(side.path);
  with_place([&] { return side.path.string(); }, [&] { add_side_text(shapes, content, side, options); });
}

}  // namespace shrom::io
