#pragma once

#include <shrom/core/padded.hpp>

namespace shrom::autodiff {

using core::Block;

/// A matrix of weights.
template <class T>
class Parameter {
 public:
  Parameter() = default;
  explicit Parameter(const ViewOf<T>& value) : value_(value) {}

  [[nodiscard]] Block<const T> value() const { return value_.block(); }
  [[nodiscard]] Block<T> value() { return value_.block(); }

 private:
  core::Padded<T> value_;
};

}  // namespace shrom::autodiff
