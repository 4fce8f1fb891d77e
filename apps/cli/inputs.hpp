#pragma once

#include <shrom/io/shapes_file.hpp>

#include "command.hpp"

namespace shrom::cli {

/// How every command reads its INPUT arguments.
class Inputs {
 public:
  /// For Call::parse. They are bound to this object.
  [[nodiscard]] OptionGroup options();

  [[nodiscard]] geometry::Shapes read(Call& call, std::span<const std::filesystem::path> paths);

 private:
  io::ReadOptions options_;
  std::string overlay_;
};

}  // namespace shrom::cli
