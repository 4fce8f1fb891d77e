#include <shrom/fit.hpp>
#include <shrom/knn/vp_tree.hpp>

#include "benchmarks.hpp"
#include "cli/inputs.hpp"

#include <ctime>
#include <string>
#include <vector>

namespace shrom::cli {
namespace {

/// Processor time, summed over all threads.
double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

/// The share of the `asked` shapes whose nearest other code among the `known` ones has their label.
double nearest_label_accuracy(const MatrixF& codes, const std::vector<std::string>& labels,
                              const std::vector<Index>& asked, const std::vector<Index>& known) {
  const knn::Neighbours nearest = knn::VpTree(select_rows(codes, known)).search(select_rows(codes, asked), 2);
  std::vector<double> right(asked.size());
  for (Index k = 0; k < std::ssize(asked); ++k) {
    const Index rank = known[nearest.indices(k, 0)] == asked[k] ? 1 : 0;
    right[k] = labels[known[nearest.indices(k, rank)]] == labels[asked[k]] ? 1.0 : 0.0;
  }
  return core::mean(right);
}

void run_labels(Call& call) {
  FitOptions options;
  Inputs inputs;
  const auto paths = call.parse({{"The fit", options_of(options)}, inputs.options()}, 1);
  const Shapes shapes = inputs.read(call, paths);
  const double began = cpu_seconds();
  const Model model = fit(shapes, options, {.execution = call.execution()});
  const double fitted = cpu_seconds();
  const Codes codes = model.encode(shapes, call.execution().without_notices(), {.keep_going = true});
  const double encoded = cpu_seconds();

  std::vector<Index> all;
  std::vector<Index> seen;
  std::vector<Index> unseen;
  for (Index i = 0; i < shapes.size(); ++i) {
    if (codes.is_empty(i)) continue;
    all.push_back(i);
    (model.held_out(shapes[i]) ? unseen : seen).push_back(i);
  }
  call.json.set("shapes", all.size()).set("held_out", unseen.size());
  if (!shapes.label.empty()) call.json.set("accuracy", nearest_label_accuracy(codes.z, shapes.label, all, all));
  if (!unseen.empty()) {
    if (!shapes.label.empty())
      call.json.set("held_out_accuracy", nearest_label_accuracy(codes.z, shapes.label, unseen, seen));
    call.json.set("held_out_iou_mean", model.summary.figures.at("iou_mean"));
  }
  call.json.set("fit_cpu_seconds", fitted - began);
  call.json.set("encode_cpu_seconds_a_shape", (encoded - fitted) / static_cast<double>(shapes.size()));
  conclude(call);
}

}  // namespace

const Command labels_command{"labels", "INPUT... [--metric elastic] [--dim D]",
                             "how often the nearest code has a shape's label",
                             "Fits a model, which does not read the labels, and encodes all shapes. Each is compared\n"
                             "with all others, and each held-out one also with the training shapes alone.",
                             run_labels};

}  // namespace shrom::cli
