#include <shrom/clustering.hpp>

#include "cli/inputs.hpp"
#include "commands/commands.hpp"

namespace shrom::cli {
namespace {

/// Each cluster's representative, and then each one's worst member.
Shapes cluster_gallery(const Shapes& shapes, const Clusters& clusters) {
  Shapes gallery = clusters.representatives;
  for (std::size_t c = 0; c < clusters.worst.size(); ++c) {
    gallery.add(shapes[clusters.worst[c]]);
    gallery.id.push_back(text("worst of ", c, ": ", shapes.name(clusters.worst[c])));
  }
  return gallery;
}

void report_sweep(Call& call, const Clusters& clusters) {
  std::vector<std::vector<std::string>> table{{"min-samples", "eps", "clusters", "noise", "label ARI", ""}};
  std::vector<Json> entries;
  for (const SweepEntry& entry : clusters.sweep) {
    table.push_back({text(entry.min_samples), brief(entry.eps), text(entry.clusters), brief(entry.noise_share),
                     brief(entry.label_ari), entry.chosen ? "kept" : ""});
    entries.emplace_back().set("min_samples", entry.min_samples).set("eps", entry.eps).set("clusters", entry.clusters);
    entries.back().set("noise_share", entry.noise_share).set("label_ari", entry.label_ari).set("chosen", entry.chosen);
  }
  call.json.set("sweep", entries);
  call.say(tabulate(table) + "\n");
}

void report_clusters(Call& call, const Shapes& shapes, const Clusters& clusters) {
  std::vector<std::vector<std::string>> table{{"cluster", "shapes", "worst member", "its distance"}};
  std::vector<std::string> worst;
  for (std::size_t c = 0; c < clusters.sizes.size(); ++c) {
    worst.push_back(shapes.name(clusters.worst[c]));
    table.push_back({text(c), text(clusters.sizes[c]), worst.back(), brief(clusters.distances[clusters.worst[c]])});
  }
  const Index unassigned = std::ranges::count(clusters.labels, eval::noise);
  call.json.set("shapes", shapes.size())
      .set("k", clusters.sizes.size())
      .set("sizes", clusters.sizes)
      .set("worst", worst);
  call.json.set("unassigned", unassigned).set("silhouette", clusters.silhouette).set("label_ari", clusters.label_ari);
  if (!clusters.silhouettes.empty()) {
    std::string scores;
    for (std::size_t i = 0; i < clusters.silhouettes.size(); ++i)
      scores += text(i > 0 ? ", " : "", i + 2, ": ", brief(clusters.silhouettes[i]));
    call.json.set("silhouettes", clusters.silhouettes);
    call.say("K is chosen by the silhouette (" + scores + ").");
  }
  call.say(tabulate(table));
  call.say(text(clusters.sizes.size(), " clusters", unassigned > 0 ? text(", and ", unassigned, " shapes in none") : "",
                ". Silhouette ", brief(clusters.silhouette), shapes.size() > 5000 ? " on a sample of 5000" : "",
                std::isnan(clusters.label_ari) ? "." : "; ARI against the labels " + brief(clusters.label_ari) + "."));
}

void run_cluster(Call& call) {
  ClusterOptions options;
  Inputs inputs;
  std::string gallery;
  OptionGroup group{"Options", options_of(options)};
  group.options.insert(group.options.begin(),
                       {call.output_option("the labels, as CSV"),
                        option("representatives", gallery, "OUT",
                               "also write each cluster's decoded centre, then each one's worst member"),
                        option("k", options.k, {0, 10'000}, "short for --clusters")});
  const auto paths = call.parse({group, inputs.options()}, 2);
  io::check_writable(call.output());
  if (!gallery.empty()) io::check_shapes_output(gallery);
  const Model model = Model::load(paths[0]);
  const Shapes shapes = inputs.read(call, std::span(paths).subspan(1));
  const Clusters clusters = cluster(model, shapes, options, call.execution());
  io::write_csv(call.output(), to_columns(clusters, shapes));
  if (!gallery.empty()) {
    require(!clusters.sizes.empty(), "every shape is noise, so there are no representatives; try a larger --eps");
    io::write_shapes(gallery, cluster_gallery(shapes, clusters));
  }

  if (!clusters.sweep.empty()) report_sweep(call, clusters);
  report_clusters(call, shapes, clusters);
  call.json.set("output", call.output().string());
  call.say(text("Wrote ", call.output().string(), gallery.empty() ? "" : " and ", gallery, "."));
}

}  // namespace

const Command cluster_command{
    "cluster", "MODEL INPUT... -o labels.csv [-k K] [--method kmeans|dbscan|rings]", "sort shapes into families",
    "Writes one row for each shape, in order: shape, cluster, and its distance from the cluster's centre. Clusters\n"
    "count from 0; noise and empty frames have -1. In shape space, k-means is geodesic, with Karcher means.",
    run_cluster};

}  // namespace shrom::cli
