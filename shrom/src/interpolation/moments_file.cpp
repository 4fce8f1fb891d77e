#include <shrom/interpolation.hpp>

namespace shrom {

Moments read_moments(const std::filesystem::path& path, const Shapes& observed, const io::TableOptions& format) {
  const io::Table table = io::read_table(path, format);
  const std::optional<Index> time = table.columns() == 1 ? 0 : table.find("time");
  require(time.has_value(), path.string(), ": it has no column time");
  require(table.rows() > 0, path.string(), ": it has no rows");
  Moments moments{table.numbers(*time)};
  const std::optional<Index> sequence = table.find("sequence");
  if (sequence && !observed.sequence.empty()) moments.sequence = table.texts(*sequence);
  return moments;
}

}  // namespace shrom
