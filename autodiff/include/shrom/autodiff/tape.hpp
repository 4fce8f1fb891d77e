#pragma once

#include <shrom/autodiff/parameter.hpp>

#include <cstddef>
#include <type_traits>
#include <vector>

namespace shrom::autodiff {

template <class T>
class Tape;

/// A matrix on a tape, with one sample a row. Cheap to copy, and valid until the tape is cleared.
template <class T>
struct Var {
  Tape<T>* tape = nullptr;
  Block<T> value;
  Block<T> gradient;  ///< Without data if no gradient flows here.

  [[nodiscard]] Index rows() const { return value.rows; }
  [[nodiscard]] Index cols() const { return value.cols; }
  [[nodiscard]] bool has_gradient() const { return gradient.data != nullptr; }
};

/// Reverse-mode differentiation. An operation computes its value at once and records its adjoint, which adds the
/// result's gradient to those of its arguments; backward() runs the adjoints, last first.
///
/// The gradient of a Parameter is always a sum of products X' dY, and the tape only notes the factors. Several tapes
/// can so work on different rows of a batch, after which threads sum up different rows of the weights over all
/// tapes: no copies of the gradient, no reduction, and the same bits on any number of threads.
///
/// clear() keeps the memory, so a computation that is repeated allocates nothing.
template <class T>
class alignas(64) Tape {
 public:
  /// One term of a parameter's gradient.
  struct Use {
    const Parameter<T>* parameter;
    core::Factors<T> factors;
  };

  /// Starts again. Parameters get gradients only while `learning`.
  void clear(bool learning = false);
  [[nodiscard]] bool learning() const { return learning_; }

  /// A matrix of zeros, for the caller to fill.
  [[nodiscard]] Var<T> matrix(Index rows, Index cols, bool with_gradient = false);
  /// A copy, without or with a gradient.
  [[nodiscard]] Var<T> constant(const ViewOf<T>& value);
  [[nodiscard]] Var<T> variable(const ViewOf<T>& value);
  /// Zeroed memory that lasts until clear().
  template <class Item>
  [[nodiscard]] std::span<Item> scratch(Index count) {
    static_assert(std::is_trivially_destructible_v<Item>);
    return {static_cast<Item*>(allocate(count * sizeof(Item))), static_cast<std::size_t>(count)};
  }

  /// Notes the adjoint of the operation that made `result`, if a gradient flows there.
  template <class Adjoint>
  void record(const Var<T>& result, const Adjoint& adjoint) {
    if (!result.has_gradient()) return;
    const Adjoint* copy = new (scratch<Adjoint>(1).data()) Adjoint(adjoint);
    adjoints_.push_back({copy, [](const void* stored) { (*static_cast<const Adjoint*>(stored))(); }});
  }
  /// Notes that the parameter's gradient includes x' dy. Without data in x, it includes the sum of the rows of dy.
  void note_use(const Parameter<T>& parameter, Block<T> x, Block<T> dy);

  /// Computes the gradients of the sum of the elements of `loss`.
  void backward(const Var<T>& loss);
  /// The same, from whatever gradients the caller has set on results.
  void backward();

  [[nodiscard]] std::span<const Use> uses() const { return uses_; }

 private:
  struct Recorded {
    const void* adjoint;
    void (*run)(const void*);
  };

  struct Page {
    core::LineVector<std::byte> memory;  // Zeros, past what is used.
    std::size_t used = 0;
  };

  void* allocate(std::size_t bytes);

  std::vector<Page> pages_;
  std::size_t page_ = 0;

  std::vector<Recorded> adjoints_;
  std::vector<Use> uses_;
  bool learning_ = false;
};

/// After backward() on each tape: rows [begin, end) of a parameter's gradient, summed over the tapes in order, are
/// written to the first rows of `gradient`. `terms` is scratch memory.
template <class T>
void gather_gradient(std::span<const Tape<T>> tapes, const Parameter<T>& parameter, Index begin, Index end,
                     Block<T> gradient, std::vector<core::Factors<T>>& terms);

/// The whole gradient of a parameter on one tape.
template <class T>
[[nodiscard]] MatrixOf<T> gradient_of(const Tape<T>& tape, const Parameter<T>& parameter);

}  // namespace shrom::autodiff
