#include <shrom/autodiff/tape.hpp>

#include <algorithm>
#include <cstring>
#include <utility>

namespace shrom::autodiff {

template <class T>
void Tape<T>::clear(bool learning) {
  // Other cores have read this memory. One long fill takes it back several times faster than stores one by one do.
  for (Page& page : pages_) std::memset(page.memory.data(), 0, std::exchange(page.used, 0));
  page_ = 0;
  adjoints_.clear();
  uses_.clear();
  learning_ = learning;
}

template <class T>
void* Tape<T>::allocate(std::size_t bytes) {
  bytes = (bytes + 63) / 64 * 64;
  while (page_ < pages_.size() && pages_[page_].used + bytes > pages_[page_].memory.size()) ++page_;
  if (page_ == pages_.size())
    pages_.push_back(
        {core::LineVector<std::byte>(std::max(bytes, std::size_t{1 << 15} << std::min<std::size_t>(page_, 5)))});
  Page& page = pages_[page_];
  return page.memory.data() + std::exchange(page.used, page.used + bytes);
}

template <class T>
Var<T> Tape<T>::matrix(Index rows, Index cols, bool with_gradient) {
  const Index size = rows * core::padded(cols);
  return {this, {scratch<T>(size).data(), rows, cols}, {with_gradient ? scratch<T>(size).data() : nullptr, rows, cols}};
}

template <class T>
Var<T> Tape<T>::constant(const ViewOf<T>& value) {
  const Var<T> var = matrix(value.rows(), value.cols());
  var.value.matrix() = value;
  return var;
}

template <class T>
Var<T> Tape<T>::variable(const ViewOf<T>& value) {
  const Var<T> var = matrix(value.rows(), value.cols(), true);
  var.value.matrix() = value;
  return var;
}

template <class T>
void Tape<T>::note_use(const Parameter<T>& parameter, Block<T> x, Block<T> dy) {
  static constexpr T one = 1;
  if (!learning_) return;
  const bool ones = x.data == nullptr;
  uses_.push_back(
      {&parameter, {ones ? &one : x.data, ones ? 0 : 1, ones ? 0 : x.stride(), dy.data, dy.stride(), dy.rows}});
}

template <class T>
void Tape<T>::backward(const Var<T>& loss) {
  if (loss.has_gradient()) loss.gradient.matrix().setOnes();
  backward();
}

template <class T>
void Tape<T>::backward() {
  std::for_each(adjoints_.rbegin(), adjoints_.rend(), [](const Recorded& step) { step.run(step.adjoint); });
}

template <class T>
void gather_gradient(std::span<const Tape<T>> tapes, const Parameter<T>& parameter, Index begin, Index end,
                     Block<T> gradient, std::vector<core::Factors<T>>& terms) {
  terms.clear();
  for (const Tape<T>& tape : tapes) {
    for (const auto& use : tape.uses()) {
      if (use.parameter == &parameter) terms.emplace_back(use.factors).a += begin * use.factors.a_row_stride;
    }
  }
  core::kernels_of<T>().gemm(
      {terms.data(), std::ssize(terms), end - begin, gradient.stride(), nullptr, 0, gradient.data, gradient.stride()});
}

template <class T>
MatrixOf<T> gradient_of(const Tape<T>& tape, const Parameter<T>& parameter) {
  core::Padded<T> gradient(parameter.value().rows, parameter.value().cols);
  std::vector<core::Factors<T>> terms;
  gather_gradient(std::span(&tape, 1), parameter, 0, parameter.value().rows, gradient.block(), terms);
  return gradient.block().matrix();
}

template class Tape<float>;
template class Tape<double>;
template void gather_gradient(std::span<const Tape<float>>, const Parameter<float>&, Index, Index, Block<float>,
                              std::vector<core::Factors<float>>&);
template MatrixF gradient_of(const Tape<float>&, const Parameter<float>&);
template Matrix gradient_of(const Tape<double>&, const Parameter<double>&);

}  // namespace shrom::autodiff
