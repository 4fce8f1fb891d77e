#include <shrom/io/domain_arrays.hpp>

namespace shrom::io {
namespace {

using geometry::Point;

geometry::Axis read_axis(ArrayReader& array) {
  std::vector<double> v = array.values<double>();
  if (v.size() == 1 && (v[0] == 0 || v[0] == 1)) v = {1 - v[0], v[0]};
  if (v.size() == 2) v.insert(v.begin(), 2, 0.0);
  require(v.size() == 4 && as_row(std::span(v)).allFinite() && Point(v[2], v[3]).norm() > 0,
          "it must be a point and a direction, a direction alone, or 0 for the x axis and 1 for the y axis");
  return {{v[0], v[1]}, Point(v[2], v[3]).normalized()};
}

std::vector<geometry::Line> read_lines(ArrayReader& array) {
  const std::vector<double> v = array.values<double>();
  require(v.size() % 4 == 0 && as_row(std::span(v)).allFinite(), "it must hold a point and a direction for each line");
  std::vector<geometry::Line> lines;
  for (std::size_t i = 0; i < v.size(); i += 4) {
    const Point direction(v[i + 2], v[i + 3]);
    require(direction.norm() > 0, "the direction of line ", i / 4, " is zero");
    lines.push_back({{v[i], v[i + 1]}, direction.normalized()});
  }
  return lines;
}

void add_lines(ArchiveWriter& archive, std::string_view name, std::span<const geometry::Line> lines) {
  if (lines.empty()) return;
  std::vector<double> v;
  for (const auto& [origin, direction] : lines)
    v.insert(v.end(), {origin.x(), origin.y(), direction.x(), direction.y()});
  archive.add(name, array_bytes<double>(v.data(), {std::ssize(lines), 2, 2}));
}

std::string read_unit(ArrayReader& array) {
  require(array.size() == 1, "it must be one text");
  return array.texts()[0];
}

}  // namespace

geometry::Domain read_domain(const Archive& archive, const std::string& prefix) {
  geometry::Domain domain;
  if (archive.has(prefix + "axis")) domain.axis = archive.with_array(prefix + "axis", read_axis);
  if (archive.has(prefix + "wall")) domain.walls = archive.with_array(prefix + "wall", read_lines);
  if (archive.has(prefix + "mirror")) domain.mirrors = archive.with_array(prefix + "mirror", read_lines);
  if (archive.has(prefix + "length_unit")) domain.length_unit = archive.with_array(prefix + "length_unit", read_unit);
  if (archive.has(prefix + "time_unit")) domain.time_unit = archive.with_array(prefix + "time_unit", read_unit);
  return domain;
}

void add_domain(ArchiveWriter& archive, const geometry::Domain& domain, const std::string& prefix) {
  if (const auto& axis = domain.axis) {
    const std::array rows{axis->origin.x(), axis->origin.y(), axis->direction.x(), axis->direction.y()};
    archive.add(prefix + "axis", array_bytes<double>(rows.data(), {2, 2}));
  }
  add_lines(archive, prefix + "wall", domain.walls);
  add_lines(archive, prefix + "mirror", domain.mirrors);
  if (!domain.length_unit.empty()) archive.add(prefix + "length_unit", std::vector{domain.length_unit});
  if (!domain.time_unit.empty()) archive.add(prefix + "time_unit", std::vector{domain.time_unit});
}

}  // namespace shrom::io
