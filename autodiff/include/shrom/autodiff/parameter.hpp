#pragma once

#include <shrom/core/padded.hpp>

namespace shrom::autodiff {

using core::Block;

/// A matrix of weights. It keeps its transpose too, since the kernels read their right factor by rows, and the
/// backward pass multiplies by the transpose.
template <class T>
class Parameter {
 public:
  Parameter() = default;
  explicit Parameter(const ViewOf<T>& value) : value_(value), transposed_(value.cols(), value.rows()) {
    refresh(0, value.rows());
  }

  [[nodiscard]] Block<const T> value() const { return value_.block(); }
  [[nodiscard]] Block<const T> transposed() const { return transposed_.block(); }

  /// Calls edit(value), which may change rows [begin, end). `begin` is a multiple of core::row_padding.
  /// Threads may update different rows at once.
  template <class Edit>
  void update(Index begin, Index end, const Edit& edit) {
    edit(value_.block());
    refresh(begin, end);
  }

 private:
  void refresh(Index begin, Index end) {
    const Block<T> from = value_.block();
    const Block<T> to = transposed_.block();
    core::kernels_of<T>().transpose(from.row(begin), from.stride(), core::padded(end - begin), from.stride(),
                                    to.data + begin, to.stride());
  }

  core::Padded<T> value_;
  core::Padded<T> transposed_;
};

}  // namespace shrom::autodiff
