#include "surrogate/campaign_file.hpp"
#include "surrogate/outcomes/record.hpp"

namespace shrom {

void add_outcomes(io::ArchiveWriter& archive, const Outcomes& outcomes) {
  add_settings(archive, "outcomes/", outcomes.space, outcomes.settings);
  archive.add("outcomes/run_names", outcomes.run_names);
  archive.add("outcomes/run_values", outcomes.run_values);
  archive.add("outcomes/drop_names", outcomes.drop_names);
  archive.add("outcomes/times", outcomes.times);
  archive.add("outcomes/drop_values", outcomes.drop_values);
}

std::optional<Outcomes> read_outcomes(const io::Archive& archive) {
  if (!archive.has("outcomes/run_names")) return std::nullopt;
  Outcomes outcomes;
  std::tie(outcomes.space, outcomes.settings) = read_settings(archive, "outcomes/");
  outcomes.run_names = archive.texts("outcomes/run_names");
  outcomes.run_values = archive.matrix<double>("outcomes/run_values");
  outcomes.drop_names = archive.texts("outcomes/drop_names");
  outcomes.times = archive.numbers("outcomes/times");
  outcomes.drop_values = archive.matrix<float>("outcomes/drop_values");

  const auto has_columns = [&](const auto& values, std::size_t count) {
    return values.rows() == outcomes.runs() && values.cols() == static_cast<Index>(count);
  };
  const auto has_its_categories = [](const ParameterSpace::Parameter& parameter) {
    return parameter.categories.empty() ||
           (parameter.low >= 0 && parameter.high < static_cast<double>(parameter.categories.size()));
  };
  require(has_columns(outcomes.run_values, outcomes.run_names.size()) &&
              has_columns(outcomes.drop_values, outcomes.drop_names.size() * outcomes.times.size()) &&
              !outcomes.times.empty() && std::ranges::is_sorted(outcomes.times) &&
              std::ranges::all_of(outcomes.space.parameters, has_its_categories),
          "the model is damaged: its outcomes do not fit the rest");
  return outcomes;
}

}  // namespace shrom
