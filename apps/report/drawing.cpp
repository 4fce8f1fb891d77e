#include "drawing.hpp"

#include <shrom/core/error.hpp>
#include <shrom/io/svg.hpp>
#include <shrom/io/text.hpp>

#include <array>

namespace shrom::report {
namespace {

std::string pixels(double value) { return io::number_text(std::round(10 * value) / 10 + 0.0); }

/// The places and names of an axis's ticks, at least `apart` from each other.
std::vector<std::pair<double, std::string>> ticks_of(const PlotAxis& axis, double apart) {
  std::vector<std::pair<double, std::string>> ticks;
  if (axis.name.empty()) return ticks;
  if (axis.logarithmic && axis.high - axis.low > 1) {
    for (auto decade = static_cast<int>(std::floor(axis.low)); decade <= axis.high; ++decade) {
      for (const double digit : {1.0, 2.0, 5.0}) {
        const double place = decade + std::log10(digit);
        const bool crowded = (digit > 1 && apart > 0.55) || (!ticks.empty() && place - ticks.back().first < apart / 2);
        if (place >= axis.low && place <= axis.high && !crowded) ticks.emplace_back(place, text(std::pow(10, place)));
      }
    }
    return ticks;
  }
  const auto value_at = [&](double place) { return axis.logarithmic ? std::pow(10, place) : place; };
  const double low = value_at(axis.low);
  const double high = value_at(axis.high);
  const double step = round_step((high - low) * std::min(0.5, 2 * apart / (axis.high - axis.low)));
  for (int k = 0; k < 50; ++k) {
    const double value = (std::ceil(low / step) + k) * step + 0.0;
    if (value <= high) ticks.emplace_back(axis.logarithmic ? std::log10(value) : value, text(value));
  }
  return ticks;
}

}  // namespace

Placement fit_into(const Box& content, const Box& room, bool y_down) {
  if (!(content.size().maxCoeff() > 0)) return {Point::Zero(), middle(room)};
  const double zoom = room.size().cwiseQuotient(content.size()).minCoeff();
  const Point scale(zoom, y_down ? zoom : -zoom);
  return {scale, middle(room) - scale.cwiseProduct(middle(content))};
}

double text_width(std::string_view words) {
  constexpr char32_t first_ideograph = 0x2e80;
  double width = 0.0;
  for (const char32_t letter : io::to_utf32(words)) width += letter < first_ideograph ? 6.8 : 12.0;
  return width;
}

double round_step(double most) {
  const double decade = std::pow(10, std::floor(std::log10(most)));
  return decade * (most >= 5 * decade ? 5 : most >= 2 * decade ? 2 : 1);
}

std::string move_to(const Point& pixel) { return "M" + pixels(pixel.x()) + " " + pixels(pixel.y()); }

void Drawing::label(const Point& at, std::string_view words, Anchor anchor, std::string_view paint) {
  constexpr std::array anchors{"start", "middle", "end"};
  body_ += text("<text x=\"", pixels(at.x()), "\" y=\"", pixels(at.y() + 4), "\" text-anchor=\"",
                anchors[static_cast<int>(anchor)], '"', paint, '>', io::escape_markup(words), "</text>\n");
}

void Drawing::upright_label(const Point& at, std::string_view words) {
  label(at, words, Anchor::middle, text(" transform=\"rotate(-90 ", pixels(at.x()), ' ', pixels(at.y()), ")\""));
}

void Drawing::line(const geometry::Outline& points, std::string_view paint) {
  std::string data;
  for (const Point& point : points) data += data.empty() ? move_to(point) : "L" + move_to(point).substr(1);
  path(data, paint);
}

void Drawing::box(const Box& box, std::string_view paint) {
  body_ += text("<rect x=\"", pixels(box.low.x()), "\" y=\"", pixels(box.low.y()), "\" width=\"",
                pixels(box.size().x()), "\" height=\"", pixels(box.size().y()), '"', paint, "/>\n");
}

void Drawing::shape(geometry::ShapeView shape, const Placement& place, std::string_view paint) {
  path(io::path_data(shape, place.scale, place.offset), paint);
}

void Drawing::path(std::string_view data, std::string_view paint) {
  if (!data.empty()) body_ += text("<path d=\"", data, '"', paint, "/>\n");
}

Point Drawing::key(const Point& at, std::string_view name, std::string_view paint) {
  box(box_around(at + Point(7, 0), {14, 10}), paint);
  label(at + Point(20, 0), name, Anchor::start);
  return at + Point(36 + text_width(name), 0);
}

void Drawing::scale_bar(const Point& at, double pixels_per_unit, std::string_view unit) {
  if (!(pixels_per_unit > 0)) return;
  const double length = round_step(90 / pixels_per_unit);
  const Point left = at - Point(length * pixels_per_unit, 0);
  line({left, at}, R"( stroke="#1f2328" stroke-width="2")");
  label(left - Point(6, 0), text(length, unit.empty() ? "" : " ", unit), Anchor::end, paint::quiet);
}

std::string Drawing::svg(const Point& size, std::string_view title) const {
  const std::string width = pixels(std::ceil(size.x()));
  const std::string height = pixels(std::ceil(size.y()));
  return text(R"(<svg xmlns="http://www.w3.org/2000/svg" width=")", width, R"(" height=")", height,
              R"(" viewBox="0 0 )", width, ' ', height,
              R"(" role="img" fill="#1f2328" fill-rule="evenodd" font-size="12" )",
              R"(font-family="Helvetica, Arial, sans-serif" stroke-linejoin="round" xml:space="preserve">)",
              "\n<title>", io::escape_markup(title), "</title>\n", R"(<rect width="100%" height="100%" fill="#fff"/>)",
              '\n', body_, "</svg>\n");
}

Placement draw_axes(Drawing& drawing, const Box& frame, PlotAxis x, PlotAxis y) {
  for (PlotAxis* axis : {&x, &y}) {
    if (axis->high - axis->low > 1e-9 * std::abs(axis->high)) continue;
    const double margin = axis->high == 0.0 ? 1.0 : 0.1 * std::abs(axis->high);
    axis->low -= margin;
    axis->high += margin;
  }
  const Point scale = frame.size().cwiseQuotient(Point(x.high - x.low, y.low - y.high));
  Placement place{scale, frame.low - scale.cwiseProduct(Point(x.low, y.high))};
  for (const auto& [value, name] : ticks_of(x, 55 / scale.x())) {
    const Point foot = place({value, y.low});
    drawing.line({foot, foot + Point(0, 4)}, paint::rule);
    drawing.label(foot + Point(0, 14), name, Anchor::middle, paint::quiet);
  }
  double widest = 0.0;
  for (const auto& [value, name] : ticks_of(y, -40 / scale.y())) {
    const Point foot = place({x.low, value});
    drawing.line({foot, foot - Point(4, 0)}, paint::rule);
    drawing.label(foot - Point(7, 0), name, Anchor::end, paint::quiet);
    widest = std::max(widest, text_width(name));
  }
  drawing.box(frame, paint::rule);
  drawing.label({middle(frame).x(), frame.high.y() + 32}, x.name);
  if (!y.name.empty()) drawing.upright_label({frame.low.x() - widest - 17, middle(frame).y()}, y.name);
  return place;
}

}  // namespace shrom::report
