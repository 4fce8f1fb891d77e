#include <shrom/core/error.hpp>
#include <shrom/geometry/nesting.hpp>
#include <shrom/geometry/shapes.hpp>

#include <algorithm>
#include <unordered_map>

namespace shrom::geometry {
namespace {

template <class T>
std::vector<T> select_entries(const std::vector<T>& column, std::span<const Index> shapes) {
  std::vector<T> selected;
  if (column.empty()) return selected;
  selected.reserve(shapes.size());
  for (const Index i : shapes) selected.push_back(column[i]);
  return selected;
}

}  // namespace

Attributes Attributes::select(std::span<const Index> shapes) const {
  Attributes selected{.id = select_entries(id, shapes),
                      .label = select_entries(label, shapes),
                      .sequence = select_entries(sequence, shapes),
                      .time = select_entries(time, shapes),
                      .parameter_names = parameter_names};
  if (!parameter_names.empty()) selected.parameters = select_rows(parameters, shapes);
  for (const Note& note : notes) selected.notes.push_back({note.name, select_entries(note.values, shapes)});
  return selected;
}

void Shapes::add(ShapeView shape) {
  for (Index b = 0; b < shape.bodies(); ++b) {
    append_points(shape.body(b), shape.contact_of(b), points, contact);
    contour_offsets.push_back(std::ssize(points));
  }
  shape_offsets.push_back(std::ssize(contour_offsets) - 1);
}

void Shapes::set_scene(const Shapes& other) {
  pixel_size = other.pixel_size;
  frame_bounds = other.frame_bounds;
  domain() = other.domain();
  y_down = other.y_down;
}

void Shapes::change_outlines(const std::function<Shape(ShapeView)>& change) {
  Shapes changed;
  changed.points.reserve(points.size());
  for (Index i = 0; i < size(); ++i) changed.add(change((*this)[i]));
  points = std::move(changed.points);
  contact = std::move(changed.contact);
  contour_offsets = std::move(changed.contour_offsets);
  shape_offsets = std::move(changed.shape_offsets);
}

Shapes Shapes::select(std::span<const Index> shapes) const {
  Shapes selected;
  static_cast<Attributes&>(selected) = Attributes::select(shapes);
  std::size_t count = 0;
  for (const Index i : shapes) count += (*this)[i].all_points().size();
  selected.points.reserve(count);
  for (const Index i : shapes) selected.add((*this)[i]);
  selected.set_scene(*this);
  selected.source = source;
  return selected;
}

Shapes Shapes::select_named(std::span<const Index> shapes) const {
  Shapes selected = select(shapes);
  for (std::size_t k = selected.id.size(); k < shapes.size(); ++k) selected.id.push_back(name(shapes[k]));
  return selected;
}

std::string Shapes::name(Index i) const { return id.empty() ? std::to_string(i) : id[i]; }

std::vector<std::string> Shapes::names() const {
  std::vector<std::string> all(size());
  for (Index i = 0; i < size(); ++i) all[i] = name(i);
  return all;
}

std::string Shapes::place(Index i) const { return text(heading(), "shape ", name(i)); }

std::vector<std::vector<Index>> Shapes::sequences() const {
  std::vector<std::vector<Index>> groups;
  std::unordered_map<std::string_view, std::size_t> group_of;
  for (Index i = 0; i < size(); ++i) {
    const auto [entry, is_new] =
        group_of.try_emplace(sequence.empty() ? std::string_view() : sequence[i], groups.size());
    if (is_new) groups.emplace_back();
    groups[entry->second].push_back(i);
  }
  if (time.empty()) return groups;
  for (auto& group : groups) {
    // Frames without a time go last.
    std::stable_sort(group.begin(), group.end(),
                     [&](Index a, Index b) { return !std::isnan(time[a]) && !(time[a] >= time[b]); });
  }
  return groups;
}

Shapes split_bodies(const Shapes& frames) {
  Shapes bodies;
  bodies.points.reserve(frames.points.size());
  std::vector<Index> owners;
  std::vector<std::string> ids;
  for (Index i = 0; i < frames.size(); ++i) {
    const ShapeView frame = frames[i];
    for (const auto& [outline, holes] : find_bodies(frame)) {
      Shape body;
      body.add_body(frame.body(outline), frame.contact_of(outline));
      for (const Index hole : holes) body.add_body(frame.body(hole), frame.contact_of(hole));
      bodies.add(body);
      owners.push_back(i);
      ids.push_back(frames.name(i) + ":" + std::to_string(outline));
    }
  }
  static_cast<Attributes&>(bodies) = frames.Attributes::select(owners);
  bodies.id = std::move(ids);
  bodies.set_scene(frames);
  bodies.source = frames.source;
  return bodies;
}

}  // namespace shrom::geometry
