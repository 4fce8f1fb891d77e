#include "report/groups/means_figure.hpp"

#include <shrom/geometry/pose.hpp>
#include <shrom/io/svg.hpp>

#include "cli/command.hpp"
#include "report/colouring.hpp"
#include "report/drawing.hpp"

#include <algorithm>
#include <cmath>

namespace shrom::report {
namespace {

/// The shapes about the origin, each with its points at a root mean square distance of 1. Size is no part of the test.
Shapes at_one_size(Shapes shapes) {
  shapes.change_outlines([](ShapeView given) {
    Shape shape(given);
    const auto count = static_cast<double>(shape.points.size());
    Point centre = Point::Zero();
    for (const Point& point : shape.points) centre += point / count;
    double squares = 0.0;
    for (const Point& point : shape.points) squares += (point - centre).squaredNorm() / count;
    geometry::transform(shape.points, centre, squares > 0 ? 1 / std::sqrt(squares) : 0.0, 0.0, Point::Zero());
    return shape;
  });
  return shapes;
}

std::string group_stroke(Index group, double width, double opacity) {
  return text(R"( fill="none" stroke=")", category_colours[group % category_colours.size()], R"(" stroke-width=")",
              width, R"(" stroke-opacity=")", opacity, '"');
}

/// Equal panels, row by row, each with two lines of caption below its picture.
struct MeanPanels {
  static constexpr double margin = 16;
  static constexpr double heading = 58;
  static constexpr double caption = 52;

  Index columns;
  Point picture;  ///< Its size.

  [[nodiscard]] Point step() const { return picture + Point(margin, caption); }
  [[nodiscard]] Box room(Index panel) const {
    const Index row = panel / columns;
    const Point corner = Point(margin, heading) + step().cwiseProduct(Point(panel % columns, row));
    return {corner, corner + picture};
  }
  void write_caption(Drawing& drawing, Index panel, const std::string& name, const std::string& detail) const {
    constexpr std::size_t most_letters = 30;
    const Point foot(middle(room(panel)).x(), room(panel).high.y());
    drawing.label(foot + Point(0, 14), io::shortened(name, most_letters), Anchor::middle, paint::heading);
    drawing.label(foot + Point(0, 30), detail, Anchor::middle, paint::quiet);
  }
};

MeanPanels panels_for(Index count, const Box& content) {
  constexpr double width = 260;
  constexpr double flat =
      0.4;  // Shapes that are lower than this part of their length, as airfoils are, get wide panels.
  const double aspect = content.size().y() / content.size().x();
  if (aspect < flat) return {std::min<Index>(count, 2), 2 * width * Point(1, std::max(aspect, flat / 4))};
  const Index columns = count <= 5 ? count : count <= 12 ? 4 : 5;
  return {columns, width * Point(1, std::min(aspect, 1.5))};
}

}  // namespace

std::string means_figure(const GroupComparison& comparison) {
  const Shapes means = at_one_size(comparison.means);
  const Shapes examples = at_one_size(comparison.examples);
  const Box content = geometry::bounds(means.points).with(geometry::bounds(examples.points));
  const bool overlays = means.size() <= std::ssize(category_colours);
  const Index first_panel = overlays ? 1 : 0;
  const Index panel_count = first_panel + means.size();
  const MeanPanels panels = panels_for(panel_count, content);
  const auto placement = [&](Index panel) { return fit_into(content, panels.room(panel), means.y_points_down()); };

  Drawing drawing;
  for (Index g = 0; g < means.size(); ++g) {
    const Index panel = first_panel + g;
    for (Index i = 0; i < examples.size(); ++i) {
      if (examples.label[i] == means.label[g]) drawing.shape(examples[i], placement(panel), group_stroke(g, 0.8, 0.3));
    }
    drawing.shape(means[g], placement(panel), R"( fill="none" stroke="#fff" stroke-width="5")");
    drawing.shape(means[g], placement(panel), group_stroke(g, 2.5, 1));
    panels.write_caption(drawing, panel, means.label[g],
                         text("n = ", std::llround(comparison.groups.numbers("shapes")[g]), ", spread ",
                              cli::brief(comparison.groups.numbers("spread")[g]), " rad"));
  }
  if (overlays) {
    const Placement close = fit_into(geometry::bounds(means.points), panels.room(0), means.y_points_down());
    for (Index g = 0; g < means.size(); ++g) drawing.shape(means[g], close, group_stroke(g, 2, 1));
    panels.write_caption(drawing, 0, "All means", "over each other");
  }

  const std::string title = text("Mean outlines by ", comparison.by);
  const std::string result = text(title, ": R\u00b2 = ", cli::brief(comparison.test.r_squared),
                                  std::isnan(comparison.test.p) ? "" : ", p = " + cli::brief(comparison.test.p));
  drawing.label({MeanPanels::margin, 18}, result, Anchor::start, paint::heading);
  drawing.label({MeanPanels::margin, 36}, "Thin lines are a sample of each group. All outlines are scaled to one size.",
                Anchor::start, paint::quiet);
  const double right = std::max(panels.room(panels.columns - 1).high.x(), 1.2 * text_width(result));
  return drawing.svg({right + MeanPanels::margin, panels.room(panel_count - 1).high.y() + MeanPanels::caption}, title);
}

}  // namespace shrom::report
