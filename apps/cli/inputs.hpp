#pragma once

#include <shrom/io/shapes_file.hpp>

#include "command.hpp"

namespace shrom::cli {

/// The options that settle what a table leaves in doubt, for a command that reads tables and no shapes.
[[nodiscard]] OptionGroup table_options(io::TableOptions& format);

/// How every command reads its INPUT arguments.
class Inputs {
 public:
  /// For Call::parse. They are bound to this object.
  [[nodiscard]] OptionGroup options();

  [[nodiscard]] geometry::Shapes read(Call& call, std::span<const std::filesystem::path> paths);
  /// What an option names, or no shapes if it was not given.
  [[nodiscard]] geometry::Shapes read_if_named(Call& call, const std::filesystem::path& path) {
    return path.empty() ? geometry::Shapes() : read(call, {&path, 1});
  }
  [[nodiscard]] const io::TableOptions& table_format() const { return options_.text; }

 private:
  io::ReadOptions options_;
  std::string overlay_;
};

}  // namespace shrom::cli
