#include <shrom/codes.hpp>
#include <shrom/io/attribute_columns.hpp>
#include <shrom/io/table.hpp>

#include <algorithm>
#include <charconv>
#include <variant>

namespace shrom {
namespace {

/// The double that is spelled like the float's shortest form, so that 0.1f is written as 0.1.
double shortest(float value) {
  std::array<char, 32> digits{};
  double wide = value;
  std::from_chars(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr, wide);
  return wide;
}

/// Whether a column of that name would be taken for one of the codes' own.
bool is_column_of_codes(std::string_view name) {
  const std::string lower = io::lower_case(name);
  const bool is_coordinate = lower.starts_with('z') && io::parse_plain_integer(lower.substr(1)).has_value();
  return is_coordinate ||
         std::ranges::count(split("shape|x|y|size|angle|distance|bodies_left_out|holes_left_out", '|'), lower) > 0;
}

io::Columns columns_beside_codes(const geometry::Attributes& attributes, Index codes) {
  io::Columns columns = io::attribute_columns(attributes);
  for (io::Column& column : columns) {
    const Index rows = std::visit([](const auto& values) { return std::ssize(values); }, column.values);
    require(rows == codes, codes, " codes cannot have ", rows, " values of ", column.name);
    if (!is_column_of_codes(column.name)) continue;
    std::string name = "input_" + column.name;
    while (std::ranges::count(columns, name, &io::Column::name) > 0) name.insert(0, "input_");
    column.name = name;
  }
  return columns;
}

}  // namespace

void write_codes(const std::filesystem::path& path, const Codes& codes, int threads) {
  write_codes(path, codes, geometry::Attributes(), threads);
}

void write_codes(const std::filesystem::path& path, const Codes& codes, const geometry::Attributes& attributes,
                 int threads) {
  const io::Columns described = columns_beside_codes(attributes, codes.z.rows());
  io::CsvWriter csv(path);
  csv.cell("shape");
  for (Index j = 1; j <= codes.z.cols(); ++j) csv.cell(text("z", j));
  if (!codes.poses.empty()) {
    for (const char* name : {"x", "y", "size", "angle"}) csv.cell(name);
  }
  if (!codes.distances.empty()) csv.cell("distance");
  if (!codes.left_out.empty()) {
    for (const char* name : {"bodies_left_out", "holes_left_out"}) csv.cell(name);
  }
  for (const io::Column& column : described) csv.cell(column.name);
  csv.end_row();
  csv.add_rows(codes.z.rows(), 1024, threads, [&](Index i, io::CsvRows& row) {
    codes.id.empty() ? row.cell(i) : row.cell(codes.id[i]);
    for (const float z : codes.z.row(i)) row.cell(shortest(z));
    if (!codes.poses.empty()) {
      const Pose& pose = codes.poses[i];
      for (const double value : {pose.position.x(), pose.position.y(), pose.size, pose.angle}) row.cell(value);
    }
    if (!codes.distances.empty()) row.cell(shortest(static_cast<float>(codes.distances[i])));
    if (!codes.left_out.empty()) {
      for (const Index count : {codes.left_out[i].bodies, codes.left_out[i].holes}) row.cell(count);
    }
    for (const io::Column& column : described)
      std::visit([&](const auto& values) { row.cell(values[i]); }, column.values);
    row.end_row();
  });
  csv.commit();
}

Codes read_codes(const std::filesystem::path& path, const Model& model, const io::TableOptions& format) {
  const io::Table table = io::read_table(path, format);
  const Index dimension = model.dimension();
  const std::string name = path.string();
  require(table.rows() > 0, name, ": it has no rows");
  // Only the exact name counts here: "Z3 (mm)" may be a parameter of the shapes.
  require(std::ranges::count(table.names(), text("z", dimension + 1)) == 0, name, ": it has a column z", dimension + 1,
          ", but the model's codes have ", dimension, " numbers; was it written with another model?");
  const bool bare = !table.has_header() && table.columns() == dimension;

  Codes codes{MatrixF(table.rows(), dimension), std::vector<Pose>(table.rows(), {.size = model.typical_size})};
  for (Index j = 0; j < dimension; ++j) {
    const std::optional<Index> column = bare ? j : table.find(text("z", j + 1));
    require(column.has_value(), name, ": it has no column z", j + 1, ", and the model's codes have ", dimension,
            " numbers");
    const std::vector<double> values = table.numbers(*column, io::Missing::allowed);
    codes.z.col(j) = as_row(std::span(values)).transpose().cast<float>();
  }
  const auto read_pose = [&](const char* column_name, const auto& member_of) {
    const std::optional<Index> column = table.find(column_name);
    if (!column) return;
    const std::vector<double> values = table.numbers(*column, io::Missing::allowed);
    for (Index i = 0; i < table.rows(); ++i) {
      if (!std::isnan(values[i])) member_of(codes.poses[i]) = values[i];
    }
  };
  read_pose("x", [](Pose& pose) -> double& { return pose.position.x(); });
  read_pose("y", [](Pose& pose) -> double& { return pose.position.y(); });
  read_pose("size", [](Pose& pose) -> double& { return pose.size; });
  read_pose("angle", [](Pose& pose) -> double& { return pose.angle; });
  if (const std::optional<Index> column = table.find("shape")) codes.id = table.texts(*column);

  for (Index i = 0; i < table.rows(); ++i) {
    if (codes.is_empty(i)) continue;
    with_place([&] { return table.place(i); }, [&] { check_code(row_span(codes.z, i), codes.poses[i]); });
  }
  return codes;
}

}  // namespace shrom
