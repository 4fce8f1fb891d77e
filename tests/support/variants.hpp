#pragma once

#include <shrom/core/kernels.hpp>

#include "support/catch.hpp"

/// Runs `check` once with each set of kernels that this CPU has.
template <class Check>
void with_every_kernel_variant(const Check& check) {
  for (shrom::Index i = 0; const auto* variant = shrom::core::kernel_variant(i); ++i) {
    INFO("kernels: " << variant->name);
    shrom::core::use_kernels(*variant);
    check();
  }
}
