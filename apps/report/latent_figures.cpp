#include "latent_figures.hpp"

#include <shrom/io/svg.hpp>

#include "cli/command.hpp"
#include "drawing.hpp"

namespace shrom::report {
namespace {

constexpr Index most_dots = 30'000;

/// With the colours, these tell all categories apart.
constexpr std::array markers{"m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0z",
                             "m-2.7-2.7h5.4v5.4h-5.4z",
                             "m0-4l3.8 6.6h-7.6z",
                             "m0-4l4 4-4 4-4-4z",
                             "m0 4l3.8-6.6h-7.6z",
                             "m-1-4h2v3h3v2h-3v3h-2v-3h-3v-2h3z",
                             "m-4.5-1.4h9v2.8h-9z",
                             "m-1.4-4.5h2.8v9h-2.8z"};
static_assert(markers.size() * category_colours.size() >= Colouring::most_categories);

std::string axis_name(const Model& model, Index axis) { return axis < model.dimension() ? text("z", axis + 1) : ""; }

/// The codes at the middles of the cells that `window` is cut into.
Codes lattice_codes(const Model& model, Axes axes, const Box& window, Index columns, Index rows) {
  Codes codes{model.grid(1, 1).z.replicate(columns * rows, 1)};
  for (Index i = 0; i < codes.z.rows(); ++i) {
    const Index row = i / columns;
    const Point part = (Point(i % columns, row).array() + 0.5) / Point(columns, rows).array();
    const Point z = window.low + part.cwiseProduct(window.size());
    for (const int k : {0, 1}) {
      if (axes[k] < model.dimension()) codes.z(i, axes[k]) = static_cast<float>(z[k]);
    }
  }
  return codes;
}

Point place_of(const Codes& codes, Index i, Axes axes) {
  return {codes.z(i, axes[0]), axes[1] < codes.z.cols() ? codes.z(i, axes[1]) : 0.0F};
}

Placement draw_window(Drawing& drawing, const Model& model, Axes axes, const Box& frame, const Box& window) {
  return draw_axes(drawing, frame, {axis_name(model, axes[0]), window.low.x(), window.high.x()},
                   {axis_name(model, axes[1]), window.low.y(), window.high.y()});
}

const char* marker_of(const Colouring& colouring, Index key) {
  return markers[colouring.categories.empty() || key == Colouring::missing ? 0 : key / category_colours.size()];
}

/// Returns the number drawn.
Index draw_dots(Drawing& drawing, const Atlas& atlas, const Colouring& colouring, Axes axes, const Placement& place,
                const Box& frame) {
  std::vector<Index> rows = core::Random(0, "dots").sample(atlas.places.rows(), most_dots);
  core::Random(0, "layers").shuffle(rows);
  const double zoom = std::clamp(50 / std::sqrt(rows.size()), 0.4, 1.1);
  drawing.markup(text("<g transform=\"scale(", zoom, ")\" fill-opacity=\"0.8\">\n"));
  // In thin layers, so that no colour lies on top of all the others.
  constexpr std::size_t layer = 1000;
  Index drawn = 0;
  for (std::size_t first = 0; first < rows.size(); first += layer) {
    std::map<Index, std::string> paths;
    for (const Index i : std::span(rows).subspan(first, std::min(layer, rows.size() - first))) {
      const Point pixel = place({atlas.places(i, axes[0]), atlas.places(i, axes[1])});
      if (frame.squared_distance({pixel, pixel}) > 0) continue;
      paths[colouring.keys[i]] += move_to(pixel / zoom) + marker_of(colouring, colouring.keys[i]);
      ++drawn;
    }
    for (const auto& [key, data] : paths) drawing.path(data, text(" fill=\"", colouring.colour(key), '"'));
  }
  drawing.markup("</g>\n");
  return drawn;
}

/// Returns the corner where the legend ends.
Point draw_legend(Drawing& drawing, const Colouring& colouring, const Point& corner) {
  drawing.label(corner + Point(0, 6), colouring.name, Anchor::start, paint::heading);
  const Point top = corner + Point(0, 26);
  Point end = top + Point(text_width(colouring.name) * 1.15, 0);
  if (colouring.categories.empty()) {
    constexpr double step = 3;
    constexpr double height = step * Colouring::levels;
    for (Index key = 0; key < Colouring::levels; ++key) {
      const Point low = top + Point(0, height - step * (key + 1));
      drawing.box({low, low + Point(14, step + 0.5)}, text(" fill=\"", colouring.colour(key), '"'));
    }
    const double range = colouring.high - colouring.low;
    const double grain = round_step(range / 200);
    for (const double part : {0.0, 0.5, 1.0}) {
      const double value = grain * std::round((colouring.low + part * range) / grain) + 0.0;
      drawing.label(top + Point(20, height * (1 - part)), text(value), Anchor::start, paint::quiet);
    }
    return end.cwiseMax(top + Point(80, height));
  }
  constexpr Index per_column = 36;
  double left = top.x();
  for (Index key = 0; key < colouring.key_count(); ++key) {
    if (key > 0 && key % per_column == 0) left = end.x() + 10;
    const Point at(left, top.y() + 16 * (key % per_column));
    drawing.path(move_to(at + Point(5, 0)) + marker_of(colouring, key), text(" fill=\"", colouring.colour(key), '"'));
    drawing.label(at + Point(15, 0), colouring.categories[key], Anchor::start);
    end = end.cwiseMax(at + Point(15 + text_width(colouring.categories[key]), 0));
  }
  return end;
}

}  // namespace

std::string map_figure(const Atlas& atlas, const Colouring& colouring, Axes axes, bool lattice) {
  const Box data{{atlas.low[axes[0]], atlas.low[axes[1]]}, {atlas.high[axes[0]], atlas.high[axes[1]]}};
  // Both axes have one scale, so that equal distances look equal.
  const double zoom = Point(820, 600).cwiseQuotient(1.14 * data.size()).minCoeff();
  const Point size = (1.14 * zoom * data.size()).cwiseMax(240);
  const Box window = box_around(middle(data), size / zoom);
  const Box frame{{70, 16}, Point(70, 16) + size};
  Drawing drawing;
  const Placement place = draw_window(drawing, atlas.model, axes, frame, window);
  const Index drawn = draw_dots(drawing, atlas, colouring, axes, place, frame);

  std::string note = text(drawn, " of ", atlas.places.rows(), " shapes.");
  if (lattice) {
    const Point counts =
        size.cwiseQuotient(cell_of(54, std::clamp(typical_aspect(atlas.shapes()), 0.5, 2.0))).array().round();
    const Codes codes = lattice_codes(atlas.model, axes, window, std::lround(counts.x()),
                                      atlas.model.dimension() > 1 ? std::lround(counts.y()) : 1);
    const Shapes nodes = atlas.model.decode(codes);
    for (Index i = 0; i < nodes.size(); ++i) {
      const Box room = box_around(place(place_of(codes, i, axes)), 0.78 * size.cwiseQuotient(counts));
      drawing.shape(
          nodes[i], fit_into(box_of(nodes[i]), room, atlas.given.y_points_down()),
          atlas.has_data_near(codes.z.row(i)) ? R"( fill="#fff" fill-opacity="0.5" stroke="#1f2328")" : paint::guess);
    }
    note += " Outlines are decoded, and pale where no data lies.";
  }
  drawing.label({frame.low.x(), frame.high.y() + 54}, note, Anchor::start, paint::quiet);
  const Point end = draw_legend(drawing, colouring, {frame.high.x() + 18, frame.low.y()});
  return drawing.svg(end.cwiseMax(Point(70 + text_width(note), frame.high.y() + 54)).array() + 16,
                     "The latent, coloured by " + colouring.name);
}

std::string lattice_figure(const Model& model, Axes axes, Index columns, Index rows, bool y_down) {
  if (model.dimension() == 1) rows = 1;
  Box nodes_box{{0, -1}, {0, 1}};
  for (int k = 0; k < std::min<Index>(2, model.dimension()); ++k) {
    nodes_box.low[k] = model.latent_low[axes[k]];
    nodes_box.high[k] = model.latent_high[axes[k]];
  }
  const Point counts(columns, rows);
  const Point step = nodes_box.size().array() / (counts.array() - 1).max(1);
  const Box window = box_around(middle(nodes_box), step.cwiseProduct(counts));
  const Codes codes = lattice_codes(model, axes, window, columns, rows);
  const Shapes nodes = model.decode(codes);

  const Point cell = cell_of(56, typical_aspect(nodes));
  const Box frame{{70, 16}, Point(70, 16) + cell.cwiseProduct(counts)};
  Drawing drawing;
  const Placement place = draw_window(drawing, model, axes, frame, window);
  for (Index i = 0; i < nodes.size(); ++i) {
    const Point centre = place(place_of(codes, i, axes));
    const Box room = box_around(centre, cell.array() - 10);
    drawing.box(box_around(centre, cell.array() - 4), paint::tile);
    drawing.shape(nodes[i], fit_into(box_of(nodes[i]), room, y_down), paint::decoded);
  }
  return drawing.svg(frame.high + Point(20, 48), "Decoded outlines over the latent, each scaled to its cell");
}

std::string sweeps_figure(const Model& model, Index steps, bool y_down) {
  Codes codes{model.grid(1, 1).z.replicate(model.dimension() * steps, 1)};
  for (Index j = 0; j < model.dimension(); ++j) {
    codes.z.col(j).segment(j * steps, steps).setLinSpaced(model.latent_low[j], model.latent_high[j]);
  }
  const Shapes shapes = model.decode(codes);
  Point largest = Point::Zero();
  for (Index i = 0; i < shapes.size(); ++i) largest = largest.cwiseMax(box_of(shapes[i]).size());

  const Point room = cell_of(80, std::clamp(largest.x() / largest.y(), 0.5, 4.0));
  const Point cell = room + Point(14, 38);
  const Point corner(52, 34);
  Drawing drawing;
  drawing.label({corner.x(), 16}, "One coordinate varies; the others are at the middle of their range.", Anchor::start,
                paint::quiet);
  for (Index i = 0; i < shapes.size(); ++i) {
    const Index j = i / steps;
    const Point centre = corner + cell.cwiseProduct(Point(i % steps, j)) + room / 2;
    if (i % steps == 0) drawing.label({26, centre.y()}, axis_name(model, j), Anchor::middle, paint::heading);
    drawing.box(box_around(centre, room.array() + 8), paint::tile);
    drawing.shape(shapes[i], fit_into(box_around(middle(box_of(shapes[i])), largest), box_around(centre, room), y_down),
                  paint::decoded);
    drawing.label(centre + Point(0, room.y() / 2 + 15), cli::brief(codes.z(i, j)), Anchor::middle, paint::quiet);
  }
  return drawing.svg((corner + cell.cwiseProduct(Point(steps, model.dimension()))).cwiseMax(Point(420, 0)),
                     "Sweeps of the latent's coordinates");
}

}  // namespace shrom::report
