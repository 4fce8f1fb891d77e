#include <shrom/core/statistics.hpp>

#include "shapes/formats.hpp"

namespace shrom::io {
namespace {

using geometry::Image;

/// The image with NaN in place of an extreme value that marks missing data: one that lies a hundred times further from
/// the others than those from each other.
Image without_mark(const Image& image, float mark) {
  const Image rest = (image.array() == mark).select(NAN, image);
  const float low = rest.minCoeff<Eigen::PropagateNumbers>();
  const float high = rest.maxCoeff<Eigen::PropagateNumbers>();
  return high > low && std::abs(mark - low) > 100 * (high - low) ? rest : image;
}

/// The median of the known values on the border, or else of all.
float background_of(const Image& image) {
  std::vector<double> known;
  for (const bool on_border : {true, false}) {
    for (Index y = 0; y < image.rows(); ++y) {
      const Index step = on_border && y > 0 && y + 1 < image.rows() ? std::max<Index>(1, image.cols() - 1) : 1;
      for (Index x = 0; x < image.cols(); x += step) {
        if (!std::isnan(image(y, x))) known.push_back(image(y, x));
      }
    }
    if (!known.empty()) return static_cast<float>(core::median(known));
  }
  return 0.0F;
}

}  // namespace

PageSink filling_missing(PageSink sink) {
  return [sink = std::move(sink)](const Image& image) {
    constexpr float lowest_datum = -998;  // Marks begin at -999, and above at sizes that no count reaches.
    constexpr float highest_datum = 1e9;
    // One sum tests all pixels, since NaN carries through it.
    const auto values = image.array();
    if ((values - values.max(lowest_datum).min(highest_datum)).abs().sum() == 0.0F) return sink(image);
    Image known = image;
    const float low = image.minCoeff<Eigen::PropagateNumbers>();
    const float high = image.maxCoeff<Eigen::PropagateNumbers>();
    if (low < lowest_datum && std::isfinite(low)) known = without_mark(known, low);
    if (high > highest_datum && std::isfinite(high)) known = without_mark(known, high);
    sink(known.array().isNaN().select(background_of(known), known));
  };
}

}  // namespace shrom::io
