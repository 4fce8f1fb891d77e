#include "training/checkpoint.hpp"

#include <shrom/io/archive.hpp>

namespace shrom {
namespace {

void write_state(io::ArchiveWriter& archive, const std::string& name, const TrainState& state) {
  archive.add(name + "/counts",
              std::vector<Index>{state.phase, state.phase_step, state.stopping.waited, state.adam.steps,
                                 std::ssize(state.weights), std::ssize(state.best_weights)});
  archive.add(name + "/numbers", std::vector{state.stopping.best, state.best_validation, state.adam.momentum_product});
  archive.add(name + "/epoch_sums", state.epoch_sums);
  archive.add(name + "/history", MatrixView(state.history));
  for (std::size_t p = 0; p < state.weights.size(); ++p) {
    archive.add(text(name, "/weights", p), MatrixViewF(state.weights[p]));
    archive.add(text(name, "/first", p), MatrixViewF(state.adam.first[p].block().matrix()));
    archive.add(text(name, "/second", p), MatrixViewF(state.adam.second[p].block().matrix()));
    if (!state.best_weights.empty()) archive.add(text(name, "/best", p), MatrixViewF(state.best_weights[p]));
  }
}

TrainState read_state(const io::Archive& archive, const std::string& name) {
  const std::vector<Index> counts = archive.indices(name + "/counts");
  const std::vector<double> numbers = archive.numbers(name + "/numbers");
  TrainState state{.phase = counts.at(0),
                   .phase_step = counts.at(1),
                   .stopping = {numbers.at(0), counts.at(2)},
                   .epoch_sums = archive.numbers(name + "/epoch_sums"),
                   .history = archive.matrix<double>(name + "/history"),
                   .best_validation = numbers.at(1),
                   .adam = {counts.at(3), numbers.at(2)}};
  const Index parameters = counts.at(4);
  const Index best_parameters = counts.at(5);  // As many, or none before the first validation.
  for (Index p = 0; p < parameters; ++p) {
    state.weights.push_back(archive.matrix<float>(text(name, "/weights", p)));
    state.adam.first.emplace_back(archive.matrix<float>(text(name, "/first", p)));
    state.adam.second.emplace_back(archive.matrix<float>(text(name, "/second", p)));
    if (p < best_parameters) state.best_weights.push_back(archive.matrix<float>(text(name, "/best", p)));
  }
  return state;
}

}  // namespace

Checkpoint::Checkpoint(std::filesystem::path path, std::string fingerprint)
    : path_(std::move(path)), fingerprint_(std::move(fingerprint)) {
  if (path_.empty() || !std::filesystem::exists(path_)) return;
  with_place([] { return "cannot resume; remove the checkpoint to start afresh"; },
             [&] {
               const io::Archive archive(path_);
               if (archive.text("fingerprint") != fingerprint_) return;
               for (const std::string& name : archive.texts("trainings")) states_[name] = read_state(archive, name);
               resumed_ = true;
             });
}

const TrainState& Checkpoint::run(const Training& training, const Execution& execution) {
  TrainState& state = states_[training.name];
  std::function<void(const TrainState&)> keep;
  if (!path_.empty()) keep = [&](const TrainState& /*state*/) { write(); };
  train(training, state, execution, keep);
  return state;
}

void Checkpoint::discard() {
  if (resumed_ || written_) std::filesystem::remove(path_);
}

void Checkpoint::write() {
  io::ArchiveWriter archive(path_);
  std::vector<std::string> names;
  for (const auto& [name, state] : states_) {
    if (state.weights.empty()) continue;
    names.push_back(name);
    write_state(archive, name, state);
  }
  archive.add_text("fingerprint", fingerprint_);
  archive.add("trainings", names);
  archive.commit();
  written_ = true;
}

}  // namespace shrom
