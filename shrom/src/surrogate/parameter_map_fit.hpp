#pragma once

#include <shrom/parameter_map.hpp>

#include "training/corpus.hpp"
#include "training/fitting.hpp"

#pragma GCC visibility push(hidden)
namespace shrom {

/// Learns from the shapes whose parameters are all known. Nothing if the corpus has none that vary, or too few; the
/// fit's remarks then say why.
[[nodiscard]] std::optional<ParameterMap> fit_parameter_map(const Corpus& corpus, const Codec& codec, Fitting& fitting);

}  // namespace shrom
#pragma GCC visibility pop
