#pragma once

#include <shrom/core/statistics.hpp>

#include "cli/command.hpp"

#include <chrono>

namespace shrom::cli {

// Speed:
extern const Command bounds_command;
extern const Command train_step_command;
extern const Command neighbours_command;
extern const Command encoder_command;
extern const Command outline_command;
extern const Command interfaces_command;
extern const Command read_command;
extern const Command measures_command;
extern const Command elastic_command;
// Accuracy, on simulated shots that the model has not seen:
extern const Command break_up_command;
extern const Command in_between_command;
extern const Command waveforms_command;
extern const Command outcomes_command;
extern const Command suggested_command;
extern const Command wants_command;
// Accuracy, on labelled shapes:
extern const Command labels_command;

/// The seed of those shots. A campaign of any other seed holds none of them.
inline constexpr Index unseen_seed = 987'654'321;

template <class Work>
double seconds_of(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// The median of five timings, after one to warm up.
template <class Work>
double typical_seconds(const Work& work) {
  work();
  std::vector<double> seconds(5);
  for (double& value : seconds) value = seconds_of(work);
  return core::median(seconds);
}

/// Every benchmark prints its figures as one line of JSON, with or without --json.
inline void conclude(Call& call) { call.say(call.json.text()); }

}  // namespace shrom::cli
