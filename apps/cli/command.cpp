#include "command.hpp"

#include <shrom/model.hpp>

#include <getopt.h>

#include <csignal>
#include <cstdio>
#include <iomanip>
#include <iostream>

namespace shrom::cli {
namespace {

volatile std::sig_atomic_t interruption = 0;

/// The first Ctrl-C asks the work in hand to stop, so that it can keep its state. The second ends the program.
extern "C" void on_interruption(int signal) {
  interruption = signal;
  std::signal(signal, SIG_DFL);
}

/// The options that were given, each as its position in `options` and its value.
std::vector<std::pair<std::size_t, std::string>> read_options(std::span<char*> arguments,
                                                              std::span<const Option> options) {
  constexpr int first_long = 256;
  std::vector<::option> table;
  std::string letters = ":";
  for (const Option& entry : options) {
    table.push_back({entry.name.c_str(), entry.form.empty() ? optional_argument : required_argument, nullptr,
                     first_long + static_cast<int>(table.size())});
    if (entry.name == "output") letters += "o:";
    if (entry.name == "help") letters += "h";
    if (entry.name.size() == 1) letters += entry.name + ":";
  }
  table.push_back({});

  std::vector<std::pair<std::size_t, std::string>> found;
  for (int code = 0; (code = getopt_long(static_cast<int>(arguments.size()), arguments.data(), letters.c_str(),
                                         table.data(), nullptr)) != -1;) {
    require_usage(code != ':', "the option ", arguments[optind - 1], " needs a value");
    require_usage(code != '?', "unknown or ambiguous option ",
                  optopt > 0 ? text("-", static_cast<char>(optopt)) : arguments[optind - 1]);
    const std::string name = code == 'o' ? "output" : code == 'h' ? "help" : std::string(1, static_cast<char>(code));
    const auto position =
        code >= first_long ? code - first_long : std::ranges::find(options, name, &Option::name) - options.begin();
    found.emplace_back(position, optarg != nullptr ? optarg : "on");
  }
  return found;
}

bool names_input(const Option& entry) { return entry.form == "FILE" || entry.form == "INPUT" || entry.form == "MODEL"; }

/// A second value of most options overrides the first. A second input or pattern would be lost without a word.
bool takes_one_value(const Option& entry) { return names_input(entry) || entry.name == "pattern"; }

/// The library writes: option `decimal=comma`. On the command line that is: --decimal comma.
std::string with_flags(std::string message) {
  constexpr std::string_view opening = "option `";
  for (std::size_t begin = 0; (begin = message.find(opening, begin)) != std::string::npos;) {
    const std::size_t end = message.find('`', begin + opening.size());
    if (end == std::string::npos) break;
    const std::size_t equals = message.find('=', begin);
    // A switch takes its value only after an equals sign.
    if (equals < end && message.compare(equals, end - equals, "=off") != 0) message[equals] = ' ';
    message.erase(end, 1).replace(begin, opening.size(), "--");
  }
  return message;
}

/// The groups with only those options that the command's short help shows. The last group is kept whole.
std::vector<OptionGroup> main_options(std::vector<OptionGroup> groups, const Command& command) {
  const std::vector<std::string_view> shown = split(command.main_options, '|');
  if (shown.empty()) return groups;
  for (OptionGroup& group : std::span(groups).first(groups.size() - 1))
    std::erase_if(group.options, [&](const Option& entry) { return std::ranges::count(shown, entry.name) == 0; });
  return groups;
}

void show_commands(std::ostream& out, const char* program, const char* summary, std::span<const Command> commands) {
  out << summary << "\n\nUsage: " << program << " COMMAND [ARGUMENTS]\n\n";
  for (const Command& command : commands)
    out << "  " << std::left << std::setw(13) << command.name << command.summary << '\n';
  out << "\n`" << program << " COMMAND --help` tells more. Exit status: 0 done, 1 bad input or failure, 2 bad usage.\n";
}

}  // namespace

Call::Call(std::string program, const Command& command, std::span<char*> arguments)
    : program_(std::move(program)), command_(command), arguments_(arguments), guard_(command.name) {
  execution_.progress = [this](const Progress& progress) {
    if (!quiet_) bar_.show(progress);
    return interruption == 0;
  };
  execution_.notice = [this](const Notice& news) {
    notice(news.message);
    notices_.push_back(news);
  };
}

Option Call::output_option(std::string help, bool optional) {
  needs_output_ = !optional;
  return option("output", output_, "OUT", std::move(help));
}

std::vector<std::filesystem::path> Call::parse(std::vector<OptionGroup> groups, std::size_t least, std::size_t most) {
  Index threads = 0;
  bool help = false;
  groups.push_back(
      {"Every command",
       {option("threads", threads, {0, 1024}, "0: all cores; results do not depend on it"),
        option("quiet", quiet_, "print errors only"), option("json", as_json_, "print the result as one JSON object"),
        option("help", help, "print the help")}});
  bool help_all = false;
  if (!command_.main_options.empty())
    groups.back().options.push_back(option("help-all", help_all, "print the help, with all options"));
  std::vector<Option> options;
  for (const OptionGroup& group : groups) options.insert(options.end(), group.options.begin(), group.options.end());

  auto found = read_options(arguments_, options);
  std::stable_partition(found.begin(), found.end(),
                        [&](const auto& entry) { return options[entry.first].name == "recipe"; });
  for (const auto& [position, value] : found) {
    const Option& entry = options[position];
    require_usage(!takes_one_value(entry) || !given(entry.name), "--", entry.name,
                  " is given twice, and takes one value",
                  entry.form == "INPUT" ? "; put the files into one folder, or join them with `shrom import`" : "");
    given_.push_back(entry.name);
    try {
      entry.set(value);
    } catch (const InputError& error) {
      throw UsageError(text("--", given_.back(), ": ", error.what()));
    }
  }
  if (help || help_all) {
    help = false;
    show_help(std::exchange(help_all, false) ? groups : main_options(groups, command_));
    throw HelpShown();
  }
  std::vector<std::filesystem::path> operands(arguments_.begin() + optind, arguments_.end());
  require_usage(operands.size() >= least, "too few arguments");
  if (most > 0 || least == 0) {
    if (operands.size() > most) throw UsageError(text("unexpected argument ", operands[most].string()));
  }
  require_usage(!needs_output_ || !output_.empty(), "name the output with -o");
  for (const std::filesystem::path& operand : operands) will_read(operand);
  for (const Option& entry : options) {
    if (names_input(entry) && given(entry.name)) will_read(entry.get());
    if (entry.form == "OUT" && given(entry.name)) will_write(entry.get());
  }
  execution_.threads = static_cast<int>(threads);
  return operands;
}

void Call::will_read(const std::filesystem::path& path) {
  as_usage_error([&] { guard_.will_read(path); });
}

void Call::will_write(const std::filesystem::path& path) {
  as_usage_error([&] { guard_.will_write(path); });
}

void Call::show_help(std::span<const OptionGroup> groups) const {
  std::cout << "Usage: " << program_ << ' ' << command_.name << ' ' << command_.usage << "\n\n"
            << command_.details << '\n';
  for (const OptionGroup& group : groups) {
    std::cout << '\n' << group.title << ":\n";
    for (const Option& entry : group.options) {
      const std::string dashes = entry.name == "output" ? "-o, --" : entry.name.size() == 1 ? "-" : "--";
      const std::string value = entry.get ? entry.get() : "";
      const std::string head =
          text("  ", dashes, entry.name, entry.form.empty() ? (value == "on" ? "[=off]" : "") : " ", entry.form);
      constexpr std::size_t column = 28;
      std::cout << head
                << (head.size() < column ? std::string(column - head.size(), ' ') : '\n' + std::string(column, ' '))
                << with_flags(entry.help);
      std::cout << (value.empty() || (entry.form.empty() && value == "off") ? "" : " [" + value + "]") << '\n';
    }
  }
}

void Call::say(const std::string& line) {
  bar_.erase();
  if (!quiet_ && !as_json_) std::cout << with_flags(line) << std::endl;
}

void Call::notice(const std::string& line) {
  bar_.erase();
  if (!quiet_) std::cerr << with_flags(line) << '\n';
}

Index Call::noticed(std::string_view kind) const {
  Index count = 0;
  for (const Notice& news : notices_) count += news.kind == kind ? news.count : 0;
  return count;
}

void Call::finish() {
  guard_.finish();
  bar_.erase();
  if (as_json_) std::cout << json.text() << std::endl;
  if (!std::cout) throw Error("cannot write to standard output");
}

std::string brief(double value) {
  if (std::isnan(value)) return "-";
  if (std::abs(value) >= 100 && std::abs(value) < 1e9) return text(std::llround(value));
  if (value != 0.0 && (std::abs(value) < 1e-3 || std::abs(value) >= 1e9))
    return text(std::scientific, std::setprecision(2), value);
  return text(std::showpoint, std::setprecision(3), value);
}

std::string tabulate(const std::vector<std::vector<std::string>>& rows) {
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t c = 0; c < row.size(); ++c) widths[c] = std::max(widths[c], row[c].size());
  }
  std::ostringstream table;
  for (const auto& row : rows) {
    for (std::size_t c = 0; c < row.size(); ++c) {
      table << "  " << (c == 0 ? std::left : std::right) << std::setw(static_cast<int>(widths[c])) << row[c];
    }
    if (&row != &rows.back()) table << '\n';
  }
  return table.str();
}

int run_program(const char* program, const char* summary, std::span<const Command> commands, int argc, char** argv) {
  const std::string_view verb = argc > 1 ? argv[1] : "";
  if (verb == "--version") {
    std::cout << program << ' ' << version() << '\n';
    return 0;
  }
  const auto command = std::ranges::find(commands, verb, [](const Command& c) { return std::string_view(c.name); });
  if (command == commands.end()) {
    const bool asked = verb == "--help" || verb == "-h" || verb == "help";
    if (!asked && !verb.empty()) std::cerr << program << ": there is no command '" << verb << "'\n\n";
    show_commands(asked ? std::cout : std::cerr, program, summary, commands);
    return asked ? 0 : 2;
  }

  std::signal(SIGINT, on_interruption);
  std::signal(SIGTERM, on_interruption);
  std::signal(SIGXFSZ, SIG_IGN);  // Past a quota, a write then fails with an error that can be reported.
  const std::string prefix = text(program, ' ', verb, ": ");
  try {
    Call call(program, *command, {argv + 1, argv + argc});
    command->run(call);
    call.finish();
    return 0;
  } catch (const HelpShown&) {
    return 0;
  } catch (const UsageError& error) {
    std::cerr << prefix << with_flags(error.what()) << "\nUsage: " << program << ' ' << verb << ' ' << command->usage
              << "\n`" << program << ' ' << verb << " --help` tells more.\n";
    return 2;
  } catch (const std::bad_alloc&) {
    std::cerr << prefix << "out of memory\n";
  } catch (const std::exception& error) {
    std::cerr << prefix << with_flags(error.what()) << '\n';
  }
  if (interruption != 0) std::raise(interruption);  // So that a calling script stops too.
  return 1;
}

}  // namespace shrom::cli
