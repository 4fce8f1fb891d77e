#include "quality.hpp"

#include <shrom/core/statistics.hpp>
#include <shrom/evaluation.hpp>
#include <shrom/io/svg.hpp>
#include <shrom/prediction.hpp>
#include <shrom/reconstruction.hpp>

#include "charts.hpp"
#include "cli/command.hpp"
#include "page_data.hpp"
#include "shape_figures.hpp"

namespace shrom::report {
namespace {

using cli::brief;
using io::escape_markup;

std::string tagged(std::string_view tag, std::string_view content, std::string_view css_class = "") {
  return text('<', tag, css_class.empty() ? "" : text(" class=\"", css_class, '"'), '>', content, "</", tag, ">\n");
}

std::string panel(std::string_view title, std::string_view note, std::string_view content) {
  return tagged("div", text(tagged("h3", title), tagged("p", note, "note"), content), "panel");
}

/// Makes captioned pictures, all of one size.
struct Cards {
  Point size;
  bool y_down;

  explicit Cards(const Atlas& atlas)
      : size(200, std::min(130.0, 200 / typical_aspect(atlas.shapes()))), y_down(atlas.given.y_points_down()) {}

  std::string operator()(ShapeView real, ShapeView decoded, const std::string& name, std::string_view note) const {
    Drawing drawing;
    draw_overlay(drawing, box_around(size / 2, size.array() - 10), real, decoded, y_down);
    return tagged("figure", drawing.svg(size, name) +
                                tagged("figcaption", tagged("bdi", escape_markup(name)) + tagged("span", note)));
  }
};

std::string card_row(std::string_view title, std::string_view cards) {
  return tagged("div", tagged("h4", title) + tagged("div", cards, "cards"), "row");
}

/// The best, the median and the worst of the answers, over the real shapes.
std::string ranked_rows(const Cards& card, const Shapes& real, const Shapes& answers, const std::vector<double>& iou) {
  std::vector<Index> order = core::iota(real.size());
  std::ranges::stable_sort(order, std::greater(), [&](Index i) { return iou[i]; });
  const Index each = std::clamp<Index>(real.size() / 3, 1, 5);
  std::string rows;
  for (const auto& [title, first] :
       {std::pair("Best", Index{0}), {"Median", (real.size() - each) / 2}, {"Worst", real.size() - each}}) {
    std::string cards;
    for (const Index i : std::span(order).subspan(first, each))
      cards += card(real[i], answers[i], real.name(i), "IoU " + brief(iou[i]));
    rows += card_row(title, cards);
  }
  return rows;
}

std::string judged_words(const Atlas& atlas, Index count) {
  return counted(count) + (atlas.judged_held_out ? " shapes that the fit held out"
                                                 : " of the shapes, which the model may have been trained on");
}

/// A row of scores, with the best in bold. Empty if the model has none.
std::string score_row(const Measure& measure, const std::array<double, 3>& values) {
  if (std::isnan(values[0])) return "";
  const double sign = measure.good == "1" ? 1 : measure.good == "0" ? -1 : NAN;
  const double best = std::fmax(std::fmax(sign * values[0], sign * values[1]), sign * values[2]);
  std::string cells = tagged("th", text(measure.name, tagged("span", measure.meaning)));
  for (const double value : values)
    cells += tagged("td", brief(value), brief(value) == brief(sign * best) && !std::isnan(value) ? "best" : "");
  return tagged("tr", cells);
}

std::string score_table(std::string_view title, std::string_view rows) {
  if (rows.empty()) return "";
  const std::string head = tagged("th", title) + "<th>This model</th><th>POD</th><th>PCA x, y</th>";
  return tagged("table", tagged("thead", tagged("tr", head)) + tagged("tbody", rows));
}

std::string scores_panel(const Atlas& atlas, const Execution& execution) {
  const Figures& fitted = atlas.model.summary.figures;
  const Evaluation result = evaluate(atlas.model, atlas.shapes(), {.sample = 1500, .max_shapes = 3000}, execution);
  std::string held_out;
  std::map<std::string_view, std::string> groups;
  for (const Measure& measure : measures()) {
    const std::string name(measure.name);
    held_out +=
        score_row(measure, {figure(fitted, name), figure(fitted, "pod_" + name), figure(fitted, "pca_xy_" + name)});
    groups[measure.group] +=
        score_row(measure, {figure(result.model, name), figure(result.pod, name), figure(result.pca_xy, name)});
  }
  const auto table_of = [&](std::string_view group) { return score_table(group, std::exchange(groups[group], "")); };
  std::string first = score_table(
      text("Held out of the fit: ", counted(std::llround(figure(fitted, "held_out"))), " shapes"), held_out);
  for (const char* group : {"Neighbourhoods", "Clusters", "Reconstruction"}) first += table_of(group);
  std::string more;
  for (const Measure& measure : measures()) more += table_of(measure.group);
  std::string note =
      text("Beside two linear models of the same dimension; the best of a row is bold. ",
           held_out.empty() ? "The tables are" : "All but the first table are", " of ", counted(result.shapes),
           " of the shapes given here, trained on or not",
           result.sampled < result.shapes ? text(", and of ", counted(result.sampled), " where all pairs are compared.")
                                          : ".");
  for (const std::string& remark : atlas.model.summary.remarks) note += " Of the fit: " + escape_markup(remark) + ".";
  return panel("Scores", note,
               tagged("div", first, "tables") +
                   tagged("details", "<summary>The latent's geometry</summary>" + tagged("div", more, "tables")));
}

std::string losses_panel(const Matrix& history) {
  if (history.rows() == 0) return "";
  const auto column = [&](Index c) { return std::vector(history.col(c).begin(), history.col(c).end()); };
  std::string charts = loss_chart("reconstruction loss", column(0),
                                  {{{"training", column(1)}, {"validation", column(history.cols() - 1)}}});
  for (const auto& [name, c] : {std::pair("graph loss", 2), {"isometry loss", 3}}) {
    if ((history.col(c).array() > 0).any()) charts += loss_chart(name, column(0), {{{"training", column(c)}}});
  }
  return panel("Training", "Each term of the loss, before its weight.", tagged("div", charts, "charts"));
}

std::string reconstructions_panel(const Atlas& atlas, const Cards& card, const Execution& execution) {
  const Reconstruction back = reconstruct(atlas.model.representation, atlas.model.codec, atlas.judged, execution);
  return panel("Reconstructions",
               text("The real shape in grey, and what its code decodes to in orange. Of ",
                    judged_words(atlas, atlas.judged.size()), "."),
               ranked_rows(card, atlas.judged, back.decoded, back.iou));
}

std::string clusters_panel(const Atlas& atlas, const Cards& card) {
  const Clusters& clusters = atlas.clusters;
  if (clusters.sizes.size() < 2) return "";
  std::string centres;
  std::string strays;
  for (Index c = 0; c < std::min<Index>(std::ssize(clusters.sizes), Colouring::most_categories); ++c) {
    centres += card(Shape(), clusters.representatives[c], text("cluster ", c), counted(clusters.sizes[c]) + " shapes");
    strays += card(atlas.shapes()[clusters.worst[c]], Shape(), atlas.shapes().name(clusters.worst[c]),
                   text("in cluster ", c));
  }
  return panel("Clusters", text("By k-means in the latent, with silhouette ", brief(clusters.silhouette), "."),
               card_row("Decoded centre", centres) + card_row("Furthest member", strays));
}

std::string screening_panel(const Atlas& atlas, const Cards& card) {
  const Shapes& given = atlas.given;
  std::array<Series, 2> areas{{{"kept"}, {"rejected"}}};
  std::array<std::vector<Index>, verdict_names.size()> members;
  Index empty = 0;
  for (Index i = 0; i < given.size(); ++i) {
    if (given[i].all_points().empty()) {
      ++empty;
      continue;
    }
    const Verdict verdict = atlas.screening.verdicts[i];
    areas[verdict == Verdict::kept ? 0 : 1].values.push_back(area(given[i]));
    members[static_cast<int>(verdict)].push_back(i);
  }
  std::string tally;
  std::string examples;
  for (std::size_t v = 0; v < members.size(); ++v) {
    std::string name = verdict_names[v];
    std::ranges::replace(name, '_', ' ');
    const Index count = std::ssize(members[v]);
    tally += tagged("tr", tagged("th", name) + tagged("td", counted(count)));
    if (v == 0 || count == 0) continue;
    std::string cards;
    for (const Index k : evenly_chosen(count, 5)) {
      const Index i = members[v][k];
      cards += card(given[i], Shape(), given.name(i), text(given[i].all_points().size(), " points"));
    }
    examples += card_row(name, cards);
  }
  if (empty > 0) tally += tagged("tr", tagged("th", "no body in view") + tagged("td", counted(empty)));
  const std::string table =
      tagged("table", "<thead><tr><th>Verdict</th><th>Shapes</th></tr></thead>" + tagged("tbody", tally), "tally");
  return panel("Screening", "By the rules that the model was fitted with. Rejected shapes are not on the map.",
               tagged("div", table + histogram_chart("area", areas), "charts") + examples);
}

}  // namespace

std::string counted(Index count) {
  std::string digits = std::to_string(count);
  for (Index at = std::ssize(digits) - 3; at > 0; at -= 3) digits.insert(at, ",");
  return digits;
}

std::string quality_html(const Atlas& atlas, const Execution& execution) {
  const Cards card(atlas);
  return scores_panel(atlas, execution) + reconstructions_panel(atlas, card, execution) + clusters_panel(atlas, card) +
         losses_panel(atlas.model.summary.history) + screening_panel(atlas, card);
}

std::string predictions_html(const Atlas& atlas, const Execution& execution) {
  const Shapes real = predictable(atlas);
  if (real.size() == 0) return "";
  const Prediction prediction = predict_by_network(atlas.model, real.parameters, execution);
  const MatrixF codes = atlas.model.encode(real, execution.without_notices()).z;
  std::string charts;
  const auto compare = [&](std::string_view quantity, const auto& value_of) {
    std::vector<double> truth;
    std::vector<double> predicted;
    for (Index i = 0; i < real.size(); ++i) {
      truth.push_back(value_of(real, codes, i));
      predicted.push_back(value_of(prediction.shapes, prediction.codes, i));
    }
    charts += agreement_chart(quantity, truth, predicted);
  };
  compare("area", [](const Shapes& shapes, const MatrixF&, Index i) { return area(shapes[i]); });
  compare("longest side",
          [](const Shapes& shapes, const MatrixF&, Index i) { return box_of(shapes[i]).size().maxCoeff(); });
  for (Index j = 0; j < std::min<Index>(2, codes.cols()); ++j) {
    compare(text("z", j + 1), [&](const Shapes&, const MatrixF& z, Index i) { return z(i, j); });
  }
  const Shapes centred = centred_on(prediction.shapes, real);
  const std::vector<double> iou = ious(centred, real, false, execution.threads);
  return panel("Predicted against true",
               text("Of ", judged_words(atlas, real.size()),
                    ". The real shape is grey and the prediction orange, with centroids aligned; the median IoU is ",
                    brief(core::median(iou)), "."),
               tagged("div", charts, "charts") + ranked_rows(Cards(atlas), real, centred, iou));
}

}  // namespace shrom::report
