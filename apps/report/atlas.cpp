#include "atlas.hpp"

#include <shrom/core/parallel.hpp>
#include <shrom/core/statistics.hpp>
#include <shrom/geometry/clean.hpp>
#include <shrom/measures.hpp>

#include "drawing.hpp"

namespace shrom::report {
namespace {

template <class Numbers>
std::vector<std::string> as_categories(const Numbers& numbers) {
  std::vector<std::string> names;
  names.reserve(numbers.size());
  for (const Index number : numbers) names.push_back(std::to_string(number));
  return names;
}

}  // namespace

Atlas::Atlas(const Model& fitted, const Shapes& corpus, Index cluster_count, const Execution& execution)
    : model(fitted),
      given(corpus),
      screening(screen(corpus, fitted.options.screening, fitted.options.representation, execution)) {
  const std::vector<Index> kept = without_crowded(model.representation, given, screening.kept());
  require(!kept.empty(), given.source, ": no shape passes the model's screening; `shrom import` names the reasons");
  if (std::ssize(kept) < given.size()) passed_ = given.select_named(kept);
  clusters = cluster(model, shapes(), {.k = cluster_count, .max_k = category_colours.size() - 1}, execution);
  find_places();
  find_colourings(execution.threads);
  find_spread();
  find_judged();
}

void Atlas::find_places() {
  places = clusters.points;
  low = model.latent_low;
  high = model.latent_high;
  for (Index j = 0; j < places.cols(); ++j) {
    const std::vector<double> column(places.col(j).begin(), places.col(j).end());
    low[j] = std::min<float>(low[j], core::quantile(column, 0.005));
    high[j] = std::max<float>(high[j], core::quantile(column, 0.995));
  }
  // A coordinate may be constant, and a map still needs a width.
  const float least = std::max({1e-3F * (high - low).maxCoeff(), 1e-4F * high.cwiseAbs().maxCoeff(), 1e-6F});
  high = high.cwiseMax((low.array() + least).matrix());
  if (model.dimension() > 1) return;

  const float band = (high[0] - low[0]) / 8;
  low = RowF{{low[0], -band}};
  high = RowF{{high[0], band}};
  places.conservativeResize(places.rows(), 2);
  core::Random random(0, "spread");
  for (float& y : places.col(1)) y = static_cast<float>(random.uniform(-band, band));
}

void Atlas::find_colourings(int threads) {
  const Shapes& all = shapes();
  bodies.assign(all.size(), 1);
  core::parallel_blocks(all.size(), 1024, threads, [&](Index begin, Index end) {
    geometry::Cleaner clean;
    for (Index i = begin; i < end; ++i) {
      if (all[i].bodies() > 1) bodies[i] = clean(all[i], geometry::Holes::fill).bodies();
    }
  });
  const auto add = [&](std::optional<Colouring> colouring) {
    if (colouring) colourings.push_back(std::move(*colouring));
  };
  add(colour_by_text("label", all.label));
  add(colour_by_text("cluster", as_categories(clusters.labels)));
  add(colour_by_text("bodies", as_categories(bodies)));
  if (std::ssize(all.sequences()) <= Colouring::most_categories) add(colour_by_text("sequence", all.sequence));
  add(colour_by_number("time", all.time));
  for (Index p = 0; p < all.parameters.cols(); ++p) {
    add(colour_by_number(all.parameter_names[p],
                         std::vector(all.parameters.col(p).begin(), all.parameters.col(p).end())));
  }
  for (const geometry::Note& note : all.notes) add(colour_by_text(note.name, note.values));
  if (colourings.empty()) colourings.push_back({"cluster", std::vector<std::uint8_t>(all.size()), {"0"}});
}

void Atlas::find_spread() {
  constexpr float cells = 64;
  spread = core::iota(places.rows());
  core::Random(0, "atlas").shuffle(spread);
  std::map<std::pair<float, float>, Index> counts;
  std::vector<Index> turn(spread.size());
  const auto cell = [&](Index i, Index j) { return std::floor(cells * (places(i, j) - low[j]) / (high[j] - low[j])); };
  for (const Index i : spread) turn[i] = counts[{cell(i, 0), cell(i, 1)}]++;
  std::ranges::stable_sort(spread, {}, [&](Index i) { return turn[i]; });

  // The reach spans the usual gaps between shapes, and at least a cell.
  const Index d = model.dimension();
  const MatrixF sample = select_rows(places.leftCols(d), std::span(spread).first(std::min<Index>(places.rows(), 4000)));
  std::vector<double> gaps;
  for (const Index i : core::Random(0, "reach").sample(sample.rows(), 400)) {
    RowF distances = (sample.rowwise() - sample.row(i)).rowwise().norm().transpose();
    distances[i] = HUGE_VALF;
    if (sample.rows() > 1) gaps.push_back(distances.minCoeff());
  }
  reach = std::fmax(1.5 * core::quantile(gaps, 0.95), (high - low).head(d).norm() / cells);
}

void Atlas::find_judged() {
  std::vector<Index> rows = core::iota(shapes().size());
  std::erase_if(rows, [&](Index i) { return !model.held_out(shapes()[i]); });
  judged_held_out = !rows.empty();
  if (!judged_held_out) rows = core::iota(shapes().size());
  std::vector<Index> chosen = core::Random(0, "judged").sample(std::ssize(rows), 3000);
  for (Index& k : chosen) k = rows[k];
  judged = shapes().select_named(chosen);
}

bool Atlas::has_data_near(const RowF& code) const {
  return std::ranges::any_of(spread, [&](Index i) { return (places.row(i).head(code.size()) - code).norm() <= reach; });
}

double typical_aspect(const Shapes& shapes) {
  std::vector<double> aspects;
  for (const Index i : core::Random(0, "aspect").sample(shapes.size(), 500)) {
    const Point size = box_of(shapes[i]).size();
    if (size.minCoeff() > 0) aspects.push_back(size.x() / size.y());
  }
  return aspects.empty() ? 1.0 : std::clamp(core::median(aspects), 1 / 3.0, 3.0);
}

}  // namespace shrom::report
