#pragma once

#include <shrom/autodiff/tape.hpp>
#include <shrom/core/error.hpp>

#pragma GCC visibility push(hidden)
namespace shrom::autodiff {

/// Throws InputError unless the operands of the operation `fit`. Each has rows and columns.
template <class A, class B>
void check_sizes(bool fit, const char* operation, const A& a, const B& b) {
  require_fit(fit, operation, a.rows, a.cols, b.rows, b.cols);
}

template <class T>
void check_alike(const char* operation, const Var<T>& x, const Var<T>& y) {
  check_sizes(x.rows() == y.rows() && x.cols() == y.cols(), operation, x.value, y.value);
}

}  // namespace shrom::autodiff
#pragma GCC visibility pop
