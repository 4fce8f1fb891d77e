#pragma once

#include <shrom/core/execution.hpp>
#include <shrom/io/archive.hpp>
#include <shrom/io/table.hpp>

namespace shrom::io {

/// The decoders of optional libraries, which the library itself never links. A file that needs a missing one is
/// refused, with the name of the package to install.
struct Decoders {
  Inflate inflate;
};

struct ReadOptions {
  TableOptions text;
  Decoders decoders;
  Execution execution;
  /// Is told, on the calling thread, of whatever was passed over or left out.
  std::function<void(const std::string&)> notice;
};

}  // namespace shrom::io
