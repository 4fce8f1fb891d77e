#pragma once

// Shapes that are alike may be turned differently, or start at different points. A decoder that learned them so would
// answer with their blurred mean.

#include <shrom/core/matrix.hpp>

#include <span>

#pragma GCC visibility push(hidden)
namespace shrom {

/// Turns a curve, and moves its start, so that its points lie closest to those of `model`. Returns the turn, which is
/// anticlockwise. Both are features: an SRVF of `curve_width` numbers, and then any gap fractions.
double turn_to_agree(std::span<float> features, std::span<const float> model, Index curve_width);

}  // namespace shrom
#pragma GCC visibility pop
