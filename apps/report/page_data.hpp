#pragma once

#include "atlas.hpp"
#include "cli/json.hpp"

namespace shrom::report {

/// All that the page's scripts read: the decoder, the map, and the films and the parameter map where there are any.
/// Its size is bounded whatever the corpus's. The films are made from the sequences of `sequences`.
[[nodiscard]] cli::Json page_data(const Atlas& atlas, const Shapes& sequences, const Execution& execution);

/// The sequences that can be interpolated, without their empty frames. Those in which a body splits or merges come
/// first.
[[nodiscard]] std::vector<std::vector<Index>> playable_sequences(const Shapes& shapes);

/// Those of the judged shapes that have every parameter that the model predicts from, with these as their
/// `parameters`. None if it cannot predict.
[[nodiscard]] Shapes predictable(const Atlas& atlas);

}  // namespace shrom::report
