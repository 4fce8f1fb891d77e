#include <shrom/geometry/facets.hpp>

#include "shapes/attributes.hpp"
#include "shapes/placing.hpp"
#include "shapes/text/point_columns.hpp"
#include "shapes/text/point_lists.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>

namespace shrom::io {
namespace {

/// Gathers the rows of a table into shapes. The rows of a shape need not stand together.
class PointGatherer {
 public:
  PointGatherer(PointColumns columns, DecimalMarks marks, Reading& reading, std::size_t lines)
      : columns_(std::move(columns)),
        marks_(marks),
        reading_(reading),
        values_(columns_.names.size()),
        current_(columns_.names.size()) {
    points_.reserve(lines);
  }

  void add(const RowReader& row) {
    const auto cells = row.cells();
    // An empty cell goes on from the row above.
    const auto changed = [&](Index c) { return cells[c] != current_[c] && !cells[c].empty(); };
    const bool blank = cells[columns_.x].empty() && cells[columns_.y].empty();
    if (runs_.empty() || row.after_header() || (columns_.keys.empty() && row.after_gap()) ||
        std::ranges::any_of(columns_.values, changed) || (columns_.body && changed(*columns_.body))) {
      begin_run(row);
    }
    if (blank) return;
    const auto number = [&](Index c) {
      return with_place(
          [&] {
            return text("shape ", shape_name(runs_.back().shape), ", line ", row.line(), ", ",
                        column_place(columns_.names, c));
          },
          [&] { return cell_number(cells[c], marks_, Missing::refused); });
    };
    const double x = number(columns_.x);
    points_.emplace_back(x, number(columns_.y));
    if (columns_.order) ranks_.push_back(number(*columns_.order));
    if (columns_.z && !cells[*columns_.z].empty()) {
      if (std::ssize(points_) == runs_.back().first + 1) height_ = number(*columns_.z);
      require(number(*columns_.z) == height_, "line ", row.line(), ": z varies, and outlines must lie in a plane; ",
              "to ignore it, leave its name out, as with option `columns=shape,x,y`");
    }
  }

  /// The shapes; or, if the rows are pairs that may be a solver's facets, those pairs.
  Shapes finish() {
    if (shape_count_ > 2 && std::ssize(points_) == shape_count_) {
      if (columns_.keys.empty()) {  // The text is double-spaced.
        Shapes one;
        one.add(geometry::Shape(points_));
        put_in_order(one, Lists::any_shapes, reading_);
        return one;
      }
      no_shapes("each row has a shape of its own, as in a table of positions; if the rows are the points of one ",
                "outline, leave the first name out, as with option `columns=,x,y`");
    }
    Shapes shapes = outlines();
    name_shapes(shapes);
    const bool is_bare = columns_.keys.empty() && columns_.values.empty();
    const Lists lists = columns_.body ? Lists::contours : is_bare ? Lists::any_shapes : Lists::one_shape_each;
    if (!columns_.order) put_in_order(shapes, lists, reading_);
    set_attributes(shapes, columns_.names, std::move(values_), marks_);
    return shapes;
  }

 private:
  /// Rows that stand together, and belong to one body.
  struct Run {
    Index shape;
    Index body;  // Numbered through all shapes, in order of first appearance.
    Index first;
    Index line;
    Index end = 0;
  };

  [[nodiscard]] std::string shape_name(Index shape) const {
    return columns_.keys.empty() ? std::to_string(shape) : values_[columns_.keys[0]][shape];
  }

  void begin_run(const RowReader& row) {
    const auto cells = row.cells();
    std::string key;
    for (const Index c : columns_.keys) {
      if (!cells[c].empty()) current_[c] = cells[c];
      key.append(current_[c]) += '\0';
    }
    Index shape = runs_.empty() || row.after_gap() ? shape_count_ : runs_.back().shape;
    if (!columns_.keys.empty()) shape = shape_of_.try_emplace(key, shape_count_).first->second;
    const bool is_new = shape == shape_count_;
    shape_count_ += is_new ? 1 : 0;
    std::erase_if(columns_.values, [&](Index c) { return !record(c, shape, is_new, row); });

    Index body = shape;
    if (columns_.body) {
      if (!cells[*columns_.body].empty()) current_[*columns_.body] = cells[*columns_.body];
      body =
          body_of_.try_emplace(std::to_string(shape) + " " + current_[*columns_.body], body_of_.size()).first->second;
    }
    if (runs_.empty() || runs_.back().body != body || row.after_header())
      runs_.push_back({shape, body, std::ssize(points_), row.line()});
  }

  /// Notes the shape's value in a column, and says whether the column still has one value a shape.
  bool record(Index c, Index shape, bool is_new, const RowReader& row) {
    const bool is_key = std::ranges::count(columns_.keys, c) > 0;
    if (!is_key) current_[c] = row.cells()[c];
    const std::string value =
        with_place([&] { return text("line ", row.line()); }, [&] { return cell_text(current_[c]); });
    if (is_new) values_[c].push_back(value);
    if (values_[c][shape].empty()) values_[c][shape] = value;
    if (value.empty() || value == values_[c][shape]) return true;
    require(find_column(columns_.names, "label") != c, "line ", row.line(), ": shape ", shape_name(shape),
            " has two labels, ", excerpt(values_[c][shape]), " and ", excerpt(value),
            "; to ignore them, leave the column out of option `columns`");
    ++reading_
          .tally[text("files whose column ", excerpt(columns_.names[c]), " was left out, as it varies within a shape")];
    values_[c].clear();
    return false;
  }

  /// Appends a body from its runs.
  void gather_body(std::span<const Run> runs, Shapes& shapes) const {
    std::vector<Index> rows;
    for (const Run& run : runs) {
      require(&run == runs.data() || columns_.order || std::min(run.end - run.first, runs[0].end - runs[0].first) < 3,
              "line ", run.line, ": shape ", shape_name(run.shape), " comes again after line ", runs[0].line,
              "; give each outline a name or a body number of its own");
      for (Index i = run.first; i < run.end; ++i) rows.push_back(i);
    }
    if (columns_.order) {
      const auto rank = [&](Index i) { return ranks_[i]; };
      if (!std::ranges::is_sorted(rows, {}, rank)) {
        std::ranges::stable_sort(rows, {}, rank);
        const auto twice = std::ranges::adjacent_find(
            rows, [&](Index a, Index b) { return rank(a) == rank(b) && points_[a] != points_[b]; });
        if (twice != rows.end()) refuse("shape ", shape_name(runs[0].shape), " has two points numbered ", rank(*twice));
      }
    }
    for (const Index i : rows) shapes.points.push_back(points_[i]);
  }

  Shapes outlines() {
    for (std::size_t r = 0; r < runs_.size(); ++r)
      runs_[r].end = r + 1 < runs_.size() ? runs_[r + 1].first : std::ssize(points_);
    const auto place = [](const Run& run) { return std::pair(run.shape, run.body); };
    const auto is_not_after = [&](const Run& a, const Run& b) { return place(a) >= place(b); };
    const bool in_order = !columns_.order && std::ranges::adjacent_find(runs_, is_not_after) == runs_.end();
    std::ranges::stable_sort(runs_, {}, place);
    Shapes shapes;
    if (in_order) shapes.points = std::move(points_);
    for (auto run = runs_.begin(); run != runs_.end();) {
      const auto next = std::find_if(run, runs_.end(), [&](const Run& other) { return other.body != run->body; });
      if (!in_order) gather_body({run, next}, shapes);
      const Index end = in_order ? run->end : std::ssize(shapes.points);
      if (end > shapes.contour_offsets.back()) shapes.contour_offsets.push_back(end);
      if (next == runs_.end() || next->shape != run->shape)
        shapes.shape_offsets.push_back(std::ssize(shapes.contour_offsets) - 1);
      run = next;
    }
    return shapes;
  }

  /// As many keys name the shapes as it takes to tell them apart.
  void name_shapes(Shapes& shapes) {
    if (columns_.keys.empty()) return;
    const Index first = columns_.keys[0];
    const bool alone = all_distinct(values_[first]);
    shapes.id = values_[first];
    for (std::size_t k = 1; k < columns_.keys.size() && !all_distinct(shapes.id); ++k) {
      for (Index i = 0; i < shapes.size(); ++i) shapes.id[i].append(":") += values_[columns_.keys[k]][i];
    }
    std::vector<std::string>& names = columns_.names;
    const std::optional<Index> frame = find_column(names, "frame");
    if (frame && !find_column(names, "time") && std::ranges::all_of(values_[*frame], is_number)) names[*frame] = "time";
    if (find_column(names, "shape") != first) return;
    // One name at several times is one object.
    const bool is_track = !alone && find_column(names, "time") && !find_column(names, "sequence");
    if (alone || is_track) names[first] = is_track ? "sequence" : "";
  }

  PointColumns columns_;
  DecimalMarks marks_;
  Reading& reading_;
  std::vector<std::vector<std::string>> values_;  // By column, then by shape.
  std::vector<std::string> current_;              // By column.
  std::unordered_map<std::string, Index> shape_of_;
  std::unordered_map<std::string, Index> body_of_;
  Index shape_count_ = 0;
  std::vector<Run> runs_;
  geometry::Outline points_;
  std::vector<double> ranks_;
  double height_ = 0.0;
};

/// A little more than the first lines suggest.
std::size_t estimated_lines(std::string_view content) {
  const std::string_view head = content.substr(0, 1 << 20);
  return static_cast<std::size_t>(1.2 * std::ranges::count(head, '\n') * content.size() / (head.size() + 1.0));
}

/// Solvers write facets as pairs of rows with an empty row after each.
bool holds_facets(const Shapes& blocks) {
  Index pairs = 0;
  for (Index i = 0; i < blocks.size(); ++i) pairs += blocks[i].all_points().size() == 2 ? 1 : 0;
  return blocks.id.empty() && pairs >= 3 && pairs >= 0.9 * blocks.size();
}

Shapes chained(const Shapes& blocks, Reading& reading) {
  for (Index i = 0; i < blocks.size(); ++i) {
    require(blocks[i].all_points().size() == 2, "facet ", i, " has ", blocks[i].all_points().size(),
            " points, and needs 2");
  }
  const geometry::ChainedFacets facets = geometry::chain_facets(blocks.points, domain_in_file(*reading.options));
  reading.has_facets = true;
  try {
    facets.check_closed();
  } catch (const InputError& error) {
    no_shapes(error.what());  // Such as the surface of a pool, in a file of its own beside the drop's.
  }
  if (facets.shape.bodies() == 0) no_shapes("its pairs of points do not join into an outline");
  Shapes shapes;
  shapes.add(facets.shape);
  shapes.axis = facets.axis;
  if (facets.axis && !reading.options->domain.axis) {
    ++reading.tally[text("half profiles mirrored about ", geometry::spell_lines({&*facets.axis, 1}),
                         ", which is taken for their axis (see option `axis`, option `mirror` and option `wall`)")];
  }
  return shapes;
}

}  // namespace

Shapes read_table_shapes(std::string_view content, Reading& reading) {
  RowReader rows(content, reading.options->text);
  PointGatherer gatherer(PointColumns(rows, *reading.options), rows.marks, reading, estimated_lines(content));
  while (rows.next()) gatherer.add(rows);
  Shapes shapes = gatherer.finish();
  return holds_facets(shapes) ? chained(shapes, reading) : std::move(shapes);
}

}  // namespace shrom::io
