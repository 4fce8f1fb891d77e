#pragma once

#include <shrom/core/cores.hpp>

/// While it lives, the library runs up to so many threads, whatever the machine has.
struct PretendedCores {
  explicit PretendedCores(int cores) { shrom::core::pretend_cores(cores); }
  PretendedCores(const PretendedCores&) = delete;
  PretendedCores& operator=(const PretendedCores&) = delete;
  ~PretendedCores() { shrom::core::pretend_cores(0); }
};
