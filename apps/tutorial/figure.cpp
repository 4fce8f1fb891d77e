#include "figure.hpp"

#include <shrom/io/file.hpp>
#include <shrom/io/svg.hpp>

#include <iostream>

namespace shrom::tutorial {
namespace {

constexpr const char* ink = "#24292f";

double tenths(double pixels) { return std::round(10 * pixels) / 10; }

}  // namespace

std::string shade(double part) {
  const auto channel = [&](double from, double to) { return std::lround(std::lerp(from, to, part)); };
  return text("rgb(", channel(20, 250), ",", channel(80, 140), ",", channel(170, 30), ")");
}

Outline as_points(const MatrixViewF& rows) {
  Outline points;
  for (Index i = 0; i < rows.rows(); ++i) points.emplace_back(rows(i, 0), rows(i, 1));
  return points;
}

void Figure::open(const std::string& title, const Box& box, bool with_axes) {
  const int row = panels_ / columns_;
  const Point corner = cell_.cwiseProduct(Point(panels_ % columns_, row));
  ++panels_;
  write(corner + Point(cell_.x() / 2, 22), title, "middle", ink);
  const Point top_left = corner + Point(with_axes ? 56 : 14, 36);
  const Point room = corner + cell_ - Point(18, with_axes ? 32 : 12) - top_left;
  scale_ = room.cwiseQuotient(box.size());
  if (!with_axes) scale_.setConstant(scale_.minCoeff());
  scale_.y() *= -1;
  offset_ = top_left + room / 2 - scale_.cwiseProduct(box.low + box.high) / 2;
}

void Figure::panel(const std::string& title, const Box& box) { open(title, box, false); }

void Figure::plot(const std::string& title, const Box& box, const std::string& x_name) {
  open(title, box, true);
  const Point top(box.low.x(), box.high.y());
  const Point right(box.high.x(), box.low.y());
  line(Outline{top, box.low, right}, grey);
  const auto number = [](double value) { return text(std::round(100 * value) / 100); };
  for (const Point& end : {box.low, top}) write(to_pixel(end) + Point(-6, 4), number(end.y()), "end", grey);
  for (const Point& end : {box.low, right}) write(to_pixel(end) + Point(0, 18), number(end.x()), "middle", grey);
  write(to_pixel((box.low + right) / 2) + Point(0, 18), x_name, "middle", ink);
}

void Figure::shape(geometry::ShapeView shape, const std::string& colour) {
  body_ += text("<path d='", io::path_data(shape, scale_, offset_), "' fill='", colour, "' fill-opacity='.15' stroke='",
                colour, "'/>\n");
}

void Figure::line(geometry::OutlineView points, const std::string& colour, double opacity) {
  body_ += "<polyline points='";
  for (const Point& point : points) body_ += text(tenths(to_pixel(point).x()), ",", tenths(to_pixel(point).y()), " ");
  body_ += text("' stroke='", colour, "' opacity='", tenths(opacity), "'/>\n");
}

void Figure::dot(const Point& point, const std::string& colour, double radius) {
  body_ += text("<circle cx='", tenths(to_pixel(point).x()), "' cy='", tenths(to_pixel(point).y()), "' r='", radius,
                "' fill='", colour, "'/>\n");
}

void Figure::label(const Point& point, const std::string& words, const std::string& colour) {
  write(to_pixel(point), words, "start", colour);
}

void Figure::write(const Point& pixel, const std::string& words, const char* anchor, const std::string& colour) {
  body_ += text("<text x='", tenths(pixel.x()), "' y='", tenths(pixel.y()), "' text-anchor='", anchor, "' fill='",
                colour, "'>", io::escape_markup(words), "</text>\n");
}

void Figure::save(const std::string& path) const {
  const int rows = (panels_ + columns_ - 1) / columns_;
  io::write_file(path,
                 text("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 900 ", rows * cell_.y(),
                      "' font-family='sans-serif' font-size='13' fill='none' stroke-width='1.4' ",
                      "stroke-linejoin='round'>\n<rect width='100%' height='100%' fill='#fff'/>\n", body_, "</svg>\n"));
}

void claim(bool holds, const std::string& finding) {
  if (!holds) throw Error("unexpected: " + finding);
  std::cout << finding << '\n';
}

int run_step(int argc, char** argv, Figure (*step)()) try {
  require(argc == 2, "usage: ", argv[0], " PICTURE.svg");
  step().save(argv[1]);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

}  // namespace shrom::tutorial
