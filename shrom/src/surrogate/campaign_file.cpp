#include "surrogate/campaign_file.hpp"

namespace shrom {

void add_settings(io::ArchiveWriter& archive, const std::string& prefix, const ParameterSpace& space,
                  const MatrixView& settings) {
  std::vector<std::string> names;
  std::vector<Index> logarithmic;
  for (const ParameterSpace::Parameter& parameter : space.parameters) {
    if (!parameter.categories.empty()) archive.add(text(prefix, "categories", names.size()), parameter.categories);
    names.push_back(parameter.name);
    logarithmic.push_back(parameter.logarithmic ? 1 : 0);
  }
  archive.add(prefix + "names", names);
  archive.add(prefix + "logarithmic", logarithmic);
  archive.add(prefix + "settings", settings);
}

std::pair<ParameterSpace, Matrix> read_settings(const io::Archive& archive, const std::string& prefix) {
  const std::vector<std::string> names = archive.texts(prefix + "names");
  const std::vector<Index> logarithmic = archive.indices(prefix + "logarithmic");
  Matrix settings = archive.matrix<double>(prefix + "settings");
  require(logarithmic.size() == names.size() && settings.cols() == std::ssize(names) && settings.rows() >= 2 &&
              settings.allFinite(),
          "the model is damaged: its ", prefix, "settings do not fit the rest");
  ParameterSpace space;
  for (Index p = 0; p < settings.cols(); ++p) {
    const std::string categories = text(prefix, "categories", p);
    const double low = settings.col(p).minCoeff();
    space.parameters.push_back({names[p],
                                archive.has(categories) ? archive.texts(categories) : std::vector<std::string>(),
                                logarithmic[p] != 0 && low > 0.0, low, settings.col(p).maxCoeff()});
  }
  return {std::move(space), std::move(settings)};
}

}  // namespace shrom
