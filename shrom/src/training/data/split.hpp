#pragma once

// Which shapes are trained on, and which are held out.

#include <shrom/core/random.hpp>
#include <shrom/options.hpp>

#pragma GCC visibility push(hidden)
namespace shrom {

struct Split {
  std::vector<Index> train;
  std::vector<Index> held_out;
};

/// Holds out about `fraction` of the listed shapes, so that no near copy of one stays in training: whole sequences
/// if there are enough, else all frames of the same parameters, else blocks of time, else single shapes. Groups whose
/// sizes do not come within a factor of two of the fraction give way to the next kind. About `most` shapes are enough;
/// of groups with over twice as many, a sample is kept, and the rest are on neither side.
[[nodiscard]] Split split_shapes(const Shapes& shapes, std::span<const Index> rows, double fraction, std::uint64_t seed,
                                 Index most = std::numeric_limits<Index>::max());

/// A number that tells a shape from any other by its points, to single precision. It is the same on every machine.
[[nodiscard]] Index content_hash(ShapeView shape);

/// The split that a fit with these options begins with.
[[nodiscard]] Split hold_out(const Shapes& shapes, std::span<const Index> rows, const FitOptions& options);

/// Those of the listed shapes that are of a topology class. Holes and specks are no bodies.
[[nodiscard]] std::vector<Index> with_bodies(const Shapes& shapes, std::vector<Index> rows, Bodies bodies);

/// At most `count` of the rows, at random and in their order.
[[nodiscard]] std::vector<Index> sample_of(std::span<const Index> rows, Index count, core::Random random);

}  // namespace shrom
#pragma GCC visibility pop
