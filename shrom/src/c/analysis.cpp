// Distances, clusters and scores, and the tables in which results come back.

#include <shrom/clustering.hpp>
#include <shrom/comparison.hpp>
#include <shrom/evaluation.hpp>
#include <shrom/groups.hpp>
#include <shrom/measurement.hpp>

#include "c/boundary.hpp"

namespace shrom {
namespace {

/// A table of one row, with a column for each figure.
io::Columns one_row(const Figures& figures) {
  io::Columns table;
  for (const auto& [name, value] : figures) table.push_back({name, io::Column::Numbers{value}});
  return table;
}

/// The values of the named column, or null if it is absent or of the other kind.
template <class Values>
const Values* column_of(const shrom_table* table, const char* name) {
  if (table == nullptr || name == nullptr) return nullptr;
  const auto found = std::ranges::find(*table, name, &io::Column::name);
  return found != table->end() ? std::get_if<Values>(&found->values) : nullptr;
}

}  // namespace

extern "C" {

void shrom_table_free(shrom_table* table) { delete table; }

ptrdiff_t shrom_table_rows(const shrom_table* table) { return table != nullptr ? table->rows() : 0; }
ptrdiff_t shrom_table_columns(const shrom_table* table) { return table != nullptr ? std::ssize(*table) : 0; }

const char* shrom_table_name(const shrom_table* table, ptrdiff_t column) {
  return column >= 0 && column < shrom_table_columns(table) ? (*table)[column].name.c_str() : nullptr;
}

const double* shrom_table_numbers(const shrom_table* table, const char* name) {
  const auto* numbers = column_of<io::Column::Numbers>(table, name);
  return numbers != nullptr ? numbers->data() : nullptr;
}

const char* shrom_table_text(const shrom_table* table, const char* name, ptrdiff_t row) {
  const auto* texts = column_of<io::Column::Texts>(table, name);
  return texts != nullptr && row >= 0 && row < std::ssize(*texts) ? (*texts)[row].c_str() : nullptr;
}

shrom_status shrom_table_write(const shrom_table* table, const char* path) {
  return guarded([&] { io::write_csv(needed(path, "path"), *needed(table, "table")); });
}

shrom_status shrom_model_summary(const shrom_model* model, shrom_table** figures) {
  return hand_out(figures, [&] { return one_row(needed(model, "model")->summary.figures); });
}

const char* shrom_model_remark(const shrom_model* model, ptrdiff_t index) {
  if (model == nullptr || index < 0 || index >= std::ssize(model->summary.remarks)) return nullptr;
  return model->summary.remarks[index].c_str();
}

shrom_status shrom_measure(const shrom_shapes* shapes, const shrom_execution* execution, shrom_table** bodies,
                           shrom_table** events, shrom_table** summary) {
  return hand_out(bodies, [&] {
    Measurement found = measure(*needed(shapes, "shapes"), from_c(execution));
    if (events != nullptr) *events = new shrom_table{std::move(found.events)};
    if (summary != nullptr) *summary = new shrom_table{std::move(found.summary)};
    return std::move(found.bodies);
  });
}

shrom_status shrom_distances(const shrom_shapes* shapes, const shrom_shapes* others, const char* options,
                             const shrom_execution* execution, float* distances) {
  return guarded([&] {
    const auto chosen = parsed<DistanceOptions>(options);
    const Execution how = from_c(execution);
    const Curves rows(*needed(shapes, "shapes"), chosen.curves, how);
    const MatrixF found = others != nullptr ? rows.distances_to(Curves(*others, chosen.curves, how), chosen.align, how)
                                            : rows.distances(chosen.align, how);
    std::copy_n(found.data(), found.size(), needed(distances, found.size(), "distances").data());
  });
}

shrom_status shrom_compare(const shrom_shapes* shapes, const char* options, const shrom_execution* execution,
                           shrom_table** test, shrom_table** groups, shrom_table** pairs, shrom_table** measures,
                           shrom_shapes** means) {
  return hand_out(test, [&] {
    GroupComparison found = compare(*needed(shapes, "shapes"), parsed<CompareOptions>(options), from_c(execution));
    if (groups != nullptr) *groups = new shrom_table{std::move(found.groups)};
    if (pairs != nullptr) *pairs = new shrom_table{std::move(found.pairs)};
    if (measures != nullptr) *measures = new shrom_table{std::move(found.measures)};
    if (means != nullptr) *means = new shrom_shapes{std::move(found.means)};
    return found.summary();
  });
}

shrom_status shrom_cluster(const shrom_model* model, const shrom_shapes* shapes, const char* options,
                           const shrom_execution* execution, shrom_table** labels, shrom_shapes** representatives) {
  return hand_out(labels, [&] {
    Clusters found =
        cluster(*needed(model, "model"), *needed(shapes, "shapes"), parsed<ClusterOptions>(options), from_c(execution));
    io::Columns table = to_columns(found, *shapes);
    if (representatives != nullptr) *representatives = new shrom_shapes{std::move(found.representatives)};
    return table;
  });
}

shrom_status shrom_evaluate(const shrom_model* model, const shrom_shapes* shapes, const char* options,
                            const shrom_execution* execution, shrom_table** figures) {
  return hand_out(figures, [&] {
    const Execution how = from_c(execution);
    const Evaluation found =
        evaluate(*needed(model, "model"), *needed(shapes, "shapes"), parsed<EvalOptions>(options), how);
    for (const std::string& remark : found.remarks) how.tell({"remark", remark});
    if (!found.dimension_verdict.empty()) how.tell({"dimension", found.dimension_verdict});
    return one_row(found.all_figures());
  });
}

}  // extern "C"
}  // namespace shrom
