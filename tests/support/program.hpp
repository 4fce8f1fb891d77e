#pragma once

#include "support/files.hpp"

#include <sys/wait.h>

/// A folder to run the command `shrom` in.
struct Terminal : ScratchFolder {
  /// Returns the exit status.
  int shrom(const std::string& arguments) {
    const int status =
        std::system(("cd '" + path().string() + "' && '" SHROM_COMMAND "' " + arguments + " >.out 2>.err").c_str());
    out = content_of(*this / ".out");
    err = content_of(*this / ".err");
    return WEXITSTATUS(status);
  }

  std::string out;
  std::string err;
};
