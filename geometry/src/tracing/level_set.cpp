#include <shrom/geometry/level_set.hpp>

#include <algorithm>
#include <cstdint>

namespace shrom::geometry {
namespace {

class LevelTracer {
 public:
  LevelTracer(const MatrixViewF& field, float level) : field_(field), level_(level), marks_(field.size()) {}

  /// Scans the rows. Each outline marks where rows enter and leave it, so that the scan can leap over its inside.
  Shape trace(Holes holes) {
    Shape shape;
    for (Index y = 0; y < field_.rows(); ++y) {
      const std::span<const float> row = row_span(field_, y);
      const std::uint8_t* const marks = marks_.data() + y * field_.cols();
      for (Index x = 0;; ++x) {
        x = next_with(row, x, true);
        if (x == field_.cols()) break;
        if ((marks[x] & enters) == 0) follow(x, y, -1, shape);
        if (holes == Holes::keep) {
          x = next_with(row, x, false) - 1;
          if ((marks[x] & leaves) == 0) follow(x, y, 1, shape);
        }
        while ((marks[x] & leaves) == 0) ++x;
      }
    }
    return shape;
  }

 private:
  static constexpr std::uint8_t enters = 1;
  static constexpr std::uint8_t leaves = 2;

  /// The first column from x on that is above the level, or that is not. It leaps over whole blocks while it can.
  [[nodiscard]] Index next_with(std::span<const float> row, Index x, bool is_above) const {
    constexpr int block = 16;
    for (; x + block <= std::ssize(row); x += block) {
      int above = 0;
      for (int i = 0; i < block; ++i) above += row[x + i] > level_ ? 1 : 0;
      if (above != (is_above ? 0 : block)) break;
    }
    while (x < std::ssize(row) && (row[x] > level_) != is_above) ++x;
    return x;
  }

  [[nodiscard]] bool exists(Index x, Index y) const {
    return x >= 0 && y >= 0 && x < field_.cols() && y < field_.rows();
  }
  [[nodiscard]] bool inside(Index x, Index y) const { return exists(x, y) && field_(y, x) > level_; }

  /// Walks round a region. The state is an entry (x, y) inside it, and the step (dx, dy) to a neighbour outside.
  void follow(const Index start_x, const Index start_y, const Index start_dx, Shape& shape) {
    Index x = start_x;
    Index y = start_y;
    Index dx = start_dx;
    Index dy = 0;
    do {
      if (dx != 0) marks_[y * field_.cols() + x] |= dx < 0 ? enters : leaves;
      const double here = field_(y, x);
      const double along = exists(x + dx, y + dy) ? (here - level_) / (here - field_(y + dy, x + dx)) : 0.5;
      shape.points.emplace_back(x + along * dx, y + along * dy);

      const Index ahead_x = -dy;
      const Index ahead_y = dx;
      if (inside(x + ahead_x + dx, y + ahead_y + dy)) {  // A concave corner.
        x += ahead_x + dx;
        y += ahead_y + dy;
        dx = -ahead_x;
        dy = -ahead_y;
      } else if (inside(x + ahead_x, y + ahead_y)) {
        x += ahead_x;
        y += ahead_y;
      } else {  // A convex corner.
        dx = ahead_x;
        dy = ahead_y;
      }
    } while (x != start_x || y != start_y || dx != start_dx);
    shape.end_body();
  }

  const MatrixViewF& field_;
  float level_;
  std::vector<std::uint8_t> marks_;
};

}  // namespace

Shape trace_level(const MatrixViewF& field, float level, Holes holes) { return LevelTracer(field, level).trace(holes); }

}  // namespace shrom::geometry
