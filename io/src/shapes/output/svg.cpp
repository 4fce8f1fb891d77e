#include <shrom/core/error.hpp>
#include <shrom/core/statistics.hpp>
#include <shrom/io/file.hpp>
#include <shrom/io/svg.hpp>
#include <shrom/io/text.hpp>

#include <algorithm>

namespace shrom::io {
namespace {

using geometry::Point;

/// Appends a whole number of tenths, behind a space unless its sign or a command sets it apart.
void append_tenths(std::string& out, double tenths) {
  if (tenths >= 0 && is_digit(out.back())) out += ' ';
  append_number(out, tenths / 10);
}

/// The grid of a contact sheet, in pixels.
struct SheetLayout {
  static constexpr double margin = 16;
  static constexpr double padding = 7;
  static constexpr double caption = 14;

  Point room;           // For one shape.
  double common_scale;  // Zero if each shape has its own.
  Index columns;
  Index rows;

  SheetLayout(const geometry::Shapes& shapes, Index wanted_columns) : columns(wanted_columns) {
    std::vector<double> lengths{};
    std::vector<double> aspects{};
    Point largest = Point::Zero();
    for (Index i = 0; i < shapes.size(); ++i) {
      const Point size = geometry::bounds(shapes[i].all_points()).size();
      if (!size.allFinite() || size.maxCoeff() <= 0) continue;
      lengths.push_back(size.maxCoeff());
      aspects.push_back(std::clamp(size.x() / size.y(), 0.3, 3.0));
      largest = largest.cwiseMax(size);
    }
    const double aspect = aspects.empty() ? 1.0 : core::median(aspects);
    const double side = shapes.size() <= 24 ? 150 : shapes.size() <= 1000 ? 76 : 48;
    room = (side * Point(std::sqrt(aspect), 1 / std::sqrt(aspect))).array().round();
    const double fitting = room.cwiseQuotient(largest).minCoeff();
    common_scale = fitting * core::quantile(lengths, 0.25) > 0.25 * room.maxCoeff() ? fitting : 0.0;
    if (columns <= 0) {
      const double balanced = std::ceil(std::sqrt(1.6 * shapes.size() * cell().y() / cell().x()));
      columns = std::clamp<Index>(std::min(balanced, 1800 / cell().x()), 1, std::max<Index>(shapes.size(), 1));
    }
    rows = (shapes.size() + columns - 1) / columns;
  }

  [[nodiscard]] Point cell() const { return room + Point(2 * padding, 2 * padding + caption); }
  [[nodiscard]] Point size() const { return cell().cwiseProduct(Point(columns, rows)).array() + 2 * margin; }
  [[nodiscard]] Point centre(Index i) const {
    const Index row = i / columns;
    return (cell().cwiseProduct(Point(i % columns, row)) + room / 2).array() + margin + padding;
  }
};

}  // namespace

std::string shortened(const std::string& name, std::size_t letters) {
  const std::u32string wide = to_utf32(name);
  if (wide.size() <= letters) return name;
  return text(to_utf8(wide.substr(0, letters / 2)), "\u2026", to_utf8(wide.substr(wide.size() - (letters - 1) / 2)));
}

std::string escape_markup(std::string_view text) {
  std::u32string escaped;
  for (const char32_t c : to_utf32(text)) {
    const bool forbidden =
        (c < ' ' && c != '\n' && c != '\t') || (c >= 0xd800 && c < 0xe000) || c == 0xfffe || c == 0xffff;
    static constexpr std::u32string_view entities[] = {U"&amp;", U"&lt;", U"&gt;", U"&quot;", U"&#39;"};
    if (const std::size_t special = std::u32string_view(U"&<>\"'").find(c); special != std::u32string_view::npos) {
      escaped += entities[special];
    } else {
      escaped += forbidden ? U'\ufffd' : c;
    }
  }
  return to_utf8(escaped);
}

std::string path_data(geometry::ShapeView shape, const Point& scale, const Point& offset) {
  std::string data;
  geometry::Outline kept;  // In tenths.
  for (Index b = 0; b < shape.bodies(); ++b) {
    kept.clear();
    for (const Point& point : shape.body(b)) {
      const Point next = (10 * (point.cwiseProduct(scale) + offset)).array().round();
      if (!next.allFinite() || (!kept.empty() && (next - kept.back()).squaredNorm() < 9)) continue;
      if (kept.size() > 1) {
        const Point before = kept.back() - kept.end()[-2];
        if (geometry::cross(before, next - kept.back()) == 0 && before.dot(next - kept.back()) > 0) kept.pop_back();
      }
      kept.push_back(next);
    }
    for (std::size_t i = 0; i < kept.size(); ++i) {
      if (i < 2) data += i == 0 ? 'M' : 'l';
      const Point step = i == 0 ? kept[0] : Point(kept[i] - kept[i - 1]);
      append_tenths(data, step.x());
      append_tenths(data, step.y());
    }
    if (!kept.empty()) data += 'z';
  }
  return data;
}

void write_sheet(const std::filesystem::path& path, const geometry::Shapes& shapes, Index columns) {
  const SheetLayout layout(shapes, columns);
  const std::string width = number_text(layout.size().x());
  const std::string height = number_text(layout.size().y());
  OutputFile file(path);
  file.write(text(R"(<svg xmlns="http://www.w3.org/2000/svg" width=")", width, R"(" height=")", height,
                  R"(" viewBox="0 0 )", width, " ", height, "\">\n<title>", shapes.size(), " shapes, ",
                  layout.common_scale > 0 ? "to one scale" : "each scaled to fit", "</title>\n",
                  "<style>path{fill:#d5e5f5;fill-rule:evenodd;stroke:#1f5c99;stroke-linejoin:round}",
                  "text{font:10px sans-serif;fill:#59636e;text-anchor:middle}</style>\n",
                  R"(<rect width="100%" height="100%" fill="#fff"/>)", "\n"));
  for (Index i = 0; i < shapes.size(); ++i) {
    const geometry::Box box = geometry::bounds(shapes[i].all_points());
    const double zoom =
        layout.common_scale > 0 ? layout.common_scale : layout.room.cwiseQuotient(box.size()).minCoeff();
    const Point scale(zoom, shapes.y_points_down() ? zoom : -zoom);
    const Point centre = layout.centre(i);
    const std::string name = shapes.name(i);
    file.write(text("<path d=\"", path_data(shapes[i], scale, centre - scale.cwiseProduct(box.low + box.high) / 2),
                    "\"><title>", escape_markup(name), "</title></path><text x=\"", number_text(centre.x()), "\" y=\"",
                    number_text(centre.y() + layout.room.y() / 2 + SheetLayout::caption), "\">",
                    escape_markup(shortened(name, static_cast<std::size_t>(layout.cell().x() / 6.2))), "</text>\n"));
  }
  file.write("</svg>\n");
  file.commit();
}

}  // namespace shrom::io
