#pragma once

#include <shrom/core/execution.hpp>
#include <shrom/core/option.hpp>
#include <shrom/io/file_guard.hpp>

#include "json.hpp"
#include "progress_bar.hpp"

#include <filesystem>

namespace shrom::cli {

/// The command line is wrong, rather than the data. The program ends with status 2.
struct UsageError : Error {
  using Error::Error;
};

/// Thrown once help has been printed.
struct HelpShown {};

class Call;

/// One verb of a program.
struct Command {
  const char* name;
  const char* usage;    ///< What follows the name.
  const char* summary;  ///< One line.
  const char* details;  ///< Paragraphs for its help.
  void (*run)(Call&);
  /// The options that --help shows, between bars, if the rest are left to --help-all.
  std::string_view main_options = {};
};

/// Options under a heading of the help.
struct OptionGroup {
  std::string title;
  std::vector<Option> options;
};

/// One run of a command: its arguments in, and its results out. Results for people go to standard output unless
/// --quiet or --json is given; progress and notices go to standard error unless --quiet is.
class Call {
 public:
  Call(std::string program, const Command& command, std::span<char*> arguments);

  /// Sets the options, and returns the other arguments, of which there must be `least` to `most` (0: any number).
  /// An option named "recipe" is applied before the others. Adds --threads, --quiet, --json and --help.
  std::vector<std::filesystem::path> parse(std::vector<OptionGroup> groups, std::size_t least, std::size_t most = 0);

  /// The option -o, --output. Unless it is `optional`, parse() insists on it.
  Option output_option(std::string help, bool optional = false);
  [[nodiscard]] std::filesystem::path output() const { return output_; }
  [[nodiscard]] bool given(std::string_view name) const { return std::ranges::count(given_, name) > 0; }

  /// Throw UsageError if an output would replace an input or another output. parse() calls them for its operands, for
  /// options of the form FILE, INPUT or MODEL, and for those of the form OUT.
  void will_read(const std::filesystem::path& path);
  void will_write(const std::filesystem::path& path);
  [[nodiscard]] io::FileGuard& guard() { return guard_; }

  /// Threads, the progress bar, and cancelling by Ctrl-C.
  [[nodiscard]] const Execution& execution() const { return execution_; }

  /// A line of the result.
  void say(const std::string& line);
  /// A line about the input or the work.
  void notice(const std::string& line);
  /// How often the library has told of this kind of thing.
  [[nodiscard]] Index noticed(std::string_view kind) const;
  /// The result, for --json.
  Json json;

  void finish();

 private:
  void show_help(std::span<const OptionGroup> groups) const;

  std::string program_;
  const Command& command_;
  std::span<char*> arguments_;
  io::FileGuard guard_;
  std::vector<std::string> given_;
  std::vector<Notice> notices_;
  std::string output_;
  bool needs_output_ = false;
  bool quiet_ = false;
  bool as_json_ = false;
  ProgressBar bar_;
  Execution execution_;
};

/// Throws UsageError unless the condition holds.
template <class... Parts>
void require_usage(bool condition, const Parts&... parts) {
  if (!condition) throw UsageError(text(parts...));
}

/// Calls `work`, and blames the command line for any InputError.
template <class Work>
void as_usage_error(const Work& work) {
  try {
    work();
  } catch (const InputError& error) {
    throw UsageError(error.what());
  }
}

/// A number for people: three significant digits, or "-" for NaN.
[[nodiscard]] std::string brief(double value);
/// Rows of cells in columns: the first flush left, the others flush right.
[[nodiscard]] std::string tabulate(const std::vector<std::vector<std::string>>& rows);

/// The whole of a program's main function. Returns the exit status.
int run_program(const char* program, const char* summary, std::span<const Command> commands, int argc, char** argv);

}  // namespace shrom::cli
