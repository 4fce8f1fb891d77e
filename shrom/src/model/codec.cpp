#include <shrom/codec.hpp>
#include <shrom/core/parallel.hpp>

namespace shrom {

Codec pod_codec(const core::Pca& pca, const Representation& representation, Index dimension) {
  using Weights = nn::Parameter<float>;
  const MatrixF axes = pca.axes.leftCols(dimension);
  Codec codec{Chart<float>(ChartKind::plain, representation, dimension)};
  codec.encoder.layers.push_back({Weights(axes), Weights(MatrixF(-pca.mean.lazyProduct(axes)))});
  codec.decoder.layers.push_back({Weights(MatrixF(axes.transpose())), Weights(pca.mean)});
  return codec;
}

MatrixF map_rows(const MatrixViewF& rows, Index width, int threads,
                 const std::function<Var<float>(Tape<float>&, const MatrixViewF&)>& f) {
  constexpr Index rows_a_task = 1024;  // They share one tape, and so its memory.
  constexpr Index rows_a_pass = 32;    // Few enough for every layer to stay in the cache.
  MatrixF results(rows.rows(), width);
  core::parallel_blocks(rows.rows(), rows_a_task, threads, [&](Index begin, Index end) {
    Tape<float> tape;
    for (Index first = begin; first < end; first += rows_a_pass) {
      const Index count = std::min(rows_a_pass, end - first);
      tape.clear();
      results.middleRows(first, count) = f(tape, rows.middleRows(first, count)).value.matrix();
    }
  });
  return results;
}

MatrixF encode(const Codec& codec, const MatrixViewF& features, int threads) {
  require(features.cols() == codec.chart.width, "the model has ", codec.chart.width, " features, not ",
          features.cols());
  if (codec.elastic) return encode(*codec.elastic, features, threads);
  return map_rows(features, codec.dimension(), threads,
                  [&](Tape<float>& tape, const MatrixViewF& rows) { return codec.encode(tape, rows); });
}

MatrixF decode(const Codec& codec, const MatrixViewF& codes, int threads) {
  require(codes.cols() == codec.decoder.inputs(), "the model's codes have ", codec.decoder.inputs(), " numbers, not ",
          codes.cols());
  return map_rows(codes, codec.chart.width, threads,
                  [&](Tape<float>& tape, const MatrixViewF& rows) { return codec.decode(tape.constant(rows)); });
}

MatrixF decoder_jacobian(const Codec& codec, std::span<const float> code, Tape<float>& tape) {
  require(std::ssize(code) == codec.dimension(), "the model's codes have ", codec.dimension(), " numbers, not ",
          code.size());
  return jacobian<float>(
      tape, [&](autodiff::Dual<float> z) { return codec.decode(z); }, as_row(code));
}

}  // namespace shrom
