#include "commands/summaries.hpp"

#include <shrom/io/shapes_file.hpp>
#include <shrom/io/svg.hpp>
#include <shrom/io/table.hpp>
#include <shrom/measures.hpp>

#include "commands/surrogate/outcome_scores.hpp"

#include <set>

namespace shrom::cli {
Option rejected_option(std::string& path) {
  return option("rejected", path, "OUT", "list each rejected shape with its reason, as CSV");
}

Option grid_option(std::vector<Index>& grid, double most, std::string help) {
  Option made = option("grid", grid, {1, most}, std::move(help));
  made.form = "COLUMNSxROWS";
  made.set = [set = made.set, &grid](std::string_view word) {
    std::string list(word);
    std::ranges::replace_if(
        list, [](char c) { return c == 'x' || c == 'X'; }, ',');
    set(list);
    require(grid.size() == 2, "give it as 18x12, not ", word);
  };
  return made;
}

const char* alignment_in_words(geometry::Align mode) {
  if (mode == geometry::Align::none) return "each in the direction that it has";
  return mode == geometry::Align::rigid ? "turned to match" : "turned and warped to match";
}

void check_figure_output(const std::filesystem::path& path) {
  require_usage(io::extension_of(path) == ".svg", "a figure goes to a .svg file, not to ", path.string());
  io::check_writable(path);
}

report::Film film_to_draw(Call& call, const std::string& name, const Shapes& frames, const Shapes& observed) {
  report::Film film = report::first_film(name, frames, observed);
  if (film.frames.size() < frames.size())
    call.notice(text(name, " has several sequences; the first, ", io::excerpt(film.frames.sequence[0]), ", is drawn."));
  return film;
}

void report_screening(Call& call, const Shapes& shapes, const Screening& screening, const std::string& rejected_file) {
  std::optional<io::CsvWriter> csv;
  if (!rejected_file.empty()) {
    csv.emplace(rejected_file).cell("shape");
    csv->cell("reason");
    csv->end_row();
  }
  constexpr Index most_named = 3;
  Index rejected = 0;
  Index empty = 0;  // Frames in which nothing is in view. They are no fault.
  for (Index i = 0; i < shapes.size(); ++i) {
    if (screening.verdicts[i] == Verdict::kept) continue;
    const bool is_empty = shapes[i].all_points().empty();
    const char* reason = is_empty ? "empty" : verdict_names[static_cast<int>(screening.verdicts[i])];
    if (is_empty) {
      ++empty;
    } else if (++rejected <= most_named) {
      const bool has_area = screening.verdicts[i] != Verdict::all_components_defective;
      call.notice(text(shapes.place(i), " is rejected: ", reason,
                       has_area ? "" : text(" (its ", shapes[i].all_points().size(), " points make no sound body)")));
    }
    if (!csv) continue;
    csv->cell(shapes.name(i));
    csv->cell(reason);
    csv->end_row();
  }
  if (csv) {
    csv->commit();
  } else if (rejected > most_named) {
    call.notice(text("and ", rejected - most_named, " more; --rejected FILE lists them all"));
  }

  Json tally;
  std::vector<std::string> counts;
  for (std::size_t v = 1; v < verdict_names.size(); ++v) {
    const auto verdict = static_cast<Verdict>(v);
    const Index count = screening.count(verdict) - (verdict == Verdict::all_components_defective ? empty : 0);
    tally.set(verdict_names[v], count);
    if (count > 0) counts.push_back(text(verdict_names[v], " ", count));
  }
  const Index kept = shapes.size() - rejected - empty;
  call.json.set("read", shapes.size()).set("kept", kept).set("empty", empty).set("rejected", tally);
  call.say(text("Screening kept ", kept, " of ", shapes.size(), " shapes",
                empty == 0 ? "" : text("; frames with no body in view: ", empty),
                counts.empty() ? "." : "; rejected: " + joined(counts, ", ") + "."));
}

void report_model(Call& call, const Model& model) {
  const std::map<std::string, double>& figures = model.summary.figures;
  const auto figure = [&](const std::string& name) { return shrom::figure(figures, name); };
  call.json.set("recipe", model.options.recipe)
      .set("dim", model.dimension())
      .set("features", model.representation.width());
  for (const auto& [name, value] : figures) call.json.set(name, value);
  call.json.set("remarks", model.summary.remarks).set("bridge", model.bridge.has_value());

  call.say(text("Recipe ", model.options.recipe, ": ", model.representation.width(),
                " features to a latent of dimension ", model.dimension(), ", learned from ",
                std::llround(figure("trained_on")), " shapes",
                figures.contains("steps") ? text(" in ", std::llround(figure("steps")), " steps.") : "."));
  for (const std::string& remark : model.summary.remarks) call.say("Note: " + remark + ".");
  if (figure("held_out") > 0) {
    std::vector<std::vector<std::string>> table{
        {text(std::llround(figure("held_out")), " held-out shapes"), "median IoU", "mean IoU", "MSE", "geodesic"}};
    for (const auto& [name, prefix] : {std::pair("this model", ""), {"POD", "pod_"}, {"PCA on x, y", "pca_xy_"}}) {
      table.push_back({name});
      for (const char* key : {"iou_median", "iou_mean", "reconstruction_mse", "geodesic_mean"})
        table.back().push_back(brief(figure(text(prefix, key))));
    }
    call.say(tabulate(table));
  }
  print_outcome_scores(call, figures);
  if (figures.contains("bridge_weight")) {
    call.say(text("In-between frames, mean 1 - IoU on ", std::llround(figure("in_between_trials")),
                  " held-out trials: ", brief(figure("in_between_error")), " with the bridge, and ",
                  brief(figure("in_between_plain_error")), " by the plain path. The bridge earned ",
                  figure("bridge_weight") > 0 ? "a mean weight of " + brief(figure("bridge_weight")) : "no weight",
                  "."));
  } else if (model.bridge) {
    call.say("It has learned in-between frames from the corpus's sequences.");
  }
  if (model.parameters.size() == 0) return;
  std::vector<std::string> fits;
  for (Index j = 1; j <= model.dimension(); ++j)
    fits.push_back(text("z", j, " ", brief(figure(text("predict_r2_z", j)))));
  call.json.set("parameters", model.parameters.names());
  const std::string how = figures.contains("predict_runs")
                              ? text(" by kriging over ", std::llround(figure("predict_runs")),
                                     " runs. With each run left out in turn, the median IoU is ")
                              : ": held-out median IoU ";
  call.say(text("It predicts from ", joined(model.parameters.names(), ", "), how, brief(figure("predict_iou_median")),
                "; R^2 ", joined(fits, ", "), "."));
  if (!figures.contains("held_out_network_iou_mean")) return;
  call.say(text("On the held-out runs, the mean IoU is ", brief(figure("held_out_kriging_iou_mean")),
                " by kriging and ", brief(figure("held_out_network_iou_mean")), " by the network."));
}

void report_shapes(Call& call, const Shapes& shapes) {
  Index several = 0;
  for (Index i = 0; i < shapes.size(); ++i) several += shapes[i].bodies() > 1 ? 1 : 0;
  const auto contours = shapes.contour_offsets.size() - 1;
  call.json.set("shapes", shapes.size()).set("contours", contours).set("points", shapes.points.size());
  call.json.set("shapes_with_several_contours", several).set("parameters", shapes.parameter_names);
  call.say(text(shapes.size(), " shapes, ", several, " of them with several contours; ", contours, " contours, ",
                shapes.points.size(), " points."));

  std::vector<std::string> known;
  for (const auto& [name, column] : {std::pair("labels", &shapes.label), {"sequences", &shapes.sequence}}) {
    const std::size_t distinct = std::set<std::string_view>(column->begin(), column->end()).size();
    call.json.set(name, distinct);
    if (distinct > 0) known.push_back(text(distinct, " ", name));
  }
  if (!shapes.time.empty())
    known.push_back(text("times from ", std::ranges::min(shapes.time), " to ", std::ranges::max(shapes.time)));
  if (!shapes.parameter_names.empty()) known.push_back("parameters " + joined(shapes.parameter_names, ", "));
  for (const geometry::Note& note : shapes.notes) known.push_back("the text column " + note.name);
  call.json.set("times", !shapes.time.empty());
  if (!known.empty()) call.say("With " + joined(known, ", ") + ".");
}

}  // namespace shrom::cli
