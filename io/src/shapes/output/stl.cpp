#include <shrom/io/file.hpp>

#include "archive/little_endian.hpp"
#include "shapes/output/exports.hpp"

#include <Eigen/Geometry>

#include <numbers>

namespace shrom::io {
namespace {

using geometry::Point;
using geometry::Shapes;
using StlVertex = Eigen::Vector3f;

/// With so many segments a turn, and the radius corrected, the surface is within 0.08% of the radius of the true one.
constexpr Index turn_segments = 64;
constexpr Index stl_header_bytes = 80;
constexpr Index stl_triangle_bytes = 50;

using VertexRing = std::array<StlVertex, turn_segments>;

/// The corners of the regular polygon that has the area of the unit circle.
std::array<Point, turn_segments> equal_area_polygon() {
  const double angle = 2 * std::numbers::pi / turn_segments;
  const double radius = std::sqrt(angle / std::sin(angle));
  std::array<Point, turn_segments> corners;
  for (Index k = 0; k < turn_segments; ++k) corners[k] = radius * Point(std::cos(k * angle), std::sin(k * angle));
  return corners;
}

/// The vertices that a point of a profile passes as it turns. The shapes' plane is z = 0.
VertexRing ring_of(const Point& point, const geometry::Axis& axis) {
  static const std::array<Point, turn_segments> polygon = equal_area_polygon();
  const Point centre = axis.origin + point.x() * axis.direction;
  VertexRing ring;
  for (Index k = 0; k < turn_segments; ++k) {
    const Point across = point.y() * polygon[k];
    const Point in_plane = centre + across.x() * axis.normal();
    // Adding 0 turns -0 into 0, for readers that match vertices by their bytes.
    ring[k] = Eigen::Vector3d(in_plane.x() + 0.0, in_plane.y() + 0.0, across.y() + 0.0).cast<float>();
  }
  return ring;
}

/// Calls visit(from, to, axis) for each edge of the profiles, in the direction that has the solid to its left.
template <class Visit>
void visit_profile_edges(std::span<const TurnedProfile> profiles, const Visit& visit) {
  for (const auto& [section, axis, is_cavity] : profiles) {
    for (Index c = 0; c < section.bodies(); ++c) {
      const geometry::OutlineView contour = section.body(c);
      for (Index i = 0, before = std::ssize(contour) - 1; i < std::ssize(contour); before = i++) {
        visit(contour[is_cavity ? i : before], contour[is_cavity ? before : i], axis);
      }
    }
  }
}

/// An edge sweeps a band of quadrilaterals, each of two triangles. An end on the axis shrinks one of them to nothing.
bool sweeps_triangles(const Point& end) { return end.y() > 0.0; }

Index count_triangles(std::span<const TurnedProfile> profiles) {
  Index triangles = 0;
  visit_profile_edges(profiles, [&](const Point& from, const Point& to, const geometry::Axis&) {
    if (sweeps_triangles(from)) triangles += turn_segments;
    if (sweeps_triangles(to)) triangles += turn_segments;
  });
  return triangles;
}

/// The vertices run anticlockwise as seen from outside.
void write_triangle(const StlVertex& a, const StlVertex& b, const StlVertex& c, OutputFile& file) {
  const Eigen::Vector3d first_side = b.cast<double>() - a.cast<double>();
  const Eigen::Vector3d second_side = c.cast<double>() - a.cast<double>();
  const StlVertex normal = first_side.cross(second_side).normalized().cast<float>();
  std::array<char, stl_triangle_bytes> record{};  // Its last two bytes, which some programs use for colour, stay 0.
  char* field = record.data();
  for (const StlVertex& vector : {normal, a, b, c}) {
    std::memcpy(field, vector.data(), sizeof vector);
    field += sizeof vector;
  }
  file.write({record.data(), record.size()});
}

void write_band(const Point& from, const Point& to, const geometry::Axis& axis, OutputFile& file) {
  const VertexRing start = ring_of(from, axis);
  const VertexRing end = ring_of(to, axis);
  for (Index k = 0; k < turn_segments; ++k) {
    const Index next = (k + 1) % turn_segments;
    if (sweeps_triangles(to)) write_triangle(start[k], end[k], end[next], file);
    if (sweeps_triangles(from)) write_triangle(start[k], end[next], start[next], file);
  }
}

void write_stl(const std::filesystem::path& path, std::span<const TurnedProfile> profiles) {
  std::string header = "SHROM: bodies of revolution";  // One that began with "solid" would mean a text file.
  header.resize(stl_header_bytes, ' ');
  OutputFile file(path);
  file.write(header);
  file.write(pack(static_cast<std::uint32_t>(count_triangles(profiles))));
  visit_profile_edges(profiles, [&](const Point& from, const Point& to, const geometry::Axis& axis) {
    write_band(from, to, axis, file);
  });
  file.commit();
}

void check_stl_size(const Shapes& shapes) {
  // A point on one side of the axis makes two triangles a segment, and its twin on the other side makes none.
  const Index bytes = std::ssize(shapes.points) * turn_segments * stl_triangle_bytes;
  require(bytes <= max_bytes, shapes.heading(), "the surfaces would take about ", bytes >> 30,
          " GiB, and the limit is ", max_bytes >> 30, "; write fewer shapes");
  constexpr double largest = 1e37;  // Single precision ends at 3e38.
  const auto fits = [](const Point& point) { return point.cwiseAbs().maxCoeff() < largest; };
  require(std::ranges::all_of(shapes.points, fits), shapes.heading(), "an STL file takes coordinates below ", largest);
}

}  // namespace

std::vector<std::filesystem::path> write_stl_surfaces(const std::filesystem::path& path, const Shapes& shapes,
                                                      const WriteOptions& options) {
  if (!shapes.axis) {
    refuse(shapes.heading(), "an STL file holds bodies of revolution, and these shapes have no axis; ",
           "read them with option `axis`");
  }
  check_stl_size(shapes);
  std::vector<std::filesystem::path> paths = numbered_outputs(path, shapes.size(), options);
  for (Index i = 0; i < shapes.size(); ++i) {
    options.execution.report("surfaces", i, shapes.size());
    write_stl(paths[i], profiles_of(shapes[i], *shapes.axis));
  }
  return paths;
}

}  // namespace shrom::io
