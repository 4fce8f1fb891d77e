// Sets of shapes, and what is known about each shape.

#include <shrom/geometry/clean.hpp>
#include <shrom/geometry/completion.hpp>
#include <shrom/io/shapes_file.hpp>

#include "c/boundary.hpp"

namespace shrom {
namespace {

using TextColumn = std::vector<std::string> geometry::Attributes::*;

shrom_status set_texts(shrom_shapes* shapes, TextColumn column, const char* const* texts) {
  return guarded([&] {
    std::vector<std::string> copies;
    for (const char* entry : needed(texts, needed(shapes, "shapes")->size(), "texts"))
      copies.emplace_back(needed(entry, "texts[i]"));
    shapes->*column = std::move(copies);
  });
}

const char* text_at(const std::vector<std::string>& texts, Index index) {
  return index >= 0 && index < std::ssize(texts) ? texts[index].c_str() : nullptr;
}

const char* text_at(const shrom_shapes* shapes, TextColumn column, Index index) {
  return shapes != nullptr ? text_at(shapes->*column, index) : nullptr;
}

}  // namespace

extern "C" {

shrom_status shrom_shapes_new(shrom_shapes** shapes) {
  return hand_out(shapes, [] { return Shapes(); });
}

shrom_status shrom_shapes_read(const char* path, shrom_shapes** shapes) {
  return shrom_shapes_read_with(path, nullptr, nullptr, shapes);
}

shrom_status shrom_shapes_read_with(const char* path, const char* options, const shrom_execution* execution,
                                    shrom_shapes** shapes) {
  return hand_out(shapes, [&] {
    auto reading = parsed<io::ReadOptions>(options);
    reading.execution = from_c(execution);
    return io::read_shapes(needed(path, "path"), reading);
  });
}

shrom_status shrom_shapes_write(const shrom_shapes* shapes, const char* path) {
  return guarded([&] { io::write_shapes(needed(path, "path"), *needed(shapes, "shapes")); });
}

void shrom_shapes_free(shrom_shapes* shapes) { delete shapes; }

shrom_status shrom_shapes_add(shrom_shapes* shapes, const shrom_shape* shape) {
  return guarded([&] {
    require(
        needed(shapes, "shapes")->id.empty() && !shapes->are_described(),
        "the set has ids, times or parameters, which a further shape would lack; add all shapes to a new set first");
    const ShapeView view = from_c(shape);
    geometry::check_limits(view);
    shapes->add(Shape(view));  // A copy, since the view may be of this very set.
  });
}

shrom_status shrom_shapes_set_times(shrom_shapes* shapes, const double* times, const ptrdiff_t* sequences) {
  return guarded([&] {
    const std::span given = needed(times, needed(shapes, "shapes")->size(), "times");
    shapes->time.assign(given.begin(), given.end());
    shapes->sequence.clear();
    for (Index i = 0; sequences != nullptr && i < shapes->size(); ++i) shapes->sequence.push_back(text(sequences[i]));
  });
}

shrom_status shrom_shapes_set_parameters(shrom_shapes* shapes, const char* names, const double* values) {
  return guarded([&] {
    std::vector<std::string> list;
    for (const std::string_view part : split(needed(names, "names"), ',')) {
      const std::string name(io::trim(part));
      require(!name.empty() && name != "time" && std::ranges::count(list, name) == 0,
              "parameters need names that differ from each other and from 'time', not '", names, "'");
      list.push_back(name);
    }
    const Index count = needed(shapes, "shapes")->size();
    shapes->parameters = needed_rows(values, count, std::ssize(list), "values");
    shapes->parameter_names = std::move(list);
  });
}

shrom_status shrom_shapes_set_ids(shrom_shapes* shapes, const char* const* texts) {
  return set_texts(shapes, &Shapes::id, texts);
}

shrom_status shrom_shapes_set_labels(shrom_shapes* shapes, const char* const* texts) {
  return set_texts(shapes, &Shapes::label, texts);
}

shrom_status shrom_shapes_set_sequences(shrom_shapes* shapes, const char* const* texts) {
  return set_texts(shapes, &Shapes::sequence, texts);
}

shrom_status shrom_shapes_set_pixel_size(shrom_shapes* shapes, double size) {
  return guarded([&] {
    require(size >= 0 && std::isfinite(size), "the pixel size must be positive, or 0 for none, and it is ", size);
    needed(shapes, "shapes")->pixel_size = size > 0 ? std::optional(size) : std::nullopt;
  });
}

shrom_status shrom_shapes_set_domain(shrom_shapes* shapes, const char* options) {
  return guarded([&] { geometry::complete(*needed(shapes, "shapes"), parsed<geometry::Domain>(options)); });
}

const char* shrom_shapes_domain(const shrom_shapes* shapes, const char* name) {
  thread_local std::string value;
  if (shapes == nullptr || name == nullptr) return nullptr;
  value.clear();
  guarded([&] {
    geometry::Domain domain = shapes->domain();
    for (const Option& entry : options_of(domain)) {
      if (entry.name == name) value = entry.get();
    }
  });
  return value.empty() ? nullptr : value.c_str();
}

shrom_status shrom_shapes_set_y_down(shrom_shapes* shapes) {
  return guarded([&] { needed(shapes, "shapes")->y_down = true; });
}

ptrdiff_t shrom_shapes_count(const shrom_shapes* shapes) { return shapes != nullptr ? shapes->size() : 0; }

shrom_status shrom_shapes_get(const shrom_shapes* shapes, ptrdiff_t index, shrom_shape* shape) {
  return guarded([&] {
    const Index count = needed(shapes, "shapes")->size();
    require(index >= 0 && index < count, "there is no shape ", index, " among ", count, ", which count from 0");
    *needed(shape, "shape") = to_c((*shapes)[index]);
  });
}

const char* shrom_shapes_id(const shrom_shapes* shapes, ptrdiff_t index) { return text_at(shapes, &Shapes::id, index); }

const char* shrom_shapes_label(const shrom_shapes* shapes, ptrdiff_t index) {
  return text_at(shapes, &Shapes::label, index);
}

const char* shrom_shapes_sequence(const shrom_shapes* shapes, ptrdiff_t index) {
  return text_at(shapes, &Shapes::sequence, index);
}

const double* shrom_shapes_times(const shrom_shapes* shapes) {
  return shapes != nullptr && !shapes->time.empty() ? shapes->time.data() : nullptr;
}

ptrdiff_t shrom_shapes_parameters(const shrom_shapes* shapes) {
  return shapes != nullptr ? std::ssize(shapes->parameter_names) : 0;
}

const char* shrom_shapes_parameter_name(const shrom_shapes* shapes, ptrdiff_t index) {
  return text_at(shapes, &Shapes::parameter_names, index);
}

const double* shrom_shapes_parameter_values(const shrom_shapes* shapes) {
  return shrom_shapes_parameters(shapes) > 0 ? shapes->parameters.data() : nullptr;
}

double shrom_shapes_pixel_size(const shrom_shapes* shapes) {
  return shapes != nullptr ? shapes->pixel_size.value_or(0.0) : 0.0;
}

int shrom_shapes_y_down(const shrom_shapes* shapes) { return shapes != nullptr && shapes->y_points_down() ? 1 : 0; }

}  // extern "C"
}  // namespace shrom
