#pragma once

#include <shrom/core/index.hpp>

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace shrom::core {

/// A stream of random numbers (SplitMix64), keyed by seed, purpose, step and item. The same key gives the same
/// stream on every platform and thread, which the standard distributions do not promise.
class Random {
 public:
  Random(std::uint64_t seed, std::string_view purpose, std::uint64_t step = 0, std::uint64_t item = 0);

  /// 64 random bits. The constants are SplitMix64's: the state advances by 2^64 over the golden ratio, and is hashed.
  std::uint64_t bits() {
    state_ += 0x9e3779b97f4a7c15;
    std::uint64_t z = state_;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }
  /// Uniform on [0, 1), from the 53 bits that a double holds.
  double uniform() { return static_cast<double>(bits() >> 11) * 0x1p-53; }
  double uniform(double low, double high) { return low + (high - low) * uniform(); }
  /// Uniform on 0, ..., count - 1.
  Index below(Index count) { return static_cast<Index>(uniform() * static_cast<double>(count)); }
  /// Standard normal.
  double normal();
  /// Puts the values in a random order, by Fisher and Yates's method.
  void shuffle(std::span<Index> values);
  /// `count` distinct indices below `size`, ascending. All of them if `count` is larger.
  std::vector<Index> sample(Index size, Index count);

 private:
  std::uint64_t state_;
};

/// 0, 1, ..., count - 1.
[[nodiscard]] std::vector<Index> iota(Index count);

}  // namespace shrom::core
