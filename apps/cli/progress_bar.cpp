#include "progress_bar.hpp"

#include <unistd.h>

#include <cmath>
#include <cstdio>

namespace shrom::cli {

void ProgressBar::show(const Progress& progress) {
  static const bool on_terminal = isatty(STDERR_FILENO) != 0;
  const auto now = Clock::now();
  if (progress.stage != stage_ || progress.done < done_at_first_) {
    stage_ = progress.stage;
    stage_began_ = now;
    done_at_first_ = progress.done;
  }
  if (now - shown_at_ < std::chrono::milliseconds(on_terminal ? 100 : 3000) || progress.done == progress.total) return;
  shown_at_ = now;

  visible_ = on_terminal;
  constexpr Index width = 24;
  const Index filled = width * progress.done / progress.total;
  std::fprintf(stderr, "%s%-16s [%s%s] %2td%%", on_terminal ? "\r\033[K" : "", stage_.c_str(),
               std::string(filled, '=').c_str(), std::string(width - filled, ' ').c_str(),
               100 * progress.done / progress.total);
  if (progress.done > done_at_first_) {
    const double each =
        std::chrono::duration<double>(now - stage_began_).count() / static_cast<double>(progress.done - done_at_first_);
    const long left = std::lround(each * static_cast<double>(progress.total - progress.done));
    std::fprintf(stderr, "  %ld:%02ld remaining", left / 60, left % 60);
  }
  if (!on_terminal) std::fputc('\n', stderr);
}

void ProgressBar::erase() {
  if (visible_) std::fputs("\r\033[K", stderr);
  visible_ = false;
}

}  // namespace shrom::cli
