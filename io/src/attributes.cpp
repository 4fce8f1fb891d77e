#include "attributes.hpp"

#include <shrom/core/error.hpp>

#include "rows.hpp"

#include <algorithm>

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

}  // namespace

void set_parameter(geometry::Attributes& attributes, const std::string& name, std::span<const double> values) {
  const Index column = parameter_column(attributes, name, std::ssize(values));
  for (Index i = 0; i < std::ssize(values); ++i) attributes.parameters(i, column) = values[i];
}

void set_attribute(geometry::Attributes& attributes, const std::string& name, std::vector<std::string> cells,
                   DecimalMarks marks) {
  const auto numeric = [](const std::string& cell) { return is_number(cell) || is_missing(cell); };
  if (name == "label") {
    attributes.label = std::move(cells);
  } else if (name == "sequence") {
    attributes.sequence = std::move(cells);
  } else if (name == "time" || (std::ranges::all_of(cells, numeric) && !std::ranges::all_of(cells, is_missing))) {
    std::vector<double> values(cells.size());
    for (std::size_t i = 0; i < cells.size(); ++i) {
      values[i] =
          with_place([&] { return text(name, " of shape ", attributes.id.empty() ? text(i) : attributes.id[i]); },
                     [&] { return cell_number(cells[i], marks, Missing::allowed); });
    }
    if (name != "time") return set_parameter(attributes, name, values);
    attributes.time = std::move(values);
  } else {
    note_named(attributes, name) = std::move(cells);
  }
}

std::vector<std::string> attribute_names(std::vector<std::string> names) {
  for (const char* name : {"label", "sequence", "time"}) {
    if (const auto column = find_column(names, name)) names[*column] = name;
  }
  return names;
}

geometry::Shapes join(std::vector<geometry::Shapes> parts) {
  if (parts.size() == 1) return std::move(parts[0]);
  geometry::Shapes whole;
  Index total = 0;
  std::size_t points = 0;
  for (const geometry::Shapes& part : parts) {
    total += part.size();
    points += part.points.size();
  }
  whole.points.reserve(points);
  for (geometry::Shapes& part : parts) {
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
    const bool is_first = &part == parts.data();
    if (is_first) whole.frame_bounds = part.frame_bounds;
    if (is_first) whole.axis = part.axis;
    if (part.pixel_size) whole.pixel_size = std::min(*part.pixel_size, whole.pixel_size.value_or(HUGE_VAL));
    if (!whole.frame_bounds || !part.frame_bounds || whole.frame_bounds->low != part.frame_bounds->low ||
        whole.frame_bounds->high != part.frame_bounds->high) {
      whole.frame_bounds.reset();
    }
    if (!whole.axis || !part.axis || whole.axis->origin != part.axis->origin ||
        whole.axis->direction != part.axis->direction) {
      whole.axis.reset();
    }
    part = {};
  }
  return whole;
}

}  // namespace shrom::io
