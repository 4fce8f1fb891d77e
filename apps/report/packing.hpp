#pragma once

// Arrays and outlines as JSON, in the forms that web/data.js reads.

#include <shrom/geometry/shapes.hpp>

#include "cli/json.hpp"

namespace shrom::report {

/// {type, base64}: the bytes of a typed array of JavaScript, such as "Float32".
[[nodiscard]] cli::Json packed_bytes(std::string_view type, std::span<const std::byte> bytes);

template <class T>
[[nodiscard]] cli::Json packed(std::span<const T> values) {
  const char* kind = std::is_floating_point_v<T> ? "Float" : "Uint";
  return packed_bytes(kind + std::to_string(8 * sizeof(T)), std::as_bytes(values));
}

/// Outlines, thinned to what a screen shows of them.
class OutlinePack {
 public:
  void add(geometry::ShapeView shape);

  [[nodiscard]] Index bytes() const;
  [[nodiscard]] cli::Json json() const;

 private:
  std::vector<double> boxes_;  // For each shape: its lowest x and y, and the length of one step of `points_`.
  std::vector<std::uint16_t> points_;
  std::vector<std::uint32_t> body_ends_{0};   // In points.
  std::vector<std::uint32_t> shape_ends_{0};  // In bodies.
};

}  // namespace shrom::report
