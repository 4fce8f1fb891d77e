// The Hungarian method by shortest augmenting paths. Rows are added one at a time; each search stops at the nearest
// free column, which in a film lies close by, so the whole takes near-linear time.

#include "tracking/assignment.hpp"

#include <cassert>
#include <cmath>
#include <queue>
#include <utility>

namespace shrom::geometry {
namespace {

class Assignment {
 public:
  /// Behind the real columns, each row has one of its own that stands for taking none.
  Assignment(const std::vector<std::vector<Offer>>& offers, Index real_columns)
      : offers_(offers), real_columns_(real_columns), columns_(real_columns + offers.size()), taken_(offers.size()) {}

  void add_row(Index row) {
    reach_from(row, 0.0);
    const Index free = nearest_free_column();
    raise_prices(columns_[free].distance);
    augment(row, free);
  }

  [[nodiscard]] Index column_of(Index row) const {
    return taken_[row].column < real_columns_ ? taken_[row].column : unassigned;
  }

 private:
  struct Column {
    Index owner = unassigned;         // The row that has taken it.
    double price = 0.0;               // What is added to every offer of it: the dual variable.
    double distance = HUGE_VAL;       // The length of the shortest path to it in the present search.
    Index reached_from = unassigned;  // The last row on that path.
    double reached_at = 0.0;          // The cost of that row's offer.
    bool settled = false;             // Whether that distance is final.
  };

  /// Ends a search whose path has this length. The new prices keep each row's column the cheapest for it.
  void raise_prices(double length) {
    for (const Index c : reached_) {
      Column& column = columns_[c];
      if (column.settled) column.price += length - column.distance;
      column.distance = HUGE_VAL;
      column.settled = false;
    }
    reached_.clear();
    queue_ = {};
  }

  /// Goes back along the path from the free column to the new row. Each row on it moves to the column that it reached.
  void augment(Index new_row, Index free) {
    for (Index c = free;;) {
      Column& column = columns_[c];
      const Index mover = column.reached_from;
      assert(mover != unassigned);
      const Index given_up = taken_[mover].column;
      column.owner = mover;
      taken_[mover] = {c, column.reached_at};
      if (mover == new_row) return;
      c = given_up;
    }
  }

  void reach_from(Index row, double distance) {
    const auto reach = [&](const Offer& offer) {
      Column& column = columns_[offer.column];
      const double further = distance + offer.cost + column.price;
      if (column.settled || further >= column.distance) return;
      if (column.distance == HUGE_VAL) reached_.push_back(offer.column);
      column.distance = further;
      column.reached_from = row;
      column.reached_at = offer.cost;
      queue_.emplace(further, offer.column);
    };
    for (const Offer& offer : offers_[row]) reach(offer);
    reach({real_columns_ + row, 0.0});
  }

  /// Dijkstra's algorithm. To pass through a column that is taken, its owner gives it up.
  Index nearest_free_column() {
    for (;;) {
      assert(!queue_.empty());  // The new row's own column is always free.
      const Index c = queue_.top().second;
      queue_.pop();
      Column& column = columns_[c];
      if (column.settled) continue;
      column.settled = true;
      if (column.owner == unassigned) return c;
      reach_from(column.owner, column.distance - taken_[column.owner].cost - column.price);
    }
  }

  using Entry = std::pair<double, Index>;

  const std::vector<std::vector<Offer>>& offers_;  // For each row.
  Index real_columns_;                             // The number of columns that the caller knows of.
  std::vector<Column> columns_;                    // Those, and then one for each row.
  std::vector<Offer> taken_;                       // The offer that each row has taken.
  std::vector<Index> reached_;                     // The columns that the present search has come to.
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue_;  // Their distances, nearest first.
};

}  // namespace

std::vector<Index> assign_least_cost(const std::vector<std::vector<Offer>>& offers, Index columns) {
  Assignment assignment(offers, columns);
  std::vector<Index> taken(offers.size());
  for (Index row = 0; row < std::ssize(offers); ++row) assignment.add_row(row);
  for (Index row = 0; row < std::ssize(offers); ++row) taken[row] = assignment.column_of(row);
  return taken;
}

}  // namespace shrom::geometry
