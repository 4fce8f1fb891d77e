#include <shrom/geometry/domain.hpp>

#include <array>
#include <charconv>

namespace shrom::geometry {
namespace {

std::string shortest_digits(double number) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), number + 0.0).ptr};  // The sum is never -0.
}

std::string spell_line(const Line& line) {
  if (line.direction.y() == 0.0) return "y=" + shortest_digits(line.origin.y());
  if (line.direction.x() == 0.0) return "x=" + shortest_digits(line.origin.x());
  return joined(std::array{shortest_digits(line.origin.x()), shortest_digits(line.origin.y()),
                           shortest_digits(line.direction.x()), shortest_digits(line.direction.y())},
                ":");
}

Option lines_option(std::string name, std::vector<Line>& lines, std::string help) {
  const auto add = [&lines](std::string_view words) {
    std::ranges::copy(parse_lines(words), std::back_inserter(lines));
  };
  return {std::move(name), "LINE", std::move(help), [&lines] { return spell_lines(lines); }, add};
}

}  // namespace

std::vector<Option> options_of(Domain& domain) {
  const auto get_axis = [&domain] { return domain.axis ? spell_line(*domain.axis) : ""; };
  const auto set_axis = [&domain](std::string_view words) { domain.axis = parse_line(words); };
  return {
      {"axis", "LINE", "the axis of revolution, such as y=0; a half profile is mirrored about it", get_axis, set_axis},
      lines_option("mirror", domain.mirrors, "a plane of symmetry, such as x=0; may be repeated"),
      lines_option("wall", domain.walls, "a wall or nozzle that outlines end on, such as x=0; may be repeated"),
      option("length-unit", domain.length_unit, "TEXT", "the name of the unit of length, such as mm"),
      option("time-unit", domain.time_unit, "TEXT", "the name of the unit of time")};
}

void Domain::take_over(const Domain& other) {
  if (other.axis) axis = other.axis;
  if (!other.mirrors.empty()) mirrors = other.mirrors;
  if (!other.walls.empty()) walls = other.walls;
  if (!other.length_unit.empty()) length_unit = other.length_unit;
  if (!other.time_unit.empty()) time_unit = other.time_unit;
}

void Domain::keep_shared_lines(const Domain& other) {
  if (axis && (!other.axis || spell_line(*axis) != spell_line(*other.axis))) axis.reset();
  if (spell_lines(mirrors) != spell_lines(other.mirrors)) mirrors.clear();
  if (spell_lines(walls) != spell_lines(other.walls)) walls.clear();
}

Line parse_line(std::string_view words) {
  std::string packed(words);
  std::erase(packed, ' ');
  if (packed.starts_with("y=") || packed.starts_with("Y=")) return {{0.0, parse_number(packed.substr(2))}, {1, 0}};
  if (packed.starts_with("x=") || packed.starts_with("X=")) return {{parse_number(packed.substr(2)), 0.0}, {0, 1}};
  const std::vector<std::string_view> parts = split(packed, ':');
  require(parts.size() == 4, "'", words, "' is no line; write y=0, x=1.5, or a point and a direction as X:Y:DX:DY");
  const Point direction(parse_number(parts[2]), parse_number(parts[3]));
  require(direction.norm() > 0.0 && std::isfinite(direction.norm()), "the line '", words, "' has no direction");
  return {{parse_number(parts[0]), parse_number(parts[1])}, direction.normalized()};
}

std::vector<Line> parse_lines(std::string_view words) {
  std::vector<Line> lines;
  for (const std::string_view part : split(words, '&')) lines.push_back(parse_line(part));
  return lines;
}

std::string spell_lines(std::span<const Line> lines) {
  std::vector<std::string> parts;
  for (const Line& line : lines) parts.push_back(spell_line(line));
  return joined(parts, "&");
}

Reach reach_of(OutlineView points, const Line& line) {
  Reach reach;
  for (const Point& point : points) {
    const double height = line.height(point);
    reach.left = std::max(reach.left, height);
    reach.right = std::max(reach.right, -height);
  }
  return reach;
}

Line facing(const Line& line, OutlineView points) {
  const Reach reach = reach_of(points, line);
  return reach.left >= reach.right ? line : line.reversed();
}

bool is_one_sided(OutlineView points, const Line& line) {
  constexpr double most_overshoot = 0.25;  // Of the reach to the other side. A whole symmetric shape has 1.
  const Reach reach = reach_of(points, line);
  return std::min(reach.left, reach.right) < most_overshoot * std::max(reach.left, reach.right);
}

}  // namespace shrom::geometry
