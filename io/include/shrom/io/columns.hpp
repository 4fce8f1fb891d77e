#pragma once

#include <shrom/core/index.hpp>

#include <filesystem>
#include <string>
#include <variant>
#include <vector>

namespace shrom::io {

struct Column {
  using Numbers = std::vector<double>;  ///< NaN where there is none.
  using Texts = std::vector<std::string>;

  std::string name;
  std::variant<Numbers, Texts> values;
};

/// A table of results, as every interface hands it out. All its columns are of one length.
struct Columns : std::vector<Column> {
  using std::vector<Column>::vector;

  [[nodiscard]] Index rows() const;
  /// These throw InputError unless there is a column of that name and kind.
  [[nodiscard]] const Column::Numbers& numbers(std::string_view name) const;
  [[nodiscard]] const Column::Texts& texts(std::string_view name) const;
};

/// Writes the table with a header. The file appears whole or not at all. Throws Error.
void write_csv(const std::filesystem::path& path, const Columns& table, int threads = 0);

}  // namespace shrom::io
