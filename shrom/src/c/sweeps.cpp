// The outcomes of a campaign at other settings.

#include <shrom/sweep.hpp>

#include "c/boundary.hpp"

namespace shrom {
extern "C" {

shrom_status shrom_sweep(const shrom_model* model, const char* options, const shrom_execution* execution,
                         shrom_table** map, shrom_table** suggestions) {
  return hand_out(map, [&] {
    Sweep found = sweep(outcomes_of(*needed(model, "model")), parsed<SweepOptions>(options), from_c(execution));
    if (suggestions != nullptr) *suggestions = new shrom_table{std::move(found.suggestions)};
    return std::move(found.map);
  });
}

shrom_status shrom_design_for_wants(const shrom_model* model, const char* options, const shrom_execution* execution,
                                    shrom_table** settings) {
  return hand_out(settings, [&] {
    return design(outcomes_of(*needed(model, "model")), parsed<DesignOptions>(options), from_c(execution));
  });
}

}  // extern "C"
}  // namespace shrom
