#include "shapes/attributes.hpp"

#include <shrom/core/error.hpp>

#include <algorithm>
#include <unordered_set>

namespace shrom::io {
namespace {

/// Moves a part's column into its place in the whole, which has `total` entries as soon as it has any.
template <class T>
void place_column(std::vector<T>& whole, std::vector<T>& part, Index first, Index total, const T& missing = {}) {
  if (part.empty()) return;
  whole.resize(total, missing);
  std::ranges::move(part, whole.begin() + first);
}

std::vector<std::string>& note_named(geometry::Attributes& attributes, const std::string& name) {
  const auto note = std::ranges::find(attributes.notes, name, &geometry::Note::name);
  return note != attributes.notes.end() ? note->values : attributes.notes.emplace_back(geometry::Note{name}).values;
}

/// The column of the named parameter. A new one is all NaN.
Index parameter_column(geometry::Attributes& attributes, const std::string& name, Index rows) {
  std::vector<std::string>& names = attributes.parameter_names;
  const Index column = std::ranges::find(names, name) - names.begin();
  if (column == std::ssize(names)) {
    names.push_back(name);
    attributes.parameters.conservativeResize(rows, column + 1);
    attributes.parameters.col(column).setConstant(NAN);
  }
  return column;
}

/// Takes a column such as axis or length_unit for a part of the domain, if it says one such thing of all shapes.
bool set_domain_column(geometry::Domain& domain, std::string name, std::span<const std::string> cells) {
  std::ranges::replace(name, '_', '-');
  const std::vector<Option> parts = options_of(domain);
  const auto part = std::ranges::find(parts, name, &Option::name);
  if (part == parts.end() || cells[0].empty() || std::ranges::count(cells, cells[0]) < std::ssize(cells)) return false;
  if (part->get() == cells[0]) return true;
  try {
    part->set(cells[0]);
    return true;
  } catch (const InputError&) {  // A column "wall" may as well hold "glass".
    return false;
  }
}

void set_attribute(Shapes& shapes, const std::string& name, std::vector<std::string> cells, DecimalMarks marks) {
  if (set_domain_column(shapes, name, cells)) return;
  const auto numbers = [&] {
    std::vector<double> values(cells.size());
    for (Index i = 0; i < std::ssize(cells); ++i) {
      values[i] = with_place([&] { return text(name, " of shape ", shapes.name(i)); },
                             [&] { return cell_number(cells[i], marks, Missing::allowed); });
    }
    return values;
  };
  const auto known = std::ranges::count_if(cells, std::not_fn(is_missing));
  const auto numeric =
      std::ranges::count_if(cells, [](const auto& cell) { return is_number(cell) && !is_missing(cell); });
  const bool measured = std::ranges::any_of(
      cells, [](const auto& cell) { return cell.find_first_of(".,") != std::string::npos && is_number(cell); });
  if (name == "label") {
    shapes.label = std::move(cells);
  } else if (name == "sequence") {
    shapes.sequence = std::move(cells);
  } else if (name == "time") {
    shapes.time = numbers();
  } else if (name == "pixel_size" && numeric == std::ssize(cells)) {
    shapes.pixel_size = std::ranges::min(numbers());
    require(shapes.pixel_size > 0, "pixel_size must be positive");
  } else if (numeric > 0 && numeric > (measured ? 0.5 : 0.9) * known) {  // The other cells are mistakes.
    const std::vector<double> values = numbers();
    const Index column = parameter_column(shapes, name, std::ssize(values));
    shapes.parameters.col(column) = as_row(std::span(values)).transpose();
  } else {
    note_named(shapes, name) = std::move(cells);
  }
}

/// Forgets what the two domains do not agree on. Throws if they name different units.
void keep_common(geometry::Domain& whole, const geometry::Domain& part) {
  whole.keep_shared_lines(part);
  for (const auto unit : {&geometry::Domain::length_unit, &geometry::Domain::time_unit}) {
    require((whole.*unit).empty() || (part.*unit).empty() || whole.*unit == part.*unit, "some files are in ",
            excerpt(whole.*unit), " and others in ", excerpt(part.*unit), "; convert them to one unit first");
    if ((whole.*unit).empty()) whole.*unit = part.*unit;
  }
}

}  // namespace

void set_attributes(Shapes& shapes, std::vector<std::string> names, std::vector<std::vector<std::string>> columns,
                    DecimalMarks marks) {
  for (std::size_t c = 0; c < names.size(); ++c) {
    if (columns[c].empty()) names[c].clear();
  }
  for (const std::string_view name : {"label", "sequence", "time"}) {
    const std::optional<Index> column = find_column(names, name);
    // A timestamp such as 14:05:31 stays a note.
    if (column && (name != "time" || names[*column] == name || std::ranges::any_of(columns[*column], is_number)))
      names[*column] = name;
  }
  for (std::size_t c = 0; c < names.size(); ++c) {
    if (names[c].empty()) continue;
    require(std::find(names.begin() + c + 1, names.end(), names[c]) == names.end(), "two columns are named ",
            excerpt(names[c]));
    set_attribute(shapes, names[c], std::move(columns[c]), marks);
  }
}

std::vector<std::string> column_names(const RowReader& rows, const ReadOptions& options) {
  std::vector<std::string> names = options.columns.empty() ? rows.names : options.columns;
  if (names.size() > rows.names.size())
    no_shapes("option `columns` names ", names.size(), " columns, and it has ", rows.names.size());
  names.resize(rows.names.size());
  return names;
}

bool all_distinct(std::span<const std::string> names) {
  return std::unordered_set<std::string_view>(names.begin(), names.end()).size() == names.size();
}

Shapes join(std::vector<Shapes> parts) {
  if (parts.size() == 1) return std::move(parts[0]);
  Shapes whole;
  Index total = 0;
  std::size_t points = 0;
  for (const Shapes& part : parts) {
    total += part.size();
    points += part.points.size();
  }
  whole.points.reserve(points);
  for (Shapes& part : parts) {
    const Index first = whole.size();
    for (Index i = 0; i < part.size(); ++i) whole.add(part[i]);
    place_column(whole.id, part.id, first, total);
    place_column(whole.label, part.label, first, total);
    place_column(whole.sequence, part.sequence, first, total);
    place_column<double>(whole.time, part.time, first, total, NAN);
    for (geometry::Note& note : part.notes) place_column(note_named(whole, note.name), note.values, first, total);
    for (Index p = 0; p < std::ssize(part.parameter_names); ++p) {
      const Index column = parameter_column(whole, part.parameter_names[p], total);
      whole.parameters.col(column).segment(first, part.size()) = part.parameters.col(p);
    }
    // What holds for a file holds for the whole if all files agree.
    if (&part == parts.data()) whole.set_scene(part);
    if (part.pixel_size) whole.pixel_size = std::min(*part.pixel_size, whole.pixel_size.value_or(HUGE_VAL));
    if (!whole.frame_bounds || !part.frame_bounds || whole.frame_bounds->low != part.frame_bounds->low ||
        whole.frame_bounds->high != part.frame_bounds->high) {
      whole.frame_bounds.reset();
    }
    whole.y_down |= part.y_down;
    keep_common(whole, part);
    part = {};
  }
  return whole;
}

}  // namespace shrom::io
