#pragma once

#include <shrom/io/shapes_file.hpp>

#include "command.hpp"

namespace shrom::cli {

/// How every command writes outlines.
class Outputs {
 public:
  /// The option -o, for a command that calls what it writes `what`.
  [[nodiscard]] static Option file_option(Call& call, std::string_view what, bool optional = false);
  /// For Call::parse. They are bound to this object.
  [[nodiscard]] OptionGroup options();

  /// Throws if the command's output could not be written with these options. For use before long work.
  void check(const Call& call) const;
  /// Writes the shapes to the command's output, and says so.
  void deliver(Call& call, const geometry::Shapes& shapes) const;
  /// Writes a second file, which shares the options if it is of the output's format.
  void write_beside(Call& call, const std::filesystem::path& path, const geometry::Shapes& shapes) const;

 private:
  io::WriteOptions options_;
};

}  // namespace shrom::cli
