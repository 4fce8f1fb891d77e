#include <shrom/core/random.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace shrom::core {

Random::Random(std::uint64_t seed, std::string_view purpose, std::uint64_t step, std::uint64_t item) : state_(seed) {
  for (const char letter : purpose) state_ = bits() ^ static_cast<unsigned char>(letter);
  state_ = bits() ^ step;
  state_ = bits() ^ item;
  state_ = bits();
}

double Random::normal() {
  // Box and Muller's transform.
  const double radius = std::sqrt(-2.0 * std::log(1.0 - uniform()));
  return radius * std::cos(2.0 * std::numbers::pi * uniform());
}

void Random::shuffle(std::span<Index> values) {
  for (Index i = std::ssize(values) - 1; i > 0; --i) std::swap(values[i], values[below(i + 1)]);
}

std::vector<Index> Random::sample(Index size, Index count) {
  std::vector<Index> chosen = iota(size);
  if (count >= size) return chosen;
  for (Index i = 0; i < count; ++i) std::swap(chosen[i], chosen[i + below(size - i)]);
  chosen.resize(count);
  std::sort(chosen.begin(), chosen.end());
  return chosen;
}

std::vector<Index> iota(Index count) {
  std::vector<Index> indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

}  // namespace shrom::core
