#include "training/fit_summary.hpp"

#include <shrom/core/statistics.hpp>
#include <shrom/io/file.hpp>

namespace shrom {
namespace {

/// Says which columns the fit cannot use.
void remark_on_text(const Shapes& shapes, std::vector<std::string>& remarks) {
  if (!shapes.label.empty())
    remarks.emplace_back("the labels are not learned from; they serve to judge and colour the map");
  for (const geometry::Note& note : shapes.notes) {
    const auto is_text = [](const std::string& value) { return !value.empty() && !io::is_number(value); };
    const auto example = std::ranges::find_if(note.values, is_text);
    remarks.push_back(text("the column ", note.name, " is not learned from, since it holds text",
                           example == note.values.end() ? ""
                                                        : text(", such as ", io::excerpt(*example), " for shape ",
                                                               shapes.name(example - note.values.begin()))));
  }
}

}  // namespace

Summary summarise_corpus(const Selection& selection, const Corpus& corpus, Index given, const FitOptions& options) {
  const Shapes& shapes = corpus.shapes;
  Summary summary{.remarks = selection.remarks};
  std::map<std::string, double>& figures = summary.figures;
  figures["shapes"] = static_cast<double>(given);
  if (shapes.pixel_size) figures["pixel_size"] = *shapes.pixel_size;
  if (shapes.y_down) figures["y_down"] = 1;
  figures["trained_on"] = static_cast<double>(corpus.seen());
  figures["held_out"] = static_cast<double>(corpus.held_out());
  for (std::size_t v = 1; v < verdict_names.size(); ++v) {
    const Index rejected = selection.screening.count(static_cast<Verdict>(v));
    figures[text("rejected_", verdict_names[v])] = static_cast<double>(rejected);
  }

  if (corpus.seen() < std::ssize(corpus.unscored)) {
    summary.remarks.push_back(text("training is bounded to a sample of ", corpus.seen(), " shapes"));
  }
  if (corpus.held_out() == 0) {
    const char* const cause = options.holdout == 0.0 ? "holdout is 0" : "the shapes are too few to hold one out";
    summary.remarks.push_back(text("no score is given, since ", cause));
  }
  remark_on_text(shapes, summary.remarks);
  return summary;
}

void summarise_graph(const ShapeGraph& graph, const Corpus& corpus, const FitOptions& options, Summary& summary) {
  const Index size = std::ssize(graph.rows);
  std::vector<std::string>& remarks = summary.remarks;
  if (size < corpus.training)
    remarks.push_back(text("the neighbour graph is bounded to a sample of ", size, " shapes"));
  if (size < options.neighbours) remarks.push_back(text("neighbours is clamped to the ", size, " shapes in the graph"));
  if (graph.pieces > 1) {
    remarks.push_back(
        text("the neighbour graph has ", graph.pieces, " pieces; distances between them in the latent mean little"));
  }
  summary.figures["graph_shapes"] = static_cast<double>(size);
  summary.figures["graph_pieces"] = static_cast<double>(graph.pieces);
}

Baseline fit_xy_baseline(const Corpus& corpus, Index dimension, int threads) {
  if (corpus.held_out() == 0) return {};
  const std::span<const Index> seen = std::span(corpus.source).first(corpus.seen());
  return fit_baseline(corpus.shapes, seen, corpus.representation, FeatureKind::xy, dimension, {threads});
}

void score_held_out(const Model& model, const Baseline& xy, const Corpus& corpus, Fitting& fitting) {
  constexpr Index most_scored = 5000;  // Each is decoded and compared three times.
  if (corpus.held_out() == 0) return;
  const Execution quietly{fitting.execution.threads};
  std::vector<Index> rows = core::Random(0, "scored").sample(corpus.held_out(), most_scored);
  for (Index& k : rows) k += corpus.seen();
  const Shapes held_out = corpus.outlines(rows, quietly.threads);
  const auto score = [&](const std::string& prefix, const Representation& representation, const Codec& codec) {
    const Reconstruction back = reconstruct(representation, codec, held_out, quietly);
    fitting.summary.figures[prefix + "iou_median"] = core::median(back.iou);
    fitting.summary.figures[prefix + "iou_mean"] = core::mean(back.iou);
    if (representation.options.kind != model.representation.options.kind) return;
    fitting.summary.figures[prefix + "reconstruction_mse"] = core::mean(back.mse);
    fitting.summary.figures[prefix + "geodesic_mean"] = core::mean(back.geodesic);
  };
  fitting.execution.report("scoring", 0, 1);
  score("", model.representation, model.codec);
  score("pod_", model.representation, pod_codec(model.landmarks.pca, model.representation, model.dimension()));
  score("pca_xy_", xy.representation, xy.codec);
  fitting.execution.report("scoring", 1, 1);
}

}  // namespace shrom
