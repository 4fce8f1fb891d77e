#include <shrom/core/parallel.hpp>
#include <shrom/core/random.hpp>
#include <shrom/geometry/clean.hpp>
#include <shrom/geometry/pixel_grid.hpp>
#include <shrom/geometry/revolution.hpp>
#include <shrom/geometry/symmetry.hpp>
#include <shrom/measurement.hpp>

#include "analysis/measurement/tables.hpp"

#include <algorithm>
#include <map>

namespace shrom {
namespace {

using geometry::Shapes;
using geometry::ShapeView;

/// Why the shapes are no films, or nothing if they are.
std::string hindrance_to_tracking(const Shapes& shapes, std::span<const std::vector<Index>> sequences) {
  if (shapes.time.empty()) {
    // A folder of a camera's frames is a film by its order. The objects of label images are named IMAGE:LABEL.
    const auto is_object = [](const std::string& id) { return id.find(':') != std::string::npos; };
    const bool are_frames = shapes.frame_bounds && shapes.label.empty() && std::ranges::none_of(shapes.id, is_object);
    if (are_frames || !shapes.sequence.empty()) return "";
    return "they have no times; option `frame-rate` makes them the frames of a film";
  }
  for (const std::vector<Index>& frames : sequences) {
    for (std::size_t k = 0; k < frames.size(); ++k) {
      if (!std::isfinite(shapes.time[frames[k]])) return text("shape ", shapes.name(frames[k]), " has no time");
      if (k > 0 && shapes.time[frames[k]] == shapes.time[frames[k - 1]])
        return text("shapes ", shapes.name(frames[k - 1]), " and ", shapes.name(frames[k]),
                    " of one sequence are at the same time");
    }
  }
  return "";
}

/// The shapes without the right-hand section of each ring, or nothing if they have no ring.
std::optional<Shapes> with_rings_halved(const Shapes& shapes) {
  if (!shapes.axis) return std::nullopt;
  const geometry::Axis axis = *shapes.axis;
  const auto is_right_section = [&](ShapeView frame, Index contour) {
    return axis.height(frame.body(contour).empty() ? axis.origin : frame.body(contour)[0]) < 0.0 &&
           is_section_of_ring(frame, frame.body(contour), axis);
  };
  bool has_ring = false;
  for (Index i = 0; i < shapes.size() && !has_ring; ++i) {
    for (Index c = 0; c < shapes[i].bodies(); ++c) has_ring |= is_right_section(shapes[i], c);
  }
  if (!has_ring) return std::nullopt;
  Shapes halved = shapes;
  halved.change_outlines([&](ShapeView frame) {
    geometry::Shape kept;
    for (const geometry::BodyContours& body : find_bodies(frame)) {
      if (!is_right_section(frame, body.outline)) append_oriented(frame, body, kept);
    }
    return kept;
  });
  return halved;
}

/// The direction of the shapes' own axis, or of one that a camera's drop is found to have.
std::optional<geometry::Point> axis_direction(const Shapes& shapes, std::span<const Index> frames) {
  if (shapes.axis) return shapes.axis->direction;
  if (!shapes.pixel_size) return std::nullopt;
  std::vector<ShapeView> views;
  for (const Index i : frames) {
    if (shapes[i].bodies() > 0) views.push_back(shapes[i]);
  }
  return geometry::find_axis_direction(views);
}

void tell_of_axis(const Shapes& shapes, const std::optional<geometry::Point>& direction, const Execution& execution) {
  if (shapes.axis) return;
  if (!direction)
    return execution.tell({"no-axis", "The shapes have no axis, so they have no volumes; option `axis` names one."});
  const std::string way = direction->x() == 0.0   ? "y"
                          : direction->y() == 0.0 ? "x"
                                                  : text("(", direction->x(), ", ", direction->y(), ")");
  execution.tell({"axis-found", text("The drops are symmetric about lines along ", way,
                                     ", and volumes are those of revolution about them.")});
}

}  // namespace

std::string Measurement::unit_of(std::string_view column) const {
  const auto is_among = [&](std::string_view names) { return std::ranges::count(split(names, '|'), column) > 0; };
  if (is_among("time|time_before|time_after|breakup_time")) return time_unit;
  if (column.starts_with("contact_angle")) return "degrees";
  if (length_unit.empty()) return "";
  if (is_among("x|y|perimeter|equivalent_diameter|length|width|neck|contact_width|max_spread")) return length_unit;
  if (is_among("area|surface")) return length_unit + "\u00b2";
  if (column == "volume") return length_unit + "\u00b3";
  if (is_among("velocity_x|velocity_y|speed") && !time_unit.empty()) return length_unit + "/" + time_unit;
  return "";
}

Measurement measure(const Shapes& shapes, const Execution& execution) {
  constexpr Index pixel_sample = 100;     // Shapes enough to tell whether they are staircases.
  constexpr std::size_t many_films = 16;  // So many are shared among the threads whole, and fewer are each shared.
  require(shapes.size() > 0, "there are no shapes to measure");
  std::vector<std::vector<Index>> sequences = shapes.sequences();
  const std::string hindrance = hindrance_to_tracking(shapes, sequences);
  const bool are_films = hindrance.empty();
  if (!are_films) {
    sequences.clear();
    for (Index i = 0; i < shapes.size(); ++i) sequences.push_back({i});
    if (shapes.size() > 1)
      execution.tell({"not-tracked", text("Each shape is measured by itself, since ", hindrance, ".")});
  }

  std::vector<Index> sample = core::Random(0, "pixel").sample(shapes.size(), pixel_sample);
  std::erase_if(sample, [&](Index i) { return !geometry::has_body(shapes[i]); });  // A film may have empty frames.
  const Setting setting{shapes, axis_direction(shapes, core::iota(shapes.size())), common_pixel(shapes, sample)};
  tell_of_axis(shapes, setting.axis, execution);
  const std::optional<Shapes> halved = with_rings_halved(shapes);
  std::vector<MeasuredFilm> films(sequences.size());
  const auto measure_sequences = [&](Index begin, Index end) {
    for (Index s = begin; s < end; ++s)
      films[s] = measure_film(setting, halved ? *halved : shapes, sequences[s], are_films, execution.threads);
  };
  core::parallel_blocks(std::ssize(sequences), sequences.size() >= many_films ? 1 : many_films, execution, "measuring",
                        measure_sequences);

  const std::span<const MeasuredFilm> runs = std::span(films).first(are_films ? films.size() : 0);
  const bool in_pixels = shapes.length_unit.empty() && shapes.pixel_size == 1.0;
  return {bodies_table(shapes, films, are_films), events_table(shapes, runs), summary_table(shapes, runs),
          in_pixels ? "px" : shapes.length_unit, shapes.time_unit};
}

}  // namespace shrom
