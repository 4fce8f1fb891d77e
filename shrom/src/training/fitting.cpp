#include "training/fitting.hpp"

#include <shrom/core/parallel.hpp>

#include <numeric>

namespace shrom {

Training Fitting::short_training(std::string name, nn::Mlp<float>& network, Index steps) const {
  constexpr Index validations = 25;  // The weights of the best of these are kept.
  steps = std::max<Index>(steps, 1);
  return {.name = std::move(name),
          .parameters = network.parameters(),
          .phases = {{.weights = {1.0}, .steps = steps}},
          .batch = 128,
          .epoch = steps / validations + 1,
          .rate = 4e-3,
          .adam = {.beta2 = 0.99},  // A memory of 100 steps, since the whole run may have only 1,000.
          .seed = static_cast<std::uint64_t>(options.seed)};
}

double mean_loss(Index begin, Index end, int threads,
                 const std::function<Var<float>(Tape<float>&, std::span<const Index>)>& loss) {
  constexpr Index block = 64;
  std::vector<double> sums((end - begin + block - 1) / block);
  core::parallel_blocks(end - begin, block, threads, [&](Index first, Index last) {
    Tape<float> tape;
    std::vector<Index> rows(last - first);
    std::iota(rows.begin(), rows.end(), begin + first);
    sums[first / block] = loss(tape, rows).value.matrix().sum();
  });
  return std::accumulate(sums.begin(), sums.end(), 0.0) / static_cast<double>(end - begin);
}

}  // namespace shrom
