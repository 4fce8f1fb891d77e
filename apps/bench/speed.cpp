#include <shrom/core/parallel.hpp>
#include <shrom/core/statistics.hpp>
#include <shrom/io/npy.hpp>
#include <shrom/io/shapes_file.hpp>

#include "benchmarks.hpp"
#include "training/autoencoder.hpp"

namespace shrom::cli {
namespace {

/// The paper's networks, untrained, for rows as wide as these.
Codec paper_codec(const MatrixF& srvfs, const FitOptions& options) {
  require(srvfs.cols() % 2 == 0 && srvfs.rows() > 1, "expected one SRVF a row, and found ", srvfs.rows(), " x ",
          srvfs.cols());
  Representation representation{options.representation, false};
  representation.options.points = srvfs.cols() / 2;
  return initial_codec(srvfs, representation, options);
}

double peak_gigaflops(int threads) {
  constexpr Index tasks = 64;
  constexpr Index rounds = 200'000;
  const double operations = tasks * core::kernels().burn(rounds);
  return 1e-9 * operations /
         typical_seconds([&] { core::parallel_for(tasks, threads, [](Index) { core::kernels().burn(rounds); }); });
}

void run_train_step(Call& call) {
  FitOptions options = recipe("paper");
  const auto paths =
      call.parse({{"Options", {option("batch", options.batch, {2, 65536}, "rows or edges a step")}}}, 1, 1);
  const MatrixF read = io::read_npy<float>(paths[0]);
  MatrixF srvfs = core::large_matrix(read.rows(), read.cols());  // Where a fit keeps its features.
  srvfs = read;
  Codec codec = paper_codec(srvfs, options);

  // Random pairs stand in for the edges, as in the peers' timers, and as many as a real graph has.
  core::Random random(0, "edges");
  std::vector<knn::Edge> edges(30 * srvfs.rows());
  for (knn::Edge& edge : edges) {
    edge = {static_cast<std::int32_t>(random.below(srvfs.rows())),
            static_cast<std::int32_t>(random.below(srvfs.rows())), static_cast<float>(random.uniform(0.1, 1))};
  }
  const ShapeGraph graph{core::iota(srvfs.rows()), knn::EdgeSampler(edges)};
  const Objective<float> objective{codec, options, srvfs, srvfs, &graph};
  Training training = autoencoder_training(codec, objective);

  // Two operations for each weight and row: forward, back to the weights, and but for the first layer back to the
  // input.
  const auto operations = [](const nn::Mlp<float>& network) {
    double weights = 0.0;
    for (const auto& layer : network.layers) weights += static_cast<double>(layer.weights.value().matrix().size());
    return 6 * weights;
  };
  const double encoder =
      operations(codec.encoder) - 2.0 * static_cast<double>(codec.encoder.layers[0].weights.value().matrix().size());
  const double peak = peak_gigaflops(call.execution().threads);
  call.json.set("peer", "shrom")
      .set("batch", options.batch)
      .set("kernels", core::kernels().name)
      .set("peak_gflops", peak);
  constexpr Index steps = 500;
  for (const auto& [name, lambda] : {std::pair("warmup", 0.0), {"graph", options.lambda}}) {
    training.phases = {{.weights = {1.0, lambda, 0.0}, .steps = steps}};
    const double seconds = typical_seconds([&] {
                             TrainState state;
                             train(training, state, {call.execution().threads});
                           }) /
                           steps;
    const double work =
        static_cast<double>(options.batch) * ((lambda > 0.0 ? 2 : 1) * encoder + operations(codec.decoder));
    call.json.set(text(name, "_ms"), 1e3 * seconds).set(text(name, "_of_peak"), 1e-9 * work / seconds / peak);
  }
  conclude(call);
}

void run_neighbours(Call& call) {
  Index k = 50;
  const auto paths = call.parse(
      {{"Options",
        {call.output_option("the indices, as .npy", true), option("k", k, {2, 1000}, "counting the row itself")}}},
      1, 1);
  const MatrixF data = io::read_npy<float>(paths[0]);
  const int threads = call.execution().threads;
  knn::Neighbours found;
  call.json.set("peer", "shrom").set("rows", data.rows());
  call.json.set("seconds", seconds_of([&] { found = knn::nearest_neighbours(data, k, {}, {threads}); }));
  call.json.set("fuzzy_set_seconds", seconds_of([&] { (void)knn::fuzzy_graph(found, threads); }));

  // Against brute force in double, on the first rows. A neighbour is right if it is no further than the true k-th.
  std::vector<double> recalls(std::min<Index>(300, data.rows()));
  core::parallel_for(std::ssize(recalls), threads, [&](Index i) {
    const auto distance_to = [&](Index j) {
      return core::kernels().power_distance(&data(i, 0), &data(j, 0), data.cols(), 2);
    };
    std::vector<double> distances(data.rows());
    for (Index j = 0; j < data.rows(); ++j) distances[j] = distance_to(j);
    const auto last = distances.begin() + found.indices.cols() - 1;
    std::nth_element(distances.begin(), last, distances.end());
    const auto right = std::ranges::count_if(row_span(found.indices, i),
                                             [&](Index j) { return distance_to(j) <= *last * (1 + 1e-6); });
    recalls[i] = static_cast<double>(right) / static_cast<double>(found.indices.cols());
  });
  call.json.set("recall", core::mean(recalls));
  if (!call.output().empty()) io::write_npy(call.output(), ViewOf<Index>(found.indices.cast<Index>()));
  conclude(call);
}

void run_encoder(Call& call) {
  const MatrixF srvfs = io::read_npy<float>(call.parse({}, 1, 1)[0]);
  const Codec codec = paper_codec(srvfs, recipe("paper"));
  constexpr Index calls = 10'000;
  Tape<float> tape;
  const double one = typical_seconds([&] {
    for (Index i = 0; i < calls; ++i) {
      tape.clear();
      codec.encode(tape, srvfs.topRows(1));
    }
  });
  call.json.set("peer", "shrom").set("one_us", 1e6 * one / calls);
  call.json.set("all_seconds", typical_seconds([&] { (void)encode(codec, srvfs, call.execution().threads); }));
  conclude(call);
}

}  // namespace

const Command train_step_command{"train-step", "SRVF.npy", "time a training step of the paper's network",
                                 "In milliseconds, in both phases, on the trainer that `fit` uses.", run_train_step};
const Command neighbours_command{"neighbours", "SRVF.npy [-o indices.npy]",
                                 "time the exact neighbour graph and the fuzzy set",
                                 "In seconds, with the recall against brute force.", run_neighbours};
const Command encoder_command{"encoder", "SRVF.npy", "time the paper's encoder", "On one row, and on all.",
                              run_encoder};

}  // namespace shrom::cli
