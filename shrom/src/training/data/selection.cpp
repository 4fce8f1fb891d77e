#include "training/data/selection.hpp"

#include <shrom/geometry/symmetry.hpp>

#include "training/data/split.hpp"

namespace shrom {
namespace {

std::vector<Index> usable_rows(const Shapes& shapes, const Screening& screening, Index dimension, Bodies bodies) {
  std::vector<Index> rows = with_bodies(shapes, screening.kept(), bodies);
  constexpr Index least_shapes = 4;
  const Index needed = std::max(least_shapes, dimension + 1);  // It takes d + 1 points to span d dimensions.
  if (std::ssize(rows) >= needed) return rows;
  std::string cause;
  const auto rejected = std::ranges::find_if(screening.verdicts, [](Verdict v) { return v != Verdict::kept; });
  if (rejected != screening.verdicts.end()) {
    const Index i = rejected - screening.verdicts.begin();
    cause = text(" once screening has rejected ", shapes.size() - screening.count(Verdict::kept),
                 ", the first being shape ", shapes.name(i), " (", verdict_names[static_cast<int>(*rejected)], ", ",
                 shapes[i].all_points().size(), " points)");
  }
  refuse(shapes.heading(), "too few shapes: a latent of dimension ", dimension, " needs at least ", needed,
         ", and there are ", rows.size(), bodies == Bodies::any ? "" : " of that topology", cause);
}

/// Selects the usable ones of `shapes`, and a representation for them.
void select_usable(Selection& selection, const Shapes& shapes, const Screening& screening, const FitOptions& options,
                   const Model* start) {
  selection.shapes = &shapes;
  selection.rows = usable_rows(shapes, screening, options.dim, options.bodies);
  // The elastic metric restarts curves at any sample, which takes even steps.
  const Spacing spacing = options.elastic ? Spacing::even : Spacing::as_needed;
  selection.representation =
      start ? start->representation : Representation::fit(shapes, selection.rows, options.representation, spacing);
  geometry::Domain& constraints = selection.representation.constraints;
  geometry::Domain found = constraints_of(shapes, selection.rows);
  if (options.representation.remove_rotation)
    found = {.walls = found.walls};  // A code alone does not say which way is up.
  if (start != nullptr) found.keep_shared_lines(constraints);
  constraints = found;
}

Index count_crowded(const Selection& selection) {
  return std::ranges::count_if(
      selection.rows, [&](Index i) { return selection.representation.is_too_crowded((*selection.shapes)[i]); });
}

/// Selects the single bodies of the frames in their place. `crowded` of the frames are too crowded for one code.
void select_single_bodies(Selection& selection, Index crowded, const FitOptions& options, const FitControl& control) {
  const Index most_bodies = selection.representation.most_bodies();
  selection.single_bodies = std::make_unique<Shapes>(split_bodies(selection.shapes->select_named(selection.frames)));
  const Shapes& bodies = *selection.single_bodies;
  const Screening screening = screen(bodies, options.screening, options.representation, control.execution);
  select_usable(selection, bodies, screening, options, control.start);
  if (control.start == nullptr) selection.representation.of_single_bodies = true;
  selection.remarks.push_back(text(crowded, " of ", selection.frames.size(), " frames have more than ", most_bodies,
                                   " bodies, too many for one code, so the model learns from the ",
                                   selection.rows.size(),
                                   " single bodies and their tracks; encode them with option `split-bodies`"));
}

void leave_out_crowded(Selection& selection) {
  const Representation& representation = selection.representation;
  const auto count =
      std::erase_if(selection.rows, [&](Index i) { return representation.is_too_crowded((*selection.shapes)[i]); });
  if (count == 0) return;
  selection.remarks.push_back(text(count, " frames are left out, since one code cannot hold their more than ",
                                   representation.most_bodies(), " bodies"));
}

}  // namespace

Selection select_shapes(const Shapes& given, const FitOptions& options, const FitControl& control) {
  constexpr double crowded_share = 0.1;  // Of the frames. Fewer can be done without.
  Selection selection;
  selection.screening = control.screening ? *control.screening
                                          : screen(given, options.screening, options.representation, control.execution);
  select_usable(selection, given, selection.screening, options, control.start);
  selection.frames = selection.rows;
  const Index crowded = count_crowded(selection);
  if (static_cast<double>(crowded) >= crowded_share * static_cast<double>(selection.frames.size())) {
    select_single_bodies(selection, crowded, options, control);
  }
  leave_out_crowded(selection);
  return selection;
}

}  // namespace shrom
