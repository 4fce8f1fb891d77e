// The search for settings that meet wants: the best of many random ones, each improved by random steps.

#include <shrom/core/parallel.hpp>
#include <shrom/core/random.hpp>

#include "surrogate/outcomes/search_region.hpp"
#include "surrogate/outcomes/wants.hpp"

namespace shrom {
namespace {

struct WantedSetting {
  Row parts;  ///< In the region's unit cube.
  double chance = 0.0;
  double merit = 0.0;
};

class WantSearch {
 public:
  WantSearch(const Wants& wants, const QuantityPredictor& predictor, const SearchRegion& region,
             const DesignOptions& options, int threads)
      : wants_(wants), predictor_(predictor), region_(region), options_(options), threads_(threads) {
    constexpr Index pool_a_start = 20;  // A random setting costs a hundredth of a climb.
    const Matrix parts = region.random_parts(pool_a_start * options.starts, options.seed);
    pool_.resize(parts.rows());
    core::parallel_for(parts.rows(), threads, [&](Index i) { pool_[i] = judged(parts.row(i)); });
  }

  /// The best setting that is unlike all those `taken`: of the greatest merit once its chance is `enough`.
  [[nodiscard]] std::optional<WantedSetting> best(std::span<const WantedSetting> taken, double enough) const {
    constexpr std::size_t most_climbs = 4;  // The best of the pool are nearly always on the highest hills.
    const auto rank = [&](const WantedSetting& setting) { return rank_of(setting, enough); };
    std::vector<WantedSetting> starts = pool_;
    std::erase_if(starts, [&](const WantedSetting& start) { return resembles_any(start.parts, taken); });
    if (starts.empty()) return std::nullopt;
    std::ranges::stable_sort(starts, std::greater(), rank);
    starts.resize(std::min(starts.size(), most_climbs));
    core::parallel_for(std::ssize(starts), threads_, [&](Index k) {
      climb(starts[k], taken, enough, core::Random(options_.seed, "climb", taken.size(), k));
    });
    return std::ranges::max(starts, {}, rank);
  }

  [[nodiscard]] static std::pair<double, double> rank_of(const WantedSetting& setting, double enough) {
    return {std::min(setting.chance, enough), setting.merit};
  }

 private:
  [[nodiscard]] WantedSetting judged(const Row& parts) const {
    const std::vector<QuantityBelief> beliefs = predictor_(region_.settings_at(parts));
    return {parts, wants_.chance(beliefs), wants_.merit(beliefs)};
  }

  /// Settings are alike unless a category differs, or a number by a tenth of its range.
  [[nodiscard]] bool resembles_any(const Row& parts, std::span<const WantedSetting> taken) const {
    constexpr double apart = 0.1;
    const Row setting = region_.settings_at(parts);
    return std::ranges::any_of(taken, [&](const WantedSetting& other) {
      const Row other_setting = region_.settings_at(other.parts);
      for (Index p = 0; p < setting.size(); ++p) {
        const bool is_category = !region_.space.parameters[p].categories.empty();
        if (setting[p] != other_setting[p] && (is_category || std::abs(parts[p] - other.parts[p]) >= apart))
          return false;
      }
      return true;
    });
  }

  /// Rechenberg's rule: the steps keep their size when one in five succeeds.
  void climb(WantedSetting& setting, std::span<const WantedSetting> taken, double enough, core::Random random) const {
    constexpr double growth = 1.5;
    constexpr double longest = 0.2;  // Of a range.
    const double shrinkage = std::pow(growth, -0.25);
    double reach = longest / 2;
    for (Index step = 0; step < options_.steps; ++step) {
      Row parts = setting.parts;
      for (double& part : parts) part = std::clamp(part + reach * random.normal(), 0.0, 1.0);
      const WantedSetting trial = judged(parts);
      const bool succeeds = rank_of(trial, enough) > rank_of(setting, enough) && !resembles_any(parts, taken);
      if (succeeds) setting = trial;
      reach = std::min(longest, reach * (succeeds ? growth : shrinkage));
    }
  }

  const Wants& wants_;
  const QuantityPredictor& predictor_;
  const SearchRegion& region_;
  const DesignOptions& options_;
  int threads_;
  std::vector<WantedSetting> pool_;
};

std::vector<WantedSetting> distinct_wanted_settings(const WantSearch& search, bool has_extreme, Index count,
                                                    const Execution& execution) {
  // An extreme is bought with a little of the best chance that there is. A search favours the settings whose chance is
  // overrated, so it takes well over 0.9 to hold nine times in ten.
  constexpr double kept_chance = 0.995;
  const std::optional<WantedSetting> safest = has_extreme ? search.best({}, 1.0) : std::nullopt;
  const double enough = safest ? kept_chance * safest->chance : 1.0;
  std::vector<WantedSetting> found;
  while (std::ssize(found) < count) {
    execution.report("designing", std::ssize(found), count);
    const std::optional<WantedSetting> next = search.best(found, enough);
    if (!next) break;
    found.push_back(*next);
  }
  std::ranges::stable_sort(found, std::greater(),
                           [&](const WantedSetting& setting) { return WantSearch::rank_of(setting, enough); });
  return found;
}

}  // namespace

io::Columns design(const Outcomes& outcomes, const DesignOptions& options, const Execution& execution) {
  require(options.count > 0 && options.starts > 0, "a design takes a count and starts of 1 or more");
  const SearchRegion region(outcomes, options.bounds, execution);
  const Wants wants(options.wants, quantities_of(outcomes, region.time), options.tolerance);
  const QuantityPredictor predictor(outcomes, wants.quantities, execution.threads);
  const WantSearch search(wants, predictor, region, options, execution.threads);
  const bool has_extreme = std::ranges::any_of(wants.directions, [](double direction) { return direction != 0.0; });
  const std::vector<WantedSetting> found = distinct_wanted_settings(search, has_extreme, options.count, execution);

  Matrix settings(found.size(), region.space.size());
  io::Column::Numbers ranks;
  io::Column::Numbers chances;
  for (Index i = 0; i < settings.rows(); ++i) {
    settings.row(i) = region.settings_at(found[i].parts);
    ranks.push_back(static_cast<double>(i + 1));
    chances.push_back(found[i].chance);
  }
  if (chances[0] < 0.5)
    execution.tell({"wants-unlikely", "Even the best setting is more likely to miss the wants than to meet them."});

  io::Columns table{{"rank", std::move(ranks)}};
  std::ranges::copy(settings_table(region.space, settings), std::back_inserter(table));
  table.push_back({"chance", std::move(chances)});
  std::ranges::copy(predictor.table(settings, {execution.threads}), std::back_inserter(table));
  return table;
}

}  // namespace shrom
