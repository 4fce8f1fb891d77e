#include "training/fit_summary.hpp"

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

}  // namespace shrom
