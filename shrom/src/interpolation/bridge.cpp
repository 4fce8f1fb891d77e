#include <shrom/bridge.hpp>
#include <shrom/core/spline.hpp>

#include <numbers>

namespace shrom {
namespace {

/// The fraction is given to the network as so many cosines.
constexpr Index bridge_waves = 6;

}  // namespace

Index Bridge::input_width() const { return 2 * chart.input_width() + bridge_waves; }

/// The network reads the outline whose points have moved straight from the first shape towards the last. Besides, it
/// reads the whole change and the fraction, both faded to nothing at the ends and between shapes that are alike.
/// There it thus only has to return the outline that it is given.
void Bridge::write_input(std::span<const float> first, std::span<const float> last, double fraction,
                         std::span<float> input) {
  constexpr float slight_change = 0.1F;  // In standard deviations of the corpus. Below it, the change fades ...
  constexpr float fair_change = 0.5F;    // ... and below this the fraction does, since timing matters only after shape.
  constexpr float wave_gain = 6;         // Six waves stand against a hundred numbers of the outline.
  const std::size_t width = first.size();
  const auto part = static_cast<float>(fraction);
  const float change = std::sqrt(core::kernels().f32.squared_distance(first.data(), last.data(), std::ssize(first)) /
                                 static_cast<float>(width));
  const float fade = 4 * part * (1 - part) * change / (change + slight_change);
  for (std::size_t j = 0; j < width; ++j) {
    input[j] = first[j] + part * (last[j] - first[j]);
    input[width + j] = fade * (last[j] - first[j]);
  }
  const float amplitude = wave_gain * fade * change / (change + fair_change);
  for (Index k = 0; k < bridge_waves; ++k) {
    const auto harmonic = static_cast<float>(k);
    input[2 * width + k] = amplitude / (1 + harmonic) * std::cos(std::numbers::pi_v<float> * harmonic * part);
  }
}

MatrixF Bridge::operator()(std::span<const float> first, std::span<const float> last, std::span<const double> fractions,
                           Tape<float>& tape) const {
  MatrixF ends(2, chart.input_width());
  chart.to_input(first, row_span(ends, 0));
  chart.to_input(last, row_span(ends, 1));
  tape.clear();
  const Var<float> inputs = tape.matrix(std::ssize(fractions), network.inputs());
  for (Index i = 0; i < inputs.rows(); ++i) {
    write_input(row_span(ends, 0), row_span(ends, 1), fractions[i], inputs.value.span(i));
  }
  return chart.to_features(network(inputs)).value.matrix();
}

double Bridge::weight(double uncertainty, Index known_sides) const {
  // A bridge that was never scored takes over where the plain path is less sure than a good bridge is.
  constexpr double own_error = 0.008;
  if (!trust) return std::clamp(uncertainty / own_error - 0.5, 0.0, 1.0);
  const auto earned = trust->row(known_sides);
  if (uncertainty < uncertainties[0]) return earned[0] * uncertainty / uncertainties[0];
  const Index k = core::interval_of(uncertainties, uncertainty);
  return std::lerp(earned[k], earned[k + 1], std::min(1.0, std::log2(uncertainty / uncertainties[k])));
}

}  // namespace shrom
