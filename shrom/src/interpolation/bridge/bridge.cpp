#include <shrom/bridge.hpp>
#include <shrom/core/spline.hpp>

#include <numbers>

namespace shrom {
namespace {

/// The fraction is given to the network as so many cosines.
constexpr Index bridge_waves = 6;

/// The change from an end of the interval to the frame beyond it, at the length of the interval; and then whether
/// there is such a frame. Two frames alone do not tell whether a drop had time to settle between them.
void write_pace(std::span<const float> end, const BridgeFrames::Beyond& beyond, float fade, std::span<float> input) {
  constexpr double shortest_lag = 0.5;  // A nearer frame is not stretched further, or its noise would be too.
  std::ranges::fill(input, 0.0F);
  if (beyond.shape.empty()) return;
  const auto scale = static_cast<float>(fade / std::max(beyond.lag, shortest_lag));
  for (std::size_t j = 0; j < end.size(); ++j) input[j] = scale * (beyond.shape[j] - end[j]);
  input.back() = fade;
}

}  // namespace

Index Bridge::input_width(bool reads_beyond) const {
  return 2 * chart.input_width() + bridge_waves + (reads_beyond ? 2 * (chart.input_width() + 1) : 0);
}

/// The network reads the outline whose points have moved straight from the first shape towards the last. Besides, it
/// reads the whole change and the fraction, both faded to nothing at the ends and between shapes that are alike.
/// There it thus only has to return the outline that it is given. With the fraction s, and the root mean square c of
/// last - first:
///
///     outline = first + s (last - first)
///     change  = fade (last - first),                                    fade = 4 s (1 - s) c / (c + slight_change)
///     wave k  = wave_gain fade c / (c + fair_change) cos(pi k s) / (1 + k)
void Bridge::write_input(const BridgeFrames& frames, double fraction, std::span<float> input) {
  const std::span<const float> first = frames.first;
  const std::span<const float> last = frames.last;
  constexpr float slight_change = 0.1F;  // In standard deviations of the corpus. Below it, the change fades ...
  constexpr float fair_change = 0.5F;    // ... and below this the fraction does, since timing matters only after shape.
  constexpr float wave_gain = 6;         // Six waves stand against a hundred numbers of the outline.
  const std::size_t width = first.size();
  const auto part = static_cast<float>(fraction);
  const float change = std::sqrt(core::kernels().f32.squared_distance(first.data(), last.data(), std::ssize(first)) /
                                 static_cast<float>(width));
  const float midway = 4 * part * (1 - part);  // 1 in the middle, and 0 at the ends.
  const float fade = midway * change / (change + slight_change);
  for (std::size_t j = 0; j < width; ++j) {
    input[j] = first[j] + part * (last[j] - first[j]);
    input[width + j] = fade * (last[j] - first[j]);
  }
  const float amplitude = wave_gain * fade * change / (change + fair_change);
  for (Index k = 0; k < bridge_waves; ++k) {
    const auto harmonic = static_cast<float>(k);
    input[2 * width + k] = amplitude / (1 + harmonic) * std::cos(std::numbers::pi_v<float> * harmonic * part);
  }

  const std::span<float> rest = input.subspan(2 * width + bridge_waves);
  if (rest.empty()) return;
  write_pace(first, frames.before, midway, rest.first(width + 1));
  write_pace(last, frames.after, midway, rest.last(width + 1));
}

MatrixF Bridge::operator()(const BridgeFrames& frames, std::span<const double> fractions, Tape<float>& tape) const {
  tape.clear();
  const Var<float> inputs = tape.matrix(std::ssize(fractions), network.inputs());
  for (Index i = 0; i < inputs.rows(); ++i) write_input(frames, fractions[i], inputs.value.span(i));
  return chart.to_features(network(inputs)).value.matrix();
}

double Bridge::weight(double uncertainty, Index known_sides) const {
  // A bridge that was never scored takes over where the plain path is less sure than a good bridge is.
  constexpr double own_error = 0.008;
  if (!trust) return std::clamp(uncertainty / own_error - 0.5, 0.0, 1.0);
  const auto earned = trust->row(known_sides);
  if (uncertainty < uncertainties[0]) return earned[0] * uncertainty / uncertainties[0];
  // The uncertainties double from column to column, so log2 gives the way from one to the next.
  const Index k = core::interval_of(uncertainties, uncertainty);
  return std::lerp(earned[k], earned[k + 1], std::min(1.0, std::log2(uncertainty / uncertainties[k])));
}

}  // namespace shrom
