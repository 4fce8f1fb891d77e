#include <shrom/bridge.hpp>
#include <shrom/codec.hpp>

#include <numbers>

namespace shrom {
namespace {

constexpr Index bridge_waves = 6;

/// The network reads the outline whose points have moved straight from the first shape towards the last. Besides, it
/// reads the whole change and the fraction, both faded to nothing at the ends and between shapes that are alike.
/// There it thus only has to return the outline that it is given.
void write_question(std::span<const float> first, std::span<const float> last, double fraction,
                    std::span<float> question) {
  const std::size_t width = first.size();
  const auto part = static_cast<float>(fraction);
  constexpr float knee = 0.1F;
  const float change = std::sqrt(core::kernels().f32.squared_distance(first.data(), last.data(), std::ssize(first)) /
                                 static_cast<float>(width));
  const float fade = 4 * part * (1 - part) * change / (change + knee);
  for (std::size_t j = 0; j < width; ++j) {
    question[j] = first[j] + part * (last[j] - first[j]);
    question[width + j] = fade * (last[j] - first[j]);
  }
  for (Index k = 0; k < bridge_waves; ++k) {
    const auto harmonic = static_cast<float>(k);
    question[2 * width + k] =
        6 * fade * change / (change + 0.5F) / (1 + harmonic) * std::cos(std::numbers::pi_v<float> * harmonic * part);
  }
}

/// The sequences among some rows of the corpus that can teach: each as its rows in order of time.
struct Films {
  std::vector<std::vector<Index>> rows;
  std::vector<std::vector<double>> times;
  std::vector<Index> film_of_frame;  ///< So that longer films are drawn more often.

  Films(const Corpus& corpus, Index begin, Index end) {
    std::vector<Index> row_of(corpus.shapes.size(), -1);
    for (Index row = begin; row < end; ++row) row_of[corpus.source[row]] = row;
    for (const std::vector<Index>& sequence : corpus.shapes.sequences()) {
      std::vector<Index> frames;
      std::vector<double> moments;
      Index repeats = 0;
      for (const Index i : sequence) {
        if (row_of[i] < 0 || std::isnan(corpus.shapes.time[i])) continue;
        repeats += !moments.empty() && moments.back() == corpus.shapes.time[i] ? 1 : 0;
        frames.push_back(row_of[i]);
        moments.push_back(corpus.shapes.time[i]);
      }
      if (frames.size() < 3 || repeats > 0) continue;  // Several shapes at one time are no film of one thing.
      film_of_frame.insert(film_of_frame.end(), frames.size(), std::ssize(rows));
      rows.push_back(std::move(frames));
      times.push_back(std::move(moments));
    }
  }

  struct Triple {
    Index first, middle, last;
    double fraction;
  };

  /// Two frames, near or far apart with equal odds for each factor, and one between them or at an end.
  [[nodiscard]] Triple draw(core::Random& random) const {
    const Index film = film_of_frame[random.below(std::ssize(film_of_frame))];
    const Index frames = std::ssize(rows[film]);
    const auto span =
        std::min(frames - 1, static_cast<Index>(2 * std::pow(std::max(1.0, 0.3 * frames) + 0.5, random.uniform())));
    const Index first = std::clamp<Index>(random.below(frames) - span / 2, 0, frames - 1 - span);
    const Index middle = first + (random.uniform() < 0.2 ? span * random.below(2) : 1 + random.below(span - 1));
    const std::vector<double>& t = times[film];
    return {rows[film][first], rows[film][middle], rows[film][first + span],
            (t[middle] - t[first]) / (t[first + span] - t[first])};
  }
};

}  // namespace

Index Bridge::question_width() const { return 2 * chart.input_width() + bridge_waves; }

MatrixF Bridge::operator()(std::span<const float> first, std::span<const float> last, std::span<const double> fractions,
                           Tape<float>& tape) const {
  MatrixF ends(2, chart.input_width());
  chart.to_input(first, row_span(ends, 0));
  chart.to_input(last, row_span(ends, 1));
  tape.clear();
  const Var<float> questions = tape.matrix(std::ssize(fractions), network.inputs());
  for (Index i = 0; i < questions.rows(); ++i) {
    write_question(row_span(ends, 0), row_span(ends, 1), fractions[i], questions.value.span(i));
  }
  return chart.to_features(network(questions)).value.matrix();
}

std::optional<Bridge> fit_bridge(const Corpus& corpus, Fitting& fitting) {
  const FitOptions& options = fitting.options;
  if (options.bridge_effort == 0.0 || corpus.shapes.time.empty() || corpus.shapes.sequence.empty()) return std::nullopt;
  const Films films(corpus, 0, corpus.training);
  const auto frames = std::ssize(films.film_of_frame);
  if (films.rows.size() < 20 || frames < 500) return std::nullopt;

  Bridge bridge{Chart<float>(ChartKind::outline, corpus.representation, 1)};
  bridge.chart.standardise(corpus.sample(5000));
  const MatrixViewF features = corpus.features.values.topRows(corpus.seen());
  const MatrixF inputs = to_inputs(bridge.chart, features, fitting.execution.threads);
  const std::array<Index, 5> widths{bridge.question_width(), 144, 144, 144, bridge.chart.width};
  bridge.network = {widths, nn::Activation::silu, core::Random(options.seed, "bridge")};

  // In-between frames are judged by their tangents as much as by their area.
  const OutlineWeights weights{.slide = 0.3, .steps = 3, .gaps = 1.0};
  const auto loss = [&](const Films& from, Tape<float>& tape, core::Random& random, Index count) {
    const Var<float> questions = tape.matrix(count, widths[0]);
    const std::span<Index> answers = tape.scratch<Index>(count);
    const std::span<Films::Triple> triples = tape.scratch<Films::Triple>(count);
    for (Films::Triple& triple : triples) {
      triple = from.draw(random);
      for (const Index end : {triple.first, triple.last}) core::prefetch(row_span(inputs, end));
    }
    for (Index i = 0; i < count; ++i) {
      const Films::Triple& triple = triples[i];
      write_question(row_span(inputs, triple.first), row_span(inputs, triple.last), triple.fraction,
                     questions.value.span(i));
      answers[i] = triple.middle;
    }
    return bridge.chart.loss(bridge.network(questions), features, answers, weights);
  };
  const double steps = options.bridge_effort * std::min(80 * std::sqrt(frames), 12'000.0);
  Training training = fitting.short_training("bridge", bridge.network, std::lround(steps));
  training.loss = [&](Shard& shard, std::span<Var<float>> terms) {
    terms[0] = loss(films, shard.tape, shard.random, shard.rows);
  };
  const Films unseen(corpus, corpus.training, corpus.seen());
  if (!unseen.rows.empty()) {
    training.validate = [&] {
      return mean_loss(0, 2048, fitting.execution.threads, [&](Tape<float>& tape, std::span<const Index> rows) {
        core::Random random(0, "bridge validation", rows[0]);
        return loss(unseen, tape, random, std::ssize(rows));
      });
    };
  }
  fitting.checkpoint.run(training, fitting.execution);
  return bridge;
}

}  // namespace shrom
