#pragma once

#include <shrom/core/index.hpp>

#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace shrom {

/// Any failure that the library reports: a file that cannot be written, a fit that diverged.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The caller's data or options cannot be used. The message names the place and the cause.
struct InputError : Error {
  using Error::Error;
};

/// Training went astray, as it does when the learning rate is too high.
struct Diverged : Error {
  using Error::Error;
};

/// The caller's progress callback asked to stop.
struct Cancelled : Error {
  using Error::Error;
};

/// The parts, written one after another, whatever the host's locale.
template <class... Parts>
[[nodiscard]] std::string text(const Parts&... parts) {
  std::ostringstream stream;
  stream.imbue(std::locale::classic());
  (stream << ... << parts);
  return stream.str();
}

/// The items, with the separator between each two.
template <class Items>
[[nodiscard]] std::string joined(const Items& items, std::string_view separator) {
  std::string list;
  std::string_view before;  // Nothing stands before the first item.
  for (const auto& item : items) {
    list.append(before).append(item);
    before = separator;
  }
  return list;
}

/// Throws InputError with the parts as its message.
template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void refuse(const Parts&... parts) {
  throw InputError(text(parts...));
}

/// Throws InputError with the parts as its message, unless the condition holds.
template <class... Parts>
void require(bool condition, const Parts&... parts) {
  if (!condition) refuse(parts...);
}

/// Throws InputError, naming the operation and the rows and columns of both matrices, unless they fit.
inline void require_fit(bool fit, const char* operation, Index a_rows, Index a_cols, Index b_rows, Index b_cols) {
  if (!fit)
    refuse(operation, ": the operands of ", a_rows, " x ", a_cols, " and ", b_rows, " x ", b_cols, " do not fit");
}

/// Calls `work`, and puts `place()` and a colon before the message of any InputError that it throws.
template <class Place, class Work>
decltype(auto) with_place(const Place& place, const Work& work) {
  try {
    return work();
  } catch (const InputError& error) {
    refuse(place(), ": ", error.what());
  }
}

}  // namespace shrom
