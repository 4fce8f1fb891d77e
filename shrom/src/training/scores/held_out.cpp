#include "training/scores/held_out.hpp"

#include <shrom/core/statistics.hpp>

namespace shrom {
namespace {

constexpr Index larger_factor = 4;

/// The same PCA with only its first components. With none, it answers the mean shape.
Baseline with_components(Baseline pca, Index count) {
  auto axes = pca.codec.decoder.layers[0].weights.value().matrix();
  axes.bottomRows(axes.rows() - count).setZero();
  return pca;
}

/// Half the width of the 95% interval of the values' mean, or infinity if they are too few. Neighbouring shapes may be
/// frames of one film and err together, so the interval goes by the means of ten batches of neighbours.
double margin_of_mean(std::span<const double> values) {
  constexpr std::size_t batches = 10;
  constexpr double student_t = 2.262;  // For nine degrees of freedom.
  if (values.size() < batches) return HUGE_VAL;
  Row means(batches);
  for (std::size_t b = 0; b < batches; ++b) {
    const std::size_t first = b * values.size() / batches;
    means[static_cast<Index>(b)] = core::mean(values.subspan(first, (b + 1) * values.size() / batches - first));
  }
  return student_t * std::sqrt((means.array() - means.mean()).square().sum() / (batches * (batches - 1)));
}

/// To three decimals, or to two digits if it is smaller than that shows.
std::string rounded(double value) {
  const double unit =
      std::abs(value) < 0.01 && value != 0.0 ? std::pow(10, std::floor(std::log10(std::abs(value))) - 1) : 1e-3;
  return text(std::round(value / unit) * unit);
}

void compare_with_pca(std::span<const double> own, std::span<const double> of_pca, Summary& summary) {
  constexpr double slight = 1e-4;  // In IoU. However sure, a smaller lead is no lead.
  std::vector<double> leads(own.size());
  std::ranges::transform(own, of_pca, leads.begin(), std::minus());
  const double lead = core::mean(leads);
  const double margin = margin_of_mean(leads);
  if (std::isinf(margin)) {
    summary.remarks.emplace_back("the held-out shapes are too few to tell whether the model beats PCA");
    return;
  }
  summary.figures["lead_over_pca"] = lead;
  summary.figures["lead_over_pca_margin"] = margin;
  const char* const verdict = std::abs(lead) <= std::max(margin, slight) ? "ties with"
                              : lead > 0.0                               ? "beats"
                                                                         : "loses to";
  summary.remarks.push_back(text("the model ", verdict, " PCA on x, y: its mean held-out IoU is ",
                                 rounded(std::abs(lead)), lead >= 0.0 ? " higher" : " lower", ", give or take ",
                                 rounded(margin)));
}

/// The scores of no latent at all, of larger ones, and of the features themselves, which no latent can pass.
void look_at_other_sizes(const Model& model, const Baseline& xy, const Shapes& shapes, const Execution& execution,
                         Summary& summary) {
  constexpr double worth_having = 0.002;  // In IoU.
  std::map<std::string, double>& figures = summary.figures;
  // The shapes are a sample of the held-out ones, and may be easier or harder than all of those.
  const double own = figures.at("iou_mean");
  const double offset = own - core::mean(reconstruct(model.representation, model.codec, shapes, execution).iou);
  const auto pca_iou = [&](Index components) {
    const Baseline pca = with_components(xy, components);
    return offset + core::mean(reconstruct(pca.representation, pca.codec, shapes, execution).iou);
  };
  const Features features = model.representation.to_features(shapes, execution);
  const Shapes back = model.representation.to_shapes(features.values, features.poses, execution);
  const double best = figures["best_iou_mean"] =
      std::min(1.0, offset + core::mean(ious(back, shapes, false, execution.threads)));
  figures["mean_shape_iou_mean"] = pca_iou(0);

  if (best - own < worth_having) {
    summary.remarks.emplace_back("a larger dim would gain nothing: the outlines are as good as their features allow");
    return;
  }
  std::string words = text("a larger dim could raise the mean IoU from ", rounded(own), " to at most ", rounded(best));
  // Of the way to the best, the model is taken to gain the same part as PCA does.
  const double pca_lacks = best - pca_iou(model.dimension());
  for (Index factor = 2; factor <= larger_factor && pca_lacks > 0.0; factor *= 2) {
    const Index larger = factor * model.dimension();
    if (larger > xy.codec.dimension()) break;
    const double part = std::clamp((best - pca_iou(larger)) / pca_lacks, 0.0, 1.0);
    const double expected = figures[text("iou_mean_at_", factor, "x_dim")] = best - part * (best - own);
    words += text(factor == 2 ? "; going by PCA, to about " : " and ", rounded(expected), " at ", larger);
  }
  summary.remarks.push_back(words);
}

}  // namespace

Baseline fit_xy_baseline(const Corpus& corpus, Index dimension, int threads) {
  constexpr Index most_components = 256;  // The largest latent.
  if (corpus.held_out() == 0) return {};
  const Index components =
      std::min({larger_factor * dimension, most_components, 2 * corpus.representation.options.points});
  const std::span<const Index> seen = std::span(corpus.source).first(corpus.seen());
  return fit_baseline(corpus.shapes, seen, corpus.representation, FeatureKind::xy, components, {threads});
}

void score_held_out(const Model& model, const Baseline& xy, const Corpus& corpus, Fitting& fitting) {
  constexpr Index most_scored = 5000;    // Each is decoded and compared three times ...
  constexpr Index most_for_sizes = 400;  // ... and these, six times more.
  if (corpus.held_out() == 0) return;
  const Execution quietly{fitting.execution.threads};
  const auto sample = [&](Index count) {
    std::vector<Index> rows = core::Random(0, "scored").sample(corpus.held_out(), count);
    std::ranges::sort(rows);
    for (Index& k : rows) k += corpus.seen();
    return corpus.outlines(rows, quietly.threads);
  };
  const Shapes held_out = sample(most_scored);
  const auto score = [&](const std::string& prefix, const Representation& representation, const Codec& codec) {
    Reconstruction back = reconstruct(representation, codec, held_out, quietly);
    fitting.summary.figures[prefix + "iou_median"] = core::median(back.iou);
    fitting.summary.figures[prefix + "iou_mean"] = core::mean(back.iou);
    if (representation.options.kind == model.representation.options.kind) {
      fitting.summary.figures[prefix + "reconstruction_mse"] = core::mean(back.mse);
      fitting.summary.figures[prefix + "geodesic_mean"] = core::mean(back.geodesic);
    }
    return std::move(back.iou);
  };
  fitting.execution.report("scoring", 0, 1);
  const std::vector<double> own = score("", model.representation, model.codec);
  score("pod_", model.representation, pod_codec(model.landmarks.pca, model.representation, model.dimension()));
  const Baseline pca = with_components(xy, model.dimension());
  compare_with_pca(own, score("pca_xy_", pca.representation, pca.codec), fitting.summary);
  if (model.options.elastic) {
    fitting.summary.remarks.emplace_back(
        "a larger dim would gain little: an elastic code decodes to a typical shape of its kind");
  } else {
    look_at_other_sizes(model, xy, sample(most_for_sizes), quietly, fitting.summary);
  }
  fitting.execution.report("scoring", 1, 1);
}

}  // namespace shrom
