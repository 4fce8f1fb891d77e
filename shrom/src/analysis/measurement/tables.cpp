#include "analysis/measurement/tables.hpp"

#include <shrom/core/error.hpp>

#include "analysis/measurement/run_summary.hpp"

#include <algorithm>

namespace shrom {
namespace {

using geometry::Shapes;

/// Fills a table row by row. The first row names the columns, and every other must give the same ones in the same
/// order.
class TableBuilder {
 public:
  template <class Value>
  void add(std::string_view name, Value value) {
    using Values = std::conditional_t<std::is_arithmetic_v<Value>, io::Column::Numbers, io::Column::Texts>;
    if (column_ == table_.size()) table_.push_back({std::string(name), Values()});
    std::get<Values>(table_[column_++].values).emplace_back(std::move(value));
  }
  /// The name, with a prefix if an earlier column has it.
  [[nodiscard]] std::string unused(const std::string& name, std::string_view prefix) const {
    const bool is_taken = std::ranges::count(std::span(table_).first(column_), name, &io::Column::name) > 0;
    return is_taken ? text(prefix, name) : name;
  }
  void end_row() { column_ = 0; }

  /// The first row is taken to be a blank, which is there so that a table without rows has its columns.
  io::Columns finish() {
    for (io::Column& column : table_) std::visit([](auto& values) { values.erase(values.begin()); }, column.values);
    return std::move(table_);
  }

 private:
  io::Columns table_;
  std::size_t column_ = 0;
};

std::string sequence_of(const Shapes& shapes, Index i) { return shapes.sequence.empty() ? "" : shapes.sequence[i]; }

/// Which body a row is of.
struct BodyName {
  std::string shape;
  std::string sequence;
  double time = NAN;
  Index body = 0;
  double track = NAN;
  bool attached = false;
  std::optional<std::string> label;
};

void add_body(TableBuilder& table, const BodyName& name, const BodyMeasures& m) {
  table.add("shape", name.shape);
  table.add("sequence", name.sequence);
  table.add("time", name.time);
  table.add("body", name.body);
  table.add("track", name.track);
  table.add("x", m.centre.x());
  table.add("y", m.centre.y());
  table.add("area", m.area);
  table.add("volume", m.volume);
  table.add("velocity_x", m.velocity.x());
  table.add("velocity_y", m.velocity.y());
  table.add("speed", m.velocity.norm());
  table.add("perimeter", m.perimeter);
  table.add("surface", m.surface);
  table.add("equivalent_diameter", m.diameter);
  table.add("length", m.length);
  table.add("width", m.width);
  table.add("circularity", m.circularity);
  table.add("solidity", m.solidity);
  table.add("neck", m.neck);
  table.add("attached", name.attached);
  table.add("contact_width", m.contact.width);
  table.add("contact_angle_left", m.contact.left_angle);
  table.add("contact_angle_right", m.contact.right_angle);
  if (name.label) table.add("label", *name.label);
  table.end_row();
}

std::string spell_tracks(std::vector<Index> tracks) {
  std::ranges::sort(tracks);
  std::vector<std::string> numbers;
  numbers.reserve(tracks.size());
  for (const Index track : tracks) numbers.push_back(std::to_string(track));
  return joined(numbers, " ");
}

void add_event(TableBuilder& table, const std::string& sequence, const geometry::Event& event,
               const geometry::Tracks& tracks) {
  table.add("sequence", sequence);
  table.add("time", time_of(event, tracks));
  table.add("event", geometry::event_names[static_cast<int>(event.kind)]);
  table.add("from", spell_tracks(event.from));
  table.add("to", spell_tracks(event.to));
  table.add("time_before", tracks.times[event.frame]);
  table.add("time_after", tracks.times[event.frame + 1]);
  table.end_row();
}

/// The parameters are those of the shape `first`.
void add_run(TableBuilder& table, const Shapes& shapes, Index first, Index frames, const RunSummary& run) {
  table.add("sequence", sequence_of(shapes, first));
  table.add("frames", frames);
  table.add("breakup_time", run.breakup_time);
  table.add("satellites", run.satellites);
  table.add("satellite_share", run.satellite_share);
  table.add("final_satellites", run.final_satellites);
  table.add("max_spread", run.max_spread);
  table.add("volume_drift", run.drift);
  for (Index p = 0; p < std::ssize(shapes.parameter_names); ++p)
    table.add(table.unused(shapes.parameter_names[p], "run_"), shapes.parameters(first, p));
  table.end_row();
}

}  // namespace

io::Columns bodies_table(const Shapes& shapes, std::span<const MeasuredFilm> films, bool are_films) {
  const auto label_of = [&](Index i) { return shapes.label.empty() ? std::nullopt : std::optional(shapes.label[i]); };
  TableBuilder table;
  add_body(table, {.label = label_of(0)}, {.centre = {0, 0}});
  for (const auto& [tracks, measures] : films) {
    for (Index b = 0; b < std::ssize(measures); ++b) {
      const geometry::Body& body = tracks.bodies[b];
      const Index i = tracks.shapes[body.frame];
      BodyName name{shapes.name(i), sequence_of(shapes, i), NAN, b - tracks.first_body[body.frame], NAN, body.attached,
                    label_of(i)};
      if (!shapes.time.empty()) name.time = shapes.time[i];
      if (are_films) {
        name.time = tracks.times[body.frame];
        name.track = static_cast<double>(body.track);
      }
      add_body(table, name, measures[b]);
    }
  }
  return table.finish();
}

io::Columns events_table(const Shapes& shapes, std::span<const MeasuredFilm> films) {
  TableBuilder table;
  add_event(table, "", {}, {.times = {0, 0}});
  for (const MeasuredFilm& film : films) {
    for (const geometry::Event& event : film.tracks.events)
      add_event(table, sequence_of(shapes, film.tracks.shapes[0]), event, film.tracks);
  }
  return table.finish();
}

io::Columns summary_table(const Shapes& shapes, std::span<const MeasuredFilm> films) {
  TableBuilder table;
  add_run(table, shapes, 0, 0, {});
  for (const MeasuredFilm& film : films)
    add_run(table, shapes, film.tracks.shapes[0], film.tracks.frames(), summarise_run(film, shapes));
  return table.finish();
}

}  // namespace shrom
